//! Numbered units of work: running them on rayon within a budget, and dealing them to shards.
//! This module knows nothing of chess.

mod calibration;
mod expense;
mod forecast;
mod limits;
mod memory;
mod progress;
#[cfg(test)]
mod replays;
mod runner;
mod sample;
mod shard;
mod threads;

pub(crate) use calibration::Calibration;
pub(crate) use expense::Expense;
pub(crate) use memory::Budget;
#[cfg(test)]
pub(crate) use memory::THREAD_MEMORY;
pub use memory::on_tight_memory;
pub use progress::Progress;
pub(crate) use progress::Remarks;
pub(crate) use runner::{Collector, Finished, OnProgress, Run, Task, ignore_progress};
pub use sample::Estimate;
pub(crate) use sample::estimate;
pub(crate) use shard::Shard;
pub(crate) use threads::{pool, thread_count};

use crate::error::Error;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

/// A sum, cut into units that can be done in any order. Those with low numbers are started first,
/// apart from the few that a long run times early for its forecast.
pub(crate) trait Job: Send + Sync {
    fn units(&self) -> u64;

    /// What the sum of the subtotals must be divided by.
    fn denominator(&self) -> u32 {
        1
    }

    /// How many subtotals a unit has. Each is summed over the units, and divided, by itself.
    fn width(&self) -> usize {
        1
    }

    /// The part of the sum that a unit is in. The count and the recount give each class the same
    /// total, so a failed double check can name the class.
    fn class(&self, _unit: u64) -> Option<usize> {
        None
    }

    /// What the unit adds up, on one line, in the terms of the docs.
    fn describe(&self, unit: u64) -> String {
        format!("part {} of {}", unit + 1, self.units())
    }

    /// Another way to the same subtotals, for audits.
    fn witness(&self) -> Option<Witness<'_>> {
        None
    }

    /// A guess at a unit's time on one core. Measurements correct it, so what matters most is the
    /// proportions between the units of one class.
    fn nominal_seconds(&self, unit: u64) -> f64;

    /// The fewest bytes with which a worker can do any unit.
    fn least_memory(&self) -> usize {
        0
    }

    /// What one thread needs to do units, within `memory` bytes: at least [`Self::least_memory`].
    fn worker(&self, memory: usize) -> Box<dyn Worker + '_>;
}

/// A job that has the same units as another and must find the same subtotals, while it shares as
/// little of the other's code as it can.
pub(crate) struct Witness<'a> {
    pub job: Box<dyn Job + 'a>,
    /// The method's name for users. It completes "recounted by ...".
    pub means: String,
}

/// One thread's tools for a job. It keeps its buffers from one unit to the next.
pub(crate) trait Worker {
    /// The unit's subtotal.
    fn run(&mut self, unit: u64, stop: &Stop) -> Result<u128, Halt>;

    /// The unit's [`Job::width`] subtotals. Where there are several, [`Self::run`] is their sum.
    fn subtotals(&mut self, unit: u64, stop: &Stop) -> Result<Vec<u128>, Halt> {
        Ok(vec![self.run(unit, stop)?])
    }

    /// What the unit costs in a run with this budget, if possible without doing all of it.
    fn project(&mut self, unit: u64, _: &Budget, stop: &Stop) -> Result<Expense, Halt> {
        let start = Instant::now();
        self.subtotals(unit, stop).map(|_| start.elapsed().into())
    }

    /// The memory that it has come to use, where that is worth knowing.
    fn bytes(&self) -> usize {
        0
    }
}

impl<F: FnMut(u64, &Stop) -> Result<u128, Halt>> Worker for F {
    fn run(&mut self, unit: u64, stop: &Stop) -> Result<u128, Halt> {
        self(unit, stop)
    }
}

/// Why a unit has no subtotal.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Halt::Failed(error)
    }
}

/// Tells workers to give up. It is never unset. So an inner loop may return a partial sum when it
/// sees the flag, provided that its caller calls [`Stop::check`] before it uses that sum.
#[derive(Debug, Default)]
pub(crate) struct Stop(AtomicBool);

impl Stop {
    pub(crate) fn set(&self) {
        self.0.store(true, Relaxed);
    }

    #[inline]
    pub(crate) fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }

    pub(crate) fn check(&self) -> Result<(), Halt> {
        if self.is_set() { Err(Halt::Stopped) } else { Ok(()) }
    }

    pub(crate) fn flag(&self) -> &AtomicBool {
        &self.0
    }
}

/// Sets a [`Stop`] however its scope ends, so that an error or a panic waits for no long unit.
pub(crate) struct StopOnDrop<'a>(pub &'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.set();
    }
}

/// Sets a [`Stop`] if its thread panics, so that the other workers do not finish the list first.
pub(crate) struct StopOnPanic<'a>(pub &'a Stop);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.set();
        }
    }
}

/// A fixed one-to-one mixing of numbers (SplitMix64). It is part of the journal format.
pub(crate) fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
