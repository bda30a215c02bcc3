//! `queens bench`: its options, and the choice among its four jobs.
//!
//! | Layer | Files |
//! |---|---|
//! | The four jobs | `score` with `classic`, `burn_in`, `scaling`, `compare` |
//! | Running counts | `workload`, `load`, `pin` |
//! | What is printed and saved | `records`, `machine`, `table`, `saved` |
//! | What is made of it | `benchmark`, `curve`, `noise`, `plot` |

mod benchmark;
mod burn_in;
mod classic;
mod compare;
mod curve;
mod load;
mod machine;
mod noise;
mod pin;
mod plot;
mod records;
mod saved;
mod scaling;
mod score;
mod table;
mod workload;

use crate::failure::{Outcome, bad_input};
use crate::meter::{Meter, interruption};
use crate::options::{
    EngineChoice, KernelChoice, TableFormat, default_threads, duration, number, thread_count,
};
use crate::output::Output;
use crate::sizes::MAX_COUNT;
use crate::stderr::note;
use crate::{picture, published, signals};
use benchmark::Benchmark;
use load::Load;
use machine::Machine;
use pin::Processors;
use scaling::Scaling;
use std::path::PathBuf;
use std::time::Duration;
use table::TextTable;
use workload::Workload;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens bench --score --plot score.svg
  queens bench --duration 10m --pin --plot burn-in.svg
  queens bench --plot scaling.svg
  queens bench 21 --threads 1,2,8 --runs 5 --format json > this.json
  queens bench --compare this.json that.json --plot both.svg")]
pub struct BenchArgs {
    /// The size of the board [default: one that takes about half a minute in all; 18 for a burn-in]
    #[arg(value_name = "N", allow_negative_numbers = true, value_parser = |text: &str| number(text, 0, MAX_COUNT))]
    n: Option<usize>,

    /// Time two fixed workloads on one thread and on all, for figures to quote
    #[arg(long, conflicts_with_all = ["n", "runs", "engine", "duration"])]
    score: bool,

    /// Burn in: keep every thread counting for 90s, 10m or 2h, and check every result
    #[arg(long, value_name = "TIME", value_parser = duration, allow_hyphen_values = true, conflicts_with = "runs")]
    duration: Option<Duration>,

    /// Set saved JSON results side by side, each as a ratio to the first, and run nothing
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["n", "score", "duration", "threads", "runs", "pin", "engine", "kernel", "label"])]
    compare: Vec<PathBuf>,

    /// The thread counts to time, or the one for --score or --duration [default: 1, 2, 4, ... up to
    /// every core]
    #[arg(short, long, value_name = "T,T,...", value_delimiter = ',', value_parser = thread_count)]
    threads: Vec<usize>,

    /// How often to time each thread count
    #[arg(long, value_name = "R", default_value_t = 3, value_parser = |text: &str| number(text, 1, 1000))]
    runs: usize,

    /// A name for this machine, in the results, tables and pictures
    #[arg(long, value_name = "TEXT", value_parser = label)]
    label: Option<String>,

    /// Keep each thread on one logical core, of those that the process may use
    #[arg(long)]
    pin: bool,

    #[command(flatten)]
    engine: EngineChoice,
    #[command(flatten)]
    kernel: KernelChoice,

    /// How to print the table
    #[arg(long, value_enum, default_value = "plain")]
    format: TableFormat,

    /// Draw the score, the burn-in, the scaling or the comparison in an SVG file
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

fn label(text: &str) -> Result<String, &'static str> {
    let is_one_short_line =
        (1..=80).contains(&text.trim().chars().count()) && !text.contains(char::is_control);
    is_one_short_line.then(|| text.trim().into()).ok_or("expected one line of 1 to 80 characters")
}

impl BenchArgs {
    fn most_threads(&self) -> Outcome<usize> {
        Ok(if self.engine.engine.has_units() { default_threads()? } else { 1 })
    }

    /// Those that were asked for, or else the powers of two and the most. In ascending order.
    fn thread_counts(&self) -> Outcome<Vec<usize>> {
        let mut counts = self.threads.clone();
        if counts.is_empty() {
            let most = self.most_threads()?;
            counts.extend((0..=most.ilog2()).map(|power| 1 << power).chain([most]));
        }
        counts.sort_unstable();
        counts.dedup();
        Ok(counts)
    }

    fn one_thread_count(&self) -> Outcome<usize> {
        match self.threads[..] {
            [] => self.most_threads(),
            [threads] => Ok(threads),
            _ => bad_input("--score and --duration take one number of --threads, not a list"),
        }
    }
}

pub fn run(args: &BenchArgs, quiet: bool, out: &Output) -> Outcome {
    if let Some(path) = &args.plot {
        picture::check_path(path)?;
    }
    let mut table = TextTable::new(out, args.format);
    if !args.compare.is_empty() {
        return save_plot(args, &compare::run(&args.compare, &mut table)?);
    }
    let (meter, machine) = (Meter::new(quiet)?, Machine::this(args.pin, args.label.clone()));
    let workload = Workload {
        n: args.n.unwrap_or(score::SIZE),
        engine: if args.score { score::ENGINE } else { args.engine.engine },
        kernel: args.kernel.kernel,
        processors: args.pin.then(Processors::allowed).transpose()?,
    };
    if args.score {
        let score = score::run(workload, args.one_thread_count()?, &machine, quiet, &mut table)?;
        save_plot(args, Benchmark::of_score(&score).ok().as_slice())?;
    } else if let Some(length) = args.duration {
        let Some(expected) = published::ALL.get(workload.n) else {
            return bad_input("a burn-in needs a size with a published count; leave N out");
        };
        let load = Load::new(workload, expected, args.one_thread_count()?, machine.cores)?;
        let burn_in = burn_in::run(&load, length, &machine, &mut table)?;
        let benchmark = Benchmark::of_burn_in(&burn_in.summary, &burn_in.lines).ok();
        // The picture shows what led up to a wrong result. That result is the failure to report.
        let saved = save_plot(args, benchmark.as_slice());
        burn_in.verdict().and(saved)?;
    } else {
        let mut scaling =
            Scaling { workload, thread_counts: args.thread_counts()?, runs: args.runs };
        // Every thread count is validated before any time is spent.
        for &threads in &scaling.thread_counts {
            scaling.workload.counter(threads, 0).validate()?;
        }
        if args.n.is_none() {
            scaling.choose_size(machine.cores)?;
        }
        save_plot(args, scaling.run(&machine, &meter, &mut table)?.as_slice())?;
    }
    match signals::arrived() {
        Some(_) => Err(interruption("interrupted; only the runs that finished are shown".into())),
        None => Ok(()),
    }
}

/// Draws the picture, if one was asked for. A run that ended too early has no benchmark to draw.
fn save_plot(args: &BenchArgs, benchmarks: &[Benchmark]) -> Outcome {
    match &args.plot {
        None => Ok(()),
        Some(path) if benchmarks.is_empty() => {
            note(format!("note: too few runs finished to draw {}", path.display()));
            Ok(())
        }
        Some(path) => picture::save(path, &plot::draw(benchmarks)),
    }
}
