//! Which rows the search from the top visits, and what it checks in each.
//!
//! A row with one open square needs no visit, since its queen's attacks are already out of the other
//! rows. So the search steps from one row that has a choice to the next, and ends on four
//! neighbouring rows, which `ending` fills at once:
//!
//! ```text
//! . . . . . . . .    a step
//! . . Q . . . . .    skipped
//! . . . . . . . .    a step
//! . . . . . . . .    the ending
//! . . . . Q . . .    the ending, in which a forced row is like any other
//! . . . . . . . .    the ending
//! . . . . . . . .    the ending
//! . . . . . . Q .    skipped
//! ```

use super::rows::Rows;

/// Fitted as `MOST_ROWS_AHEAD`. With more rows left, only so many are checked.
const FEW_ROWS_AHEAD: usize = 2;
/// With so few rows left, a check of them all saves more nodes than it costs, in counts of
/// empty boards at n = 17 to 28.
pub(super) const MOST_ROWS_AHEAD: usize = 6;

/// The rows that the ending fills. Their 24 orders of columns fit in a half word.
pub(super) const ENDING_ROWS: usize = 4;

pub(super) struct RowOrder {
    /// The board, with its forced queens settled.
    pub board: Rows,
    /// The rows to visit, from the top. The last four are the ending.
    pub rows: Vec<usize>,
}

impl RowOrder {
    /// `None` if the board is smaller than the ending, or plainly has no solution.
    pub(super) fn new(board: &Rows) -> Option<Self> {
        let board = board.clone().settled();
        if board.size() < ENDING_ROWS || board.is_hopeless() {
            return None;
        }
        let mut rows = board.open();
        let ending = rows.last().map_or(0, |last| (last + 1).saturating_sub(ENDING_ROWS));
        rows.retain(|&row| row < ending);
        rows.extend(ending..ending + ENDING_ROWS);
        Some(RowOrder { board, rows })
    }

    /// How many rows come before the ending.
    pub(super) fn steps(&self) -> usize {
        self.rows.len() - ENDING_ROWS
    }

    /// The columns that the visited rows share out. There are as many as rows.
    pub(super) fn columns(&self) -> u64 {
        self.rows.iter().fold(0, |columns, &row| columns | self.board.allowed[row])
    }

    /// The rows that must still have a free square after the queen of this step, and whether they
    /// are all the rows that are left.
    pub(super) fn rows_ahead(&self, step: usize) -> (&[usize], bool) {
        let left = &self.rows[step + 1..];
        if left.len() <= MOST_ROWS_AHEAD { (left, true) } else { (&left[..FEW_ROWS_AHEAD], false) }
    }
}
