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
mod rules;
mod scan;
mod solutions;
mod squares;
mod surroundings;
mod table;
mod text;

pub use cells::{csv_cells, delimiter_of, is_separator};
pub use puzzle::read_puzzle;
pub use rules::{Drawing, MAX_QUEENS, Role, Rules, Square, no_board};
pub use solutions::{Found, read_solutions};
pub use squares::single_square;
pub use text::{tidy, without_comment};
