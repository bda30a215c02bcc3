//! `queens merge`

use super::heat_map;
use super::history::{self, progress};
use super::question::checkpoints_to_read;
use super::totals::Printer;
use crate::failure::{Failure, Outcome};
use crate::human;
use crate::options::TableFormat;
use crate::output::Output;
use crate::stderr::note;
use queens::Report;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  queens merge q26\n  queens merge q26/shard-*.journal")]
pub struct MergeArgs {
    /// The checkpoints of one run, or folders that hold them at any depth; - reads standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// How to print the count
    #[arg(long, value_enum, default_value = "plain")]
    format: TableFormat,

    /// Draw the counts of a run by square as a heat map, in SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Print the time of all shards together on standard error
    #[arg(long)]
    time: bool,
}

pub fn run(args: &MergeArgs, quiet: bool, out: &Output) -> Outcome {
    args.plot.as_deref().map(heat_map::check_path).transpose()?;
    let report = queens::inspect(checkpoints_to_read(&args.files))?;
    history::note_flaws(&report);
    let faults = history::faults(&report);
    if !faults.is_empty() {
        return Err(Failure::Check(faults.join("\n")));
    }
    if !quiet && (args.format != TableFormat::Json || report.total().is_none()) {
        let lines = [progress::lines(&report), history::lines(&report)].concat();
        for (label, text) in lines.into_iter().chain(symmetry(&report)) {
            note(format!("{label}: {text}"));
        }
    }
    if report.total().is_none() {
        return Err(missing_work(&report));
    }
    args.plot.as_deref().map(|path| heat_map::save(path, &report)).transpose()?;
    let mut printer = Printer::new(out, args.format).with_json_fields(history::fields(&report));
    printer.total(&report, false)?;
    if args.time {
        let (wall, core) = (report.elapsed().as_secs_f64(), report.core_time().as_secs_f64());
        note(format!("n = {}: {wall:.3} s in all shards, {core:.3} s of core time", report.n()));
    }
    printer.finish()
}

/// The counts behind one up to symmetry, which is all that plain output has room for.
fn symmetry(report: &Report) -> Option<(&'static str, String)> {
    let (all, half, quarter) = (report.total()?, report.half_turn()?, report.quarter_turn()?);
    Some(("total", format!("{all}; a half turn fixes {half}, and a quarter turn {quarter}")))
}

/// The failure of a run that is not finished. It ends with the shards, for scripts to read.
fn missing_work(report: &Report) -> Failure {
    // A shard that was run without these options is unfinished too, so they are named.
    let options = [("recount", " --double-check"), ("half-turn", " --unique")];
    let options = options.iter().filter(|(pass, _)| report.passes().any(|name| name == *pass));
    let options: String = options.map(|&(_, option)| option).collect();
    Failure::Check(format!(
        "work is missing, so there is no total yet: {} done, and a count with --skip does the rest; \
         of {}{}{options}, these are unfinished: {}",
        progress::units_of(report.units_done(), report.units()),
        human::plural(report.shards().into(), "shard"),
        if options.is_empty() { "" } else { " with" },
        human::ranges(report.unfinished_shards())
    ))
}
