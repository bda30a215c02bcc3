//! Turning a query into the lanes of one block that it does not clash with.
//!
//! ```text
//! query     | group |  pair 2  |  pair 1  |  pair 0  |      two choices in each pair
//!                        |          |          |
//! tables             table 2    table 1    table 0          an entry: the lanes that both spare
//!                        `--- AND --+-- AND ---'            the lanes that the query spares
//! ```

use super::blocks::Block;
use super::query::{Choice, FIRST_PAIR_VALUES, MAX_PAIRS, Menu, fields_of, pair_of};
use super::tally::MAX_HEIGHT;
use crate::simd::Simd;

/// Where the table of a pair starts. The odd gap staggers the tables over the cache's sets.
const fn table_start(pair: usize) -> usize {
    if pair == 0 { 0 } else { FIRST_PAIR_VALUES + pair * (256 + 5) - 256 }
}
const ENTRIES: usize = table_start(MAX_PAIRS);

/// Some lanes of a block: a vector for each level of its stacks.
type Entry<S, const HEIGHT: usize> = [<S as Simd>::Vector; HEIGHT];

/// For each pair of fields and each two choices in them, the lanes that both choices spare.
pub(super) struct Lookup<S: Simd> {
    simd: S,
    tables: Vec<S::Vector>,
}

impl<S: Simd> Lookup<S> {
    pub(super) fn new(simd: S) -> Self {
        Lookup { simd, tables: bytemuck::zeroed_vec(ENTRIES * MAX_HEIGHT) }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.tables[..])
    }

    /// Fills the entries that a query can reach once it has passed `cuts`.
    #[inline(always)]
    pub(super) fn prepare<const HEIGHT: usize>(
        &mut self,
        menu: &Menu,
        block: &Block<S, HEIGHT>,
        cuts: u64,
    ) {
        let simd = self.simd;
        let tables = &mut self.tables.as_chunks_mut::<HEIGHT>().0[..ENTRIES];
        let (reachable, mut low_spared) = (menu.reachable(cuts), [[simd.zero(); HEIGHT]; 16]);
        for pair in 0..menu.pairs() {
            let [low_field, high_field] = fields_of(pair);
            for low in members(reachable[low_field]) {
                low_spared[low % 16] = spared(simd, block, menu.field(low_field).get(low));
            }
            for high in members(reachable[high_field]) {
                let high_spared = spared(simd, block, menu.field(high_field).get(high));
                let row = &mut tables[table_start(pair) + 16 * high..][..16];
                for low in members(reachable[low_field]) {
                    row[low % 16] = both(simd, low_spared[low % 16], high_spared);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn reader<const PAIRS: usize, const HEIGHT: usize>(
        &self,
    ) -> Reader<'_, S, PAIRS, HEIGHT> {
        let tables = self.tables.as_chunks().0.first_chunk().expect("sized for the highest stacks");
        Reader { simd: self.simd, tables }
    }
}

#[inline(always)]
fn members(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The lanes that a choice spares. An unused field has no choice, and spares them all.
#[inline(always)]
fn spared<S: Simd, const HEIGHT: usize>(
    simd: S,
    block: &Block<S, HEIGHT>,
    choice: Option<&Choice>,
) -> Entry<S, HEIGHT> {
    match choice {
        Some(&[first, second]) => {
            both(simd, block.free[usize::from(first)], block.free[usize::from(second)])
        }
        None => *block.present,
    }
}

#[inline(always)]
fn both<S: Simd, const HEIGHT: usize>(
    simd: S,
    mut a: Entry<S, HEIGHT>,
    b: Entry<S, HEIGHT>,
) -> Entry<S, HEIGHT> {
    for level in 0..HEIGHT {
        a[level] = simd.and(a[level], b[level]);
    }
    a
}

/// Reads queries that have `PAIRS` pairs of fields.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a, S: Simd, const PAIRS: usize, const HEIGHT: usize> {
    simd: S,
    tables: &'a [Entry<S, HEIGHT>; ENTRIES],
}

impl<S: Simd, const PAIRS: usize, const HEIGHT: usize> Reader<'_, S, PAIRS, HEIGHT> {
    #[inline(always)]
    pub(super) fn lanes_spared(self, query: &u64) -> Entry<S, HEIGHT> {
        let mut lanes = self.tables[pair_of(query, 0)];
        for pair in 1..PAIRS {
            lanes = both(self.simd, lanes, self.tables[table_start(pair) + pair_of(query, pair)]);
        }
        lanes
    }
}
