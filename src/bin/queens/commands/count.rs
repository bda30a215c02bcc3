//! `queens count`

use super::constraints::Constraints;
use super::memory::Memory;
use super::totals::{Printer, fields};
use crate::failure::{Outcome, bad_input};
use crate::meter::Meter;
use crate::options::{EngineChoice, KernelChoice, TableFormat, Threads};
use crate::output::Output;
use crate::sizes::{MAX_COUNT, MAX_LIST, Sizes};
use crate::stderr::note;
use crate::{human, published};
use queens::{Board, Counter, Report};
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens 18
  queens count 4..12 --unique
  queens count 8 --place b4,d5
  queens count 24 --checkpoint q24.journal
  queens count 26 --shard 3/100 --checkpoint shard-3.journal")]
pub struct Args {
    /// The size of the board, from 0 to 32, or an inclusive range A..B
    #[arg(value_name = "N", required_unless_present = "board", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| Sizes::parse(text, MAX_LIST))]
    sizes: Option<Sizes>,

    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    engine: EngineChoice,
    #[command(flatten)]
    kernel: KernelChoice,

    /// How to print the count
    #[arg(long, value_enum, default_value = "plain")]
    format: TableFormat,

    /// Print the elapsed time on standard error
    #[arg(long)]
    time: bool,

    /// Count up to rotation and reflection
    #[arg(long)]
    unique: bool,

    /// Print a count for each column of the first row's queen
    #[arg(long, conflicts_with_all = ["unique", "checkpoint", "shard"])]
    by_first_row: bool,

    #[command(flatten)]
    constraints: Constraints,

    /// Record finished work in FILE; the same command again resumes
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Do only part K of M, from 1; `queens merge` adds up the checkpoints
    #[arg(long, value_name = "K/M", requires = "checkpoint", value_parser = shard)]
    shard: Option<(u32, u32)>,

    /// Count twice, by different partial sums
    #[arg(long)]
    double_check: bool,

    /// Print a line of progress on standard error now and then
    #[arg(long)]
    progress: bool,
}

fn shard(text: &str) -> Result<(u32, u32), &'static str> {
    let parts = text.split_once('/');
    let numbers = parts.and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers.ok_or("expected two whole numbers, such as 3/100")
}

pub fn run(args: &Args, quiet: bool, out: &Output) -> Outcome {
    let (boards, in_range) = match &args.sizes {
        Some(Sizes::Range(range)) => {
            if args.checkpoint.is_some() || args.by_first_row || args.constraints.are_given() {
                return bad_input(
                    "--checkpoint, --by-first-row, --place and --board are for one size, not a range",
                );
            }
            (range.clone().map(Board::new).collect::<Result<_, _>>()?, true)
        }
        Some(Sizes::One(n)) => (vec![args.constraints.board(Some(*n))?], false),
        None => (vec![args.constraints.board(None)?], false),
    };
    let (meter, mut printer) =
        (Meter::with_lines(quiet, args.progress)?, Printer::new(out, args.format));
    for board in boards {
        let n = board.size();
        let elapsed = if args.by_first_row {
            count_by_first_row(args, &board, &meter, &mut printer)?
        } else {
            let label = format!("n = {n}");
            let report = meter
                .run_or_else(&label, counter(args, board), |report| interruption(args, report))?;
            match args.shard {
                Some((index, _)) => print_shard(&report, index, &mut printer)?,
                None => printer.total(&report, in_range)?,
            }
            report.elapsed()
        };
        if args.time {
            note(format!("n = {n}: {:.3} s", elapsed.as_secs_f64()));
        }
    }
    printer.finish()
}

fn counter(args: &Args, board: Board) -> Counter<'static> {
    let mut counter = Counter::for_board(board)
        .engine(args.engine.engine)
        .kernel(args.kernel.kernel)
        .unique(args.unique)
        .double_check(args.double_check);
    if let Some(threads) = args.threads.count {
        counter = counter.threads(threads);
    }
    if let Some(bytes) = args.memory.bytes {
        counter = counter.memory(bytes);
    }
    if let Some(path) = &args.checkpoint {
        counter = counter.checkpoint(path);
    }
    match args.shard {
        Some((index, count)) => counter.shard(index, count),
        None => counter,
    }
}

fn interruption(args: &Args, report: &Report) -> String {
    match &args.checkpoint {
        Some(path) => format!(
            "interrupted: {} of {} are saved in {}; run the same command to resume",
            report.units_done(),
            human::plural(report.units(), "unit"),
            path.display()
        ),
        None => "interrupted; with --checkpoint FILE a count can be resumed".into(),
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

fn count_by_first_row(
    args: &Args,
    board: &Board,
    meter: &Meter,
    printer: &mut Printer,
) -> Outcome<Duration> {
    let n = board.size();
    if n == 0 || (board.is_empty() && n > MAX_COUNT) {
        return bad_input(format!("--by-first-row needs a size from 1 to {MAX_COUNT}"));
    }
    let (mut sum, mut elapsed) = (0, Duration::ZERO);
    for column in 1..=n {
        let mut board = board.clone();
        board.place(0, column - 1)?;
        let report = meter.run(&format!("column {column} of {n}"), counter(args, board))?;
        let count = report.total().unwrap_or_default();
        let mut fields = fields(&report, Some(count), None);
        fields["column"] = column.into();
        printer.row(&format!("{column} {count}"), &fields)?;
        sum += count;
        elapsed += report.elapsed();
    }
    if board.is_empty() {
        printer.compare(&published::ALL, n, sum);
    }
    Ok(elapsed)
}
