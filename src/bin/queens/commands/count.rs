//! `queens count`

use super::heat_map;
use super::history::faults_and_mismatches;
use super::question::{PassOptions, QuestionOptions, is_dash};
use super::totals::{Printer, fields};
use crate::failure::{Failure, Outcome, bad_input};
use crate::human;
use crate::meter::{Advice, Meter};
use crate::options::TableFormat;
use crate::output::{self, Output};
use crate::published;
use crate::sizes::Sizes;
use crate::state_folder;
use crate::stderr::note;
use queens::{Board, Counter, Report};
use std::path::PathBuf;
use std::time::Duration;

/// A count that has run this long keeps a checkpoint unasked.
const CHECKPOINT_AFTER: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens 18
  queens count 4..12 --unique
  queens count 8 --place b4,d5
  queens count 12 --by-square --plot q12.svg
  queens count 24 --checkpoint q24.journal
  queens count 26 --shard 3/100 --checkpoint shard-3.journal
  cat q26/* | ssh node7 queens 26 --shard 3/100 --skip - --checkpoint - >from-node7")]
pub struct CountArgs {
    /// The size of the board, from 0 to 32, or an inclusive range A..B
    #[arg(value_name = "N", required_unless_present = "board", allow_negative_numbers = true)]
    #[arg(value_parser = Sizes::parse_for_count)]
    sizes: Option<Sizes>,

    #[command(flatten)]
    question: QuestionOptions,

    /// How to print the count
    #[arg(long, value_enum, default_value = "plain")]
    #[arg(help_heading = "Output")]
    format: TableFormat,

    /// Print the elapsed time on standard error
    #[arg(long)]
    #[arg(help_heading = "Output")]
    time: bool,

    #[command(flatten, next_help_heading = None::<&str>)]
    passes: PassOptions,

    /// Draw the counts by square as a heat map, in SVG
    #[arg(long, value_name = "FILE", requires = "by_square", conflicts_with_all = ["shard", "by_first_row", "unique"])]
    #[arg(help_heading = "Output")]
    plot: Option<PathBuf>,

    /// Record finished work in FILE; the same command again resumes. With -, the records go to
    /// standard output as they are made, and the count to standard error
    #[arg(long, value_name = "FILE")]
    #[arg(help_heading = "Long counts")]
    checkpoint: Option<PathBuf>,

    /// Keep no checkpoint. Otherwise a count that has run for ten seconds keeps one until it ends,
    /// and the same command again resumes
    #[arg(long, conflicts_with = "checkpoint")]
    #[arg(help_heading = "Long counts")]
    no_checkpoint: bool,

    /// Do only part K of M, from 1; `queens merge` adds up the checkpoints
    #[arg(long, value_name = "K/M", requires = "checkpoint", value_parser = shard)]
    #[arg(help_heading = "Long counts")]
    shard: Option<(u32, u32)>,

    /// Do only the units with these numbers, which `estimate --dry-run --list-units` gives
    #[arg(long, value_name = "I,J,...", value_delimiter = ',')]
    #[arg(requires = "checkpoint", conflicts_with_all = ["shard", "plot"])]
    #[arg(help_heading = "Long counts")]
    unit: Vec<u64>,

    /// Leave out the units that other checkpoints of this run hold: a file, a folder, or - for
    /// standard input; may be repeated
    #[arg(long, value_name = "PATH")]
    #[arg(help_heading = "Long counts")]
    skip: Vec<PathBuf>,

    /// Print a line of progress on standard error now and then
    #[arg(long)]
    #[arg(help_heading = "Output")]
    progress: bool,
}

/// Reads `K/M`.
pub fn shard(text: &str) -> Result<(u32, u32), &'static str> {
    let parts = text.split_once('/');
    let numbers = parts.and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers.ok_or("expected two whole numbers, such as 3/100")
}

impl CountArgs {
    /// Whether only a part of the run is counted, so that there is no total.
    fn is_partial(&self) -> bool {
        self.shard.is_some() || !self.unit.is_empty()
    }

    /// Whether standard output carries the checkpoint, and so nothing else.
    fn streams_checkpoint(&self) -> bool {
        self.checkpoint.as_deref().is_some_and(is_dash)
    }
}

pub fn run(args: &CountArgs, quiet: bool, out: &Output) -> Outcome {
    if !args.streams_checkpoint() {
        return count(args, quiet, out);
    }
    match count(args, quiet, &Output::diverted()) {
        // The library takes that for an error in writing the checkpoint.
        Err(Failure::Input(_)) if output::reader_has_gone() => Err(Failure::ClosedPipe),
        outcome => outcome,
    }
}

fn advice(args: &CountArgs, board: &Board) -> Option<Advice> {
    let is_total = board.is_empty() && !args.question.by_first_row && !args.question.by_square;
    match published::ALL.get(board.size()) {
        // Whoever runs shards has chosen an exact count, and would be told once for each.
        _ if args.is_partial() => None,
        Some(_) if is_total => Some(Advice::Known(board.size())),
        _ => Some(Advice::Approximate),
    }
}

fn count(args: &CountArgs, quiet: bool, out: &Output) -> Outcome {
    let skip = args.question.paths_to_skip(&args.skip)?;
    let (boards, in_range) = (boards(args)?, matches!(args.sizes, Some(Sizes::Range(_))));
    if let Some(path) = &args.plot {
        if args.checkpoint == args.plot {
            return bad_input("the plot and the checkpoint each need a file of their own");
        }
        heat_map::check_path(path)?;
    }
    let meter = Meter::with_lines(quiet, args.progress)?;
    let mut printer = Printer::new(out, args.format);
    let mut automatic_checkpoints = Vec::new();
    for board in boards {
        let label = format!("n = {}", board.size());
        let meter = meter.advising(advice(args, &board));
        let counter = skip.iter().fold(counter(args, board), Counter::skip);
        let interrupted = |report: &Report| interruption(args, report, &automatic_checkpoints);
        let report = meter.run_or_else(&label, counter, interrupted)?;
        if let Some(path) = report.automatic_checkpoint() {
            if faults_and_mismatches(&report).is_empty() {
                automatic_checkpoints.push(path.to_owned());
            } else {
                state_folder::set_aside(path);
            }
        }
        // Drawn first, since a reader that goes away ends the program.
        let drawn = args.plot.as_deref().map(|path| heat_map::save(path, &report));
        match args.shard {
            _ if args.is_partial() && quiet && args.streams_checkpoint() => {}
            Some((index, _)) => print_shard(&report, index, &mut printer)?,
            None if args.is_partial() => print_units(&report, &mut printer)?,
            None => printer.total(&report, in_range)?,
        }
        if args.time {
            note(format!("{label}: {:.3} s", report.elapsed().as_secs_f64()));
        }
        drawn.transpose()?;
    }
    // Only now, so that a range that is stopped keeps the sizes that it has finished.
    out.flush()?;
    automatic_checkpoints.iter().for_each(|path| state_folder::delete(path));
    printer.finish()
}

fn boards(args: &CountArgs) -> Outcome<Vec<Board>> {
    let QuestionOptions { constraints, by_first_row, by_square, .. } = &args.question;
    match &args.sizes {
        Some(Sizes::Range(range)) => {
            let has_checkpoints = args.checkpoint.is_some() || !args.skip.is_empty();
            if has_checkpoints || args.plot.is_some() || constraints.has_file() {
                return bad_input(
                    "--checkpoint, --skip, --board and --plot are for one size, not a range",
                );
            }
            // The board of size 0 has no squares to give a line to. Alone, it is left in to be refused.
            let skips_zero = (by_first_row | by_square) && *range.end() > 0;
            let sizes = range.clone().filter(|&n| n > 0 || !skips_zero);
            sizes.map(|n| constraints.board(Some(n))).collect()
        }
        Some(Sizes::One(n)) => Ok(vec![args.question.board(Some(*n))?]),
        None => Ok(vec![args.question.board(None)?]),
    }
}

fn counter(args: &CountArgs, board: Board) -> Counter<'static> {
    let counter = args.passes.add_to(args.question.counter(board));
    let counter = match &args.checkpoint {
        Some(_) if args.streams_checkpoint() => counter.checkpoint_stream(std::io::stdout()),
        Some(path) => counter.checkpoint(path),
        None if args.no_checkpoint => counter,
        None => match state_folder::path() {
            Some(folder) => counter.automatic_checkpoint(folder, CHECKPOINT_AFTER),
            None => counter,
        },
    };
    let counter = if args.unit.is_empty() { counter } else { counter.units(args.unit.clone()) };
    args.shard.iter().fold(counter, |counter, &(index, count)| counter.shard(index, count))
}

/// What to say when a signal has stopped the count. A range may have checkpoints of earlier sizes.
fn interruption(args: &CountArgs, report: &Report, of_earlier_sizes: &[PathBuf]) -> String {
    let units = format!("{} of {}", report.units_done(), human::plural(report.units(), "unit"));
    match &args.checkpoint {
        Some(_) if args.streams_checkpoint() => {
            format!("interrupted: {units} are done; to resume, give what was written to --skip")
        }
        Some(path) => format!(
            "interrupted: {units} are saved in {}{}; run the same command to resume",
            path.display(),
            if args.skip.is_empty() { "" } else { " or were skipped" }
        ),
        None if report.automatic_checkpoint().is_some() || !of_earlier_sizes.is_empty() => {
            "interrupted; run the same command to resume".into()
        }
        None => "interrupted".into(),
    }
}

fn print_shard(report: &Report, index: u32, printer: &mut Printer) -> Outcome {
    let (n, shards) = (report.n(), report.shards());
    let mut fields = fields(report, None, None);
    fields["shard"] = index.into();
    fields["shards"] = shards.into();
    let plain =
        format!("shard {index}/{shards} of n = {n} is finished; `queens merge` adds up the shards");
    printer.row(&plain, &fields)
}

fn print_units(report: &Report, printer: &mut Printer) -> Outcome {
    let mut fields = fields(report, None, None);
    fields["units"] = report.units().into();
    let (n, units) = (report.n(), human::plural(report.units(), "unit"));
    printer.row(&format!("finished {units} of n = {n}; `queens merge` adds up the run"), &fields)
}
