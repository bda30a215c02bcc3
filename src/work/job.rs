//! What an engine gives the runner: a sum of numbered units, and workers that do them.

use super::expense::Expense;
use super::memory::Budget;
use super::stop::{Halt, Stop};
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
    /// proportions between the units of one class. By default all are alike, and short.
    fn nominal_seconds(&self, _unit: u64) -> f64 {
        1e-5
    }

    /// The fewest bytes with which a worker can do any unit.
    fn least_memory(&self) -> usize {
        0
    }

    /// What one thread needs to do units, within `memory` bytes: at least [`Self::least_memory`].
    fn worker(&self, memory: usize) -> Box<dyn Worker + '_>;
}

/// Another way to do the units of a job. It must find the same subtotals, while it shares as little
/// of the job's code as it can.
pub(crate) struct Witness<'a> {
    pub original: &'a dyn Job,
    /// The method's name for users. It completes "recounted by ...".
    pub means: &'static str,
    /// Roughly how many times as long it takes.
    pub slowdown: f64,
    pub least_memory: usize,
    /// As [`Job::worker`].
    pub worker: Box<dyn Fn(usize) -> Box<dyn Worker + 'a> + Send + Sync + 'a>,
}

impl Job for Witness<'_> {
    fn units(&self) -> u64 {
        self.original.units()
    }

    fn denominator(&self) -> u32 {
        self.original.denominator()
    }

    fn width(&self) -> usize {
        self.original.width()
    }

    fn nominal_seconds(&self, unit: u64) -> f64 {
        self.slowdown * self.original.nominal_seconds(unit)
    }

    fn least_memory(&self) -> usize {
        self.least_memory
    }

    fn worker(&self, memory: usize) -> Box<dyn Worker + '_> {
        (self.worker)(memory)
    }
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

    /// The memory that it has come to take, with the allocator's waste, where that is worth knowing.
    fn bytes(&self) -> usize {
        0
    }
}

impl<F: FnMut(u64, &Stop) -> Result<u128, Halt>> Worker for F {
    fn run(&mut self, unit: u64, stop: &Stop) -> Result<u128, Halt> {
        self(unit, stop)
    }
}
