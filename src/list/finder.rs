//! Finding the solutions below a placement in order, by either of the backtracker's searches.

use crate::engine::backtrack::{Method, QUICK_SAMPLE, Rows, Search, for_each_solution};
use std::ops::ControlFlow;

/// Sorting searches some boards twice, and leaves less for other threads to do.
const MARGIN: f64 = 4.0;
const LARGEST_BATCH: usize = 4096;

#[derive(Clone, Debug)]
pub(super) enum Finder {
    TopDown(Search),
    Sorting(Sorter),
}

impl Finder {
    pub(super) fn new(rows: &Rows) -> Self {
        match Method::choose(std::slice::from_ref(rows), QUICK_SAMPLE, MARGIN).0 {
            Method::TopDown => Finder::TopDown(Search::new(rows, rows.size())),
            Method::TightestFirst => Finder::Sorting(Sorter::new(rows)),
        }
    }

    /// Starts again, below queens in the first rows.
    pub(super) fn start(&mut self, prefix: &[u8]) {
        match self {
            Finder::TopDown(search) => search.start(prefix),
            Finder::Sorting(sorter) => {
                sorter.boards = vec![sorter.rows.below(prefix)];
                sorter.found.clear();
            }
        }
    }

    /// The column of each row's queen in the next solution, unless `give_up` says so first.
    pub(super) fn next_solution(&mut self, give_up: impl Fn() -> bool) -> Option<&[u8]> {
        match self {
            Finder::TopDown(search) => search.next_placement(give_up),
            Finder::Sorting(sorter) => sorter.next_solution(give_up),
        }
    }
}

/// Puts the tight search's solutions in order. A board with no more than a batch of them is
/// searched whole, and they are sorted. One with more is split by its first open row.
#[derive(Clone, Debug)]
pub(super) struct Sorter {
    rows: Rows,
    /// What is left to search, and to give. The next of each is the last.
    boards: Vec<Rows>,
    found: Vec<Vec<u8>>,
    latest: Vec<u8>,
    /// It starts at one and grows, so that the first solutions come soon.
    batch: usize,
}

impl Sorter {
    fn new(rows: &Rows) -> Self {
        let (rows, boards) = (rows.clone(), vec![rows.clone()]);
        Sorter { rows, boards, found: Vec::new(), latest: Vec::new(), batch: 1 }
    }

    fn next_solution(&mut self, give_up: impl Fn() -> bool) -> Option<&[u8]> {
        while self.found.is_empty() && !give_up() {
            let rows = self.boards.pop()?.settled();
            let search = for_each_solution(&rows, &give_up, |columns| {
                self.found.push(columns.to_vec());
                if self.found.len() > self.batch {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            if search.is_break() {
                self.found.clear();
                self.boards.extend(rows.split().into_iter().rev());
            }
            self.found.sort_unstable_by(|a, b| b.cmp(a));
            self.batch = (self.batch + self.found.len()).min(LARGEST_BATCH);
        }
        self.latest = self.found.pop()?;
        Some(&self.latest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::reference::{Solver, tests::random_board};

    #[test]
    fn sorted_solutions_come_as_the_reference_gives_them() {
        let mut solutions = 0;
        for seed in 0..150 {
            let board = random_board(seed as usize % 11, seed);
            let (mut sorter, mut solver) = (Sorter::new(&Rows::new(&board)), Solver::new(&board));
            while let Some(expected) = solver.next_solution(|| false) {
                let found = sorter.next_solution(|| false).unwrap().iter().map(|&c| usize::from(c));
                assert_eq!(found.collect::<Vec<_>>(), expected);
                solutions += 1;
            }
            assert_eq!(sorter.next_solution(|| false), None);
        }
        assert!(solutions > 1000);
    }
}
