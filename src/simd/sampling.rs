//! The vector operations of the sampler behind approximate counts and random solutions.
//!
//! A vector is always 32 bytes, and the results are whole numbers, so a seed gives the same sample
//! on every instruction set. The portable code defines each operation, and AVX2 has a faster one.

use super::bitwise::{Bitwise, plain_bitwise};
use bytemuck::cast;
use std::array::from_fn;

/// A vector as sixteen lanes of 16 bits.
pub(crate) type Shorts = [u16; 16];

/// An instruction set. Unless an operation says otherwise, it works on lanes of 16 bits.
pub(crate) trait Sampling: Bitwise {
    fn splat(self, value: u16) -> Self::Vector;
    /// All ones in the lanes that are equal, and zeros in the others.
    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Each lane's number of set bits, times 256.
    fn count_ones_times_256(self, a: Self::Vector) -> Self::Vector;

    /// The lowest lane.
    fn minimum(self, a: Self::Vector) -> u16;
    /// The bits that are set in any lane.
    fn union(self, a: Self::Vector) -> u16;
    /// The product of the lanes' numbers of set bits, rounded once.
    fn product_of_counts(self, a: Self::Vector) -> f64;

    /// Two halves as one vector.
    fn join(self, low: &[u16; 8], high: &[u16; 8]) -> Self::Vector;
    /// Two halves of bytes as one vector, of which the top bit is copied into the upper half of the lane.
    fn widen(self, low: &[u8; 8], high: &[u8; 8]) -> Self::Vector;
    /// Turns lanes `0 1 .. 7 | 8 9 .. 15` into `7 .. 1 0 | 15 .. 9 8`.
    fn reverse_halves(self, a: Self::Vector) -> Self::Vector;

    /// Adds to each 64-bit lane of `sums` the eight bytes in the same place of `bytes`.
    fn add_bytes(self, sums: Self::Vector, bytes: Self::Vector) -> Self::Vector;
    /// Adds 1 to each byte of `counts` whose byte of `masks` is all ones. The others must be zeros.
    fn count_set_bytes(self, counts: Self::Vector, masks: Self::Vector) -> Self::Vector;
    /// Turns bytes `0 1 .. 15 | 16 17 .. 31` into `15 .. 1 0 | 31 .. 17 16`.
    fn reverse_bytes(self, bytes: Self::Vector) -> Self::Vector;
    /// The top bit of each byte.
    fn top_bits(self, bytes: Self::Vector) -> u32;
}

/// The sampler's vectors in plain Rust.
#[derive(Clone, Copy)]
pub(crate) struct PlainShorts;

plain_bitwise!(PlainShorts, [u16; 16]);

impl Sampling for PlainShorts {
    #[inline(always)]
    fn splat(self, value: u16) -> Shorts {
        [value; 16]
    }

    #[inline(always)]
    fn equal(self, a: Shorts, b: Shorts) -> Shorts {
        from_fn(|lane| if a[lane] == b[lane] { u16::MAX } else { 0 })
    }

    #[inline(always)]
    fn count_ones_times_256(self, a: Shorts) -> Shorts {
        a.map(|lane| lane.count_ones() as u16 * 256)
    }

    #[inline(always)]
    fn minimum(self, a: Shorts) -> u16 {
        a.into_iter().fold(u16::MAX, u16::min)
    }

    #[inline(always)]
    fn union(self, a: Shorts) -> u16 {
        a.into_iter().fold(0, |union, lane| union | lane)
    }

    #[inline(always)]
    fn product_of_counts(self, a: Shorts) -> f64 {
        let product = |half: &[u16]| -> i64 {
            half.iter().map(|lane| i64::from(lane.count_ones())).product()
        };
        product(&a[..8]) as f64 * product(&a[8..]) as f64
    }

    #[inline(always)]
    fn join(self, low: &[u16; 8], high: &[u16; 8]) -> Shorts {
        cast([*low, *high])
    }

    #[inline(always)]
    fn widen(self, low: &[u8; 8], high: &[u8; 8]) -> Shorts {
        cast::<_, [i8; 16]>([*low, *high]).map(|byte| i16::from(byte).cast_unsigned())
    }

    #[inline(always)]
    fn reverse_halves(self, a: Shorts) -> Shorts {
        from_fn(|lane| a[lane ^ 7])
    }

    #[inline(always)]
    fn add_bytes(self, sums: Shorts, bytes: Shorts) -> Shorts {
        const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
        let (sums, bytes): ([u64; 4], [u64; 4]) = (cast(sums), cast(bytes));
        cast::<[u64; 4], _>(from_fn(|lane| {
            // Four sums of two bytes, which a multiplication adds up in the top 16 bits.
            let pairs = (bytes[lane] & EVEN_BYTES) + (bytes[lane] >> 8 & EVEN_BYTES);
            sums[lane].wrapping_add(pairs.wrapping_mul(0x0001_0001_0001_0001) >> 48)
        }))
    }

    #[inline(always)]
    fn count_set_bytes(self, counts: Shorts, masks: Shorts) -> Shorts {
        // All ones is -1.
        let (counts, masks): ([u8; 32], [u8; 32]) = (cast(counts), cast(masks));
        cast::<[u8; 32], _>(from_fn(|byte| counts[byte].wrapping_sub(masks[byte])))
    }

    #[inline(always)]
    fn reverse_bytes(self, bytes: Shorts) -> Shorts {
        cast(cast::<_, [u128; 2]>(bytes).map(u128::swap_bytes))
    }

    #[inline(always)]
    fn top_bits(self, bytes: Shorts) -> u32 {
        let bytes: [u8; 32] = cast(bytes);
        bytes.iter().rev().fold(0, |bits, byte| bits << 1 | u32::from(byte >> 7))
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::Sampling;
    use crate::simd::avx2::Avx2;
    use crate::simd::vector::intrinsics;
    use bytemuck::cast;
    use std::arch::x86_64::*;

    type V = __m256i;

    impl Sampling for Avx2 {
        intrinsics! {
            fn splat(value: u16) -> V { _mm256_set1_epi16(value.cast_signed()) }
            fn equal(a: V, b: V) -> V { _mm256_cmpeq_epi16(a, b) }
            fn count_ones_times_256(a: V) -> V { _mm256_slli_epi16::<8>(count_ones(a)) }
            fn minimum(a: V) -> u16 {
                let [low, high]: [__m128i; 2] = cast(a);
                _mm_cvtsi128_si32(_mm_minpos_epu16(_mm_min_epu16(low, high))) as u16
            }
            fn union(a: V) -> u16 {
                let [low, high]: [__m128i; 2] = cast(a);
                let eight = _mm_or_si128(low, high);
                let four = _mm_cvtsi128_si64(_mm_or_si128(eight, _mm_srli_si128::<8>(eight)));
                let two = four | four >> 32;
                (two | two >> 16) as u16
            }
            fn product_of_counts(a: V) -> f64 {
                // Eight products of two counts, then four of four, which are exact as floats.
                let [low, high]: [__m128i; 2] = cast(count_ones(a));
                let twos = _mm_mullo_epi16(low, high);
                let even = _mm_and_si128(twos, _mm_set1_epi32(0xffff));
                let fours = _mm_madd_epi16(even, _mm_srli_epi32::<16>(twos));
                let [low, high]: [__m128d; 2] = cast(_mm256_cvtepi32_pd(fours));
                let [first, second]: [f64; 2] = cast(_mm_mul_pd(low, high));
                first * second
            }
            fn join(low: &[u16; 8], high: &[u16; 8]) -> V { _mm256_set_m128i(cast(*high), cast(*low)) }
            fn widen(low: &[u8; 8], high: &[u8; 8]) -> V {
                _mm256_cvtepi8_epi16(_mm_set_epi64x(cast(*high), cast(*low)))
            }
            fn reverse_halves(a: V) -> V {
                _mm256_shuffle_epi8(a, cast([[14u8, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1]; 2]))
            }
            fn add_bytes(sums: V, bytes: V) -> V {
                _mm256_add_epi64(sums, _mm256_sad_epu8(bytes, _mm256_setzero_si256()))
            }
            fn count_set_bytes(counts: V, masks: V) -> V { _mm256_sub_epi8(counts, masks) }
            fn reverse_bytes(bytes: V) -> V {
                _mm256_shuffle_epi8(bytes, cast([[15u8, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]; 2]))
            }
            fn top_bits(bytes: V) -> u32 { _mm256_movemask_epi8(bytes).cast_unsigned() }
        }
    }

    /// The set bits of each 16-bit lane, by a table of the counts of four bits.
    #[target_feature(enable = "avx2")]
    #[inline]
    fn count_ones(a: V) -> V {
        let table = cast([[0u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2]);
        let four_bits = _mm256_set1_epi8(0x0f);
        let low = _mm256_shuffle_epi8(table, _mm256_and_si256(a, four_bits));
        let high =
            _mm256_shuffle_epi8(table, _mm256_and_si256(_mm256_srli_epi16::<4>(a), four_bits));
        _mm256_maddubs_epi16(_mm256_add_epi8(low, high), _mm256_set1_epi8(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Backend, InstructionSet, Kernel, WithSimd};

    /// Every operation's result on two vectors.
    struct Results([u8; 32], [u8; 32]);

    impl WithSimd for Results {
        type Output = ([Shorts; 12], [u16; 2], f64, u32);

        fn with<S: InstructionSet>(self, simd: S) -> Self::Output {
            let simd = simd.sampling();
            let (a, b) = (cast(self.0), cast(self.1));
            let (halves, quarters): ([[u16; 8]; 2], [[u8; 8]; 4]) = (cast(a), cast(b));
            let vectors = [
                simd.splat(halves[0][0]),
                simd.and(a, b),
                simd.or(a, b),
                simd.not_and(a, b),
                simd.equal(a, b),
                simd.count_ones_times_256(a),
                simd.join(&halves[1], &halves[0]),
                simd.widen(&quarters[0], &quarters[1]),
                simd.reverse_halves(a),
                simd.add_bytes(a, b),
                simd.count_set_bytes(a, simd.equal(a, b)),
                simd.reverse_bytes(a),
            ];
            let folds = [simd.minimum(a), simd.union(simd.and(a, b))];
            (vectors.map(cast), folds, simd.product_of_counts(a), simd.top_bits(a))
        }
    }

    #[test]
    fn every_instruction_set_agrees_with_the_portable_code() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..2000 {
            let mut byte = |_| [0, 0xff, rng.u8(..), 0xff][rng.usize(round % 4..4)];
            let (a, b) = (from_fn(&mut byte), from_fn(&mut byte));
            for backend in Kernel::available().into_iter().filter_map(Backend::new) {
                assert_eq!(
                    backend.dispatch(Results(a, b)),
                    Backend::Portable.dispatch(Results(a, b))
                );
            }
        }
    }
}
