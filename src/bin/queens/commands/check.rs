//! `queens check`

use crate::checker::find_fault;
use crate::failure::{Failure, Outcome};
use crate::human::plural;
use crate::notation::{Input, read_boards};
use crate::output::Output;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
A board can be a list of columns, chess squares, a grid, a 0/1 matrix, FEN or LeetCode's strings.
Limits: 10000000 queens on a board, 2000 squares on a grid's side, 256 MiB in a line.

Examples:
  echo 1 5 8 6 3 7 2 4 | queens check
  queens list 10 --format grid | queens check")]
pub struct Args {
    /// One or many boards [default: standard input]
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    file: PathBuf,
}

pub fn run(args: &Args, out: &Output) -> Outcome {
    let mut all_valid = true;
    read_boards(Input::open(&args.file)?, None, |board| {
        let verdict = match board.flaw.or_else(|| find_fault(board.size, &board.queens)) {
            None => format!("valid: {}\n", plural(board.size as u64, "queen")),
            Some(fault) => {
                all_valid = false;
                format!("invalid: {fault}; at line {}\n", board.line)
            }
        };
        out.with(|buffer| buffer.extend_from_slice(verdict.as_bytes()))
    })?;
    if all_valid { Ok(()) } else { Err(Failure::Reported) }
}
