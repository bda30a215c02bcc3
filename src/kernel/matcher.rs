//! Walking queries down a tree of lanes.

use super::hits::Hits;
use super::lookup::Lookup;
use super::planes::Planes;
use super::query::Menu;
use super::simd::Simd;
use super::table::Table;
use super::tree::{Step, Tree};
use super::word_list::WordList;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// How disjoint pairs get into the table. Each is exact on any input; they differ in speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tally {
    /// For lanes that nearly always miss a whole group of queries.
    Hits,
    /// For lanes that seldom hit more than 3 queries of a group.
    TwoPlanes,
    /// For anything denser.
    FourPlanes,
}

impl Tally {
    /// The fastest way when a lane is disjoint from this many queries of a group, on average.
    pub(crate) fn for_density(pairs: f64) -> Self {
        if pairs < 0.008 {
            Tally::Hits
        } else if pairs < 0.08 {
            Tally::TwoPlanes
        } else {
            Tally::FourPlanes
        }
    }
}

/// The buffers that one thread needs to match queries with lanes.
pub(crate) struct Matcher<S: Simd> {
    simd: S,
    /// The queries that have passed the first `i` cuts on the way to the present step.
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
        self.survivors.iter().map(WordList::bytes).sum()
    }

    /// Adds every disjoint pair of a lane and a query to `table`, and forgets the queries.
    /// Once `abandon` is set it returns early, and the table means nothing.
    pub(crate) fn run(
        &mut self,
        tree: &Tree<S>,
        menu: &Menu,
        tally: Tally,
        table: &mut Table<S>,
        abandon: &AtomicBool,
    ) {
        let walk = match menu.pairs() {
            1 => Self::walk::<1>,
            2 => Self::walk::<2>,
            3 => Self::walk::<3>,
            4 => Self::walk::<4>,
            5 => Self::walk::<5>,
            _ => Self::walk::<6>,
        };
        walk(self, tree, menu, tally, table, abandon);
        self.queries().clear();
    }

    fn walk<const PAIRS: usize>(
        &mut self,
        tree: &Tree<S>,
        menu: &Menu,
        tally: Tally,
        table: &mut Table<S>,
        abandon: &AtomicBool,
    ) {
        let (simd, mut next) = (self.simd, 0);
        while let Some(&step) = tree.steps().get(next)
            && !abandon.load(Relaxed)
        {
            next += 1;
            match step {
                Step::Cut { depth, resource, end } => {
                    let (above, below) = self.survivors.split_at_mut(usize::from(depth) + 1);
                    let probe = menu.probe(resource);
                    simd.run(
                        #[inline(always)]
                        || below[0].filter(&above[usize::from(depth)], probe),
                    );
                    if below[0].len() == 0 {
                        next = end as usize;
                    }
                }
                Step::Block { depth, index, cuts } => {
                    let block = tree.block(index);
                    simd.run(
                        #[inline(always)]
                        || self.lookup.prepare(menu, &block, cuts),
                    );
                    tree.prefetch(index + 1);
                    let lookup = self.lookup.reader::<PAIRS>();
                    let (queries, groups) = (&self.survivors[usize::from(depth)], block.groups);
                    match tally {
                        Tally::Hits => self.hits.tally(lookup, queries.as_slice(), groups, table),
                        Tally::TwoPlanes => {
                            self.planes.tally::<2, PAIRS>(
                                lookup,
                                queries.as_slice(),
                                groups,
                                table,
                            );
                        }
                        Tally::FourPlanes => {
                            self.planes.tally::<4, PAIRS>(
                                lookup,
                                queries.as_slice(),
                                groups,
                                table,
                            );
                        }
                    }
                }
            }
        }
    }
}
