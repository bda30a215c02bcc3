//! The placements of one stem on one set of columns, side by side.

use super::lattice::{Lattice, bits};
use super::lookahead::Notes;
use super::queue::{AHEAD, Overfull, Queues, STEP};
use crate::simd::{Sieve, Simd, unroll, words};

/// The longest list. It bounds what one sweep can add to a cell: see `Sweeper::sweep`.
pub(super) const LONGEST: usize = 1 << 18;
/// The most filler that a list is padded with.
const PADDING: usize = 256;
/// A placement that leaves no square free, to pad a list with.
pub(super) const FILLER: u64 = u64::MAX;

pub(super) struct List {
    words: Box<[u64]>,
    len: usize,
}

impl List {
    pub(super) fn new() -> Self {
        List { words: vec![0; LONGEST + PADDING].into(), len: 0 }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Takes the next run of each of `columns`, and gives its placements the queen in that column.
    #[inline(always)]
    pub(super) fn gather<S: Sieve>(
        &mut self,
        sieve: S,
        (lattice, row, columns): (Lattice, usize, u16),
        queues: &mut Queues,
        ahead: &mut Notes,
    ) -> Result<(), Overfull> {
        let (simd, mut end) = (sieve.base(), 0);
        for column in bits(columns) {
            let (len, run) = queues[column].take_run();
            let queen = simd.splat(lattice.queen(row, column));
            if end + len > LONGEST {
                return Err(Overfull);
            }
            let mut copied = 0;
            let room = self.words[end..].as_chunks_mut::<STEP>().0;
            for (to, from) in room.iter_mut().zip(run.as_chunks::<STEP>().0) {
                ahead.push(from.as_ptr().wrapping_add(AHEAD.max(len)));
                unroll!(i in [0, 4, 8, 12] {
                    to[i..i + 4].copy_from_slice(words(&simd.or(simd.load(&from[i..]), queen)));
                });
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
            *self.words[..LONGEST].get_mut(self.len).ok_or(Overfull)? = placement;
            self.len += 1;
        }
        Ok(())
    }

    /// The list from `start` on, and whatever lies after it.
    #[inline(always)]
    pub(super) fn words_from(&self, start: usize) -> &[u64] {
        &self.words[start..]
    }

    /// The list in groups of 32, filled up to a multiple of `grain`, which is at most `PADDING`.
    #[inline(always)]
    pub(super) fn padded(&mut self, grain: usize) -> &[[u64; 32]] {
        self.words[self.len..][..grain].fill(FILLER);
        self.words[..self.len.next_multiple_of(grain)].as_chunks().0
    }
}
