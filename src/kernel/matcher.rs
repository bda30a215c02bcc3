//! Walking queries down a tree of lanes.

use super::hits::Hits;
use super::lookup::Lookup;
use super::planes::Planes;
use super::query::Menu;
use super::simd::Simd;
use super::table::Table;
use super::tally::{Height, Tally};
use super::tree::{Step, Tree};
use super::word_list::WordList;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// [`Matcher::walk`], for one length of query and one height of stack.
type Walk<S> = fn(&mut Matcher<S>, &Tree<S>, &Menu, &mut Table<S>, &AtomicBool);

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
        table: &mut Table<S>,
        abandon: &AtomicBool,
    ) {
        let walk = match tree.tally() {
            Tally::Hits | Tally::Planes(Height::One) => Self::walker::<1>(menu),
            Tally::Planes(Height::Two) => Self::walker::<2>(menu),
            Tally::Planes(Height::Four) => Self::walker::<4>(menu),
        };
        walk(self, tree, menu, table, abandon);
        self.queries().clear();
    }

    fn walker<const HEIGHT: usize>(menu: &Menu) -> Walk<S> {
        match menu.pairs() {
            1 => Self::walk::<1, HEIGHT>,
            2 => Self::walk::<2, HEIGHT>,
            3 => Self::walk::<3, HEIGHT>,
            4 => Self::walk::<4, HEIGHT>,
            5 => Self::walk::<5, HEIGHT>,
            _ => Self::walk::<6, HEIGHT>,
        }
    }

    fn walk<const PAIRS: usize, const HEIGHT: usize>(
        &mut self,
        tree: &Tree<S>,
        menu: &Menu,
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
                    let block = tree.block::<HEIGHT>(index);
                    simd.run(
                        #[inline(always)]
                        || self.lookup.prepare(menu, &block, cuts),
                    );
                    tree.prefetch::<HEIGHT>(index + 1);
                    let queries = &self.survivors[usize::from(depth)];
                    let (lookup, queries, groups) =
                        (&self.lookup, queries.as_slice(), block.groups);
                    if HEIGHT == 1 && tree.tally() == Tally::Hits {
                        self.hits.tally::<PAIRS>(lookup.reader(), queries, groups, table);
                    } else {
                        self.planes.tally::<PAIRS, HEIGHT>(lookup.reader(), queries, groups, table);
                    }
                }
            }
        }
    }
}
