//! Correcting a job's nominal times by the times that its units really took.
//!
//! A job's model of its own time is off by a factor that depends on the machine, and on the unit's
//! class: by up to four times between the classes of one run. So each class has a measured *rate*,
//! its real seconds for each nominal second. A class without a finished unit takes the whole run's.

use super::job::Job;
use std::collections::BTreeMap;
use std::time::Duration;

/// A class of one job. The job's number is any that tells the run's jobs apart.
pub(super) type JobClass = (usize, Option<usize>);

/// The seconds of some finished units.
#[derive(Clone, Copy, Debug, Default)]
struct Seconds {
    nominal: f64,
    real: f64,
}

/// What the finished units of a run say about the time of the others.
#[derive(Clone, Debug, Default)]
pub(crate) struct Calibration {
    whole_run: Seconds,
    classes: BTreeMap<JobClass, Seconds>,
}

impl Calibration {
    /// Takes note that a unit was counted in `time`.
    pub(crate) fn record(&mut self, job_number: usize, job: &dyn Job, unit: u64, time: Duration) {
        let nominal = job.nominal_seconds(unit);
        let class = self.classes.entry((job_number, job.class(unit))).or_default();
        for seconds in [&mut self.whole_run, class] {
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
        job.nominal_seconds(unit) * self.rate((job_number, job.class(unit)))
    }

    /// The real seconds that all the recorded units took.
    pub(super) fn seconds_spent(&self) -> f64 {
        self.whole_run.real
    }

    /// The real seconds to expect for each nominal second of a class.
    pub(super) fn rate(&self, class: JobClass) -> f64 {
        let mut measured = self.classes.get(&class).into_iter().chain([&self.whole_run]);
        measured.find(|it| it.nominal > 0.0).map_or(1.0, |it| it.real / it.nominal)
    }
}
