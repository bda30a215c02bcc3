//! `queens estimate`

use super::history::progress::shard_list;
use super::question::{PassOptions, QuestionOptions};
use crate::failure::Outcome;
use crate::human::{duration, plural, ranges};
use crate::meter::note_all;
use crate::options::{ReportFormat, number};
use crate::output::Output;
use crate::sizes::size_to_count;
use crate::stderr::note;
use queens::{Counter, DryRun};
use serde_json::json;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

const SAMPLES: usize = 64;
/// Smaller sizes are sampled in under half a second.
const SLOW_FROM: usize = 19;
const TIME_LIMIT: Duration = Duration::from_secs(45);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens estimate 24
  queens estimate 28 --cores 128 --double-check
  queens estimate 23 --by-first-row
  queens estimate 30 --dry-run --skip q30 --shards 1000")]
pub struct EstimateArgs {
    /// The size of the board, from 0 to 32
    #[arg(value_name = "N", required_unless_present = "board", allow_negative_numbers = true)]
    #[arg(value_parser = size_to_count)]
    n: Option<usize>,

    /// The cores to give the wall time for [default: as many as the threads]
    #[arg(long, value_name = "C", conflicts_with = "dry_run")]
    #[arg(value_parser = |text: &str| number(text, 1, 100_000_000))]
    cores: Option<usize>,

    #[command(flatten)]
    question: QuestionOptions,

    #[command(flatten, next_help_heading = None::<&str>)]
    passes: PassOptions,

    /// Time nothing; give only the engine, the units and the memory
    #[arg(long)]
    dry_run: bool,

    /// With --dry-run: say how many units these checkpoints, or folders of them, leave to do
    #[arg(long, value_name = "PATH", requires = "dry_run")]
    skip: Vec<PathBuf>,

    /// With --dry-run: list those of M shards that have work to do
    #[arg(long, value_name = "M", requires = "dry_run")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    shards: Option<u32>,

    /// With --dry-run: print only a line for each unit that is left, with its number and its seconds
    /// by a rough model
    #[arg(long, requires = "dry_run", conflicts_with_all = ["shards", "format"])]
    list_units: bool,

    /// How to print the estimate
    #[arg(long, value_enum, default_value = "plain")]
    format: ReportFormat,
}

pub fn run(args: &EstimateArgs, quiet: bool, out: &Output) -> Outcome {
    let skip = args.question.paths_to_skip(&args.skip)?;
    let board = args.question.board(args.n)?;
    let n = board.size();
    let counter = args.passes.add_to(args.question.counter(board));
    if args.dry_run {
        let dry_run = skip.into_iter().fold(counter, Counter::skip).dry_run()?;
        if args.list_units {
            return list_units(&dry_run, out);
        }
        return print_dry_run(args, n, &dry_run, out);
    }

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
            "bus_bytes": estimate.bus_bytes(),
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
    out.line(format!("memory:    {} MiB a thread", mebibytes(estimate.bytes_per_thread())))?;
    if let Some(bytes) = estimate.bus_bytes() {
        let rate = |time: Duration| bytes / time.as_secs_f64() / 1e9;
        out.line(format!(
            "bandwidth: {:.1} GB/s of memory for that wall time, or {:.1} for each core",
            rate(estimate.wall_time(cores)),
            rate(estimate.core_time())
        ))?;
    }
    Ok(())
}

fn list_units(dry_run: &DryRun, out: &Output) -> Outcome {
    dry_run.missing_units().try_for_each(|(number, time)| {
        out.with(|buffer| buffer.extend(format!("{number} {:.6}\n", time.as_secs_f64()).bytes()))
    })
}

/// In plain text each line has a label and one value, so that scripts can read it too.
fn print_dry_run(args: &EstimateArgs, n: usize, dry_run: &DryRun, out: &Output) -> Outcome {
    let settings = dry_run.settings();
    note_all(settings.notes());
    let kernel = settings.kernel().map(|kernel| kernel.to_string());
    let passes: Vec<&str> = dry_run.passes().collect();
    let unfinished = args.shards.map(|shards| dry_run.unfinished_shards(shards)).transpose()?;

    if args.format == ReportFormat::Json {
        let mut fields = json!({
            "n": n,
            "engine": settings.engine().to_string(),
            "kernel": kernel,
            "passes": passes,
            "units": dry_run.units(),
            "units_left": dry_run.units_left(),
            "threads": settings.threads(),
            "least_bytes_per_thread": dry_run.least_bytes_per_thread(),
            "bytes_per_thread": dry_run.bytes_per_thread(),
        });
        if let Some(unfinished) = unfinished {
            fields["shards"] = args.shards.into();
            fields["unfinished_shards"] = ranges(&unfinished).into();
        }
        return out.line(fields);
    }

    let [least, most] =
        [dry_run.least_bytes_per_thread(), dry_run.bytes_per_thread()].map(mebibytes);
    let mut lines = vec![
        ("n", n.to_string()),
        ("engine", settings.engine().to_string()),
        ("kernel", kernel.unwrap_or("none".into())),
        ("passes", passes.join(", ")),
        ("units", dry_run.units().to_string()),
        ("units left", dry_run.units_left().to_string()),
        ("threads", settings.threads().to_string()),
        ("memory", format!("{least} to {most} MiB a thread")),
    ];
    lines.extend(unfinished.map(|shards| ("unfinished", shard_list(&shards))));
    out.labelled_lines(lines)
}

fn mebibytes(bytes: usize) -> usize {
    bytes.div_ceil(1 << 20)
}
