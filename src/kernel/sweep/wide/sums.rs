//! Where the counts of one or two groups of slots are added up: for one seed, or for a pool.

use crate::simd::{Icelake, LaneTotals, Totals, WideVector};

pub(super) trait Sums: Sized {
    /// Whether lists are dealt into lanes before they are finished.
    const POOLED: bool;

    fn count(simd: Icelake, bits: WideVector) -> WideVector;

    /// Adds the words of `counts` that `keep` names. One group alone gets both halves of the vector.
    fn add(simd: Icelake, counts: WideVector, keep: u8, sums: &mut [Self]);
}

impl Sums for Totals {
    const POOLED: bool = false;

    #[inline(always)]
    fn count(simd: Icelake, bits: WideVector) -> WideVector {
        simd.count_in_words(bits)
    }

    #[inline(always)]
    fn add(simd: Icelake, counts: WideVector, keep: u8, sums: &mut [Self]) {
        match sums.as_mut_array() {
            Some(both) => simd.add_to_two(counts, keep, both),
            None => simd.add_to_one(counts, keep, &mut sums[0]),
        }
    }
}

impl Sums for LaneTotals {
    const POOLED: bool = true;

    #[inline(always)]
    fn count(simd: Icelake, bits: WideVector) -> WideVector {
        simd.count_in_bytes(bits)
    }

    #[inline(always)]
    fn add(simd: Icelake, counts: WideVector, keep: u8, sums: &mut [Self]) {
        let [low, high] = simd.halves(counts, keep);
        match sums.as_mut_array() {
            Some([first, second]) => {
                simd.add_by_lane(low, first);
                simd.add_by_lane(high, second);
            }
            None => {
                simd.add_by_lane(std::array::from_fn(|slot| low[slot] + high[slot]), &mut sums[0])
            }
        }
    }
}
