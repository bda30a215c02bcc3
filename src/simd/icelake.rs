//! The sweep's operations on AVX-512 with BITALG, VBMI, VBMI2, GFNI and VPOPCNTDQ (Ice Lake, Zen 4
//! and later).

use super::avx512::Avx512;
use super::sieve::{LaneTotals, Totals};
use super::vector::{Simd, intrinsics, unroll};
use bytemuck::{cast, must_cast};
use std::arch::x86_64::*;
use std::hint::black_box;

type V = __m512i;
pub(crate) type WideVector = V;

/// A vector whose byte `i` is the given function of `i`.
macro_rules! bytes {
    (|$i:ident| $byte:expr) => {{
        let (mut bytes, mut $i) = ([0u8; 64], 0);
        while $i < 64 {
            bytes[$i] = ($byte) as u8;
            $i += 1;
        }
        must_cast::<_, V>(bytes)
    }};
}

/// The same for half words.
macro_rules! halves {
    (|$i:ident| $half:expr) => {
        bytes!(|byte| {
            let $i = byte / 4;
            if byte % 4 == 0 { $half } else { 0 }
        })
    };
}

/// Which of 32 numbers has bit `i` of a transposed half word. A byte has every fourth one.
const fn number_of_bit(i: usize) -> usize {
    i % 8 * 4 + i / 8
}

/// Makes each word one byte of eight numbers, in the order that transposing it reverses.
const INTO_SQUARES: [V; 2] = [
    bytes!(|i| 4 * number_of_bit((i % 32) ^ 7) + i / 32),
    bytes!(|i| 4 * number_of_bit((i % 32) ^ 7) + i / 32 + 2),
];
const ONE_BIT_EACH: V = bytes!(|i| 1 << (i % 8));
const OUT_OF_SQUARES: V = bytes!(|i| i / 32 * 32 + i % 4 * 8 + i / 4 % 8);
const INTERLEAVE: [V; 2] = [halves!(|i| i / 2 + i % 2 * 16), halves!(|i| i / 2 + i % 2 * 16 + 8)];
/// The place of each bit's number among 32, and a sign for the second 32.
const PLACES: V = bytes!(|i| number_of_bit(i % 32) + i / 32 * 128);
/// From two rows of eight words: the low and then the high halves of the first four of each, or of
/// the last four.
const FOUR_LANES: [V; 2] = [
    halves!(|i| i % 4 * 2 + i / 4 % 2 * 16 + i / 8),
    halves!(|i| i % 4 * 2 + i / 4 % 2 * 16 + i / 8 + 8),
];

/// Holding a value proves that the processor supports these operations.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Icelake {
    base: Avx512,
    /// Masks of the two halves of a vector, and the width of half a word. The compiler must not
    /// know them, or it would put shuffles for cheaper instructions.
    sides: [u16; 2],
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

    #[inline(always)]
    pub(crate) fn base(self) -> Avx512 {
        self.base
    }

    /// Compiles `body` with this instruction set. What it calls must be `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn compile<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
        #[target_feature(enable = "avx512bitalg,avx512vbmi,avx512vbmi2,avx512vpopcntdq,gfni")]
        #[inline(never)]
        fn with_icelake<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` comes only from `detect`, which found these features.
        unsafe { with_icelake(body) }
    }

    /// Half word `k` of the result tells which of 32 numbers have bit `k` clear. Its byte `j` is for
    /// numbers `j`, `j + 4` and so on.
    #[inline(always)]
    pub(crate) fn clear_bits_of_32(self, numbers: [V; 2]) -> [V; 2] {
        [self.transpose(numbers, INTO_SQUARES[0]), self.transpose(numbers, INTO_SQUARES[1])]
    }

    /// The same in words, for 64 numbers.
    #[inline(always)]
    pub(crate) fn clear_bits_of_64(self, [a, b, c, d]: [V; 4]) -> [V; 4] {
        let (first, second) = (self.clear_bits_of_32([a, b]), self.clear_bits_of_32([c, d]));
        let mut words = [a; 4];
        unroll!(i in [0, 1, 2, 3] {
            words[i] = self.select([first[i / 2], second[i / 2]], INTERLEAVE[i % 2]);
        });
        words
    }

    /// Splits eight rows of eight words into the first four of each and the last four, and those
    /// into their low and high halves.
    #[inline(always)]
    pub(crate) fn unzip(self, words: &[u64; 64]) -> [[[V; 2]; 2]; 2] {
        let rows: [[[V; 2]; 2]; 2] = cast(*words);
        let mut parts = rows;
        unroll!(side in [0, 1] {
            unroll!(i in [0, 1] {
                let [a, b] = rows[i];
                let (a, b) = (self.select(a, FOUR_LANES[side]), self.select(b, FOUR_LANES[side]));
                [parts[side][0][i], parts[side][1][i]] = self.exchange_sides(a, b);
            });
        });
        parts
    }

    /// As [`Self::select`], with a table for each half of the indices.
    #[inline(always)]
    pub(crate) fn select_from_two(self, [first, second]: [[V; 2]; 2], indices: V) -> V {
        self.select_some(second, self.select_some(first, indices, self.sides[0]), self.sides[1])
    }

    /// Swaps the halves of each word.
    #[inline(always)]
    pub(crate) fn swap_halves(self, words: V) -> V {
        self.rotate(words, self.half_word)
    }

    /// Adds the halves of each word byte by byte. A word of the result has that sum from the first
    /// vector and then from the second, or is zero if `keep` does not name it.
    #[inline(always)]
    pub(crate) fn join_lanes(self, [first, second]: [V; 2], keep: u8) -> [[u64; 4]; 2] {
        let base = self.base;
        let low = base.add(first, base.shift_right(first, 32));
        self.merge_halves(low, base.add(second, base.shift_left(second, 32)), keep)
    }

    intrinsics! {
        fn transpose(numbers: [V; 2], order: V) -> V {
            let squares = _mm512_permutex2var_epi8(numbers[0], order, numbers[1]);
            let inverted = _mm512_gf2p8affine_epi64_epi8::<0xff>(ONE_BIT_EACH, squares);
            _mm512_permutexvar_epi8(OUT_OF_SQUARES, inverted)
        }

        fn exchange_sides(a: V, b: V) -> [V; 2] {
            [_mm512_shuffle_i64x2::<0x44>(a, b), _mm512_shuffle_i64x2::<0xee>(a, b)]
        }

        fn select_some(table: [V; 2], indices: V, some: u16) -> V {
            _mm512_mask2_permutex2var_epi32(table[0], indices, some, table[1])
        }

        fn rotate(words: V, by: u32) -> V { _mm512_rolv_epi64(words, _mm512_set1_epi32(by as i32)) }

        fn merge_halves(low: V, high: V, keep: u8) -> [[u64; 4]; 2] {
            let low_halves = _mm512_set1_epi64(u32::MAX.into());
            cast(_mm512_maskz_ternarylogic_epi64::<0xe4>(keep, low, high, low_halves))
        }

        pub(crate) fn splat_halves(half: u32) -> V { _mm512_set1_epi32(half as i32) }

        /// Adds to every half word.
        pub(crate) fn raise(numbers: V, by: usize) -> V {
            _mm512_add_epi32(numbers, _mm512_set1_epi32(by as i32))
        }

        /// Looks up each of 16 indices, modulo 32, among 32 half words.
        pub(crate) fn select(table: [V; 2], indices: V) -> V {
            _mm512_permutex2var_epi32(table[0], indices, table[1])
        }

        /// Where the numbers are that some bits of [`Self::clear_bits_of_64`] stand for.
        // Merging: the zeroing form has a false dependency on Zen 4 and 5.
        pub(crate) fn places_of(bits: u64) -> V { _mm512_mask_compress_epi8(PLACES, bits, PLACES) }

        /// The numbers at the first 16 places.
        pub(crate) fn pick(numbers: &[V; 4], places: V) -> [u32; 16] {
            let places = _mm512_cvtepi8_epi32(_mm512_castsi512_si128(places));
            let first = _mm512_permutex2var_epi32(numbers[0], places, numbers[1]);
            let second = _mm512_permutex2var_epi32(numbers[2], places, numbers[3]);
            cast(_mm512_mask_blend_epi32(_mm512_movepi32_mask(places), first, second))
        }

        /// Those after the first 16.
        pub(crate) fn later_places(places: V) -> V { _mm512_alignr_epi32::<4>(places, places) }

        /// Swaps the first four words with the last four.
        pub(crate) fn swap_groups(words: V) -> V { _mm512_shuffle_i64x2::<0x4e>(words, words) }

        pub(crate) fn count_in_words(bits: V) -> V { _mm512_popcnt_epi64(bits) }

        pub(crate) fn count_in_bytes(bits: V) -> V { _mm512_popcnt_epi8(bits) }

        /// Adds the words that `keep` names.
        pub(crate) fn add_to_two(counts: V, keep: u8, sums: &mut [Totals; 2]) -> () {
            *sums = cast(_mm256_add_epi32(cast(*sums), _mm512_maskz_cvtepi64_epi32(keep, counts)));
        }

        /// The same, with both halves going to the same sums.
        pub(crate) fn add_to_one(counts: V, keep: u8, sums: &mut Totals) -> () {
            let [low, high]: [__m128i; 2] = cast(_mm512_maskz_cvtepi64_epi32(keep, counts));
            *sums = cast(_mm_add_epi32(cast(*sums), _mm_add_epi32(low, high)));
        }

        /// Adds each byte to a sum of its own, which saturates.
        pub(crate) fn add_by_lane(counts: [u64; 4], sums: &mut LaneTotals) -> () {
            *sums = cast(_mm512_adds_epu16(cast(*sums), _mm512_cvtepu8_epi16(cast(counts))));
        }
    }
}
