//! The placements of one stem on one set of columns, side by side.

use super::lookahead::Notes;
use crate::kernel::sweep::lattice::{FILLER, bits};
use crate::kernel::sweep::queue::{AHEAD, Overfull, Queues, STEP};
use crate::kernel::sweep::tools::{Choices, LONGEST};
use crate::simd::{Aligned, Simd, words};

/// The most filler that a list is padded with.
const PADDING: usize = 256;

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

    /// `notes` gets the cache lines that a later list will need.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(
        &mut self,
        simd: S,
        &Choices { lattice, stem, taken, .. }: &Choices,
        queues: &mut Queues,
        notes: &mut Notes,
    ) -> Result<usize, Overfull> {
        let (mut end, row) = (0, stem.row);
        for column in bits(taken) {
            let (len, run) = queues[column].take_run();
            let queen = simd.splat(lattice.queen(row, column));
            if len > LONGEST - end {
                return Err(Overfull);
            }
            let mut copied = 0;
            loop {
                let from = &run[copied..copied + STEP];
                let to = &mut self.words.0[end + copied..][..STEP];
                notes.push(from.as_ptr().wrapping_add(AHEAD.max(len)));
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
        Ok(self.len)
    }

    /// Becomes a list of these placements.
    pub(super) fn set(&mut self, placements: impl Iterator<Item = u64>) -> Result<usize, Overfull> {
        self.len = 0;
        for placement in placements {
            *self.words.0[..LONGEST].get_mut(self.len).ok_or(Overfull)? = placement;
            self.len += 1;
        }
        Ok(self.len)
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
