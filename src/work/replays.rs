//! Tests of the time left, by replaying the unit times of real runs through a forecast.
//!
//! The files in `tests/data/unit-times/` give each unit's microseconds, a line each, in the order
//! of the units.

use super::forecast::Forecast;
use super::runner::Order;
use super::{Budget, Remarks, Task, TaskList};
use crate::board::Board;
use crate::engine::{Breakdown, Engine};
use crate::plan::{Pass, Plan, Question};
use crate::simd::Backend;
use std::fs;
use std::path::Path;
use std::time::Duration;

/// From this share of a run's wall time on, the time left may be off by this share of itself.
const FROM: f64 = 0.25;
const TOLERANCE: f64 = 0.35;

fn unit_times(name: &str) -> Vec<Duration> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/unit-times").join(name);
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.map(|micros| Duration::from_micros(micros.parse().unwrap())).collect()
}

/// The times of the `unit` records of a folder of journals.
fn journal_times(name: &str) -> Vec<Duration> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name);
    let mut times: Vec<(u64, Duration)> = Vec::new();
    for file in fs::read_dir(folder).unwrap() {
        for line in fs::read_to_string(file.unwrap().path()).unwrap().lines() {
            if let ["unit", unit, _, micros, _] = line.split(' ').collect::<Vec<_>>()[..] {
                times.push((unit.parse().unwrap(), Duration::from_micros(micros.parse().unwrap())));
            }
        }
    }
    times.sort_unstable();
    times.into_iter().map(|(_, time)| time).collect()
}

/// Runs the list on `threads` simulated threads. Each time a unit ends, it notes the time and the
/// time left that a user would be shown.
fn replay(run: &TaskList, times: &[Duration], threads: usize) -> Vec<(Duration, Duration)> {
    let mut forecast = Forecast::new(run, threads);
    let order = Order::new(forecast.scouts(), run.places);
    let (mut now, mut in_flight, mut shown) = (Duration::ZERO, Vec::new(), Vec::new());
    loop {
        while in_flight.len() < threads
            && let Some(place) = order.take_next()
        {
            in_flight.push((now + times[place as usize], place));
        }
        in_flight.sort_unstable_by(|first, second| second.cmp(first));
        let Some((end, place)) = in_flight.pop() else { return shown };
        now = end;
        forecast.finish(place, times[place as usize]);
        shown.push((now, forecast.progress(now).time_left()));
    }
}

fn check(n: usize, engine: Engine, breakdown: Breakdown, times: &[Duration], threads: &[usize]) {
    let question = Question { board: Board::new(n).unwrap(), engine, breakdown };
    let plan = Plan::new(question, Backend::new(crate::Kernel::Auto).unwrap());
    let job = plan.job(Pass::Count);
    assert_eq!(job.units(), times.len() as u64);
    let run = TaskList {
        jobs: &[job],
        task: &|unit| Task { job: 0, unit, done_before: false },
        places: job.units(),
        pending: job.units(),
        budget: &Budget::new(1, None, 0).unwrap(),
        on_thread_start: &drop,
        remarks: Remarks::default(),
    };
    for &threads in threads {
        let shown = replay(&run, times, threads);
        assert_eq!(shown.len(), times.len());
        let whole = shown[shown.len() - 1].0.as_secs_f64();
        let mut worst: f64 = 0.0;
        for (now, forecast) in shown {
            let (now, forecast) = (now.as_secs_f64(), forecast.as_secs_f64());
            // In the last moments, one unit's own luck is most of what is left. There the error is
            // measured against a twentieth of the run.
            let error = (forecast - (whole - now)).abs() / (whole - now).max(whole / 20.0);
            worst = if now >= FROM * whole { worst.max(error) } else { worst };
        }
        println!("n = {n} by {engine}, {threads} threads: off by at most {:.0}%", 100.0 * worst);
        assert!(worst <= TOLERANCE);
    }
}

#[test]
fn time_left_is_close_for_the_parity_engine() {
    check(24, Engine::Parity, Breakdown::Total, &journal_times("format-1/q24"), &[1, 2, 8, 32]);
}

#[test]
fn time_left_is_close_for_the_sweep() {
    check(21, Engine::Sweep, Breakdown::Total, &unit_times("sweep-21.txt"), &[1, 2]);
}

#[test]
fn time_left_is_close_by_first_row() {
    let times = unit_times("parity-20-by-first-row.txt");
    check(20, Engine::Parity, Breakdown::FirstRow, &times, &[1, 2]);
}
