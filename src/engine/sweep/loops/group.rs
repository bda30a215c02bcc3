//! Sorting the row sets that a leaf serves into groups of four, which are counted together.
//!
//! A leaf lacks two or three *last rows* of each row set that it serves, and each such set gets a
//! *slot*. With three, any four slots make a group. With two, counting is quicker where slots have a
//! row in common, since that row is then loaded once. The common row is the *hub*, and the other row
//! of each slot is its *spoke*:
//!
//! ```text
//! pairs     {0,2} {0,11} {2,11} {2,14}
//! slot        0      1      2      3
//! hub         0      0      2      2       slots 0 and 1 share a hub, and so do slots 2 and 3
//! spoke       2     11     11     14
//! ```
//!
//! This runs once for each leaf of a batch, and takes no time to speak of.

use crate::bits::set_bits;

/// The slots in a group.
pub(super) const SLOTS: usize = 4;

/// Four slots.
#[derive(Clone, Debug, Default)]
pub(super) struct Group {
    /// Each slot's last rows, if those are three. An unused slot has none, and must count nothing.
    pub last_rows: [u16; SLOTS],
    /// If they are two: the hub and the spoke. An unused slot has row 0 twice.
    pub rows: [[u32; 2]; SLOTS],
    /// The index of each slot's row set. An unused slot has 0.
    pub row_sets: [usize; SLOTS],
}

impl Group {
    /// Whether a slot of two rows counts with two columns that are `gap` apart. It does not if it is
    /// unused, or if its rows are just as far apart, for then the two last queens share a diagonal.
    pub(super) fn counts(&self, slot: usize, gap: usize) -> bool {
        let [hub, spoke] = self.rows[slot];
        hub != spoke && hub.abs_diff(spoke) as usize != gap
    }
}

/// A row set that a leaf serves.
#[derive(Clone, Copy)]
pub(super) struct Served {
    /// Its index among the batch's row sets.
    pub row_set: usize,
    /// Those of its rows that the leaf lacks.
    pub last_rows: u16,
}

#[derive(Clone, Copy)]
struct Slot {
    row_set: usize,
    hub: usize,
    spoke: usize,
}

/// The groups of one leaf.
pub(super) fn form_groups(served: &[Served]) -> Vec<Group> {
    if served.iter().all(|served| served.last_rows.count_ones() == 2) {
        return group_by_hubs(served);
    }
    let in_order = |served: &[Served]| {
        let mut group = Group::default();
        for (slot, served) in served.iter().enumerate() {
            (group.last_rows[slot], group.row_sets[slot]) = (served.last_rows, served.row_set);
        }
        group
    };
    served.chunks(SLOTS).map(in_order).collect()
}

fn group_by_hubs(served: &[Served]) -> Vec<Group> {
    let slots = choose_hubs(served);
    // Three or four slots on one hub come first, and get a group to themselves: that spares still
    // more loads. The rest share a group with the slots of another hub.
    let by_hub = slots.chunk_by(|a, b| a.hub == b.hub);
    let mut bundles: Vec<&[Slot]> = by_hub.flat_map(|slots| slots.chunks(SLOTS)).collect();
    bundles.sort_by_key(|bundle| bundle.len() <= 2);
    let half_groups: Vec<&[Slot]> = bundles.iter().flat_map(|bundle| bundle.chunks(2)).collect();
    half_groups.chunks(2).map(join_halves).collect()
}

fn join_halves(halves: &[&[Slot]]) -> Group {
    let mut group = Group::default();
    for (half, slots) in halves.iter().enumerate() {
        for (index, slot) in (2 * half..).zip(*slots) {
            group.rows[index] = [slot.hub as u32, slot.spoke as u32];
            group.row_sets[index] = slot.row_set;
        }
    }
    group
}

/// Makes one row of each pair its hub, and sorts the slots by hub.
///
/// A hub with an odd number of slots leaves a slot unused, so there should be as few such hubs as
/// can be. Think of the rows as points, and of the pairs as edges between them. In each connected
/// part, all rows but one can be made even: take a spanning tree, and go from its leaves to its
/// root. A row that is odd swaps hub and spoke on the edge to its parent, which is mended later.
fn choose_hubs(served: &[Served]) -> Vec<Slot> {
    let pairs_with = |row: usize| served.iter().filter(|it| it.last_rows >> row & 1 == 1).count();
    let busier_row_as_hub = |&Served { row_set, last_rows }: &Served| {
        let mut rows = [last_rows.trailing_zeros() as usize, last_rows.ilog2() as usize];
        rows.sort_by_key(|&row| pairs_with(row));
        Slot { row_set, hub: rows[1], spoke: rows[0] }
    };
    let mut slots: Vec<Slot> = served.iter().map(busier_row_as_hub).collect();

    // Each row that is no root, with the slot that leads to it. Parents come before children.
    let mut tree: Vec<(usize, usize)> = Vec::new();
    let mut reached = 0u16;
    for (pair, slot) in served.iter().zip(&slots) {
        let starts_a_new_part = pair.last_rows & reached == 0;
        if starts_a_new_part {
            reached |= 1 << slot.hub;
        }
        let leads_on = |pair: &Served, reached: u16| (pair.last_rows & reached).count_ones() == 1;
        while let Some(index) = served.iter().position(|pair| leads_on(pair, reached)) {
            tree.extend(set_bits(served[index].last_rows & !reached).map(|row| (row, index)));
            reached |= served[index].last_rows;
        }
    }
    for (row, index) in tree.into_iter().rev() {
        if slots.iter().filter(|slot| slot.hub == row).count() % 2 == 1 {
            let Slot { hub, spoke, .. } = &mut slots[index];
            std::mem::swap(hub, spoke);
        }
    }
    slots.sort_by_key(|slot| slot.hub);
    slots
}
