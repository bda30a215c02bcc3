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
pub struct ConstructArgs {
    /// The size of the board, up to 10000000; up to 500 in grid, numbered, bars and svg
    #[arg(value_name = "N", allow_negative_numbers = true, value_parser = |text: &str| number(text, 0, MAX_QUEENS))]
    n: usize,

    /// How to print the board
    #[arg(long, value_enum, default_value = "columns")]
    format: Format,
}

pub fn run(args: &ConstructArgs, out: &Output) -> Outcome {
    let columns = queens::construct(args.n as u32)
        .ok_or_else(|| Failure::Check(format!("there is no solution for n = {}", args.n)))?;
    let mut writer = BoardWriter::start(out, args.format, args.n, || Ok(1))?;
    writer.write(&columns)?;
    writer.finish()
}
