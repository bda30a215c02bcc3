//! Where the counts of a group of slots are added up: for one seed, or for a pool.

use crate::kernel::sweep::stems::Group;
use crate::simd::{LaneTotals, Sieve, Totals};
use bytemuck::Pod;

pub(super) trait Sum: Pod {
    /// The most chunks that are counted before one [`Self::add`]: 3 or 4.
    const ROUND: usize;

    /// Adds the counts of the slots that do not clash with two columns `gap` apart.
    fn add<S: Sieve>(&mut self, sieve: S, counts: [S::Vector; 4], group: &Group, gap: usize);
}

impl Sum for Totals {
    const ROUND: usize = 4;

    #[inline(always)]
    fn add<S: Sieve>(&mut self, sieve: S, counts: [S::Vector; 4], group: &Group, gap: usize) {
        let (totals, safe) = (sieve.totals(counts), group.safe[gap]);
        *self = std::array::from_fn(|slot| self[slot] + (totals[slot] & safe[slot]));
    }
}

impl Sum for LaneTotals {
    // A lane has at most 32 placements in a chunk, and each counts at most twice: 192 fits a byte.
    const ROUND: usize = 3;

    #[inline(always)]
    fn add<S: Sieve>(&mut self, sieve: S, counts: [S::Vector; 4], group: &Group, gap: usize) {
        sieve.add_by_lane(counts, &group.safe_words[gap], self);
    }
}
