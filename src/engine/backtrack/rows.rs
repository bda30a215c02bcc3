//! The squares on which each row's queen may stand.

use crate::board::Board;

#[derive(Clone, Debug)]
pub(crate) struct Rows {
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

    pub(super) fn place(&mut self, queen_row: usize, column: usize) {
        let queen = 1u64 << column;
        for (row, allowed) in self.allowed.iter_mut().enumerate() {
            *allowed &= match row.abs_diff(queen_row) {
                0 => queen,
                distance => !(queen | queen << distance | queen >> distance),
            };
        }
    }

    /// The same with queens in the first rows.
    pub(crate) fn below(&self, prefix: &[u8]) -> Self {
        let mut rows = self.clone();
        prefix.iter().enumerate().for_each(|(row, &column)| rows.place(row, column.into()));
        rows
    }

    /// The same with a queen on the last square of each row or column that has only one, and so on.
    pub(crate) fn settled(mut self) -> Self {
        loop {
            let before = self.allowed.clone();
            let (once, twice) =
                before.iter().fold((0, 0), |(once, twice), &row| (once | row, twice | once & row));
            for (row, &allowed) in before.iter().enumerate() {
                let forced =
                    if allowed.is_power_of_two() { allowed } else { allowed & once & !twice };
                if forced != 0 {
                    self.place(row, forced.ilog2() as usize);
                }
            }
            self.close_if_hopeless();
            if self.allowed == before {
                return self;
            }
        }
    }

    /// The boards that the choices of the first open row make, in order.
    pub(crate) fn split(&self) -> Vec<Self> {
        let Some(&row) = self.open().first() else { return vec![self.clone()] };
        let with_queen = |column| {
            let mut rows = self.clone();
            rows.place(row, column);
            rows
        };
        members(self.allowed[row]).map(with_queen).collect()
    }

    /// The rows that have a choice to make, from the top.
    pub(crate) fn open(&self) -> Vec<usize> {
        (0..self.allowed.len()).filter(|&row| self.allowed[row].count_ones() > 1).collect()
    }

    pub(crate) fn size(&self) -> usize {
        self.allowed.len()
    }
}

/// The positions of the bits of `set`, lowest first.
#[inline(always)]
pub(super) fn members(set: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}
