//! The last four rows of the search, filled at once.
//!
//! A node with four rows left has four columns left, and 24 *orders* in which to give them to those
//! rows. A lane keeps one bit for each order. Each barred square rules out the six orders that use
//! it, and each two columns rule out the orders that put their queens on one diagonal. The orders
//! that remain are the node's solutions.
//!
//! ```text
//!          the node's columns: 0   1 2     3
//! row 0                        .   Q .     .      The order [1, 3, 0, 2]. It is ruled out
//! row 1                        .   . .     Q      if one of its squares is barred, or if,
//! row 2                        Q   . .     .      say, columns 0 and 1 are two apart.
//! row 3                        .   . Q     .
//! ```
//!
//! That takes some 150 instructions for a vector of nodes: about half of what four steps would.

use super::queue::{ARRAY_LEN, Array, Queue, places};
use super::route::{ENDING_ROWS, RowOrder};
use crate::simd::packing::Lanes;
use crate::simd::unroll;

/// For each order, which of the node's columns each row takes, counting from the lowest.
pub(super) const ORDERS: [[usize; ENDING_ROWS]; 24] = {
    let (mut orders, mut found, mut digits) = ([[0; ENDING_ROWS]; 24], 0, 0);
    while digits < 256 {
        let order = [digits >> 6, digits >> 4 & 3, digits >> 2 & 3, digits & 3];
        if 1 << order[0] | 1 << order[1] | 1 << order[2] | 1 << order[3] == 0b1111 {
            orders[found] = order;
            found += 1;
        }
        digits += 1;
    }
    orders
};

/// The orders that give this column to this row, one bit each.
const USING: [[u64; ENDING_ROWS]; ENDING_ROWS] = {
    let (mut using, mut index) = ([[0; ENDING_ROWS]; ENDING_ROWS], 0);
    while index < ORDERS.len() * ENDING_ROWS {
        let (order, row) = (index / ENDING_ROWS, index % ENDING_ROWS);
        using[ORDERS[order][row]][row] |= 1 << order;
        index += 1;
    }
    using
};

/// The orders that give these two columns to rows that are `distance` apart.
#[inline(always)]
fn with_rows_apart(left: usize, right: usize, distance: usize) -> u64 {
    (distance..ENDING_ROWS).fold(0, |orders, lower| {
        let upper = lower - distance;
        orders | USING[left][upper] & USING[right][lower] | USING[right][upper] & USING[left][lower]
    })
}

/// The solutions of the nodes in a queue.
pub(super) struct Solved<L: Lanes> {
    /// For each node, a bit for every order that is a solution. Zeros fill the last vector.
    orders: Array<L>,
    len: usize,
    /// Where the nodes are in the queue, once those without a solution are packed away.
    places: Array<L>,
}

impl<L: Lanes> Solved<L> {
    pub(super) fn new() -> Self {
        let zeros = [bytemuck::Zeroable::zeroed(); ARRAY_LEN];
        Solved { orders: zeros, len: 0, places: zeros }
    }

    #[inline(always)]
    pub(super) fn solutions(&self) -> u64 {
        // Whole vectors are whole words, whose bits are the quickest to count.
        let (words, _) = bytemuck::cast_slice(&self.orders[..self.len]).as_chunks();
        words.iter().map(|&word| u64::from(u64::from_ne_bytes(word).count_ones())).sum()
    }

    /// Keeps only the nodes that have a solution, and gives their places and their orders.
    #[inline(always)]
    pub(super) fn pack(&mut self, lanes: L) -> (&[L::Word], &[L::Word]) {
        let mut kept = 0;
        for at in (0..self.len).step_by(L::LANES) {
            let orders = lanes.load(&self.orders, at);
            let unsolved = lanes.is_zero(orders);
            lanes.store(&mut self.orders, kept, lanes.remove(unsolved, orders));
            lanes.store(&mut self.places, kept, lanes.remove(unsolved, places(lanes, at)));
            kept += L::LANES - lanes.count(unsolved);
        }
        (&self.places[..kept], &self.orders[..kept])
    }
}

/// What the board says about the ending of a [`RowOrder`], in the form of vectors.
pub(super) struct Ending<L: Lanes> {
    closed: [L::Vector; ENDING_ROWS],
}

impl<L: Lanes> Ending<L> {
    #[inline(always)]
    pub(super) fn new(lanes: L, route: &RowOrder) -> Self {
        let mut closed = [lanes.splat(0); ENDING_ROWS];
        for (closed, &row) in closed.iter_mut().zip(&route.rows[route.steps()..]) {
            *closed = lanes.splat(!route.board.allowed[row]);
        }
        Ending { closed }
    }

    /// Finds the solutions of every node in `queue`.
    #[inline(always)]
    pub(super) fn solve(&self, lanes: L, queue: &Queue<L>, solved: &mut Solved<L>) {
        for at in (0..queue.len).step_by(L::LANES) {
            let nodes = queue.load(lanes, at);
            let (mut columns, mut higher) = ([nodes.columns; ENDING_ROWS], nodes.columns);
            unroll!(column in [0, 1, 2] {
                let rest = lanes.without_lowest_bit(higher);
                (columns[column], higher) = (lanes.not_and(rest, higher), rest);
            });
            columns[3] = higher;

            let mut ruled_out = lanes.splat(0);
            unroll!(row in [0, 1, 2, 3] {
                let seen_from_row = nodes.moved_down(lanes, lanes.distance(row as u32));
                let barred = seen_from_row.barred(lanes, self.closed[row]);
                unroll!(column in [0, 1, 2, 3] {
                    // The lanes past the end of the queue have no columns, so this rules them out.
                    let is_barred = lanes.is_zero(lanes.not_and(barred, columns[column]));
                    let orders = lanes.splat(USING[column][row]);
                    ruled_out = lanes.or(ruled_out, lanes.only(is_barred, orders));
                });
            });
            unroll!(left in [0, 1, 2] {
                unroll!(distance in [1, 2, 3] {
                    let reach = lanes.shift_left(columns[left], lanes.distance(distance as u32));
                    unroll!(right in [1, 2, 3] {
                        // Columns with others between them cannot be closer than that.
                        if left < right && right - left <= distance {
                            let is_apart = lanes.equal(reach, columns[right]);
                            let orders = lanes.splat(with_rows_apart(left, right, distance));
                            ruled_out = lanes.or(ruled_out, lanes.only(is_apart, orders));
                        }
                    });
                });
            });

            let orders = lanes.not_and(ruled_out, lanes.splat((1 << ORDERS.len()) - 1));
            lanes.store(&mut solved.orders, at, orders);
        }
        solved.len = queue.len.next_multiple_of(L::LANES);
    }
}
