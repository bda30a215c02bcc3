use super::*;
use crate::board::Board;
use crate::engine::reference::tests::{BREAKDOWNS, by_reference, random_board, totals};
use crate::work::{Job, Stop};

#[test]
fn both_searches_and_both_plans_agree_with_the_reference() {
    for seed in 0..120 {
        let n = 1 + seed as usize % 10;
        let board = if seed < 10 { Board::new(n).unwrap() } else { random_board(n, seed) };
        for breakdown in BREAKDOWNS {
            let expected = by_reference(&board, breakdown);
            for second_plan in [false, true] {
                let mut job = Backtrack::new(&board, second_plan).with(breakdown);
                assert_eq!(totals(&*job.witness().unwrap().job), expected);
                for method in [Method::TopDown, Method::TightestFirst] {
                    job.method = method;
                    assert_eq!(totals(&job), expected, "{board:?}, {breakdown:?}, {method:?}");
                }
            }
        }
    }
}

#[test]
fn a_sample_measures_each_search_within_a_third() {
    let rows = Rows::new(&Board::new(12).unwrap());
    let (mut search, mut tight_nodes) = (Search::new(&rows, 12), 0);
    search.count(|| false);
    let count_node = || {
        tight_nodes += 1;
        false
    };
    let _ = for_each_solution(&rows, count_node, |_| std::ops::ControlFlow::Continue(()));
    for (method, nodes) in [(Method::TopDown, search.nodes()), (Method::TightestFirst, tight_nodes)]
    {
        let ratio = method.nodes(std::slice::from_ref(&rows), 512) / nodes as f64;
        assert!((0.67..1.33).contains(&ratio), "{method:?}: {ratio}");
    }
}

#[test]
fn a_board_whose_last_rows_are_tight_is_searched_from_there() {
    let mut board = Board::new(22).unwrap();
    assert_eq!(Backtrack::new(&Board::new(16).unwrap(), false).method, Method::TopDown);
    for (row, column) in (12..22).flat_map(|row| (0..22).map(move |column| (row, column))) {
        if (column + 5 * row) % 11 != 0 {
            board.block(row, column).unwrap();
        }
    }
    let job = Backtrack::new(&board, false);
    assert_eq!(job.method, Method::TightestFirst);
    let stop = Stop::default();
    stop.set();
    assert!(job.worker(0).run(0, &stop).is_err());
}
