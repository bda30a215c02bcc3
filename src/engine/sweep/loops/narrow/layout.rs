//! Where the narrow finisher keeps its free squares, and a route's groups in the form that it reads
//! fastest. They are converted once for each sweep, and then used for every few hundred placements.
//!
//! The buffer of free squares has a vector for each chunk of a round, each row, and each of the
//! columns that are left:
//!
//! ```text
//! |  first column that is left                        |  second column  | ...
//! |  row 0            |  row 1            | ... | pad |
//! |  chunk 0 1 2 3    |  chunk 0 1 2 3    |
//! ```

use crate::engine::sweep::loops::group::{Group, SLOTS};
use crate::engine::sweep::loops::lattice::MAX_LINES;
use crate::simd::VectorTotals;
use std::array::from_fn;

/// The most chunks that are counted together. Their squares fit a first-level cache.
pub(super) const ROUND: usize = 4;
/// The bytes of a vector.
pub(super) const VECTOR_BYTES: usize = 32;
/// The bytes of one square in the buffer.
pub(super) const SQUARE_BYTES: usize = ROUND * VECTOR_BYTES;
/// The squares of one column in the buffer. The last is padding, so that the columns do not compete
/// for the same sets of the cache.
pub(super) const SQUARES_IN_COLUMN: usize = MAX_LINES + 1;

/// Four slots.
pub(super) struct NarrowGroup {
    /// The hub of slots 0 and 1, and that of slots 2 and 3.
    pub hubs: [u8; 2],
    pub spokes: [u8; SLOTS],
    /// For each gap between two columns: all ones in the slots that count with it, else zero.
    pub masks: [VectorTotals; MAX_LINES],
    /// The masks as whole words, for a pool.
    pub word_masks: [[u64; SLOTS]; MAX_LINES],
}

impl NarrowGroup {
    pub(super) fn new(group: &Group) -> Self {
        let word_masks: [[u64; SLOTS]; MAX_LINES] =
            from_fn(|gap| from_fn(|slot| if group.counts(slot, gap) { u64::MAX } else { 0 }));
        let [[first_hub, _], _, [second_hub, third_spoke], _] = group.rows;
        // If slots 2 and 3 are unused, any hub will do for them, and the same is the quickest.
        let second_hub = if second_hub == third_spoke { first_hub } else { second_hub };
        NarrowGroup {
            hubs: [first_hub as u8, second_hub as u8],
            spokes: group.rows.map(|[_, spoke]| spoke as u8),
            masks: word_masks.map(|words| words.map(|word| word as u32)),
            word_masks,
        }
    }
}
