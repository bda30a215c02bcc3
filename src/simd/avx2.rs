//! Vectors of 256 bits, on x86-64 with AVX2 and BMI2 (Haswell, Zen and later).

use super::bitwise::Bitwise;
use super::packing::orders::{Shuffle, table};
use super::sieve::{PACKET, Packet, SeatTotals, Sieve, VectorTotals};
use super::vector::{Piece, Simd, intrinsics, unroll};
use bytemuck::{cast, must_cast_ref};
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

/// For each choice of eight half words, the permutation that brings them to the front: four bits
/// for each lane, from the lowest. Whole vectors would take eight times as much of the cache, in
/// which the sweep has little to spare.
static PACKINGS: [u32; 256] = {
    let removals: [[u8; 8]; 256] = table(Shuffle::Remove);
    let (mut packings, mut index) = ([0; 256], 0);
    while index < 256 * 8 {
        let (keep, lane) = (index / 8, index % 8);
        packings[keep] |= (removals[255 - keep][lane] as u32 % 8) << (4 * lane);
        index += 1;
    }
    packings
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

impl Bitwise for Avx2 {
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
        fn and(a: V, b: V) -> V { _mm256_and_si256(a, b) }
        fn or(a: V, b: V) -> V { _mm256_or_si256(a, b) }
        fn not_and(a: V, b: V) -> V { _mm256_andnot_si256(a, b) }
    }
}

impl Simd for Avx2 {
    intrinsics! {
        fn splat(word: u64) -> V { _mm256_set1_epi64x(word as i64) }
        fn xor(a: V, b: V) -> V { _mm256_xor_si256(a, b) }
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

impl Sieve for Avx2 {
    // A table lookup counts four bits. Kept that way, bits need no shifting or masking.
    const BITS_A_BYTE: usize = 4;

    intrinsics! {
        fn count_in_bytes(bits: V) -> V {
            _mm256_shuffle_epi8(cast([[0u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2]), bits)
        }
        fn totals(counts: [V; 4]) -> VectorTotals {
            let ([a, b, c, d], zero) = (counts, _mm256_setzero_si256());
            add_words([
                _mm256_sad_epu8(a, zero),
                _mm256_sad_epu8(b, zero),
                _mm256_sad_epu8(c, zero),
                _mm256_sad_epu8(d, zero),
            ])
        }
        fn add_by_seat(counts: [V; 4], keep: &[u64; 4], sums: &mut SeatTotals) -> () {
            // With a0 to a3 for the words of `a`, and so on:
            //   ab       a0+a1  b0+b1  a2+a3  b2+b3
            //   cd       c0+c1  d0+d1  c2+c3  d2+d3
            //   totals   a      b      c      d
            let [a, b, c, d] = counts;
            let ab = _mm256_add_epi8(_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
            let cd = _mm256_add_epi8(_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
            let halves = [_mm256_blend_epi32::<0xf0>(ab, cd), _mm256_permute2x128_si256::<0x21>(ab, cd)];
            let totals = _mm256_and_si256(_mm256_add_epi8(halves[0], halves[1]), cast(*keep));
            let (totals, [low, high]): ([__m128i; 2], [V; 2]) = (cast(totals), cast(*sums));
            *sums = cast([
                _mm256_adds_epu16(low, _mm256_cvtepu8_epi16(totals[0])),
                _mm256_adds_epu16(high, _mm256_cvtepu8_epi16(totals[1])),
            ]);
        }
        /// The shuffles stay within each half of a vector. So a plane has the half words in this
        /// order: 0-3, 8-11, 16-19, 24-27, and then 4-7, 12-15, 20-23, 28-31.
        fn byte_planes(halves: [V; 4]) -> [V; 4] {
            let by_byte = by_byte();
            let (a, b) = (_mm256_shuffle_epi8(halves[0], by_byte), _mm256_shuffle_epi8(halves[1], by_byte));
            let (c, d) = (_mm256_shuffle_epi8(halves[2], by_byte), _mm256_shuffle_epi8(halves[3], by_byte));
            // Then the lanes are transposed: a0 b0 a1 b1 and c0 d0 c1 d1 make a0 b0 c0 d0.
            let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
            [
                _mm256_unpacklo_epi64(ab_low, cd_low),
                _mm256_unpackhi_epi64(ab_low, cd_low),
                _mm256_unpacklo_epi64(ab_high, cd_high),
                _mm256_unpackhi_epi64(ab_high, cd_high),
            ]
        }
        fn in_order(plane: V) -> V {
            _mm256_permutevar8x32_epi32(plane, cast([0u32, 4, 1, 5, 2, 6, 3, 7]))
        }
        fn bit_of_each_byte(bytes: V, bit: u32) -> u32 {
            _mm256_movemask_epi8(_mm256_sllv_epi32(bytes, _mm256_set1_epi32(7 - bit as i32))) as u32
        }
        fn pack(packets: [&Packet; 2], keep: u32, rooms: [&mut [u32; PACKET]; 2]) -> usize {
            let vectors: [&[V; 4]; 2] = [must_cast_ref(packets[0]), must_cast_ref(packets[1])];
            let mut len = 0;
            unroll!(i in [0, 1, 2, 3] {
                let keep = keep >> (8 * i) & 0xff;
                // The permutation looks only at the lowest three bits of each lane.
                let packing = _mm256_set1_epi32(PACKINGS[keep as usize] as i32);
                let order = _mm256_srlv_epi32(packing, cast([0u32, 4, 8, 12, 16, 20, 24, 28]));
                unroll!(packet in [0, 1] {
                    let packed: [u32; 8] = cast(_mm256_permutevar8x32_epi32(vectors[packet][i], order));
                    rooms[packet][len..len + 8].copy_from_slice(&packed);
                });
                len += keep.count_ones() as usize;
            });
            len
        }
    }
}

/// The shuffle that gives lane k of each half of a vector byte k of all four of its lanes.
///
/// It is read as if it could change. Knowing it, the compiler would merge it with the shuffles that
/// follow, into a sequence that is half as long again.
#[inline(always)]
fn by_byte() -> V {
    static SHUFFLE: V =
        bytemuck::must_cast([[0u8, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15]; 2]);
    // SAFETY: the pointer comes from a reference to a static that is never written.
    unsafe { std::ptr::read_volatile(&SHUFFLE) }
}

/// The sum of the four words of each vector. Every word must be below 2^15.
#[target_feature(enable = "avx2")]
#[inline]
fn add_words([a, b, c, d]: [V; 4]) -> VectorTotals {
    let packed = _mm256_packus_epi32(_mm256_packus_epi32(a, b), _mm256_packus_epi32(c, d));
    let halves = _mm256_madd_epi16(packed, _mm256_set1_epi16(1));
    cast(_mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256::<1>(halves)))
}
