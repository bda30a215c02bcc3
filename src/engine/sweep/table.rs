//! The sparse colour's counts for one block of a batch, kept for the crowded colour to multiply.
//!
//! ```text
//! slab      one seed of the sparse colour; its image reads the slab through the mirror
//!  line     one set of the block: the crowded colour's seeds, each followed by its image
//!   cell    one `v`, in 16 bits. A count too large for that is in the slab's map.
//! ```

use super::memory::shortage;
use crate::error::Error;
use crate::simd::{Pages, prefetch_address};
use std::collections::HashMap;

/// Marks a cell whose count is in the map.
const LARGE: u16 = u16::MAX;

pub(super) struct Table {
    cells: Pages<u16>,
    large: Vec<HashMap<usize, u64>>,
    slab_len: usize,
    rows: usize,
}

impl Table {
    pub(super) fn new() -> Result<Self, Error> {
        let cells = Pages::new(0).map_err(shortage)?;
        Ok(Table { cells, large: Vec::new(), slab_len: 0, rows: 0 })
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.cells)
    }

    /// Takes a new shape. Its counts mean nothing until each slab is cleared.
    pub(super) fn reshape(&mut self, slabs: usize, lines: usize, rows: usize) -> Result<(), Error> {
        if self.cells.len() < slabs * lines * rows {
            // The old cells go first, so that there is never memory for both.
            *self = Table::new()?;
            self.cells = Pages::new(slabs * lines * rows).map_err(shortage)?;
        }
        self.large.clear();
        self.large.resize_with(slabs, HashMap::new);
        (self.slab_len, self.rows) = (lines * rows, rows);
        Ok(())
    }

    pub(super) fn clear(&mut self, slab: usize) {
        self.cells[slab * self.slab_len..][..self.slab_len].fill(0);
        self.large[slab].clear();
    }

    /// Adds `counts[line][slot]` to the row of each slot.
    pub(super) fn add(&mut self, slab: usize, slots: &[u16], counts: &[u32]) {
        let lines = self.cells[slab * self.slab_len..].chunks_exact_mut(self.rows);
        for (line, (cells, counts)) in lines.zip(counts.chunks_exact(slots.len())).enumerate() {
            for (row, &count) in slots.iter().map(|&row| usize::from(row)).zip(counts) {
                let sum = u32::from(cells[row]) + count;
                if sum >= LARGE.into() {
                    let large = self.large[slab].entry(line * self.rows + row);
                    *large.or_insert(cells[row].into()) += u64::from(count);
                }
                cells[row] = sum.min(LARGE.into()) as u16;
            }
        }
    }

    pub(super) fn cell(&self, slab: usize, line: usize, row: usize) -> u64 {
        let index = line * self.rows + row;
        match self.cells[slab * self.slab_len + index] {
            LARGE => self.large[slab][&index],
            count => count.into(),
        }
    }

    fn line(&self, slab: usize, line: usize) -> &[u16] {
        &self.cells[slab * self.slab_len + line * self.rows..][..self.rows]
    }

    /// Asks for a line that will soon be multiplied, if there is such a slab.
    pub(super) fn prefetch(&self, slab: usize, line: usize) {
        if slab < self.large.len() {
            self.line(slab, line)
                .chunks(32)
                .for_each(|cells| prefetch_address(cells.as_ptr().cast()));
        }
    }

    /// The sum of `count * weight * cell` over slots, each given as its row and its weight.
    pub(super) fn multiply(
        &self,
        slab: usize,
        line: usize,
        slots: &[[u16; 2]],
        counts: &[u32],
    ) -> u128 {
        let terms = slots.iter().zip(counts).map(|(&[row, weight], &count)| {
            (usize::from(row), u64::from(weight) * u64::from(count))
        });
        if !self.large[slab].is_empty() {
            let product = |(row, times): (usize, u64)| {
                u128::from(self.cell(slab, line, row)) * u128::from(times)
            };
            return terms.map(product).sum();
        }
        // A count has 27 bits, a weight 6 and a cell 16, and there are fewer than 2^15 slots.
        let cells = self.line(slab, line);
        terms.map(|(row, times)| u64::from(cells[row]) * times).sum::<u64>().into()
    }
}
