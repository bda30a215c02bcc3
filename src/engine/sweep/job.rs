//! The sweep as a [`Job`]: numbered units, which threads can sum in any order.
//!
//! Each thread has a worker with buffers of its own, and threads share nothing but the list of units.

use super::cells::Cells;
use super::loops::Toolkit;
use super::memory::{Room, least_memory};
use super::projection::Projection;
use super::sum::UnitCounter;
use super::time::nominal_seconds;
use super::units::{SweepUnits, inner_rows};
use super::witness::by_pairs;
use crate::bits::set_bits;
use crate::engine::split::class::{Ranking, SIXTHS};
use crate::engine::split::lines::{EVEN, ODD};
use crate::error::Error;
use crate::simd::{Backend, Kernel};
use crate::work::{Budget, Expense, Halt, Job, Stop, Witness, Worker, scramble};
use fastrand::Rng;
use std::sync::OnceLock;
use std::time::Instant;

/// Fitted to the times of `queens estimate` with `--kernel portable` and with `--kernel avx2`.
const PORTABLE_SLOWDOWN: f64 = 3.0;

/// A projection sweeps as much of a unit as is expected to take this long.
const SAMPLE_SECONDS: f64 = 0.2;
/// A unit that is expected to take less than this is timed whole.
const SHORT_UNIT_SECONDS: f64 = 0.3;

pub(crate) struct Sweep {
    n: usize,
    units: SweepUnits,
    backend: Backend,
    /// Each unit's nominal time, worked out when it is first needed.
    seconds: OnceLock<Vec<f32>>,
}

impl Sweep {
    pub(crate) fn new(n: usize, ranking: Ranking, backend: Backend) -> Self {
        Sweep { n, units: SweepUnits::new(n, ranking), backend, seconds: OnceLock::new() }
    }
}

impl Job for Sweep {
    fn units(&self) -> u64 {
        self.units.len()
    }

    fn denominator(&self) -> u32 {
        SIXTHS
    }

    fn class(&self, unit: u64) -> Option<usize> {
        Some(self.units.unit(unit).class.light_queens)
    }

    fn describe(&self, unit: u64) -> String {
        let unit = self.units.unit(unit);
        let rows = |parity: usize, set: u16| {
            let rows: Vec<String> = set_bits(set).map(|i| (2 * i + parity).to_string()).collect();
            format!("{{{}}}", rows.join(","))
        };
        format!(
            "{} light queens, on even rows {}, and on {} of the inner rows {}, counted from 0",
            unit.class.light_queens,
            rows(EVEN, unit.class.u[unit.u].set),
            rows(ODD, unit.pattern),
            rows(ODD, inner_rows(self.n))
        )
    }

    fn witness(&self) -> Option<Witness<'_>> {
        Some(by_pairs(self, &self.units, self.n, self.backend))
    }

    fn nominal_seconds(&self, unit: u64) -> f64 {
        let seconds = self.seconds.get_or_init(|| nominal_seconds(&self.units));
        let is_portable = self.backend.kernel() == Kernel::Portable;
        f64::from(seconds[unit as usize]) * if is_portable { PORTABLE_SLOWDOWN } else { 1.0 }
    }

    fn least_memory(&self) -> usize {
        least_memory(self.n)
    }

    fn worker(&self, memory: usize) -> Box<dyn Worker + '_> {
        Box::new(SweepWorker { job: self, memory, counter: None, is_warm: false })
    }
}

struct SweepWorker<'a> {
    job: &'a Sweep,
    memory: usize,
    /// It is made when the first unit needs it, because only then can a lack of memory be reported.
    counter: Option<UnitCounter>,
    /// Whether the queues' pages have been touched, so that a projection does not time that.
    is_warm: bool,
}

impl SweepWorker<'_> {
    fn counter(&mut self) -> Result<&mut UnitCounter, Error> {
        let new = || {
            let toolkit = Toolkit::new(self.job.backend);
            let room = Room::new(self.job.n, self.memory, toolkit.most_counted());
            UnitCounter::new(toolkit, room)
        };
        let counter = self.counter.take().map_or_else(new, Ok)?;
        Ok(self.counter.insert(counter))
    }
}

impl Worker for SweepWorker<'_> {
    fn run(&mut self, unit: u64, stop: &Stop) -> Result<u128, Halt> {
        let cells = Cells::new(self.job.units.unit(unit));
        self.counter()?.count(&cells, Rng::with_seed(scramble(unit)), stop)
    }

    fn project(&mut self, unit: u64, budget: &Budget, stop: &Stop) -> Result<Expense, Halt> {
        if !std::mem::replace(&mut self.is_warm, true) {
            self.counter()?.seeds.sweeper.warm_up();
        }
        let nominal_seconds = self.job.nominal_seconds(unit);
        self.counter()?.seeds.sweeper.count_traffic(budget.cache_bytes);
        let start = Instant::now();
        let clock = &|| start.elapsed().as_secs_f64();
        if nominal_seconds < SHORT_UNIT_SECONDS {
            self.run(unit, stop)?;
            let bus_bytes = self.counter()?.seeds.sweeper.traffic().bus_bytes;
            return Ok(Expense { seconds: clock(), bus_bytes });
        }
        let cells = Cells::new(self.job.units.unit(unit));
        let projection = Projection {
            counter: self.counter()?,
            share: SAMPLE_SECONDS / nominal_seconds,
            clock,
            random: Rng::with_seed(scramble(unit)),
            stop,
        };
        projection.of_unit(&cells)
    }

    fn bytes(&self) -> usize {
        let bytes = |counter: &UnitCounter| counter.room.bytes(self.job.n, counter.table.bytes());
        self.counter.as_ref().map_or(0, bytes)
    }
}
