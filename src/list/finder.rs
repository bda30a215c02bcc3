//! Finding a board's solutions in order, by either of the backtracker's searches.
//!
//! Each part of the board is searched whole, and its solutions are sorted. A part that turns out to
//! be too large is split and searched again, so memory and waiting are bounded.
//!
//! The search from the top loses little by small parts, so they are cut to take under a millisecond,
//! and the first solution comes at once. The tight search would not begin with the first rows, so
//! it starts on the whole board, and splits only what has too many solutions.

use super::batch::{MOST_SOLUTIONS, SortedBatch};
use super::parts::Parts;
use super::symmetry::is_lowest_of_orbit;
use crate::engine::backtrack::{Method, QUICK_SAMPLE, Rows, Search, for_each_solution};
use crate::simd::Backend;
use std::cell::Cell;
use std::ops::ControlFlow;

/// How many times as fast the tight search must seem. It searches some parts twice, and leaves less
/// for other threads to do.
const MARGIN: f64 = 3.0;
/// The search from the top asks whether to give up every few microseconds. A part in which it asks
/// more often than this is a hundred times too large, and is split.
const MOST_QUESTIONS: u32 = 1 << 14;
/// The most solutions that the tight search sorts at once.
const LARGEST_TIGHT_BATCH: usize = 4096;
/// To share out a tight search, a board is split by at most this many rows, since most placements
/// there lead nowhere.
const TIGHT_ROWS_TO_SHARE: usize = 3;
/// A tight search with no more open rows than this is too short to share.
const FEW_OPEN_ROWS: usize = 12;

#[derive(Clone, Debug)]
pub(super) struct Finder {
    board: Rows,
    method: Method,
    unique: bool,
    search: Search,
    parts: Parts,
    batch: SortedBatch,
    /// The most solutions that a part may have. For the tight search it starts at one and grows,
    /// so that the first solutions come soon.
    batch_limit: usize,
    /// The nodes of the search from the top, since the latest start.
    nodes: u64,
}

impl Finder {
    /// With `unique`, it finds only the lowest solution of each orbit.
    pub(super) fn new(board: Rows, unique: bool, backend: Backend) -> Self {
        let board = board.settled();
        let (method, _) = Method::choose(std::slice::from_ref(&board), QUICK_SAMPLE, MARGIN);
        Self::by(method, board, unique, backend)
    }

    fn by(method: Method, board: Rows, unique: bool, backend: Backend) -> Self {
        let (parts, batch_limit) = match method {
            Method::TopDown => (Parts::adaptive(board.clone()), MOST_SOLUTIONS),
            Method::TightestFirst => (Parts::at_depth(board.clone(), 0), 1),
        };
        let (search, batch) = (Search::new(backend), SortedBatch::default());
        Finder { board, method, unique, search, parts, batch, batch_limit, nodes: 0 }
    }

    /// The whole board, in parts to deal to threads.
    pub(super) fn parts_to_share(&self) -> Parts {
        match self.method {
            Method::TopDown => Parts::adaptive(self.board.clone()),
            Method::TightestFirst => {
                let depth = self.board.open().len().saturating_sub(FEW_OPEN_ROWS);
                Parts::at_depth(self.board.clone(), depth.min(TIGHT_ROWS_TO_SHARE))
            }
        }
    }

    /// Starts again, on the board of one of those parts.
    pub(super) fn restart(&mut self, board: Rows) {
        (self.parts, self.nodes) = (Parts::at_depth(board, 0), 0);
        self.batch.clear();
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The column of each row's queen in the next solution, unless `give_up` says so first.
    pub(super) fn next_solution(&mut self, give_up: &dyn Fn() -> bool) -> Option<&[u8]> {
        while self.batch.is_spent() {
            let part = self.parts.next(give_up)?;
            if self.gather(&part.board, give_up).is_break() {
                self.batch.clear();
                self.parts.split(&part);
            }
            self.batch.sort();
            if self.method == Method::TopDown {
                self.nodes += self.search.nodes();
                self.parts.learn(part.depth, self.search.nodes());
            } else {
                self.batch_limit = (self.batch_limit + self.batch.len()).min(LARGEST_TIGHT_BATCH);
            }
        }
        self.batch.next()
    }

    /// Puts a board's solutions in the batch. It breaks if the board is too large, or on giving up.
    fn gather(&mut self, board: &Rows, give_up: &dyn Fn() -> bool) -> ControlFlow<()> {
        self.batch.start(board);
        let mut keep = |columns: &[u8]| {
            if !self.unique || is_lowest_of_orbit(columns) {
                if self.batch.len() == self.batch_limit {
                    return ControlFlow::Break(());
                }
                self.batch.push(columns);
            }
            ControlFlow::Continue(())
        };
        if self.method == Method::TightestFirst {
            return for_each_solution(board, give_up, keep);
        }
        let questions = Cell::new(0);
        let has_had_enough = || {
            questions.set(questions.get() + 1);
            questions.get() > MOST_QUESTIONS || give_up()
        };
        self.search.for_each(board, &has_had_enough, &mut keep)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::reference::{Solver, tests::random_board};

    #[test]
    fn both_searches_give_the_order_of_the_reference_however_parts_are_split() {
        let mut solutions = 0;
        for seed in 0..150 {
            let board = random_board(seed as usize % 11, seed);
            let by = |method| Finder::by(method, Rows::new(&board), false, Backend::Portable);
            let overflowing = Finder { batch_limit: 3, ..by(Method::TopDown) };
            let mut finders = [by(Method::TopDown), by(Method::TightestFirst), overflowing];
            let mut solver = Solver::new(&board);
            while let Some(expected) = solver.next_solution(|| false) {
                for finder in &mut finders {
                    let found = finder.next_solution(&|| false).unwrap();
                    assert!(found.iter().map(|&c| usize::from(c)).eq(expected.iter().copied()));
                }
                solutions += 1;
            }
            assert!(finders.iter_mut().all(|finder| finder.next_solution(&|| false).is_none()));
        }
        assert!(solutions > 1000);
    }
}
