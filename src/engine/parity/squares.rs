//! The squares that a board offers to the queens.
//!
//! A board's plan is made from them, so **this file is part of the journal format**.

use crate::board::Board;
use crate::engine::split::lines::is_folded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Squares {
    pub n: usize,
    /// Whether the last row and column may also lie at -1. Only an empty board is folded.
    pub folded: bool,
    /// For each row, a bit for each open column.
    open: [u32; 32],
}

impl Squares {
    /// An empty board, folded if it can be.
    pub(super) fn empty(n: usize) -> Self {
        Squares { folded: is_folded(n), ..Self::from_fn(n, |_, _| true) }
    }

    pub(super) fn from_fn(n: usize, is_open: impl Fn(usize, usize) -> bool) -> Self {
        let mut open = [0; 32];
        for (row, open) in open[..n].iter_mut().enumerate() {
            *open = (0..n).map(|column| u32::from(is_open(row, column)) << column).sum();
        }
        Squares { n, folded: false, open }
    }

    /// Closes what is blocked, and what a given queen attacks. The last open square of a row or a
    /// column then counts as a given queen too. If a line has none left, all are closed.
    pub(super) fn of(board: &Board) -> Self {
        let n = board.size();
        let mut squares = Self::from_fn(n, |row, column| !board.is_blocked(row, column));
        board.queens().for_each(|queen| squares.close_around(queen));
        loop {
            let before = squares;
            for line in 0..n {
                match [squares.row(line), squares.column(line)] {
                    [0, _] | [_, 0] => return Self::from_fn(n, |_, _| false),
                    [row, column] => {
                        if row.is_power_of_two() {
                            squares.close_around((line, row.ilog2() as usize));
                        }
                        if column.is_power_of_two() {
                            squares.close_around((column.ilog2() as usize, line));
                        }
                    }
                }
            }
            if squares == before {
                return squares;
            }
        }
    }

    fn close_around(&mut self, (queen_row, column): (usize, usize)) {
        let queen = 1 << column;
        for (row, open) in self.open[..self.n].iter_mut().enumerate() {
            *open &= match row.abs_diff(queen_row) {
                0 => queen,
                distance => !(queen | queen << distance | queen >> distance),
            };
        }
    }

    pub(super) fn is_open(&self, row: usize, column: usize) -> bool {
        self.open[row] >> column & 1 == 1
    }

    /// The open columns of a row.
    pub(super) fn row(&self, row: usize) -> u32 {
        self.open[row]
    }

    /// The open rows of a column.
    pub(super) fn column(&self, column: usize) -> u32 {
        (0..self.n).map(|row| u32::from(self.is_open(row, column)) << row).sum()
    }

    /// The queens that have no choice. They attack no open square.
    pub(super) fn settled(&self) -> impl Iterator<Item = (usize, usize)> {
        let rows = (0..self.n).filter(|&row| self.open[row].is_power_of_two());
        rows.map(|row| (row, self.open[row].ilog2() as usize))
    }

    /// Whether a square is open, given the positions that `Lines` has for its row and column.
    pub(super) fn offers(&self, row: usize, column: usize) -> bool {
        let shift = usize::from(is_folded(self.n));
        self.folded || (row.min(column) >= shift && self.is_open(row - shift, column - shift))
    }

    /// At how many edges the last line may lie.
    pub(super) fn edges(&self) -> usize {
        1 + usize::from(self.folded)
    }
}
