//! Correcting a job's nominal times by the times that its units really took.
//!
//! A job's model of its own time is off by a factor that depends on the machine, on the unit's
//! class (by up to four times between the classes of one run), and a little on its place in the
//! job. So finished units are summed at four levels, each finer than the last:
//!
//! ```text
//! the whole run  >  one job  >  one class of that job  >  one stretch of that class
//! ```
//!
//! A level's *rate* is its real seconds for each nominal second. It starts as the rate of the level
//! above, and moves to its own as its units finish.

use super::Job;
use std::collections::BTreeMap;
use std::time::Duration;

/// The rate of the level above counts for as much as this many finished units of average size.
/// Classes differ more than the units of one class do, so a single unit outweighs it there.
/// Fitted by trial, to the runs that `replays.rs` replays.
const PRIOR_UNITS_OF_A_JOB: f64 = 1.0;
const PRIOR_UNITS_OF_A_CLASS: f64 = 0.25;
const PRIOR_UNITS_OF_A_STRETCH: f64 = 3.0;

/// A job's unit numbers are cut into this many equal stretches.
const STRETCHES: u64 = 32;

/// Units for which the model is expected to be off by the same factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Group {
    job_number: usize,
    class: Option<usize>,
    stretch: u64,
}

impl Group {
    pub(super) fn of(job_number: usize, job: &dyn Job, unit: u64) -> Self {
        let stretch = unit / job.units().div_ceil(STRETCHES).max(1);
        Group { job_number, class: job.class(unit), stretch }
    }
}

/// The seconds of some finished units.
#[derive(Clone, Copy, Debug, Default)]
struct Seconds {
    nominal: f64,
    real: f64,
}

/// What the finished units of a run say about the time of the others.
///
/// A `job_number` is any number that tells the run's jobs apart.
#[derive(Clone, Debug, Default)]
pub(crate) struct Calibration {
    units: u64,
    whole_run: Seconds,
    jobs: BTreeMap<usize, Seconds>,
    classes: BTreeMap<(usize, Option<usize>), Seconds>,
    stretches: BTreeMap<Group, Seconds>,
}

impl Calibration {
    /// Takes note that a unit was counted in `time`.
    pub(crate) fn record(&mut self, job_number: usize, job: &dyn Job, unit: u64, time: Duration) {
        let (group, nominal) = (Group::of(job_number, job, unit), job.nominal_seconds(unit));
        self.units += 1;
        for seconds in [
            &mut self.whole_run,
            self.jobs.entry(job_number).or_default(),
            self.classes.entry((job_number, group.class)).or_default(),
            self.stretches.entry(group).or_default(),
        ] {
            seconds.nominal += nominal;
            seconds.real += time.as_secs_f64();
        }
    }

    /// Whether anything has been recorded. Until then, every unit is expected to take its nominal
    /// time.
    pub(crate) fn is_measured(&self) -> bool {
        self.whole_run.nominal > 0.0
    }

    /// The seconds that a unit is expected to take.
    pub(crate) fn seconds(&self, job_number: usize, job: &dyn Job, unit: u64) -> f64 {
        job.nominal_seconds(unit) * self.rate(Group::of(job_number, job, unit))
    }

    /// The real seconds that all the recorded units took.
    pub(super) fn seconds_spent(&self) -> f64 {
        self.whole_run.real
    }

    /// The real seconds to expect for each nominal second of a group.
    pub(super) fn rate(&self, group: Group) -> f64 {
        if !self.is_measured() {
            return 1.0;
        }
        let average_unit = self.whole_run.nominal / self.units as f64;
        let mut rate = self.whole_run.real / self.whole_run.nominal;
        for (level, prior_units) in [
            (self.jobs.get(&group.job_number), PRIOR_UNITS_OF_A_JOB),
            (self.classes.get(&(group.job_number, group.class)), PRIOR_UNITS_OF_A_CLASS),
            (self.stretches.get(&group), PRIOR_UNITS_OF_A_STRETCH),
        ] {
            let Some(seconds) = level else { break };
            let prior = prior_units * average_unit;
            rate = (seconds.real + prior * rate) / (seconds.nominal + prior);
        }
        rate
    }
}
