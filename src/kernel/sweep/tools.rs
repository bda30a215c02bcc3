//! What a sweep asks to be done to one list. Each kind of instruction set has its own way.

use super::lattice::Lattice;
use super::list::List;
use super::lookahead::Lookahead;
use super::queue::{Overfull, Queues};
use super::schedule::Ending;
use super::stems::{Group, Stem};

/// The next queen's squares: the row of each child of a stem, in each of `columns`.
#[derive(Clone, Copy)]
pub(super) struct NextSquares<'a> {
    pub lattice: Lattice,
    pub children: &'a [Stem],
    pub columns: u16,
}

/// What is left to choose for the placements of a leaf's list.
#[derive(Clone, Copy)]
pub(super) struct Choices<'a> {
    pub lattice: Lattice,
    pub stem: &'a Stem,
    pub groups: &'a [Group],
    pub columns: u16,
    pub endings: &'a [Ending],
}

/// `T` holds the counts of one group of slots.
pub(super) trait Tools<T> {
    /// See [`List::gather`].
    fn gather(
        &mut self,
        list: &mut List,
        squares: (Lattice, usize, u16),
        queues: &mut Queues,
        ahead: &mut Lookahead,
    ) -> Result<(), Overfull>;

    /// Makes a run in the queue of each square's column, of the placements that leave it free.
    fn sift(
        &mut self,
        list: &mut List,
        squares: NextSquares,
        queues: &mut Queues,
        ahead: &mut Lookahead,
    ) -> Result<(), Overfull>;

    /// Adds to `sums[target][group]`, for each ending and each group of the stem.
    ///
    /// With `free[row][column]` telling which placements leave a square free, rows `a`, `b` and
    /// columns `c`, `d` can be filled in
    ///
    /// ```text
    /// popcount(free[a][c] & free[b][d]) + popcount(free[a][d] & free[b][c])
    /// ```
    ///
    /// ways, or in none if the rows are as far apart as the columns. That costs six operations for
    /// a vector, where sifting would touch every placement.
    fn finish(
        &mut self,
        list: &mut List,
        choices: Choices,
        sums: &mut [T],
        ahead: &mut Lookahead,
    ) -> Result<(), Overfull>;
}
