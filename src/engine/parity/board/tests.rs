//! The parity engine on other boards: against the other engines, and its frozen units.

use super::symmetry::BoardSymmetry;
use super::*;
use crate::engine::backtrack::Backtrack;
use crate::engine::parity::squares::Squares;
use crate::engine::parity::tile::Tile;
use crate::engine::reference::tests::{
    BREAKDOWNS, by_reference, random_board, totals, totals_within,
};
use crate::simd::Kernel;
use crate::work::{Job, Stop, THREAD_MEMORY, scramble};

const RANKINGS: [Ranking; 2] = [Ranking::Ascending, Ranking::Descending];

fn job(board: &Board, breakdown: Breakdown, ranking: Ranking) -> BoardParity {
    BoardParity::new(board, breakdown, ranking, Backend::new(Kernel::Auto).unwrap())
}

fn assert_agrees_with_the_reference(board: &Board) {
    for breakdown in BREAKDOWNS {
        let expected = by_reference(board, breakdown);
        for ranking in RANKINGS {
            let found = totals(&job(board, breakdown, ranking));
            assert_eq!(found, expected, "{board:?}, {breakdown:?}, {ranking:?}");
        }
    }
}

#[test]
fn empty_and_seeded_boards_agree_with_the_reference() {
    (1..=10).for_each(|n| assert_agrees_with_the_reference(&Board::new(n).unwrap()));
    for seed in 0..110 {
        assert_agrees_with_the_reference(&random_board(1 + seed as usize % 11, seed));
    }
}

#[test]
fn boards_with_each_group_of_symmetries_agree_with_the_reference() {
    for n in [9, 10] {
        let (all, mut groups) = (BoardSymmetry::all_of(&Squares::empty(9)), Vec::new());
        for (seed, generators) in (0..64).map(|i| (i as u64, [all[i / 8], all[i % 8]])) {
            let draw = |i: u64| (scramble(seed * 8 + i) % n as u64) as usize;
            let mut blocked = vec![(draw(0), draw(1)), (draw(2), draw(3))];
            for generator in generators.into_iter().cycle().take(8) {
                blocked
                    .extend(blocked.clone().into_iter().map(|square| generator.square(n, square)));
            }
            let mut board = Board::new(n).unwrap();
            for (row, column) in blocked {
                board.block(row, column).unwrap();
            }
            let group = BoardSymmetry::all_of(&Squares::of(&board));
            if !groups.contains(&group) {
                assert_agrees_with_the_reference(&board);
                groups.push(group);
            }
        }
        assert_eq!(groups.len(), 10, "the square's symmetries have ten subgroups");
    }
}

#[test]
fn every_kernel_agrees_with_backtracking_with_and_without_memory() {
    for (n, (row, column)) in [(13, (4, 9)), (12, (0, 5))] {
        let mut board = Board::new(n).unwrap();
        board.block(row, column).unwrap().block(n - 1 - row, column).unwrap();
        let expected =
            totals(&Backtrack::new(&board, false, Backend::Portable).with(Breakdown::FirstRow));
        assert!(expected.iter().sum::<u128>() > 0);
        for kernel in Kernel::available() {
            let backend = Backend::new(kernel).unwrap();
            let job = BoardParity::new(&board, Breakdown::FirstRow, Ranking::Ascending, backend);
            assert_eq!(totals(&job), expected);
            assert_eq!(totals_within(&job, job.least_memory() * 3 / 4), expected);
        }
        let job = job(&board, Breakdown::Total, Ranking::Ascending);
        assert_eq!(totals(&job.witness().unwrap()), [expected.iter().sum()]);
    }
}

#[test]
fn large_boards_with_many_queens_agree_with_backtracking() {
    // The even columns and then the odd ones solve every size that leaves 0, 1, 4 or 5 of 6.
    for n in [23, 24, 29, 30, 31, 32] {
        let mut columns: Vec<usize> = (1..n).step_by(2).chain((0..n).step_by(2)).collect();
        if n % 6 == 2 {
            columns.swap(n / 2, n / 2 + 1);
            columns[n / 2 + 2..].rotate_left(1);
        }
        let mut board = Board::new(n).unwrap();
        for row in (0..n).filter(|row| row * 11 % 37 > 37 * 12 / n) {
            board.place(row, columns[row]).unwrap();
        }
        for breakdown in [Breakdown::Total, Breakdown::FirstRow] {
            let expected =
                totals(&Backtrack::new(&board, false, Backend::Portable).with(breakdown));
            assert!(expected.iter().sum::<u128>() > 0);
            for ranking in RANKINGS {
                assert_eq!(totals(&job(&board, breakdown, ranking)), expected, "n = {n}");
            }
        }
    }
}

fn with_light_rows(n: usize, rows: &[usize]) -> Board {
    let mut board = Board::new(n).unwrap();
    for row in 0..n {
        for column in ((row + usize::from(rows.contains(&row))) % 2..n).step_by(2) {
            board.block(row, column).unwrap();
        }
    }
    board
}

#[test]
fn sets_of_light_rows_have_the_counts_of_an_independent_program() {
    let mut tested = 0;
    for line in include_str!("../../../../tests/data/row-sets.tsv").lines() {
        let numbers: Vec<usize> = line.split(['\t', ',']).filter_map(|n| n.parse().ok()).collect();
        if let [n @ ..=24, ref rows @ .., solutions] = numbers[..]
            && !line.starts_with('#')
        {
            let board = with_light_rows(n, rows);
            let job = job(&board, Breakdown::Total, RANKINGS[tested % 2]);
            assert!(job.families.iter().all(|(family, _)| family.u.len() * family.v.len() == 1));
            assert_eq!(totals(&job), [solutions as u128], "{line}");
            tested += 1;
        }
    }
    assert_eq!(tested, 10);
}

#[test]
fn open_boards_go_to_the_split_and_nearly_full_or_sparse_ones_do_not() {
    let mut corner = Board::new(18).unwrap();
    corner.place(17, 0).unwrap();
    assert!(beats_backtracking(&corner, Breakdown::Total));
    assert!(beats_backtracking(&Board::new(17).unwrap(), Breakdown::Square));
    assert!(beats_backtracking(
        &with_light_rows(28, &[0, 1, 9, 14, 15, 17, 18, 24]),
        Breakdown::Total
    ));

    let crowded_top = with_light_rows(30, &[0, 18, 19, 20, 21, 22, 23, 25, 26, 27]);
    assert!(beats_backtracking(&crowded_top, Breakdown::Total));

    let (mut full, mut sparse) = (Board::new(30).unwrap(), Board::new(30).unwrap());
    for row in 0..15 {
        full.place(row, 2 * row + 1).unwrap();
    }
    for square in (0..900).filter(|&square| !scramble(square as u64).is_multiple_of(4)) {
        sparse.block(square / 30, square % 30).unwrap();
    }
    for board in [full, sparse, Board::new(8).unwrap(), Board::new(33).unwrap()] {
        assert!(!beats_backtracking(&board, Breakdown::Total), "{board:?}");
    }
}

/// A journal names units by number, so no change may move them. This is a record of the format, and
/// says nothing about whether counts are right.
#[test]
fn the_units_of_boards_stay_where_they_are() {
    let mut boards = vec![with_light_rows(28, &[0, 1, 9, 14, 15, 17, 18, 24])];
    for n in [9, 12, 19, 20, 23, 26] {
        let mut marked: [Board; 4] = std::array::from_fn(|_| Board::new(n).unwrap());
        marked[1].place(n - 1, 0).unwrap();
        marked[2].block(2, 5).unwrap().block(n - 3, n - 6).unwrap();
        for row in (0..n).step_by(2) {
            marked[3].block(row, 3).unwrap().block(1, row).unwrap().block(row, 4).unwrap();
        }
        boards.extend(marked);
    }
    let mut hasher = crc32fast::Hasher::new();
    for board in &boards {
        for (breakdown, ranking) in BREAKDOWNS.into_iter().flat_map(|b| RANKINGS.map(|r| (b, r))) {
            let job = job(board, breakdown, ranking);
            hasher.update(format!("{} {}", job.units(), job.denominator()).as_bytes());
            let mut worker = job.worker(THREAD_MEMORY);
            for number in (0..job.units()).step_by(job.units().div_ceil(50).max(1) as usize) {
                let unit = job.units.get(number);
                let (family, orbits) = &job.families[unit.family];
                let cell = family.cells(&unit.tile).next().map(|cell| family.sets(cell));
                let Tile { u, v, p, q } = unit.tile;
                hasher.update(format!("{:?}", (u, v, p, q, cell, &orbits.parts)).as_bytes());
                // Subtotals depend on the weights too.
                if board.size() <= 12 {
                    let subtotals = worker.subtotals(number, &Stop::default());
                    hasher.update(format!("{:?}", subtotals.unwrap()).as_bytes());
                }
            }
        }
    }
    assert_eq!(hasher.finalize(), 2_391_029_104);
}
