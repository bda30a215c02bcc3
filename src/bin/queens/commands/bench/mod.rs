//! `queens bench`

mod machine;
mod plot;
mod results;

use crate::failure::{Failure, Outcome};
use crate::meter::Meter;
use crate::options::{
    EngineChoice, KernelChoice, TableFormat, default_threads, number, thread_count,
};
use crate::output::Output;
use crate::published;
use crate::sizes::MAX_COUNT;
use crate::stderr::note;
use machine::Machine;
use queens::{Counter, Engine, Report};
use results::{Results, Timing};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// What a benchmark of unstated size should take in all.
const TARGET_SECONDS: f64 = 30.0;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens bench
  queens bench 21 --threads 1,2,8 --runs 5 --format csv
  queens bench --plot scaling.svg")]
pub struct Args {
    /// The size of the board [default: one that takes about half a minute in all]
    #[arg(value_name = "N", allow_negative_numbers = true, value_parser = |text: &str| number(text, 0, MAX_COUNT))]
    n: Option<usize>,

    /// The thread counts to time [default: 1, 2, 4, ... up to every core]
    #[arg(short, long, value_name = "T,T,...", value_delimiter = ',', value_parser = thread_count)]
    threads: Vec<usize>,

    /// How often to time each thread count
    #[arg(long, value_name = "R", default_value_t = 3, value_parser = |text: &str| number(text, 1, 1000))]
    runs: usize,

    #[command(flatten)]
    engine: EngineChoice,
    #[command(flatten)]
    kernel: KernelChoice,

    /// How to print the table
    #[arg(long, value_enum, default_value = "plain")]
    format: TableFormat,

    /// Draw the scaling curve in an SVG file
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

impl Args {
    fn counter(&self, n: usize, threads: usize) -> Counter<'static> {
        Counter::new(n).engine(self.engine.engine).kernel(self.kernel.kernel).threads(threads)
    }

    /// In ascending order.
    fn thread_counts(&self) -> Outcome<Vec<usize>> {
        let mut counts = self.threads.clone();
        if counts.is_empty() {
            let most = if self.engine.engine == Engine::Reference { 1 } else { default_threads()? };
            counts.extend((0..=most.ilog2()).map(|power| 1 << power).chain([most]));
        }
        counts.sort_unstable();
        counts.dedup();
        Ok(counts)
    }
}

pub fn run(args: &Args, quiet: bool, out: &Output) -> Outcome {
    let thread_counts = args.thread_counts()?;
    let most = thread_counts[thread_counts.len() - 1];
    // Both the options and the plot's place are tried before any time is spent.
    args.counter(0, most).run()?;
    if let Some(path) = &args.plot {
        File::options().append(true).create(true).open(path).map_err(plot_failure(path))?;
    }
    let (machine, meter) = (Machine::detect(), Meter::new(quiet)?);
    let n = args.n.map_or_else(|| choose_size(args, &thread_counts, machine.cores), Ok)?;

    let warm_up = meter.run("warm-up", args.counter(n, most))?;
    let expected = published::ALL.get(n).or(warm_up.total());
    check(&warm_up, expected)?;
    let mut seconds = vec![Vec::new(); thread_counts.len()];
    // Thread counts take turns, so that a drift in the machine's speed falls on all alike.
    for run in 1..=args.runs {
        for (&threads, seconds) in thread_counts.iter().zip(&mut seconds) {
            let label = format!("run {run} of {}, -t {threads}", args.runs);
            let start = Instant::now();
            let report = meter.run(&label, args.counter(n, threads))?;
            seconds.push(start.elapsed().as_secs_f64());
            check(&report, expected)?;
        }
    }

    let timings = thread_counts
        .into_iter()
        .zip(seconds)
        .map(|(threads, seconds)| Timing::new(threads, seconds));
    let results = Results { machine, report: warm_up, runs: args.runs, timings: timings.collect() };
    results.print(args.format, out)?;
    for warning in results.warnings() {
        note(format!("warning: {warning}"));
    }
    match &args.plot {
        Some(path) => std::fs::write(path, plot::draw(&results)).map_err(plot_failure(path)),
        None => Ok(()),
    }
}

fn plot_failure(path: &Path) -> impl Fn(std::io::Error) -> Failure {
    move |error| Failure::Input(format!("cannot write the plot to {}: {error}", path.display()))
}

fn check(report: &Report, expected: Option<u128>) -> Outcome {
    if report.total() == expected {
        return Ok(());
    }
    let (n, found, expected) =
        (report.n(), report.total().unwrap_or_default(), expected.unwrap_or_default());
    Err(Failure::Check(format!(
        "n = {n} gave {found} and not {expected}: this machine does not compute reliably"
    )))
}

/// The size whose benchmark comes nearest to the target, by ratio.
fn choose_size(args: &Args, thread_counts: &[usize], cores: usize) -> Outcome<usize> {
    let shares: Vec<f64> =
        thread_counts.iter().map(|&threads| 1.0 / threads.min(cores) as f64).collect();
    let counts_in_all = args.runs as f64 * shares.iter().sum::<f64>() + shares[shares.len() - 1];
    let parity = matches!(args.engine.engine, Engine::Auto | Engine::Parity);
    let (mut n, mut previous) = (8, 0.0);
    loop {
        let counter = args.counter(n + 1, 1);
        let core_seconds = if parity {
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
            return Ok(n);
        }
        (n, previous) = (n + 1, seconds);
    }
}
