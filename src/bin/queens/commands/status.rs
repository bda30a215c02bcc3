//! `queens status`

use super::history::{self, faults_and_mismatches, progress};
use super::question::checkpoints_to_read;
use crate::failure::{Failure, Outcome};
use crate::human::{duration, plural, ranges};
use crate::options::ReportFormat;
use crate::output::Output;
use crate::state_folder;
use crate::stderr::note;
use queens::{Error, Report};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  queens status\n  queens status q26\n  queens status q26/shard-*.journal"
)]
pub struct StatusArgs {
    /// The checkpoints of one run, or folders that hold them at any depth; they may still be being
    /// written [default: each checkpoint that a long count has kept unasked]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// How to print the status
    #[arg(long, value_enum, default_value = "plain")]
    format: ReportFormat,
}

pub fn run(args: &StatusArgs, out: &Output) -> Outcome {
    if args.files.is_empty() {
        return list_automatic_checkpoints(args.format, out);
    }
    let report = match queens::inspect(checkpoints_to_read(&args.files)) {
        Err(Error::NothingRecorded(path)) => return print_unbegun(&path, args.format, out),
        report => report?,
    };
    history::note_flaws(&report);
    if args.format == ReportFormat::Json {
        out.line(fields(&report))?;
    } else {
        out.labelled_lines(lines(&report))?;
    }
    match report.units_disputed() {
        0 => Ok(()),
        units => Err(Failure::Check(format!("the records of {} disagree", plural(units, "unit")))),
    }
}

/// Until a journal has its header, not even the size of the run is known.
fn print_unbegun(path: &Path, format: ReportFormat, out: &Output) -> Outcome {
    match format {
        ReportFormat::Json => out.line(json!({"finished": false, "units_done": 0})),
        ReportFormat::Plain => out.labelled_lines(vec![(
            "done",
            format!("nothing in {} yet; if a run writes there, it has just begun", path.display()),
        )]),
    }
}

/// Each is a run of its own.
fn list_automatic_checkpoints(format: ReportFormat, out: &Output) -> Outcome {
    let paths = state_folder::checkpoints();
    if paths.is_empty() {
        note("no count has left a checkpoint to resume; to see one that you named, give its path");
    }
    for path in paths {
        let file = path.display().to_string();
        match queens::inspect([&path]).inspect(history::note_flaws) {
            Ok(report) if format == ReportFormat::Json => {
                let mut fields = fields(&report);
                fields["file"] = file.into();
                out.line(fields)?;
            }
            Ok(report) => {
                out.labelled_lines([vec![("file", file)], lines(&report)].concat())?;
                out.line("")?;
            }
            Err(_) => note(format!("warning: {file} cannot be read as a checkpoint")),
        }
    }
    Ok(())
}

fn fields(report: &Report) -> Value {
    let mut fields = json!({
        "n": report.n(),
        "engine": report.engine().to_string(),
        "finished": report.units_done() == report.units(),
        "units": report.units(),
        "units_done": report.units_done(),
        "shards": report.shards(),
        "unfinished_shards": ranges(report.unfinished_shards()),
        "core_seconds": report.core_time().as_secs_f64(),
        "damaged_records": report.damaged_records(),
        "core_seconds_left": report.core_time_left().map(|time| time.as_secs_f64()),
        "passes": report.passes().collect::<Vec<_>>(),
        "faults": faults_and_mismatches(report),
    });
    for (key, value) in history::fields(report).into_iter().chain(progress::fields(report)) {
        fields[key] = value;
    }
    fields
}

fn lines(report: &Report) -> Vec<(&'static str, String)> {
    let (n, engine, shards) = (report.n(), report.engine(), report.shards());
    let (done, units) = (report.units_done(), report.units());
    let left = match report.core_time_left() {
        _ if done == units => "none".into(),
        Some(time) => format!("about {} of core time", duration(time)),
        None => "unknown until a unit is finished".into(),
    };
    let board = if report.is_for_empty_board() { "" } else { " with given or blocked squares" };
    let mut lines = vec![
        ("run", format!("n = {n}{board}, {engine} engine, {}", plural(shards.into(), "shard"))),
        ("passes", report.passes().collect::<Vec<_>>().join(", ")),
        ("done", progress::units_of(done, units)),
    ];
    lines.extend(progress::lines(report));
    lines.extend([("core time", duration(report.core_time())), ("time left", left)]);
    lines.extend(history::lines(report));
    let here = report.sittings().iter().find(|sitting| sitting.is_on_this_machine());
    lines.extend(here.map(|sitting| ("this host", sitting.host().into())));
    lines.extend(faults_and_mismatches(report).into_iter().map(|fault| ("fault", fault)));
    lines.push(("unfinished", progress::shard_list(report.unfinished_shards())));
    lines
}
