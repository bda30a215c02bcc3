//! A batch of solutions, gathered in any order and given out in lexicographic order.
//!
//! Comparing slices would cost more than the search did. So each solution has a key of one word,
//! with the columns of its first eight open rows and its place in the batch:
//!
//! ```text
//! bit 63                                                      16 15         0
//!     | row a | row b | row c | row d | row e | row f | row g | row h |   place   |
//! ```
//!
//! The keys are sorted, and only solutions that agree in all eight rows are compared in full.

use crate::engine::backtrack::Rows;

const PLACE_BITS: u32 = 16;
const COLUMN_BITS: u32 = 6;
const ROWS_IN_A_KEY: usize = ((u64::BITS - PLACE_BITS) / COLUMN_BITS) as usize;
pub(super) const MOST_SOLUTIONS: usize = 1 << PLACE_BITS;

#[derive(Clone, Debug, Default)]
pub(super) struct SortedBatch {
    n: usize,
    key_rows: Vec<usize>,
    /// The solutions as they came, `n` columns each.
    columns: Vec<u8>,
    keys: Vec<u64>,
    given: usize,
}

impl SortedBatch {
    /// Empties the batch, for the solutions of this board.
    pub(super) fn start(&mut self, board: &Rows) {
        self.clear();
        (self.n, self.key_rows) = (board.size(), board.open());
        self.key_rows.truncate(ROWS_IN_A_KEY);
    }

    pub(super) fn clear(&mut self) {
        self.columns.clear();
        self.keys.clear();
        self.given = 0;
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.given == self.len()
    }

    /// The batch must have fewer than [`MOST_SOLUTIONS`].
    pub(super) fn push(&mut self, columns: &[u8]) {
        let rows = self.key_rows.iter();
        let start = rows.fold(0, |key, &row| key << COLUMN_BITS | u64::from(columns[row]));
        self.keys.push(start << PLACE_BITS | self.len() as u64);
        self.columns.extend_from_slice(columns);
    }

    pub(super) fn sort(&mut self) {
        self.keys.sort_unstable();
        for alike in self.keys.chunk_by_mut(|a, b| a >> PLACE_BITS == b >> PLACE_BITS) {
            alike.sort_unstable_by_key(|&key| solution(&self.columns, self.n, key));
        }
    }

    pub(super) fn next(&mut self) -> Option<&[u8]> {
        let &key = self.keys.get(self.given)?;
        self.given += 1;
        Some(solution(&self.columns, self.n, key))
    }
}

fn solution(columns: &[u8], n: usize, key: u64) -> &[u8] {
    &columns[key as usize % MOST_SOLUTIONS * n..][..n]
}
