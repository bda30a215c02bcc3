//! One colour's table for a tile: how many ways its queens fit on each choice of rows and columns.
//!
//! | Colour | Lanes | Queries |
//! |---|---|---|
//! | light | rows `u`, columns `p` | rows `v`, columns `q` |
//! | dark | rows not `u`, columns not `q` | rows not `v`, columns not `p` |

use super::placements::{Label, Placements};
use super::tile::Tile;
use crate::engine::split::class::Class;
use crate::engine::split::lines::{EVEN, Lines, ODD};
use crate::kernel::pairs::{
    Lanes, MAX_QUERY_GROUPS, Matcher, Table, Tally, Tree, WordList, group_bits,
};
use crate::simd::Simd;
use crate::work::{Halt, Stop};
use std::ops::Range;

/// Queries sent down a tree at a time, which bounds their memory.
const QUERY_BATCH: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Colour {
    Light,
    Dark,
}

/// A tile as one colour sees it.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub colour: Colour,
    pub class: &'a Class,
    pub tile: &'a Tile,
}

impl View<'_> {
    /// Turns `placements` to this colour's even rows (lanes) or odd rows (queries).
    fn set_rows<S: Simd>(self, placements: &mut Placements<S>, parity: usize, rank: usize) {
        let (n, class) = (self.class.n, self.class);
        let light = if parity == EVEN { class.u[rank].set } else { class.odd[rank].set };
        let (rows, columns) = (Lines::new(n, parity), Lines::new(n, self.column_parity(parity)));
        placements.set_rows(rows, columns, self.share(light, parity));
    }

    fn column_parity(self, row_parity: usize) -> usize {
        row_parity ^ usize::from(self.colour == Colour::Dark)
    }

    /// This colour's lines of one parity, given the light ones.
    fn share(self, light: u16, parity: usize) -> u16 {
        match self.colour {
            Colour::Light => light,
            Colour::Dark => Lines::new(self.class.n, parity).complement(light),
        }
    }

    /// The ranks of the column sets that go with even or odd rows.
    fn ranks(self, row_parity: usize) -> Range<usize> {
        [&self.tile.p, &self.tile.q][self.column_parity(row_parity)].clone()
    }

    fn columns(self, row_parity: usize, rank: usize) -> u16 {
        let parity = self.column_parity(row_parity);
        self.share([&self.class.even, &self.class.odd][parity][rank].set, parity)
    }

    /// The ranks of the lanes' column sets, less those that symmetry leaves out for this `u`.
    fn lane_ranks(self, u: usize) -> Range<usize> {
        let ties = [self.class.even_ties(u), self.class.odd_ties(u)];
        self.ranks(EVEN).start..self.ranks(EVEN).end.min(ties[self.column_parity(EVEN)].end)
    }
}

/// One colour's lanes for a tile, and its table for one `v` at a time.
pub(super) struct Side<S: Simd> {
    tree: Tree<S>,
    pub table: Table<S>,
}

impl<S: Simd> Side<S> {
    pub(super) fn new(simd: S, n: usize) -> Self {
        let diagonals = 2 * Lines::new(n, EVEN).extent();
        Side { tree: Tree::new(simd, diagonals), table: Table::new(simd) }
    }

    pub(super) fn bytes(&self) -> usize {
        self.tree.bytes() + self.table.bytes()
    }
}

/// The buffers that the two colours take turns with.
pub(super) struct Workspace<S: Simd> {
    placements: Placements<S>,
    matcher: Matcher<S>,
    lanes: Lanes<S>,
    sample: WordList<S>,
}

impl<S: Simd> Workspace<S> {
    pub(super) fn new(simd: S) -> Self {
        Workspace {
            placements: Placements::new(simd),
            matcher: Matcher::new(simd),
            lanes: Lanes::new(simd),
            sample: WordList::new(simd),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.lanes.bytes() + self.placements.bytes() + self.matcher.bytes() + self.sample.bytes()
    }

    /// Puts the lanes of every `u` of the tile in one tree. Gives up, and returns false, on
    /// finding more than `limit`.
    pub(super) fn plant(
        &mut self,
        view: View,
        limit: usize,
        side: &mut Side<S>,
        stop: &Stop,
    ) -> Result<bool, Halt> {
        self.lanes.clear();
        for (layer, u) in view.tile.u.clone().enumerate() {
            view.set_rows(&mut self.placements, EVEN, u);
            for (row, rank) in view.lane_ranks(u).enumerate() {
                let group = Table::<S>::lane_group(layer, view.ranks(EVEN).len(), row);
                self.lanes.add(group, |sets| {
                    self.placements.list(view.columns(EVEN, rank), Label::Diagonals, 0, sets);
                });
                if self.lanes.as_slice().len() > limit {
                    return Ok(false);
                }
                stop.check()?;
            }
        }
        let sampled_groups = self.sample_queries(view);
        let queries_per_group = self.sample.len() as f64 / sampled_groups as f64;
        let disjoint = disjoint_share(self.lanes.as_slice(), self.sample.as_slice());
        let tally = Tally::choose(queries_per_group, disjoint);
        side.tree.build(&mut self.lanes, tally, self.sample.as_mut_slice(), stop.flag());
        stop.check()?;
        Ok(true)
    }

    /// Lists a few queries, for the tree to choose its cuts by, and returns from how many groups.
    /// They come from every `v`, since the tree may serve other tiles next.
    fn sample_queries(&mut self, view: View) -> usize {
        const ROW_SETS: usize = 16;
        const COLUMN_SETS: usize = 8;
        let mut groups = 0;
        self.sample.clear();
        let (rows, ranks) = (0..view.class.odd_ties(view.tile.u.end - 1).end, view.ranks(ODD));
        let row_step = rows.len().div_ceil(ROW_SETS);
        for (i, v) in rows.skip(row_step / 2).step_by(row_step).enumerate() {
            view.set_rows(&mut self.placements, ODD, v);
            let step = ranks.len().div_ceil(COLUMN_SETS);
            // Scatter the offsets, so that low rows do not always meet low columns.
            for rank in ranks.clone().skip(i * 7 % ROW_SETS * step / ROW_SETS).step_by(step) {
                if self.sample.len() <= (i + 1) * QUERY_BATCH / ROW_SETS {
                    let columns = view.columns(ODD, rank);
                    self.placements.list(columns, Label::Diagonals, 0, &mut self.sample);
                    groups += 1;
                }
            }
        }
        groups
    }

    /// Fills the table for one `v`, with a layer for each `u`.
    pub(super) fn fill(
        &mut self,
        view: View,
        v: usize,
        side: &mut Side<S>,
        stop: &Stop,
    ) -> Result<(), Halt> {
        let ranks = view.ranks(ODD);
        side.table.reset(view.tile.u.len(), view.ranks(EVEN).len(), ranks.len());
        view.set_rows(&mut self.placements, ODD, v);
        self.matcher.queries().clear();
        assert!(ranks.len() <= MAX_QUERY_GROUPS);
        for (group, rank) in (0..=u8::MAX).zip(ranks.clone()) {
            let queries = self.matcher.queries();
            self.placements.list(
                view.columns(ODD, rank),
                Label::Choices,
                group_bits(group),
                queries,
            );
            if queries.len() >= QUERY_BATCH || rank + 1 == ranks.end {
                self.matcher.run(&side.tree, self.placements.menu(), &mut side.table, stop.flag());
                stop.check()?;
            }
        }
        Ok(())
    }
}

/// Roughly the share of pairs of a lane and a query that are disjoint.
fn disjoint_share(lanes: &[u64], queries: &[u64]) -> f64 {
    let thin = |sets: &[u64], len: usize| -> Vec<u64> {
        sets.iter().step_by(sets.len().div_ceil(len).max(16)).copied().collect()
    };
    let (lanes, queries) = (thin(lanes, 1024), thin(queries, 1024));
    let disjoint = |lane: &u64| queries.iter().filter(|&query| lane & query == 0).count();
    lanes.iter().map(disjoint).sum::<usize>() as f64 / (lanes.len() * queries.len()).max(1) as f64
}
