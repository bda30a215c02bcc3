//! Feeding one colour's seeds to the sweeper.
//!
//! The sweeper is fastest with lists that fill its vectors, and fails with lists that overfill its
//! queues. Seeds differ in size by a factor of thousands, so they go through in one of three ways:
//!
//! | A seed that is | Is swept | Its counts are |
//! |---|---|---|
//! | small | in a *pool*, with up to seven others | those of its *seat* |
//! | middling | whole | those of the sweep |
//! | large | in *pieces* | the sum of the pieces' |
//!
//! Which it is cannot be known beforehand, so it is guessed from the colour's latest sweep. A wrong
//! guess wastes one sweep, and never changes a count.

use super::colour::SweptColour;
use super::loops::{SEATS, SweepRoute, SweepSize, Sweeper, Toolkit, Unfinished};
use super::memory::{Room, shortage};
use crate::error::Error;
use crate::work::{Halt, Stop};
use std::io::ErrorKind::OutOfMemory;

/// Seeds are pooled if the lists that each would finish alone are shorter than this. Fitted to
/// the times of `queens estimate` at n = 26 to 28.
const SHORT_LIST: f64 = 70.0;

/// The most placements of seeds that are held in memory at once.
const MOST_HELD: usize = 1 << 17;
/// The share of the queues that a piece should fill. The next piece may well need twice as much.
const INTENDED_FULLNESS: f64 = 0.5;

/// How large a colour's latest sweep was for each placement that it started from. That predicts
/// the next. Before the first, it lets everything through.
#[derive(Clone, Copy, Default)]
struct Growth {
    /// The share of the queues that was filled, for each count that the route gives. From one route
    /// to another that is only a rough guide, since the queues hold one bough at a time.
    fullness: f64,
    /// The mean length of the lists that were finished.
    list_length: f64,
}

impl Growth {
    fn of(load: SweepSize, route: &SweepRoute, placements: usize) -> Self {
        Growth {
            fullness: load.fullness / (route.len() * placements) as f64,
            list_length: load.list_length / placements as f64,
        }
    }

    /// After a sweep that overfilled the queues, we take it that it needed twice their room.
    fn of_overfull(route: &SweepRoute, placements: usize) -> Self {
        Growth { fullness: 2.0 / (route.len() * placements) as f64, list_length: 0.0 }
    }

    /// The share of the queues that a sweep along `route` will fill, from so many placements.
    fn expected_fullness(self, route: &SweepRoute, placements: usize) -> f64 {
        self.fullness * (route.len() * placements) as f64
    }

    /// The most placements that a sweep along `route` should start from.
    fn longest_piece(self, route: &SweepRoute) -> usize {
        ((INTENDED_FULLNESS / self.expected_fullness(route, 1)) as usize).clamp(1, MOST_HELD)
    }

    /// The most placements that so many seeds may have in all, for a pool to pay. It is zero if they
    /// cannot be pooled, or would leave more than half of the seats empty.
    fn largest_pool(self, route: &SweepRoute, seeds: usize) -> usize {
        if !route.can_pool() || seeds < SEATS / 2 {
            return 0;
        }
        let with_short_lists = (SHORT_LIST * seeds as f64 / self.list_length) as usize;
        self.longest_piece(route).min(with_short_lists)
    }
}

pub(super) struct SeedCounter {
    pub sweeper: Sweeper,
    /// The placements of the seed in each seat.
    pool: [Vec<u64>; SEATS],
    /// For light and dark.
    growth: [Growth; 2],
    pools: u64,
    pieces: u64,
}

impl SeedCounter {
    pub(super) fn new(toolkit: Toolkit, room: Room) -> Result<Self, Error> {
        Ok(SeedCounter {
            sweeper: Sweeper::new(toolkit, room.queue_bytes, room.cached_bytes)
                .map_err(shortage)?,
            pool: Default::default(),
            growth: Default::default(),
            pools: 0,
            pieces: 0,
        })
    }

    /// How many pools have been swept.
    pub(super) fn pools(&self) -> u64 {
        self.pools
    }

    /// How many sweeps have left a part of their seed for another.
    pub(super) fn pieces(&self) -> u64 {
        self.pieces
    }

    /// Sweeps a little of some neighbouring seeds, so that the next guess is as good as in a long run.
    pub(super) fn rehearse(
        &mut self,
        (colour, route): (SweptColour, &SweepRoute),
        seeds: &[u16],
        stop: &Stop,
    ) -> Result<(), Halt> {
        const SAMPLE: usize = 256;
        // A tiny seed alone would mislead: the queues then hold little but the lengths of its runs.
        if route.can_pool() && self.try_pool(colour, route, seeds, SEATS * SAMPLE, stop)? {
            return Ok(());
        }
        let mut seed = Vec::new();
        // It does not matter to a sample if the seed is cut short.
        let _ = colour.seed(seeds[0], &mut |placement| {
            seed.push(placement);
            if seed.len() < MOST_HELD { Ok(()) } else { Err(()) }
        });
        let mut sample = seed.iter().copied().step_by(seed.len() / SAMPLE + 1).collect();
        self.sweep_in_pieces(colour, route, &mut sample, stop, &mut |_| ())
    }

    /// Sweeps up to a pool's worth of seeds, each given by its columns. For each piece, `take` gets
    /// the index of its seed, and its counts by target and slot.
    pub(super) fn count(
        &mut self,
        (colour, route): (SweptColour, &SweepRoute),
        seeds: &[u16],
        stop: &Stop,
        mut take: impl FnMut(usize, &[u32]),
    ) -> Result<(), Halt> {
        let largest_pool = self.growth[colour.index()].largest_pool(route, seeds.len());
        if largest_pool > 0 && self.try_pool(colour, route, seeds, largest_pool, stop)? {
            for seat in 0..seeds.len() {
                take(seat, self.sweeper.counts_of_seat(seat));
            }
            return Ok(());
        }
        for (index, &columns) in seeds.iter().enumerate() {
            let mut held = Vec::new();
            let mut sweep = |held: &mut Vec<u64>| {
                self.sweep_in_pieces(colour, route, held, stop, &mut |counts| take(index, counts))
            };
            colour.seed(columns, &mut |placement| {
                held.push(placement);
                if held.len() == MOST_HELD { sweep(&mut held) } else { Ok(()) }
            })?;
            sweep(&mut held)?;
        }
        Ok(())
    }

    /// Sweeps the seeds as a pool, unless they have too many placements or overfill the queues.
    /// Returns whether it did.
    fn try_pool(
        &mut self,
        colour: SweptColour,
        route: &SweepRoute,
        seeds: &[u16],
        most_placements: usize,
        stop: &Stop,
    ) -> Result<bool, Halt> {
        let mut placements = 0;
        for (&columns, seed) in seeds.iter().zip(&mut self.pool) {
            // A fresh list, or every seat would keep the memory of the longest seed it ever had.
            *seed = Vec::new();
            let listed = colour.seed(columns, &mut |placement| {
                seed.push(placement);
                placements += 1;
                if placements > most_placements { Err(()) } else { Ok(()) }
            });
            if listed.is_err() {
                return Ok(false);
            }
        }
        let fullness = self.growth[colour.index()].expected_fullness(route, placements);
        match self.sweeper.sweep_pool(route, &self.pool[..seeds.len()], fullness, stop.flag()) {
            Ok(load) => {
                self.growth[colour.index()] = Growth::of(load, route, placements.max(1));
                self.pools += 1;
                Ok(true)
            }
            Err(Unfinished::Overfull) => Ok(false),
            Err(Unfinished::Stopped) => Err(Halt::Stopped),
        }
    }

    /// Sweeps all of `held`, in as few pieces of even length as fit the queues, and leaves it empty.
    fn sweep_in_pieces(
        &mut self,
        colour: SweptColour,
        route: &SweepRoute,
        held: &mut Vec<u64>,
        stop: &Stop,
        take: &mut dyn FnMut(&[u32]),
    ) -> Result<(), Halt> {
        let growth = &mut self.growth[colour.index()];
        while !held.is_empty() {
            let pieces_left = held.len().div_ceil(growth.longest_piece(route));
            let len = held.len() / pieces_left;
            let rest = held.len() - len;
            // A stage is small, so nothing is streamed when the piece cannot be cut any further.
            let fullness = if len > 1 { growth.expected_fullness(route, len) } else { 0.0 };
            match self.sweeper.sweep(route, &held[rest..], fullness, stop.flag()) {
                Ok(load) => {
                    take(self.sweeper.counts());
                    *growth = Growth::of(load, route, len);
                    self.pieces += u64::from(rest > 0);
                    held.truncate(rest);
                }
                Err(Unfinished::Overfull) if len > 1 => *growth = Growth::of_overfull(route, len),
                Err(Unfinished::Overfull) => return Err(shortage(OutOfMemory.into()).into()),
                Err(Unfinished::Stopped) => return Err(Halt::Stopped),
            }
        }
        stop.check()
    }
}
