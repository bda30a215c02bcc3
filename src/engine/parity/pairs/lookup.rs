//! Turning a query into the entries of one block that it spares.
//!
//! Done directly, that is an AND of two vectors for each slot. But many queries visit a block, and
//! they make their choices from one small menu. So the ANDs for every two choices in a pair of
//! [fields](super::query) are worked out beforehand, and a query needs only one load for each pair.
//! Filling the tables costs up to a few hundred ANDs a pair, once for each block.
//!
//! ```text
//! query     | group |  pair 2  |  pair 1  |  pair 0  |      two choices in each pair
//!                        |          |          |
//! tables             table 2    table 1    table 0          the entries that both choices spare
//!                        `--- AND --+-- AND ---'            the entries that the query spares
//! ```

use super::blocks::EntryBlock;
use super::query::{Choice, FIRST_PAIR_VALUES, MAX_PAIRS, Menu, fields_of, pair_of};
use super::tally::MAX_HEIGHT;
use crate::bits::set_bits;
use crate::simd::{Bitwise, Simd};

/// The choices in a pair's low field, and so the length of a row of its table.
const ROW: usize = 16;
/// The length of the table of every pair but the first.
const PAIR_VALUES: usize = ROW * ROW;
/// An odd gap between two tables staggers them over the sets of the cache.
const GAP: usize = 5;

/// Where the table of a pair starts.
const fn table_start(pair: usize) -> usize {
    if pair == 0 { 0 } else { FIRST_PAIR_VALUES + (pair - 1) * PAIR_VALUES + pair * GAP }
}
const TABLES_LEN: usize = table_start(MAX_PAIRS);

/// Some entries of a block: a vector for each level of its stacks.
type EntrySet<S, const HEIGHT: usize> = [<S as Bitwise>::Vector; HEIGHT];

/// For each pair of fields and each two choices in them, the entries that both choices spare.
pub(super) struct Lookup<S: Simd> {
    simd: S,
    tables: Vec<S::Vector>,
}

impl<S: Simd> Lookup<S> {
    pub(super) fn new(simd: S) -> Self {
        Lookup { simd, tables: bytemuck::zeroed_vec(TABLES_LEN * MAX_HEIGHT) }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.tables[..])
    }

    /// Fills the tables for one block. Choices that the `cuts` above it have filtered out are
    /// skipped, since no query will look them up.
    #[inline(always)]
    pub(super) fn prepare<const HEIGHT: usize>(
        &mut self,
        menu: &Menu,
        block: &EntryBlock<S, HEIGHT>,
        cuts: u64,
    ) {
        let simd = self.simd;
        let tables = &mut self.tables.as_chunks_mut::<HEIGHT>().0[..TABLES_LEN];
        let reachable = menu.reachable(cuts);
        let mut low_spared = [[simd.zero(); HEIGHT]; ROW];
        for pair in 0..menu.pairs() {
            let [low_field, high_field] = fields_of(pair);
            for low in set_bits(reachable[low_field]) {
                low_spared[low % ROW] = spared(simd, block, menu.field(low_field).get(low));
            }
            for high in set_bits(reachable[high_field]) {
                let high_spared = spared(simd, block, menu.field(high_field).get(high));
                let row = &mut tables[table_start(pair) + ROW * high..][..ROW];
                for low in set_bits(reachable[low_field]) {
                    row[low % ROW] = both(simd, low_spared[low % ROW], high_spared);
                }
            }
        }
    }

    /// The tables as they were last prepared, which must have been with this `HEIGHT`.
    #[inline(always)]
    pub(super) fn reader<const PAIRS: usize, const HEIGHT: usize>(
        &self,
    ) -> QueryReader<'_, S, PAIRS, HEIGHT> {
        let tables = self.tables.as_chunks().0.first_chunk().expect("sized for the highest stacks");
        QueryReader { simd: self.simd, tables }
    }
}

/// The entries that a choice spares. An unused field has no choice, and spares them all.
#[inline(always)]
fn spared<S: Simd, const HEIGHT: usize>(
    simd: S,
    block: &EntryBlock<S, HEIGHT>,
    choice: Option<&Choice>,
) -> EntrySet<S, HEIGHT> {
    match choice {
        Some(&[first, second]) => {
            both(simd, block.free[usize::from(first)], block.free[usize::from(second)])
        }
        None => *block.present,
    }
}

/// The entries that are in both sets.
#[inline(always)]
fn both<S: Simd, const HEIGHT: usize>(
    simd: S,
    mut a: EntrySet<S, HEIGHT>,
    b: EntrySet<S, HEIGHT>,
) -> EntrySet<S, HEIGHT> {
    for level in 0..HEIGHT {
        a[level] = simd.and(a[level], b[level]);
    }
    a
}

/// Looks up queries that have `PAIRS` pairs of fields. That is a constant, so that the loop over
/// the pairs is unrolled.
#[derive(Clone, Copy)]
pub(super) struct QueryReader<'a, S: Simd, const PAIRS: usize, const HEIGHT: usize> {
    simd: S,
    tables: &'a [EntrySet<S, HEIGHT>; TABLES_LEN],
}

impl<S: Simd, const PAIRS: usize, const HEIGHT: usize> QueryReader<'_, S, PAIRS, HEIGHT> {
    #[inline(always)]
    pub(super) fn entries_spared(self, query: &u64) -> EntrySet<S, HEIGHT> {
        let mut entries = self.tables[pair_of(query, 0)];
        for pair in 1..PAIRS {
            entries =
                both(self.simd, entries, self.tables[table_start(pair) + pair_of(query, pair)]);
        }
        entries
    }
}
