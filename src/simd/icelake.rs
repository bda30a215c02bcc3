//! The sweep's operations on AVX-512 with BITALG, VBMI, VBMI2, GFNI and VPOPCNTDQ (Ice Lake, Zen 4
//! and later).

use super::avx512::Avx512;
use super::sieve::{LaneTotals, Totals};
use super::vector::{intrinsics, unroll};
use bytemuck::{cast, must_cast};
use std::arch::x86_64::*;
use std::hint::black_box;

type V = __m512i;
pub(crate) type WideVector = V;

/// 64 words, of which vector `k` has byte `k`. Word `8i + j` lies at `8j + i` in each.
pub(crate) type BytePlanes = [V; 8];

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

const ASCENDING: V = bytes!(|i| i);
const TRANSPOSED: V = bytes!(|i| i % 8 * 8 + i / 8);
const ONE_BIT_EACH: V = bytes!(|i| 1 << (i % 8));
/// Copies each of 16 bytes all over a half word, placed so that interleaving puts them in order.
const SPREAD: V = bytes!(|i| i / 16 * 2 + i / 4 % 2 + i / 8 % 2 * 8);
/// Swaps neighbouring runs of 1, 2 and 4 bytes.
const SWAPS: [V; 3] =
    [bytes!(|i| (i % 16) ^ 1), bytes!(|i| (i % 16) ^ 2), bytes!(|i| (i % 16) ^ 4)];
static BIT_OF_EVERY_BYTE: [i32; 8] =
    must_cast([[1u8; 4], [2; 4], [4; 4], [8; 4], [16; 4], [32; 4], [64; 4], [128; 4]]);

/// Holding a value proves that the processor supports these operations.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Icelake {
    base: Avx512,
    masks: Masks,
}

/// Masks of bytes. As constants, the compiler would rebuild them in every loop, and would split
/// each masked shuffle into a shuffle and a blend.
#[derive(Clone, Copy, Debug)]
struct Masks {
    /// The odd and the even runs of 1, 2 and 4 bytes.
    runs: [[u64; 2]; 3],
    /// Bytes 1, 2 and 3 of every half word.
    places: [u64; 3],
}

/// How far apart two vectors of numbers are, word by word.
#[derive(Clone, Copy)]
pub(crate) struct Gaps {
    gaps: __m256i,
    nonzero: u8,
}

impl Icelake {
    pub(super) fn detect() -> Option<Self> {
        let supported = is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq")
            && is_x86_feature_detected!("gfni");
        let masks = black_box(Masks {
            runs: [1, 2, 4].map(|run| u64::MAX / ((1 << run) + 1)).map(|even| [!even, even]),
            places: [1, 2, 3].map(|place| (u64::MAX / 15) << place),
        });
        Avx512::detect().filter(|_| supported).map(|base| Icelake { base, masks })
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

    #[inline(always)]
    pub(crate) fn byte_planes(self, words: &[u64; 64]) -> BytePlanes {
        let mut planes: [V; 8] = cast(*words);
        unroll!(round in [0, 1, 2] {
            let before = planes;
            unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
                let (taken, other) = (self.masks.runs[round][i >> round & 1], before[i ^ 1 << round]);
                planes[i] = self.merge_shuffled(before[i], taken, other, SWAPS[round]);
            });
        });
        planes
    }

    /// Writes the words that `keep` names to the front of `room`, 16 at a time.
    #[inline(always)]
    pub(crate) fn pick(self, planes: &BytePlanes, keep: u64, room: &mut [u64; 64]) {
        let (places, mut left) = (self.places_of(keep), keep.count_ones());
        for (round, room) in (0..).zip(room.as_chunks_mut::<16>().0) {
            let places = self.spread(places, 16 * round);
            *room = self.words_at(planes, places, self.masks.places);
            if left <= 16 {
                break;
            }
            left -= 16;
        }
    }

    intrinsics! {
        fn merge_shuffled(into: V, taken: u64, from: V, order: V) -> V {
            _mm512_mask_shuffle_epi8(into, taken, from, order)
        }

        // Merging: the zeroing form has a false dependency on Zen 4 and 5.
        fn places_of(bits: u64) -> V { _mm512_mask_compress_epi8(ASCENDING, bits, ASCENDING) }

        fn spread(places: V, first: i8) -> V {
            _mm512_permutexvar_epi8(_mm512_add_epi8(SPREAD, _mm512_set1_epi8(first)), places)
        }

        fn words_at(planes: &BytePlanes, places: V, masks: [u64; 3]) -> [u64; 16] {
            let mut halves = [places; 2];
            unroll!(i in [0, 1] {
                halves[i] = _mm512_permutexvar_epi8(places, planes[4 * i]);
                unroll!(k in [1, 2, 3] {
                    let plane = planes[4 * i + k];
                    halves[i] = _mm512_mask_permutexvar_epi8(halves[i], masks[k - 1], places, plane);
                });
            });
            let [low, high] = halves;
            cast([_mm512_unpacklo_epi32(low, high), _mm512_unpackhi_epi32(low, high)])
        }

        /// A bit for each of the words, set where both of its `bits` are clear.
        pub(crate) fn both_clear(planes: &BytePlanes, bits: [usize; 2]) -> u64 {
            let [a, b] = bits;
            let bit_a = _mm512_set1_epi32(BIT_OF_EVERY_BYTE[a % 8]);
            let bit_b = _mm512_set1_epi32(BIT_OF_EVERY_BYTE[b % 8]);
            let clear = _mm512_testn_epi8_mask(planes[a / 8 % 8], bit_a);
            _mm512_mask_testn_epi8_mask(clear, planes[b / 8 % 8], bit_b)
        }

        /// Word `k` of the result tells which bytes of the plane have bit `k` clear. Its byte `j`
        /// is for word `j` of the plane.
        pub(crate) fn clear_bits(plane: V) -> V {
            let transposed = _mm512_gf2p8affine_epi64_epi8::<0xff>(ONE_BIT_EACH, plane);
            _mm512_permutexvar_epi8(TRANSPOSED, transposed)
        }

        /// Looks up each of eight indices among 16 words.
        pub(crate) fn select(table: [V; 2], indices: V) -> V {
            _mm512_permutex2var_epi64(table[0], indices, table[1])
        }

        pub(crate) fn count_in_words(bits: V) -> V { _mm512_popcnt_epi64(bits) }

        pub(crate) fn count_in_bytes(bits: V) -> V { _mm512_popcnt_epi8(bits) }

        pub(crate) fn gaps(numbers: [V; 2]) -> Gaps {
            let gaps = _mm512_abs_epi64(_mm512_sub_epi64(numbers[0], numbers[1]));
            Gaps { gaps: _mm512_cvtepi64_epi32(gaps), nonzero: _mm512_test_epi64_mask(gaps, gaps) }
        }

        /// A bit for each of the gaps, set if it is neither zero nor `gap`.
        pub(crate) fn other_than(gaps: Gaps, gap: u32) -> u8 {
            _mm256_mask_cmpneq_epi32_mask(gaps.nonzero, gaps.gaps, _mm256_set1_epi32(gap as i32))
        }

        /// Adds the words that `keep` names.
        pub(crate) fn add_to_two(counts: V, keep: u8, sums: &mut [Totals; 2]) -> () {
            *sums = cast(_mm256_add_epi32(cast(*sums), _mm512_maskz_cvtepi64_epi32(keep, counts)));
        }

        /// The same, with both halves going to the same sums.
        pub(crate) fn add_to_one(counts: V, keep: u8, sums: &mut Totals) -> () {
            let [low, high]: [__m128i; 2] = cast(_mm512_maskz_cvtepi64_epi32(keep, counts));
            *sums = cast(_mm_add_epi32(cast(*sums), _mm_add_epi32(low, high)));
        }

        /// The words that `keep` names, and zero for the others.
        pub(crate) fn halves(counts: V, keep: u8) -> [[u64; 4]; 2] {
            cast(_mm512_maskz_mov_epi64(keep, counts))
        }

        /// Adds each byte to a sum of its own, which saturates.
        pub(crate) fn add_by_lane(counts: [u64; 4], sums: &mut LaneTotals) -> () {
            *sums = cast(_mm512_adds_epu16(cast(*sums), _mm512_cvtepu8_epi16(cast(counts))));
        }
    }
}
