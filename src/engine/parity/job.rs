//! The parity engine as a [`Job`]: numbered tiles, and the workers that sum them.
//!
//! An empty board and any other differ only in their families and their [`Weights`]. The job is
//! shared by all threads, and holds just the lists of sets. Each worker has its own trees and
//! tables.

use super::check::plain_counts;
use super::cost::{Cost, slowdown};
use super::family::Family;
use super::limits::{TileLimits, least_memory};
use super::strips::{Tiles, UnitTile};
use super::sum::{TileCounter, Weights};
use super::tables::Tables;
use super::tile::Tile;
use crate::simd::{Backend, Simd, WithSimd};
use crate::work::{Budget, Expense, Halt, Job, Stop, Witness, Worker, with_waste};

/// Up to this size, a unit can be counted cell by cell in a second or so, and audits do that.
const LARGEST_PLAIN_RECOUNT: usize = 17;

pub(crate) struct ParityJob<W> {
    n: usize,
    /// Each with the weights of its cells.
    pub(super) families: Vec<(Family, W)>,
    pub(super) units: Tiles,
    /// The model of time for each family.
    costs: Vec<Cost>,
    /// What the sum of the subtotals must be divided by, and how many subtotals a unit has.
    denominator: u32,
    width: usize,
    backend: Backend,
}

impl<W> ParityJob<W> {
    pub(super) fn of_units(
        n: usize,
        (families, units): (Vec<(Family, W)>, Tiles),
        denominator: u32,
        width: usize,
        backend: Backend,
    ) -> Self {
        let costs = families.iter().map(|(family, _)| Cost::of(family)).collect();
        ParityJob { n, families, units, costs, denominator, width, backend }
    }

    /// The model's time for one unit, whatever the kernel.
    fn seconds(&self, unit: &UnitTile) -> f64 {
        self.costs[unit.family].seconds(&unit.tile)
    }

    /// The model's time for the whole job, whatever the kernel.
    pub(super) fn total_seconds(&self) -> f64 {
        self.units.kinds().map(|(unit, count)| self.seconds(&unit) * count).sum()
    }

    /// What sums the unit with this number, and its tile. The number seeds its spot check.
    fn counter(&self, number: u64) -> (TileCounter<'_, W>, UnitTile) {
        let unit = self.units.get(number);
        let (family, weights) = &self.families[unit.family];
        (TileCounter { family, weights, seed: number }, unit)
    }
}

impl<W: Weights> Job for ParityJob<W> {
    fn units(&self) -> u64 {
        self.units.len()
    }

    fn denominator(&self) -> u32 {
        self.denominator
    }

    fn width(&self) -> usize {
        self.width
    }

    /// The light queens. On an even board, where a mirror swaps the colours, the fewer of the two.
    fn class(&self, unit: u64) -> Option<usize> {
        let light = self.families[self.units.get(unit).family].0.light_queens();
        Some(if self.n % 2 == 1 { light } else { light.min(self.n - light) })
    }

    fn describe(&self, unit: u64) -> String {
        let UnitTile { family, tile: Tile { u, v, p, q }, .. } = self.units.get(unit);
        let family = &self.families[family].0;
        let [u, v, p, q] =
            [u, v, p, q].map(|ranks| format!("{} to {}", ranks.start + 1, ranks.end));
        let tags = family.tags.iter().map(|tag| format!("; row {} by column", tag.row + 1));
        format!(
            "{} light queens; ranks u {u}, v {v}, p {p}, q {q}{}",
            family.light_queens(),
            tags.collect::<String>()
        )
    }

    fn witness(&self) -> Option<Witness<'_>> {
        let is_tagged = self.families.iter().any(|(family, _)| !family.tags.is_empty());
        (self.n <= LARGEST_PLAIN_RECOUNT && !is_tagged).then(|| Witness {
            original: self,
            means: "plain backtracking on each cell",
            slowdown: 200.0,
            least_memory: 0,
            worker: Box::new(move |_| {
                Box::new(|unit, stop: &Stop| self.sum_cell_by_cell(unit, stop))
            }),
        })
    }

    fn nominal_seconds(&self, unit: u64) -> f64 {
        self.seconds(&self.units.get(unit)) * slowdown(self.backend.kernel())
    }

    fn least_memory(&self) -> usize {
        least_memory(self.n)
    }

    fn worker(&self, memory: usize) -> Box<dyn Worker + '_> {
        self.backend.dispatch(NewWorker(self, TileLimits::new(self.n, memory)))
    }
}

/// Makes a worker for the instruction set that was chosen at run time.
struct NewWorker<'a, W>(&'a ParityJob<W>, TileLimits);

impl<'a, W: Weights> WithSimd for NewWorker<'a, W> {
    type Output = Box<dyn Worker + 'a>;

    fn with<S: Simd>(self, simd: S) -> Self::Output {
        let NewWorker(job, limits) = self;
        Box::new(ParityWorker { job, tables: Tables::new(simd, job.n, limits) })
    }
}

struct ParityWorker<'a, W, S: Simd> {
    job: &'a ParityJob<W>,
    tables: Tables<'a, S>,
}

impl<W: Weights, S: Simd> Worker for ParityWorker<'_, W, S> {
    fn run(&mut self, unit: u64, stop: &Stop) -> Result<u128, Halt> {
        Ok(self.subtotals(unit, stop)?.iter().sum())
    }

    fn subtotals(&mut self, unit: u64, stop: &Stop) -> Result<Vec<u128>, Halt> {
        let (counter, unit) = self.job.counter(unit);
        let mut subtotals = vec![0; self.job.width];
        counter.count(&mut self.tables, &unit.tile, &mut subtotals, stop)?;
        Ok(subtotals)
    }

    fn project(&mut self, unit: u64, budget: &Budget, stop: &Stop) -> Result<Expense, Halt> {
        let (counter, unit) = self.job.counter(unit);
        // Of the units that can share trees, each thread's first has to build them.
        let building_share = (budget.threads as f64 / unit.sharing_trees as f64).min(1.0);
        counter.project(&mut self.tables, &unit.tile, building_share, stop).map(Expense::from)
    }

    fn bytes(&self) -> usize {
        // Outgrown buffers stay with the allocator, and the last page of each may be a huge one.
        const MOST_WASTE: usize = 6 << 20;
        let buffers = self.tables.bytes();
        with_waste(buffers + buffers.min(MOST_WASTE))
    }
}

impl<W> ParityJob<W> {
    /// A unit's subtotal, with each cell counted by plain backtracking. That uses neither the lists
    /// of placements nor the pair kernel, which makes it a witness for audits.
    fn sum_cell_by_cell(&self, unit: u64, stop: &Stop) -> Result<u128, Halt>
    where
        W: Weights,
    {
        let (TileCounter { family, weights, .. }, UnitTile { tile, .. }) = self.counter(unit);
        let mut sum = 0;
        for cell in family.cells(&tile) {
            let [light, dark] = plain_counts(family, cell, stop).map(u128::from);
            sum += light * dark * u128::from(weights.of_cell(family, cell));
            stop.check()?;
        }
        Ok(sum)
    }
}
