//! The parity split on a board with given queens or blocked squares, and counts by square.
//!
//! The trees and tables are those of an empty board. A closed square is just a choice that no
//! placement makes, and a line whose open squares all have one colour rules out half of the sets.
//! But the fold is lost, and so is every symmetry that the board lacks, so a few blocked squares
//! can make a count several times slower than that of the empty board.
//!
//! A count by square takes a pass for each row, or for a row and its mirror image. In a pass, a
//! *tag* parts one colour's entries by the column of that row's queen, which counts all its squares
//! at once.
//!
//! | File | Job |
//! |---|---|
//! | `units` | The families and the tiles of a board |
//! | `symmetry` | Which of the board's symmetries are used, and what each cell then stands for |
//! | `orbits` | The weighted sums, in total or for each square |

mod orbits;
mod symmetry;
#[cfg(test)]
mod tests;
mod units;

use super::cost::BOARD_TOTAL;
use super::job::ParityJob;
use crate::board::Board;
use crate::engine::Breakdown;
use crate::engine::backtrack;
use crate::engine::split::Ranking;
use crate::simd::Backend;
use orbits::Orbits;
use units::BoardUnits;

/// Fitted to the time that making a board's units and starting its workers takes on a small
/// board.
const PLANNING_SECONDS: f64 = 0.002;
/// Fitted to how that time grows with the number of sets of the lines of one parity.
const PLANNING_SECONDS_FOR_A_SET: f64 = 6e-7;

/// The diagonals of one colour must fit in 64 bits.
const MAX_SIZE: usize = 32;

/// The job that counts any board up to [`MAX_SIZE`], in total or by square.
pub(crate) type BoardParity = ParityJob<Orbits>;

impl BoardParity {
    /// The board's size must be at most 32.
    pub(crate) fn new(
        board: &Board,
        breakdown: Breakdown,
        ranking: Ranking,
        backend: Backend,
    ) -> Self {
        let (n, units) = (board.size(), BoardUnits::new(board, breakdown, ranking));
        let denominator = units.denominator;
        Self::of_units(n, units.into_tiles(), denominator, breakdown.width(n), backend)
    }
}

/// Whether the split should be faster than backtracking. It is the same on every machine.
pub(crate) fn beats_backtracking(board: &Board, breakdown: Breakdown) -> bool {
    if board.size() > MAX_SIZE {
        return false;
    }
    let sets_of_lines = f64::from(1 << (board.size() / 2));
    let planning_seconds = PLANNING_SECONDS + PLANNING_SECONDS_FOR_A_SET * sets_of_lines;
    let to_beat = backtrack::expected_seconds(board, breakdown) - planning_seconds;
    let job = || BoardParity::new(board, breakdown, Ranking::Ascending, Backend::Portable);
    let correction = if breakdown == Breakdown::Total { BOARD_TOTAL } else { 1.0 };
    to_beat > 0.0 && correction * job().total_seconds() < to_beat
}
