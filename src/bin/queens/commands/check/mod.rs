//! `queens check`

mod census;

use super::constraints::Constraints;
use super::question::is_dash;
use crate::failure::{Failure, Outcome, bad_input};
use crate::human::plural;
use crate::notation::{Drawing, Found, Input, MAX_QUEENS, Rules, no_board, read_solutions};
use crate::options::{ReportFormat, number};
use crate::output::Output;
use crate::stderr::note;
use census::{AllSolutions, Census, MAX_SIZE_OF_ALL};
use queens::Board;
use serde_json::json;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
A board can be a list of columns, chess squares, a grid, a 0/1 matrix, FEN or LeetCode's strings.
Limits: 10000000 queens on a board, 2000 squares on a grid's side, 256 MiB in a list.

Examples:
  echo 1 5 8 6 3 7 2 4 | queens check
  ./my-solver 8 | queens check --size 8 --all
  queens check --queen X board.txt
  queens check answer.txt --board puzzle.txt")]
pub struct CheckArgs {
    /// One or many boards [default: standard input]
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    file: PathBuf,

    /// The size that every board should have
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| number(text, 0, MAX_QUEENS))]
    size: Option<usize>,

    /// The file should hold every solution once, in any order; for sizes up to 16
    #[arg(long)]
    all: bool,

    /// How to print the verdicts
    #[arg(long, value_enum, default_value = "plain")]
    format: ReportFormat,

    #[command(
        flatten,
        next_help_heading = "The puzzle that the boards answer, and how to read files"
    )]
    constraints: Constraints,
}

pub fn run(args: &CheckArgs, out: &Output) -> Outcome {
    if is_dash(&args.file) && args.constraints.reads_standard_input() {
        return bad_input(
            "the boards and --board cannot both be on standard input; put one in a file",
        );
    }
    let puzzle = args.constraints.puzzle(args.size)?;
    let mut size = puzzle.as_ref().map(Board::size).or(args.size);
    if let (true, Some(size)) = (args.all, size) {
        require_size_for_all(size)?;
    }
    let rules = Rules { size, ..args.constraints.rules()? };
    let input = Input::open(&args.file)?;
    let name = input.name.clone();
    let mut census = Census::new(args.all);
    let surroundings = read_solutions(input, &rules, &mut |found| {
        let verdict = judge(&found, size).and_then(|board| require_answer(board, puzzle.as_ref()));
        match verdict {
            // Without --size, the first valid board says of which size all solutions are wanted.
            Ok(board) if args.all => require_size_for_all(*size.get_or_insert(board.size))?,
            _ => {}
        }
        census.add(found.line, verdict.as_ref().ok().copied());
        out.with(|buffer| match args.format {
            ReportFormat::Plain => write_verdict(&verdict, &found, buffer),
            ReportFormat::Json => write_json(&verdict, &found, buffer),
        })
    })?;
    out.flush()?;
    // A list of all the solutions is rightly empty where there are none.
    let all = size.filter(|_| args.all).map(|size| AllSolutions::of(size, puzzle)).transpose()?;
    if census.boards_read() == 0 && all.as_ref().is_none_or(|all| all.total > 0) {
        return Err(no_board(&name));
    }
    note(summary(&census, surroundings.lines_passed_over));
    surroundings.check_totals(args.all)?;
    if let Some(all) = &all {
        census.require_all_once(all)?;
    }
    if census.are_all_valid() { Ok(()) } else { Err(Failure::Reported) }
}

fn require_size_for_all(size: usize) -> Outcome {
    if size > MAX_SIZE_OF_ALL {
        return bad_input(format!(
            "--all keeps every board in memory, and goes up to size {MAX_SIZE_OF_ALL}, not {size}"
        ));
    }
    Ok(())
}

/// The board if it is a solution of the wanted size, and else its fault.
fn judge<'a>(found: &'a Found, wanted_size: Option<usize>) -> Result<&'a Drawing, String> {
    let board = found.reading.as_ref()?;
    if let Some(wanted) = wanted_size.filter(|&wanted| wanted != board.size) {
        return Err(format!("the board has size {}, not {wanted}", board.size));
    }
    queens::check(board.size, &board.queens).map(|()| board).map_err(|fault| fault.to_string())
}

/// The solution, if it keeps the puzzle's queens and stays off its blocked squares.
fn require_answer<'a>(
    solution: &'a Drawing,
    puzzle: Option<&Board>,
) -> Result<&'a Drawing, String> {
    let Some(puzzle) = puzzle else { return Ok(solution) };
    let has_queen =
        |&(row, column): &(usize, usize)| solution.queens.contains(&(row as u32, column as u32));
    let name = |(row, column): (usize, usize)| format!("row {}, column {}", row + 1, column + 1);
    if let Some(square) = puzzle.queens().find(|square| !has_queen(square)) {
        return Err(format!("the given queen on {} is missing", name(square)));
    }
    match puzzle.blocked().find(has_queen) {
        Some(square) => Err(format!("the queen on {} is on a blocked square", name(square))),
        None => Ok(solution),
    }
}

fn write_json(verdict: &Result<&Drawing, String>, found: &Found, buffer: &mut Vec<u8>) {
    let fields = json!({
        "line": found.line,
        "valid": verdict.is_ok(),
        "size": found.reading.as_ref().ok().map(|board| board.size),
        "fault": verdict.as_ref().err(),
        "read_as": found.quote(),
    });
    // Writing to a vector cannot fail.
    let _ = writeln!(buffer, "{fields}");
}

fn write_verdict(verdict: &Result<&Drawing, String>, found: &Found, buffer: &mut Vec<u8>) {
    // Writing to a vector cannot fail.
    let _ = match verdict {
        Ok(Drawing { size: 1, .. }) => writeln!(buffer, "valid: 1 queen"),
        // A long listing spends a tenth of its time here, if it formats the line.
        Ok(Drawing { size, .. }) => {
            let mut digits = itoa::Buffer::new();
            let parts = ["valid: ", digits.format(*size), " queens\n"];
            parts.iter().try_for_each(|part| buffer.write_all(part.as_bytes()))
        }
        Err(fault) => {
            writeln!(
                buffer,
                "invalid: {fault}; at line {}, read as `{}`",
                found.line,
                found.quote()
            )
        }
    };
}

fn summary(census: &Census, lines_passed_over: u64) -> String {
    match lines_passed_over {
        0 => census.to_string(),
        lines => format!("{census}; passed over {} of text with digits", plural(lines, "line")),
    }
}
