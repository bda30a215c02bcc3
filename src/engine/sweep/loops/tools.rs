//! What a sweep asks to be done to one list. The `wide` and the `narrow` tools each have their own
//! way, and their own layouts, of which the rest of the sweep knows nothing.

use super::lattice::SweptLattice;
use super::queue::{Overfull, Queues};
use super::schedule::LastColumns;
use super::stems::{Stem, Stems};
use crate::simd::{SeatTotals, VectorTotals};

/// The longest list. It bounds what one sweep can add to a cell: see `Sweeper::sweep`.
pub(super) const LONGEST: usize = 1 << 18;

/// Which list is at hand, and where its next queens may stand.
#[derive(Clone, Copy)]
pub(super) struct Choices<'a> {
    pub lattice: SweptLattice,
    pub stem: &'a Stem,
    /// The columns of the queens that it has gained.
    pub taken: u16,
    /// The columns that the next queens may take.
    pub columns: u16,
    /// For a leaf: the ways in which those complete a target, sorted by their right column.
    pub endings: &'a [LastColumns],
}

/// The counts of each target and group of slots.
pub(super) enum TargetSums<'a> {
    Single(&'a mut [VectorTotals]),
    Pooled(&'a mut [SeatTotals]),
}

/// They hold one list at a time.
pub(super) trait Tools {
    /// The most queens that they can count without placing them.
    fn most_counted(&self) -> usize {
        2
    }

    /// Tells them the stems, before a sweep.
    fn start_sweep(&mut self, stems: &Stems);

    /// Makes these placements the list. Returns its length.
    fn set(&mut self, placements: &mut dyn Iterator<Item = u64>) -> Result<usize, Overfull>;

    /// Takes the next run of each taken column, and gives its placements the stem's queen in that
    /// column. Together they are the new list. Returns its length.
    fn gather(&mut self, choices: &Choices, queues: &mut Queues) -> Result<usize, Overfull>;

    /// For each child's row and each column, makes a run in that column's queue of the placements
    /// that leave the square free.
    fn sift(
        &mut self,
        choices: &Choices,
        children: &[Stem],
        queues: &mut Queues,
    ) -> Result<(), Overfull>;

    /// Adds to `sums[target][group]`, for each ending and each group of the stem.
    ///
    /// Let `free[row][column]` have a bit for each placement that leaves a square free. Then rows
    /// `a`, `b` and columns `c`, `d` can be filled in
    ///
    /// ```text
    /// popcount(free[a][c] & free[b][d]) + popcount(free[a][d] & free[b][c])
    /// ```
    ///
    /// ways, or in none if the rows are as far apart as the columns. That costs six operations for
    /// a whole vector of placements, where sifting would move each of them. Three rows and three
    /// columns have six such terms, each of three squares.
    fn finish(&mut self, choices: &Choices, sums: &mut TargetSums) -> Result<(), Overfull>;
}
