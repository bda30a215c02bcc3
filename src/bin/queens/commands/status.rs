//! `queens status`

use crate::failure::Outcome;
use crate::human;
use crate::meter::note_damage;
use crate::options::ReportFormat;
use crate::output::Output;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  queens status q26/shard-*.journal")]
pub struct Args {
    /// The checkpoints of one run; they may still be being written
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// How to print the status
    #[arg(long, value_enum, default_value = "plain")]
    format: ReportFormat,
}

pub fn run(args: &Args, out: &Output) -> Outcome {
    let report = queens::merge(&args.files)?;
    note_damage(report.damaged_records());
    let (n, engine, shards) = (report.n(), report.engine(), report.shards());
    let (done, units) = (report.units_done(), report.units());
    let unfinished = human::ranges(report.unfinished_shards());
    if args.format == ReportFormat::Json {
        return out.line(json!({
            "n": n,
            "engine": engine.to_string(),
            "finished": done == units,
            "units": units,
            "units_done": done,
            "shards": shards,
            "unfinished_shards": unfinished,
            "core_seconds": report.core_time().as_secs_f64(),
            "damaged_records": report.damaged_records(),
        }));
    }
    // Rounded down, so that 100% means finished.
    let tenths = (1000 * u128::from(done)).checked_div(units.into()).unwrap_or(1000);
    out.line(format!(
        "run:        n = {n}, {engine} engine, {}",
        human::plural(shards.into(), "shard")
    ))?;
    out.line(format!(
        "done:       {done} of {} ({}.{}%)",
        human::plural(units, "unit"),
        tenths / 10,
        tenths % 10
    ))?;
    out.line(format!("core time:  {}", human::duration(report.core_time())))?;
    out.line(format!("unfinished: {}", if unfinished.is_empty() { "none" } else { &unfinished }))
}
