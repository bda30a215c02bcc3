//! What a board allows at most, by reasoning that needs no search.
//!
//! A checksum does not stop a forger, and a board with given queens has no published count to
//! compare with. These bounds catch the totals that cannot be, and never a right one.

use crate::board::{Board, spared_by};

/// For each row, a bit for each square on which a solution could have a queen: one that is not
/// blocked, and that no given queen attacks.
pub(super) fn usable_squares(board: &Board) -> Vec<u64> {
    let mut rows: Vec<u64> = (0..board.size()).map(|row| board.open_squares(row)).collect();
    for (queen_row, column) in board.queens() {
        for (row, usable) in rows.iter_mut().enumerate() {
            *usable &= spared_by(column, row.abs_diff(queen_row));
        }
    }
    rows
}

/// A number that the solutions on these squares cannot exceed.
///
/// Fill the rows one by one. Each has no more choices than it has squares, and no more than there
/// are columns left. That holds in any order, and is tightest with the fullest rows last.
pub(super) fn most_solutions(usable: &[u64]) -> u128 {
    let mut squares: Vec<u128> = usable.iter().map(|row| row.count_ones().into()).collect();
    squares.sort_unstable();
    let columns_left = (1..=usable.len() as u128).rev();
    let choices = squares.into_iter().zip(columns_left).map(|(squares, left)| squares.min(left));
    choices.fold(1, u128::saturating_mul)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Counter, Engine};

    #[test]
    fn an_empty_board_allows_every_permutation() {
        let most = |n| most_solutions(&usable_squares(&Board::new(n).unwrap()));
        assert_eq!([0, 1, 8].map(most), [1, 1, 40_320]);
        assert_eq!(most(64), u128::MAX);
    }

    /// The reference engine's count would itself fail if it broke a bound.
    #[test]
    fn no_real_count_breaks_a_bound() {
        let mut random = fastrand::Rng::with_seed(19);
        let mut boards_with_solutions = 0;
        for _ in 0..300 {
            let n = random.usize(1..=8);
            let mut board = Board::new(n).unwrap();
            for _ in 0..random.usize(0..=2) {
                board.place(random.usize(..n), random.usize(..n)).unwrap();
            }
            for _ in 0..random.usize(0..=n) {
                board.block(random.usize(..n), random.usize(..n)).unwrap();
            }
            let most = most_solutions(&usable_squares(&board));
            let counter = Counter::for_board(board).engine(Engine::Reference).by_square(true);
            let total = counter.run().unwrap().total().unwrap();
            assert!(total <= most);
            boards_with_solutions += u32::from(total > 0);
        }
        assert!(boards_with_solutions > 50, "{boards_with_solutions}");
    }
}
