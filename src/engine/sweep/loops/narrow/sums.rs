//! Where the counts of a group of slots are added up: for one seed, or for each seat of a pool.

use super::layout::{NarrowGroup, ROUND};
use crate::simd::{SeatTotals, Sieve, VectorTotals};
use bytemuck::Pod;

pub(super) trait NarrowSum: Pod {
    /// Whether it keeps the seats of a pool apart.
    const IS_POOLED: bool;
    /// The most chunks that are counted before one [`Self::add`]: 3 or 4.
    const ROUND: usize;

    /// Adds up the bytes of each slot's vector, if the slot counts with two columns `gap` apart.
    fn add<S: Sieve>(&mut self, sieve: S, counts: [S::Vector; 4], group: &NarrowGroup, gap: usize);
}

impl NarrowSum for VectorTotals {
    const IS_POOLED: bool = false;
    const ROUND: usize = ROUND;

    #[inline(always)]
    fn add<S: Sieve>(&mut self, sieve: S, counts: [S::Vector; 4], group: &NarrowGroup, gap: usize) {
        let (totals, masks) = (sieve.totals(counts), group.masks[gap]);
        *self = std::array::from_fn(|slot| self[slot] + (totals[slot] & masks[slot]));
    }
}

impl NarrowSum for SeatTotals {
    const IS_POOLED: bool = true;
    // A seat has at most 32 placements in a chunk, and each counts at most twice: 192 fits a byte.
    const ROUND: usize = 3;

    #[inline(always)]
    fn add<S: Sieve>(&mut self, sieve: S, counts: [S::Vector; 4], group: &NarrowGroup, gap: usize) {
        sieve.add_by_seat(counts, &group.word_masks[gap], self);
    }
}
