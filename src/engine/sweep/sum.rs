//! A unit's subtotal, on one thread.
//!
//! The unit is cut into batches, and those into blocks, until a table fits the memory. For each
//! block the sparse colour fills the table, and the crowded colour multiplies its own counts with
//! it. So each seed of the crowded colour is swept once for each batch, and each seed of the sparse
//! colour once for each block.

use super::activity::Activity;
use super::batch::{Batch, batches};
use super::block::Block;
use super::cells::{Cells, ColumnSet};
use super::loops::{SEATS, Toolkit};
use super::memory::{Room, shortage};
use super::seeds::SeedCounter;
use super::spot_check::SpotCheck;
use super::table::Table;
use crate::error::Error;
use crate::work::{Halt, Stop};
use fastrand::Rng;
use std::io::ErrorKind::OutOfMemory;

/// Sums units, and keeps its buffers between them.
pub(super) struct UnitCounter {
    pub seeds: SeedCounter,
    pub table: Table,
    pub room: Room,
    activity: Activity,
}

impl UnitCounter {
    pub(super) fn new(toolkit: Toolkit, room: Room) -> Result<Self, Error> {
        let room = Room { most_counted: room.most_counted.min(toolkit.most_counted()), ..room };
        Ok(UnitCounter {
            seeds: SeedCounter::new(toolkit, room)?,
            table: Table::new(room.table_bytes)?,
            room,
            activity: Activity::default(),
        })
    }

    /// What it took to sum all the units so far.
    pub(super) fn activity(&self) -> Activity {
        let streamed_bytes = self.seeds.sweeper.traffic().streamed_bytes;
        Activity {
            pools: self.seeds.pools(),
            pieces: self.seeds.pieces(),
            streamed_bytes,
            ..self.activity
        }
    }

    /// The subtotal, in sixths of a solution. `picks` chooses the cell that is spot-checked.
    pub(super) fn count(
        &mut self,
        cells: &Cells,
        mut picks: Rng,
        stop: &Stop,
    ) -> Result<u128, Halt> {
        let batches = batches(cells, self.room);
        self.activity.units_in_batches += u64::from(batches.len() > 1);
        let checked_batch = picks.choice(0..batches.len());
        let mut sixths = 0;
        for (index, rows) in batches.iter().enumerate() {
            let batch = Batch::new(cells, rows, self.room);
            self.activity.add_stems(&batch.crowded.stems);
            self.activity.add_stems(&batch.sparse.stems);
            self.activity.batches_in_blocks += u64::from(batch.blocks.len() > 1);
            let checked_block =
                picks.choice(0..batch.blocks.len()).filter(|_| checked_batch == Some(index));
            for (index, seeds) in batch.blocks.iter().enumerate() {
                let picks = (checked_block == Some(index)).then_some(&mut picks);
                sixths += self.count_block(&batch, seeds, picks, stop)?;
            }
        }
        Ok(sixths)
    }

    /// The sixths of one block. It is spot-checked if there are `picks` to choose the cell with.
    fn count_block(
        &mut self,
        batch: &Batch,
        seeds: &[ColumnSet],
        picks: Option<&mut Rng>,
        stop: &Stop,
    ) -> Result<u128, Halt> {
        let block = Block::new(batch, seeds);
        self.fill_table(&block, stop)?;
        if self.table.has_overflowed() {
            drop(block);
            return self.count_in_halves(batch, seeds, picks, stop);
        }

        let mut check = picks.map(|picks| SpotCheck::new(&block, picks));
        let mut sixths = 0;
        for seeds in block.seeds.chunks(SEATS) {
            sixths +=
                block.multiply(&mut self.seeds, seeds, &self.table, stop, |seed, counts| {
                    if let Some(check) = &mut check {
                        check.watch(seed, counts);
                    }
                })?;
        }
        self.activity.large_products += self.table.take_large_products();
        if let Some(check) = check {
            check.finish(&self.table, stop)?;
        }
        Ok(sixths)
    }

    /// Sweeps the sparse colour into the table, and gives up as soon as that overflows.
    fn fill_table(&mut self, block: &Block, stop: &Stop) -> Result<(), Halt> {
        block.shape(&mut self.table)?;
        for (pool, seeds) in block.batch.slabs.chunks(SEATS).enumerate() {
            block.store(&mut self.seeds, seeds, &mut self.table, pool * SEATS, stop)?;
            if self.table.has_overflowed() {
                break;
            }
        }
        Ok(())
    }

    /// Counts a block whose table overflowed. Half of it has fewer large counts, and more room for
    /// them.
    fn count_in_halves(
        &mut self,
        batch: &Batch,
        seeds: &[ColumnSet],
        mut picks: Option<&mut Rng>,
        stop: &Stop,
    ) -> Result<u128, Halt> {
        if seeds.len() == 1 {
            // `Room::new` leaves room for one seed even if every one of its counts is large.
            return Err(shortage(OutOfMemory.into()).into());
        }
        self.activity.halved_blocks += 1;
        let mut halves: [&[ColumnSet]; 2] = seeds.split_at(seeds.len() / 2).into();
        // Either half may be the one that is checked.
        if picks.as_mut().is_some_and(|picks| picks.bool()) {
            halves.reverse();
        }
        let checked = self.count_block(batch, halves[0], picks, stop)?;
        Ok(checked + self.count_block(batch, halves[1], None, stop)?)
    }
}
