//! Approximate counts and random solutions, against published and exact counts.

use crate::all_solutions;
use queens::{Approximator, Board, Counter, Engine, Evenness, NoApproximation, Sampler};
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::time::Duration;

fn is_solution(columns: &[u16]) -> bool {
    let n = columns.len();
    let queens: Vec<(usize, usize)> = columns.iter().map(|&c| usize::from(c)).enumerate().collect();
    queens.iter().all(|&(row, column)| {
        let attacks = |&(r, c): &(usize, usize)| c == column || row - r == column.abs_diff(c);
        column < n && !queens[..row].iter().any(attacks)
    })
}

/// A board that keeps `given` queens of a random solution, and has about this part of its other
/// squares blocked. Also returns whether a solution fits that board.
fn planted(n: usize, given: usize, blocked: f64, seed: u64) -> (Board, impl Fn(&[u16]) -> bool) {
    let solution = Sampler::new(n).seed(seed).threads(1).collect(1).unwrap().remove(0);
    let mut rng = fastrand::Rng::with_seed(seed);
    let (mut board, mut allowed) = (Board::new(n).unwrap(), vec![vec![true; n]; n]);
    let given_rows = rng.choose_multiple(0..n, given);
    for (row, &queen) in solution.iter().enumerate() {
        if given_rows.contains(&row) {
            board.place(row, queen.into()).unwrap();
        }
        for column in (0..n).filter(|&column| column != usize::from(queen)) {
            let is_blocked = rng.f64() < blocked;
            if is_blocked {
                board.block(row, column).unwrap();
            }
            allowed[row][column] = !is_blocked && !given_rows.contains(&row);
        }
    }
    let fits = move |columns: &[u16]| {
        is_solution(columns) && columns.iter().zip(&allowed).all(|(&c, row)| row[usize::from(c)])
    };
    (board, fits)
}

fn exact_count(board: &Board) -> u128 {
    let counter = Counter::for_board(board.clone()).engine(Engine::Backtrack).threads(1);
    counter.run().unwrap().total().unwrap()
}

fn margins_off(approximator: Approximator, seed: u64, count: u128) -> f64 {
    let approximation = approximator.error(0.05).seed(seed).threads(1).run().unwrap();
    assert!(approximation.margin().unwrap() <= 0.05);
    approximation.margins_to((count as f64).log10()).unwrap()
}

#[test]
fn the_published_counts_are_within_the_margin_about_95_times_in_100() {
    let cases = (12..=27).flat_map(|n| (0..5).map(move |seed| (n, seed)));
    let errors: Vec<f64> = cases
        .map(|(n, seed)| margins_off(Approximator::new(n), seed, all_solutions(n).unwrap()))
        .collect();
    // A margin is two standard errors. One that is too wide fails the second check, and a bias of
    // half a percent the third.
    let within = |margins: f64| errors.iter().filter(|error| error.abs() <= margins).count();
    assert!(within(1.0) >= 71 && within(2.0) == 80, "{errors:?}");
    assert!((43..=66).contains(&within(0.5)), "{errors:?}");
    assert!((errors.iter().sum::<f64>() / 80.0).abs() < 0.17, "{errors:?}");
}

#[test]
fn boards_with_given_queens_and_blocked_squares_agree_with_their_counts() {
    for (n, given, blocked, seed) in
        [(14, 1, 0.0, 0), (18, 0, 0.5, 1), (24, 10, 0.1, 2), (64, 44, 0.0, 4)]
    {
        let (board, _) = planted(n, given, blocked, seed);
        let off = margins_off(Approximator::for_board(board.clone()), seed, exact_count(&board));
        assert!(off.abs() < 2.0, "n = {n}: {off}");
    }
}

/// An empty board and one with a blocked square are sampled by different guides and endgames.
#[test]
fn a_board_too_tight_to_sample_is_searched() {
    for seed in 1..4 {
        let (board, fits) = planted(47, 0, 0.885, seed);
        let approximation = Approximator::for_board(board.clone()).seed(seed).run().unwrap();
        let log10 = (exact_count(&board) as f64).log10();
        assert!((approximation.log10().unwrap() - log10).abs() < 1e-6, "{approximation}");
        let flow = Sampler::for_board(board).for_each(3, |columns| {
            if fits(columns) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        assert_eq!(flow.unwrap(), ControlFlow::Continue(Evenness::Exact));
    }
}

#[test]
fn a_blocked_corner_of_a_large_board_changes_little() {
    let mut board = Board::new(64).unwrap();
    board.block(0, 0).unwrap();
    let [empty, blocked] = [Approximator::new(64), Approximator::for_board(board)]
        .map(|approximator| approximator.error(0.04).seed(1).threads(1).run().unwrap());
    assert!(empty.margins_to(blocked.log10().unwrap()).unwrap().abs() < 2.5, "{empty}, {blocked}");
}

#[test]
fn a_seed_gives_the_same_result_on_any_number_of_threads() {
    let approximate = |seed, threads| {
        let result = Approximator::new(40).error(0.03).seed(seed).threads(threads).run().unwrap();
        (result.log10().unwrap(), result.margin().unwrap(), result.runs())
    };
    assert_eq!(approximate(7, 1), approximate(7, 3));
    assert_ne!(approximate(7, 1), approximate(8, 1));
    let draw = |seed, threads| Sampler::new(70).seed(seed).threads(threads).collect(20).unwrap();
    assert_eq!(draw(7, 1), draw(7, 3));
    assert_ne!(draw(7, 1), draw(8, 1));
}

#[test]
fn the_smallest_boards_are_searched_whole() {
    for n in 0..=6 {
        let approximation = Approximator::new(n).threads(1).run().unwrap();
        match all_solutions(n).unwrap() {
            0 => assert_eq!(approximation.log10(), Err(NoApproximation::NoSolution)),
            count => {
                assert!(approximation.margins_to((count as f64).log10()).unwrap().abs() < 0.01);
                assert_eq!(approximation.margin(), Ok(1e-6));
            }
        }
    }
}

/// Nine rows that have only the same eight columns, on a board that is otherwise free.
fn board_without_solution() -> Board {
    let mut board = Board::new(20).unwrap();
    for column in (0..20).filter(|column| column % 2 == 1 || *column >= 16) {
        for row in 0..9 {
            board.block(row, column).unwrap();
        }
    }
    board
}

#[test]
fn no_solution_is_said_only_where_it_is_proved() {
    let reason = |board| Approximator::for_board(board).seed(1).threads(1).run().unwrap().log10();
    // The exact search settles this board, unless it is given too little time.
    assert_eq!(reason(board_without_solution()), Err(NoApproximation::NoSolution));
    let hurried = Approximator::for_board(board_without_solution());
    let unproved = hurried.duration(Duration::from_micros(100)).run().unwrap().log10();
    assert!(unproved.is_err_and(|reason| reason != NoApproximation::NoSolution));
    let flow = Sampler::for_board(board_without_solution()).for_each(1, |_| ControlFlow::Break(()));
    assert_eq!(flow.unwrap(), ControlFlow::Continue(Evenness::NoSolution));

    for other_queen in [(5, 9), (9, 5), (9, 9)] {
        let mut board = Board::new(64).unwrap();
        board.place(5, 5).unwrap().place(other_queen.0, other_queen.1).unwrap();
        assert_eq!(reason(board.clone()), Err(NoApproximation::NoSolution));
        assert!(Sampler::for_board(board).collect(1).unwrap().is_empty());
    }
}

#[test]
fn stopping_early_gives_no_margin_and_later_gives_what_there_is() {
    let stopped_at = |runs| {
        let approximator = Approximator::new(100).duration(Duration::from_secs(600)).threads(1);
        let stop = move |so_far: &queens::Approximation| match so_far.runs() >= runs {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        approximator.seed(1).on_progress(stop).run().unwrap()
    };
    assert_eq!(stopped_at(0).margin(), Err(NoApproximation::TooFewRuns));
    assert!(stopped_at(400).margin().unwrap() < 0.1);
}

#[test]
fn options_out_of_range_are_refused() {
    for approximator in [
        Approximator::new(Approximator::MAX_SIZE + 1),
        Approximator::new(usize::MAX),
        Approximator::new(8).error(0.0),
        Approximator::new(8).error(f64::NAN),
        Approximator::new(8).threads(0),
    ] {
        assert!(matches!(approximator.run(), Err(queens::Error::Invalid(_))));
    }
    assert!(matches!(Sampler::new(usize::MAX).collect(1), Err(queens::Error::Invalid(_))));
}

#[test]
fn random_solutions_are_solutions_at_every_kind_of_size() {
    for n in (0..=36).chain([63, 64, 65, 97, 300]) {
        let drawn = Sampler::new(n).seed(1).threads(1).collect(2).unwrap();
        assert_eq!(drawn.len(), if n == 2 || n == 3 { 0 } else { 2 });
        assert!(
            drawn.iter().all(|columns| columns.len() == n && is_solution(columns)),
            "{drawn:?}"
        );
    }
}

#[test]
fn partly_filled_boards_are_completed() {
    for (n, given, blocked) in
        [(40, 4, 0.0), (50, 10, 0.0), (64, 10, 0.0), (64, 30, 0.0), (64, 64, 0.0), (33, 3, 0.5)]
    {
        let (board, fits) = planted(n, given, blocked, 1);
        let drawn = Sampler::for_board(board).seed(1).threads(1).collect(2).unwrap();
        assert!(drawn.len() == 2 && drawn.iter().all(|columns| fits(columns)), "{drawn:?}");
    }
}

#[test]
fn random_solutions_pass_a_chi_square_test() {
    // The limits are passed once in a thousand times.
    for (n, limit) in [(8, 138.4), (10, 846.2)] {
        let solutions = all_solutions(n).unwrap() as usize;
        let mut times = HashMap::new();
        for columns in Sampler::new(n).seed(1).threads(1).collect(50 * solutions).unwrap() {
            *times.entry(columns).or_insert(0.0) += 1.0;
        }
        let chi_square: f64 = times.values().map(|seen: &f64| (seen - 50.0).powi(2) / 50.0).sum();
        assert!(times.len() == solutions && chi_square < limit, "n = {n}: {chi_square}");
    }
}

#[test]
fn random_solutions_use_each_square_as_often_as_all_solutions_do() {
    let (n, draws) = (14, 3000);
    let report = Counter::new(n).by_square(true).threads(1).run().unwrap();
    let mut times = vec![0.0; n * n];
    for columns in Sampler::new(n).seed(1).threads(1).collect(draws).unwrap() {
        (0..n).for_each(|row| times[row * n + usize::from(columns[row])] += 1.0);
    }
    let scale = draws as f64 / all_solutions(n).unwrap() as f64;
    let expected = report.by_square().unwrap().iter().map(|&count| count as f64 * scale);
    let chi_square: f64 = expected.zip(times).map(|(e, seen)| (seen - e).powi(2) / e).sum();
    // Its mean is n(n - 1), and its standard deviation about 1.5 n.
    assert!(chi_square < (n * (n + 4)) as f64, "{chi_square}");
}
