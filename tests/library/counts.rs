use crate::{all_solutions, known};
use queens::{Board, Counter, Engine, Error, Kernel};
use std::ops::ControlFlow;
use std::time::Duration;

fn total(counter: Counter) -> Option<u128> {
    counter.run().unwrap().total()
}

#[test]
fn every_engine_gives_the_published_counts() {
    for (engine, largest) in [
        (Engine::Reference, 11),
        (Engine::Bitmask, 14),
        (Engine::Backtrack, 15),
        (Engine::Parity, 20),
        (Engine::Sweep, 18),
    ] {
        for n in 0..=largest {
            assert_eq!(
                total(Counter::new(n).engine(engine)),
                all_solutions(n),
                "{engine}, n = {n}"
            );
        }
    }
}

#[test]
fn every_kernel_gives_the_published_counts() {
    for kernel in Kernel::available() {
        for n in 0..=17 {
            let report = Counter::new(n).kernel(kernel).run().unwrap();
            assert_eq!(
                (report.total(), report.kernel()),
                (all_solutions(n), Some(kernel)),
                "n = {n}"
            );
        }
    }
}

#[test]
fn the_backtracker_gives_the_published_counts_on_every_kernel() {
    for kernel in Kernel::available() {
        for n in 0..=13 {
            let report = Counter::new(n).engine(Engine::Backtrack).kernel(kernel).run().unwrap();
            let found = (report.total(), report.kernel());
            assert_eq!(found, (all_solutions(n), Some(kernel)), "n = {n}");
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for threads in [1, 3, 1024] {
        for (engine, n) in [
            (Engine::Parity, 17),
            (Engine::Parity, 2),
            (Engine::Sweep, 15),
            (Engine::Bitmask, 13),
            (Engine::Bitmask, 5),
            (Engine::Backtrack, 14),
            (Engine::Backtrack, 4),
        ] {
            assert_eq!(total(Counter::new(n).engine(engine).threads(threads)), all_solutions(n));
        }
    }
}

#[test]
fn a_second_plan_agrees() {
    for (engine, largest) in [(Engine::Parity, 17), (Engine::Sweep, 14), (Engine::Backtrack, 13)] {
        for n in 0..=largest {
            let report = Counter::new(n).engine(engine).double_check(true).run().unwrap();
            assert_eq!((report.total(), report.is_double_checked()), (all_solutions(n), true));
        }
    }
}

#[test]
fn counts_up_to_symmetry_are_the_published_ones() {
    for n in 0..=17 {
        let report = Counter::new(n).unique(true).run().unwrap();
        // The OEIS leaves out the empty board, which is one class and has every symmetry.
        let expected = [2, 3, 4].map(|column| known(column, n).or(Some(1)));
        assert_eq!(
            [report.unique(), report.half_turn(), report.quarter_turn()],
            expected,
            "n = {n}"
        );
    }
}

#[test]
fn a_cancelled_count_has_no_total() {
    for engine in
        [Engine::Parity, Engine::Sweep, Engine::Backtrack, Engine::Bitmask, Engine::Reference]
    {
        let mut fractions = Vec::new();
        let counter = Counter::new(32).engine(engine).threads(1).on_progress(|progress| {
            fractions.push(progress.fraction());
            if fractions.len() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let report = counter.run().unwrap();
        assert_eq!((report.total(), report.unfinished_shards()), (None, &[1][..]));
        assert!(
            fractions.len() == 3 && fractions.iter().all(|fraction| (0.0..0.01).contains(fraction))
        );
    }
}

#[test]
fn options_that_cannot_be_honoured_are_refused() {
    let mut board = Board::new(8).unwrap();
    board.place(0, 0).unwrap();
    let lacking = [Kernel::Neon, Kernel::Avx2]
        .into_iter()
        .find(|kernel| !Kernel::available().contains(kernel));
    for counter in [
        Counter::new(33),
        Counter::new(usize::MAX),
        Counter::new(8).threads(0),
        Counter::new(8).threads(4097),
        Counter::new(8).kernel(lacking.unwrap()),
        Counter::new(8).engine(Engine::Reference).kernel(Kernel::Portable),
        Counter::new(8).engine(Engine::Reference).threads(2),
        Counter::new(8).engine(Engine::Reference).double_check(true),
        Counter::new(8).shard(1, 2),
        Counter::new(8).shard(0, 2).checkpoint("unused"),
        Counter::new(8).shard(3, 2).checkpoint("unused"),
        Counter::new(8).by_square(true).unique(true),
        Counter::new(0).by_first_row(true),
        Counter::new(8).by_first_row(true).by_square(true),
        Counter::for_board(board.clone()).unique(true),
    ] {
        assert!(matches!(counter.validate(), Err(Error::Invalid(_))));
        assert!(matches!(counter.run(), Err(Error::Invalid(_))));
    }
    assert!(Board::new(65).is_err() && board.place(8, 0).is_err() && board.block(0, 8).is_err());
}

#[test]
fn an_estimate_is_made_at_every_small_size() {
    for n in 0..=16 {
        let estimate = Counter::new(n).estimate(3, Duration::MAX).unwrap();
        // At n = 2 the bound on a colour's queens leaves nothing to do.
        assert_eq!(estimate.samples(), if n == 2 { 0 } else { 3 });
        assert!(estimate.wall_time(1) == estimate.core_time() && estimate.margin() >= 0.1);
    }
}

#[test]
fn auto_takes_the_sweep_on_large_boards_with_shards_as_without() {
    let engine = |counter: Counter| counter.validate().unwrap().engine();
    assert_eq!(engine(Counter::new(22)), Engine::Parity);
    assert_eq!(engine(Counter::new(28)), Engine::Sweep);
    assert_eq!(engine(Counter::new(30).shard(1, 1000).checkpoint("unused")), Engine::Sweep);
}

#[test]
fn each_engine_does_what_its_description_says_and_refuses_the_rest() {
    let mut board = queens::Board::new(6).unwrap();
    board.place(0, 1).unwrap();
    for &engine in Engine::ALL {
        let accepts = |counter: Counter| counter.engine(engine).run().is_ok();
        assert_eq!(accepts(Counter::for_board(board.clone())), engine.takes_boards(), "{engine}");
        assert_eq!(accepts(Counter::new(6).by_square(true)), engine.has_breakdowns(), "{engine}");
        assert_eq!(accepts(Counter::new(6).double_check(true)), engine.has_units(), "{engine}");
        let portable = Counter::new(6).kernel(queens::Kernel::Portable);
        assert_eq!(accepts(portable), engine.has_kernels(), "{engine}");
        let lists = queens::Lister::new(6).engine(engine).solutions().is_ok();
        assert_eq!(lists, engine.can_list(), "{engine}");
    }
    assert!(!Engine::Sweep.can_list());
}

#[test]
fn the_sweep_refuses_a_board_with_given_queens() {
    let mut board = queens::Board::new(8).unwrap();
    board.place(0, 0).unwrap();
    let error = Counter::for_board(board).engine(Engine::Sweep).run().unwrap_err();
    assert!(error.to_string().contains("use the parity engine"));
}
