//! Counts by first row and by square, against the solutions that the reference engine lists.

use crate::journals::{falsify, subtotals};
use crate::{file, without_every_other_unit};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use queens::{Board, Counter, Engine, Lister, inspect, merge};
use tempfile::tempdir;

fn by_listing(board: &Board) -> Vec<u128> {
    let (n, mut counts) = (board.size(), vec![0; board.size().pow(2)]);
    for solution in
        Lister::for_board(board.clone()).engine(Engine::Reference).collect(1 << 22).unwrap()
    {
        for (row, &column) in solution.columns().iter().enumerate() {
            counts[row * n + usize::from(column)] += 1;
        }
    }
    counts
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_engine_tells_the_solutions_of_any_board_apart_alike(
        n in 1..=10usize,
        queens in prop::collection::vec((0..90usize, 0..90usize), 0..2),
        blocked in prop::collection::vec((0..90usize, 0..90usize), 0..12),
    ) {
        let mut board = Board::new(n).unwrap();
        for (row, column) in queens {
            board.place(row % n, column % n).unwrap();
        }
        for (row, column) in blocked {
            board.block(row % n, column % n).unwrap();
        }
        let squares = by_listing(&board);
        let total = Some(squares[..n].iter().sum());
        for engine in [Engine::Auto, Engine::Parity, Engine::Backtrack, Engine::Bitmask, Engine::Reference] {
            let counter = || Counter::for_board(board.clone()).engine(engine).double_check(engine != Engine::Reference);
            let plain = counter().run().unwrap();
            let by_row = counter().by_first_row(true).run().unwrap();
            let by_square = counter().by_square(true).run().unwrap();
            prop_assert_eq!([plain.total(), by_row.total(), by_square.total()], [total; 3]);
            prop_assert_eq!((by_row.by_first_row(), by_row.by_square()), (Some(&squares[..n]), None));
            prop_assert_eq!((by_square.by_square(), plain.by_square()), (Some(&squares[..]), None));
        }
    }
}

#[test]
fn shards_by_square_merge_and_their_lines_must_add_up_alike() {
    let board = Board::new(11).unwrap();
    for engine in [Engine::Parity, Engine::Backtrack] {
        let folder = tempdir().unwrap();
        let counter = || Counter::new(11).engine(engine);
        for k in 1..=3 {
            let path = file(&folder, &k.to_string(), "");
            counter().by_square(true).shard(k, 3).checkpoint(path).run().unwrap();
        }
        assert_eq!(merge([folder.path()]).unwrap().by_square(), Some(&by_listing(&board)[..]));

        let first = ["1", "2", "3"]
            .map(|k| folder.path().join(k))
            .into_iter()
            .find(|path| subtotals(path).first().is_some_and(|first| first.0 == 0))
            .unwrap();
        let refusal = counter().by_first_row(true).checkpoint(&first).run().unwrap_err();
        assert!(refusal.to_string().contains("by=square, not by=first-row"), "{refusal}");
        falsify(&first, 0, 48);
        assert!(inspect([folder.path()]).unwrap().faults()[0].contains("another line's"));
    }
}

#[test]
fn auto_takes_the_same_engine_for_a_shard_of_a_board_as_for_all_of_it() {
    let mut board = Board::new(20).unwrap();
    board.place(0, 0).unwrap();
    let whole = Counter::for_board(board.clone()).validate().unwrap();
    let shard = Counter::for_board(board).shard(1, 2).checkpoint("unused").validate().unwrap();
    assert_eq!([whole.engine(), shard.engine()], [Engine::Parity; 2]);
}

#[test]
fn a_format_1_checkpoint_of_a_board_resumes() {
    let (folder, mut board) = (tempdir().unwrap(), Board::new(15).unwrap());
    board.place(0, 0).unwrap();
    let old = std::fs::read(crate::fixture("format-1/backtrack-15-corner-part.journal")).unwrap();
    let resumed = Counter::for_board(board).checkpoint(file(&folder, "old", old)).run().unwrap();
    assert_eq!((resumed.engine(), resumed.total()), (Engine::Backtrack, Some(69_516)));
}

#[test]
fn a_checkpoint_of_a_board_keeps_its_engine_where_auto_would_take_another() {
    let (folder, mut board) = (tempdir().unwrap(), Board::new(8).unwrap());
    board.place(0, 0).unwrap();
    let (counter, path) = (|| Counter::for_board(board.clone()), file(&folder, "parity", ""));
    counter().engine(Engine::Parity).checkpoint(&path).run().unwrap();
    let (fresh, resumed) = (counter().run(), counter().checkpoint(&path).run());
    let outcomes = [fresh, resumed].map(|report| report.map(|r| (r.engine(), r.total())).unwrap());
    assert_eq!(outcomes, [(Engine::Backtrack, Some(4)), (Engine::Parity, Some(4))]);
}

#[test]
fn journals_with_a_subtotal_for_each_column_or_square_resume() {
    let (folder, mut placed) = (tempdir().unwrap(), Board::new(13).unwrap());
    placed.place(1, 3).unwrap();
    let resume = |name: &str, counter: Counter| {
        let path =
            file(&folder, name, without_every_other_unit(&format!("format-2/{name}.journal")));
        counter.checkpoint(path).run().unwrap()
    };
    let counter = Counter::for_board(placed.clone()).by_first_row(true).double_check(true);
    let report = resume("parity-13-placed-by-first-row", counter);
    assert_eq!(report.by_first_row(), Some(&by_listing(&placed)[..13]));
    let report = resume("backtrack-8-by-square", Counter::new(8).by_square(true));
    assert_eq!(report.by_square(), Some(&by_listing(&Board::new(8).unwrap())[..]));
}
