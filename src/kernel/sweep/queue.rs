//! Placements on their way from one set of columns to a set with one column more.
//!
//! Each column has a queue. Sets are visited in an order that adding a column keeps, so *runs* are
//! taken in the order in which they were made, and need only their length in front:
//!
//! ```text
//! words     | run for stem 0 | stem 1 | stem 2 ... | run for stem 0 | stem 1 | ...
//!           '------- to one set of columns --------'------- to the next ----------
//! ```
//!
//! A queue fills while the visited sets lack its column, and drains while they have it. It then
//! starts again at its front, which is likely to be in the cache still.

use super::lattice::MAX_LINES;
use crate::simd::Pages;
use std::io;

/// Runs are written and read in steps of up to this many placements, and so may be overrun by as much.
pub(super) const STEP: usize = 16;
/// The room that a writer may ask for, whatever it then writes: a batch and a step.
pub(super) const SLACK: usize = 64 + STEP;
/// How many placements ahead of its use a queue is fetched.
pub(super) const AHEAD: usize = 96;

/// A queue for each column.
pub(super) type Queues<'a> = [Queue<'a>; MAX_LINES];

/// There was no room for a sweep's placements.
#[derive(Debug)]
pub(super) struct Overfull;

/// A cache line each, which also makes them quick to index.
#[repr(align(64))]
pub(super) struct Queue<'a> {
    words: &'a mut [u64],
    /// Where the oldest run starts, and the one that is being made.
    read: usize,
    run_start: usize,
    run_len: usize,
    peak: usize,
}

impl Queue<'_> {
    /// Adds `len` words to the present run, and returns their room, with a step to spare.
    #[inline(always)]
    pub(super) fn extend(&mut self, len: usize) -> Result<&mut [u64], Overfull> {
        let start = self.run_start + 1 + self.run_len;
        self.run_len += len;
        self.words.get_mut(start..start + len + STEP).ok_or(Overfull)
    }

    #[inline(always)]
    pub(super) fn end_run(&mut self) -> Result<(), Overfull> {
        let len = std::mem::take(&mut self.run_len);
        let run = self.words.get_mut(self.run_start..self.run_start + 1 + len + STEP);
        run.ok_or(Overfull)?[0] = len as u64;
        self.run_start += 1 + len;
        Ok(())
    }

    /// The length of the oldest run, and the words from its start on.
    #[inline(always)]
    pub(super) fn take_run(&mut self) -> (usize, &[u64]) {
        let (len, run) = (self.words[self.read] as usize, &self.words[self.read + 1..]);
        self.read += 1 + len;
        (len, run)
    }

    #[inline(always)]
    pub(super) fn rewind_if_drained(&mut self) {
        if self.read == self.run_start {
            self.peak = self.peak.max(self.read);
            (self.read, self.run_start) = (0, 0);
        }
    }

    /// The largest share of its room that it has used.
    pub(super) fn fullness(&self) -> f64 {
        self.peak as f64 / self.words.len().max(1) as f64
    }
}

/// For runs with the halves of their placements apart: the queue's memory is then two rows of half
/// words, and the first has the lengths.
#[cfg(target_arch = "x86_64")]
impl Queue<'_> {
    /// Makes a whole run. `write` returns its length, if it fits with a step to spare.
    #[inline(always)]
    pub(super) fn make_split_run(
        &mut self,
        write: impl FnOnce([&mut [u32]; 2]) -> Option<usize>,
    ) -> Result<(), Overfull> {
        let (room, start) = (self.words.len(), self.run_start + 1);
        let (low, high) = bytemuck::cast_slice_mut(self.words).split_at_mut(room);
        let len = write([low.get_mut(start..).ok_or(Overfull)?, &mut high[start..]]);
        let len = len.ok_or(Overfull)?;
        low[start - 1] = len as u32;
        self.run_start = start + len;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn take_split_run(&mut self) -> (u32, [&[u32]; 2]) {
        let (low, high) = bytemuck::cast_slice::<_, u32>(self.words).split_at(self.words.len());
        let (len, start) = (low[self.read], self.read + 1);
        self.read = start + len as usize;
        (len, [&low[start..], &high[start..]])
    }
}

/// The memory of all the queues.
pub(super) struct Arena(Pages<u64>);

impl Arena {
    /// A column's queue needs half the room of the next higher rank, and somewhat more for being
    /// further out. To fit this again, compare the queues' peaks at n = 28.
    const SHRINK: f64 = 0.62;

    pub(super) fn new(bytes: usize) -> io::Result<Self> {
        Pages::new(bytes / size_of::<u64>()).map(Arena)
    }

    pub(super) fn touch(&mut self) {
        self.0.iter_mut().step_by(512).for_each(|word| *word = 1);
    }

    /// An empty queue for each column, given its rank in the order of visits.
    pub(super) fn queues(&mut self, ranks: &[usize]) -> Queues<'_> {
        let share = |rank: usize| Self::SHRINK.powi((ranks.len() - rank) as i32) + 0.005;
        let shared = self.0.len().saturating_sub(SLACK * ranks.len());
        let scale = shared as f64 / ranks.iter().map(|&rank| share(rank)).sum::<f64>();
        let mut rest = &mut *self.0;
        std::array::from_fn(|column| {
            let len = ranks.get(column).map_or(0, |&rank| SLACK + (share(rank) * scale) as usize);
            let words = rest.split_off_mut(..len.min(rest.len())).unwrap_or_default();
            Queue { words, read: 0, run_start: 0, run_len: 0, peak: 0 }
        })
    }
}
