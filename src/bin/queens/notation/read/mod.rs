//! Reading boards. docs/reading-boards.md says what reads.
//!
//! What a file means follows from its syntax and the command line. Nothing here asks whether a
//! board is valid, or tries a second reading. The text goes through three steps:
//!
//! | Step | Files | Makes |
//! |---|---|---|
//! | Scan | `scan`, with `line`, `brackets`, `json` and `table` | An [`Item`](item::Item) of each line or bracket |
//! | Join | `join` | One item of a board that takes several lines |
//! | Interpret | `solutions` and `surroundings` for `check`, `puzzle` for `--board` | A [`Drawing`] of each board |
//!
//! The notations are `columns`, `squares`, `grid` and `fen`. `text` is all that is not a board.

mod brackets;
mod cells;
mod columns;
mod fen;
mod grid;
mod item;
mod join;
mod json;
mod line;
mod puzzle;
mod scan;
mod solutions;
mod squares;
mod surroundings;
mod table;
mod text;

pub use cells::{csv_cells, delimiter_of, is_separator};
pub use puzzle::read_puzzle;
pub use solutions::{Found, read_solutions};
pub use squares::single_square;
pub use text::{tidy, without_comment};

use crate::checker::Square;
use crate::failure::Failure;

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
    fn names(&self, symbol: char) -> bool {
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
#[derive(Debug, Default)]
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
