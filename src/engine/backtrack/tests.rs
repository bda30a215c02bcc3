use super::tree_size::textbook_levels;
use super::*;
use crate::board::Board;
use crate::engine::reference::Solver;
use crate::engine::reference::tests::{BREAKDOWNS, by_reference, random_board, totals};
use crate::simd::{Backend, Kernel};
use crate::work::{Job, Stop};
use std::ops::ControlFlow;

fn backends() -> impl Iterator<Item = Backend> {
    Kernel::available().into_iter().map(|kernel| Backend::new(kernel).unwrap())
}

fn fastest() -> Backend {
    Backend::new(Kernel::Auto).unwrap()
}

/// A solution of any size from 8 up, by the usual closed formula.
fn staircase(n: usize) -> Vec<usize> {
    let (mut even, mut odd): (Vec<usize>, Vec<usize>) = (1..=n).partition(|column| column % 2 == 0);
    if n % 6 == 2 {
        odd.swap(0, 1);
        odd[2..].rotate_left(1);
    } else if n % 6 == 3 {
        even.rotate_left(1);
        odd.rotate_left(2);
    }
    even.into_iter().chain(odd).map(|column| column - 1).collect()
}

/// The staircase with its queens given in all but `open` rows. Of the other squares, this share is
/// blocked.
fn completion(n: usize, open: usize, blocked: f64, seed: u64) -> Board {
    let (mut random, mut board) = (fastrand::Rng::with_seed(seed), Board::new(n).unwrap());
    let open_rows = random.choose_multiple(0..n, open);
    for (row, queen) in staircase(n).into_iter().enumerate() {
        if !open_rows.contains(&row) {
            board.place(row, queen).unwrap();
        }
        for column in (0..n).filter(|&column| column != queen && random.f64() < blocked) {
            board.block(row, column).unwrap();
        }
    }
    board
}

/// Checks the count and the solutions on every kernel, and returns how many there are.
fn check_against_the_reference(board: &Board, searches: &mut [Search]) -> usize {
    let (mut solver, mut expected) = (Solver::new(board), Vec::<Vec<u8>>::new());
    while let Some(columns) = solver.next_solution(|| false) {
        expected.push(columns.iter().map(|&column| column as u8).collect());
    }
    for search in searches {
        let mut found = Vec::new();
        let flow = search.for_each(&Rows::new(board), &|| false, &mut |columns| {
            found.push(columns.to_vec());
            ControlFlow::Continue(())
        });
        found.sort();
        assert!(flow.is_continue() && found == expected, "{board:?}");
        assert_eq!(search.count(&Rows::new(board), &|| false), expected.len() as u128, "{board:?}");
    }
    expected.len()
}

#[test]
fn units_that_forced_queens_rule_out_count_nothing_and_the_rest_count_all() {
    let (n, mut board) = (24, Board::new(24).unwrap());
    for (row, queen) in staircase(n).into_iter().enumerate().skip(12) {
        for column in (0..n).filter(|&column| column != queen) {
            board.block(row, column).unwrap();
        }
    }
    let job = Backtrack::new(&board, false, fastest());
    let settled = Rows::new(&board).settled();
    let allowed = (0..job.units()).filter(|&unit| settled.allows(job.prefixes.of(unit))).count();
    assert!(10 * allowed < job.units() as usize, "{allowed} of {}", job.units());

    let (mut worker, stop) = (job.worker(0), Stop::default());
    let total: u128 = (0..job.units()).map(|unit| worker.run(unit, &stop).unwrap()).sum();
    let mut given = Board::new(n).unwrap();
    for (row, queen) in staircase(n).into_iter().enumerate().skip(12) {
        given.place(row, queen).unwrap();
    }
    assert_eq!(total, check_against_the_reference(&given, &mut []) as u128);
}

/// The tests that `scripts/test-kernels.sh` runs under emulation.
mod on_every_kernel {
    use super::*;

    #[test]
    fn small_boards_have_the_solutions_of_the_reference() {
        let mut searches: Vec<Search> = backends().map(Search::new).collect();
        let boards = (0..60).map(|seed| random_board(seed as usize % 10, seed));
        let solutions: usize =
            boards.map(|board| check_against_the_reference(&board, &mut searches)).sum();
        assert!(solutions > 100);
    }

    /// Both widths share one memory here, and n = 32 and 64 use a lane's top bit.
    #[test]
    fn completions_of_every_size_are_those_of_the_reference() {
        let (mut searches, mut solutions) = (backends().map(Search::new).collect::<Vec<_>>(), 0);
        for (seed, n) in (0..).zip((8..=64).chain([32, 64, 32, 33, 64, 32])) {
            let found =
                check_against_the_reference(&completion(n, 7 + n / 6, 0.05, seed), &mut searches);
            assert!(found > 0);
            solutions += found;
        }
        assert!(solutions > 500, "{solutions}");
    }

    /// The queues of these boards fill many times. Q(12) is from OEIS A000170.
    #[test]
    fn full_queues_lose_no_node() {
        let (wide, mut expected) = (Rows::new(&completion(34, 17, 0.0, 1)), 0);
        let _ = for_each_solution(
            &wide,
            || false,
            |_| {
                expected += 1;
                ControlFlow::Continue(())
            },
        );
        for (rows, expected) in [(Rows::new(&Board::new(12).unwrap()), 14_200), (wide, expected)] {
            for mut search in backends().map(Search::new) {
                assert_eq!(search.count(&rows, &|| false), expected);
                assert!(search.nodes() > 20 * queue::CAPACITY as u64, "{}", search.nodes());
            }
        }
    }
}

#[test]
fn both_searches_and_both_plans_agree_with_the_reference() {
    for seed in 0..120 {
        let n = 1 + seed as usize % 10;
        let board = if seed < 10 { Board::new(n).unwrap() } else { random_board(n, seed) };
        for breakdown in BREAKDOWNS {
            let expected = by_reference(&board, breakdown);
            for second_plan in [false, true] {
                let mut job = Backtrack::new(&board, second_plan, fastest()).with(breakdown);
                assert_eq!(totals(&job.witness().unwrap()), expected);
                for method in [Method::TopDown, Method::TightestFirst] {
                    job.method = method;
                    assert_eq!(totals(&job), expected, "{board:?}, {breakdown:?}, {method:?}");
                }
            }
        }
    }
}

#[test]
fn a_search_stops_when_it_is_told_to() {
    let (rows, mut visits) = (Rows::new(&Board::new(20).unwrap()), 0);
    let mut search = Search::new(fastest());
    assert_eq!(search.count(&rows, &|| true), 0);
    let flow = search.for_each(&rows, &|| false, &mut |_| {
        visits += 1;
        ControlFlow::Break(())
    });
    assert_eq!((flow, visits), (ControlFlow::Break(()), 1));
}

fn tight_nodes(rows: &Rows) -> u64 {
    let mut nodes = 0;
    let count_node = || {
        nodes += 1;
        false
    };
    let _ = for_each_solution(rows, count_node, |_| ControlFlow::Continue(()));
    nodes
}

#[test]
fn a_sample_measures_each_search_within_a_third() {
    let rows = Rows::new(&Board::new(12).unwrap());
    let mut search = Search::new(fastest());
    search.count(&rows, &|| false);
    let real = [(Method::TopDown, search.nodes()), (Method::TightestFirst, tight_nodes(&rows))];
    for (method, nodes) in real {
        let ratio = method.nodes(std::slice::from_ref(&rows), 512) / nodes as f64;
        assert!((0.67..1.33).contains(&ratio), "{method:?}: {ratio}");
    }
    // The well-known size of the textbook tree for eight queens.
    let textbook = textbook_levels(&Rows::new(&Board::new(8).unwrap()), usize::MAX);
    assert_eq!(textbook.iter().sum::<f64>(), 2057.0);
}

#[test]
fn a_board_whose_last_rows_are_tight_is_searched_from_there() {
    let mut board = Board::new(22).unwrap();
    assert_eq!(Backtrack::new(&Board::new(16).unwrap(), false, fastest()).method, Method::TopDown);
    for (row, column) in (12..22).flat_map(|row| (0..22).map(move |column| (row, column))) {
        if (column + 5 * row) % 11 != 0 {
            board.block(row, column).unwrap();
        }
    }
    let job = Backtrack::new(&board, false, fastest());
    assert_eq!(job.method, Method::TightestFirst);
    assert!(job.witness().is_none());
    let stop = Stop::default();
    stop.set();
    assert!(job.worker(0).run(0, &stop).is_err());
}
