//! The placements of one stem on one set of columns, side by side.

use super::lattice::{Lattice, bits};
use super::queue::{AHEAD, Overfull, Queues, STEP};
use crate::simd::{Simd, words};
use bytemuck::Zeroable;

/// The longest list. It bounds what one sweep can add to a cell: see `Sweeper::sweep`.
pub(super) const LONGEST: usize = 1 << 18;
/// The most filler that a list is padded with.
const PADDING: usize = 256;
/// A placement that leaves no square free, to pad a list with.
pub(super) const FILLER: u64 = u64::MAX;

/// Words that start on a cache line, so that no vector of them lies in two.
#[derive(Zeroable)]
#[repr(align(64))]
pub(super) struct Aligned<const LEN: usize>(pub [u64; LEN]);

pub(super) struct List {
    words: Box<Aligned<{ LONGEST + PADDING }>>,
    len: usize,
}

impl List {
    pub(super) fn new() -> Self {
        List { words: bytemuck::zeroed_box(), len: 0 }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Takes the next run of each of `columns`, and gives its placements the queen in that column.
    /// `fetch` is told of two cache lines that a later list will need.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(
        &mut self,
        simd: S,
        (lattice, row, columns): (Lattice, usize, u16),
        queues: &mut Queues,
        mut fetch: impl FnMut(*const u64),
    ) -> Result<(), Overfull> {
        let mut end = 0;
        for column in bits(columns) {
            let (len, run) = queues[column].take_run();
            let queen = simd.splat(lattice.queen(row, column));
            if len > LONGEST - end {
                return Err(Overfull);
            }
            let mut copied = 0;
            loop {
                let from = &run[copied..copied + STEP];
                let to = &mut self.words.0[end + copied..][..STEP];
                fetch(from.as_ptr().wrapping_add(AHEAD.max(len)));
                for i in (0..STEP / S::WORDS).map(|i| i * S::WORDS) {
                    let longer = simd.or(simd.load(&from[i..]), queen);
                    to[i..i + S::WORDS].copy_from_slice(words(&longer));
                }
                copied += STEP;
                if copied >= len {
                    break;
                }
            }
            end += len;
        }
        self.len = end;
        Ok(())
    }

    /// Becomes a list of these placements.
    pub(super) fn set(&mut self, placements: impl Iterator<Item = u64>) -> Result<(), Overfull> {
        self.len = 0;
        for placement in placements {
            *self.words.0[..LONGEST].get_mut(self.len).ok_or(Overfull)? = placement;
            self.len += 1;
        }
        Ok(())
    }

    /// The list from `start` on, and whatever lies after it.
    #[inline(always)]
    pub(super) fn words_from(&self, start: usize) -> &[u64] {
        &self.words.0[start..]
    }

    /// The list in batches, of which the last is filled up.
    #[inline(always)]
    pub(super) fn batches(&mut self) -> &[[u64; 64]] {
        self.padded(64).as_chunks().0
    }

    /// The list, filled up to a multiple of `grain`, which is at most `PADDING`.
    #[inline(always)]
    pub(super) fn padded(&mut self, grain: usize) -> &[u64] {
        self.words.0[self.len..][..grain].fill(FILLER);
        &self.words.0[..self.len.next_multiple_of(grain)]
    }
}
