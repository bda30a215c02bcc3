//! Listing by the [plain solver](crate::engine::bitmask), a few of its placements at a time.

use crate::board::Board;
use crate::engine::bitmask::{Placement, collect, open_squares};
use crate::error::Error;
use crate::work::Workers;
use rayon::prelude::*;
use std::ops::ControlFlow;

/// A placement with so many rows left has few enough solutions to collect them all.
const MOST_ROWS_LEFT: usize = 10;
/// How many placements each thread gets before their solutions are visited.
const PLACEMENTS_FOR_A_THREAD: usize = 64;

/// The placements of a board that have few rows left, in order.
#[derive(Clone, Debug)]
pub(super) struct LatePlacements {
    rows: Vec<u64>,
    /// The next is the last.
    waiting: Vec<Placement>,
}

impl LatePlacements {
    pub(super) fn new(board: &Board) -> Self {
        LatePlacements { rows: open_squares(board), waiting: vec![Placement::default()] }
    }

    pub(super) fn solutions_of(&self, placement: Placement) -> Vec<Vec<u8>> {
        let mut solutions = Vec::new();
        collect(&self.rows, placement, &mut solutions);
        solutions
    }

    pub(super) fn visit_solutions<B>(
        mut self,
        threads: usize,
        mut visit: impl FnMut(&[u8]) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Error> {
        let workers = Workers::new(threads)?;
        loop {
            let batch = Vec::from_iter(self.by_ref().take(PLACEMENTS_FOR_A_THREAD * threads));
            if batch.is_empty() {
                return Ok(ControlFlow::Continue(()));
            }
            let found = batch.into_par_iter().flat_map_iter(|it| self.solutions_of(it));
            let found: Vec<Vec<u8>> = workers.install(|| found.collect());
            if let ControlFlow::Break(reason) = found.iter().try_for_each(|queens| visit(queens)) {
                return Ok(ControlFlow::Break(reason));
            }
        }
    }
}

impl Iterator for LatePlacements {
    type Item = Placement;

    fn next(&mut self) -> Option<Placement> {
        loop {
            let placement = self.waiting.pop()?;
            if self.rows.len() - placement.queens.len() <= MOST_ROWS_LEFT {
                return Some(placement);
            }
            self.waiting.extend(placement.next_row(&self.rows).into_iter().rev());
        }
    }
}
