//! The sum of `weight * sparse * crowded` over the cells of one block.
//!
//! Each colour's seeds are the other's targets, so the two produce their counts in different orders:
//!
//! ```text
//!                       seeds of the crowded colour
//!                         0    1    2    3
//! seeds of the      0   [ .    .    x    . ]  <- `store` fills one slab of the table for each seed
//! sparse colour     1   [ .    .    x    . ]
//!                   2   [ .    .    x    . ]
//!                                   ^ `multiply` reads one line of every slab for each seed
//! ```
//!
//! That is why one colour has to be kept in a table. Nearly all the time goes into the sweeps; the
//! table costs one write and one or two reads for each cell.

use super::batch::Batch;
use super::cells::ColumnSet;
use super::colour::SweptColour;
use super::loops::SweepRoute;
use super::seeds::SeedCounter;
use super::table::{Table, WeightedSlot};
use crate::error::Error;
use crate::work::{Halt, Stop};

/// A line is fetched from memory this many slabs before it is multiplied.
const PREFETCH_DISTANCE: usize = 4;

/// A seed of the crowded colour.
#[derive(Clone, Copy)]
pub(super) struct Seed {
    pub columns: ColumnSet,
    /// Its line in each slab. If it has a mirror image, that has the next line.
    first_line: usize,
}

/// A target of the crowded colour: the columns of a seed of the sparse colour, or their mirror image.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub set: u16,
    pub slab: usize,
    is_image: bool,
    /// Whether its key ties with that of `u`, which lowers the weight of its cells.
    ties: bool,
}

impl Seed {
    /// The line of the target's slab that has the sparse colour's counts for this seed and target.
    ///
    /// Only one of a target and its image has a slab. But mirroring both sets of columns changes no
    /// count, so (seed, image of target) is read as (image of seed, target).
    pub(super) fn line(self, target: Target) -> usize {
        self.first_line + usize::from(target.is_image && self.columns.image.is_some())
    }
}

/// Some seeds of the crowded colour, against every seed of the sparse one, for a batch's row sets.
pub(super) struct Block<'a> {
    pub batch: &'a Batch<'a>,
    pub seeds: Vec<Seed>,
    pub targets: Vec<Target>,
    /// How many lines each slab has.
    lines: usize,
    crowded: (SweptColour, SweepRoute<'a>),
    sparse: (SweptColour, SweepRoute<'a>),
}

impl<'a> Block<'a> {
    /// `sets` are the columns of the crowded colour's seeds.
    pub(super) fn new(batch: &'a Batch<'a>, sets: &[ColumnSet]) -> Self {
        let mut seeds = Vec::new();
        let mut lines = 0;
        for &columns in sets {
            seeds.push(Seed { columns, first_line: lines });
            lines += columns.both().count();
        }
        let mut targets = Vec::new();
        for (slab, &columns) in batch.slabs.iter().enumerate() {
            let ties = batch.cells.ties(columns);
            let target = |set: u16| Target { set, slab, is_image: set != columns.set, ties };
            targets.extend(columns.both().map(target));
        }
        let [crowded, sparse] = SweptColour::both(batch.cells);
        let crowded_route = crowded.route(&batch.crowded, targets.iter().map(|target| target.set));
        let sparse_route = sparse.route(&batch.sparse, sets.iter().flat_map(|set| set.both()));
        Block {
            batch,
            seeds,
            targets,
            lines,
            crowded: (crowded, crowded_route),
            sparse: (sparse, sparse_route),
        }
    }

    /// The sparse colour and the crowded one, each with its route.
    pub(super) fn routes(&self) -> [(SweptColour, &SweepRoute<'a>); 2] {
        [&self.sparse, &self.crowded].map(|(colour, route)| (*colour, route))
    }

    /// Gives the table the shape of this block.
    pub(super) fn shape(&self, table: &mut Table) -> Result<(), Error> {
        table.reshape(self.batch.slabs.len(), self.lines, self.batch.rows.len())
    }

    /// Sweeps up to a pool's worth of the sparse colour's seeds into the slabs from `first_slab` on.
    /// The caller must then ask whether the table [has overflowed](Table::has_overflowed).
    pub(super) fn store(
        &self,
        counter: &mut SeedCounter,
        seeds: &[ColumnSet],
        table: &mut Table,
        first_slab: usize,
        stop: &Stop,
    ) -> Result<(), Halt> {
        let (colour, route) = &self.sparse;
        let sets: Vec<u16> = seeds.iter().map(|seed| seed.set).collect();
        for slab in first_slab..first_slab + seeds.len() {
            table.clear(slab);
        }
        counter.count((*colour, route), &sets, stop, |index, counts| {
            table.add(first_slab + index, &self.batch.sparse.slots, counts);
        })
    }

    /// Sweeps up to a pool's worth of the crowded colour's seeds, and returns the sixths of a
    /// solution that their cells add. `watch` is shown the counts of each piece.
    pub(super) fn multiply(
        &self,
        counter: &mut SeedCounter,
        seeds: &[Seed],
        table: &Table,
        stop: &Stop,
        mut watch: impl FnMut(Seed, &[u32]),
    ) -> Result<u128, Halt> {
        let (colour, route) = &self.crowded;
        let sets: Vec<u16> = seeds.iter().map(|seed| seed.columns.set).collect();
        let mut sixths = 0;
        counter.count((*colour, route), &sets, stop, |index, counts| {
            watch(seeds[index], counts);
            sixths += self.weigh(seeds[index], counts, table);
        })?;
        Ok(sixths)
    }

    /// The sixths that one piece of a seed adds, given its counts by target and slot.
    fn weigh(&self, seed: Seed, counts: &[u32], table: &Table) -> u128 {
        let Batch { cells, rows, crowded, .. } = self.batch;
        // A cell's weight depends on its target only through whether that ties.
        let slots_by_tie = [false, true].map(|ties| {
            let weighted = |&row: &u16| {
                let weight = cells.weight(rows[usize::from(row)], seed.columns, ties) as u16;
                WeightedSlot { row, weight }
            };
            crowded.slots.iter().map(weighted).collect::<Vec<_>>()
        });
        let mut sixths = 0;
        for (&target, counts) in self.targets.iter().zip(counts.chunks_exact(crowded.slots.len())) {
            let line = seed.line(target);
            table.prefetch(target.slab + PREFETCH_DISTANCE, line);
            let slots = &slots_by_tie[usize::from(target.ties)];
            sixths += table.multiply(target.slab, line, slots, counts);
        }
        sixths
    }
}
