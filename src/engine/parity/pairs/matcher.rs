//! Sending a batch of queries down a [tree](super::tree) of entries.
//!
//! The queries travel together, so each block is read from memory once for the whole batch. At a
//! cut, those that take its resource are dropped, and the others are copied to the list for the
//! next depth. At a block, the queries that are left are tallied. Filtering keeps their order, so
//! they stay sorted by group all the way.

use super::blocks::BlockAt;
use super::hits::Hits;
use super::lookup::Lookup;
use super::planes::Planes;
use super::query::Menu;
use super::table::PairTable;
use super::tally::Tally;
use super::tree::{Tree, TreeStep};
use super::word_list::WordList;
use crate::simd::Simd;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A block, with the number and the set of the cuts above it.
#[derive(Clone, Copy)]
struct BlockVisit<'a, S: Simd> {
    tree: &'a Tree<S>,
    menu: &'a Menu,
    at: BlockAt,
    depth: u8,
    cuts: u64,
}

/// The buffers that one thread needs to match queries with entries.
pub(crate) struct Matcher<S: Simd> {
    simd: S,
    /// List `i` has the queries that have passed the first `i` cuts on the way to the present step.
    /// There can be a cut for each of the 64 resources.
    survivors: Vec<WordList<S>>,
    lookup: Lookup<S>,
    planes: Planes<S>,
    hits: Hits<S>,
}

impl<S: Simd> Matcher<S> {
    pub(crate) fn new(simd: S) -> Self {
        Matcher {
            simd,
            survivors: (0..=64).map(|_| WordList::new(simd)).collect(),
            lookup: Lookup::new(simd),
            planes: Planes::new(simd),
            hits: Hits::new(simd),
        }
    }

    /// Where to put the queries for [`Self::run`], sorted by group.
    pub(crate) fn queries(&mut self) -> &mut WordList<S> {
        &mut self.survivors[0]
    }

    pub(crate) fn bytes(&self) -> usize {
        let queries: usize = self.survivors.iter().map(WordList::bytes).sum();
        queries + self.lookup.bytes() + self.hits.bytes()
    }

    /// Adds every disjoint pair of an entry and a query to `table`, and forgets the queries.
    /// Once `abandon` is set it returns early, and the table means nothing.
    pub(crate) fn run(
        &mut self,
        tree: &Tree<S>,
        menu: &Menu,
        table: &mut PairTable<S>,
        abandon: &AtomicBool,
    ) {
        let mut next = 0;
        while let Some(&step) = tree.steps().get(next)
            && !abandon.load(Relaxed)
        {
            next += 1;
            match step {
                TreeStep::Cut { depth, resource, end } => {
                    let (above, below) = self.survivors.split_at_mut(usize::from(depth) + 1);
                    let probe = menu.probe(resource);
                    self.simd.run(
                        #[inline(always)]
                        || below[0].filter(&above[usize::from(depth)], probe),
                    );
                    // With no query left, everything under the cut can be skipped.
                    if below[0].len() == 0 {
                        next = end as usize;
                    }
                }
                TreeStep::EntryBlock { depth, at, cuts } => {
                    let visit = BlockVisit { tree, menu, at, depth, cuts };
                    match tree.tally() {
                        Tally::Hits | Tally::Singles => self.visit::<1>(visit, table),
                        Tally::Twos => self.visit::<2>(visit, table),
                        Tally::Fours => self.visit::<4>(visit, table),
                    }
                }
            }
        }
        self.queries().clear();
    }

    /// Prepares the lookup for one block, and picks the code that was compiled for this length of
    /// query.
    fn visit<const HEIGHT: usize>(&mut self, visit: BlockVisit<S>, table: &mut PairTable<S>) {
        let block = visit.tree.blocks().get::<HEIGHT>(visit.at);
        self.simd.run(
            #[inline(always)]
            || self.lookup.prepare(visit.menu, &block, visit.cuts),
        );
        let tally = match visit.menu.pairs() {
            1 => Self::tally::<1, HEIGHT>,
            2 => Self::tally::<2, HEIGHT>,
            3 => Self::tally::<3, HEIGHT>,
            4 => Self::tally::<4, HEIGHT>,
            5 => Self::tally::<5, HEIGHT>,
            _ => Self::tally::<6, HEIGHT>,
        };
        tally(self, visit, block.groups, table);
    }

    fn tally<const PAIRS: usize, const HEIGHT: usize>(
        &mut self,
        visit: BlockVisit<S>,
        groups: &[u16],
        table: &mut PairTable<S>,
    ) {
        let lookup = &self.lookup;
        let queries = self.survivors[usize::from(visit.depth)].as_slice();
        let next_block = visit.tree.blocks().after::<HEIGHT>(visit.at);
        if HEIGHT == 1 && visit.tree.tally() == Tally::Hits {
            self.hits.tally::<PAIRS>(lookup.reader(), queries, groups, table, next_block);
        } else {
            self.planes.tally::<PAIRS, HEIGHT>(lookup.reader(), queries, groups, table, next_block);
        }
    }
}
