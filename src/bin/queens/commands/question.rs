//! The options that say what to count and how, which `count` and `estimate` share.

use super::constraints::Constraints;
use super::memory::Memory;
use crate::options::{EngineChoice, KernelChoice, Threads};
use queens::{Board, Counter};

#[derive(clap::Args)]
pub struct Question {
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    engine: EngineChoice,
    #[command(flatten)]
    kernel: KernelChoice,

    /// A count for each column of the first row's queen
    #[arg(long)]
    pub by_first_row: bool,

    /// A count for each square: how many solutions have a queen there
    #[arg(long, conflicts_with = "by_first_row")]
    pub by_square: bool,

    #[command(flatten)]
    pub constraints: Constraints,
}

impl Question {
    pub fn counter(&self, board: Board) -> Counter<'static> {
        let counter = Counter::for_board(board)
            .engine(self.engine.engine)
            .kernel(self.kernel.kernel)
            .by_first_row(self.by_first_row)
            .by_square(self.by_square);
        let counter = self.threads.count.into_iter().fold(counter, Counter::threads);
        self.memory.bytes.into_iter().fold(counter, Counter::memory)
    }
}
