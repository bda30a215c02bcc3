//! A record of how units were summed.
//!
//! No subtotal depends on it. It is there because a subtotal does not show which code produced it:
//! a check that is meant for the pools, say, proves nothing unless seeds really were pooled.
//! Keeping it costs a few additions for each seed.

use super::loops::SweptRows;
use std::fmt;

/// How often each of the steps was taken that small boards seldom or never need.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Activity {
    /// The most leaves that a tree of stems had.
    pub most_leaves: usize,
    /// Trees whose leaves lack three rows.
    pub trees_counting_three: u64,
    /// Sweeps of several seeds at once.
    pub pools: u64,
    /// Sweeps of a part of a seed, because the whole was too long.
    pub pieces: u64,
    /// What went through queues that were streamed past the cache.
    pub streamed_bytes: u64,
    /// Units that were cut into several batches of row sets.
    pub units_in_batches: u64,
    /// Batches that were cut into several blocks of seeds.
    pub batches_in_blocks: u64,
    /// Blocks that were halved, because their large counts did not fit the memory.
    pub halved_blocks: u64,
    /// Products that are not zero, and whose count from the table was too large for 16 bits.
    pub large_products: u64,
}

impl Activity {
    pub(super) fn add_stems(&mut self, stems: &SweptRows) {
        self.most_leaves = self.most_leaves.max(stems.leaves());
        self.trees_counting_three += u64::from(stems.counts_three());
    }
}

/// For the report of a failed check, where it tells which code may be at fault.
impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cuts = self.units_in_batches + self.batches_in_blocks + self.halved_blocks;
        write!(
            f,
            "leaves: {}, trees that count three: {}, pools: {}, pieces: {}, streamed bytes: {}, \
             other cuts: {cuts}, large counts: {}",
            self.most_leaves,
            self.trees_counting_three,
            self.pools,
            self.pieces,
            self.streamed_bytes,
            self.large_products
        )
    }
}
