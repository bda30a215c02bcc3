//! Positions on the top eight and the bottom eight rows of an empty board of any size.
//!
//! Only sixteen columns are left by then. They are numbered from the left, so a row's free squares
//! are 16 bits, and a position is one 256-bit vector:
//!
//! ```text
//! slot    0   1  ...  7     8    ...   15
//! row     0   1  ...  7   n - 8  ...  n - 1
//! ```
//!
//! For each placement of the opening, a table gives the bit of each real column, or 0 if it is
//! taken. A diagonal crosses eight neighbouring rows in eight neighbouring columns, so the squares
//! that a queen attacks are four slices of that table.

use super::layout::PositionLayout;
use crate::approximate::lines::LinePlaces;
use crate::approximate::opening::Opening;
use crate::approximate::route::EDGE_ROWS;
use crate::simd::sampling::{Sampling, Shorts};
use bytemuck::cast;

/// The rows at each edge.
const HALF: usize = EDGE_ROWS / 2;

/// In each slot, the bit with that slot's number.
const SLOT_BITS: Shorts = {
    let (mut bits, mut slot) = ([0; EDGE_ROWS], 0);
    while slot < EDGE_ROWS {
        bits[slot] = 1 << slot;
        slot += 1;
    }
    bits
};

/// Among rows with equally few squares, the one nearest the middle is filled first. This has the
/// rank of each slot by that rule, times 16, plus the slot.
const RANKED_SLOTS: Shorts = {
    let (mut ranked, mut slot) = ([0; EDGE_ROWS], 0);
    while slot < EDGE_ROWS {
        ranked[slot] = ((2 * slot + 1).abs_diff(EDGE_ROWS) * EDGE_ROWS + slot) as u16;
        slot += 1;
    }
    ranked
};

pub(in crate::approximate) struct EdgeRows {
    n: usize,
    /// For each placement of the opening, the column of each bit.
    columns: Vec<[u16; EDGE_ROWS]>,
    /// For each placement, the bit of each column. A diagonal may leave the board by up to n
    /// columns, so there are n zeros before, between and after the tables.
    bits: Vec<u16>,
}

#[derive(Clone, Copy)]
pub(in crate::approximate) struct Position {
    free: Shorts,
    origin: u32,
    /// A bit for each slot that has a queen.
    filled_slots: u16,
    /// A bit for each column that has one.
    filled_bits: u16,
}

impl EdgeRows {
    pub(in crate::approximate) fn new(n: usize) -> Self {
        EdgeRows { n, columns: Vec::new(), bits: Vec::new() }
    }

    #[inline(always)]
    fn row_of(&self, slot: usize) -> usize {
        if slot < HALF { slot } else { self.n - EDGE_ROWS + slot }
    }
}

/// The eight values from `first` on.
#[inline(always)]
fn eight<T>(values: &[T], first: usize) -> &[T; HALF] {
    &values[first..first + HALF].as_chunks().0[0]
}

impl PositionLayout for EdgeRows {
    type Position = Position;

    fn clear(&mut self, placements: usize) {
        self.columns.clear();
        self.bits.clear();
        self.bits.reserve_exact((2 * placements + 1) * self.n);
        self.bits.resize(self.n, 0);
    }

    #[inline(always)]
    fn position<S: Sampling>(&mut self, simd: S, lines: &[u8], origin: u32) -> Position {
        let (n, table) = (self.n, self.bits.len());
        let mut columns = [0; EDGE_ROWS];
        LinePlaces::new(n).find_free_columns(simd, lines, &mut columns);
        self.columns.push(columns);
        self.bits.resize(table + 2 * n, 0);

        let mut free = simd.splat(0);
        for (bit, &column) in columns.iter().enumerate() {
            let column = usize::from(column);
            self.bits[table + column] = 1 << bit;
            // From row to row, the rising diagonals' places go up and the falling ones' go down.
            let rising = &lines[LinePlaces::new(n).through(0, column)[1]..][..n];
            let falling = &lines[LinePlaces::new(n).through(n - 1, column)[2]..][..n];
            let rising = simd.widen(eight(rising, 0), eight(rising, n - HALF));
            let falling = simd.widen(eight(falling, n - HALF), eight(falling, 0));
            let is_free = simd.and(rising, simd.reverse_halves(falling));
            free = simd.or(free, simd.and(is_free, simd.splat(1 << bit)));
        }
        Position { free: cast(free), origin, filled_slots: 0, filled_bits: 0 }
    }

    #[inline(always)]
    fn moves<S: Sampling>(&self, simd: S, position: &Position) -> (usize, u64) {
        let free = cast(position.free);
        let forced_bits = !bits_in_several(&position.free) & !position.filled_bits;
        let forced = forced_bits & forced_bits.wrapping_neg();
        // Each slot's key is its number of squares and then its rank. The slot with a forced
        // square counts as having none, and a filled slot gets the highest key.
        let is_unforced = simd.equal(simd.and(free, simd.splat(forced)), simd.splat(0));
        let squares = simd.and(simd.count_ones_times_256(free), is_unforced);
        let is_filled = slots_among(simd, position.filled_slots);
        let keys = simd.or(simd.or(squares, cast(RANKED_SLOTS)), is_filled);
        let slot = usize::from(simd.minimum(keys)) % EDGE_ROWS;
        (slot, std::hint::select_unpredictable(forced != 0, forced, position.free[slot]).into())
    }

    #[inline(always)]
    fn after<S: Sampling>(
        &self,
        simd: S,
        position: &Position,
        slot: usize,
        bit: usize,
    ) -> Position {
        let (n, origin) = (self.n, position.origin as usize);
        let (slot, bit) = (slot % EDGE_ROWS, bit % EDGE_ROWS);
        let column = (2 * origin + 1) * n + usize::from(self.columns[origin][bit]);
        // The bits along the queen's two diagonals. The rising one runs from the last row up.
        let falling = &self.bits[column - self.row_of(slot)..][..n];
        let rising = &self.bits[column + self.row_of(slot) + 1 - n..][..n];
        let falling = simd.join(eight(falling, 0), eight(falling, n - HALF));
        let rising = simd.join(eight(rising, n - HALF), eight(rising, 0));
        let (queen, own_slot) = (simd.splat(1 << bit), slots_among(simd, 1 << slot));
        let attacked = simd.or(simd.or(falling, simd.reverse_halves(rising)), queen);
        let spared = simd.not_and(simd.or(attacked, own_slot), cast(position.free));
        Position {
            free: cast(simd.or(spared, simd.and(own_slot, queen))),
            origin: position.origin,
            filled_slots: position.filled_slots | 1 << slot,
            filled_bits: position.filled_bits | 1 << bit,
        }
    }

    #[inline(always)]
    fn freedom<S: Sampling>(&self, simd: S, position: &Position) -> f64 {
        let free = cast(position.free);
        let has_every_column = simd.union(free) == u16::MAX;
        // As a mask, since a branch here would be unpredictable.
        let mask = u64::from(has_every_column).wrapping_neg();
        f64::from_bits(simd.product_of_counts(free).to_bits() & mask)
    }

    fn solution(&self, position: &Position, opening: &Opening) -> Vec<u16> {
        let origin = position.origin as usize;
        let mut columns = opening.queens(origin).to_vec();
        for (slot, free) in position.free.into_iter().enumerate() {
            columns[self.row_of(slot)] = self.columns[origin][free.trailing_zeros() as usize];
        }
        columns
    }
}

/// All ones in the slots that have a bit in `slots`.
#[inline(always)]
fn slots_among<S: Sampling>(simd: S, slots: u16) -> S::Vector {
    simd.equal(simd.and(simd.splat(slots), cast(SLOT_BITS)), cast(SLOT_BITS))
}

/// The bits that are set in two or more of the masks.
#[inline(always)]
fn bits_in_several(masks: &Shorts) -> u16 {
    // Four masks at a time, and then the four quarters of the word among themselves.
    let (mut once, mut twice) = (0u64, 0u64);
    for word in cast::<Shorts, [u64; 4]>(*masks) {
        twice |= once & word;
        once |= word;
    }
    for shift in [32, 16] {
        twice |= twice >> shift | once & once >> shift;
        once |= once >> shift;
    }
    twice as u16
}
