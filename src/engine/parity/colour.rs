//! One colour's table for a tile: in how many ways its queens fit on each choice of rows and
//! columns.
//!
//! This is where chess meets the [pair kernel](crate::engine::parity::pairs). Its resources are the
//! colour's diagonals. A group of entries is the placements on one `u` and one set of columns, and
//! a group of queries those on one `v` and one set of columns. The entries of every `u` of the tile
//! share one tree, because a larger tree lets a query skip a larger share of it.
//!
//! The table has a row for each set of the entries' columns, and a column for each of the queries'.
//! It has a layer for each `u`. With a tag, each `u` has a layer for each place of the tagged
//! queen:
//!
//! ```text
//! layer      0        1        2        3        4        5       with three queens in an entry
//!        +--------+--------+--------+--------+--------+--------+
//! u      |         the first        |        the second        |
//! queen  | lowest | middle | highest| lowest | middle | highest|  of the entry's three columns
//!        +--------+--------+--------+--------+--------+--------+
//! ```

use super::family::{Family, Lattice, LatticeRole};
use super::limits::TileLimits;
use super::pairs::{
    Entries, MAX_QUERY_GROUPS, Matcher, PairTable, Tally, Tree, WordList, group_bits,
};
use super::placements::{Label, Placements};
use super::tile::{Colour, Tile};
use crate::simd::Simd;
use crate::work::{Halt, Stop};

/// A tile as one colour sees it.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub colour: Colour,
    /// The row by whose queen's column the entries are parted, if any.
    pub tag: Option<usize>,
    tile: &'a Tile,
    entries: Lattice<'a>,
    queries: Lattice<'a>,
}

impl<'a> View<'a> {
    pub(super) fn new(
        family: &'a Family,
        tile: &'a Tile,
        colour: Colour,
        tag: Option<usize>,
    ) -> Self {
        let [entries, queries] =
            [LatticeRole::Entries, LatticeRole::Queries].map(|role| family.lattice(colour, role));
        View { colour, tag, tile, entries, queries }
    }

    /// How many layers each `u` has.
    pub(super) fn depth(&self) -> usize {
        if self.tag.is_some() { self.entries.queens() } else { 1 }
    }

    /// The layers, rows and columns of its table.
    pub(super) fn shape(&self) -> [usize; 3] {
        let [rows, columns] = [self.entries, self.queries].map(|side| side.ranks(self.tile).len());
        [self.tile.u.len() * self.depth(), rows, columns]
    }
}

/// The buffers for building a tree and filling a table. The colours take turns with them.
pub(super) struct Workspace<S: Simd> {
    /// How many queries go down a tree at a time, which bounds their memory.
    batch: usize,
    most_entries: usize,
    placements: Placements<S>,
    matcher: Matcher<S>,
    entries: Entries<S>,
    /// The diagonals of some typical queries.
    sample: WordList<S>,
    /// The diagonals and the choices of the entries on one set of columns, before a tag parts them.
    unparted: [WordList<S>; 2],
}

impl<S: Simd> Workspace<S> {
    pub(super) fn new(simd: S, limits: TileLimits) -> Self {
        Workspace {
            batch: limits.queries,
            most_entries: limits.entries,
            placements: Placements::new(simd),
            matcher: Matcher::new(simd),
            entries: Entries::new(simd),
            sample: WordList::new(simd),
            unparted: [WordList::new(simd), WordList::new(simd)],
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let lists: usize = self.unparted.iter().chain([&self.sample]).map(WordList::bytes).sum();
        self.entries.bytes() + self.placements.bytes() + self.matcher.bytes() + lists
    }

    /// Puts the entries of every `u` of the tile in one tree. Gives up, and returns false, on
    /// finding more than `limit`.
    pub(super) fn build_tree(
        &mut self,
        view: &View,
        limit: usize,
        tree: &mut Tree<S>,
        stop: &Stop,
    ) -> Result<bool, Halt> {
        let depth = view.depth();
        let [_, rows, _] = view.shape();
        self.entries.clear();
        for (index, u) in view.tile.u.clone().enumerate() {
            self.placements.set_rows(&view.entries, u);
            for (row, rank) in view.entries.needed_ranks(view.tile, u).enumerate() {
                let group = |layer| PairTable::<S>::entry_group(index * depth + layer, rows, row);
                self.add_entries(view.entries.columns(rank), view.tag, group);
                if self.entries.as_slice().len() > limit {
                    return Ok(false);
                }
                self.entries.reserve_if_many(self.most_entries);
                stop.check()?;
            }
        }
        let sampled_groups = self.sample_queries(view);
        let queries_per_group = self.sample.len() as f64 / sampled_groups as f64;
        let disjoint = disjoint_share(self.entries.as_slice(), self.sample.as_slice());
        let tally = Tally::choose(queries_per_group, disjoint);
        tree.build(&mut self.entries, tally, self.sample.as_mut_slice(), stop.flag());
        stop.check()?;
        Ok(true)
    }

    /// Adds the entries on one set of columns. `group` gives their group in each layer of this `u`.
    fn add_entries(&mut self, columns: u16, tag: Option<usize>, group: impl Fn(usize) -> u16) {
        let placements = &mut self.placements;
        let Some(row) = tag else {
            self.entries.add(group(0), |sets| placements.list(columns, Label::Diagonals, 0, sets));
            return;
        };
        for (list, label) in self.unparted.iter_mut().zip([Label::Diagonals, Label::Choices]) {
            list.clear();
            placements.list(columns, label, 0, list);
        }
        let [diagonals, choices] = self.unparted.each_ref().map(WordList::as_slice);
        let (field, places) = placements.places_in_row(row, columns);
        for (layer, place) in places.enumerate() {
            self.entries.add(group(layer), |sets| {
                for (&diagonals, &choices) in diagonals.iter().zip(choices) {
                    sets.push_if(diagonals, choices & field == place);
                }
            });
        }
    }

    /// Lists a few queries, for the tree to choose its cuts by, and returns from how many groups
    /// they come. They come from every `v` of the strip, since the tree may serve its other tiles
    /// next.
    fn sample_queries(&mut self, view: &View) -> usize {
        /// The sample takes up to so many sets of rows, and so many sets of columns with each.
        const ROW_SETS: usize = 16;
        const COLUMN_SETS: usize = 8;
        let row_ranks = 0..view.queries.family.ends[view.tile.u.end - 1].v;
        let column_ranks = view.queries.ranks(view.tile);
        let row_step = row_ranks.len().div_ceil(ROW_SETS);
        let column_step = column_ranks.len().div_ceil(COLUMN_SETS);

        let mut groups = 0;
        self.sample.clear();
        for (i, v) in row_ranks.skip(row_step / 2).step_by(row_step).enumerate() {
            self.placements.set_rows(&view.queries, v);
            // Scatter the offsets, so that low rows do not always meet low columns.
            let offset = (i * 7 % ROW_SETS) * column_step / ROW_SETS;
            // Each set of rows gets a like share of the room.
            let room = (i + 1) * self.batch / ROW_SETS;
            for rank in column_ranks.clone().skip(offset).step_by(column_step) {
                if self.sample.len() <= room {
                    let columns = view.queries.columns(rank);
                    self.placements.list(columns, Label::Diagonals, 0, &mut self.sample);
                    groups += 1;
                }
            }
        }
        groups
    }

    /// Fills the table for one `v`.
    pub(super) fn fill(
        &mut self,
        view: &View,
        v: usize,
        tree: &Tree<S>,
        table: &mut PairTable<S>,
        stop: &Stop,
    ) -> Result<(), Halt> {
        let [layers, rows, columns] = view.shape();
        table.reset(layers, rows, columns);
        self.placements.set_rows(&view.queries, v);
        self.matcher.queries().clear();
        for (column, rank) in view.queries.ranks(view.tile).enumerate() {
            let (group, queries) = (column % MAX_QUERY_GROUPS, self.matcher.queries());
            let set = view.queries.columns(rank);
            self.placements.list(set, Label::Choices, group_bits(group as u8), queries);
            // A query has only a byte for its group, so a wider table takes several batches.
            let is_last_group = group + 1 == MAX_QUERY_GROUPS || column + 1 == columns;
            if is_last_group || queries.len() >= self.batch {
                table.set_first_column(column - group);
                self.matcher.run(tree, self.placements.menu(), table, stop.flag());
                stop.check()?;
            }
        }
        Ok(())
    }
}

/// Roughly the share of pairs of an entry and a query that are disjoint.
fn disjoint_share(entries: &[u64], queries: &[u64]) -> f64 {
    /// Of each list, at most so many sets are tried, and at most one in so many.
    const MOST_TRIED: usize = 1024;
    const LEAST_STEP: usize = 16;
    let thin_out = |sets: &[u64]| -> Vec<u64> {
        let step = sets.len().div_ceil(MOST_TRIED).max(LEAST_STEP);
        sets.iter().step_by(step).copied().collect()
    };
    let (entries, queries) = (thin_out(entries), thin_out(queries));
    let disjoint_from = |entry: &u64| queries.iter().filter(|&query| entry & query == 0).count();
    let disjoint_pairs: usize = entries.iter().map(disjoint_from).sum();
    disjoint_pairs as f64 / (entries.len() * queries.len()).max(1) as f64
}
