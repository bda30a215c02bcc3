//! `queens check`

use super::constraints::note_skipped;
use crate::checker::find_fault;
use crate::failure::{Failure, Outcome};
use crate::human::plural;
use crate::notation::{Drawing, Input, read_boards};
use crate::options::Legend;
use crate::output::Output;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
A board can be a list of columns, chess squares, a grid, a 0/1 matrix, FEN or LeetCode's strings.
Limits: 10000000 queens on a board, 2000 squares on a grid's side, 256 MiB in a list.

Examples:
  echo 1 5 8 6 3 7 2 4 | queens check
  queens list 10 --format grid | queens check
  queens check --queen X board.txt")]
pub struct Args {
    /// One or many boards [default: standard input]
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    file: PathBuf,

    #[command(flatten)]
    legend: Legend,
}

pub fn run(args: &Args, out: &Output) -> Outcome {
    let (rules, mut all_valid) = (args.legend.rules()?, true);
    let skipped = read_boards(Input::open(&args.file)?, rules, &mut |line, board| {
        let fault =
            |board: Drawing| find_fault(board.size, &board.queens).map_or(Ok(board.size), Err);
        let verdict = match board.and_then(fault) {
            Ok(size) => format!("valid: {}\n", plural(size as u64, "queen")),
            Err(fault) => {
                all_valid = false;
                format!("invalid: {fault}; at line {line}\n")
            }
        };
        out.with(|buffer| buffer.extend_from_slice(verdict.as_bytes()))
    })?;
    out.flush()?;
    note_skipped(skipped);
    if all_valid { Ok(()) } else { Err(Failure::Reported) }
}
