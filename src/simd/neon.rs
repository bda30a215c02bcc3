//! Vectors of 256 bits in two registers, on 64-bit Arm.

use super::bitwise::Bitwise;
use super::packing::orders::{Shuffle, table};
use super::sieve::{PACKET, Packet, Sieve, VectorTotals};
use super::vector::{Piece, Simd, intrinsics, unroll};
use bytemuck::{cast, must_cast, must_cast_ref};
use std::arch::aarch64::*;

type V = [uint64x2_t; 2];

/// For each choice of four half words, the shuffle of bytes that brings the others to the front.
static REMOVALS: [uint8x16_t; 16] = must_cast(table::<16, 16>(Shuffle::Remove));

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

impl Bitwise for Neon {
    type Vector = V;

    // Every hosted 64-bit Arm target compiles with NEON already.
    #[inline(never)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    intrinsics! {
        fn and(a: V, b: V) -> V { [vandq_u64(a[0], b[0]), vandq_u64(a[1], b[1])] }
        fn or(a: V, b: V) -> V { [vorrq_u64(a[0], b[0]), vorrq_u64(a[1], b[1])] }
        fn not_and(a: V, b: V) -> V { [vbicq_u64(b[0], a[0]), vbicq_u64(b[1], a[1])] }
    }
}

impl Simd for Neon {
    #[inline(always)]
    fn gather(self, pieces: &[Piece], stride: usize) -> V {
        cast([pieces[0], pieces[stride]])
    }

    #[inline(always)]
    fn compress(self, a: V, keep: u32) -> V {
        cast(super::portable::compress(cast(a), keep))
    }

    intrinsics! {
        fn splat(word: u64) -> V { [vdupq_n_u64(word); 2] }
        fn xor(a: V, b: V) -> V { [veorq_u64(a[0], b[0]), veorq_u64(a[1], b[1])] }
        fn add(a: V, b: V) -> V { [vaddq_u64(a[0], b[0]), vaddq_u64(a[1], b[1])] }
        fn sub(a: V, b: V) -> V { [vsubq_u64(a[0], b[0]), vsubq_u64(a[1], b[1])] }
        fn shift_left(a: V, bits: u32) -> V {
            a.map(|half| vshlq_u64(half, vdupq_n_s64(bits.into())))
        }
        fn shift_right(a: V, bits: u32) -> V {
            a.map(|half| vshlq_u64(half, vdupq_n_s64(-i64::from(bits))))
        }
        fn is_zero(a: V) -> bool { vmaxvq_u32(cast(vorrq_u64(a[0], a[1]))) == 0 }
        fn has_high_byte(a: V) -> bool { vmaxvq_u8(cast(vorrq_u64(a[0], a[1]))) >= 128 }
        fn disjoint_words(a: V, b: V) -> u32 {
            let meet = vuzp1q_u32(cast(vtstq_u64(a[0], b[0])), cast(vtstq_u64(a[1], b[1])));
            vaddvq_u32(vbicq_u32(cast([1u32, 2, 4, 8]), meet))
        }
        fn zip(a: V, b: V) -> [V; 2] {
            let (a, b): ([uint8x16_t; 2], [uint8x16_t; 2]) = (cast(a), cast(b));
            [
                cast([vzip1q_u8(a[0], b[0]), vzip1q_u8(a[1], b[1])]),
                cast([vzip2q_u8(a[0], b[0]), vzip2q_u8(a[1], b[1])]),
            ]
        }
        fn multiply_bytes(a: V, b: V) -> V {
            [0, 1].map(|half| {
                let (a, b): (uint8x16_t, uint8x16_t) = (cast(a[half]), cast(b[half]));
                let low = vpaddlq_u16(vmull_u8(vget_low_u8(a), vget_low_u8(b)));
                cast(vpadalq_u16(low, vmull_high_u8(a, b)))
            })
        }
    }
}

impl Sieve for Neon {
    const BITS_A_BYTE: usize = 8;

    intrinsics! {
        fn count_in_bytes(bits: V) -> V { bits.map(|half| cast(vcntq_u8(cast(half)))) }
        fn totals(counts: [V; 4]) -> VectorTotals {
            let [a, b, c, d] = counts.map(|[low, high]| vpadalq_u8(vpaddlq_u8(cast(low)), cast(high)));
            cast(vpaddlq_u16(vpaddq_u16(vpaddq_u16(a, b), vpaddq_u16(c, d))))
        }
        fn byte_planes(halves: [V; 4]) -> [V; 4] {
            // Taking the even and the odd bytes apart twice sorts 16 half words by byte.
            let planes = |[a, b, c, d]: [uint8x16_t; 4]| {
                let (even, odd) = ([vuzp1q_u8(a, b), vuzp1q_u8(c, d)], [vuzp2q_u8(a, b), vuzp2q_u8(c, d)]);
                [
                    vuzp1q_u8(even[0], even[1]),
                    vuzp1q_u8(odd[0], odd[1]),
                    vuzp2q_u8(even[0], even[1]),
                    vuzp2q_u8(odd[0], odd[1]),
                ]
            };
            let [first, second] = cast::<_, [[uint8x16_t; 4]; 2]>(halves).map(planes);
            [0, 1, 2, 3].map(|byte| cast([first[byte], second[byte]]))
        }
        fn bit_of_each_byte(bytes: V, bit: u32) -> u32 {
            // Each byte becomes its own bit of the result, and neighbours are added three times.
            let places = cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 2]);
            let [low, high] = bytes.map(|half| vandq_u8(places, vtstq_u8(cast(half), vdupq_n_u8(1 << bit))));
            let twos = vpaddq_u8(low, high);
            let fours = vpaddq_u8(twos, twos);
            vgetq_lane_u32::<0>(cast(vpaddq_u8(fours, fours)))
        }
        fn pack(packets: [&Packet; 2], keep: u32, rooms: [&mut [u32; PACKET]; 2]) -> usize {
            // Arm counts bits only in vector registers, so this has the count for each four bits.
            const COUNTS: u64 = 0x4332_3221_3221_2110;
            let vectors: [&[uint8x16_t; 8]; 2] = [must_cast_ref(packets[0]), must_cast_ref(packets[1])];
            let mut len = 0;
            unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
                let keep = (keep >> (4 * i) & 0xf) as usize;
                unroll!(packet in [0, 1] {
                    let packed: [u32; 4] = cast(vqtbl1q_u8(vectors[packet][i], REMOVALS[15 - keep]));
                    rooms[packet][len..len + 4].copy_from_slice(&packed);
                });
                len += (COUNTS >> (4 * keep) & 0x7) as usize;
            });
            len
        }
    }
}
