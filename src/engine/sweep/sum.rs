//! A unit's subtotal: for each block, the sparse colour fills the table and the crowded one
//! multiplies it.

use super::batch::{Batch, batches};
use super::block::Block;
use super::cells::Cells;
use super::memory::Room;
use super::seeds::SeedCounter;
use super::spot_check::SpotCheck;
use super::table::Table;
use crate::error::Error;
use crate::kernel::sweep::{LANES, Toolkit};
use crate::work::{Halt, Stop};
use fastrand::Rng;

/// Sums units on one thread, and keeps its buffers between them.
pub(super) struct UnitCounter {
    pub seeds: SeedCounter,
    pub table: Table,
    pub room: Room,
}

impl UnitCounter {
    pub(super) fn new(toolkit: Toolkit, room: Room) -> Result<Self, Error> {
        let seeds = SeedCounter::new(toolkit, room.queue_bytes)?;
        Ok(UnitCounter { seeds, table: Table::new()?, room })
    }

    /// The subtotal in sixths. `picks` chooses the cell that is checked.
    pub(super) fn count(
        &mut self,
        cells: &Cells,
        mut picks: Rng,
        stop: &Stop,
    ) -> Result<u128, Halt> {
        let (batches, mut sixths) = (batches(cells, self.room), 0);
        let checked_batch = picks.choice(0..batches.len());
        for (index, rows) in batches.iter().enumerate() {
            let batch = Batch::new(cells, rows, self.room);
            let checked =
                picks.choice(0..batch.blocks.len()).filter(|_| checked_batch == Some(index));
            for (index, sets) in batch.blocks.iter().enumerate() {
                let block = Block::new(&batch, sets);
                let check = (checked == Some(index)).then(|| SpotCheck::new(&block, &mut picks));
                sixths += self.count_block(&block, check, stop)?;
            }
        }
        Ok(sixths)
    }

    fn count_block(
        &mut self,
        block: &Block,
        mut check: Option<SpotCheck>,
        stop: &Stop,
    ) -> Result<u128, Halt> {
        block.shape(&mut self.table)?;
        for (pool, seeds) in block.batch.slabs.chunks(LANES).enumerate() {
            block.store(&mut self.seeds, seeds, (&mut self.table, pool * LANES), stop)?;
        }
        let mut sixths = 0;
        for seeds in block.seeds.chunks(LANES) {
            sixths +=
                block.multiply(&mut self.seeds, seeds, &self.table, stop, |seed, counts| {
                    check.iter_mut().for_each(|check| check.watch(seed, counts));
                })?;
        }
        check.map_or(Ok(()), |check| check.finish(&self.table, stop))?;
        Ok(sixths)
    }
}
