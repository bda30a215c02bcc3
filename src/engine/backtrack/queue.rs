//! Nodes of the search, in vectors and in memory.
//!
//! A node is a placement of queens on the rows above some row. It is three masks, with bit `c` for
//! column `c`. A queue keeps each mask in an array of its own, so that a load gives the same mask
//! of several nodes:
//!
//! ```text
//!            node 0  node 1  node 2       len
//! columns  [   c0      c1      c2    ...   0 0 0 0   ]
//! rising   [   r0      r1      r2    ...             ]
//! falling  [   f0      f1      f2    ...             ]
//! parents  [   p0      p1      p2    ...             ]
//! ```
//!
//! A vector of zeros follows the last node's columns. Lanes that load them have no square to try.

use crate::simd::packing::Lanes;

/// The nodes that a queue holds, in counts of empty boards at n = 17 to 28. Fewer leave lanes
/// idle at the end of each queue, and more gain little for their memory.
pub(super) const CAPACITY: usize = 2048;

/// An array also has room for the widest vector after its last node.
pub(super) const ARRAY_LEN: usize = CAPACITY + 16;

pub(super) type Array<L> = [<L as Lanes>::Word; ARRAY_LEN];

/// One node in each lane.
#[derive(Clone, Copy)]
pub(super) struct Nodes<L: Lanes> {
    /// The columns that have no queen yet.
    pub columns: L::Vector,
    /// The squares of the node's row that are attacked from the upper right.
    pub rising: L::Vector,
    /// Those that are attacked from the upper left.
    pub falling: L::Vector,
}

impl<L: Lanes> Nodes<L> {
    /// No queens yet, and these columns to fill.
    #[inline(always)]
    pub(super) fn root(lanes: L, columns: u64) -> Self {
        Nodes { columns: lanes.splat(columns), rising: lanes.splat(0), falling: lanes.splat(0) }
    }

    /// These nodes with one more queen, on a square of the node's row.
    #[inline(always)]
    pub(super) fn with_queen(self, lanes: L, queen: L::Vector) -> Self {
        Nodes {
            columns: lanes.not_and(queen, self.columns),
            rising: lanes.or(self.rising, queen),
            falling: lanes.or(self.falling, queen),
        }
    }

    /// The same queens, seen from a row further down.
    #[inline(always)]
    pub(super) fn moved_down(self, lanes: L, rows: L::Distance) -> Self {
        Nodes {
            columns: self.columns,
            rising: lanes.shift_right(self.rising, rows),
            falling: lanes.shift_left(self.falling, rows),
        }
    }

    /// The squares of the node's row that are on an attacked diagonal, or `closed` by the board.
    #[inline(always)]
    pub(super) fn barred(self, lanes: L, closed: L::Vector) -> L::Vector {
        lanes.or(lanes.or(self.rising, closed), self.falling)
    }

    /// The squares of the node's row that can take a queen.
    #[inline(always)]
    pub(super) fn free(self, lanes: L, closed: L::Vector) -> L::Vector {
        lanes.not_and(self.barred(lanes, closed), self.columns)
    }
}

/// The nodes that wait for a queen in one row.
pub(super) struct Queue<'a, L: Lanes> {
    arrays: &'a mut [Array<L>; 4],
    pub len: usize,
}

const COLUMNS: usize = 0;
const RISING: usize = 1;
const FALLING: usize = 2;
const PARENTS: usize = 3;

impl<'a, L: Lanes> Queue<'a, L> {
    pub(super) const BYTES: usize = size_of::<[Array<L>; 4]>();

    /// Cuts `memory` into empty queues. What it held before does not matter.
    pub(super) fn all_in(memory: &'a mut [u64]) -> impl Iterator<Item = Self> {
        let (arrays, _) = bytemuck::cast_slice_mut::<u64, L::Word>(memory).as_chunks_mut();
        arrays.as_chunks_mut().0.iter_mut().map(|arrays| Queue { arrays, len: 0 })
    }

    /// The same queue in a local variable, whose fields the compiler can keep in registers.
    #[inline(always)]
    pub(super) fn borrowed(&mut self) -> Queue<'_, L> {
        Queue { arrays: self.arrays, len: self.len }
    }

    #[inline(always)]
    pub(super) fn load(&self, lanes: L, at: usize) -> Nodes<L> {
        Nodes {
            columns: lanes.load(&self.arrays[COLUMNS], at),
            rising: lanes.load(&self.arrays[RISING], at),
            falling: lanes.load(&self.arrays[FALLING], at),
        }
    }

    /// Appends the nodes that are not `dead`. Where solutions are traced, `parents` has the place
    /// of each node's parent in the queue above.
    #[inline(always)]
    pub(super) fn push(
        &mut self,
        lanes: L,
        nodes: Nodes<L>,
        parents: Option<L::Vector>,
        dead: L::Chosen,
    ) {
        let at = self.len;
        lanes.store(&mut self.arrays[COLUMNS], at, lanes.remove(dead, nodes.columns));
        lanes.store(&mut self.arrays[RISING], at, lanes.remove(dead, nodes.rising));
        lanes.store(&mut self.arrays[FALLING], at, lanes.remove(dead, nodes.falling));
        if let Some(parents) = parents {
            lanes.store(&mut self.arrays[PARENTS], at, lanes.remove(dead, parents));
        }
        self.len = at + L::LANES - lanes.count(dead);
    }

    /// Keeps the first `len` nodes, and writes the zeros that must follow them.
    #[inline(always)]
    pub(super) fn end_at(&mut self, lanes: L, len: usize) {
        self.len = len;
        lanes.store(&mut self.arrays[COLUMNS], len, lanes.splat(0));
    }

    // In these two the remainder changes nothing, and spares a bounds check.

    #[inline(always)]
    pub(super) fn columns_of(&self, node: usize) -> u64 {
        self.arrays[COLUMNS][node % CAPACITY].into()
    }

    #[inline(always)]
    pub(super) fn parent_of(&self, node: usize) -> usize {
        self.arrays[PARENTS][node % CAPACITY].into() as usize
    }
}

/// The places `at`, `at + 1` and so on, one in each lane.
#[inline(always)]
pub(super) fn places<L: Lanes>(lanes: L, at: usize) -> L::Vector {
    const HALF_WORDS: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    const WORDS: [u64; 8] = [0, 1, 2, 3, 4, 5, 6, 7];
    let from_zero: &[L::Word] = match size_of::<L::Word>() {
        4 => bytemuck::cast_slice(&HALF_WORDS),
        _ => bytemuck::cast_slice(&WORDS),
    };
    lanes.add(lanes.load(from_zero, 0), lanes.splat(at as u64))
}
