//! One row of the search: turning a queue of nodes into a queue of their children.
//!
//! This is the inner loop, and takes about three quarters of a count. A plain recursion would spend most
//! of its time on mispredicted branches, so here nothing branches on a node. Each lane holds a
//! parent and the squares that it has yet to try, and in each turn all lanes do the same:
//!
//! 1. Put a queen on the lowest of those squares.
//! 2. Look ahead, and append the child to the next queue unless it is plainly a dead end.
//! 3. If that was the parent's last square, take the next parent from the queue.
//!
//! Parents stay in their lanes because a store at an odd address costs more than a load there.

use super::queue::{CAPACITY, Nodes, Queue, places};
use super::route::{MOST_ROWS_AHEAD, RowOrder};
use crate::simd::packing::Lanes;

/// The vectors of parents that take turns, in counts of empty boards at n = 17 to 28. A
/// vector's next turn must wait for its refill, and the others fill that time.
const VECTORS: usize = 3;

/// A row that is checked after a queen is placed.
#[derive(Clone, Copy)]
struct RowAhead<L: Lanes> {
    /// How far it is below the queen.
    distance: L::Distance,
    closed: L::Vector,
}

/// What the board says about one step of a [`RowOrder`], in the form of vectors.
pub(super) struct Step<L: Lanes> {
    /// The squares of this row that the board does not allow.
    closed: L::Vector,
    /// The first `rows_ahead` are checked. The very first is the children's own row.
    ahead: [RowAhead<L>; MOST_ROWS_AHEAD],
    rows_ahead: usize,
    /// The columns that must find a free square in those rows: all if no other row is left, or none.
    columns_to_fill: L::Vector,
}

/// The parents in one vector.
#[derive(Clone, Copy)]
struct Parents<L: Lanes> {
    nodes: Nodes<L>,
    /// The squares that each has yet to try. A lane with none is idle.
    untried: L::Vector,
    /// Where each is in its queue, if solutions are traced.
    places: L::Vector,
}

/// How far a step has come with its queue.
pub(super) struct Cursor<L: Lanes> {
    parents: [Parents<L>; VECTORS],
    /// The first node that no lane has taken.
    next: usize,
    pub is_done: bool,
}

impl<L: Lanes> Cursor<L> {
    #[inline(always)]
    pub(super) fn new(lanes: L) -> Self {
        let zero = lanes.splat(0);
        let idle = Parents { nodes: Nodes::root(lanes, 0), untried: zero, places: zero };
        Cursor { parents: [idle; VECTORS], next: 0, is_done: false }
    }
}

impl<L: Lanes> Step<L> {
    #[inline(always)]
    pub(super) fn new(lanes: L, route: &RowOrder, step: usize) -> Self {
        let (row, (rows, are_all)) = (route.rows[step], route.rows_ahead(step));
        let closed = lanes.splat(!route.board.allowed[row]);
        let mut ahead = [RowAhead { distance: lanes.distance(0), closed }; MOST_ROWS_AHEAD];
        for (ahead, &below) in ahead.iter_mut().zip(rows) {
            ahead.distance = lanes.distance((below - row) as u32);
            ahead.closed = lanes.splat(!route.board.allowed[below]);
        }
        let columns_to_fill = lanes.splat(if are_all { u64::MAX } else { 0 });
        Step { closed, ahead, rows_ahead: rows.len(), columns_to_fill }
    }

    /// The squares on which these nodes may put their next queen.
    #[inline(always)]
    pub(super) fn free(&self, lanes: L, nodes: Nodes<L>) -> L::Vector {
        nodes.free(lanes, self.closed)
    }

    /// The children that have a queen on the square `queen`, and which of them are dead: those with
    /// no such queen, with a row ahead that has no free square, or with such a column.
    #[inline(always)]
    pub(super) fn place(
        &self,
        lanes: L,
        nodes: Nodes<L>,
        queen: L::Vector,
    ) -> (Nodes<L>, L::Chosen) {
        let with_queen = nodes.with_queen(lanes, queen);
        let columns = with_queen.columns;
        let mut alive = queen;
        let mut barred_in_all_rows = lanes.and(columns, self.columns_to_fill);
        for (index, row) in self.ahead.iter().enumerate() {
            // Unlike a shorter slice, this test lets the compiler unroll the loop.
            if index >= 2 && index >= self.rows_ahead {
                break;
            }
            let barred = with_queen.moved_down(lanes, row.distance).barred(lanes, row.closed);
            alive = lanes.zero_if_either(alive, lanes.not_and(barred, columns));
            barred_in_all_rows = lanes.and(barred_in_all_rows, barred);
        }
        let dead = lanes.is_zero(lanes.only(lanes.is_zero(barred_in_all_rows), alive));
        (with_queen.moved_down(lanes, self.ahead[0].distance), dead)
    }

    /// Replaces the nodes of `children` by the next children of `queue`, until it is full or the
    /// cursor is done. With `TRACED`, each child notes its parent.
    #[inline(always)]
    pub(super) fn expand<const TRACED: bool>(
        &self,
        lanes: L,
        queue: &mut Queue<L>,
        cursor: &mut Cursor<L>,
        children: &mut Queue<L>,
    ) {
        let (queue, mut filling, mut next) = (queue.borrowed(), children.borrowed(), cursor.next);
        let lanes_in_a_round = VECTORS * L::LANES;
        filling.len = 0;
        while filling.len + lanes_in_a_round <= CAPACITY {
            let first = next;
            for parents in &mut cursor.parents {
                let Parents { nodes, untried, places: parent_places } = *parents;
                let later = lanes.without_lowest_bit(untried);

                // Past the end of the queue, `next` only counts the lanes that fall idle.
                let (spent, at) = (lanes.is_zero(later), next.min(queue.len));
                let new = queue.load(lanes, at);
                parents.nodes = Nodes {
                    columns: lanes.refill(spent, nodes.columns, new.columns),
                    rising: lanes.refill(spent, nodes.rising, new.rising),
                    falling: lanes.refill(spent, nodes.falling, new.falling),
                };
                parents.untried =
                    lanes.or(later, lanes.only(spent, self.free(lanes, parents.nodes)));
                if TRACED {
                    parents.places = lanes.refill(spent, parent_places, places(lanes, at));
                }
                next += lanes.count(spent);

                let (child, dead) = self.place(lanes, nodes, lanes.not_and(later, untried));
                filling.push(lanes, child, TRACED.then_some(parent_places), dead);
            }
            // Every lane has asked for a parent, and there was none left to give.
            if first >= queue.len && next - first == lanes_in_a_round {
                cursor.is_done = true;
                break;
            }
        }
        cursor.next = next;
        let len = filling.len;
        children.end_at(lanes, len);
    }
}
