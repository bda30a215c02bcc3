//! One colour of a unit, translated for the sweeper, which knows lattices and nothing of boards.
//!
//! A colour's squares make two *lattices*, one on the even rows and one on the odd rows. They share
//! diagonals, but no row or column. The first holds the seeds, and the second is swept:
//!
//! | Colour | Seeds | Swept |
//! |---|---|---|
//! | light | rows `u`, columns `p` | rows `v`, columns `q` |
//! | dark | rows not in `u`, columns not in `q` | rows not in `v`, columns not in `p` |
//!
//! Callers give every set as its light lines, for either colour. This file takes the complements,
//! and unfolds the last line of a folded board. Only listing a seed and choosing stems take time.

use super::cells::Cells;
use super::loops::{Outlook, SweepRoute, SweptLattice, SweptRows};
use crate::bits::binomial;
use crate::engine::split::lines::{EVEN, Lines, ODD};

#[derive(Clone, Copy)]
pub(super) struct SweptColour {
    n: usize,
    /// The parity of its columns on the even rows: `EVEN` for light, and `ODD` for dark.
    seed_parity: usize,
    u: u16,
}

/// A colour's tree of stems for some sets `v`.
pub(super) struct RowSets {
    pub stems: SweptRows,
    /// A sweep gives each target a count for each slot. This is the index of each slot's `v`. A `v`
    /// that is unfolded into two sets has two slots.
    pub slots: Vec<u16>,
}

impl SweptColour {
    pub(super) fn new(n: usize, seed_parity: usize, u: u16) -> Self {
        SweptColour { n, seed_parity, u }
    }

    /// A unit's crowded colour, and its sparse one.
    pub(super) fn both(cells: &Cells) -> [Self; 2] {
        let crowded = cells.crowded_parity;
        [crowded, crowded ^ 1].map(|seed_parity| SweptColour::new(cells.n, seed_parity, cells.u))
    }

    /// `EVEN` for light, and `ODD` for dark.
    pub(super) fn index(self) -> usize {
        self.seed_parity
    }

    /// A key that orders seeds by their likely size. Those with a folded column, which are two
    /// seeds in one, come last. Otherwise, the further out the columns, the more placements.
    pub(super) fn seed_order(self, columns: u16) -> (usize, u32) {
        let lines = self.seed_columns();
        let set = self.own_lines(self.seed_parity, columns);
        let spread: f64 = lines.unfold(set).map(|set| lines.spread(set)).sum();
        (lines.unfold(set).count(), (1024.0 * spread) as u32)
    }

    /// The columns that its seeds choose from.
    pub(super) fn seed_columns(self) -> Lines {
        Lines::new(self.n, self.seed_parity)
    }

    /// This colour's lines of one parity, given the light ones.
    pub(super) fn own_lines(self, parity: usize, light: u16) -> u16 {
        if self.seed_parity == EVEN { light } else { Lines::new(self.n, parity).complement(light) }
    }

    /// The rows that all its seeds have.
    pub(super) fn seed_rows(self) -> u16 {
        self.own_lines(EVEN, self.u)
    }

    /// Its squares on the rows of one parity.
    fn lattice(self, row_parity: usize) -> SweptLattice {
        let rows = Lines::new(self.n, row_parity);
        let columns = Lines::new(self.n, row_parity ^ self.seed_parity);
        // A colour has every other diagonal of the board, so their numbers are halved.
        let (row, column) = (rows.position(0), columns.position(0));
        let falling = (row + rows.extent()).saturating_sub(column + 1) / 2;
        let rising = (row + column) / 2;
        SweptLattice {
            corner: [falling, rising],
            diagonals: rows.extent(),
            rows: rows.width(),
            columns: columns.width(),
        }
    }

    /// Visits the placements of the seed on `columns`, until `visit` fails.
    pub(super) fn seed<E>(
        self,
        columns: u16,
        visit: &mut impl FnMut(u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut unfolded = self.seed_columns().unfold(self.own_lines(self.seed_parity, columns));
        unfolded
            .try_for_each(|columns| self.lattice(EVEN).placements(self.seed_rows(), columns, visit))
    }

    /// Chooses stems for the sets `v`, and for routes with so many `targets`. [`Outlook`] explains
    /// the other two.
    pub(super) fn rows(
        self,
        v: impl Iterator<Item = u16>,
        targets: usize,
        attempts: usize,
        most_counted: usize,
    ) -> RowSets {
        let unfold = |(index, v): (u16, u16)| {
            Lines::new(self.n, ODD).unfold(self.own_lines(ODD, v)).map(move |set| (index, set))
        };
        let (v_of_set, sets): (Vec<u16>, Vec<u16>) = (0..).zip(v).flat_map(unfold).unzip();
        let seeded = self.seed_rows().count_ones() as usize;
        let lines = Lines::new(self.n, ODD ^ self.seed_parity).count();
        let target_share = targets as f64 / binomial(lines, sets[0].count_ones() as usize) as f64;
        let outlook = Outlook { seeded, target_share, attempts, most_counted };
        let stems = SweptRows::new(self.lattice(ODD), sets, outlook);
        RowSets { slots: stems.slots().iter().map(|&set| v_of_set[set]).collect(), stems }
    }

    /// The route that fills `rows` and each of the sets of columns in `targets`.
    pub(super) fn route(
        self,
        rows: &RowSets,
        targets: impl Iterator<Item = u16>,
    ) -> SweepRoute<'_> {
        let parity = ODD ^ self.seed_parity;
        let lines = Lines::new(self.n, parity);
        // Each line is one column of the lattice, but a folded line is a column at either edge.
        let columns_of_line: Vec<u16> =
            (0..lines.count()).map(|line| lines.unfold(1 << line).sum()).collect();
        let targets: Vec<u16> = targets.map(|set| self.own_lines(parity, set)).collect();
        SweepRoute::new(&rows.stems, &columns_of_line, &targets)
    }
}
