//! The textbook solver: one queen a row, and three arrays that say which lines are taken.
//!
//! It is the oracle that the other engines are tested against, so it stays obvious: no bitmasks, no
//! symmetry and no threads. It visits every solution and every dead end, so it is for small boards.

use super::Breakdown;
use crate::board::Board;
use crate::work::{Halt, Job, Stop, Worker};

/// A search that can pause after each solution. They come in lexicographic order.
#[derive(Clone, Debug)]
pub(crate) struct Solver {
    n: usize,
    /// For each row, the columns to try: those that are not blocked, nor attacked by a given queen.
    candidates: Vec<Vec<usize>>,
    column_taken: Vec<bool>,
    /// Indexed by `row + column`.
    rising_taken: Vec<bool>,
    /// Indexed by `column - row + n - 1`.
    falling_taken: Vec<bool>,
    /// The column of the queen in each row so far.
    queens: Vec<usize>,
    /// For each row with a queen, and for the next row, how many candidates have been tried. It is
    /// empty once the search is over.
    tried: Vec<usize>,
}

impl Solver {
    pub(crate) fn new(board: &Board) -> Self {
        let n = board.size();
        let given: Vec<(usize, usize)> = board.queens().collect();
        let attacked = |row: usize, column: usize| {
            given.iter().any(|&(r, c)| {
                (r, c) != (row, column)
                    && (r == row || c == column || r.abs_diff(row) == c.abs_diff(column))
            })
        };
        let candidates: Vec<Vec<usize>> = (0..n)
            .map(|row| (0..n).filter(|&c| !board.is_blocked(row, c) && !attacked(row, c)).collect())
            .collect();
        let hopeless = candidates.iter().any(Vec::is_empty);
        Solver {
            n,
            candidates,
            column_taken: vec![false; n],
            rising_taken: vec![false; 2 * n],
            falling_taken: vec![false; 2 * n],
            queens: Vec::new(),
            tried: if hopeless { vec![] } else { vec![0] },
        }
    }

    /// The column of each row's queen in the next solution, unless `give_up` says so first.
    pub(crate) fn next_solution(&mut self, give_up: impl Fn() -> bool) -> Option<&[usize]> {
        while let Some(&tried) = self.tried.last()
            && !give_up()
        {
            let row = self.queens.len();
            self.tried[row] += 1;
            // A full board is reported once. The next call finds no candidates here, and backs up.
            if row == self.n && tried == 0 {
                return Some(&self.queens);
            }
            match self.candidates.get(row).and_then(|columns| columns.get(tried)) {
                Some(&column) if self.is_free(row, column) => {
                    self.mark(row, column, true);
                    self.queens.push(column);
                    self.tried.push(0);
                }
                // This candidate is attacked, so go on to the next.
                Some(_) => {}
                // The row has none left, so take back the queen above it.
                None => {
                    self.tried.pop();
                    if let Some(column) = self.queens.pop() {
                        self.mark(row - 1, column, false);
                    }
                }
            }
        }
        None
    }

    /// Counts the solutions that are left, with a subtotal for each part of the breakdown.
    pub(crate) fn count(mut self, breakdown: Breakdown, stop: &Stop) -> Result<Vec<u128>, Halt> {
        let (n, mut counts) = (self.n, vec![0; breakdown.width(self.n)]);
        while let Some(columns) = self.next_solution(|| stop.is_set()) {
            match breakdown {
                Breakdown::Total => counts[0] += 1,
                Breakdown::FirstRow => counts[columns[0]] += 1,
                Breakdown::Square => (0..n).for_each(|row| counts[row * n + columns[row]] += 1),
            }
        }
        stop.check().map(|()| counts)
    }

    fn is_free(&self, row: usize, column: usize) -> bool {
        !self.column_taken[column]
            && !self.rising_taken[row + column]
            && !self.falling_taken[column + self.n - 1 - row]
    }

    fn mark(&mut self, row: usize, column: usize, taken: bool) {
        self.column_taken[column] = taken;
        self.rising_taken[row + column] = taken;
        self.falling_taken[column + self.n - 1 - row] = taken;
    }
}

/// Counting as a job, with a unit for each column of the first row so that progress shows.
#[derive(Clone)]
pub(crate) struct Reference {
    solver: Solver,
    breakdown: Breakdown,
}

impl Reference {
    pub(crate) fn new(board: &Board, breakdown: Breakdown) -> Self {
        Reference { solver: Solver::new(board), breakdown }
    }
}

impl Job for Reference {
    fn units(&self) -> u64 {
        self.solver.candidates.first().map_or(1, Vec::len) as u64
    }

    fn width(&self) -> usize {
        self.breakdown.width(self.solver.n)
    }

    fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
        Box::new(self.clone())
    }
}

impl Worker for Reference {
    fn run(&mut self, unit: u64, stop: &Stop) -> Result<u128, Halt> {
        Ok(self.subtotals(unit, stop)?.iter().sum())
    }

    fn subtotals(&mut self, unit: u64, stop: &Stop) -> Result<Vec<u128>, Halt> {
        let mut solver = self.solver.clone();
        if let Some(first_row) = solver.candidates.first_mut() {
            *first_row = vec![first_row[unit as usize]];
        }
        solver.count(self.breakdown, stop)
    }
}

#[cfg(test)]
pub(crate) mod tests;
