//! `queens list`

use super::constraints::Constraints;
use super::random;
use crate::failure::{Outcome, bad_input};
use crate::notation::{BoardWriter, Format, MAX_SVG_BOARDS};
use crate::options::{KernelChoice, Threads, engine_that, number};
use crate::output::Output;
use crate::sizes::MAX_LIST;
use crate::stderr::note;
use queens::{Approximator, Board, Counter, Engine, Lister, Sampler};
use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

/// After so long without a solution, a listing names `--random`.
const HINT_AFTER: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens list 8 --unique
  queens list 8 --place b4,d5 --format grid
  queens list 100 --random 3
  queens list 40 --place 1:1,2:3 --random 1 --format grid
  queens list 12 --limit 24 --format svg > boards.svg")]
pub struct ListArgs {
    /// The size of the board, from 0 to 64; with --random, an empty one up to 3000
    #[arg(value_name = "N", required_unless_present = "board", allow_negative_numbers = true)]
    #[arg(value_parser = size)]
    n: Option<usize>,

    /// Stop after this many solutions
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = |text: &str| number(text, 0, usize::MAX))]
    limit: Option<usize>,

    /// Draw this many solutions independently, each about as likely as any other
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = |text: &str| number(text, 1, usize::MAX))]
    #[arg(conflicts_with_all = ["limit", "unique", "engine", "kernel"])]
    random: Option<usize>,

    /// With --random, the same seed draws the same solutions [default: a random one]
    #[arg(long, value_name = "S", requires = "random", allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Only the lowest solution of each orbit under rotation and reflection
    #[arg(long)]
    unique: bool,

    /// How to print each board
    #[arg(long, value_enum, default_value = "columns")]
    format: Format,

    #[command(flatten)]
    constraints: Constraints,

    /// The method
    #[arg(long, default_value = "backtrack", value_parser = engine_that(Engine::can_list))]
    engine: Engine,

    #[command(flatten)]
    kernel: KernelChoice,

    #[command(flatten)]
    threads: Threads,
}

fn size(text: &str) -> Result<usize, String> {
    let most = Approximator::MAX_SIZE;
    number(text, 0, most).map_err(|_| {
        format!("expected a whole number from 0 to {MAX_LIST}, or with --random to {most}")
    })
}

pub fn run(args: &ListArgs, quiet: bool, out: &Output) -> Outcome {
    match (args.random, args.n) {
        (Some(count), _) => print_random(args, count, out),
        (None, Some(n)) if n > MAX_LIST => bad_input(format!(
            "n = {n} is too large to list: expected 0 to {MAX_LIST}, or add --random K"
        )),
        (None, _) => print_in_order(args, quiet, out),
    }
}

fn print_random(args: &ListArgs, count: usize, out: &Output) -> Outcome {
    let (size, sampler) = match args.n {
        Some(n) if !args.constraints.is_given() => (n, Sampler::new(n)),
        n => {
            let board = random::constrained_board(&args.constraints, n)?;
            (board.size(), Sampler::for_board(board))
        }
    };
    let sampler = args.seed.into_iter().fold(sampler, Sampler::seed);
    let sampler = args.threads.count.into_iter().fold(sampler, Sampler::threads);
    random::print(&sampler, size, count, args.format, out)
}

fn print_in_order(args: &ListArgs, quiet: bool, out: &Output) -> Outcome {
    let board = args.constraints.board(args.n)?;
    let lister = Lister::for_board(board.clone()).engine(args.engine).kernel(args.kernel.kernel);
    let mut lister = lister.unique(args.unique);
    if let Some(threads) = args.threads.count {
        lister = lister.threads(threads);
    }
    // Refuses options that do not go together before anything is counted or printed.
    lister.solutions()?;

    let mut pending_hint = (!quiet).then(hint_unless_dropped);
    let total = || total(args, &board, &lister);
    let mut writer = BoardWriter::start(out, args.format, board.size(), total)?;
    let limit = args.limit.unwrap_or(usize::MAX);
    let listed = list(&lister, limit, |columns| {
        pending_hint = None;
        writer.write(columns)
    })?;
    drop(pending_hint);
    if listed == 0 && limit > 0 && !quiet {
        note("there is no solution");
    }
    writer.finish()
}

/// Names `--random` after a while, unless what this returns has been dropped by then.
fn hint_unless_dropped() -> Sender<()> {
    let (sender, receiver) = mpsc::channel();
    // A listing can do without its hint, so it does not matter if the thread cannot start.
    let _ = std::thread::Builder::new().spawn(move || {
        if receiver.recv_timeout(HINT_AFTER) == Err(RecvTimeoutError::Timeout) {
            note("note: the first solution in order can take very long; --random 1 finds one quickly");
        }
    });
    sender
}

/// How many boards will be printed, for the formats that start with that.
fn total(args: &ListArgs, board: &Board, lister: &Lister) -> Outcome<u128> {
    let limit = match (args.format, args.limit) {
        // One more than fits is enough to refuse.
        (Format::Svg, limit) => limit.unwrap_or(usize::MAX).min(MAX_SVG_BOARDS + 1),
        (_, Some(limit)) => limit,
        (_, None) => {
            let counter =
                Counter::for_board(board.clone()).kernel(args.kernel.kernel).unique(args.unique);
            let report = counter.threads(args.threads.resolve()?).run()?;
            return Ok(report.unique().or(report.total()).unwrap_or_default());
        }
    };
    Ok(list(lister, limit, |_| Ok(()))? as u128)
}

/// Visits up to `limit` solutions, and returns how many there were.
fn list(lister: &Lister, limit: usize, mut visit: impl FnMut(&[u8]) -> Outcome) -> Outcome<usize> {
    let mut listed = 0;
    if limit > 0 {
        let flow = lister.for_each(|columns| {
            listed += 1;
            match visit(columns) {
                Ok(()) if listed < limit => ControlFlow::Continue(()),
                outcome => ControlFlow::Break(outcome),
            }
        })?;
        flow.break_value().transpose()?;
    }
    Ok(listed)
}
