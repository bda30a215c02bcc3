//! Boards and sequences as text and pictures.

mod b_file;
mod input;
mod read;
mod squares;
mod svg;
#[cfg(test)]
mod tests;
mod write;

pub use b_file::read_b_file;
pub use input::Input;
pub use read::{read_boards, read_one_board};
pub use squares::read_squares;
pub use write::{BoardWriter, Format, MAX_SVG_BOARDS};

/// The most queens that `construct` writes and `check` reads on one board.
pub const MAX_QUEENS: usize = 10_000_000;
