//! The placements of one stem on one set of columns, in the form that the narrow tools work on.
//!
//! A placement is kept as two half words, in two arrays. A bit is set where a diagonal is *free*,
//! and the falling diagonals are in reverse order. Along a row both kinds then count upwards, so
//! two shifts and an AND find all of the row's free squares:
//!
//! ```text
//! falling >> first falling diagonal of the row    1 0 1 1 0 1 ...
//! rising  >> first rising diagonal of the row     1 1 0 1 1 1 ...
//! free squares, from column 0                     1 0 0 1 0 1 ...
//! ```
//!
//! A half word of zeros leaves no square free, which makes it the filler that pads a list.

use crate::bits::set_bits;
use crate::engine::sweep::loops::lattice::{SEAT_SHIFT, SweptLattice};
use crate::engine::sweep::loops::queue::{AHEAD, Overfull, Queues, STEP};
use crate::engine::sweep::loops::tools::{Choices, LONGEST};
use crate::simd::{PACKET, Packet, Sieve, prefetch_address};
use bytemuck::{Zeroable, cast, cast_slice, cast_slice_mut};

/// The falling halves of some placements, and their rising halves.
pub(super) type Packets<'a> = [&'a [Packet]; 2];

/// Room for the filler after the longest list, and a little more, so that the two arrays do not
/// compete for the same sets of the cache.
const SPARE_PACKETS: usize = 21;

/// Where the two diagonals of a row's first square are, in the falling half and in the rising half.
#[inline(always)]
pub(super) fn first_diagonals(lattice: SweptLattice, row: usize) -> [usize; 2] {
    let [falling, rising] = lattice.diagonals(row, 0);
    [31 - falling, rising - 32]
}

/// The seat of a pooled placement, from its rising half.
#[inline(always)]
pub(super) fn seat(rising: u32) -> usize {
    (!rising >> (SEAT_SHIFT - 32)) as usize
}

#[derive(Zeroable)]
pub(super) struct List {
    falling: [Packet; LONGEST / PACKET + SPARE_PACKETS],
    rising: [Packet; LONGEST / PACKET + SPARE_PACKETS],
    len: usize,
}

impl List {
    pub(super) fn set(&mut self, placements: impl Iterator<Item = u64>) -> Result<usize, Overfull> {
        let falling: &mut [u32] = cast_slice_mut(&mut self.falling);
        let rising: &mut [u32] = cast_slice_mut(&mut self.rising);
        self.len = 0;
        for placement in placements {
            if self.len == LONGEST {
                return Err(Overfull);
            }
            falling[self.len] = !(placement as u32).reverse_bits();
            rising[self.len] = !(placement >> 32) as u32;
            self.len += 1;
        }
        Ok(self.len)
    }

    /// Copies a run from each taken column's queue, and takes the new queen's diagonals on the way.
    #[inline(always)]
    pub(super) fn gather<S: Sieve>(
        &mut self,
        sieve: S,
        &Choices { lattice, stem, taken, .. }: &Choices,
        queues: &mut Queues,
    ) -> Result<usize, Overfull> {
        let falling: &mut [u32] = cast_slice_mut(&mut self.falling);
        let rising: &mut [u32] = cast_slice_mut(&mut self.rising);
        let [first_falling, first_rising] = first_diagonals(lattice, stem.row);
        let mut end = 0;
        for column in set_bits(taken) {
            let (len, [from_falling, from_rising]) = queues.take_run(column);
            // Whole steps are copied, and at least one: that spares a branch. The next run
            // overwrites what was too much.
            let steps = len.saturating_sub(1) as usize / STEP + 1;
            if end + steps * STEP > LONGEST {
                return Err(Overfull);
            }
            let all_but = |diagonal: usize| sieve.splat_half(!(1 << (diagonal % 32)));
            let still_free = [all_but(first_falling + column), all_but(first_rising + column)];
            let from_falling: &[[u32; STEP]] = &from_falling.as_chunks().0[..steps];
            let from_rising: &[[u32; STEP]] = &from_rising.as_chunks().0[..steps];
            let to_falling = &mut falling[end..].as_chunks_mut().0[..steps];
            let to_rising = &mut rising[end..].as_chunks_mut().0[..steps];
            // What lies a run's length ahead is for the next list, so there is time to fetch it.
            let ahead = AHEAD.max(len as usize);
            for step in 0..steps {
                prefetch_address(from_falling[step].as_ptr().wrapping_add(ahead).cast());
                prefetch_address(from_rising[step].as_ptr().wrapping_add(ahead).cast());
                to_falling[step] = masked(sieve, &from_falling[step], still_free[0]);
                to_rising[step] = masked(sieve, &from_rising[step], still_free[1]);
            }
            end += len as usize;
        }
        self.len = end;
        Ok(end)
    }

    /// The falling and the rising half of each placement.
    #[inline(always)]
    pub(super) fn placements(&self) -> impl ExactSizeIterator<Item = (u32, u32)> {
        let falling: &[u32] = &cast_slice(&self.falling)[..self.len];
        let rising: &[u32] = &cast_slice(&self.rising)[..self.len];
        falling.iter().copied().zip(rising.iter().copied())
    }

    /// The list, filled up to a multiple of `grain` packets.
    #[inline(always)]
    pub(super) fn packets(&mut self, grain: usize) -> Packets<'_> {
        let falling: &mut [u32] = cast_slice_mut(&mut self.falling);
        falling[self.len..][..grain * PACKET].fill(0);
        let packets = self.len.div_ceil(grain * PACKET) * grain;
        [&self.falling[..packets], &self.rising[..packets]]
    }
}

/// One step of a run, with only the bits of `mask`.
#[inline(always)]
fn masked<S: Sieve>(sieve: S, halves: &[u32; STEP], mask: S::Vector) -> [u32; STEP] {
    let [first, second]: [S::Vector; 2] = cast(*halves);
    cast([sieve.and(first, mask), sieve.and(second, mask)])
}
