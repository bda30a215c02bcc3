//! What a count would have to do, found without counting.

use super::remaining;
use crate::error::Error;
use crate::journal::{Ledger, Marks};
use crate::plan::{Numbering, Pass, Passes, Plan, Unit};
use crate::settings::Settings;
use crate::work::Shard;
use std::fmt;
use std::time::Duration;

/// The outcome of [`Counter::dry_run`](crate::Counter::dry_run).
pub struct DryRun {
    plan: Plan,
    settings: Settings,
    passes: Passes,
    numbering: Numbering,
    recorded: Marks,
    units_left: u64,
    least_bytes_per_thread: usize,
}

impl DryRun {
    /// `skipped` holds the units that need not be counted.
    pub(crate) fn new(plan: Plan, passes: Passes, settings: Settings, skipped: Ledger) -> Self {
        let numbering = plan.numbering(passes);
        let units_done: u64 = passes.iter().map(|pass| skipped.sums.units_done(pass)).sum();
        let least_memory = passes.iter().map(|pass| plan.job(pass).least_memory()).max();
        DryRun {
            plan,
            settings,
            passes,
            units_left: numbering.len() - units_done,
            numbering,
            recorded: skipped.recorded,
            least_bytes_per_thread: least_memory.unwrap_or(0),
        }
    }

    /// The engine, the kernel and the threads that would count.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The names of the passes, as [`Report::passes`](crate::Report::passes) gives them.
    pub fn passes(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.passes.iter().map(Pass::name)
    }

    /// The units of work in all passes of the whole run.
    pub fn units(&self) -> u64 {
        self.numbering.len()
    }

    /// How many of them are in none of the checkpoints to [`skip`](crate::Counter::skip).
    pub fn units_left(&self) -> u64 {
        self.units_left
    }

    /// The number of each of those, in order, with its time by a model of the engine. The times are
    /// good for comparing units, and [`Counter::estimate`](crate::Counter::estimate) for their sum.
    pub fn missing_units(&self) -> impl Iterator<Item = (u64, Duration)> {
        self.passes.iter().flat_map(move |pass| {
            let job = self.plan.job(pass);
            self.recorded.gaps(pass, job.units()).flatten().map(move |index| {
                let time = Duration::try_from_secs_f64(job.nominal_seconds(index));
                (self.numbering.number(Unit { pass, index }), time.unwrap_or(Duration::MAX))
            })
        })
    }

    /// The shards that would have work to do if the run were cut into so many, from 1, in order.
    /// It does not matter which shards recorded the units that are skipped.
    ///
    /// # Errors
    /// Unless `shards` is from 1 to a million.
    pub fn unfinished_shards(&self, shards: u32) -> Result<Vec<u32>, Error> {
        Ok(remaining::unfinished_shards(Shard::new(1, shards)?, &self.numbering, &self.recorded))
    }

    /// The memory that the engine needs on each thread, however little it is allowed.
    pub fn least_bytes_per_thread(&self) -> usize {
        self.least_bytes_per_thread
    }

    /// The most memory that the engine would be allowed on each thread. It may well use less.
    pub fn bytes_per_thread(&self) -> usize {
        let budget = &self.settings.budget;
        budget.share(budget.busy_threads(self.units()))
    }
}

impl fmt::Debug for DryRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DryRun")
            .field("settings", &self.settings)
            .field("units", &self.units())
            .field("units_left", &self.units_left)
            .finish_non_exhaustive()
    }
}
