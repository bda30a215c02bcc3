//! How a worker of the parity engine shares out its memory, among the trees of entries, the queries
//! and the tables of cells.
//!
//! A tile that exceeds one of these limits is summed in halves. That gives the same subtotal, and costs
//! only time: smaller trees share less of the work.

const MIB: usize = 1 << 20;

/// The most of each that a worker may hold at once.
#[derive(Clone, Copy, Debug)]
pub(super) struct TileLimits {
    /// The entries in a tree. A worker holds two trees.
    pub entries: usize,
    /// The queries that go down a tree together.
    pub queries: usize,
    /// The cells in all tables together.
    pub cells: usize,
}

impl TileLimits {
    /// At worst, the entries take three quarters of the memory, and the others an eighth each.
    pub(super) fn new(n: usize, memory: usize) -> Self {
        // Each constant is the bytes of one item, divided by the item's part of the memory.
        // An entry takes 11 bytes in each tree, 10 more while a tree is built, and 7 in the buffers
        // that were outgrown and stay with the allocator.
        const BYTES_FOR_AN_ENTRY: usize = 39 * 4 / 3;
        // A query takes about seven words: one in the sample that chooses the cuts, and one in each
        // list on its way down the tree, where the lists grow shorter.
        const BYTES_FOR_A_QUERY: usize = 56 * 8;
        // A cell takes a byte, and 8 more if its count outgrows that. Up to n = 24 few counts do, and
        // only in small tables.
        let bytes_for_a_cell = if n <= 24 { 2 * 8 } else { 9 * 8 };
        // More would not pay: on small boards, only classes that take little time have larger trees.
        let useful_entries = match n {
            ..=22 => 3_000_000,
            23 => 6_000_000,
            _ => 100_000_000,
        };
        let memory = memory.saturating_sub(fixed_bytes(n));
        TileLimits {
            entries: (memory / BYTES_FOR_AN_ENTRY).min(useful_entries),
            queries: (memory / BYTES_FOR_A_QUERY).min(1 << 20),
            cells: (memory / bytes_for_a_cell).min(1 << 25),
        }
    }
}

/// The memory that halving a tile does not reduce: the pair kernel's buffers, and the placements on
/// half of a lattice's rows.
fn fixed_bytes(n: usize) -> usize {
    match n {
        ..=24 => 3 * MIB,
        25..=28 => 12 * MIB,
        _ => 56 * MIB,
    }
}

/// The least that a worker needs: the fixed bytes, and as much again for the lists of a single cell.
pub(super) fn least_memory(n: usize) -> usize {
    2 * fixed_bytes(n)
}
