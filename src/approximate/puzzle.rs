//! What is left to decide on a board: the rows without a queen, and their open squares.

use crate::bits::set_bits;
use crate::board::{Board, spared_by};
use crate::error::Error;

/// The largest empty board. Beyond it, a population that fits in a thread's memory is too small.
pub(super) const MAX_SIZE: usize = 3000;

/// A board as the sampler sees it. Unlike a [`Board`] it may be larger than 64, if it is empty.
#[derive(Clone, Debug)]
pub(super) struct Puzzle {
    n: usize,
    /// The row and column of each given queen.
    given: Vec<(usize, usize)>,
    /// For each row, a bit for each square that is neither blocked nor attacked by a given queen.
    /// An empty board has no masks.
    open: Option<Vec<u64>>,
    /// Whether its rows are the board's columns.
    is_transposed: bool,
}

impl Puzzle {
    pub(super) fn empty(n: usize) -> Self {
        Puzzle { n, given: Vec::new(), open: None, is_transposed: false }
    }

    pub(super) fn of_board(board: &Board) -> Self {
        let n = board.size();
        if board.is_empty() {
            return Self::empty(n);
        }
        let mut open: Vec<u64> = (0..n).map(|row| board.open_squares(row)).collect();
        for (row, column) in board.queens() {
            open[row] &= 1 << column;
        }
        let mut given: Vec<(usize, usize)> = Vec::new();
        // A row with one open square has its queen, whether it was given or not. If two such queens
        // attack each other, the second row is left with no square, and no run can fill it.
        while let Some(queen_row) = (0..n)
            .find(|&row| open[row].count_ones() == 1 && given.iter().all(|queen| queen.0 != row))
        {
            let column = open[queen_row].trailing_zeros() as usize;
            for (row, squares) in open.iter_mut().enumerate() {
                *squares &= spared_by(column, row.abs_diff(queen_row));
            }
            given.push((queen_row, column));
        }
        Puzzle { n, given, open: Some(open), is_transposed: false }
    }

    /// The same puzzle with its columns as rows, unless it is empty.
    pub(super) fn transposed(&self) -> Option<Self> {
        let mut columns = vec![0; self.n];
        for (row, &squares) in self.open.as_ref()?.iter().enumerate() {
            set_bits(squares).for_each(|column| columns[column] |= 1 << row);
        }
        let given = self.given.iter().map(|&(row, column)| (column, row)).collect();
        Some(Puzzle { n: self.n, given, open: Some(columns), is_transposed: !self.is_transposed })
    }

    /// Turns a solution of this puzzle into one of the board.
    pub(super) fn on_the_board(&self, solution: Vec<u16>) -> Vec<u16> {
        if !self.is_transposed {
            return solution;
        }
        let mut columns = vec![0; self.n];
        for (column, row) in (0..).zip(solution) {
            columns[usize::from(row)] = column;
        }
        columns
    }

    pub(super) fn check_size(&self) -> Result<(), Error> {
        if self.n > MAX_SIZE {
            let message = format!("n = {} is too large to sample: the limit is {MAX_SIZE}", self.n);
            return Err(Error::Invalid(message));
        }
        Ok(())
    }

    /// The number of open squares in the tightest row that has no queen.
    pub(super) fn fewest_open_squares(&self) -> usize {
        let Some(open) = &self.open else { return self.n };
        let squares = self.rows_to_fill().into_iter().map(|row| open[row].count_ones() as usize);
        squares.min().unwrap_or(0)
    }

    pub(super) fn size(&self) -> usize {
        self.n
    }

    pub(super) fn is_empty(&self) -> bool {
        self.open.is_none()
    }

    pub(super) fn given(&self) -> &[(usize, usize)] {
        &self.given
    }

    /// A byte for each square of a row: 1 if it is open, and else 0.
    pub(super) fn open_squares(&self, row: usize) -> Vec<u8> {
        let Some(open) = &self.open else { return vec![1; self.n] };
        let mut squares = vec![0; self.n];
        set_bits(open[row]).for_each(|column| squares[column] = 1);
        squares
    }

    /// The rows without a queen, from the middle outwards. A queen near the middle attacks the most
    /// squares, so the rows that are left for last are those that have kept the most.
    pub(super) fn rows_to_fill(&self) -> Vec<usize> {
        let has_queen = |row: usize| self.given.iter().any(|queen| queen.0 == row);
        let mut rows: Vec<usize> = (0..self.n).filter(|&row| !has_queen(row)).collect();
        rows.sort_by_key(|&row| (2 * row + 1).abs_diff(self.n));
        rows
    }
}
