//! The plain solver: three masks, and the lowest bit. Start reading here.
//!
//! Queens are placed row by row. Bit `c` of each mask says that column `c` of the current row is
//! attacked: from straight above, or along one of the two diagonals. Going down a row moves the
//! diagonals' attacks one column to the side, which is a shift.
//!
//! ```text
//! . Q . .      columns   . x . .
//! ? ? ? ?      left      x . . .      free   . . . x
//!              right     . . x .
//! ```
//!
//! Each placement of the first row's queen begins a search of its own, so those can go to different
//! threads. It uses no symmetry and does not look ahead; the other engines do that.

pub(crate) mod job;
#[cfg(test)]
mod tests;

use crate::board::Board;

/// The queens of the rows above one row, as that row sees them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attacks {
    columns: u64,
    left: u64,
    right: u64,
}

impl Attacks {
    /// Which of a row's `open` squares no queen attacks.
    fn free(self, open: u64) -> u64 {
        open & !(self.columns | self.left | self.right)
    }

    /// What the next row sees, once this row has its `queen`: a mask of one bit.
    fn below(self, queen: u64) -> Attacks {
        Attacks {
            columns: self.columns | queen,
            left: (self.left | queen) >> 1,
            right: (self.right | queen) << 1,
        }
    }
}

/// For each row, the squares on which its queen may stand. A given queen leaves only its own.
pub(crate) fn open_squares(board: &Board) -> Vec<u64> {
    let mut rows: Vec<u64> = (0..board.size()).map(|row| board.open_squares(row)).collect();
    for (row, column) in board.queens() {
        rows[row] &= 1 << column;
    }
    rows
}

/// The counting mode: how many ways there are to fill `rows`, given as their open squares.
pub(crate) fn count(rows: &[u64], attacks: Attacks) -> u64 {
    let Some((&open, rows_below)) = rows.split_first() else { return 1 };
    let mut free = attacks.free(open);
    let mut solutions = 0;
    while free != 0 {
        let queen = free & free.wrapping_neg();
        free ^= queen;
        solutions += count(rows_below, attacks.below(queen));
    }
    solutions
}

/// The first rows of a board with their queens: where one thread's search begins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Placement {
    /// The column of each row's queen.
    pub queens: Vec<u8>,
    pub attacks: Attacks,
}

impl Placement {
    /// Each way to add the next row's queen, from left to right. `rows` is the whole board.
    pub(crate) fn next_row(&self, rows: &[u64]) -> Vec<Placement> {
        let mut free = self.attacks.free(rows[self.queens.len()]);
        let mut placements = Vec::new();
        while free != 0 {
            let queen = free & free.wrapping_neg();
            free ^= queen;
            let queens = [&self.queens[..], &[queen.trailing_zeros() as u8]].concat();
            placements.push(Placement { queens, attacks: self.attacks.below(queen) });
        }
        placements
    }
}

/// Splits a board by its first row, and by the next rows too until there are `enough` placements
/// to keep all threads busy.
pub(crate) fn split(rows: &[u64], enough: usize) -> Vec<Placement> {
    let mut placements = vec![Placement::default()];
    for _ in rows {
        placements = placements.iter().flat_map(|placement| placement.next_row(rows)).collect();
        if placements.len() >= enough {
            break;
        }
    }
    placements
}

/// The collecting mode: adds to `solutions` each way to complete a placement, in order.
pub(crate) fn collect(rows: &[u64], placement: Placement, solutions: &mut Vec<Vec<u8>>) {
    if placement.queens.len() == rows.len() {
        return solutions.push(placement.queens);
    }
    for next in placement.next_row(rows) {
        collect(rows, next, solutions);
    }
}
