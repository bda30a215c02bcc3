//! Auditing the backtracker: the same units, each completed by the reference engine.
//!
//! That shares only the list of prefixes with the count, and takes some 200 times as long.

use super::job::Backtrack;
use super::tree_size::{QUICK_SAMPLE, textbook_levels};
use crate::engine::reference::Solver;
use crate::work::{Halt, Job, Stop, Worker};

/// Nanoseconds for a node of the reference engine on a Zen 3 core. It is the time of a count
/// divided by the sum of `textbook_levels`, on the empty board of n = 13.
const REFERENCE_NODE: f64 = 135.0;

/// The reference engine does not look ahead, so a sparse board can take it for ever. It is not
/// offered where it needs more than a second, and more than this many times as long as the count.
const MOST_SLOWDOWN: f64 = 2000.0;

#[derive(Clone, Copy)]
pub(super) struct ByReference<'a> {
    job: &'a Backtrack,
    /// The expected time of all units.
    seconds: f64,
}

impl<'a> ByReference<'a> {
    /// `None` if the board is too sparse for the reference engine.
    pub(super) fn new(job: &'a Backtrack) -> Option<Self> {
        let nodes: f64 = textbook_levels(&job.prefixes.rows, 4 * QUICK_SAMPLE).iter().sum();
        let seconds = nodes * REFERENCE_NODE * 1e-9;
        (seconds <= (MOST_SLOWDOWN * job.seconds).max(1.0)).then_some(ByReference { job, seconds })
    }
}

impl Job for ByReference<'_> {
    fn units(&self) -> u64 {
        self.job.units()
    }

    fn width(&self) -> usize {
        self.job.width()
    }

    fn nominal_seconds(&self, _unit: u64) -> f64 {
        self.seconds / self.units() as f64
    }

    fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
        Box::new(*self)
    }
}

impl Worker for ByReference<'_> {
    fn run(&mut self, unit: u64, stop: &Stop) -> Result<u128, Halt> {
        Ok(self.subtotals(unit, stop)?.iter().sum())
    }

    fn subtotals(&mut self, unit: u64, stop: &Stop) -> Result<Vec<u128>, Halt> {
        let mut board = self.job.board.clone();
        for (row, column) in self.job.prefixes.queens(unit) {
            board.place(row, column)?;
        }
        Ok(self.job.with_image(unit, Solver::new(&board).count(self.job.breakdown, stop)?))
    }
}
