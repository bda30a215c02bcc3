//! 256 lanes, on x86-64 with AVX2 and BMI2 (Haswell, Zen and later).

use super::vector::{Piece, Simd, intrinsics};
use bytemuck::cast;
use std::arch::x86_64::*;

type V = __m256i;

/// For each choice of words, the permutation of 32-bit halves that brings them to the front.
static COMPRESSIONS: [V; 16] = {
    let mut orders = [[0u32; 8]; 16];
    let mut keep = 0;
    while keep < 16 {
        let (mut half, mut kept) = (0, 0);
        while half < 8 {
            if keep >> (half / 2) & 1 == 1 {
                orders[keep][kept] = half;
                kept += 1;
            }
            half += 1;
        }
        keep += 1;
    }
    bytemuck::must_cast(orders)
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        supported.then_some(Self(()))
    }
}

impl Simd for Avx2 {
    type Vector = V;

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn with_avx2<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` comes only from `detect`, which found these features.
        unsafe { with_avx2(body) }
    }

    intrinsics! {
        fn splat(word: u64) -> V { _mm256_set1_epi64x(word as i64) }
        fn and(a: V, b: V) -> V { _mm256_and_si256(a, b) }
        fn or(a: V, b: V) -> V { _mm256_or_si256(a, b) }
        fn xor(a: V, b: V) -> V { _mm256_xor_si256(a, b) }
        fn not_and(a: V, b: V) -> V { _mm256_andnot_si256(a, b) }
        fn add(a: V, b: V) -> V { _mm256_add_epi64(a, b) }
        fn sub(a: V, b: V) -> V { _mm256_sub_epi64(a, b) }
        fn shift_left(a: V, bits: u32) -> V { _mm256_sll_epi64(a, _mm_cvtsi32_si128(bits as i32)) }
        fn shift_right(a: V, bits: u32) -> V { _mm256_srl_epi64(a, _mm_cvtsi32_si128(bits as i32)) }
        fn is_zero(a: V) -> bool { _mm256_testz_si256(a, a) != 0 }
        fn has_high_byte(a: V) -> bool { _mm256_movemask_epi8(a) != 0 }
        fn disjoint_words(a: V, b: V) -> u32 {
            let disjoint = _mm256_cmpeq_epi64(_mm256_and_si256(a, b), _mm256_setzero_si256());
            _mm256_movemask_pd(_mm256_castsi256_pd(disjoint)) as u32
        }
        fn compress(a: V, keep: u32) -> V {
            _mm256_permutevar8x32_epi32(a, COMPRESSIONS[keep as usize % 16])
        }
        fn zip(a: V, b: V) -> [V; 2] { [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)] }
        fn gather(pieces: &[Piece], stride: usize) -> V {
            _mm256_set_m128i(cast(pieces[stride]), cast(pieces[0]))
        }
        fn multiply_bytes(a: V, b: V) -> V {
            _mm256_madd_epi16(_mm256_maddubs_epi16(a, b), _mm256_set1_epi16(1))
        }
    }
}
