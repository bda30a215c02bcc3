//! How far a run is, and how long it has to go.

use std::time::Duration;

/// How a running count stands.
#[derive(Clone, Debug)]
pub struct Progress {
    fraction: f64,
    time_left: Duration,
    measured: bool,
    remarks: Remarks,
}

/// What is known when a run starts, and is worth telling at once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Remarks {
    pub damaged_records: u64,
    pub notes: Vec<String>,
}

impl Progress {
    /// The share of the work that is done, from 0 to 1, earlier sittings included.
    pub fn fraction(&self) -> f64 {
        self.fraction
    }

    /// The expected wall time until the end.
    pub fn time_left(&self) -> Duration {
        self.time_left
    }

    /// Whether [`time_left`](Self::time_left) rests on work timed here, not just on a guess.
    pub fn is_measured(&self) -> bool {
        self.measured
    }

    /// How many records of the checkpoint were unreadable. Their work is done again.
    pub fn damaged_records(&self) -> u64 {
        self.remarks.damaged_records
    }

    /// What a user should be told once, such as why there are fewer threads. It is not for parsing.
    pub fn notes(&self) -> &[String] {
        &self.remarks.notes
    }
}

/// Scales the nominal times of the units to do by the real times of those done.
pub(super) struct Forecast {
    pub threads: usize,
    pub remarks: Remarks,
    /// Nominal seconds: done in earlier sittings, and to do in this one.
    pub resumed: f64,
    pub planned: f64,
    /// Nominal and real seconds of the units finished in this sitting.
    pub finished: f64,
    pub spent: f64,
}

impl Forecast {
    pub(super) fn progress(&self, elapsed: Duration) -> Progress {
        let (measured, threads) = (self.finished > 0.0, self.threads.max(1) as f64);
        let rate = if measured { self.spent / self.finished } else { 1.0 };
        // Units in flight have used whatever thread time the finished ones do not account for,
        // but none of them counts as wholly done.
        let unfinished = (self.planned - self.finished).max(0.0);
        let in_flight =
            ((elapsed.as_secs_f64() * threads - self.spent) / rate).clamp(0.0, 0.9 * unfinished);
        let left = unfinished - in_flight;
        Progress {
            fraction: (1.0 - left / (self.resumed + self.planned).max(f64::MIN_POSITIVE))
                .clamp(0.0, 1.0),
            time_left: Duration::try_from_secs_f64(left * rate / threads).unwrap_or(Duration::MAX),
            measured,
            remarks: self.remarks.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_left_follows_the_measured_rate_and_counts_units_in_flight() {
        // Work runs at half the nominal speed: 100 nominal seconds on two threads take 100 s.
        let forecast = Forecast {
            threads: 2,
            remarks: Remarks::default(),
            resumed: 100.0,
            planned: 100.0,
            finished: 10.0,
            spent: 20.0,
        };
        let progress = forecast.progress(Duration::from_secs(15));
        assert_eq!(progress.time_left().as_secs_f64().round(), 85.0);
        assert!((progress.fraction() - 0.575).abs() < 1e-9);
    }
}
