//! When to search a board instead of sampling it.
//!
//! Sampling is at its worst on a tight board with few solutions, since nearly every run dies out.
//! Backtracking is at its best there, since its branches die as early.

use crate::board::Board;
use crate::engine::Breakdown;
use crate::engine::backtrack::expected_seconds;
use std::time::Duration;

/// About what the pilot runs cost on a board where they all die out.
pub(super) const QUICK_SEARCH: Duration = Duration::from_secs(3);

/// Whether one core should search all of a board within `limit`. It is the same on every machine,
/// so that a seed still fixes the result.
pub(super) fn can_search(board: &Board, limit: Duration) -> bool {
    !board.is_empty() && expected_seconds(board, Breakdown::Total) < limit.as_secs_f64()
}
