//! A family of cells: every choice of one set from each of four lists. This file says which rows
//! and columns each lattice must fill in a cell.
//!
//! The rows `u` and the columns `p` have the *entry parity*, which is usually even. `v` and `q`
//! have the other. The dark queens take the lines that the light ones leave:
//!
//! | Colour | Entries | Queries |
//! |---|---|---|
//! | light | rows `u`, columns `p` | rows `v`, columns `q` |
//! | dark | rows not `u`, columns not `q` | rows not `v`, columns not `p` |
//!
//! ```text
//!        p  q  p  q          L: light entries    l: light queries
//!     u  L  D  L  D          D: dark entries     d: dark queries
//!     v  d  l  d  l
//!     u  L  D  L  D
//!     v  d  l  d  l
//! ```

use super::squares::Squares;
use super::tile::{Cell, Colour, Tile};
use crate::engine::split::lines::{EVEN, Lines};
use std::ops::Range;

/// Which of its colour's two lattices a lattice is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LatticeRole {
    Entries,
    Queries,
}

/// A row whose solutions are told apart by the column of its queen, for a count by square. It must
/// have the entry parity, so that only entries need sorting by that column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tag {
    pub row: usize,
    /// The colour of its queen, which is the same for every `u` of the family.
    pub colour: Colour,
}

/// Where the ranks of `v`, `p` and `q` end for one `u`. Cells beyond are left to a symmetry.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ends {
    pub v: usize,
    pub p: usize,
    pub q: usize,
}

/// The lists `u`, `v`, `p` and `q` hold sets of light lines, by rank. The sets of a list all have
/// the same size.
pub(super) struct Family {
    pub squares: Squares,
    /// The parity of the lines in `u` and `p`.
    pub entry_parity: usize,
    pub u: Vec<u16>,
    pub v: Vec<u16>,
    pub p: Vec<u16>,
    pub q: Vec<u16>,
    /// For each `u`. A higher `u` never has lower ends, so the last `u` of a tile needs the most.
    pub ends: Vec<Ends>,
    /// None for a total. Otherwise one row, or a row and its mirror image.
    pub tags: Vec<Tag>,
}

impl Family {
    pub(super) fn lattice(&self, colour: Colour, role: LatticeRole) -> Lattice<'_> {
        let row_parity = self.entry_parity ^ usize::from(role == LatticeRole::Queries);
        let column_parity = row_parity ^ usize::from(colour == Colour::Dark);
        let (mut idle_rows, mut idle_columns) = (0, 0);
        for (row, column) in self.squares.settled() {
            let is_in_lattice = row % 2 == row_parity && column % 2 == column_parity;
            let is_tagged = self.tags.iter().any(|tag| tag.row == row);
            if is_in_lattice && !is_tagged {
                idle_rows |= 1 << (row / 2);
                idle_columns |= 1 << (column / 2);
            }
        }
        Lattice { family: self, colour, role, row_parity, column_parity, idle_rows, idle_columns }
    }

    pub(super) fn light_queens(&self) -> usize {
        (self.u[0].count_ones() + self.v[0].count_ones()) as usize
    }

    /// The cells of a tile that symmetry does not leave out.
    pub(super) fn cells(&self, tile: &Tile) -> impl Iterator<Item = Cell> {
        let within = |ranks: &Range<usize>, end: usize| ranks.start..ranks.end.min(end);
        tile.u.clone().flat_map(move |u| {
            let ends = self.ends[u];
            let rows = within(&tile.v, ends.v)
                .flat_map(move |v| within(&tile.p, ends.p).map(move |p| (v, p)));
            rows.flat_map(move |(v, p)| within(&tile.q, ends.q).map(move |q| Cell { u, v, p, q }))
        })
    }

    /// A cell's sets, as `[[even rows, odd rows], [even columns, odd columns]]`.
    pub(super) fn sets(&self, cell: Cell) -> [[u16; 2]; 2] {
        let (u, v, p, q) = (self.u[cell.u], self.v[cell.v], self.p[cell.p], self.q[cell.q]);
        if self.entry_parity == EVEN { [[u, v], [p, q]] } else { [[v, u], [q, p]] }
    }

    /// The colour with more queens.
    pub(super) fn crowded(&self) -> Colour {
        if 2 * self.light_queens() > self.squares.n { Colour::Light } else { Colour::Dark }
    }
}

/// The squares of one colour in the rows of one parity.
#[derive(Clone, Copy)]
pub(super) struct Lattice<'a> {
    pub family: &'a Family,
    colour: Colour,
    role: LatticeRole,
    pub row_parity: usize,
    pub column_parity: usize,
    /// The lines of queens that have no choice. Those attack no open square, so the lists can leave
    /// them out. A tagged row stays in, since its column must be counted.
    idle_rows: u16,
    idle_columns: u16,
}

impl Lattice<'_> {
    /// Its rows and its columns.
    pub(super) fn lines(&self) -> [Lines; 2] {
        [self.row_parity, self.column_parity]
            .map(|parity| Lines::new(self.family.squares.n, parity))
    }

    /// The rows to fill, given the rank of `u` for entries, or of `v` for queries.
    pub(super) fn rows(&self, rank: usize) -> u16 {
        let sets = if self.role == LatticeRole::Entries { &self.family.u } else { &self.family.v };
        self.own_lines(sets[rank], self.lines()[0]) & !self.idle_rows
    }

    /// The columns to fill, given the rank of `p` or of `q`, whichever has this lattice's columns.
    pub(super) fn columns(&self, rank: usize) -> u16 {
        let sets = if self.has_p() { &self.family.p } else { &self.family.q };
        self.own_lines(sets[rank], self.lines()[1]) & !self.idle_columns
    }

    /// How many queens a placement has.
    pub(super) fn queens(&self) -> usize {
        self.rows(0).count_ones() as usize
    }

    /// The ranks of its sets of columns in a tile.
    pub(super) fn ranks(&self, tile: &Tile) -> Range<usize> {
        if self.has_p() { tile.p.clone() } else { tile.q.clone() }
    }

    /// The ranks of its sets of columns in a tile, less those that symmetry leaves out for this
    /// `u`.
    pub(super) fn needed_ranks(&self, tile: &Tile, u: usize) -> Range<usize> {
        let (ranks, ends) = (self.ranks(tile), self.family.ends[u]);
        ranks.start..ranks.end.min(if self.has_p() { ends.p } else { ends.q })
    }

    /// Whether its columns come from `p`, and not from `q`.
    fn has_p(&self) -> bool {
        self.column_parity == self.family.entry_parity
    }

    /// This colour's lines, given the light ones.
    fn own_lines(&self, light: u16, lines: Lines) -> u16 {
        if self.colour == Colour::Light { light } else { lines.complement(light) }
    }
}
