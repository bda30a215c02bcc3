//! Counting one cell of each unit again, in both colours, by plain backtracking.

use super::block::{Block, Seed};
use super::table::Table;
use crate::engine::split::cell::count_cell;
use crate::engine::split::lines::EVEN;
use crate::error::Error;
use crate::work::{Halt, Stop};
use fastrand::Rng;

/// Follows one cell of a picked seed through its pieces: the first from a picked one that is not zero.
pub(super) struct SpotCheck<'a> {
    block: &'a Block<'a>,
    seed: Seed,
    /// The place of one of the cell's counts among those of a piece.
    index: usize,
    crowded: u64,
}

impl<'a> SpotCheck<'a> {
    pub(super) fn new(block: &'a Block<'a>, picks: &mut Rng) -> Self {
        let seed = block.seeds[picks.usize(..block.seeds.len())];
        let index = picks.usize(..block.targets.len() * block.batch.crowded.slots.len());
        SpotCheck { block, seed, index, crowded: 0 }
    }

    pub(super) fn watch(&mut self, seed: Seed, counts: &[u32]) {
        if seed.columns.set != self.seed.columns.set {
            return;
        }
        // While this is zero, so was every count of the earlier pieces, and any cell will do.
        if self.crowded == 0 {
            let mut onwards = (self.index..counts.len()).chain(0..self.index);
            self.index = onwards.find(|&index| counts[index] != 0).unwrap_or(self.index);
        }
        let slots = &self.block.batch.crowded.slots;
        let (target, row) = (self.index / slots.len(), slots[self.index % slots.len()]);
        let counts = slots.iter().zip(&counts[target * slots.len()..]);
        self.crowded += counts
            .filter(|(slot, _)| **slot == row)
            .map(|(_, &count)| u64::from(count))
            .sum::<u64>();
    }

    pub(super) fn finish(self, table: &Table, stop: &Stop) -> Result<(), Halt> {
        let (batch, slots) = (self.block.batch, &self.block.batch.crowded.slots);
        let target = self.block.targets[self.index / slots.len()];
        let row = usize::from(slots[self.index % slots.len()]);
        let mut found = [self.crowded, table.cell(target.slab, self.seed.line(target), row)];
        let mut columns = [self.seed.columns.set, target.set];
        if batch.cells.crowded_parity != EVEN {
            found.reverse();
            columns.reverse();
        }
        let (n, rows) = (batch.cells.n, [batch.cells.u, batch.rows[row].set]);
        let expected = count_cell(n, rows, columns, stop);
        stop.check()?;
        if found == expected {
            return Ok(());
        }
        Err(Halt::Failed(Error::CheckFailed(format!(
            "a spot check failed at n = {n}, rows {rows:?}, columns {columns:?}: the sweep found \
             {found:?} light and dark placements and plain backtracking {expected:?}; test this \
             machine's memory, or try another kernel"
        ))))
    }
}
