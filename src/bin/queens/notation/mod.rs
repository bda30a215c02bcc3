//! Boards and sequences as text and pictures.

mod b_file;
mod drawing;
mod input;
mod read;
mod squares;
mod svg;
#[cfg(test)]
mod tests;
mod write;

pub use b_file::read_b_file;
pub use drawing::{Drawing, MAX_QUEENS, Rules};
pub use input::Input;
pub use read::read_boards;
pub use squares::{is_separator, read_squares};
pub use write::{BoardWriter, Format, MAX_SVG_BOARDS};
