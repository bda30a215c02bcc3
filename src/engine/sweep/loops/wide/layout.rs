//! A route's groups, in the forms that the wide finishers read fastest, with the masks that leave out
//! last queens that attack each other. They do if their rows are as far apart as their columns.
//!
//! Groups are converted once for each sweep. That is little beside their use, which is for every set of
//! columns and every few hundred placements.

use crate::bits::set_bits;
use crate::engine::sweep::loops::group::{Group, SLOTS};
use crate::engine::sweep::loops::lattice::MAX_LINES;
use crate::simd::WideVector;
use bytemuck::{Zeroable, cast};

/// The 64-bit words in a vector.
pub(super) const WORDS: usize = 8;

/// Four slots of two rows.
pub(super) struct Pairs {
    /// The two last rows of each slot: half a vector.
    pub rows: [[u32; 2]; SLOTS],
    /// Byte `gap` has a bit for each slot that is in use, and is safe with two columns so far apart:
    ///
    /// ```text
    /// rows of slots 0 to 3    {2,3}  {2,5}  {4,5}  unused
    /// byte for gap 1          0      1      0      0
    /// byte for gap 2          1      1      1      0
    /// byte for gap 3          1      0      1      0
    /// ```
    pub safe_slots: u128,
}

impl Pairs {
    pub(super) fn new(group: &Group) -> Self {
        let mut safe_slots = [0u8; MAX_LINES];
        for (gap, safe) in safe_slots.iter_mut().enumerate() {
            *safe = (0..SLOTS).map(|slot| u8::from(group.counts(slot, gap)) << slot).sum();
        }
        Pairs { rows: group.rows, safe_slots: u128::from_le_bytes(safe_slots) }
    }
}

/// The six ways to give a slot's three rows to a left, a middle and a right column.
pub(super) const ORDERS: [[usize; 3]; 6] =
    [[0, 1, 2], [2, 1, 0], [1, 0, 2], [1, 2, 0], [0, 2, 1], [2, 0, 1]];

/// Eight slots of three rows: two groups, or one group twice.
#[derive(Clone, Zeroable)]
pub(super) struct Triples {
    /// The top, the middle and the bottom row of each slot. A row is given as the two indices that
    /// select it from both chunks of a packet.
    pub rows: [WideVector; 3],
    /// `safe_slots[gaps of an ending][order]` has a bit for each slot that is in use, and whose three
    /// queens do not attack each other. The last two bytes of an entry are padding.
    pub safe_slots: [[u8; 8]; 256],
}

impl Triples {
    pub(super) fn new(groups: [&Group; 2]) -> Self {
        let mut triples = Triples::zeroed();
        let mut indices = [[[0u32; 2]; WORDS]; 3];
        let mut used = 0;
        // For each two of the three columns: the slots that clash, by the columns' gap and the order.
        let mut clashes = [[[0u8; 8]; MAX_LINES]; 3];
        for (slot, &last_rows) in groups.iter().flat_map(|group| &group.last_rows).enumerate() {
            let mut rows = [0; 3];
            for (index, row) in set_bits(last_rows).enumerate() {
                rows[index] = row;
                indices[index][slot] = [row as u32, (MAX_LINES + row) as u32];
                used |= 1 << slot;
            }
            for (order, indices) in ORDERS.into_iter().enumerate() {
                let [left, middle, right] = indices.map(|index| rows[index]);
                clashes[0][left.abs_diff(middle)][order] |= 1 << slot;
                clashes[1][middle.abs_diff(right)][order] |= 1 << slot;
                clashes[2][left.abs_diff(right)][order] |= 1 << slot;
            }
        }
        triples.rows = cast(indices);

        let [on_left, on_right, across]: [[u64; MAX_LINES]; 3] = cast(clashes);
        for left_gap in 1..MAX_LINES {
            for right_gap in 1..MAX_LINES - left_gap {
                let clashing =
                    on_left[left_gap] | on_right[right_gap] | across[left_gap + right_gap];
                triples.safe_slots[MAX_LINES * left_gap + right_gap] =
                    cast(u64::from_ne_bytes([used; 8]) & !clashing);
            }
        }
        triples
    }
}
