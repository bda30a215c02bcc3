//! The options that say what to count and how, which `count` and `estimate` share.

use super::constraints::Constraints;
use super::memory::Memory;
use crate::failure::{Outcome, bad_input};
use crate::options::{EngineChoice, KernelChoice, Threads};
use crate::sizes::MAX_COUNT;
use queens::{Board, Counter};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct QuestionOptions {
    #[command(flatten, next_help_heading = "How to count")]
    threads: Threads,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    engine: EngineChoice,
    #[command(flatten)]
    kernel: KernelChoice,

    /// A count for each column of the first row's queen
    #[arg(long)]
    #[arg(help_heading = "What to count")]
    pub by_first_row: bool,

    /// A count for each square: how many solutions have a queen there
    #[arg(long, conflicts_with = "by_first_row")]
    #[arg(help_heading = "What to count")]
    pub by_square: bool,

    #[command(flatten, next_help_heading = "The board")]
    pub constraints: Constraints,
}

impl QuestionOptions {
    /// The board to count, of size `n` or else of its file's size.
    pub fn board(&self, n: Option<usize>) -> Outcome<Board> {
        let board = self.constraints.board(n)?;
        match board.size() {
            n if n > MAX_COUNT && board.is_empty() => bad_input(format!(
                "n = {n} is too large to count: use 0 to {MAX_COUNT}, or `queens approximate {n}`"
            )),
            _ => Ok(board),
        }
    }

    pub fn counter(&self, board: Board) -> Counter<'static> {
        let counter = Counter::for_board(board)
            .engine(self.engine.engine)
            .kernel(self.kernel.kernel)
            .by_first_row(self.by_first_row)
            .by_square(self.by_square);
        let counter = self.threads.count.into_iter().fold(counter, Counter::threads);
        self.memory.bytes.into_iter().fold(counter, Counter::memory)
    }

    /// The values of `--skip`, as the library takes them.
    pub fn paths_to_skip(&self, names: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
        let paths = checkpoints_to_read(names);
        if paths.iter().any(|path| path == Path::new(STANDARD_INPUT))
            && self.constraints.reads_standard_input()
        {
            return bad_input(
                "--board and --skip cannot both read standard input; put one in a file",
            );
        }
        Ok(paths)
    }
}

/// The options that add passes to a count.
#[derive(clap::Args)]
pub struct PassOptions {
    /// Count up to rotation and reflection
    #[arg(long, conflicts_with_all = ["by_first_row", "by_square"])]
    #[arg(help_heading = "What to count")]
    unique: bool,

    /// Count twice, by different partial sums
    #[arg(long)]
    #[arg(help_heading = "How to count")]
    double_check: bool,
}

impl PassOptions {
    pub fn add_to(&self, counter: Counter<'static>) -> Counter<'static> {
        counter.unique(self.unique).double_check(self.double_check)
    }
}

const STANDARD_INPUT: &str = "/dev/stdin";

/// The paths of checkpoints that are named on the command line, where `-` is standard input.
pub fn checkpoints_to_read(names: &[PathBuf]) -> Vec<PathBuf> {
    let path = |name: &PathBuf| if is_dash(name) { STANDARD_INPUT.into() } else { name.clone() };
    names.iter().map(path).collect()
}

pub fn is_dash(name: &Path) -> bool {
    name.as_os_str() == "-"
}
