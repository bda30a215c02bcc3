//! A board with queens already on it, or squares where none may stand.

mod check;
mod construct;

pub use check::{Fault, check};
pub use construct::construct;

use crate::error::Error;

/// The largest board: a row must fit in 64 bits.
pub(crate) const MAX_SIZE: usize = 64;

/// A board to complete. Rows run from the top and columns from the left, both from 0.
///
/// ```
/// // Nauck's puzzle of 1850.
/// let mut board = queens::Board::new(8)?;
/// board.place(4, 1)?.place(3, 3)?;
/// assert_eq!(queens::Counter::for_board(board).run()?.total(), Some(2));
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// For each row, a bit for each column that has a given queen.
    queens: Vec<u64>,
    /// For each row, a bit for each blocked square.
    blocked: Vec<u64>,
}

impl Board {
    /// An empty board of `n` by `n` squares.
    ///
    /// # Errors
    /// If `n` is more than 64.
    pub fn new(n: usize) -> Result<Self, Error> {
        if n > MAX_SIZE {
            return Err(Error::Invalid(format!("n = {n} is too large: the limit is {MAX_SIZE}")));
        }
        Ok(Board { queens: vec![0; n], blocked: vec![0; n] })
    }

    /// Puts a queen on a square. If it is attacked, or the square is blocked, there is no solution.
    ///
    /// # Errors
    /// If the square is off the board.
    pub fn place(&mut self, row: usize, column: usize) -> Result<&mut Self, Error> {
        let square = self.square(row, column)?;
        self.queens[row] |= square;
        Ok(self)
    }

    /// Forbids a square. A blocked square does not stop attacks.
    ///
    /// # Errors
    /// If the square is off the board.
    pub fn block(&mut self, row: usize, column: usize) -> Result<&mut Self, Error> {
        let square = self.square(row, column)?;
        self.blocked[row] |= square;
        Ok(self)
    }

    /// The number of rows.
    pub fn size(&self) -> usize {
        self.queens.len()
    }

    /// Whether it has neither a queen nor a blocked square.
    pub fn is_empty(&self) -> bool {
        self.queens.iter().chain(&self.blocked).all(|&row| row == 0)
    }

    /// A square's bit in its row, if it is on the board.
    fn square(&self, row: usize, column: usize) -> Result<u64, Error> {
        let n = self.size();
        if row >= n || column >= n {
            let message = format!("row {row}, column {column} is off a board of size {n}");
            return Err(Error::Invalid(message));
        }
        Ok(1 << column)
    }

    fn squares(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.size()).flat_map(|row| (0..self.size()).map(move |column| (row, column)))
    }

    /// The row and column of each given queen.
    pub fn queens(&self) -> impl Iterator<Item = (usize, usize)> {
        self.squares().filter(|&(row, column)| self.queens[row] >> column & 1 == 1)
    }

    /// The row and column of each blocked square.
    pub fn blocked(&self) -> impl Iterator<Item = (usize, usize)> {
        self.squares().filter(|&(row, column)| self.is_blocked(row, column))
    }

    pub(crate) fn is_blocked(&self, row: usize, column: usize) -> bool {
        self.blocked[row] >> column & 1 == 1
    }

    /// A bit for each square of the row that is not blocked.
    pub(crate) fn open_squares(&self, row: usize) -> u64 {
        !self.blocked[row] & u64::MAX >> (64 - self.size())
    }

    /// The board as a journal's header names it: `empty`, or for each row its masks of queens and of
    /// blocked squares in hexadecimal, as in `2:0,0:9,0:0,0:0`.
    pub(crate) fn encode(&self) -> String {
        if self.is_empty() {
            return "empty".into();
        }
        let rows = self.queens.iter().zip(&self.blocked);
        rows.map(|(queens, blocked)| format!("{queens:x}:{blocked:x}"))
            .collect::<Vec<_>>()
            .join(",")
    }
}

/// The squares that a queen leaves open in a row at this distance from its own. In its own row
/// that is its own square.
#[inline(always)]
pub(crate) fn spared_by(column: usize, distance: usize) -> u64 {
    let queen = 1u64 << column;
    if distance == 0 { queen } else { !(queen | queen << distance | queen >> distance) }
}
