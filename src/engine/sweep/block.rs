//! The weighted sum of `sparse * crowded` over one block, up to eight seeds at a time.

use super::batch::Batch;
use super::cells::ColumnSet;
use super::colour::Colour;
use super::seeds::SeedCounter;
use super::table::Table;
use crate::error::Error;
use crate::kernel::sweep::Route;
use crate::work::{Halt, Stop};

/// How many slabs ahead a line is fetched.
const AHEAD: usize = 4;

/// A seed of the crowded colour, and its first line in the table.
#[derive(Clone, Copy)]
pub(super) struct Seed {
    pub columns: ColumnSet,
    line: usize,
}

/// A target of the crowded colour: a set of the sparse axis, or its image.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub set: u16,
    pub slab: usize,
    mirrored: bool,
    ties: bool,
}

impl Seed {
    /// Where in its slab a target's counts with this seed are.
    pub(super) fn line(self, target: Target) -> usize {
        self.line + usize::from(target.mirrored && self.columns.image.is_some())
    }
}

pub(super) struct Block<'a> {
    pub batch: &'a Batch<'a>,
    pub seeds: Vec<Seed>,
    pub targets: Vec<Target>,
    lines: usize,
    crowded: (Colour, Route<'a>),
    sparse: (Colour, Route<'a>),
}

impl<'a> Block<'a> {
    pub(super) fn new(batch: &'a Batch<'a>, sets: &[ColumnSet]) -> Self {
        let (mut seeds, mut lines, mut targets) = (Vec::new(), 0, Vec::new());
        for &columns in sets {
            seeds.push(Seed { columns, line: lines });
            lines += columns.both().count();
        }
        for (slab, &columns) in batch.slabs.iter().enumerate() {
            let ties = batch.cells.ties(columns);
            let target = |set: u16| Target { set, slab, mirrored: set != columns.set, ties };
            targets.extend(columns.both().map(target));
        }
        let [crowded, sparse] = Colour::both(batch.cells);
        let crowded = (crowded, crowded.route(&batch.crowded, targets.iter().map(|t| t.set)));
        let sparse = (sparse, sparse.route(&batch.sparse, sets.iter().flat_map(|set| set.both())));
        Block { batch, seeds, targets, lines, crowded, sparse }
    }

    /// The sparse colour and the crowded one, each with its route.
    pub(super) fn routes(&self) -> [(Colour, &Route<'a>); 2] {
        [&self.sparse, &self.crowded].map(|(colour, route)| (*colour, route))
    }

    pub(super) fn shape(&self, table: &mut Table) -> Result<(), Error> {
        table.reshape(self.batch.slabs.len(), self.lines, self.batch.rows.len())
    }

    /// Fills the slabs from `first` on with the counts of some seeds of the sparse colour.
    pub(super) fn store(
        &self,
        counter: &mut SeedCounter,
        seeds: &[ColumnSet],
        (table, first): (&mut Table, usize),
        stop: &Stop,
    ) -> Result<(), Halt> {
        let (colour, route) = &self.sparse;
        let sets: Vec<u16> = seeds.iter().map(|seed| seed.set).collect();
        (first..first + seeds.len()).for_each(|slab| table.clear(slab));
        counter.count((*colour, route), &sets, stop, |index, counts| {
            table.add(first + index, &self.batch.sparse.slots, counts);
        })
    }

    /// The sixths that some seeds of the crowded colour add. `watch` sees each piece's counts.
    pub(super) fn multiply(
        &self,
        counter: &mut SeedCounter,
        seeds: &[Seed],
        table: &Table,
        stop: &Stop,
        mut watch: impl FnMut(Seed, &[u32]),
    ) -> Result<u128, Halt> {
        let ((colour, route), mut sixths) = (&self.crowded, 0);
        let sets: Vec<u16> = seeds.iter().map(|seed| seed.columns.set).collect();
        counter.count((*colour, route), &sets, stop, |index, counts| {
            watch(seeds[index], counts);
            sixths += self.weigh(seeds[index], counts, table);
        })?;
        Ok(sixths)
    }

    fn weigh(&self, seed: Seed, counts: &[u32], table: &Table) -> u128 {
        let Batch { cells, rows, crowded, .. } = self.batch;
        let slots = [false, true].map(|ties| {
            let weight = |row: u16| cells.weight(rows[usize::from(row)], seed.columns, ties) as u16;
            crowded.slots.iter().map(|&row| [row, weight(row)]).collect::<Vec<_>>()
        });
        let weigh = |(&target, counts): (&Target, &[u32])| {
            table.prefetch(target.slab + AHEAD, seed.line(target));
            table.multiply(target.slab, seed.line(target), &slots[usize::from(target.ties)], counts)
        };
        self.targets.iter().zip(counts.chunks_exact(crowded.slots.len())).map(weigh).sum()
    }
}
