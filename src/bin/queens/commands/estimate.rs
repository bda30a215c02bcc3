//! `queens estimate`

use super::question::Question;
use crate::failure::Outcome;
use crate::human::{duration, plural};
use crate::meter::note_all;
use crate::options::{ReportFormat, number};
use crate::output::Output;
use crate::sizes::{MAX_COUNT, MAX_LIST};
use crate::stderr::note;
use serde_json::json;
use std::io::IsTerminal;
use std::time::Duration;

const SAMPLES: usize = 64;
/// Smaller sizes are sampled in under half a second.
const SLOW_FROM: usize = 19;
const TIME_LIMIT: Duration = Duration::from_secs(45);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens estimate 24
  queens estimate 28 --cores 128
  queens estimate 23 --by-first-row")]
pub struct Args {
    /// The size of the board, from 0 to 32
    #[arg(value_name = "N", required_unless_present = "board", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| number(text, 0, MAX_LIST).or_else(|_| number(text, 0, MAX_COUNT)))]
    n: Option<usize>,

    /// The cores to give the wall time for [default: as many as the threads]
    #[arg(long, value_name = "C", value_parser = |text: &str| number(text, 1, 100_000_000))]
    cores: Option<usize>,

    #[command(flatten)]
    question: Question,

    /// How to print the estimate
    #[arg(long, value_enum, default_value = "plain")]
    format: ReportFormat,
}

pub fn run(args: &Args, quiet: bool, out: &Output) -> Outcome {
    let board = args.question.constraints.board(args.n)?;
    let (n, counter) = (board.size(), args.question.counter(board));
    let settings = counter.validate()?;
    note_all(settings.notes());
    if n >= SLOW_FROM && !quiet && std::io::stderr().is_terminal() {
        note("Timing a sample, for up to a minute...");
    }
    let estimate = counter.estimate(SAMPLES, TIME_LIMIT)?;
    let (engine, kernel) = (settings.engine(), settings.kernel());
    let cores = args.cores.unwrap_or(settings.threads());
    if args.format == ReportFormat::Json {
        return out.line(json!({
            "n": n,
            "core_seconds": estimate.core_time().as_secs_f64(),
            "margin": estimate.margin(),
            "cores": cores,
            "wall_seconds": estimate.wall_time(cores).as_secs_f64(),
            "bytes_per_thread": estimate.bytes_per_thread(),
            "kernel": kernel.map(|kernel| kernel.to_string()),
            "samples": estimate.samples(),
            "engine": engine.to_string(),
        }));
    }
    let (samples, margin) = (plural(estimate.samples() as u64, "unit"), 100.0 * estimate.margin());
    let kernel = kernel.map_or(String::new(), |kernel| format!(" with the {kernel} kernel"));
    out.line(format!("n = {n}, projected from {samples}{kernel} ({engine} engine)"))?;
    out.line(format!("core time: {} ± {margin:.0}%", duration(estimate.core_time())))?;
    out.line(format!(
        "wall time: {} on {}",
        duration(estimate.wall_time(cores)),
        plural(cores as u64, "core")
    ))?;
    out.line(format!("memory:    {} MiB a thread", estimate.bytes_per_thread().div_ceil(1 << 20)))
}
