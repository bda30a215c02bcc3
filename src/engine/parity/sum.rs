//! The weighted sum of `light * dark` over one tile.

use super::check::{check_a_nonzero_cell, check_any_cell, pick};
use super::family::Family;
use super::tables::Tables;
use super::tile::{Cell, Tile};
use crate::simd::Simd;
use crate::work::{Halt, Stop};
use std::time::{Duration, Instant};

/// What the cells of a family stand for.
pub(super) trait Weights: Send + Sync {
    /// The weight of a cell that is within its ends.
    fn of_cell(&self, family: &Family, cell: Cell) -> u32;

    /// A faster way to the sum of all of a tile's cells.
    fn start_sum<'a>(&'a self, family: &'a Family, tile: &'a Tile) -> impl Sum + 'a;
}

/// The sum over one tile, as it grows.
pub(super) trait Sum {
    /// Whether any cell with this `v` can have a weight.
    fn needs(&self, _v: usize) -> bool {
        true
    }

    /// Adds the cells with this `v`, and returns whether any was not zero.
    fn add<S: Simd>(&mut self, tables: &Tables<S>, v: usize) -> bool;

    /// Adds the sum to the unit's subtotals.
    fn finish(self, subtotals: &mut [u128]);
}

/// A tile's family and weights, and the seed that picks its spot check.
pub(super) struct Task<'a, W> {
    pub family: &'a Family,
    pub weights: &'a W,
    pub seed: u64,
}

/// The best cell that a task's spot checks have found so far.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Checked {
    Nothing,
    AnyCell,
    NonzeroCell,
}

impl<'a, W: Weights> Task<'a, W> {
    pub(super) fn count<S: Simd>(
        &self,
        tables: &mut Tables<'a, S>,
        tile: &Tile,
        subtotals: &mut [u128],
        stop: &Stop,
    ) -> Result<(), Halt> {
        let (mut pieces, mut checked) = (vec![tile.clone()], Checked::Nothing);
        while let Some(tile) = &pieces.pop() {
            let mut sum = self.weights.start_sum(self.family, tile);
            let ranks = self.ranks_of_v(tile, &sum);
            let Some(&last) = ranks.last() else { continue };
            if let Some(halves) = self.plant(tables, tile, stop)? {
                pieces.extend(halves);
                continue;
            }
            for v in ranks {
                tables.fill(self.family, tile, v, stop)?;
                if sum.add(tables, v) && checked != Checked::NonzeroCell {
                    check_a_nonzero_cell(tables, self.family, tile, v, self.seed, stop)?;
                    checked = Checked::NonzeroCell;
                }
            }
            if checked == Checked::Nothing
                && check_any_cell(tables, self.family, tile, last, self.seed, stop)?
            {
                checked = Checked::AnyCell;
            }
            sum.finish(subtotals);
        }
        Ok(())
    }

    /// How long [`Self::count`] would take, from timing a part of the work. `planting_share` is
    /// the chance that it must build its trees, and does not find them left by the unit before.
    pub(super) fn project<S: Simd>(
        &self,
        tables: &mut Tables<'a, S>,
        tile: &Tile,
        mut planting_share: f64,
        stop: &Stop,
    ) -> Result<Duration, Halt> {
        const ENOUGH: Duration = Duration::from_millis(250);
        let (mut tile, mut pieces, mut planting) = (tile.clone(), 1, Duration::ZERO);
        tables.planted = None;
        loop {
            let start = Instant::now();
            let halves = self.plant(tables, &tile, stop)?;
            planting += start.elapsed() * pieces;
            let Some([half, _]) = halves else { break };
            // Each half drives out the other's trees.
            (tile, pieces, planting_share) = (half, 2 * pieces, 1.0);
        }

        let mut sum = self.weights.start_sum(self.family, &tile);
        let (ranks, start) = (self.ranks_of_v(&tile, &sum), Instant::now());
        let (mut timed, mut latest) = (0, None);
        while timed < ranks.len() && (timed == 0 || start.elapsed() < ENOUGH) {
            // Neighbouring ranks are alike, so step by a prime.
            let v = ranks[timed * 7919 % ranks.len()];
            tables.fill(self.family, &tile, v, stop)?;
            sum.add(tables, v);
            (timed, latest) = (timed + 1, Some(v));
        }
        let summing = start.elapsed().mul_f64(ranks.len() as f64 / timed.max(1) as f64) * pieces;

        let start = Instant::now();
        if let Some(v) = latest {
            check_any_cell(tables, self.family, &tile, v, self.seed, stop)?;
        }
        Ok(planting.mul_f64(planting_share) + summing + start.elapsed())
    }

    /// As [`Tables::plant`], with the halves in an order that the seed picks.
    fn plant<S: Simd>(
        &self,
        tables: &mut Tables<'a, S>,
        tile: &Tile,
        stop: &Stop,
    ) -> Result<Option<[Tile; 2]>, Halt> {
        let mut halves = tables.plant(self.family, tile, stop)?;
        halves.iter_mut().for_each(|halves| halves.rotate_left(pick(self.seed, tile.cells(), 2)));
        Ok(halves)
    }

    /// Those that the tile needs, starting from one that the seed picks.
    fn ranks_of_v(&self, tile: &Tile, sum: &impl Sum) -> Vec<usize> {
        let end = tile.v.end.min(self.family.ends[tile.u.end - 1].v);
        let mut ranks: Vec<usize> = (tile.v.start..end).filter(|&v| sum.needs(v)).collect();
        let first = pick(self.seed, 3, ranks.len().max(1));
        ranks.rotate_left(first);
        ranks
    }
}

#[cfg(test)]
mod tests;
