//! Adding the finisher's counts to a target's sums, for one seed or for a pool.
//!
//! One seed counts the bits of each word, which is one slot. A pool counts those of each byte, which
//! is one seat of one slot. Either way it takes a few instructions for each ending and round.

use crate::simd::{SeatTotals, VectorTotals, WideSimd, WideVector};

/// The sums of one group of slots.
pub(super) trait WideSum: Sized {
    fn count(simd: impl WideSimd, bits: WideVector) -> WideVector;

    /// Adds the slots that `keep` names to the sums of one group or two. `counts` are then:
    ///
    /// ```text
    ///              counts[0]                      counts[1]
    /// two groups   even chunks: group 0, group 1  odd chunks: group 0, group 1
    /// one group    even chunks, odd chunks        not used
    /// ```
    ///
    /// In a pool the even chunks have seats 0 to 3, and the odd ones seats 4 to 7.
    fn add(simd: impl WideSimd, counts: [WideVector; 2], keep: u8, sums: &mut [Self]);
}

impl WideSum for VectorTotals {
    #[inline(always)]
    fn count(simd: impl WideSimd, bits: WideVector) -> WideVector {
        simd.count_in_words(bits)
    }

    #[inline(always)]
    fn add(simd: impl WideSimd, [even, odd]: [WideVector; 2], keep: u8, sums: &mut [Self]) {
        match sums.as_mut_array() {
            Some(both) => simd.add_to_two(simd.add(even, odd), keep, both),
            None => simd.add_to_one(even, keep, &mut sums[0]),
        }
    }
}

impl WideSum for SeatTotals {
    #[inline(always)]
    fn count(simd: impl WideSimd, bits: WideVector) -> WideVector {
        simd.count_in_bytes(bits)
    }

    #[inline(always)]
    fn add(simd: impl WideSimd, counts: [WideVector; 2], keep: u8, sums: &mut [Self]) {
        let counts = if sums.len() == 2 { counts } else { [counts[0], simd.swap_sides(counts[0])] };
        for (counts, sums) in simd.join_seats(counts, keep).into_iter().zip(sums) {
            simd.add_by_seat(counts, sums);
        }
    }
}
