//! Vectors of 512 bits, on x86-64 with AVX-512 F, BW, DQ and VL (Skylake-SP, Zen 4 and later).
//!
//! Beside the width, this has two things over AVX2: one instruction compresses a vector, and one
//! finds any bitwise function of three vectors.

use super::avx2::Avx2;
use super::bitwise::Bitwise;
use super::vector::{Piece, Simd, intrinsics};
use bytemuck::cast;
use std::arch::x86_64::*;

type V = __m512i;

// Truth tables for `ternarylogic(a, b, c)`. Bit `4a + 2b + c` is the result for those three bits.
/// `a ^ b ^ c`.
const ODD: i32 = 0b1001_0110;
/// At least two of the three.
const MAJORITY: i32 = 0b1110_1000;
/// `b` where `a` is set, and `c` elsewhere.
const SELECT: i32 = 0b1100_1010;

/// Proof that the processor has these features. Any that has them has AVX2 too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        Avx2::detect().filter(|_| supported).map(Self)
    }

    pub(super) fn avx2(self) -> Avx2 {
        self.0
    }
}

impl Bitwise for Avx512 {
    type Vector = V;

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
        #[inline(never)]
        fn with_avx512<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` comes only from `detect`, which found these features.
        unsafe { with_avx512(body) }
    }

    intrinsics! {
        fn and(a: V, b: V) -> V { _mm512_and_si512(a, b) }
        fn or(a: V, b: V) -> V { _mm512_or_si512(a, b) }
        fn not_and(a: V, b: V) -> V { _mm512_andnot_si512(a, b) }
    }
}

impl Simd for Avx512 {
    const HAS_THREE_WAY_LOGIC: bool = true;

    intrinsics! {
        fn splat(word: u64) -> V { _mm512_set1_epi64(word as i64) }
        fn xor(a: V, b: V) -> V { _mm512_xor_si512(a, b) }
        fn add(a: V, b: V) -> V { _mm512_add_epi64(a, b) }
        fn sub(a: V, b: V) -> V { _mm512_sub_epi64(a, b) }
        fn shift_left(a: V, bits: u32) -> V { _mm512_sll_epi64(a, _mm_cvtsi32_si128(bits as i32)) }
        fn shift_right(a: V, bits: u32) -> V { _mm512_srl_epi64(a, _mm_cvtsi32_si128(bits as i32)) }
        fn is_zero(a: V) -> bool { _mm512_test_epi32_mask(a, a) == 0 }
        fn has_high_byte(a: V) -> bool { _mm512_movepi8_mask(a) != 0 }
        fn disjoint_words(a: V, b: V) -> u32 { _mm512_testn_epi64_mask(a, b).into() }
        // The unused words are taken from `a`. The form that zeroes them would wait for the old
        // value of its destination on Zen 4 and 5.
        fn compress(a: V, keep: u32) -> V { _mm512_mask_compress_epi64(a, keep as u8, a) }
        fn zip(a: V, b: V) -> [V; 2] { [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)] }
        fn gather(pieces: &[Piece], stride: usize) -> V {
            let low = _mm256_set_m128i(cast(pieces[stride]), cast(pieces[0]));
            let high = _mm256_set_m128i(cast(pieces[3 * stride]), cast(pieces[2 * stride]));
            _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
        }
        fn multiply_bytes(a: V, b: V) -> V {
            _mm512_madd_epi16(_mm512_maddubs_epi16(a, b), _mm512_set1_epi16(1))
        }
        fn odd(a: V, b: V, c: V) -> V { _mm512_ternarylogic_epi64::<ODD>(a, b, c) }
        fn majority(a: V, b: V, c: V) -> V { _mm512_ternarylogic_epi64::<MAJORITY>(a, b, c) }
        fn swap_bits(pair: [V; 2], shift: u32, mask: u64) -> [V; 2] {
            let [a, b] = pair;
            let (shift, mask) = (_mm_cvtsi32_si128(shift as i32), _mm512_set1_epi64(mask as i64));
            [
                _mm512_ternarylogic_epi64::<SELECT>(mask, a, _mm512_sll_epi64(b, shift)),
                _mm512_ternarylogic_epi64::<SELECT>(mask, _mm512_srl_epi64(a, shift), b),
            ]
        }
    }
}
