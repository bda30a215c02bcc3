//! The sparse colour's counts for one block, kept for the crowded colour to multiply.
//!
//! ```text
//!          line 0        line 1        line 2            a line is a seed of the crowded colour,
//! slab 0 | v0 v1 v2 .. | v0 v1 v2 .. | v0 v1 v2 .. |     or its mirror image
//! slab 1 | v0 v1 v2 .. | v0 v1 v2 .. | v0 v1 v2 .. |     a slab is a seed of the sparse colour
//! ```
//!
//! The larger a block, the less often the sparse colour is swept again, so a cell has only 16 bits.
//! A *large* count does not fit them. It is *widened*: it moves into a map of its slab, and leaves a
//! mark in the cell. The cells and the maps share one allowance of memory. If the maps would exceed
//! it, the table has *overflowed*, and the block must be counted in smaller parts.

use super::memory::shortage;
use crate::error::Error;
use crate::simd::{CACHE_LINE, Pages, prefetch_address};
use std::cell::Cell;
use std::collections::HashMap;

/// Marks a cell whose count is in the map.
const LARGE: u16 = u16::MAX;

/// The most memory that a large count takes. A bucket of the standard map has nine bytes, and just
/// after the map has grown, 7 in 16 of them are in use. The rest is for the map that it grew out of.
pub(super) const BYTES_FOR_A_LARGE_COUNT: usize = 22;

/// The large counts of one slab, by their places in it.
///
/// 32 bits hold any count. The sparse colour has at most 16 queens, eight on each lattice, and so
/// at most 8! * 8! placements. A folded cell adds up four counts, but of at most 14 queens.
type LargeCounts = HashMap<u32, u32>;

/// One of the counts that the crowded colour's sweep gives for a target.
#[derive(Clone, Copy)]
pub(super) struct WeightedSlot {
    /// The index of its row set in the batch.
    pub row: u16,
    /// The sixths of a solution that each placement in its cell stands for.
    pub weight: u16,
}

pub(super) struct Table {
    cells: Pages<u16>,
    /// For each slab.
    large: Vec<LargeCounts>,
    /// The cells of a slab, and of a line.
    slab_len: usize,
    line_len: usize,
    /// The bytes that the cells and the maps may take together.
    allowance: usize,
    /// How many more large counts fit into the allowance.
    room_for_large: usize,
    has_overflowed: bool,
    large_products: Cell<u64>,
}

impl Table {
    pub(super) fn new(allowance: usize) -> Result<Self, Error> {
        Ok(Table {
            cells: Pages::new(0).map_err(shortage)?,
            large: Vec::new(),
            slab_len: 0,
            line_len: 0,
            allowance,
            room_for_large: 0,
            has_overflowed: false,
            large_products: Cell::new(0),
        })
    }

    /// The memory that the cells and the maps have now.
    pub(super) fn bytes(&self) -> usize {
        let buckets: usize = self.large.iter().map(|map| map.capacity() * 8 / 7).sum();
        size_of_val(&*self.cells) + buckets * (size_of::<(u32, u32)>() + 1)
    }

    /// Takes a new shape. Its counts mean nothing until each slab is cleared.
    pub(super) fn reshape(&mut self, slabs: usize, lines: usize, rows: usize) -> Result<(), Error> {
        self.large.clear();
        self.large.resize_with(slabs, LargeCounts::new);
        // Cells are kept from one block to the next, since fresh pages are slow. But after an
        // overflow, the maps need the memory of any that are left over.
        let cells = slabs * lines * rows;
        if self.cells.len() < cells || self.has_overflowed {
            // The old cells are freed first, so that both never take memory at once.
            self.cells = Pages::new(0).map_err(shortage)?;
            self.cells = Pages::new(cells).map_err(shortage)?;
        }
        self.slab_len = lines * rows;
        self.line_len = rows;
        self.room_for_large = self.allowance.saturating_sub(self.bytes()) / BYTES_FOR_A_LARGE_COUNT;
        self.has_overflowed = false;
        Ok(())
    }

    /// Whether a large count was lost for want of room, since the table took its shape.
    pub(super) fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    /// How many products have had a large count, and were not zero, since the last call.
    pub(super) fn take_large_products(&mut self) -> u64 {
        self.large_products.take()
    }

    pub(super) fn clear(&mut self, slab: usize) {
        self.cells[slab * self.slab_len..][..self.slab_len].fill(0);
        self.room_for_large += std::mem::take(&mut self.large[slab]).len();
    }

    /// Adds `counts[line][slot]` to the slab. `slots` has the index of each slot's row set.
    pub(super) fn add(&mut self, slab: usize, slots: &[u16], counts: &[u32]) {
        let lines = self.cells[slab * self.slab_len..].chunks_exact_mut(self.line_len);
        for (line, (cells, counts)) in lines.zip(counts.chunks_exact(slots.len())).enumerate() {
            for (row, &count) in slots.iter().map(|&row| usize::from(row)).zip(counts) {
                let sum = u32::from(cells[row]) + count;
                if sum < LARGE.into() {
                    cells[row] = sum as u16;
                    continue;
                }
                let place = (line * self.line_len + row) as u32;
                if let Some(large) = self.large[slab].get_mut(&place) {
                    *large += count;
                } else if self.room_for_large > 0 {
                    self.room_for_large -= 1;
                    self.large[slab].insert(place, sum);
                    cells[row] = LARGE;
                } else {
                    self.has_overflowed = true;
                }
            }
        }
    }

    /// The count of one cell.
    pub(super) fn count(&self, slab: usize, line: usize, row: usize) -> u64 {
        let place = line * self.line_len + row;
        match self.cells[slab * self.slab_len + place] {
            LARGE => self.large[slab][&(place as u32)].into(),
            count => count.into(),
        }
    }

    fn line(&self, slab: usize, line: usize) -> &[u16] {
        &self.cells[slab * self.slab_len + line * self.line_len..][..self.line_len]
    }

    /// Asks memory for a line that will soon be multiplied, if there is such a slab.
    pub(super) fn prefetch(&self, slab: usize, line: usize) {
        if slab < self.large.len() {
            for cells in self.line(slab, line).chunks(CACHE_LINE / size_of::<u16>()) {
                prefetch_address(cells.as_ptr().cast());
            }
        }
    }

    /// The sum, over the slots, of the slot's count times its weight times its cell of the line.
    pub(super) fn multiply(
        &self,
        slab: usize,
        line: usize,
        slots: &[WeightedSlot],
        counts: &[u32],
    ) -> u128 {
        let terms = slots.iter().zip(counts).map(|(slot, &count)| {
            (usize::from(slot.row), u64::from(slot.weight) * u64::from(count))
        });
        if self.large[slab].is_empty() {
            // A count has 31 bits, a weight 6 and a cell 16. A batch has at most 128 row sets, each
            // unfolds into two at most, and no group is empty: so there are at most 2^10 slots.
            assert!(slots.len() <= 1 << 10);
            let cells = self.line(slab, line);
            return terms.map(|(row, factor)| u64::from(cells[row]) * factor).sum::<u64>().into();
        }
        let mut sum = 0;
        for (row, factor) in terms {
            let count = self.count(slab, line, row);
            if count >= LARGE.into() && factor != 0 {
                self.large_products.update(|products| products + 1);
            }
            sum += u128::from(count) * u128::from(factor);
        }
        sum
    }
}
