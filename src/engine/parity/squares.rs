//! The squares of a board that are *open*: those on which a queen may stand.
//!
//! Given queens and blocked squares both become closed squares, so that the rest of the engine
//! needs to know of nothing else. A given queen is simply the only open square of its row.
//!
//! A board's units are made from the open squares, so **this file is part of the journal format**.

use crate::board::{Board, spared_by};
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

    /// A board that is not folded, with the squares for which `is_open(row, column)` holds.
    pub(super) fn from_fn(n: usize, is_open: impl Fn(usize, usize) -> bool) -> Self {
        let mut open = [0; 32];
        for (row, open) in open[..n].iter_mut().enumerate() {
            *open = (0..n).map(|column| u32::from(is_open(row, column)) << column).sum();
        }
        Squares { n, folded: false, open }
    }

    /// Closes what is blocked, and what a given queen attacks. The last open square of a row or a
    /// column then counts as a given queen too, until nothing changes. If some line has no open
    /// square, there is no solution, and all are closed.
    pub(super) fn of(board: &Board) -> Self {
        let n = board.size();
        let mut squares = Self::from_fn(n, |row, column| !board.is_blocked(row, column));
        board.queens().for_each(|queen| squares.close_around(queen));
        loop {
            let before = squares;
            for line in 0..n {
                let (open_in_row, open_in_column) = (squares.row(line), squares.column(line));
                if open_in_row == 0 || open_in_column == 0 {
                    return Self::from_fn(n, |_, _| false);
                }
                if open_in_row.is_power_of_two() {
                    squares.close_around((line, open_in_row.ilog2() as usize));
                }
                if open_in_column.is_power_of_two() {
                    squares.close_around((open_in_column.ilog2() as usize, line));
                }
            }
            if squares == before {
                return squares;
            }
        }
    }

    /// Closes every square that a queen here attacks.
    fn close_around(&mut self, (queen_row, column): (usize, usize)) {
        for (row, open) in self.open[..self.n].iter_mut().enumerate() {
            *open &= spared_by(column, row.abs_diff(queen_row)) as u32;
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

    /// The squares of the queens that have no choice. They attack no open square.
    pub(super) fn settled(&self) -> impl Iterator<Item = (usize, usize)> {
        let rows = (0..self.n).filter(|&row| self.open[row].is_power_of_two());
        rows.map(|row| (row, self.open[row].ilog2() as usize))
    }

    /// Whether a queen may stand here, given the
    /// [positions](crate::engine::split::lines::Lines::position) of a row and a column.
    ///
    /// Wherever a board of this size could be folded, positions are one more than line numbers, and
    /// position 0 is line -1. Only a board that really is folded has that line.
    pub(super) fn offers(&self, row: usize, column: usize) -> bool {
        let shift = usize::from(is_folded(self.n));
        self.folded || (row.min(column) >= shift && self.is_open(row - shift, column - shift))
    }

    /// At how many edges the last line may lie.
    pub(super) fn edges(&self) -> usize {
        1 + usize::from(self.folded)
    }
}
