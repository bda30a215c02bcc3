//! Passes over the sets of columns, for a piece of a seed or for a pool of seeds.
//!
//! At each set of columns a pass gathers each stem's list from the queues, and then either sifts
//! it into the queues again or, at a leaf, finishes it. So only one list is whole at a time. Each
//! bough of the tree of stems has a pass of its own, of some hundredths of a second at n = 30.

use super::arena::Arena;
use super::group::SLOTS;
use super::lattice::{SEAT_SHIFT, SEATS};
use super::queue::Overfull;
use super::route::{Steps, SweepRoute, SweptRows};
use super::schedule::VisitedSet;
use super::toolkit::Toolkit;
use super::tools::{Choices, TargetSums, Tools};
use super::traffic::Traffic;
use crate::simd::{SeatTotals, VectorTotals};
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
pub(crate) struct SweepSize {
    /// The share of its room that the fullest queue took.
    pub fullness: f64,
    /// The mean length of the lists that were finished.
    pub list_length: f64,
}

/// One thread's buffers.
pub(crate) struct Sweeper {
    workspace: ListWorkspace,
    sums: Vec<VectorTotals>,
    pooled_sums: Vec<SeatTotals>,
}

/// Where the lists are worked on.
struct ListWorkspace {
    tools: Box<dyn Tools>,
    arena: Arena,
    traffic: Traffic,
}

impl Sweeper {
    /// The queues take `queue_bytes` in all, and are streamed to memory beyond `cached_bytes`.
    pub(crate) fn new(
        toolkit: Toolkit,
        queue_bytes: usize,
        cached_bytes: usize,
    ) -> io::Result<Self> {
        let arena = Arena::new(queue_bytes, cached_bytes)?;
        Ok(Sweeper {
            workspace: ListWorkspace { tools: toolkit.0, arena, traffic: Traffic::default() },
            sums: Vec::new(),
            pooled_sums: Vec::new(),
        })
    }

    /// Touches all the queues' memory. A long run soon has, so a short one that is to stand for it
    /// should not pay for that.
    pub(crate) fn warm_up(&mut self) {
        self.workspace.arena.touch();
    }

    pub(crate) fn traffic(&self) -> Traffic {
        self.workspace.traffic
    }

    /// Starts to count the traffic afresh, for a cache of this size.
    pub(crate) fn count_traffic(&mut self, cache_bytes: usize) {
        self.workspace.traffic = Traffic { cache_bytes, ..Traffic::default() };
    }

    /// The counts of the latest [`sweep`](Self::sweep): for each target, one for each slot.
    pub(crate) fn counts(&self) -> &[u32] {
        self.sums.as_flattened()
    }

    /// The counts of one seed of the latest [`sweep_pool`](Self::sweep_pool).
    pub(crate) fn counts_of_seat(&mut self, seat: usize) -> &[u32] {
        let of_seat = |sums: &SeatTotals| sums.map(|seats| u32::from(seats[seat % SEATS]));
        self.sums.clear();
        self.sums.reserve_exact(self.pooled_sums.len());
        self.sums.extend(self.pooled_sums.iter().map(of_seat));
        self.counts()
    }

    /// Counts the ways to add the route's queens to the placements of `piece`.
    ///
    /// `fullness` is what its [`SweepSize`] is expected to be, which tells which queues will outgrow the
    /// cache. No count depends on it.
    ///
    /// No count can overflow. One list adds at most six times its length to a count, and at most
    /// 2 * C(16, 3) lists and endings lead to one target: that is under 2^13 * `LONGEST` = 2^31.
    pub(crate) fn sweep(
        &mut self,
        route: &SweepRoute,
        piece: &[u64],
        fullness: f64,
        stop: &AtomicBool,
    ) -> Result<SweepSize, Unfinished> {
        clear(&mut self.sums, route);
        if let Steps::Direct(placements) = &route.steps {
            for &(added, index) in placements {
                let fits = piece.iter().filter(|&placement| placement & added == 0);
                self.sums.as_flattened_mut()[index] += fits.count() as u32;
            }
        }
        self.workspace.sweep(
            route,
            piece.iter().copied(),
            TargetSums::Single(&mut self.sums),
            fullness,
            stop,
        )
    }

    /// Sweeps up to eight seeds at once, on a route that [can pool](SweepRoute::can_pool). Their counts
    /// have 16 bits, and the sweep is overfull if one of them may have needed more.
    pub(crate) fn sweep_pool(
        &mut self,
        route: &SweepRoute,
        seeds: &[Vec<u64>],
        fullness: f64,
        stop: &AtomicBool,
    ) -> Result<SweepSize, Unfinished> {
        assert!(route.can_pool() && seeds.len() <= SEATS);
        clear(&mut self.pooled_sums, route);
        let pool = (0u64..).zip(seeds).flat_map(|(seat, seed)| {
            seed.iter().map(move |placement| placement | seat << SEAT_SHIFT)
        });
        let sums = TargetSums::Pooled(&mut self.pooled_sums);
        let load = self.workspace.sweep(route, pool, sums, fullness, stop)?;
        let saturated = self.pooled_sums.as_flattened().as_flattened().contains(&u16::MAX);
        if saturated { Err(Unfinished::Overfull) } else { Ok(load) }
    }
}

/// Makes `sums` a zero for each target and group of the route.
fn clear<T: Clone + Zeroable>(sums: &mut Vec<T>, route: &SweepRoute) {
    sums.clear();
    sums.reserve_exact(route.len() / SLOTS);
    sums.resize(route.len() / SLOTS, T::zeroed());
}

impl ListWorkspace {
    fn sweep(
        &mut self,
        route: &SweepRoute,
        seed: impl Iterator<Item = u64> + Clone,
        mut sums: TargetSums,
        expected_fullness: f64,
        stop: &AtomicBool,
    ) -> Result<SweepSize, Unfinished> {
        let Steps::Sweep(schedule) = &route.steps else { return Ok(SweepSize::default()) };
        let (&SweptRows { lattice, ref stems, .. }, tools) = (route.rows, &mut *self.tools);
        assert!(stems.counted <= tools.most_counted(), "the stems are for other tools");
        tools.start_sweep(stems);
        let (mut fullness, mut finished_lists, mut finished_placements) = (0.0, 0usize, 0);
        for levels in &stems.boughs {
            let ranks = &schedule.ranks[..lattice.columns];
            let mut queues = self.arena.queues(ranks, expected_fullness);
            for &VisitedSet { depth, taken, next, ref endings } in &schedule.visits {
                if stop.load(Relaxed) {
                    return Err(Unfinished::Stopped);
                }
                queues.start_visit(taken)?;
                let endings = &schedule.endings[endings.clone()];
                for stem in &levels[depth] {
                    let choices = Choices { lattice, stem, taken, columns: next, endings };
                    let len = match depth {
                        0 => tools.set(&mut seed.clone())?,
                        _ => tools.gather(&choices, &mut queues)?,
                    };
                    if let Some(next_level) = levels.get(depth + 1) {
                        tools.sift(&choices, &next_level[stem.children.clone()], &mut queues)?;
                    } else if len > 0 {
                        finished_lists += 1;
                        finished_placements += len;
                        tools.finish(&choices, &mut sums)?;
                    }
                }
                queues.end_visit(taken);
            }
            fullness = queues.fullness().max(fullness);
            self.traffic.add(&mut queues.usage());
        }
        let list_length = finished_placements as f64 / finished_lists.max(1) as f64;
        Ok(SweepSize { fullness, list_length })
    }
}
