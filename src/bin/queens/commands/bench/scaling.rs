//! One count on more and more threads.

use super::curve::{Curve, Timing};
use super::record::{Record, VERSION};
use super::table::Table;
use super::workload::{Workload, check, describe};
use crate::failure::{Failure, Outcome};
use crate::human::plural;
use crate::meter::Meter;
use crate::published;
use crate::sizes::MAX_COUNT;
use crate::stderr::note;
use queens::{Engine, Report};
use serde_json::json;
use std::time::{Duration, Instant};

/// What a benchmark of unstated size should take in all.
const TARGET_SECONDS: f64 = 30.0;
/// Below this, starting threads and waiting for the last unit weigh on the result.
const SHORT_SECONDS: f64 = 0.5;
const NOISY_SPREAD: f64 = 0.1;

pub struct Scaling {
    pub workload: Workload,
    /// In ascending order.
    pub thread_counts: Vec<usize>,
    pub runs: usize,
}

impl Scaling {
    /// Prints the runs that finish, even if a signal stops the rest.
    pub fn run(&self, record: &Record, meter: &Meter, table: &mut Table) -> Outcome<Option<Curve>> {
        let most = self.thread_counts[self.thread_counts.len() - 1];
        let warm_up = meter.run("warm-up", self.workload.counter(most, 0))?;
        let expected = published::ALL.get(warm_up.n()).or(warm_up.total()).unwrap_or_default();
        check(&warm_up, expected)?;
        let mut seconds = vec![Vec::new(); self.thread_counts.len()];
        // Thread counts take turns, so that a drift in the machine's speed falls on all alike.
        'runs: for run in 1..=self.runs {
            for (&threads, seconds) in self.thread_counts.iter().zip(&mut seconds) {
                let (label, start) =
                    (format!("run {run} of {}, -t {threads}", self.runs), Instant::now());
                match meter.run(&label, self.workload.counter(threads, 0)) {
                    Err(Failure::Interrupted { .. }) => break 'runs,
                    report => check(&report?, expected)?,
                }
                seconds.push(start.elapsed().as_secs_f64());
            }
        }
        let timings =
            self.thread_counts.iter().zip(&seconds).map_while(|(&t, runs)| Timing::new(t, runs));
        let timings: Vec<Timing> = timings.collect();
        let Some(last) = timings.len().checked_sub(1) else { return Ok(None) };

        let work = describe(warm_up.n(), warm_up.engine(), warm_up.kernel());
        let (fewest_runs, most_runs) =
            (seconds[last].len(), plural(seconds[0].len() as u64, "run"));
        let runs = if fewest_runs < seconds[0].len() {
            format!("{fewest_runs} or {most_runs}")
        } else {
            most_runs
        };
        let heading = [record.heading(), format!("queens {VERSION}, {work}, median of {runs}")];
        let curve = Curve { heading, timings };
        print(&curve, &seconds, &warm_up, record, table)?;
        for warning in warnings(&curve, fewest_runs, &warm_up, record.cores) {
            note(format!("warning: {warning}"));
        }
        Ok(Some(curve))
    }

    /// Sets the size whose benchmark comes nearest to the target, by ratio.
    pub fn choose_size(&mut self, cores: usize) -> Outcome {
        let shares = Vec::from_iter(
            self.thread_counts.iter().map(|&threads| 1.0 / threads.min(cores) as f64),
        );
        let counts_in_all =
            self.runs as f64 * shares.iter().sum::<f64>() + shares[shares.len() - 1];
        let (mut n, mut previous) = (8, 0.0);
        loop {
            let counter = Workload { n: n + 1, ..self.workload.clone() }.counter(1, 0);
            let core_seconds =
                if !matches!(self.workload.engine, Engine::Backtrack | Engine::Reference) {
                    counter.estimate(4, Duration::from_millis(300))?.core_time().as_secs_f64()
                } else if previous < 0.1 * counts_in_all {
                    counter.run()?.core_time().as_secs_f64()
                } else {
                    // Backtracking grows about sevenfold with each size.
                    7.0 * previous / counts_in_all
                };
            let seconds = core_seconds * counts_in_all;
            if seconds * previous > TARGET_SECONDS.powi(2) || n == MAX_COUNT - 1 {
                note(format!("Using n = {n}, which should take about {previous:.0} s in all."));
                self.workload.n = n;
                return Ok(());
            }
            (n, previous) = (n + 1, seconds);
        }
    }
}

fn print(
    curve: &Curve,
    seconds: &[Vec<f64>],
    report: &Report,
    record: &Record,
    table: &mut Table,
) -> Outcome {
    table.text(&curve.heading.join("\n"))?;
    table.text("\nthreads  median (s)  spread  speed-up  efficiency  solutions/s")?;
    let count = report.total().unwrap_or_default();
    for (timing, seconds) in curve.timings.iter().zip(seconds) {
        let &Timing { threads, median, .. } = timing;
        let (speedup, rate) = (curve.speedup(median), count as f64 / median);
        let efficiency = speedup * curve.fewest_threads() as f64 / threads as f64;
        let mut fields = record.add_to(json!({
            "n": report.n(),
            "threads": threads,
            "median_seconds": median,
            "speedup": speedup,
            "efficiency": efficiency,
            "min_seconds": timing.fastest,
            "max_seconds": timing.slowest,
            "spread": timing.spread(),
            "solutions_per_second": rate,
            "runs": seconds.len(),
            "count": count.to_string(),
            "engine": report.engine().to_string(),
            "kernel": report.kernel().map(|kernel| kernel.to_string()),
        }));
        fields["run_seconds"] = json!(seconds);
        let plain = format!(
            "{threads:>7}  {median:>10.3}  {:>5.1}%  {speedup:>8.2}  {:>9.0}%  {rate:>11.3e}",
            100.0 * timing.spread(),
            100.0 * efficiency
        );
        table.row(&plain, &fields)?;
    }
    Ok(())
}

fn warnings(curve: &Curve, runs: usize, report: &Report, cores: usize) -> Vec<String> {
    let any = |is_so: &dyn Fn(&Timing) -> bool| curve.timings.iter().any(is_so);
    let (percent, units) = (100.0 * NOISY_SPREAD, plural(report.units(), "unit"));
    let warnings = [
        (
            any(&|timing| timing.median < SHORT_SECONDS),
            format!("runs under {SHORT_SECONDS} s are too short to mean much; use a larger N"),
        ),
        (
            any(&|timing| timing.spread() > NOISY_SPREAD),
            format!(
                "the runs are noisy, with a spread over {percent}%; stop other work, or use more --runs"
            ),
        ),
        (runs < 3, "fewer than 3 runs say little about the noise".into()),
        (any(&|timing| timing.threads > cores), "there are more threads than cores".into()),
        (
            any(&|timing| timing.threads > 1 && 4 * timing.threads as u64 > report.units()),
            format!(
                "this size has only {units}, too few to keep every thread busy; use a larger N, or --score"
            ),
        ),
    ];
    warnings.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
}
