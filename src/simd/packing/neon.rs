//! Four half words or two words, on NEON. A chosen lane is one with all of its bits set.

use super::lanes::{HalfWords, Lanes, Words};
use super::orders::{Shuffle, table};
use crate::simd::bitwise::Bitwise;
use crate::simd::neon::Neon;
use crate::simd::vector::intrinsics;
use bytemuck::{cast, must_cast};
use std::arch::aarch64::*;

type V = uint8x16_t;

// The shuffle moves bytes.
static REMOVE_HALF_WORDS: [V; 16] = must_cast(table::<16, 16>(Shuffle::Remove));
static REFILL_HALF_WORDS: [V; 16] = must_cast(table::<16, 16>(Shuffle::Refill));
static REMOVE_WORDS: [V; 4] = must_cast(table::<16, 4>(Shuffle::Remove));
static REFILL_WORDS: [V; 4] = must_cast(table::<16, 4>(Shuffle::Refill));

/// NEON has one shift by a register, which goes to the right if the count is negative.
#[derive(Clone, Copy)]
pub(crate) struct ShiftCounts {
    left: V,
    right: V,
}

macro_rules! neon_bitwise {
    ($name:ty) => {
        impl Bitwise for $name {
            type Vector = V;

            #[inline(always)]
            fn run<R>(self, body: impl FnOnce() -> R) -> R {
                self.0.run(body)
            }

            intrinsics! {
                fn and(a: V, b: V) -> V { vandq_u8(a, b) }
                fn or(a: V, b: V) -> V { vorrq_u8(a, b) }
                fn not_and(a: V, b: V) -> V { vbicq_u8(b, a) }
            }
        }
    };
}
neon_bitwise!(HalfWords<Neon>);
neon_bitwise!(Words<Neon>);

/// What does not depend on the width of a lane.
macro_rules! for_either_width {
    ($remove:ident, $refill:ident) => {
        type Chosen = V;
        type Distance = ShiftCounts;

        #[inline(always)]
        fn distance(self, bits: u32) -> ShiftCounts {
            let bits = u64::from(bits);
            ShiftCounts { left: self.splat(bits), right: self.splat(bits.wrapping_neg()) }
        }

        #[inline(always)]
        fn count(self, chosen: V) -> usize {
            // Arm counts bits only in vector registers, so a table is quicker.
            const ONES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
            ONES[self.bits(chosen) % ONES.len()].into()
        }

        intrinsics! {
            fn only(chosen: V, a: V) -> V { vandq_u8(chosen, a) }
        }

        #[inline(always)]
        fn remove(self, chosen: V, a: V) -> V {
            HalfWords(self.0).permute(a, $remove[self.bits(chosen) % $remove.len()])
        }

        #[inline(always)]
        fn refill(self, chosen: V, old: V, new: V) -> V {
            HalfWords(self.0).permute_into(old, new, $refill[self.bits(chosen) % $refill.len()])
        }
    };
}

impl HalfWords<Neon> {
    intrinsics! {
        /// One bit for each chosen lane.
        fn bits(chosen: V) -> usize {
            vaddvq_u32(vandq_u32(cast(chosen), cast([1u32, 2, 4, 8]))) as usize
        }
        fn permute(a: V, order: V) -> V { vqtbl1q_u8(a, order) }
        /// Keeps the bytes of `old` for which `order` names no byte of `new`.
        fn permute_into(old: V, new: V, order: V) -> V { vqtbx1q_u8(old, new, order) }
    }
}

impl Lanes for HalfWords<Neon> {
    type Word = u32;

    for_either_width!(REMOVE_HALF_WORDS, REFILL_HALF_WORDS);

    intrinsics! {
        fn splat(word: u64) -> V { cast(vdupq_n_u32(word as u32)) }
        fn add(a: V, b: V) -> V { cast(vaddq_u32(cast(a), cast(b))) }
        fn zero_if_either(a: V, b: V) -> V { cast(vminq_u32(cast(a), cast(b))) }
        fn shift_left(a: V, by: ShiftCounts) -> V { cast(vshlq_u32(cast(a), cast(by.left))) }
        fn shift_right(a: V, by: ShiftCounts) -> V { cast(vshlq_u32(cast(a), cast(by.right))) }
        fn equal(a: V, b: V) -> V { cast(vceqq_u32(cast(a), cast(b))) }
    }
}

impl Words<Neon> {
    intrinsics! {
        /// One bit for each chosen lane.
        fn bits(chosen: V) -> usize { vaddvq_u64(vandq_u64(cast(chosen), cast([1u64, 2]))) as usize }
    }
}

impl Lanes for Words<Neon> {
    type Word = u64;

    for_either_width!(REMOVE_WORDS, REFILL_WORDS);

    intrinsics! {
        fn splat(word: u64) -> V { cast(vdupq_n_u64(word)) }
        fn add(a: V, b: V) -> V { cast(vaddq_u64(cast(a), cast(b))) }
        fn zero_if_either(a: V, b: V) -> V { vandq_u8(a, cast(vtstq_u64(cast(b), cast(b)))) }
        fn shift_left(a: V, by: ShiftCounts) -> V { cast(vshlq_u64(cast(a), cast(by.left))) }
        fn shift_right(a: V, by: ShiftCounts) -> V { cast(vshlq_u64(cast(a), cast(by.right))) }
        fn equal(a: V, b: V) -> V { cast(vceqq_u64(cast(a), cast(b))) }
    }
}
