//! The bitmask search, in lexicographic order, for both counting and collecting.
//!
//! A node holds the columns and both diagonals that its queens attack in the next row, as masks.
//! Each step takes the lowest free bit. A plain recursion would spend most of its time on
//! mispredicted branches, so each row keeps a batch of nodes, and one loop without branches turns
//! a row's batch into the next row's.

use super::rows::Rows;

const BATCH: usize = 256;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    columns: u64,
    rising: u64,
    falling: u64,
    /// The squares of its row that are still to be tried.
    pub free: u64,
}

/// Nodes that wait for a queen in one row.
#[derive(Clone, Debug)]
struct Level {
    nodes: [Node; BATCH],
    /// Where each node's parent is in the level above.
    parents: [u8; BATCH],
    len: usize,
    next: usize,
}

/// Visits the ways to fill the first `depth` rows that leave the next row a free square.
#[derive(Clone, Debug)]
pub(crate) struct Search {
    /// The squares allowed in each row. After the last row, every square.
    allowed: Vec<u64>,
    /// One for each row, and one for finished placements.
    levels: Vec<Level>,
    /// The queens that the search started from, and then the latest placement.
    queens: Vec<u8>,
    first_row: usize,
    row: usize,
    nodes: u64,
}

impl Search {
    pub(crate) fn new(rows: &Rows, depth: usize) -> Self {
        let empty = Level { nodes: [Node::default(); _], parents: [0; _], len: 0, next: 0 };
        let mut search = Search {
            allowed: rows.allowed.iter().copied().chain([u64::MAX]).collect(),
            levels: vec![empty; depth + 1],
            queens: vec![0; depth],
            first_row: 0,
            row: 0,
            nodes: 0,
        };
        search.start(&[]);
        search
    }

    /// Starts again, below queens in the first rows that do not attack each other.
    pub(crate) fn start(&mut self, prefix: &[u8]) {
        let (mut node, mut allowed) = (Node::default(), true);
        for (&column, row) in prefix.iter().zip(&self.allowed) {
            allowed &= row >> column & 1 == 1;
            node = node.place(1 << column, 0);
        }
        (self.first_row, self.row, self.nodes) = (prefix.len(), prefix.len(), 1);
        self.queens[..prefix.len()].copy_from_slice(prefix);
        node.free = self.allowed[self.row] & !(node.columns | node.rising | node.falling);
        let finished = self.row == self.allowed.len() - 1;
        let level = &mut self.levels[self.row];
        (level.nodes[0], level.next) = (node, 0);
        level.len = usize::from(allowed && (node.free != 0 || finished));
    }

    /// How many nodes it has visited since it started.
    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Counts the placements that are left, unless `give_up` says so first.
    pub(crate) fn count(&mut self, give_up: impl Fn() -> bool) -> u128 {
        let mut count = 0;
        while self.refill(&give_up) {
            let last = &mut self.levels[self.row];
            count += (last.len - last.next) as u128;
            last.next = last.len;
        }
        count
    }

    /// The column of each row's queen in the next placement, unless `give_up` says so first.
    pub(crate) fn next_placement(&mut self, give_up: impl Fn() -> bool) -> Option<&[u8]> {
        if !self.refill(give_up) {
            return None;
        }
        let mut index = self.levels[self.row].next;
        self.levels[self.row].next += 1;
        for row in (self.first_row..self.row).rev() {
            let (above, level) = (&self.levels[row], &self.levels[row + 1]);
            let parent = usize::from(level.parents[index]);
            let queen = level.nodes[index].columns ^ above.nodes[parent].columns;
            (self.queens[row], index) = (queen.trailing_zeros() as u8, parent);
        }
        Some(&self.queens)
    }

    /// Searches until the last level has a node to give. False if none is left.
    fn refill(&mut self, give_up: impl Fn() -> bool) -> bool {
        while !give_up() {
            let level = &self.levels[self.row];
            if level.next == level.len {
                if self.row == self.first_row {
                    return false;
                }
                self.row -= 1;
            } else if let [level, below, ..] = &mut self.levels[self.row..] {
                self.row += 1;
                // A full board has no next row, and at n = 64 no spare bit to stand for one.
                let finished = u64::from(self.row == self.allowed.len() - 1);
                expand(level, below, self.allowed[self.row], finished);
                self.nodes += below.len as u64;
            } else {
                return true;
            }
        }
        false
    }
}

impl Node {
    pub(super) fn root(allowed: u64) -> Self {
        Node { free: allowed, ..Node::default() }
    }

    #[inline(always)]
    pub(super) fn place(self, queen: u64, allowed_next: u64) -> Node {
        let columns = self.columns | queen;
        let (rising, falling) = ((self.rising | queen) >> 1, (self.falling | queen) << 1);
        Node { columns, rising, falling, free: allowed_next & !(columns | rising | falling) }
    }
}

/// Fills `below` with the next children of `level` that have a free square, or `always_free`.
fn expand(level: &mut Level, below: &mut Level, allowed: u64, always_free: u64) {
    let (mut next, mut len) = (level.next, 0);
    let mut free = level.nodes[next].free;
    while next < level.len && len < BATCH {
        let queen = free & free.wrapping_neg();
        let child = level.nodes[next % BATCH].place(queen, allowed);
        (below.nodes[len], below.parents[len]) = (child, next as u8);
        len += usize::from(child.free | always_free != 0);

        let (rest, following) = (free ^ queen, level.nodes[(next + 1) % BATCH].free);
        free = std::hint::select_unpredictable(rest == 0, following, rest);
        next += usize::from(rest == 0);
    }
    level.nodes[next % BATCH].free = free;
    (level.next, below.len, below.next) = (next, len, 0);
}
