//! Boards and sequences as text and pictures.

mod counts;
mod input;
mod place;
mod read;
mod svg;
#[cfg(test)]
mod tests;
mod write;

pub use counts::{Counts, read_counts};
pub use input::Input;
pub use place::read_squares;
pub use read::{
    Drawing, Found, MAX_QUEENS, Role, Rules, Square, is_separator, no_board, read_puzzle,
    read_solutions,
};
pub use write::{BoardWriter, Format, MAX_SVG_BOARDS};
