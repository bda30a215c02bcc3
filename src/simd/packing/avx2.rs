//! Eight half words or four words, on AVX2. A chosen lane is one with all of its bits set.

use super::lanes::{HalfWords, Lanes, Words};
use super::orders::{Shuffle, table};
use crate::simd::avx2::Avx2;
use crate::simd::bitwise::bitwise_as_inner;
use crate::simd::vector::intrinsics;
use bytemuck::cast;
use std::arch::x86_64::*;

type V = __m256i;

// The shuffle moves parts of 32 bits, so a word is two parts.
static REMOVE_HALF_WORDS: [V; 256] = widened(table(Shuffle::Remove));
static REFILL_HALF_WORDS: [V; 256] = widened(table(Shuffle::Refill));
static REMOVE_WORDS: [V; 16] = widened(table(Shuffle::Remove));
static REFILL_WORDS: [V; 16] = widened(table(Shuffle::Refill));

/// The same table with indices of 32 bits, as the shuffle takes them.
const fn widened<const CHOICES: usize>(orders: [[u8; 8]; CHOICES]) -> [V; CHOICES] {
    let mut wide = [[0u32; 8]; CHOICES];
    let mut index = 0;
    while index < 8 * CHOICES {
        wide[index / 8][index % 8] = orders[index / 8][index % 8] as u32;
        index += 1;
    }
    bytemuck::must_cast(wide)
}

bitwise_as_inner!(HalfWords<Avx2>, V);
bitwise_as_inner!(Words<Avx2>, V);

/// What does not depend on the width of a lane.
macro_rules! for_either_width {
    ($remove:ident, $refill:ident) => {
        type Chosen = V;
        type Distance = V;

        #[inline(always)]
        fn distance(self, bits: u32) -> V {
            self.splat(bits.into())
        }

        // The compiler would fold a plain load into the shuffle that follows it, and a Zen 3 takes
        // twice as long for that form. This load it leaves alone.
        #[inline(always)]
        fn load(self, words: &[Self::Word], at: usize) -> V {
            let words = &words[at..at + Self::LANES];
            // SAFETY: `self` proves that the processor has AVX2. `words` is as long as a vector,
            // and the instruction takes any alignment.
            unsafe { _mm256_lddqu_si256(words.as_ptr().cast()) }
        }

        #[inline(always)]
        fn count(self, chosen: V) -> usize {
            self.bits(chosen).count_ones() as usize
        }

        intrinsics! {
            fn only(chosen: V, a: V) -> V { _mm256_and_si256(chosen, a) }
        }

        #[inline(always)]
        fn remove(self, chosen: V, a: V) -> V {
            HalfWords(self.0).permute(a, $remove[self.bits(chosen) % $remove.len()])
        }

        #[inline(always)]
        fn refill(self, chosen: V, old: V, new: V) -> V {
            let parts = HalfWords(self.0);
            parts.blend(chosen, old, parts.permute(new, $refill[self.bits(chosen) % $refill.len()]))
        }
    };
}

impl HalfWords<Avx2> {
    intrinsics! {
        /// One bit for each chosen lane.
        fn bits(chosen: V) -> usize { _mm256_movemask_ps(cast(chosen)) as usize }
        fn permute(a: V, order: V) -> V { _mm256_permutevar8x32_epi32(a, order) }
        /// `new` in the chosen lanes, and `old` in the others.
        fn blend(chosen: V, old: V, new: V) -> V {
            cast(_mm256_blendv_ps(cast(old), cast(new), cast(chosen)))
        }
    }
}

impl Lanes for HalfWords<Avx2> {
    type Word = u32;

    for_either_width!(REMOVE_HALF_WORDS, REFILL_HALF_WORDS);

    intrinsics! {
        fn splat(word: u64) -> V { _mm256_set1_epi32(word as i32) }
        fn add(a: V, b: V) -> V { _mm256_add_epi32(a, b) }
        fn zero_if_either(a: V, b: V) -> V { _mm256_min_epu32(a, b) }
        fn shift_left(a: V, by: V) -> V { _mm256_sllv_epi32(a, by) }
        fn shift_right(a: V, by: V) -> V { _mm256_srlv_epi32(a, by) }
        fn equal(a: V, b: V) -> V { _mm256_cmpeq_epi32(a, b) }
    }
}

impl Words<Avx2> {
    intrinsics! {
        /// One bit for each chosen lane.
        fn bits(chosen: V) -> usize { _mm256_movemask_pd(cast(chosen)) as usize }
    }
}

impl Lanes for Words<Avx2> {
    type Word = u64;

    for_either_width!(REMOVE_WORDS, REFILL_WORDS);

    intrinsics! {
        fn splat(word: u64) -> V { _mm256_set1_epi64x(word as i64) }
        fn add(a: V, b: V) -> V { _mm256_add_epi64(a, b) }
        fn zero_if_either(a: V, b: V) -> V {
            _mm256_andnot_si256(_mm256_cmpeq_epi64(b, _mm256_setzero_si256()), a)
        }
        fn shift_left(a: V, by: V) -> V { _mm256_sllv_epi64(a, by) }
        fn shift_right(a: V, by: V) -> V { _mm256_srlv_epi64(a, by) }
        fn equal(a: V, b: V) -> V { _mm256_cmpeq_epi64(a, b) }
    }
}
