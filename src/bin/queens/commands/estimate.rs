//! `queens estimate`

use super::memory::Memory;
use crate::failure::Outcome;
use crate::human::{duration, plural};
use crate::options::{KernelChoice, ReportFormat, Threads, number};
use crate::output::Output;
use crate::sizes::MAX_COUNT;
use crate::stderr::note;
use queens::{Counter, Kernel};
use serde_json::json;
use std::io::IsTerminal;
use std::time::Duration;

const SAMPLES: usize = 64;
/// Smaller sizes are sampled in under half a second.
const SLOW_FROM: usize = 19;
const TIME_LIMIT: Duration = Duration::from_secs(45);

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  queens estimate 24\n  queens estimate 28 --cores 128")]
pub struct Args {
    /// The size of the board, from 0 to 32
    #[arg(value_name = "N", allow_negative_numbers = true, value_parser = |text: &str| number(text, 0, MAX_COUNT))]
    n: usize,

    /// The cores to give the wall time for [default: as many as the threads]
    #[arg(long, value_name = "C", value_parser = |text: &str| number(text, 1, 100_000_000))]
    cores: Option<usize>,

    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    kernel: KernelChoice,

    /// How to print the estimate
    #[arg(long, value_enum, default_value = "plain")]
    format: ReportFormat,
}

pub fn run(args: &Args, quiet: bool, out: &Output) -> Outcome {
    let threads = args.threads.resolve()?;
    let kernel = match args.kernel.kernel {
        Kernel::Auto => Kernel::available()[0],
        kernel => kernel,
    };
    if args.n >= SLOW_FROM && !quiet && std::io::stderr().is_terminal() {
        note("Timing a sample, for up to a minute...");
    }
    let mut counter = Counter::new(args.n).kernel(kernel).threads(threads);
    if let Some(bytes) = args.memory.bytes {
        counter = counter.memory(bytes);
    }
    let estimate = counter.estimate(SAMPLES, TIME_LIMIT)?;
    let cores = args.cores.unwrap_or(threads);
    if args.format == ReportFormat::Json {
        return out.line(json!({
            "n": args.n,
            "core_seconds": estimate.core_time().as_secs_f64(),
            "margin": estimate.margin(),
            "cores": cores,
            "wall_seconds": estimate.wall_time(cores).as_secs_f64(),
            "bytes_per_thread": estimate.bytes_per_thread(),
            "kernel": kernel.to_string(),
            "samples": estimate.samples(),
        }));
    }
    let (samples, margin) = (plural(estimate.samples() as u64, "unit"), 100.0 * estimate.margin());
    out.line(format!("n = {}, projected from {samples} with the {kernel} kernel", args.n))?;
    out.line(format!("core time: {} ± {margin:.0}%", duration(estimate.core_time())))?;
    out.line(format!(
        "wall time: {} on {}",
        duration(estimate.wall_time(cores)),
        plural(cores as u64, "core")
    ))?;
    out.line(format!("memory:    {} MiB a thread", estimate.bytes_per_thread().div_ceil(1 << 20)))
}
