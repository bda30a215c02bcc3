//! What the endgame needs of a way to store its positions.

use crate::approximate::opening::Opening;
use crate::simd::sampling::Sampling;

/// A way to store positions. A row's *slot* is its place in a position, and a column's *bit* is its
/// place in a row's mask. A filled row keeps the bit of its queen, and no other.
pub(in crate::approximate) trait PositionLayout {
    type Position: Copy;

    /// Forgets all positions, and makes room for those of so many placements.
    fn clear(&mut self, placements: usize);
    /// The position of a placement of the opening, which is the `origin`th to be given since
    /// [`clear`](Self::clear).
    fn position<S: Sampling>(&mut self, simd: S, lines: &[u8], origin: u32) -> Self::Position;
    /// The slot to fill next, and the bits to try in it. If a column has one square left, that is
    /// the only move. Otherwise the slot is that of the row with the fewest.
    fn moves<S: Sampling>(&self, simd: S, position: &Self::Position) -> (usize, u64);
    fn after<S: Sampling>(
        &self,
        simd: S,
        position: &Self::Position,
        slot: usize,
        bit: usize,
    ) -> Self::Position;
    /// The product of the rows' numbers of free squares, or 0 if a column has none.
    fn freedom<S: Sampling>(&self, simd: S, position: &Self::Position) -> f64;
    /// The column of each row's queen, once all are filled.
    fn solution(&self, position: &Self::Position, opening: &Opening) -> Vec<u16>;
}
