//! The oracle's own test, and what the other engines' tests need to consult it.

use super::*;
use crate::work::{THREAD_MEMORY, scramble};

pub(crate) const BREAKDOWNS: [Breakdown; 3] =
    [Breakdown::Total, Breakdown::FirstRow, Breakdown::Square];

/// Runs every unit of a job.
pub(crate) fn totals(job: &dyn Job) -> Vec<u128> {
    totals_within(job, THREAD_MEMORY)
}

pub(crate) fn totals_within(job: &dyn Job, memory: usize) -> Vec<u128> {
    let (mut worker, mut sums) = (job.worker(memory), vec![0; job.width()]);
    for unit in 0..job.units() {
        let subtotals = worker.subtotals(unit, &Stop::default()).unwrap();
        sums.iter_mut().zip(subtotals).for_each(|(sum, subtotal)| *sum += subtotal);
    }
    let denominator = u128::from(job.denominator());
    assert!(sums.iter().all(|sum| sum.is_multiple_of(denominator)));
    sums.iter().map(|sum| sum / denominator).collect()
}

pub(crate) fn by_reference(board: &Board, breakdown: Breakdown) -> Vec<u128> {
    totals(&Reference::new(board, breakdown))
}

/// A board with up to two queens, some blocked squares, and at times a line of one colour.
pub(crate) fn random_board(n: usize, seed: u64) -> Board {
    let mut draws = (seed << 32..).map(scramble);
    let mut below = |limit: usize| (draws.next().unwrap() % limit.max(1) as u64) as usize;
    let mut board = Board::new(n).unwrap();
    for _ in 0..below(5).saturating_sub(2).min(n) {
        board.place(below(n), below(n)).unwrap();
    }
    for _ in 0..below(n * n / 3) {
        board.block(below(n), below(n)).unwrap();
    }
    for _ in 0..below(6).saturating_sub(3).min(n) {
        let (line, is_row) = (below(n), below(2) == 0);
        for other in (below(2)..n).step_by(2) {
            let (row, column) = if is_row { (line, other) } else { (other, line) };
            board.block(row, column).unwrap();
        }
    }
    board
}

#[test]
fn the_eight_queens_stand_where_they_are_known_to() {
    let board = Board::new(8).unwrap();
    // Row 8 of OEIS A059963.
    assert_eq!(by_reference(&board, Breakdown::FirstRow), [4, 8, 16, 18, 18, 16, 8, 4]);
    let squares = by_reference(&board, Breakdown::Square);
    assert_eq!(squares[..8], [4, 8, 16, 18, 18, 16, 8, 4]);
    assert!(squares.chunks(8).all(|row| row.iter().sum::<u128>() == 92));
    assert!((0..64).all(|i| squares[i] == squares[i % 8 * 8 + i / 8]));
}
