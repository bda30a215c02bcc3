//! One count on more and more threads.

use super::benchmark::Benchmark;
use super::curve::{Curve, Timing};
use super::machine::{Machine, VERSION};
use super::noise::{self, FEWEST_RUNS};
use super::records::ScalingRow;
use super::table::TextTable;
use super::workload::{Workload, check, describe};
use crate::failure::{Failure, Outcome};
use crate::human::plural;
use crate::meter::Meter;
use crate::published;
use crate::sizes::MAX_COUNT;
use crate::stderr::note;
use queens::{Engine, Report};
use std::time::{Duration, Instant};

/// What a benchmark of unstated size should take in all.
const TARGET_SECONDS: f64 = 30.0;
/// Below this, starting threads and waiting for the last unit weigh on the result.
const SHORT_SECONDS: f64 = 0.5;
/// With fewer units of work than this for each thread, some threads stand idle at the end.
const UNITS_FOR_A_THREAD: u64 = 4;

pub struct Scaling {
    pub workload: Workload,
    /// In ascending order.
    pub thread_counts: Vec<usize>,
    pub runs: usize,
}

impl Scaling {
    /// Prints the runs that finish, even if a signal stops the rest. `None` if none did.
    pub fn run(
        &self,
        machine: &Machine,
        meter: &Meter,
        table: &mut TextTable,
    ) -> Outcome<Option<Benchmark>> {
        let warm_up = meter.run("warm-up", self.workload.counter(self.most_threads(), 0))?;
        // Past the published values, the runs can only be held against each other.
        let expected = published::ALL.get(warm_up.n()).or(warm_up.total()).unwrap_or_default();
        check(&warm_up, expected)?;
        let run_seconds = self.time_runs(expected, meter)?;

        let timings: Vec<Timing> = (self.thread_counts.iter().zip(&run_seconds))
            .map_while(|(&threads, seconds)| Timing::of_runs(threads, seconds))
            .collect();
        if timings.is_empty() {
            return Ok(None);
        }
        let curve = Curve { timings };
        let rows = rows(&curve, run_seconds, &warm_up, machine);
        print(&rows, &warm_up, table)?;
        warn(&curve, &rows, warm_up.units());

        let parts = rows.iter().filter_map(|row| Benchmark::of_scaling(row).ok());
        Ok(parts.reduce(|mut whole, part| {
            whole.extend(part);
            whole
        }))
    }

    fn most_threads(&self) -> usize {
        self.thread_counts[self.thread_counts.len() - 1]
    }

    /// For each thread count, the seconds of its runs, up to the first signal.
    fn time_runs(&self, expected: u128, meter: &Meter) -> Outcome<Vec<Vec<f64>>> {
        let mut run_seconds = vec![Vec::new(); self.thread_counts.len()];
        // Thread counts take turns, so that a drift in the machine's speed falls on all alike.
        'runs: for run in 1..=self.runs {
            for (&threads, seconds) in self.thread_counts.iter().zip(&mut run_seconds) {
                let label = format!("run {run} of {}, -t {threads}", self.runs);
                let start = Instant::now();
                match meter.run(&label, self.workload.counter(threads, 0)) {
                    Err(Failure::Interrupted { .. }) => break 'runs,
                    report => check(&report?, expected)?,
                }
                seconds.push(start.elapsed().as_secs_f64());
            }
        }
        Ok(run_seconds)
    }

    /// Sets the size whose benchmark comes nearest to the target, by ratio.
    pub fn choose_size(&mut self, cores: usize) -> Outcome {
        /// Backtracking is timed on whole counts. Once one takes this long, the next size is taken
        /// to cost so many times more, and is not tried.
        const LONGEST_TRIAL_SECONDS: f64 = 0.1;
        const BACKTRACKING_GROWTH: f64 = 7.0;

        // The whole benchmark, with its warm-up, lasts as long as so many counts on one thread.
        let share = |threads: usize| 1.0 / threads.min(cores) as f64;
        let one_round: f64 = self.thread_counts.iter().copied().map(share).sum();
        let counts_in_all = self.runs as f64 * one_round + share(self.most_threads());

        let backtracks =
            matches!(self.workload.engine, Engine::Backtrack | Engine::Bitmask | Engine::Reference);
        let (mut n, mut core_seconds) = (8, 0.0);
        while n < MAX_COUNT - 1 {
            let counter = Workload { n: n + 1, ..self.workload.clone() }.counter(1, 0);
            let next_core_seconds = if !backtracks {
                counter.estimate(4, Duration::from_millis(300))?.core_time().as_secs_f64()
            } else if core_seconds < LONGEST_TRIAL_SECONDS {
                counter.run()?.core_time().as_secs_f64()
            } else {
                BACKTRACKING_GROWTH * core_seconds
            };
            // The smaller size is nearer by ratio once the two have a geometric mean over the
            // target.
            if counts_in_all * f64::sqrt(core_seconds * next_core_seconds) > TARGET_SECONDS {
                break;
            }
            (n, core_seconds) = (n + 1, next_core_seconds);
        }
        let seconds = core_seconds * counts_in_all;
        note(format!("Using n = {n}, which should take about {seconds:.0} s in all."));
        self.workload.n = n;
        Ok(())
    }
}

/// `report` is that of any one run.
fn rows(
    curve: &Curve,
    run_seconds: Vec<Vec<f64>>,
    report: &Report,
    machine: &Machine,
) -> Vec<ScalingRow> {
    let count = report.total().unwrap_or_default();
    let row = |(timing, run_seconds): (&Timing, Vec<f64>)| {
        let speedup = curve.speedup(timing.median);
        let ideal_speedup = timing.threads as f64 / curve.fewest_threads() as f64;
        ScalingRow {
            n: report.n(),
            threads: timing.threads,
            median_seconds: timing.median,
            speedup,
            efficiency: speedup / ideal_speedup,
            min_seconds: Some(timing.fastest),
            max_seconds: Some(timing.slowest),
            spread: timing.spread(),
            solutions_per_second: count as f64 / timing.median,
            runs: run_seconds.len(),
            count: count.to_string(),
            engine: report.engine().to_string(),
            kernel: report.kernel().map(|kernel| kernel.to_string()),
            machine: machine.clone(),
            run_seconds,
            noisy: noise::in_timing(timing).is_some(),
        }
    };
    curve.timings.iter().zip(run_seconds).map(row).collect()
}

fn print(rows: &[ScalingRow], report: &Report, table: &mut TextTable) -> Outcome {
    // An interruption leaves the later thread counts one run short.
    let (first, last) = (&rows[0], &rows[rows.len() - 1]);
    let mut runs = plural(first.runs as u64, "run");
    if last.runs < first.runs {
        runs = format!("{} or {runs}", last.runs);
    }
    let work = describe(report.n(), report.engine(), report.kernel());
    table.text(&first.machine.heading())?;
    table.text(&format!("queens {VERSION}, {work}, median of {runs}"))?;
    table.text("\nthreads  median (s)  spread  speed-up  efficiency  solutions/s")?;
    for row in rows {
        let plain = format!(
            "{:>7}  {:>10.3}  {:>5.1}%  {:>8.2}  {:>9.0}%  {:>11.3e}",
            row.threads,
            row.median_seconds,
            100.0 * row.spread,
            row.speedup,
            100.0 * row.efficiency,
            row.solutions_per_second
        );
        table.row(&plain, row)?;
    }
    Ok(())
}

/// Says what makes the figures mean less than they seem to. One count has `units` units of work.
fn warn(curve: &Curve, rows: &[ScalingRow], units: u64) {
    let warning = |text: &str| note(format!("warning: {text}"));
    if rows.iter().any(|row| row.median_seconds < SHORT_SECONDS) {
        warning(&format!(
            "runs under {SHORT_SECONDS} s are too short to mean much; use a larger N"
        ));
    }
    let reasons: Vec<String> = curve.timings.iter().filter_map(noise::in_timing).collect();
    if !reasons.is_empty() {
        warning(&format!(
            "these times are too noisy to quote: {}; stop other work, and run it again",
            reasons.join("; ")
        ));
    }
    if rows.iter().any(|row| row.runs < FEWEST_RUNS) {
        warning(&format!("fewer than {FEWEST_RUNS} runs say little about the noise"));
    }
    if rows.iter().any(|row| row.threads > row.machine.cores) {
        warning("there are more threads than cores");
    }
    let most_threads = curve.most_threads() as u64;
    if most_threads > 1 && units < UNITS_FOR_A_THREAD * most_threads {
        warning(&format!(
            "this size has only {}, too few to keep every thread busy; use a larger N, or --score",
            plural(units, "unit")
        ));
    }
}
