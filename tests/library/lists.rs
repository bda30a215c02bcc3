use crate::{all_solutions, known};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use queens::{Board, Counter, Engine, Error, Kernel, Lister, Solution};
use std::ops::ControlFlow;

const ROOM: usize = 1 << 28;

fn by_reference(lister: Lister) -> Vec<Solution> {
    lister.engine(Engine::Reference).collect(ROOM).unwrap()
}

#[test]
fn each_engine_collects_what_the_reference_does_in_the_same_order() {
    for n in 0..=11 {
        let expected = by_reference(Lister::new(n));
        assert_eq!(Some(expected.len() as u128), all_solutions(n));
        assert!(expected.is_sorted_by(|a, b| a < b));
        assert_eq!(queens::solutions(n).unwrap().collect::<Vec<_>>(), expected);
        assert_eq!(Lister::new(n).collect(ROOM).unwrap(), expected);
        let plain = Lister::new(n).engine(Engine::Bitmask).threads(3);
        assert_eq!(plain.collect(ROOM).unwrap(), expected);
        assert_eq!(plain.solutions().unwrap().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn the_order_is_the_same_on_any_number_of_threads() {
    let expected: Vec<Solution> = queens::solutions(14).unwrap().collect();
    assert_eq!(Some(expected.len() as u128), all_solutions(14));
    assert!(expected.is_sorted_by(|a, b| a < b));
    for threads in [1, 3, 1024] {
        assert!(Lister::new(14).threads(threads).collect(ROOM).unwrap() == expected);
    }
}

#[test]
fn the_order_is_the_same_on_every_kernel() {
    let expected = by_reference(Lister::new(10));
    for kernel in Kernel::available() {
        let lister = Lister::new(10).kernel(kernel);
        assert_eq!(lister.collect(ROOM).unwrap(), expected);
        assert_eq!(lister.solutions().unwrap().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_kernel_that_cannot_be_used_is_refused() {
    let lacking =
        if Kernel::available().contains(&Kernel::Neon) { Kernel::Avx2 } else { Kernel::Neon };
    let without_kernels = Lister::new(8).engine(Engine::Reference).kernel(Kernel::Portable);
    for lister in [Lister::new(8).kernel(lacking), Lister::new(0).kernel(lacking), without_kernels]
    {
        assert!(matches!(lister.solutions(), Err(Error::Invalid(_))));
        assert!(matches!(lister.collect(ROOM), Err(Error::Invalid(_))));
    }
}

#[test]
fn unique_keeps_one_solution_of_each_orbit() {
    assert_eq!(
        Lister::new(9).unique(true).collect(ROOM).unwrap(),
        by_reference(Lister::new(9).unique(true))
    );
    let plain = Lister::new(11).engine(Engine::Bitmask).unique(true);
    assert_eq!(Some(plain.collect(ROOM).unwrap().len() as u128), known(2, 11));
    for n in 1..=13 {
        assert_eq!(
            Some(Lister::new(n).unique(true).collect(ROOM).unwrap().len() as u128),
            known(2, n)
        );
    }
    let lowest = Lister::new(5).unique(true).collect(ROOM).unwrap();
    assert_eq!(
        lowest.iter().map(Solution::columns).collect::<Vec<_>>(),
        [[0, 2, 4, 1, 3], [1, 4, 2, 0, 3]]
    );
}

#[test]
fn a_large_listing_can_stop_after_its_first_solution() {
    let first = Lister::new(24)
        .threads(4)
        .for_each(|columns| {
            ControlFlow::Break(Vec::from_iter(columns.iter().map(|&it| u16::from(it))))
        })
        .unwrap();
    let expected = Lister::new(24).engine(Engine::Reference).solutions().unwrap().next().unwrap();
    assert_eq!(first, ControlFlow::Break(expected.columns().to_vec()));
}

#[test]
fn collecting_stops_at_the_count() {
    let all = by_reference(Lister::new(8));
    for count in [0, 1, 91, 92] {
        assert_eq!(Lister::new(8).collect(count).unwrap(), all[..count]);
    }
    assert_eq!(Lister::new(24).collect(3).unwrap().len(), 3);
}

#[test]
fn a_board_can_be_read_back() {
    let mut board = Board::new(8).unwrap();
    board.place(4, 1).unwrap().block(0, 7).unwrap();
    assert!(board.queens().eq([(4, 1)]) && board.blocked().eq([(0, 7)]));
}

#[test]
fn nearly_full_boards_are_answered_at_every_size() {
    // The even columns and then the odd ones solve every size that leaves 0, 1, 4 or 5 of 6.
    for n in (10..=64).filter(|n| ![2, 3].contains(&(n % 6))) {
        let staircase: Vec<usize> = (1..n).step_by(2).chain((0..n).step_by(2)).collect();
        for open in [0, 9] {
            let mut board = Board::new(n).unwrap();
            for (row, &column) in staircase.iter().enumerate().skip(open) {
                board.place(row, column).unwrap();
            }
            let expected = by_reference(Lister::for_board(board.clone()));
            assert!(expected.iter().any(|found| {
                found.columns().iter().map(|&c| usize::from(c)).eq(staircase.iter().copied())
            }));
            assert_eq!(Lister::for_board(board.clone()).collect(ROOM).unwrap(), expected);
            assert_eq!(
                Counter::for_board(board).double_check(true).run().unwrap().total(),
                Some(expected.len() as u128)
            );
        }
    }
}

#[test]
fn a_dead_last_row_is_seen_without_searching() {
    let mut board = Board::new(64).unwrap();
    for column in 0..64 {
        board.block(63, column).unwrap();
    }
    for engine in [Engine::Backtrack, Engine::Reference] {
        assert_eq!(
            Counter::for_board(board.clone()).engine(engine).run().unwrap().total(),
            Some(0)
        );
    }
}

#[test]
fn a_sparse_board_is_listed_in_order_and_counted_alike_either_way_up() {
    // The last nine rows have two open squares each. A search from the top meets them too late.
    let n = 22;
    let is_open = |row: usize, column: usize| {
        let own = if row < 11 { 2 * row + 1 } else { 2 * (row - 11) };
        row < 13 || column == own || column == (own + 7) % n
    };
    let (mut board, mut upside_down) = (Board::new(n).unwrap(), Board::new(n).unwrap());
    for (row, column) in (0..n * n).map(|i| (i / n, i % n)).filter(|&(r, c)| !is_open(r, c)) {
        board.block(row, column).unwrap();
        upside_down.block(n - 1 - row, column).unwrap();
    }
    let turn = |solution: &Solution| solution.columns().iter().rev().copied().collect();
    let mut expected: Vec<Vec<u16>> =
        by_reference(Lister::for_board(upside_down)).iter().map(turn).collect();
    expected.sort();
    assert!(expected.len() > 1000);

    let lister = Lister::for_board(board.clone());
    for found in [lister.solutions().unwrap().collect(), lister.threads(3).collect(ROOM).unwrap()] {
        assert!(found.iter().map(Solution::columns).eq(&expected));
    }
    let counter = Counter::for_board(board).engine(Engine::Backtrack).double_check(true);
    assert_eq!(counter.run().unwrap().total(), Some(expected.len() as u128));
}

type Squares = Vec<(usize, usize)>;

fn constraints() -> impl Strategy<Value = (usize, Squares, Squares)> {
    (1..=10usize).prop_flat_map(|n| {
        (
            Just(n),
            proptest::collection::vec((0..n, 0..n), 0..3),
            proptest::collection::vec((0..n, 0..n), 0..2 * n),
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn constrained_boards_keep_just_the_solutions_that_fit((n, queens, blocked) in constraints()) {
        let mut board = Board::new(n).unwrap();
        for &(row, column) in &queens {
            board.place(row, column).unwrap();
        }
        for &(row, column) in &blocked {
            board.block(row, column).unwrap();
        }
        let mut expected = by_reference(Lister::new(n));
        expected.retain(|solution| {
            let has = |&(row, column): &(usize, usize)| usize::from(solution.columns()[row]) == column;
            queens.iter().all(has) && !blocked.iter().any(has)
        });
        for engine in [Engine::Backtrack, Engine::Reference] {
            prop_assert_eq!(&Lister::for_board(board.clone()).engine(engine).collect(ROOM).unwrap(), &expected);
            let counter = Counter::for_board(board.clone()).engine(engine).double_check(engine == Engine::Backtrack);
            prop_assert_eq!(counter.run().unwrap().total(), Some(expected.len() as u128));
        }
    }
}
