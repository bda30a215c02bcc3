//! `queens list`

use super::constraints::Constraints;
use crate::failure::Outcome;
use crate::notation::{BoardWriter, Format, MAX_SVG_BOARDS};
use crate::options::{Threads, number, one_of};
use crate::output::Output;
use crate::sizes::MAX_LIST;
use queens::{Board, Counter, Engine, Lister};
use std::ops::ControlFlow;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens list 8 --unique
  queens list 8 --place b4,d5 --format grid
  queens list 12 --limit 24 --format svg > boards.svg")]
pub struct Args {
    /// The size of the board, from 0 to 64
    #[arg(value_name = "N", required_unless_present = "board", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| number(text, 0, MAX_LIST))]
    n: Option<usize>,

    /// Stop after this many solutions
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = |text: &str| number(text, 0, usize::MAX))]
    limit: Option<usize>,

    /// Only the lowest solution of each class under rotation and reflection
    #[arg(long)]
    unique: bool,

    /// How to print each board
    #[arg(long, value_enum, default_value = "columns")]
    format: Format,

    #[command(flatten)]
    constraints: Constraints,

    /// The method
    #[arg(long, default_value = "backtrack", value_parser = one_of(&[Engine::Auto, Engine::Backtrack, Engine::Reference]))]
    engine: Engine,

    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: &Args, out: &Output) -> Outcome {
    let board = args.constraints.board(args.n)?;
    let mut lister = Lister::for_board(board.clone()).engine(args.engine).unique(args.unique);
    if let Some(threads) = args.threads.count {
        lister = lister.threads(threads);
    }
    // Refuses options that do not go together before anything is counted or printed.
    lister.solutions()?;

    let total = || total(args, &board, &lister);
    let mut writer = BoardWriter::start(out, args.format, board.size(), total)?;
    list(&lister, args.limit.unwrap_or(usize::MAX), |columns| writer.write(columns))?;
    writer.finish()
}

/// How many boards will be printed, for the formats that start with that.
fn total(args: &Args, board: &Board, lister: &Lister) -> Outcome<u128> {
    let limit = match (args.format, args.limit) {
        // One more than fits is enough to refuse.
        (Format::Svg, limit) => limit.unwrap_or(usize::MAX).min(MAX_SVG_BOARDS + 1),
        (_, Some(limit)) => limit,
        (_, None) => {
            let counter = Counter::for_board(board.clone()).unique(args.unique);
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
