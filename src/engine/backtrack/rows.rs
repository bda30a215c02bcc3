//! The squares on which each row's queen may stand: a board, as both searches take it.
//!
//! Given queens, blocked squares and the queens of a unit all come down to this. A row with a queen
//! has one square left, and what the queen attacks is gone from the others. Each operation takes a
//! microsecond or less.

use crate::bits::set_bits;
use crate::board::{Board, spared_by};

#[derive(Clone, Debug)]
pub(crate) struct Rows {
    /// For each row from the top, bit `c` is set if column `c` is allowed.
    pub(super) allowed: Vec<u64>,
}

impl Rows {
    /// What the given queens attack is taken out of every row at once, above them too.
    /// Units are cut from the result, so this function is part of the journal format.
    pub(crate) fn new(board: &Board) -> Self {
        let n = board.size();
        let mut rows = Rows { allowed: (0..n).map(|row| board.open_squares(row)).collect() };
        board.queens().for_each(|(row, column)| rows.place(row, column));
        rows.close_if_hopeless();
        rows
    }

    /// Closes every square if a row or a column has none.
    fn close_if_hopeless(&mut self) {
        let usable_columns = self.allowed.iter().fold(0, |all, row| all | row).count_ones();
        if self.allowed.contains(&0) || (usable_columns as usize) < self.size() {
            self.allowed.fill(0);
        }
    }

    /// Whether a row has no square left.
    pub(crate) fn is_hopeless(&self) -> bool {
        self.allowed.contains(&0)
    }

    /// Puts a queen on a square. If that was not allowed, its row has no square left.
    pub(crate) fn place(&mut self, queen_row: usize, column: usize) {
        for (row, allowed) in self.allowed.iter_mut().enumerate() {
            *allowed &= spared_by(column, row.abs_diff(queen_row));
        }
    }

    /// Closes the first row to the right of its middle.
    pub(crate) fn keep_left_half_of_first_row(&mut self) {
        let columns = self.size().div_ceil(2);
        if let Some(first) = self.allowed.first_mut() {
            *first &= (1 << columns) - 1;
        }
    }

    /// Whether the first rows allow queens on these columns.
    pub(crate) fn allows(&self, prefix: &[u8]) -> bool {
        prefix.iter().zip(&self.allowed).all(|(column, allowed)| allowed >> column & 1 == 1)
    }

    /// This board with queens in the first rows, on these columns.
    pub(crate) fn below(&self, prefix: &[u8]) -> Self {
        let mut rows = self.clone();
        prefix.iter().enumerate().for_each(|(row, &column)| rows.place(row, column.into()));
        rows
    }

    /// This board with a queen on the last square of each row or column that has only one, and so on
    /// until no more are forced. If that leaves a line no square, every square is closed.
    pub(crate) fn settled(mut self) -> Self {
        // One bit for each row whose queen has been placed here.
        let mut placed = 0u64;
        loop {
            let (mut in_some_row, mut in_two_rows, before) = (0, 0, placed);
            for &allowed in &self.allowed {
                in_two_rows |= in_some_row & allowed;
                in_some_row |= allowed;
            }
            for row in (0..self.size()).filter(|row| before >> row & 1 == 0) {
                let allowed = self.allowed[row];
                let forced =
                    if allowed.is_power_of_two() { allowed } else { allowed & !in_two_rows };
                if forced != 0 {
                    self.place(row, forced.ilog2() as usize);
                    placed |= 1 << row;
                }
            }
            if placed == before {
                self.close_if_hopeless();
                return self;
            }
        }
    }

    /// The boards that the choices of the first open row make, in order. A board with no such row
    /// makes only itself.
    pub(crate) fn split(&self) -> Vec<Self> {
        let Some(&row) = self.open().first() else { return vec![self.clone()] };
        let with_queen = |column| {
            let mut rows = self.clone();
            rows.place(row, column);
            rows
        };
        set_bits(self.allowed[row]).map(with_queen).collect()
    }

    /// The *open* rows, which have a choice to make, from the top.
    pub(crate) fn open(&self) -> Vec<usize> {
        (0..self.allowed.len()).filter(|&row| self.allowed[row].count_ones() > 1).collect()
    }

    pub(crate) fn size(&self) -> usize {
        self.allowed.len()
    }
}
