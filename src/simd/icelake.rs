//! The sweep on AVX-512 with BITALG, VBMI2, GFNI and VPOPCNTDQ (Ice Lake, Zen 4 and later).

use super::avx2::{Avx2, add_words};
use super::avx512::Avx512;
use super::sieve::{BitPlane, LaneTotals, Sieve, Totals};
use super::vector::intrinsics;
use bytemuck::cast;
use std::arch::x86_64::*;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Icelake(Avx2);

impl Icelake {
    pub(super) fn detect() -> Option<Self> {
        let supported = Avx512::detect().is_some()
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq")
            && is_x86_feature_detected!("gfni");
        Avx2::detect().filter(|_| supported).map(Self)
    }
}

impl Sieve for Icelake {
    type Base = Avx2;

    const BITS_A_BYTE: usize = 8;

    #[inline(always)]
    fn base(self) -> Avx2 {
        self.0
    }

    #[inline(always)]
    fn compile<R>(self, body: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
        #[target_feature(enable = "avx512bitalg,avx512vbmi2,avx512vpopcntdq,gfni")]
        #[inline(never)]
        fn with_icelake<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        // SAFETY: `self` comes only from `detect`, which found these features.
        unsafe { with_icelake(body) }
    }

    #[inline(always)]
    fn add_by_lane(self, counts: [__m256i; 4], keep: &[u64; 4], sums: &mut LaneTotals) {
        self.0.add_by_lane(counts, keep, sums);
    }

    intrinsics! {
        fn count_in_bytes(bits: __m256i) -> __m256i { _mm256_popcnt_epi8(bits) }
        fn count_ones(bits: __m256i) -> __m256i { _mm256_popcnt_epi64(bits) }
        fn totals(counts: [__m256i; 4]) -> Totals { add_words(counts) }
        fn both_clear(planes: [BitPlane; 2]) -> u64 {
            let [a, b] = planes;
            let clear = _mm512_testn_epi8_mask(cast(*a.bytes), _mm512_set1_epi8(1 << a.bit));
            _mm512_mask_testn_epi8_mask(clear, cast(*b.bytes), _mm512_set1_epi8(1 << b.bit))
        }
    }
}
