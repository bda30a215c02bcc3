//! How a worker shares out its memory, between the queues, the sums of a sweep and the table.

use crate::error::Error;
use std::io;

const MIB: usize = 1 << 20;
/// A batch of more row sets shares hardly more stems, and its seeds go in shorter pieces.
const MOST_ROWS: usize = 128;

/// What a unit may take.
#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    pub queue_bytes: usize,
    pub table_cells: usize,
    /// The most row sets in a batch.
    pub rows: usize,
}

impl Room {
    pub(super) fn new(n: usize, memory: usize) -> Self {
        let spare = memory.max(least_memory(n)) - fixed_bytes(n);
        let rows = (spare / 8 / bytes_for_a_row(n)).clamp(1, MOST_ROWS);
        let spare = spare - rows * bytes_for_a_row(n);
        let queue_bytes = (spare / 2).min(useful_queue_bytes(n));
        // From n = 31 on, many counts are too large for a cell, and take room in a map.
        let bytes_for_a_cell = if n < 31 { 2 } else { 6 };
        Room { queue_bytes, table_cells: (spare - queue_bytes) / bytes_for_a_cell, rows }
    }

    /// The memory in use, with a table of this size. Estimates add a seventh for the allocator's
    /// waste, which the queues and the table do not have.
    pub(super) fn bytes(self, n: usize, table_bytes: usize) -> usize {
        fixed_bytes(n)
            + self.rows * bytes_for_a_row(n) / 2
            + (self.queue_bytes + table_bytes) / 8 * 7
    }
}

/// The most sets of columns of one parity that a class has.
fn column_sets(n: usize) -> usize {
    let lines = n.div_ceil(2);
    (0..lines / 2).fold(1, |ways, i| ways * (lines - i) / (i + 1))
}

/// The sums of up to three slots, with a margin that leaves the queues room for the lengths of
/// their runs. A pool's sums take 16 bytes a count.
fn bytes_for_a_row(n: usize) -> usize {
    column_sets(n) * 3 * if n < 30 { 24 } else { 8 }
}

/// A list and its planes, the seeds, and two schedules.
fn fixed_bytes(n: usize) -> usize {
    7 * MIB + 800 * column_sets(n)
}

/// Enough for most seeds to go through whole, or in a pool.
fn useful_queue_bytes(n: usize) -> usize {
    match n {
        ..=17 => MIB,
        18..=28 => (12 * MIB) << ((n - 17) / 2),
        _ => 768 * MIB,
    }
}

pub(super) fn least_memory(n: usize) -> usize {
    fixed_bytes(n) + 2 * MIB + 16 * bytes_for_a_row(n) + 2000 * column_sets(n)
}

pub(super) fn shortage(error: io::Error) -> Error {
    Error::Resources(format!("the sweep has too little memory: {error}; allow each thread more"))
}
