//! The squares of one lattice, and the diagonals that they take.
//!
//! A *lattice* is the squares of one colour on the even rows, or on the odd ones. Two lattices of a
//! colour share no row and no column, so all that one needs to know of the other's queens is their
//! diagonals. A *placement* is therefore just a set of diagonals, in one word:
//!
//! ```text
//! bit   63 ........... 32   31 ............ 0
//!       rising diagonals    falling diagonals
//! ```
//!
//! Up to n = 29 no diagonal needs bits 61 to 63. In a [pool](super::pool) they hold the seat.

use crate::bits::set_bits;

/// The most rows or columns of a lattice.
pub(super) const MAX_LINES: usize = 16;
/// How many seeds a pool has room for.
pub(crate) const SEATS: usize = 8;
/// The lowest of the bits in which a pooled placement has its seat.
pub(super) const SEAT_SHIFT: usize = 61;

/// A step down adds one to the numbers of both diagonals. A step right adds one to the rising
/// diagonal's, and takes one from the falling diagonal's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweptLattice {
    /// The numbers of the falling and the rising diagonal of the top left square.
    pub corner: [usize; 2],
    /// How many diagonals the colour has in each direction.
    pub diagonals: usize,
    pub rows: usize,
    pub columns: usize,
}

impl SweptLattice {
    /// Whether its placements have bits to spare for a seat.
    pub(super) fn has_bits_for_seats(self) -> bool {
        32 + self.diagonals <= SEAT_SHIFT
    }

    /// The bits of a square's falling and rising diagonal. The remainders change nothing: they tell
    /// the compiler that each bit is within its half of the word.
    #[inline(always)]
    pub(super) fn diagonals(self, row: usize, column: usize) -> [usize; 2] {
        [(self.corner[0] + row - column) % 32, 32 + (self.corner[1] + row + column) % 32]
    }

    /// The placement of one queen.
    #[inline(always)]
    pub(super) fn queen(self, row: usize, column: usize) -> u64 {
        let [falling, rising] = self.diagonals(row, column);
        1 << falling | 1 << rising
    }

    /// Visits each placement that has a queen in every one of `rows` and `columns`, until `visit`
    /// fails.
    pub(crate) fn placements<E>(
        self,
        rows: u16,
        columns: u16,
        visit: &mut impl FnMut(u64) -> Result<(), E>,
    ) -> Result<(), E> {
        self.extend(0, rows, columns, visit)
    }

    fn extend<E>(
        self,
        placement: u64,
        rows: u16,
        columns: u16,
        visit: &mut impl FnMut(u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(row) = set_bits(rows).next() else { return visit(placement) };
        // Along a row the falling diagonals count down, so they are read backwards.
        let [falling, rising] = self.diagonals(row, 0);
        let attacked = placement >> rising | placement.reverse_bits() >> (63 - falling);
        for column in set_bits(columns & !(attacked as u16)) {
            let longer = placement | self.queen(row, column);
            self.extend(longer, rows ^ 1 << row, columns ^ 1 << column, visit)?;
        }
        Ok(())
    }
}

/// How far a line is from the middle of `lines`: 0 there, and 1 at either edge.
pub(super) fn distance_from_middle(line: usize, lines: usize) -> f64 {
    (2 * line + 1).abs_diff(lines) as f64 / (lines.max(2) - 1) as f64
}
