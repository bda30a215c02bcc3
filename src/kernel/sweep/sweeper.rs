//! One pass over the sets of columns, for a piece of a seed or for a pool.

use super::lattice::{LANE_SHIFT, LANES, bits};
use super::list::List;
use super::lookahead::Lookahead;
use super::queue::{Arena, Overfull, Queue, Queues};
use super::route::{Route, RowPlan, Steps};
use super::schedule::{Ending, Visit};
use super::stems::SLOTS;
use super::toolkit::Toolkit;
use super::tools::{Choices, NextSquares, Tools};
use crate::simd::{LaneTotals, Totals};
use bytemuck::Zeroable;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Why a sweep has no counts.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Unfinished {
    Stopped,
    /// Its lists did not fit. Those of a shorter piece may.
    Overfull,
}

impl From<Overfull> for Unfinished {
    fn from(Overfull: Overfull) -> Self {
        Unfinished::Overfull
    }
}

/// How large a sweep turned out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Load {
    /// The share of its room that the fullest queue took.
    pub fullness: f64,
    /// The mean length of the lists that were finished.
    pub list_length: f64,
}

/// One thread's buffers.
pub(crate) struct Sweeper {
    toolkit: Toolkit,
    arena: Arena,
    bench: Bench,
    sums: Vec<Totals>,
    pooled_sums: Vec<LaneTotals>,
}

/// Where one list at a time is worked on.
struct Bench {
    list: List,
    ahead: Lookahead,
    /// How many lists this sweep has finished, and their placements.
    finished: (usize, usize),
}

impl Sweeper {
    pub(crate) fn new(toolkit: Toolkit, queue_bytes: usize) -> io::Result<Self> {
        Ok(Sweeper {
            toolkit,
            arena: Arena::new(queue_bytes)?,
            bench: Bench { list: List::new(), ahead: Lookahead::new(), finished: (0, 0) },
            sums: Vec::new(),
            pooled_sums: Vec::new(),
        })
    }

    /// Touches the queues' memory, as a long run soon has, so that a short one can be timed.
    pub(crate) fn warm_up(&mut self) {
        self.arena.touch();
    }

    /// The counts of the latest [`sweep`](Self::sweep): for each target, one for each slot.
    pub(crate) fn counts(&self) -> &[u32] {
        self.sums.as_flattened()
    }

    /// The same for one seed of the latest [`sweep_pool`](Self::sweep_pool).
    pub(crate) fn counts_of_lane(&mut self, lane: usize) -> &[u32] {
        let of_lane = |sums: &LaneTotals| sums.map(|lanes| u32::from(lanes[lane % LANES]));
        self.sums.clear();
        self.sums.reserve_exact(self.pooled_sums.len());
        self.sums.extend(self.pooled_sums.iter().map(of_lane));
        self.counts()
    }

    /// Counts the ways to add the route's queens to the placements of `piece`.
    ///
    /// No count can overflow. One list adds at most twice its length to a count, and at most
    /// 2 * C(16, 2) lists and endings lead to one target: that is under 2^9 * `LONGEST` = 2^27.
    pub(crate) fn sweep(
        &mut self,
        route: &Route,
        piece: &[u64],
        stop: &AtomicBool,
    ) -> Result<Load, Unfinished> {
        clear(&mut self.sums, route);
        if let Steps::Direct(placements) = &route.steps {
            for &(added, index) in placements {
                let fits = piece.iter().filter(|&placement| placement & added == 0);
                self.sums.as_flattened_mut()[index] += fits.count() as u32;
            }
        }
        self.bench.list.set(piece.iter().copied())?;
        self.bench.pass(&mut *self.toolkit.single, route, &mut self.arena, &mut self.sums, stop)
    }

    /// The same for up to eight seeds, on a route that [can pool](Route::can_pool). Their counts
    /// have 16 bits, and the sweep is overfull if one of them may have needed more.
    pub(crate) fn sweep_pool(
        &mut self,
        route: &Route,
        seeds: &[Vec<u64>],
        stop: &AtomicBool,
    ) -> Result<Load, Unfinished> {
        assert!(route.can_pool() && seeds.len() <= LANES);
        let tools = &mut *self.toolkit.pooled;
        clear(&mut self.pooled_sums, route);
        let lanes = (0u64..).zip(seeds);
        self.bench.list.set(lanes.flat_map(|(lane, seed)| {
            seed.iter().map(move |placement| placement | lane << LANE_SHIFT)
        }))?;
        let load = self.bench.pass(tools, route, &mut self.arena, &mut self.pooled_sums, stop)?;
        let saturated = self.pooled_sums.as_flattened().as_flattened().contains(&u16::MAX);
        if saturated { Err(Unfinished::Overfull) } else { Ok(load) }
    }
}

fn clear<T: Clone + Zeroable>(sums: &mut Vec<T>, route: &Route) {
    sums.clear();
    sums.reserve_exact(route.len() / SLOTS);
    sums.resize(route.len() / SLOTS, T::zeroed());
}

impl Bench {
    /// Sweeps the present list.
    fn pass<T>(
        &mut self,
        tools: &mut dyn Tools<T>,
        route: &Route,
        arena: &mut Arena,
        sums: &mut [T],
        stop: &AtomicBool,
    ) -> Result<Load, Unfinished> {
        let Steps::Sweep(schedule) = &route.steps else { return Ok(Load::default()) };
        let mut queues = arena.queues(&schedule.ranks[..route.rows.lattice.columns]);
        self.finished = (0, 0);
        for visit in &schedule.visits {
            if stop.load(Relaxed) {
                return Err(Unfinished::Stopped);
            }
            self.visit(
                tools,
                route.rows,
                (visit, &schedule.endings[visit.endings.clone()]),
                &mut queues,
                sums,
            )?;
        }
        let (lists, placements) = self.finished;
        Ok(Load {
            fullness: queues.iter().map(Queue::fullness).fold(0.0, f64::max),
            list_length: placements as f64 / lists.max(1) as f64,
        })
    }

    /// Takes each stem's list for one set of columns, and sifts it or finishes it.
    fn visit<T>(
        &mut self,
        tools: &mut dyn Tools<T>,
        &RowPlan { lattice, ref stems, .. }: &RowPlan,
        (visit, endings): (&Visit, &[Ending]),
        queues: &mut Queues,
        sums: &mut [T],
    ) -> Result<(), Overfull> {
        let (Bench { list, ahead, finished }, columns) = (self, visit.next);
        for stem in &stems.levels[visit.depth] {
            // The list of the empty set is the seed.
            if visit.depth > 0 {
                tools.gather(list, (lattice, stem.row, visit.taken), queues, ahead)?;
            }
            if let Some(below) = stems.levels.get(visit.depth + 1) {
                let children = &below[stem.children.clone()];
                tools.sift(list, NextSquares { lattice, children, columns }, queues, ahead)?;
            } else if list.len() > 0 {
                *finished = (finished.0 + 1, finished.1 + list.len());
                let choices = Choices { lattice, stem, groups: &stems.groups, columns, endings };
                tools.finish(list, choices, sums, ahead)?;
            }
        }
        for column in bits(visit.taken) {
            queues[column].rewind_if_drained();
        }
        Ok(())
    }
}
