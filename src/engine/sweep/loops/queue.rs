//! Placements on their way from one set of columns to a set with one column more.
//!
//! Each column has a queue. A *run* is what one list sends through one square. Adding a column to
//! two sets does not change which of them is visited first, so runs are taken in the order in which
//! they were made. They need no label, only their length in front:
//!
//! ```text
//! falling   3 f f f | 0 | 2 f f | 1 f | ...       one half of each placement
//! rising    . r r r | . | . r r | . r | ...       the other half
//!           stem 0    1   2       0
//!           '-- to one set ---'   '-- to the next
//! ```
//!
//! A queue fills while the visited sets lack its column, and drains while they have it. It then
//! starts again at its front, which is likely to be in the cache still.
//!
//! A queue of high rank outgrows the cache, and is *streamed*. Its runs are made in a small *stage*,
//! which is copied to the queue whenever it fills, past the cache and a whole line at a time.

use super::lattice::MAX_LINES;
use super::traffic::QueueUse;
use crate::bits::set_bits;
use crate::simd::stream;
use bytemuck::{cast_slice, cast_slice_mut};
use std::ops::Range;

/// Runs are read and written in steps of this many placements, and so up to a step past their end.
/// Each half of a step is as long as a cache line.
pub(super) const STEP: usize = 16;
/// The room past a queue's limit. A writer may fill a whole packet there, and a reader needs a step.
pub(super) const SLACK: usize = 64 + STEP;
/// How many placements ahead of its use a queue is fetched into the cache.
pub(super) const AHEAD: usize = 96;

/// A stage is cleared once one part in so many is in use. The rest is for all the runs of a visit.
const SHARE_OF_STAGE: u32 = 16;

/// A position in the arena for each column's queue.
pub(super) type Positions = [u32; MAX_LINES];

/// There was no room for a sweep's placements.
#[derive(Debug)]
pub(super) struct Overfull;

/// Where one queue lies in each half of the arena. Each range starts on a cache line, and has
/// [`SLACK`] after it.
#[derive(Clone, Default)]
pub(super) struct Site {
    pub room: Range<u32>,
    /// It comes before the room. Only a streamed queue has one.
    pub stage: Option<Range<u32>>,
}

/// A queue for each column. The sifters' positions are side by side, so that a vector holds them all.
#[repr(C, align(64))]
pub(super) struct Queues<'a> {
    /// Where the next run will start, and where the slack does: in the room, or else on the stage.
    write: Positions,
    limit: Positions,
    /// Where the oldest run starts.
    read: Positions,
    /// How far each streamed queue's room is filled.
    streamed_to: Positions,
    /// The columns of the streamed queues.
    streamed: u16,
    /// The largest share of a stage that was filled past the point at which it is cleared.
    fullest_stage: f64,
    sites: [Site; MAX_LINES],
    usage: [QueueUse; MAX_LINES],
    /// The two halves of the arena, which have the same length.
    falling: &'a mut [u32],
    rising: &'a mut [u32],
}

impl<'a> Queues<'a> {
    pub(super) fn new([falling, rising]: [&'a mut [u32]; 2], sites: [Site; MAX_LINES]) -> Self {
        let fronts = sites.each_ref().map(|site| site.room.start);
        let for_runs = sites.each_ref().map(|site| site.stage.as_ref().unwrap_or(&site.room));
        let is_streamed = |column: usize| sites[column].stage.is_some();
        Queues {
            write: for_runs.map(|range| range.start),
            limit: for_runs.map(|range| range.end),
            read: fronts,
            streamed_to: fronts,
            streamed: (0..MAX_LINES).map(|column| u16::from(is_streamed(column)) << column).sum(),
            usage: std::array::from_fn(|column| QueueUse::new(is_streamed(column))),
            fullest_stage: 0.0,
            sites,
            falling,
            rising,
        }
    }

    /// Adds a run to one queue. `write` is given the free room for each half. It returns the run's
    /// length, or `None` if the run does not fit with a [`STEP`] to spare.
    #[inline(always)]
    pub(super) fn make_run(
        &mut self,
        column: usize,
        write: impl FnOnce([&mut [u32]; 2]) -> Option<usize>,
    ) -> Result<(), Overfull> {
        let start = self.write[column] as usize;
        let room = start + 1..self.limit[column] as usize + SLACK;
        let falling = self.falling.get_mut(room.clone()).ok_or(Overfull)?;
        let len = write([falling, &mut self.rising[room]]).ok_or(Overfull)? as u32;
        self.falling[start] = len;
        self.write[column] += 1 + len;
        Ok(())
    }

    /// Where the placements of each queue's next run will start.
    #[inline(always)]
    #[cfg(target_arch = "x86_64")]
    pub(super) fn next_runs(&self) -> Positions {
        self.write.map(|write| write + 1)
    }

    /// Adds a run to the queue of each of `columns`, from [`next_runs`](Self::next_runs) up to
    /// `ends`, which for other columns are just those starts. If the runs all fit, `write` is given
    /// both halves of the arena to fill them in.
    #[inline(always)]
    #[cfg(target_arch = "x86_64")]
    pub(super) fn make_runs(
        &mut self,
        columns: u16,
        ends: Positions,
        write: impl FnOnce([&mut [u32]; 2]),
    ) -> Result<(), Overfull> {
        // Counting, unlike `any`, compiles to one comparison of vectors.
        if ends.iter().zip(self.limit).filter(|&(&end, limit)| end > limit).count() > 0 {
            return Err(Overfull);
        }
        write([self.falling, self.rising]);
        for column in set_bits(columns) {
            let start = std::mem::replace(&mut self.write[column], ends[column]);
            self.falling[start as usize] = ends[column] - start - 1;
        }
        Ok(())
    }

    /// Removes a queue's oldest run. Returns its length, and each half from the run's start on.
    #[inline(always)]
    pub(super) fn take_run(&mut self, column: usize) -> (u32, [&[u32]; 2]) {
        let read = self.read[column] as usize;
        let (len, falling) = (self.falling[read], &self.falling[read + 1..]);
        self.read[column] += 1 + len;
        (len, [falling, &self.rising[read + 1..][..falling.len()]])
    }

    /// Clears the stages that are filling up, and wholly those of the `taken` columns, whose queues
    /// are about to be read.
    pub(super) fn start_visit(&mut self, taken: u16) -> Result<(), Overfull> {
        for column in set_bits(self.streamed) {
            let Site { room, stage: Some(stage) } = self.sites[column].clone() else { continue };
            let (staged, enough) =
                (self.write[column] - stage.start, stage.len() as u32 / SHARE_OF_STAGE);
            let len = if taken >> column & 1 == 1 {
                staged
            } else if staged > enough {
                staged - staged % STEP as u32
            } else {
                0
            };
            if self.streamed_to[column] + len > room.end {
                return Err(Overfull);
            }
            if len > 0 {
                let fullness = f64::from(staged.saturating_sub(enough)) / stage.len() as f64;
                self.fullest_stage = self.fullest_stage.max(fullness);
                let staged = stage.start as usize..self.write[column] as usize;
                for half in [&mut *self.falling, &mut *self.rising] {
                    unstage(half, staged.clone(), len as usize, self.streamed_to[column] as usize);
                }
                self.streamed_to[column] += len;
                self.write[column] -= len;
            }
        }
        Ok(())
    }

    /// Starts each queue of the `taken` columns again at its front, if it is drained.
    #[inline(always)]
    pub(super) fn end_visit(&mut self, taken: u16) {
        for column in set_bits(taken) {
            let is_streamed = self.streamed >> column & 1 == 1;
            let end = if is_streamed { &mut self.streamed_to } else { &mut self.write };
            if self.read[column] == end[column] {
                let front = self.sites[column].room.start;
                self.usage[column].add((end[column] - front) as usize * size_of::<u64>());
                (self.read[column], end[column]) = (front, front);
            }
        }
    }

    /// The largest share of its room that any queue or stage has used.
    pub(super) fn fullness(&self) -> f64 {
        let fullness = |(usage, site): (&QueueUse, &Site)| {
            usage.peak as f64 / (site.room.len() * size_of::<u64>()) as f64
        };
        self.usage.iter().zip(&self.sites).map(fullness).fold(self.fullest_stage, f64::max)
    }

    pub(super) fn usage(&self) -> [QueueUse; MAX_LINES] {
        self.usage
    }
}

/// Streams the first `len` of the `staged` half words to `to`, and moves the others up in their place.
fn unstage(half: &mut [u32], staged: Range<usize>, len: usize, to: usize) {
    let (before, room) = half.split_at_mut(to);
    let whole_lines = len.next_multiple_of(STEP);
    let stage = &mut before[staged.start..];
    stream(cast_slice(&stage[..whole_lines]), cast_slice_mut(&mut room[..whole_lines]));
    stage.copy_within(len..staged.len(), 0);
}
