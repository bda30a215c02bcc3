//! Where a placement keeps its columns and diagonals.
//!
//! A placement is a byte for each line, in three parts:
//!
//! ```text
//! | columns: column | rising diagonals: row + column | falling ones: n - 1 - row + column |
//! ```
//!
//! In each part, the lines through the squares of one row are neighbours. So a row's free squares
//! are the AND of three slices. Each part is padded, so that those slices can be whole blocks.

use crate::bits::set_bits;
use crate::simd::sampling::Sampling;

/// The squares that are handled together: one vector of AVX2.
pub(super) const BLOCK: usize = 32;

/// The byte of a line without a queen. It is all ones, to serve as a mask.
pub(super) const FREE: u8 = 0xff;
/// The byte of a line with a queen.
pub(super) const TAKEN: u8 = 0;

/// The places of the lines, for one size of board.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinePlaces {
    n: usize,
}

impl LinePlaces {
    pub(super) fn new(n: usize) -> Self {
        LinePlaces { n }
    }

    /// The size of the board.
    #[inline(always)]
    pub(super) fn size(self) -> usize {
        self.n
    }

    /// The length of a row, with its padding.
    #[inline(always)]
    pub(super) fn width(self) -> usize {
        self.n.next_multiple_of(BLOCK)
    }

    /// The length of a placement, with its padding.
    #[inline(always)]
    pub(super) fn length(self) -> usize {
        (3 * self.width() + 2 * self.n).next_multiple_of(BLOCK).max(BLOCK)
    }

    /// The places of a square's column, rising diagonal and falling diagonal.
    #[inline(always)]
    pub(super) fn through(self, row: usize, column: usize) -> [usize; 3] {
        let (rising, falling) = (self.width(), 2 * self.width() + self.n);
        [column, rising + row + column, falling + (self.n - 1 - row) + column]
    }

    /// Fills `columns` with a placement's first free columns. The padding looks free too, but comes
    /// last, so it is not reached if `columns` has a place for each row that is left.
    #[inline(always)]
    pub(super) fn find_free_columns<S: Sampling>(
        self,
        simd: S,
        placement: &[u8],
        columns: &mut [u16],
    ) {
        let mut places = columns.iter_mut();
        let blocks = placement[..self.width()].as_chunks::<BLOCK>().0;
        for (number, &block) in blocks.iter().enumerate() {
            for (lane, place) in set_bits(simd.top_bits(bytemuck::cast(block))).zip(&mut places) {
                *place = (number * BLOCK + lane) as u16;
            }
        }
    }
}
