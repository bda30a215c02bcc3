//! 256 lanes in two registers, on 64-bit Arm.

use super::sieve::{BitPlane, Sieve, Totals};
use super::vector::{Piece, Simd, intrinsics};
use bytemuck::cast;
use std::arch::aarch64::*;

type V = [uint64x2_t; 2];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

impl Simd for Neon {
    type Vector = V;

    // Every hosted 64-bit Arm target compiles with NEON already.
    #[inline(never)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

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
        fn and(a: V, b: V) -> V { [vandq_u64(a[0], b[0]), vandq_u64(a[1], b[1])] }
        fn or(a: V, b: V) -> V { [vorrq_u64(a[0], b[0]), vorrq_u64(a[1], b[1])] }
        fn xor(a: V, b: V) -> V { [veorq_u64(a[0], b[0]), veorq_u64(a[1], b[1])] }
        fn not_and(a: V, b: V) -> V { [vbicq_u64(b[0], a[0]), vbicq_u64(b[1], a[1])] }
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
        fn totals(counts: [V; 4]) -> Totals {
            let [a, b, c, d] = counts.map(|[low, high]| vpadalq_u8(vpaddlq_u8(cast(low)), cast(high)));
            cast(vpaddlq_u16(vpaddq_u16(vpaddq_u16(a, b), vpaddq_u16(c, d))))
        }
        fn both_clear(planes: [BitPlane; 2]) -> u64 {
            let [a, b] = planes.map(|plane| {
                let quarters: [uint8x16_t; 4] = cast(*plane.bytes);
                quarters.map(|bytes| vtstq_u8(bytes, vdupq_n_u8(1 << plane.bit)))
            });
            let places = cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 2]);
            let [a, b, c, d] = [0, 1, 2, 3].map(|i| vbicq_u8(places, vorrq_u8(a[i], b[i])));
            let nibbles = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
            vgetq_lane_u64::<0>(cast(vpaddq_u8(nibbles, nibbles)))
        }
    }
}
