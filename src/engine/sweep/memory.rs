//! How a thread shares out its memory.
//!
//! | Part | Gets | With less of it |
//! |---|---|---|
//! | Buffers of a fixed size | [`fixed_bytes`] | |
//! | The endings of three columns | What they need, if that is an eighth of what is left or less | Only two queens are counted. |
//! | The sums of a sweep | Up to an eighth of what is left | A batch has fewer row sets. |
//! | The queues | Up to half of what is then left | Seeds are swept in pieces. |
//! | The table | All the rest | A block has fewer seeds. |
//!
//! Less memory thus costs time, but never changes a subtotal.

use crate::bits::binomial;
use crate::error::Error;
use crate::work::with_waste;
use std::io;

/// The smallest board on which it pays to count three queens, by `queens estimate` on a Zen 5.
/// Below it most lists are short, and the queues send little to memory anyway.
const THREE_FROM: usize = 27;
/// Queues are streamed to memory once they and those of lower rank are expected to hold so many
/// bytes. The expectation errs high. With half of this, n = 30 takes 2% longer on a Zen 5.
const MOST_CACHED_BYTES: usize = 12_000_000;
/// The MiB of queues with which most seeds go through whole, or in a pool. It doubles with every
/// two sizes, up to `MOST_QUEUE_MIB`.
const QUEUE_MIB_AT_18: usize = 12;
/// The most MiB of queues. From n = 26 to 31 more is no faster, and leaves less for the table.
const MOST_QUEUE_MIB: usize = 160;

const MIB: usize = 1 << 20;

/// The most row sets in a batch. More would share hardly more stems. `Table::multiply` relies on this
/// limit for its sums to fit 64 bits.
const MOST_ROWS: usize = 128;

/// One byte in so many of the table's is kept for counts of more than 16 bits. That is room for one
/// cell in 700. Even at n = 32 it takes a search to find a single one.
const SHARE_FOR_LARGE_COUNTS: usize = 64;

/// What one thread may take for a unit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    pub queue_bytes: usize,
    /// How much of the queues may be left to the cache. The rest is streamed.
    pub cached_bytes: usize,
    /// For the table's cells and its large counts together.
    pub table_bytes: usize,
    /// The cells that a block is planned to have. They leave some of `table_bytes` for large counts.
    pub table_cells: usize,
    /// The most row sets in a batch.
    pub rows: usize,
    /// The most queens that are counted and not placed: two or three.
    pub most_counted: usize,
}

impl Room {
    /// `most_counted` is the most queens that the thread's tools can count.
    pub(super) fn new(n: usize, memory: usize, most_counted: usize) -> Self {
        let spare = memory.max(least_memory(n)) - fixed_bytes(n);
        let (most_counted, spare) =
            if most_counted == 3 && n >= THREE_FROM && bytes_for_three(n) <= spare / 8 {
                (3, spare - bytes_for_three(n))
            } else {
                (2, spare)
            };
        let rows = (spare / 8 / bytes_for_a_row_set(n)).clamp(1, MOST_ROWS);
        let spare = spare - rows * bytes_for_a_row_set(n);
        let queue_bytes = (spare / 2).min(useful_queue_bytes(n));
        let table_bytes = spare - queue_bytes;
        let bytes_for_cells = table_bytes - table_bytes / SHARE_FOR_LARGE_COUNTS;
        let table_cells = bytes_for_cells / size_of::<u16>();
        Room {
            queue_bytes,
            cached_bytes: MOST_CACHED_BYTES,
            table_bytes,
            table_cells,
            rows,
            most_counted,
        }
    }

    /// The memory in use, with a table of this size, as `Worker::bytes` should report it.
    ///
    /// The queues and the table have pages of their own, so the allocator wastes nothing on them.
    pub(super) fn bytes(self, n: usize, table_bytes: usize) -> usize {
        let for_three = if self.most_counted == 3 { bytes_for_three(n) } else { 0 };
        let allocated = fixed_bytes(n) + for_three + self.rows * bytes_for_a_row_set(n) / 2;
        with_waste(allocated) + self.queue_bytes + table_bytes
    }
}

/// The most sets of columns of one parity that a class has: the middle binomial coefficient.
fn column_sets(n: usize) -> usize {
    let lines = n.div_ceil(2);
    binomial(lines, lines / 2)
}

/// What each row set of a batch adds to the sums of a sweep, which has a count for each target and
/// slot.
fn bytes_for_a_row_set(n: usize) -> usize {
    // A folded row set takes two slots, and some slots of a group stay unused.
    const SLOTS: usize = 3;
    // A count takes 4 bytes, and 16 more in a pool, which larger boards do not have. The last 4 are
    // a margin for the lengths that the queues keep in front of their runs.
    let bytes_for_a_count = if n < 30 { 4 + 16 + 4 } else { 4 + 4 };
    column_sets(n) * SLOTS * bytes_for_a_count
}

/// The sweeper's longest list and its transposed copy, the seeds' placements, and what grows with
/// the sets of columns: two schedules, and an empty map for each slab of the table.
fn fixed_bytes(n: usize) -> usize {
    8 * MIB + 800 * column_sets(n)
}

/// What two schedules take beyond that if their endings have three columns. Each then has up to
/// about a hundred endings for each set of columns, of eight bytes each.
fn bytes_for_three(n: usize) -> usize {
    2 * 800 * column_sets(n)
}

/// The memory beyond which larger queues gain nothing.
fn useful_queue_bytes(n: usize) -> usize {
    match n {
        ..=17 => MIB,
        _ => (QUEUE_MIB_AT_18 << ((n - 17) / 2)).min(MOST_QUEUE_MIB) * MIB,
    }
}

/// The least memory with which a thread can sum any unit.
pub(super) fn least_memory(n: usize) -> usize {
    fixed_bytes(n) + 2 * MIB + 16 * bytes_for_a_row_set(n) + 2000 * column_sets(n)
}

/// The error for memory that the system would not give.
pub(super) fn shortage(error: io::Error) -> Error {
    Error::Resources(format!("the sweep has too little memory: {error}; allow each thread more"))
}
