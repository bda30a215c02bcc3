//! What the steps of the reader hand to each other.

use super::columns::Columns;
use super::fen::Fen;
use super::grid::{Grid, Row};
use super::rules::MAX_QUEENS;
use super::squares::WrittenSquare;
use crate::failure::Failure;

/// A line, a bracket, or a board of several lines.
pub struct Item<'a> {
    /// The line on which it starts.
    pub line: usize,
    /// That line's text.
    pub text: &'a str,
    /// What stands before its data, such as `Solution 3:`.
    pub label: &'a str,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Blank,
    /// A line in no notation.
    Text,
    /// What follows the data on its line.
    Remark,
    /// A label alone, which is for the lists below it.
    Label,
    /// The names of a table's columns.
    Heading,
    /// `n = 8`
    Size(usize),
    /// One number, or the mark of a row without a queen.
    Entry(&'a str),
    Row(Row),
    Square(WrittenSquare),
    /// The end of a bracket, and so of the board that it holds.
    End,
    Board(Written),
}

/// A whole board, with the numbers and symbols that the file has.
pub enum Written {
    Columns(Columns),
    Squares(Vec<WrittenSquare>),
    Grid(Grid),
    Fen(Fen),
}

impl Written {
    /// How many rows it has, or else how many squares.
    pub fn length(&self) -> usize {
        match self {
            Written::Columns(list) => list.entries.len(),
            Written::Squares(squares) => squares.len(),
            Written::Grid(grid) => grid.0.len(),
            Written::Fen(fen) => fen.widths.len(),
        }
    }
}

/// Why the reading ends early.
pub enum ReadError {
    Refusal { line: usize, cause: String },
    Failure(Failure),
}

impl ReadError {
    pub fn in_file(self, file: &str) -> Failure {
        match self {
            ReadError::Refusal { line, cause } => {
                Failure::Input(format!("{file}, line {line}: {cause}"))
            }
            ReadError::Failure(failure) => failure,
        }
    }
}

impl From<Failure> for ReadError {
    fn from(failure: Failure) -> Self {
        ReadError::Failure(failure)
    }
}

pub type Reading<T = ()> = Result<T, ReadError>;

/// The next step of the reader.
pub type Sink<'s> = &'s mut dyn FnMut(Item) -> Reading;

pub fn refuse<T>(line: usize, cause: impl Into<String>) -> Reading<T> {
    Err(ReadError::Refusal { line, cause: cause.into() })
}

pub fn too_many_queens(line: usize) -> Reading {
    refuse(line, format!("a board may have at most {MAX_QUEENS} queens"))
}
