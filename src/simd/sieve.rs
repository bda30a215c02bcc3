//! The operations that the sweep's narrow tools add to [`Simd`]: finding the placements that have a
//! bit set, packing them together, and counting bits.

use super::vector::{Simd, words};
use crate::bits::set_bits;
use bytemuck::{Pod, Zeroable, cast};

/// A count for each of four vectors.
pub(crate) type VectorTotals = [u32; 4];

/// Eight counts for each of four vectors: one for each byte of a word. When eight seeds are swept
/// together, each has one of those bytes, which is called its *seat*.
pub(crate) type SeatTotals = [[u16; 8]; 4];

/// The half words in a [`Packet`]: as many as a vector has bytes.
pub(crate) const PACKET: usize = 32;

/// One half of each of 32 placements, which are worked on together: four vectors.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Packet(pub [u32; PACKET]);

/// The lowest bit of each byte of a word.
pub(super) const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// An instruction set of 256 bits, as the sweep uses it. The methods with a body are plain Rust,
/// and say what an instruction set's own must do.
pub(crate) trait Sieve: Simd {
    /// How many of the low bits of each byte can be counted: 4 or 8.
    const BITS_A_BYTE: usize;

    /// The number of set bits in each byte. Up to 31 such can be added as 64-bit words.
    fn count_in_bytes(self, bits: Self::Vector) -> Self::Vector;

    /// Adds up the bytes of each of four sums of such counts.
    fn totals(self, counts: [Self::Vector; 4]) -> VectorTotals;

    /// Adds up the words of each vector byte by byte, and then adds those that `keep` has all
    /// ones for to `sums`, which saturate. No byte of a total may reach 256.
    #[inline]
    fn add_by_seat(self, counts: [Self::Vector; 4], keep: &[u64; 4], sums: &mut SeatTotals) {
        for ((counts, keep), sums) in counts.iter().zip(keep).zip(sums) {
            let total = words(counts).iter().sum::<u64>() & keep;
            for (sum, count) in sums.iter_mut().zip(total.to_le_bytes()) {
                *sum = sum.saturating_add(count.into());
            }
        }
    }

    /// The same half word in every lane.
    #[inline(always)]
    fn splat_half(self, half: u32) -> Self::Vector {
        self.splat(u64::from(half) << 32 | u64::from(half))
    }

    /// Vector `k` of the result, its *plane*, has byte `k` of each of 32 half words. Their order is
    /// the same in every plane, but is the instruction set's own: see [`Self::in_order`].
    fn byte_planes(self, halves: [Self::Vector; 4]) -> [Self::Vector; 4];

    /// Puts the bytes of a plane in the order of the half words that they came from.
    #[inline(always)]
    fn in_order(self, plane: Self::Vector) -> Self::Vector {
        plane
    }

    /// Bit `i` of the result is bit number `bit` of byte `i`.
    #[inline(always)]
    fn bit_of_each_byte(self, bytes: Self::Vector, bit: u32) -> u32 {
        // This multiplier moves the lowest bit of byte `i` of a word to bit `56 + i`.
        const COLLECT: u64 = 0x0102_0408_1020_4080;
        let collect = |word: u64| ((word >> bit & EACH_BYTE).wrapping_mul(COLLECT) >> 56) as u8;
        u32::from_le_bytes(cast::<_, [u64; 4]>(bytes).map(u64::from_le).map(collect))
    }

    /// Writes the half words that `keep` has a bit for to the front of their packet's room, in order.
    /// Returns how many there are. The rest of each room may be overwritten with anything.
    #[inline(always)]
    fn pack(self, packets: [&Packet; 2], keep: u32, rooms: [&mut [u32; PACKET]; 2]) -> usize {
        for (place, index) in (0..PACKET).zip(set_bits(keep)) {
            rooms[0][place] = packets[0].0[index];
            rooms[1][place] = packets[1].0[index];
        }
        keep.count_ones() as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Backend, InstructionSet, Kernel, WithSimd};
    use std::array::from_fn;

    #[derive(Clone, Copy)]
    struct AgainstPlainCode;

    impl WithSimd for AgainstPlainCode {
        type Output = ();

        fn with<S: InstructionSet>(self, simd: S) {
            let sieve = simd.sieve();
            let mut random = fastrand::Rng::with_seed(1);
            let some: Vec<u32> = (0..2000).map(|_| random.u32(..)).collect();
            for keep in [0, u32::MAX].into_iter().chain(some) {
                let packets = [(); 2].map(|()| Packet(from_fn(|_| random.u32(..))));
                let planes = sieve.byte_planes(cast(packets[0]));
                for bit in 0..32 {
                    let plane = sieve.in_order(planes[bit / 8]);
                    let expected: u32 =
                        (0..PACKET).map(|i| (packets[0].0[i] >> bit & 1) << i).sum();
                    assert_eq!(sieve.bit_of_each_byte(plane, bit as u32 % 8), expected);
                }

                let mut rooms = [[0; PACKET]; 2];
                let len = sieve.pack(packets.each_ref(), keep, rooms.each_mut());
                for (packet, room) in packets.iter().zip(rooms) {
                    let kept = (0..PACKET).filter(|i| keep >> i & 1 == 1).map(|i| packet.0[i]);
                    assert_eq!(room[..len], kept.collect::<Vec<_>>());
                }
            }
        }
    }

    #[test]
    fn every_kernel_splits_and_packs_packets_as_plain_code_does() {
        for kernel in Kernel::available() {
            Backend::new(kernel).unwrap().dispatch(AgainstPlainCode);
        }
    }
}
