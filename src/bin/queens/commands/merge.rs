//! `queens merge`

use super::totals::Printer;
use crate::failure::{Failure, Outcome};
use crate::human;
use crate::meter::note_damage;
use crate::options::TableFormat;
use crate::output::Output;
use crate::stderr::note;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  queens merge q26/shard-*.journal")]
pub struct Args {
    /// The checkpoints of one run
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// How to print the count
    #[arg(long, value_enum, default_value = "plain")]
    format: TableFormat,

    /// Print the time of all shards together on standard error
    #[arg(long)]
    time: bool,
}

pub fn run(args: &Args, out: &Output) -> Outcome {
    let report = queens::merge(&args.files)?;
    note_damage(report.damaged_records());
    if report.total().is_none() {
        return Err(Failure::Check(format!(
            "work is missing, so there is no total yet; of {}, these are unfinished: {}",
            human::plural(report.shards().into(), "shard"),
            human::ranges(report.unfinished_shards())
        )));
    }
    let mut printer = Printer::new(out, args.format);
    printer.total(&report, false)?;
    if args.time {
        let (wall, core) = (report.elapsed().as_secs_f64(), report.core_time().as_secs_f64());
        note(format!("n = {}: {wall:.3} s in all shards, {core:.3} s of core time", report.n()));
    }
    printer.finish()
}
