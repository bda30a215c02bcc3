//! What a reader of boards is told, and what it finds.

use crate::failure::Failure;

/// A row and a column, from 0, counted from the top left.
pub type Square = (u32, u32);

/// The most queens that `construct` writes and `check` reads on one board.
pub const MAX_QUEENS: usize = 10_000_000;

/// What the user has said of a file.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    /// The character of a grid that is a queen.
    pub queen: Option<char>,
    /// The character of a grid that is a blocked square.
    pub blocked: Option<char>,
    /// The number of the first row and column: 0 or 1.
    pub base: Option<u32>,
    /// The size that every board is meant to have.
    pub size: Option<usize>,
    /// The file is one board to complete (`--board`), and not solutions to check.
    pub is_puzzle: bool,
}

impl Rules {
    /// Whether the user has said what this character of a grid means.
    pub(super) fn names(&self, symbol: char) -> bool {
        self.queen == Some(symbol) || self.blocked == Some(symbol)
    }
}

/// What the squares of a list are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Role {
    Queens,
    Blocked,
}

/// A board as a file shows it. Every square is on the board.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub size: usize,
    pub queens: Vec<Square>,
    pub blocked: Vec<Square>,
}

pub fn no_board(file: &str) -> Failure {
    Failure::Input(format!(
        "{file} holds no board; write one as a list of columns such as `2 4 1 3`, or as a grid of \
         `Q` and `.`"
    ))
}
