//! The [plain solver](super) as a job, so that it has threads, progress and checkpoints.

use super::{Placement, collect, count, open_squares, split};
use crate::board::Board;
use crate::engine::Breakdown;
use crate::work::{Halt, Job, Stop, Worker};

/// The fewest units of a board that takes more than a moment. They are enough for 512 threads, and
/// since checkpoints name them, **this number is part of the journal format**.
pub(super) const FEWEST_UNITS: usize = 8192;
/// A search of so many rows takes milliseconds. A smaller board is split only by its first row, and
/// a longer search is cut into such searches, so that it can be stopped.
const QUICK_ROWS: usize = 12;

/// A unit is a placement of the first few rows.
pub(crate) struct Bitmask {
    rows: Vec<u64>,
    units: Vec<Placement>,
    breakdown: Breakdown,
}

impl Bitmask {
    /// The `second_plan` splits by more rows, and so has other partial sums.
    pub(crate) fn new(board: &Board, breakdown: Breakdown, second_plan: bool) -> Self {
        let rows = open_squares(board);
        let mut units = split(&rows, if rows.len() > QUICK_ROWS { FEWEST_UNITS } else { 1 });
        if second_plan {
            units = split(&rows, units.len() + 1);
        }
        Bitmask { rows, units, breakdown }
    }

    /// Adds the solutions that complete a placement to their subtotals.
    fn add(&self, start: &Placement, subtotals: &mut [u128], stop: &Stop) -> Result<(), Halt> {
        stop.check()?;
        let rows_left = &self.rows[start.queens.len()..];
        if rows_left.len() > QUICK_ROWS {
            return start
                .next_row(&self.rows)
                .iter()
                .try_for_each(|it| self.add(it, subtotals, stop));
        }
        let solutions = || u128::from(count(rows_left, start.attacks));
        match self.breakdown {
            Breakdown::Total => subtotals[0] += solutions(),
            Breakdown::FirstRow => subtotals[usize::from(start.queens[0])] += solutions(),
            Breakdown::Square => {
                let mut solutions = Vec::new();
                collect(&self.rows, start.clone(), &mut solutions);
                for (row, &column) in solutions.iter().flat_map(|queens| queens.iter().enumerate())
                {
                    subtotals[row * self.rows.len() + usize::from(column)] += 1;
                }
            }
        }
        Ok(())
    }
}

impl Job for Bitmask {
    fn units(&self) -> u64 {
        self.units.len() as u64
    }

    fn width(&self) -> usize {
        self.breakdown.width(self.rows.len())
    }

    fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
        Box::new(self)
    }
}

impl Worker for &Bitmask {
    fn run(&mut self, unit: u64, stop: &Stop) -> Result<u128, Halt> {
        Ok(self.subtotals(unit, stop)?.iter().sum())
    }

    fn subtotals(&mut self, unit: u64, stop: &Stop) -> Result<Vec<u128>, Halt> {
        let mut subtotals = vec![0; self.width()];
        self.add(&self.units[unit as usize], &mut subtotals, stop)?;
        Ok(subtotals)
    }
}
