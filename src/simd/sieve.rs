//! The operations that the sweep adds to [`Simd`]: finding clear bits, and counting set ones.

use super::vector::{Simd, unroll, words};

/// A count for each of four vectors.
pub(crate) type Totals = [u32; 4];

/// The same, with each count kept apart by the place of its bytes in their words.
pub(crate) type LaneTotals = [[u16; 8]; 4];

/// One bit of each of 64 bytes.
#[derive(Clone, Copy)]
pub(crate) struct BitPlane<'a> {
    pub bytes: &'a [u8; 64],
    pub bit: u32,
}

/// An instruction set of 256 bits, as the sweep uses it.
pub(crate) trait Sieve: Simd {
    /// How many of the low bits of each byte can be counted: 4 or 8.
    const BITS_A_BYTE: usize;

    /// The number of set bits in each byte. Up to 31 such can be added as 64-bit words.
    fn count_in_bytes(self, bits: Self::Vector) -> Self::Vector;

    /// Adds up each of four sums of such counts.
    fn totals(self, counts: [Self::Vector; 4]) -> Totals;

    /// Adds up the words of each vector byte by byte, and then adds those that `keep` has all
    /// ones for to `sums`, which saturate. No byte of a total may reach 256.
    #[inline]
    fn add_by_lane(self, counts: [Self::Vector; 4], keep: &[u64; 4], sums: &mut LaneTotals) {
        for ((counts, keep), sums) in counts.iter().zip(keep).zip(sums) {
            let total = words(counts).iter().sum::<u64>() & keep;
            for (sum, count) in sums.iter_mut().zip(total.to_le_bytes()) {
                *sum = sum.saturating_add(count.into());
            }
        }
    }

    /// Vector `k` of the result has byte `k` of each word, in order.
    #[inline(always)]
    fn byte_planes(self, words: &[u64; 32]) -> [Self::Vector; 8] {
        let pieces = bytemuck::cast_slice(words);
        let mut planes = [self.zero(); 8];
        unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
            planes[i] = self.gather(&pieces[i..], 8);
        });
        // Each perfect shuffle turns the seven bits of a byte's address by one.
        unroll!(_round in [0, 1, 2, 3] {
            let before = planes;
            unroll!(i in [0, 1, 2, 3] {
                [planes[2 * i], planes[2 * i + 1]] = self.zip(before[i], before[i + 4]);
            });
        });
        planes
    }

    /// A bit for each of the 64 bytes, set where both planes are clear.
    #[inline(always)]
    fn both_clear(self, [a, b]: [BitPlane; 2]) -> u64 {
        let words = |plane: BitPlane, i: usize| {
            u64::from_le_bytes(plane.bytes.as_chunks().0[i]) >> plane.bit
        };
        u64::from_le_bytes(std::array::from_fn(|i| {
            let clear = !(words(a, i) | words(b, i)) & EACH_BYTE;
            (clear.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
        }))
    }
}

pub(super) const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
