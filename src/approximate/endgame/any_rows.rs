//! Positions on any rows of a board up to size 64: a 64-bit mask for each row.
//!
//! This serves boards with given queens or blocked squares, and empty boards that are too small
//! for the other layout. A column's bit is the column itself.

use super::layout::PositionLayout;
use crate::approximate::lines::FREE;
use crate::approximate::opening::Opening;
use crate::approximate::route::Route;
use crate::bits::set_bits;
use crate::board::spared_by;
use crate::simd::sampling::Sampling;

/// The layout, for positions of up to `SLOTS` rows.
pub(in crate::approximate) struct AnyRows<'a, const SLOTS: usize> {
    route: &'a Route,
    /// For each slot, the squares that are open before any row is filled.
    open: Vec<u64>,
}

#[derive(Clone, Copy)]
pub(in crate::approximate) struct Position<const SLOTS: usize> {
    free: [u64; SLOTS],
    /// A bit for each slot that has no queen yet.
    unfilled: u64,
    origin: u32,
}

impl<'a, const SLOTS: usize> AnyRows<'a, SLOTS> {
    pub(in crate::approximate) fn new(route: &'a Route) -> Self {
        let mask = |&row: &usize| {
            let squares = route.puzzle.open_squares(row);
            squares.iter().rev().fold(0, |mask, &open| mask << 1 | u64::from(open))
        };
        AnyRows { route, open: route.last_rows.iter().map(mask).collect() }
    }
}

impl<const SLOTS: usize> PositionLayout for AnyRows<'_, SLOTS> {
    type Position = Position<SLOTS>;

    fn clear(&mut self, _: usize) {}

    #[inline(always)]
    fn position<S: Sampling>(&mut self, _: S, lines: &[u8], origin: u32) -> Self::Position {
        let mut position = Position { free: [0; SLOTS], unfilled: 0, origin };
        let free_columns = (0..self.route.puzzle.size())
            .fold(0, |mask, column| mask | u64::from(lines[column] == FREE) << column);
        for (slot, &row) in self.route.last_rows.iter().enumerate() {
            position.unfilled |= 1 << slot;
            for column in set_bits(self.open[slot] & free_columns) {
                let [_, rising, falling] = self.route.lines.through(row, column);
                position.free[slot] |= u64::from(lines[rising] & lines[falling] == FREE) << column;
            }
        }
        position
    }

    #[inline(always)]
    fn moves<S: Sampling>(&self, _: S, position: &Self::Position) -> (usize, u64) {
        // The columns with at least one free square, and with at least two.
        let (mut once, mut twice) = (0, 0);
        let mut tightest = (u32::MAX, 0);
        for slot in set_bits(position.unfilled) {
            let free = position.free[slot];
            twice |= once & free;
            once |= free;
            tightest = tightest.min((free.count_ones(), slot));
        }
        let forced = once & !twice;
        let column = forced & forced.wrapping_neg();
        match set_bits(position.unfilled).find(|&slot| position.free[slot] & column != 0) {
            Some(slot) => (slot, column),
            None => (tightest.1, position.free[tightest.1]),
        }
    }

    #[inline(always)]
    fn after<S: Sampling>(
        &self,
        _: S,
        position: &Self::Position,
        slot: usize,
        bit: usize,
    ) -> Self::Position {
        let (rows, mut after) = (&self.route.last_rows, *position);
        for other in set_bits(position.unfilled) {
            after.free[other] &= spared_by(bit, rows[other].abs_diff(rows[slot]));
        }
        after.unfilled &= !(1 << slot);
        after
    }

    #[inline(always)]
    fn freedom<S: Sampling>(&self, _: S, position: &Self::Position) -> f64 {
        let (mut product, mut columns) = (1.0, 0);
        for slot in set_bits(position.unfilled) {
            product *= f64::from(position.free[slot].count_ones());
            columns |= position.free[slot];
        }
        if columns.count_ones() < position.unfilled.count_ones() { 0.0 } else { product }
    }

    fn solution(&self, position: &Self::Position, opening: &Opening) -> Vec<u16> {
        let mut columns = opening.queens(position.origin as usize).to_vec();
        for (&row, free) in self.route.last_rows.iter().zip(position.free) {
            columns[row] = free.trailing_zeros() as u16;
        }
        columns
    }
}
