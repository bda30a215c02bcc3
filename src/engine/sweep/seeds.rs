//! Sweeping seeds: eight at once if their lists are short, and in pieces if they outgrow the
//! queues. The counts of a seed's pieces add up.

use super::colour::Colour;
use super::memory::shortage;
use crate::error::Error;
use crate::kernel::sweep::{LANES, Load, Route, Sweeper, Toolkit, Unfinished};
use crate::work::{Halt, Stop};

/// The most placements of seeds that are held at once.
const HELD: usize = 1 << 17;
/// The share of the queues that a piece should fill. The next may well need twice as much.
const AIM: f64 = 0.5;
/// Seeds are pooled if their lists are shorter than this. To fit it again, time n = 26 to 28.
const SHORT_LIST: f64 = 70.0;

/// What a colour's latest sweep says about its next, for each placement of a seed.
#[derive(Clone, Copy, Default)]
struct Pace {
    /// The share of the queues, for each count that the route gives.
    fullness: f64,
    list_length: f64,
}

impl Pace {
    /// How many placements a sweep along `route` should start from, at most.
    fn piece(self, route: &Route) -> usize {
        ((AIM / (self.fullness * route.len() as f64)) as usize).clamp(1, HELD)
    }

    /// How many placements a pool of so many seeds may have.
    fn pool(self, route: &Route, seeds: usize) -> usize {
        let short = (SHORT_LIST * seeds as f64 / self.list_length) as usize;
        if route.can_pool() && seeds >= LANES / 2 { self.piece(route).min(short) } else { 0 }
    }

    fn of(load: Load, route: &Route, placements: usize) -> Self {
        Pace {
            fullness: load.fullness / (route.len() * placements) as f64,
            list_length: load.list_length / placements as f64,
        }
    }
}

pub(super) struct SeedCounter {
    sweeper: Sweeper,
    pool: [Vec<u64>; LANES],
    /// For light and dark.
    paces: [Pace; 2],
}

impl SeedCounter {
    pub(super) fn new(toolkit: Toolkit, queue_bytes: usize) -> Result<Self, Error> {
        let sweeper = Sweeper::new(toolkit, queue_bytes).map_err(shortage)?;
        Ok(SeedCounter { sweeper, pool: Default::default(), paces: Default::default() })
    }

    pub(super) fn warm_up(&mut self) {
        self.sweeper.warm_up();
    }

    /// Learns the pace from a little of one seed, as a long run soon has. Returns how many seeds
    /// to give to [`Self::count`] at a time, for it to work as it then would.
    pub(super) fn rehearse(
        &mut self,
        (colour, route): (Colour, &Route),
        columns: u16,
        stop: &Stop,
    ) -> Result<usize, Halt> {
        const ENOUGH: usize = 256;
        let mut seed = Vec::new();
        // A seed that is cut short here is far too long for a pool.
        let _ = colour.seed(columns, &mut |placement| {
            seed.push(placement);
            if seed.len() < HELD { Ok(()) } else { Err(()) }
        });
        let mut sample = seed.iter().copied().step_by(seed.len() / ENOUGH + 1).collect();
        self.drain(colour, route, &mut sample, stop, &mut |_| ())?;
        // Other seeds may be half as long as this one.
        let may_pool = self.paces[colour.index()].pool(route, LANES) > seed.len() * LANES / 2;
        Ok(if may_pool { LANES } else { 1 })
    }

    /// Sweeps the seeds on up to eight sets of columns. `take` gets a seed's index, and the counts
    /// of one of its pieces by target and slot.
    pub(super) fn count(
        &mut self,
        (colour, route): (Colour, &Route),
        seeds: &[u16],
        stop: &Stop,
        mut take: impl FnMut(usize, &[u32]),
    ) -> Result<(), Halt> {
        if self.count_pooled(colour, route, seeds, stop)? {
            (0..seeds.len()).for_each(|lane| take(lane, self.sweeper.counts_of_lane(lane)));
            return Ok(());
        }
        for (index, &columns) in seeds.iter().enumerate() {
            let mut held = Vec::new();
            let mut drain = |held: &mut Vec<u64>| {
                self.drain(colour, route, held, stop, &mut |counts| take(index, counts))
            };
            colour.seed(columns, &mut |placement| {
                held.push(placement);
                if held.len() == HELD { drain(&mut held) } else { Ok(()) }
            })?;
            drain(&mut held)?;
        }
        Ok(())
    }

    /// Sweeps the seeds as a pool, unless they are too large for that.
    fn count_pooled(
        &mut self,
        colour: Colour,
        route: &Route,
        seeds: &[u16],
        stop: &Stop,
    ) -> Result<bool, Halt> {
        let pace = &mut self.paces[colour.index()];
        let (most, mut placements) = (pace.pool(route, seeds.len()), 0);
        if most == 0 {
            return Ok(false);
        }
        for (&columns, seed) in seeds.iter().zip(&mut self.pool) {
            *seed = Vec::new();
            let listed = colour.seed(columns, &mut |placement| {
                seed.push(placement);
                placements += 1;
                if placements > most { Err(()) } else { Ok(()) }
            });
            if listed.is_err() {
                return Ok(false);
            }
        }
        match self.sweeper.sweep_pool(route, &self.pool[..seeds.len()], stop.flag()) {
            Ok(load) => *pace = Pace::of(load, route, placements.max(1)),
            Err(Unfinished::Overfull) => return Ok(false),
            Err(Unfinished::Stopped) => return Err(Halt::Stopped),
        }
        Ok(true)
    }

    fn drain(
        &mut self,
        colour: Colour,
        route: &Route,
        held: &mut Vec<u64>,
        stop: &Stop,
        take: &mut dyn FnMut(&[u32]),
    ) -> Result<(), Halt> {
        let pace = &mut self.paces[colour.index()];
        while !held.is_empty() {
            let len = held.len() / held.len().div_ceil(pace.piece(route));
            let rest = held.len() - len;
            match self.sweeper.sweep(route, &held[rest..], stop.flag()) {
                Ok(load) => {
                    take(self.sweeper.counts());
                    *pace = Pace::of(load, route, len);
                    held.truncate(rest);
                }
                Err(Unfinished::Overfull) if len > 1 => {
                    *pace = Pace::of(Load { fullness: 2.0, list_length: 0.0 }, route, len);
                }
                Err(Unfinished::Overfull) => {
                    return Err(shortage(std::io::ErrorKind::OutOfMemory.into()).into());
                }
                Err(Unfinished::Stopped) => return Err(Halt::Stopped),
            }
        }
        stop.check()
    }
}
