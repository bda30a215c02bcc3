//! The list that is being worked on: the placements of one stem on one set of columns.
//!
//! It is gathered from a run of each column's queue, at a load, an OR and a store for every 16 half
//! words. The halves of a placement are kept apart, which spares the sifter and the finisher from
//! separating them:
//!
//! ```text
//! falling diagonals   f0 f1 f2 ... f63 | f64 f65 ... f99 ## ## ## |      ## is filler
//! rising diagonals    r0 r1 r2 ... r63 | r64 r65 ... r99 ?? ?? ?? |      ?? is anything
//!                     '--- a packet ---'
//! ```

use crate::bits::set_bits;
use crate::engine::sweep::loops::queue::{AHEAD, Overfull, Queues, STEP};
use crate::engine::sweep::loops::tools::{Choices, LONGEST};
use crate::simd::{WideSimd, WideVector, prefetch_address, unroll};
use bytemuck::{cast, cast_slice, cast_slice_mut};

/// The placements that are sifted together.
pub(super) const PACKET: usize = 64;
/// One half of each placement of a packet.
pub(super) type Halves = [WideVector; 4];

/// The numbers of a lattice's rows, or of its columns.
pub(super) const ASCENDING: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// A transposed *chunk*, which is half a packet. For each of the 32 falling diagonals and for each
/// rising one, it has a half word that tells which of the chunk's placements leave that free.
pub(super) type WideDiagonals = [[WideVector; 2]; 2];

/// Fills in the two chunks of each packet.
#[inline(always)]
pub(super) fn transpose(
    simd: impl WideSimd,
    [falling, rising]: [&[Halves]; 2],
    chunks: &mut [[WideDiagonals; 2]],
) {
    for (chunks, (falling, rising)) in chunks.iter_mut().zip(falling.iter().zip(rising)) {
        let (falling, rising) = (falling.as_chunks().0, rising.as_chunks().0);
        unroll!(chunk in [0, 1] {
            chunks[chunk] = [simd.clear_bits_of_32(falling[chunk]), simd.clear_bits_of_32(rising[chunk])];
        });
    }
}

/// Which placements of a chunk leave each of 16 squares free. `squares` has the numbers of their
/// falling diagonals, and those of their rising ones.
#[inline(always)]
pub(super) fn free_squares(
    simd: impl WideSimd,
    chunk: WideDiagonals,
    squares: [WideVector; 2],
) -> WideVector {
    simd.and(simd.select(chunk[0], squares[0]), simd.select(chunk[1], squares[1]))
}

/// Packets beyond the longest list. One is for filler. The others move the two halves apart, so that
/// they do not compete for the same sets of the cache.
const SPARE: usize = 5;

pub(super) struct WideList {
    /// The falling diagonals and the rising ones. The last packet is filled up with placements
    /// that leave no square free.
    halves: Box<[[Halves; LONGEST / PACKET + SPARE]; 2]>,
    len: usize,
}

impl WideList {
    pub(super) fn new() -> Self {
        WideList { halves: bytemuck::zeroed_box(), len: 0 }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The packets of falling diagonals, and those of rising ones.
    #[inline(always)]
    pub(super) fn packets(&self) -> [&[Halves]; 2] {
        let packets = self.len.div_ceil(PACKET);
        [&self.halves[0][..packets], &self.halves[1][..packets]]
    }

    /// The placements as whole words.
    #[inline(always)]
    pub(super) fn placements(&self) -> impl ExactSizeIterator<Item = u64> {
        let half = |half: usize| &cast_slice::<_, u32>(&self.halves[half])[..self.len];
        half(0).iter().zip(half(1)).map(|(&low, &high)| u64::from(low) | u64::from(high) << 32)
    }

    /// Becomes a list of these placements, and returns its length.
    pub(super) fn set(&mut self, placements: impl Iterator<Item = u64>) -> Result<usize, Overfull> {
        let mut len = 0;
        for placement in placements {
            for half in 0..2 {
                let room = self.half_mut(half)[..LONGEST].get_mut(len).ok_or(Overfull)?;
                *room = (placement >> (32 * half)) as u32;
            }
            len += 1;
        }
        Ok(self.end_at(len))
    }

    /// Becomes the next run of each taken column, with the stem's queen added in that column.
    #[inline(always)]
    pub(super) fn gather(
        &mut self,
        simd: impl WideSimd,
        &Choices { lattice, stem, taken, .. }: &Choices,
        queues: &mut Queues,
    ) -> Result<usize, Overfull> {
        let [low, high] = &mut *self.halves;
        let (low, high): (&mut [u32], &mut [u32]) = (cast_slice_mut(low), cast_slice_mut(high));
        let (mut end, leftmost) = (0u32, lattice.queen(stem.row, 0));
        for column in set_bits(taken) {
            let (len, runs) = queues.take_run(column);
            // A step to the right lowers the falling diagonal by one, and raises the rising one.
            let falling = simd.splat_halves(leftmost as u32 >> column);
            let queen = [falling, simd.splat_halves(((leftmost >> 32) as u32) << column)];
            // Whole steps are copied, and the next run overwrites any excess. Slicing here proves the
            // bounds, so that the loop need not check them.
            let span = (len as usize | (STEP - 1)) + 1;
            let (from, range) =
                ([&runs[0][..span], &runs[1][..span]], end as usize..end as usize + span);
            if range.end > LONGEST {
                return Err(Overfull);
            }
            let to = [&mut low[range.clone()], &mut high[range]];
            for step in 0..span / STEP {
                unroll!(half in [0, 1] {
                    let from: &[u32; STEP] = &from[half].as_chunks().0[step];
                    let longer = simd.or(cast(*from), queen[half]);
                    prefetch_address(from.as_ptr().wrapping_add(AHEAD.max(span)).cast());
                    to[half].as_chunks_mut::<STEP>().0[step] = cast(longer);
                });
            }
            end += len;
        }
        Ok(self.end_at(end as usize))
    }

    #[inline(always)]
    fn half_mut(&mut self, half: usize) -> &mut [u32] {
        cast_slice_mut(&mut self.halves[half])
    }

    /// Sets the length, and adds filler. All its falling diagonals are taken, so it leaves no square
    /// free, whatever its rising ones are.
    #[inline(always)]
    fn end_at(&mut self, len: usize) -> usize {
        self.half_mut(0)[len..len + PACKET].fill(u32::MAX);
        self.len = len;
        len
    }
}
