//! Tracing solutions back through the queues, to find where their queens stand.
//!
//! A node does not hold its queens, only the place of its parent in the queue above. The column that
//! the parent still had free, and the node has not, is that of the queen between them:
//!
//! ```text
//! parent's columns   1 0 1 1 0 1 1 1
//! node's columns     1 0 1 0 0 1 1 1
//! the queen          . . . Q . . . .
//! ```
//!
//! Each row needs the result of the row below, so a group of nodes goes up together, and their loads
//! overlap. A solution costs about a nanosecond for each row.

use super::ending::ORDERS;
use super::queue::Queue;
use super::route::{ENDING_ROWS, RowOrder};
use crate::bits::set_bits;
use crate::simd::packing::Lanes;
use std::ops::ControlFlow;

/// Takes the column of each row's queen in a solution, and says whether to go on.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[u8]) -> ControlFlow<()>;

/// The nodes that are traced together.
const GROUP: usize = 32;

pub(super) struct Tracer<'a> {
    route: &'a RowOrder,
    /// For each node of a group, the column of each row's queen.
    queens: [[u8; 64]; GROUP],
}

impl<'a> Tracer<'a> {
    pub(super) fn new(route: &'a RowOrder) -> Self {
        // The rows that the route skips have one square, and the others will be overwritten.
        let mut queens = [0; 64];
        for (queen, allowed) in queens.iter_mut().zip(&route.board.allowed) {
            *queen = allowed.trailing_zeros() as u8;
        }
        Tracer { route, queens: [queens; GROUP] }
    }

    /// Visits the solutions that the ending found: these orders, for the nodes at these places of
    /// the last queue.
    #[inline(always)]
    pub(super) fn visit_all<L: Lanes>(
        &mut self,
        queues: &[Queue<L>],
        (places, orders): (&[L::Word], &[L::Word]),
        visit: Visit,
    ) -> ControlFlow<()> {
        let (n, steps) = (self.route.board.size(), self.route.steps());
        let (last, ending_row) = (&queues[steps], self.route.rows[steps]);
        for (places, orders) in places.chunks(GROUP).zip(orders.chunks(GROUP)) {
            self.trace(queues, places);
            for ((queens, &place), &orders) in self.queens.iter_mut().zip(places).zip(orders) {
                let mut left = set_bits(last.columns_of(place.into() as usize));
                let columns = [(); ENDING_ROWS].map(|()| left.next().unwrap_or(0) as u8);
                for order in set_bits(orders) {
                    let in_order = ORDERS[order].map(|column| columns[column % ENDING_ROWS]);
                    queens[ending_row..][..ENDING_ROWS].copy_from_slice(&in_order);
                    visit(&queens[..n])?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Writes the queens above the ending, for the nodes at these places of the last queue.
    #[inline(always)]
    fn trace<L: Lanes>(&mut self, queues: &[Queue<L>], places: &[L::Word]) {
        let mut nodes = [0; GROUP];
        let nodes = &mut nodes[..places.len()];
        for (node, &place) in nodes.iter_mut().zip(places) {
            *node = place.into() as usize;
        }
        for (pair, &row) in queues.windows(2).zip(&self.route.rows).rev() {
            let (above, below) = (&pair[0], &pair[1]);
            for (node, queens) in nodes.iter_mut().zip(&mut self.queens) {
                let parent = below.parent_of(*node);
                let queen = above.columns_of(parent) ^ below.columns_of(*node);
                (queens[row], *node) = (queen.trailing_zeros() as u8, parent);
            }
        }
    }
}
