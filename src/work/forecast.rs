//! How far a run is, and how long it has to go.
//!
//! The time left is the nominal time of the units still to do, corrected by a [`Calibration`].
//! That can correct only the classes of which it has seen a unit, and a job takes its classes more
//! or less in turn. So a long run starts with *scouts*: a few units from all over its list.

use super::calibration::{Calibration, JobClass};
use super::draws::{MOST_SAMPLED, WeightedDraws, one_of_each_block};
use super::progress::Progress;
use super::task_list::TaskList;
use std::collections::BTreeMap;
use std::time::Duration;

/// A run that is expected to end within this many seconds has no scouts. Nobody plans by its time
/// left, and a unit out of turn cannot use what its neighbour left in the worker.
const SHORTEST_SCOUTED_SECONDS: f64 = 20.0;
/// There are at most so many scouts, and no more are added once they hold this share of the work.
const MOST_SCOUTS: usize = 64;
const SCOUTED_SHARE: f64 = 0.08;

/// Units in flight are never taken to have done more than this share of what is left.
const MOST_IN_FLIGHT: f64 = 0.9;

/// A unit that stands for a block of its neighbours, or in a short list for itself alone.
struct Sampled {
    place: u64,
    class: JobClass,
    /// The unit's own nominal seconds, and those of the block if all its units are like it.
    seconds: f64,
    block_seconds: f64,
}

/// The work of one run of a list, as its units finish.
pub(super) struct Forecast<'a> {
    run: &'a TaskList<'a>,
    threads: usize,
    /// The units that were pending at the start, or a sample of them, in the order of the list.
    sample: Vec<Sampled>,
    /// The nominal seconds of the whole list, with the units that were done before.
    total_seconds: f64,
    /// The nominal seconds that are left. A block is taken off when its sampled unit finishes, so
    /// that no error of the sample is left over at the end.
    seconds_left: BTreeMap<JobClass, f64>,
    units_left: u64,
    calibration: Calibration,
}

impl<'a> Forecast<'a> {
    pub(super) fn new(run: &'a TaskList<'a>, threads: usize) -> Self {
        let is_pending = |place: u64| !(run.task)(place).done_before;
        let (mut pending, done): (Vec<_>, Vec<_>) =
            one_of_each_block(0..run.places, run.places).partition(|&(place, _)| is_pending(place));
        // That sample may miss the last few units of a long list. Finding them all costs less than
        // reading the records of the others did.
        if run.places > MOST_SAMPLED && run.pending < run.places / 2 {
            let places = (0..run.places).filter(|&place| is_pending(place));
            pending = one_of_each_block(places, run.pending).collect();
        }

        let measure = |(place, block_len): (u64, u64)| {
            let task = (run.task)(place);
            let job = run.jobs[task.job];
            let seconds = job.nominal_seconds(task.unit);
            let class = (task.job, job.class(task.unit));
            Sampled { place, class, seconds, block_seconds: seconds * block_len as f64 }
        };
        let sample: Vec<Sampled> = pending.into_iter().map(measure).collect();
        let mut seconds_left: BTreeMap<JobClass, f64> = BTreeMap::new();
        for unit in &sample {
            *seconds_left.entry(unit.class).or_default() += unit.block_seconds;
        }
        let seconds_done: f64 = done.into_iter().map(|block| measure(block).block_seconds).sum();
        Forecast {
            run,
            threads,
            sample,
            total_seconds: seconds_done + seconds_left.values().sum::<f64>(),
            seconds_left,
            units_left: run.pending,
            calibration: Calibration::default(),
        }
    }

    /// The places of the units to start first, in ascending order. Each is drawn in proportion to
    /// its nominal time, so every class that matters gets some.
    pub(super) fn scouts(&self) -> Vec<u64> {
        let draws = WeightedDraws::new(self.sample.iter().map(|unit| unit.block_seconds));
        let planned = draws.total();
        if planned < SHORTEST_SCOUTED_SECONDS * self.threads.max(1) as f64 {
            return Vec::new();
        }
        let (mut scouts, mut scouted) = (Vec::new(), 0.0);
        for unit in (0..MOST_SCOUTS).map(|number| &self.sample[draws.draw(number)]) {
            if scouted < SCOUTED_SHARE * planned && !scouts.contains(&unit.place) {
                scouts.push(unit.place);
                scouted += unit.seconds;
            }
        }
        scouts.sort_unstable();
        scouts
    }

    /// Takes note that the unit in this place of the list was counted in `time`.
    pub(super) fn finish(&mut self, place: u64, time: Duration) {
        let task = (self.run.task)(place);
        self.calibration.record(task.job, self.run.jobs[task.job], task.unit, time);
        self.units_left = self.units_left.saturating_sub(1);
        if let Ok(index) = self.sample.binary_search_by_key(&place, |unit| unit.place) {
            let unit = &self.sample[index];
            let left = self.seconds_left.entry(unit.class).or_default();
            *left = (*left - unit.block_seconds).max(0.0);
        }
    }

    pub(super) fn progress(&self, elapsed: Duration) -> Progress {
        let nominal_left: f64 = self.seconds_left.values().sum();
        let real_left: f64 = (self.seconds_left.iter())
            .map(|(&class, seconds)| seconds * self.calibration.rate(class))
            .sum();
        // Units in flight have used whatever thread time the finished ones do not account for.
        let in_flight =
            elapsed.as_secs_f64() * self.threads as f64 - self.calibration.seconds_spent();
        let share_in_flight = in_flight / real_left.max(f64::MIN_POSITIVE);
        let most_in_flight = if self.calibration.is_measured() { MOST_IN_FLIGHT } else { 0.0 };
        let share_to_do = 1.0 - share_in_flight.clamp(0.0, most_in_flight);

        let busy_threads = self.units_left.min(self.threads as u64).max(1);
        let wall_seconds = real_left * share_to_do / busy_threads as f64;
        let fraction = 1.0 - nominal_left * share_to_do / self.total_seconds.max(f64::MIN_POSITIVE);
        Progress {
            fraction: fraction.clamp(0.0, 1.0),
            time_left: Duration::try_from_secs_f64(wall_seconds).unwrap_or(Duration::MAX),
            measured: self.calibration.is_measured(),
            remarks: self.run.remarks.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::work::{Budget, Job, Remarks, Task, Worker};

    /// So many units of a nominal second each.
    struct Even(u64);

    impl Job for Even {
        fn units(&self) -> u64 {
            self.0
        }

        fn nominal_seconds(&self, _unit: u64) -> f64 {
            1.0
        }

        fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
            unreachable!("a forecast counts nothing")
        }
    }

    /// Checks the forecast, on two threads, of a list whose units before `done` were done before.
    fn with_forecast(places: u64, done: u64, check: impl FnOnce(Forecast)) {
        let run = TaskList {
            jobs: &[&Even(places)],
            task: &|unit| Task { job: 0, unit, done_before: unit < done },
            places,
            pending: places - done,
            budget: &Budget::new(2, None, 0).unwrap(),
            on_thread_start: &drop,
            remarks: Remarks::default(),
        };
        check(Forecast::new(&run, 2));
    }

    #[test]
    fn time_left_follows_the_measured_rate_and_counts_units_in_flight() {
        with_forecast(200, 100, |mut forecast| {
            // Work runs at half the nominal speed: 100 nominal seconds on two threads take 100 s.
            (100..110).for_each(|place| forecast.finish(place, Duration::from_secs(2)));
            let progress = forecast.progress(Duration::from_secs(15));
            assert_eq!(progress.time_left().as_secs_f64().round(), 85.0);
            assert!((progress.fraction() - 0.575).abs() < 1e-9);
        });
    }

    #[test]
    fn the_last_few_units_of_a_long_list_are_not_missed() {
        with_forecast(1_000_000, 999_994, |forecast| {
            assert_eq!(forecast.progress(Duration::ZERO).time_left(), Duration::from_secs(3));
        });
    }

    #[test]
    fn only_a_long_run_has_scouts_and_they_are_pending_units_from_all_over() {
        with_forecast(1000, 970, |forecast| assert!(forecast.scouts().is_empty()));
        with_forecast(100_000, 20_000, |forecast| {
            let scouts = forecast.scouts();
            assert!(scouts.len() == MOST_SCOUTS && scouts[0] >= 20_000);
            assert!(scouts.windows(2).all(|pair| (1..2500).contains(&(pair[1] - pair[0]))));
        });
    }
}
