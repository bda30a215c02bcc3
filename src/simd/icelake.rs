//! The sweep's wide routines on AVX-512 with BITALG, VBMI, VBMI2, GFNI and VPOPCNTDQ (Ice Lake, Zen 4
//! and later). [`WideSimd`] says what each one does.

use super::avx512::Avx512;
use super::bitwise::Bitwise;
use super::sieve::{SeatTotals, VectorTotals};
use super::vector::{Simd, intrinsics};
use super::wide::{WideSimd, WideVector as V};
use bytemuck::cast;
use std::arch::x86_64::*;
use std::hint::black_box;

/// The truth table for `ternarylogic` that takes the first operand where the third has a bit set,
/// and elsewhere the second.
const FIRST_WHERE_THIRD: i32 = 0xe4;

/// Holding a value proves that the processor supports these operations.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Icelake {
    base: Avx512,
    // These two are constants, but are hidden from the compiler. If it knew them, it would replace a
    // masked lookup and a rotation by shuffles, which are slower here.
    /// Masks of the first eight half words of a vector, and of the last eight.
    sides: [u16; 2],
    /// The bits in a half word.
    half_word: u32,
}

impl Icelake {
    pub(super) fn detect() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq")
            && is_x86_feature_detected!("gfni");
        let (sides, half_word) = black_box(([0x00ff, 0xff00], 32));
        Avx512::detect().filter(|_| supported).map(|base| Icelake { base, sides, half_word })
    }

    intrinsics! {
        /// Looks up the indices that `some` names, and leaves the others as they are.
        fn select_some(table: [V; 2], indices: V, some: u16) -> V {
            _mm512_mask2_permutex2var_epi32(table[0], indices, some, table[1])
        }

        fn rotate(words: V, by: u32) -> V { _mm512_rolv_epi64(words, _mm512_set1_epi32(by as i32)) }

        /// The low halves of one vector's words with the high halves of another's, in the words that
        /// `keep` names.
        fn merge_halves(low: V, high: V, keep: u8) -> [[u64; 4]; 2] {
            let low_halves = _mm512_set1_epi64(u32::MAX.into());
            cast(_mm512_maskz_ternarylogic_epi64::<FIRST_WHERE_THIRD>(keep, low, high, low_halves))
        }
    }
}

impl Bitwise for Icelake {
    type Vector = V;

    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
        #[target_feature(enable = "avx512bitalg,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni")]
        #[inline(never)]
        fn with_icelake<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` comes only from `detect`, which found these features.
        unsafe { with_icelake(body) }
    }

    #[inline(always)]
    fn and(self, a: V, b: V) -> V {
        self.base.and(a, b)
    }

    #[inline(always)]
    fn or(self, a: V, b: V) -> V {
        self.base.or(a, b)
    }

    #[inline(always)]
    fn not_and(self, a: V, b: V) -> V {
        self.base.not_and(a, b)
    }
}

impl WideSimd for Icelake {
    #[inline(always)]
    fn zero(self) -> V {
        self.base.zero()
    }

    #[inline(always)]
    fn add(self, a: V, b: V) -> V {
        self.base.add(a, b)
    }

    #[inline(always)]
    fn load(self, words: &[u64]) -> V {
        self.base.load(words)
    }

    #[inline(always)]
    fn select_from_two(self, [first, second]: [[V; 2]; 2], indices: V) -> V {
        self.select_some(second, self.select_some(first, indices, self.sides[0]), self.sides[1])
    }

    #[inline(always)]
    fn swap_halves(self, words: V) -> V {
        self.rotate(words, self.half_word)
    }

    #[inline(always)]
    fn join_seats(self, [first, second]: [V; 2], keep: u8) -> [[u64; 4]; 2] {
        let base = self.base;
        let low = base.add(first, base.shift_right(first, 32));
        self.merge_halves(low, base.add(second, base.shift_left(second, 32)), keep)
    }

    intrinsics! {
        fn splat_halves(half: u32) -> V { _mm512_set1_epi32(half as i32) }

        fn add_some(a: V, b: V, keep: u8) -> V { _mm512_mask_add_epi64(a, keep, a, b) }

        fn add_halves(a: V, b: V) -> V { _mm512_add_epi32(a, b) }

        fn above(numbers: V, bound: u32) -> u16 {
            _mm512_cmpgt_epu32_mask(numbers, _mm512_set1_epi32(bound as i32))
        }

        fn select_bytes(table: V, indices: V) -> V { _mm512_permutexvar_epi8(indices, table) }

        fn select_bytes_of_pair(table: [V; 2], indices: V) -> V {
            _mm512_permutex2var_epi8(table[0], indices, table[1])
        }

        fn select(table: [V; 2], indices: V) -> V {
            _mm512_permutex2var_epi32(table[0], indices, table[1])
        }

        fn multiply_and_invert(bytes: V, squares: V) -> V {
            _mm512_gf2p8affine_epi64_epi8::<0xff>(bytes, squares)
        }

        // These two merge into their input, because the zeroing forms have a false dependency on
        // Zen 4 and 5.
        fn compress_bytes(bytes: V, keep: u64) -> V { _mm512_mask_compress_epi8(bytes, keep, bytes) }

        fn compress_halves(halves: V, keep: u16) -> V {
            _mm512_mask_compress_epi32(halves, keep, halves)
        }

        fn exchange_sides(a: V, b: V) -> [V; 2] {
            [_mm512_shuffle_i64x2::<0x44>(a, b), _mm512_shuffle_i64x2::<0xee>(a, b)]
        }

        fn swap_sides(words: V) -> V { _mm512_shuffle_i64x2::<0x4e>(words, words) }

        fn pick(numbers: &[V; 4], places: V) -> [u32; 16] {
            let places = _mm512_cvtepi8_epi32(_mm512_castsi512_si128(places));
            let first = _mm512_permutex2var_epi32(numbers[0], places, numbers[1]);
            let second = _mm512_permutex2var_epi32(numbers[2], places, numbers[3]);
            cast(_mm512_mask_blend_epi32(_mm512_movepi32_mask(places), first, second))
        }

        fn later_places(places: V) -> V { _mm512_alignr_epi32::<4>(places, places) }

        fn count_in_words(bits: V) -> V { _mm512_popcnt_epi64(bits) }

        fn count_in_halves(bits: [V; 2], keep: u16) -> V {
            _mm512_maskz_add_epi32(keep, _mm512_popcnt_epi32(bits[0]), _mm512_popcnt_epi32(bits[1]))
        }

        fn count_in_bytes(bits: V) -> V { _mm512_popcnt_epi8(bits) }

        fn add_to_two(counts: V, keep: u8, sums: &mut [VectorTotals; 2]) -> () {
            *sums = cast(_mm256_add_epi32(cast(*sums), _mm512_maskz_cvtepi64_epi32(keep, counts)));
        }

        fn add_to_one(counts: V, keep: u8, sums: &mut VectorTotals) -> () {
            let [low, high]: [__m128i; 2] = cast(_mm512_maskz_cvtepi64_epi32(keep, counts));
            *sums = cast(_mm_add_epi32(cast(*sums), _mm_add_epi32(low, high)));
        }

        fn add_by_seat(counts: [u64; 4], sums: &mut SeatTotals) -> () {
            *sums = cast(_mm512_adds_epu16(cast(*sums), _mm512_cvtepu8_epi16(cast(counts))));
        }
    }
}
