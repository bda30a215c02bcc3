//! Projecting a unit's cost from a few of its seeds, since a whole unit may take an hour.
//!
//! The sample is drawn in stages: a batch, then a block for each colour, then some seeds. Seeds differ
//! widely in cost, so each draw favours what is expected to cost more. Whatever had a chance `p` of
//! being drawn then stands for `1 / p` times its own cost. That makes the projection unbiased however
//! wrong the expectations are; good ones only make it less scattered.
//!
//! Three things would spoil that, and are avoided:
//!
//! - The number of draws must not depend on what they turn out to cost. Stopping after a set time
//!   would stop soonest after the dearest draws, and so give them too much weight.
//! - A draw stands for others only by the chance with which it was drawn. The blocks that cost the
//!   crowded colour most tend to cost the sparse colour least, so each colour draws its own.
//! - Seeds must be swept as a real run sweeps them. It offers them to the pool eight at a time, so
//!   wherever pools are possible, those eight are drawn together.
//!
//! What a sample cannot copy is a run's history. A run guesses from each sweep how to cut or pool the
//! next, and wastes the sweeps that it guesses wrong. By counted work, projections of n = 21 to 28
//! with the default memory average 0.95 to 1.01 of their units. The spot check is left out too, and
//! so is the rare halving of a block that overflows.

use super::batch::{Batch, batches};
use super::block::Block;
use super::cells::{Cells, ColumnSet, RowSet};
use super::colour::SweptColour;
use super::loops::{SEATS, SweepRoute};
use super::sum::UnitCounter;
use super::time::Rates;
use crate::work::{Expense, Halt, Stop};
use fastrand::Rng;
use std::ops::Range;

/// One projection in the making.
pub(super) struct Projection<'a> {
    pub counter: &'a mut UnitCounter,
    /// The part of the unit's seeds to sweep, from 0 to 1. Each colour sweeps at least one.
    pub share: f64,
    /// The seconds so far, or in tests a count of the work.
    pub clock: &'a dyn Fn() -> f64,
    pub random: Rng,
    pub stop: &'a Stop,
}

impl Projection<'_> {
    /// What it would cost to sum all of `cells`.
    pub(super) fn of_unit(mut self, cells: &Cells) -> Result<Expense, Halt> {
        let room = self.counter.room;
        let light_queens = (cells.u.count_ones() + cells.rows[0].set.count_ones()) as usize;
        let [crowded, sparse] =
            SweptColour::both(cells).map(|colour| Rates::new(cells.n, light_queens, colour));

        let start = self.spent();
        let batches = batches(cells, room);
        let cutting = self.spent() - start;
        if batches.is_empty() {
            return Ok(cutting);
        }
        let batch_weight = |rows: &Vec<RowSet>| {
            let of_rows: f64 = rows.iter().map(|row| crowded.of_row(row.set)).sum();
            of_rows * cells.seeds(rows).count() as f64
        };
        let (rows, scale) = draw(&batches, batch_weight, self.random.f64());

        let start = self.spent();
        let batch = Batch::new(cells, rows, room);
        let choosing_stems = self.spent() - start;
        // The seeds of one block have to stand for those of all the blocks of the unit.
        self.share *= (batches.len() * batch.blocks.len()) as f64;
        let storing = self.of_sparse_colour(&batch, sparse)?;
        let multiplying = self.of_crowded_colour(&batch, crowded)?;
        Ok(cutting + (choosing_stems + storing + multiplying) * scale)
    }

    /// The cost of all the work so far.
    fn spent(&self) -> Expense {
        Expense {
            seconds: (self.clock)(),
            bus_bytes: self.counter.seeds.sweeper.traffic().bus_bytes,
        }
    }

    /// The cost of finding the routes and filling the table, for every block of a batch.
    fn of_sparse_colour(&mut self, batch: &Batch, rates: Rates) -> Result<Expense, Halt> {
        let start = self.spent();
        let block = Block::new(batch, &batch.blocks[self.random.usize(..batch.blocks.len())]);
        block.shape(&mut self.counter.table)?;
        let routing = self.spent() - start;

        let (seeds, stop) = (&batch.slabs, self.stop);
        let [route, _] = block.routes();
        let storing = self.of_seeds(seeds, route, rates, |counter, range| {
            block.store(&mut counter.seeds, &seeds[range], &mut counter.table, 0, stop)
        })?;
        Ok((routing + storing) * batch.blocks.len() as f64)
    }

    /// The cost of multiplying the table, for every block of a batch. What it holds does not matter.
    fn of_crowded_colour(&mut self, batch: &Batch, rates: Rates) -> Result<Expense, Halt> {
        let block_weight = |seeds: &Vec<ColumnSet>| weight(rates, seeds);
        let (seeds, scale) = draw(&batch.blocks, block_weight, self.random.f64());
        let (block, stop) = (Block::new(batch, seeds), self.stop);
        block.shape(&mut self.counter.table)?;

        let [_, route] = block.routes();
        let multiplying = self.of_seeds(seeds, route, rates, |counter, range| {
            let seeds = &block.seeds[range];
            block.multiply(&mut counter.seeds, seeds, &counter.table, stop, |_, _| ()).map(drop)
        })?;
        Ok(multiplying * scale)
    }

    /// The cost of calling `sweep` for all of `seeds`, which are swept along `route`.
    fn of_seeds(
        &mut self,
        seeds: &[ColumnSet],
        (colour, route): (SweptColour, &SweepRoute),
        rates: Rates,
        mut sweep: impl FnMut(&mut UnitCounter, Range<usize>) -> Result<(), Halt>,
    ) -> Result<Expense, Halt> {
        let first_middling = seeds.len().saturating_sub(SEATS) / 2;
        let middling: Vec<u16> =
            seeds[first_middling..].iter().take(SEATS).map(|seed| seed.set).collect();
        self.counter.seeds.rehearse((colour, route), &middling, self.stop)?;
        let together = if route.can_pool() { SEATS } else { 1 };
        let ranges: Vec<Range<usize>> = (0..seeds.len())
            .step_by(together)
            .map(|first| first..seeds.len().min(first + together))
            .collect();
        let range_weight = |range: &Range<usize>| weight(rates, &seeds[range.clone()]);
        let draws = ((self.share * ranges.len() as f64).round() as usize).clamp(1, ranges.len());
        // The draws are evenly spaced, from a random start. So they cover small and large seeds
        // alike, and come in the same order as in a real run.
        let offset = self.random.f64();
        let mut mean = Expense::default();
        for index in 0..draws {
            let position = (index as f64 + offset) / draws as f64;
            let (range, scale) = draw(&ranges, range_weight, position);
            let start = self.spent();
            sweep(self.counter, range.clone())?;
            mean = mean + (self.spent() - start) * (scale / draws as f64);
        }
        Ok(mean)
    }
}

fn weight(rates: Rates, seeds: &[ColumnSet]) -> f64 {
    seeds.iter().map(|seed| rates.of_seed(seed.set)).sum()
}

/// Lays the weights of some items end to end, and takes the item at `position`, from 0 to 1. Also
/// returns the inverse of that item's share of the weight.
fn draw<T>(items: &[T], weight: impl Fn(&T) -> f64, position: f64) -> (&T, f64) {
    let weights: Vec<f64> = items.iter().map(weight).collect();
    let total: f64 = weights.iter().sum();
    let mut end = 0.0;
    let reaches_position = |weight: &f64| {
        end += weight;
        end >= position * total
    };
    let index = weights.iter().position(reaches_position).unwrap_or(items.len() - 1);
    (&items[index], total / weights[index])
}
