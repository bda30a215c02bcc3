//! `queens construct`

use crate::failure::{Failure, Outcome};
use crate::notation::{BoardWriter, Format, MAX_QUEENS};
use crate::options::number;
use crate::output::Output;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens construct 20 --format grid
  queens construct 1000000 | queens check")]
pub struct Args {
    /// The size of the board, up to 10000000; up to 500 in grid, numbered, bars and svg
    #[arg(value_name = "N", allow_negative_numbers = true, value_parser = |text: &str| number(text, 0, MAX_QUEENS))]
    n: usize,

    /// How to print the board
    #[arg(long, value_enum, default_value = "columns")]
    format: Format,
}

pub fn run(args: &Args, out: &Output) -> Outcome {
    let columns = construct(args.n as u32)
        .ok_or_else(|| Failure::Check(format!("there is no solution for n = {}", args.n)))?;
    let mut writer = BoardWriter::start(out, args.format, args.n, || Ok(1))?;
    writer.write(&columns)?;
    writer.finish()
}

/// The classic staircase: the even columns and then the odd ones, counted from 1, a knight's move
/// apart. When n leaves 2 or 3 on division by 6 the two flights would share a diagonal, and a few
/// queens move.
fn construct(n: u32) -> Option<Vec<u32>> {
    if n == 2 || n == 3 {
        return None;
    }
    let mut evens: Vec<u32> = (2..=n).step_by(2).collect();
    let mut odds: Vec<u32> = (1..=n).step_by(2).collect();
    match n % 6 {
        2 => {
            odds.swap(0, 1);
            odds[2..].rotate_left(1);
        }
        3 => {
            evens.rotate_left(1);
            odds.rotate_left(2);
        }
        _ => {}
    }
    Some(evens.into_iter().chain(odds).map(|column| column - 1).collect())
}

#[test]
fn every_size_but_two_and_three_gets_a_solution() {
    for n in (0..600).chain(99_996..100_002) {
        let queens = construct(n).map(|columns| (0..).zip(columns).collect::<Vec<_>>());
        let fault = queens.map(|queens| crate::checker::find_fault(n as usize, &queens));
        assert_eq!(fault, (n != 2 && n != 3).then_some(None), "n = {n}");
    }
}
