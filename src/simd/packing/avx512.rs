//! Sixteen half words or eight words, on AVX-512. A choice of lanes is a mask register.

use super::lanes::{HalfWords, Lanes, Words};
use crate::simd::avx512::Avx512;
use crate::simd::bitwise::bitwise_as_inner;
use crate::simd::vector::intrinsics;
use std::arch::x86_64::*;

type V = __m512i;

bitwise_as_inner!(HalfWords<Avx512>, V);
bitwise_as_inner!(Words<Avx512>, V);

/// What does not depend on the width of a lane.
macro_rules! for_either_width {
    () => {
        type Distance = V;

        #[inline(always)]
        fn distance(self, bits: u32) -> V {
            self.splat(bits.into())
        }

        #[inline(always)]
        fn count(self, chosen: Self::Chosen) -> usize {
            chosen.count_ones() as usize
        }
    };
}

impl Lanes for HalfWords<Avx512> {
    type Word = u32;
    type Chosen = u16;

    for_either_width!();

    intrinsics! {
        fn splat(word: u64) -> V { _mm512_set1_epi32(word as i32) }
        fn add(a: V, b: V) -> V { _mm512_add_epi32(a, b) }
        fn zero_if_either(a: V, b: V) -> V { _mm512_min_epu32(a, b) }
        fn shift_left(a: V, by: V) -> V { _mm512_sllv_epi32(a, by) }
        fn shift_right(a: V, by: V) -> V { _mm512_srlv_epi32(a, by) }
        fn equal(a: V, b: V) -> u16 { _mm512_cmpeq_epi32_mask(a, b) }
        fn only(chosen: u16, a: V) -> V { _mm512_maskz_mov_epi32(chosen, a) }
        // Merging into `a`: the zeroing form has a false dependency on Zen 4 and 5.
        fn remove(chosen: u16, a: V) -> V { _mm512_mask_compress_epi32(a, !chosen, a) }
        fn refill(chosen: u16, old: V, new: V) -> V { _mm512_mask_expand_epi32(old, chosen, new) }
    }
}

impl Lanes for Words<Avx512> {
    type Word = u64;
    type Chosen = u8;

    for_either_width!();

    intrinsics! {
        fn splat(word: u64) -> V { _mm512_set1_epi64(word as i64) }
        fn add(a: V, b: V) -> V { _mm512_add_epi64(a, b) }
        fn zero_if_either(a: V, b: V) -> V { _mm512_min_epu64(a, b) }
        fn shift_left(a: V, by: V) -> V { _mm512_sllv_epi64(a, by) }
        fn shift_right(a: V, by: V) -> V { _mm512_srlv_epi64(a, by) }
        fn equal(a: V, b: V) -> u8 { _mm512_cmpeq_epi64_mask(a, b) }
        fn only(chosen: u8, a: V) -> V { _mm512_maskz_mov_epi64(chosen, a) }
        fn remove(chosen: u8, a: V) -> V { _mm512_mask_compress_epi64(a, !chosen, a) }
        fn refill(chosen: u8, old: V, new: V) -> V { _mm512_mask_expand_epi64(old, chosen, new) }
    }
}
