//! Where the counts of one or two groups of slots are added up: for one seed, or for a pool.

use crate::simd::{Icelake, LaneTotals, Simd, Totals, WideVector};

pub(super) trait Sum: Sized {
    fn count(simd: Icelake, bits: WideVector) -> WideVector;

    /// Adds the slots that `keep` names. For two groups, `counts` are of the even chunks and of the
    /// odd ones. For one, those are the two halves of the first.
    fn add(simd: Icelake, counts: [WideVector; 2], keep: u8, sums: &mut [Self]);
}

impl Sum for Totals {
    #[inline(always)]
    fn count(simd: Icelake, bits: WideVector) -> WideVector {
        simd.count_in_words(bits)
    }

    #[inline(always)]
    fn add(simd: Icelake, [even, odd]: [WideVector; 2], keep: u8, sums: &mut [Self]) {
        match sums.as_mut_array() {
            Some(both) => simd.add_to_two(simd.base().add(even, odd), keep, both),
            None => simd.add_to_one(even, keep, &mut sums[0]),
        }
    }
}

impl Sum for LaneTotals {
    #[inline(always)]
    fn count(simd: Icelake, bits: WideVector) -> WideVector {
        simd.count_in_bytes(bits)
    }

    #[inline(always)]
    fn add(simd: Icelake, counts: [WideVector; 2], keep: u8, sums: &mut [Self]) {
        let counts =
            if sums.len() == 2 { counts } else { [counts[0], simd.swap_groups(counts[0])] };
        for (counts, sums) in simd.join_lanes(counts, keep).into_iter().zip(sums) {
            simd.add_by_lane(counts, sums);
        }
    }
}
