//! The result of the pair kernel: a count for each entry group (a row) and query group (a column).
//!
//! Additions land all over the table, so it must stay in the cache. A cell is therefore one byte,
//! which is kept below 128. When one reaches 128, its whole vector is moved into 64-bit [`wide`]
//! cells. So the table is exact whatever it holds, and is small as long as most counts are.
//!
//! A *stripe* is the columns that one vector holds, and a *band* the stripes that are tallied
//! together. A band lies in one piece, so that a flush stays within it. *Layers* are several tables
//! of one shape, one above the other. With AVX2:
//!
//! ```text
//!                  band 0: columns 0..128        band 1: columns 128..256
//!                 stripe 0   1     2     3      stripe 4   5     6     7
//!                 +-----+-----+-----+-----+     +-----+-----+-----+-----+
//! layer 0  row 0  |  0  |  1  |  2  |  3  |     | 4R  | ... |     |     |   a box is a vector
//!          row 1  |  4  |  5  |  6  |  7  |     |     |     |     |     |   of 32 cells, with its
//!          ...    :  rows up to a whole stripe  :     :     :     :     :   index in `narrow`;
//! layer 1  row 0  |     |     |  *  |     |     |     |     |     |     |   R is all layers' rows
//!                 +-----+-----+--|--+-----+     +-----+-----+-----+-----+
//!                                `-- wide.ends[index] --> 32 words of wide.cells, to be added
//! ```

mod band;
mod product;
mod wide;

use crate::bits::set_bits;
use crate::simd::{Simd, prefetch_address, words};
use wide::Overflow;

/// An entry's group has 16 bits, which limits the rows in all layers together.
pub(crate) const MAX_ENTRY_GROUPS: usize = 1 << u16::BITS;

pub(crate) struct PairTable<S: Simd> {
    simd: S,
    /// The rows in each layer, rounded up to the width of a stripe so that they can be transposed.
    layer_rows: usize,
    /// The stripes in each row.
    stripes: usize,
    /// Rows in all layers together.
    rows: usize,
    /// The band that query group 0 adds to.
    first_band: usize,
    /// The byte cells, by band, row and stripe.
    narrow: Vec<S::Vector>,
    wide: Overflow,
}

impl<S: Simd> PairTable<S> {
    pub(crate) fn new(simd: S) -> Self {
        let (narrow, wide) = (Vec::new(), Overflow::default());
        PairTable { simd, layer_rows: 0, stripes: 0, rows: 0, first_band: 0, narrow, wide }
    }

    /// The entry group that is row `row` of layer `layer`, when each layer has `rows` rows.
    pub(crate) fn entry_group(layer: usize, rows: usize, row: usize) -> u16 {
        let group = layer * rows.next_multiple_of(S::BYTES) + row;
        u16::try_from(group).expect("tiles are cut to fit 16-bit entry groups")
    }

    /// The rows and columns that a layer takes room for.
    pub(crate) fn padded(rows: usize, columns: usize) -> [usize; 2] {
        [rows.next_multiple_of(S::BYTES), columns.next_multiple_of(S::BAND)]
    }

    /// Becomes `layers` tables of zeros, one above the other.
    pub(crate) fn reset(&mut self, layers: usize, rows: usize, columns: usize) {
        self.layer_rows = rows.next_multiple_of(S::BYTES);
        self.stripes = columns.div_ceil(S::BYTES);
        self.rows = layers * self.layer_rows;
        self.zero();
    }

    fn zero(&mut self) {
        let vectors = self.stripes.next_multiple_of(S::STRIPES) * self.rows;
        self.first_band = 0;
        self.narrow.reserve_exact(vectors.saturating_sub(self.narrow.len()));
        self.narrow.resize(vectors, self.simd.zero());
        bytemuck::fill_zeroes(&mut self.narrow);
        self.wide.ends.clear();
        self.wide.ends.resize(self.narrow.len(), 0);
        self.wide.cells.clear();
    }

    /// Sends query group 0 to this column, a multiple of 256, and the other groups to the columns
    /// after it. That is how a table gets more columns than there are query groups.
    pub(crate) fn set_first_column(&mut self, column: usize) {
        self.first_band = column / S::BAND;
    }

    /// Becomes a table in which each layer is the sum of `depth` layers of `parts`.
    pub(crate) fn set_to_sums(&mut self, parts: &Self, depth: usize) {
        (self.layer_rows, self.stripes) = (parts.layer_rows, parts.stripes);
        self.rows = parts.rows / depth;
        self.zero();
        // Band after band, both tables are runs of one layer's vectors.
        let (simd, run) = (self.simd, self.layer_rows * S::STRIPES);
        // The vector of this table that a vector of `parts` adds to.
        let target = |vector: usize| (vector / run / depth) * run + vector % run;
        simd.run(
            #[inline(always)]
            || {
                for (i, terms) in parts.narrow.chunks_exact(run).enumerate() {
                    let first = target(i * run);
                    for ((vector, sum), &term) in
                        (first..).zip(&mut self.narrow[first..]).zip(terms)
                    {
                        // Bytes below 128 cannot carry into each other.
                        *sum = simd.add(*sum, term);
                        if simd.has_high_byte(*sum) {
                            self.wide.absorb(simd, vector, sum);
                        }
                    }
                }
            },
        );
        if parts.wide.cells.is_empty() {
            return;
        }
        for vector in 0..parts.narrow.len() {
            if let Some(terms) = parts.wide.get::<S>(vector) {
                let sums = self.wide.get_or_make::<S>(target(vector));
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
        }
    }

    /// The index in `narrow` of one stripe of a row.
    #[inline(always)]
    fn vector_at(&self, layer: usize, row: usize, stripe: usize) -> usize {
        let (band, stripe_in_band) = (stripe / S::STRIPES, stripe % S::STRIPES);
        let rows_before = band * self.rows + layer * self.layer_rows + row;
        rows_before * S::STRIPES + stripe_in_band
    }

    #[inline(always)]
    fn byte(&self, layer: usize, row: usize, column: usize) -> u8 {
        let vector = &self.narrow[self.vector_at(layer, row, column / S::BYTES)];
        bytemuck::bytes_of(vector)[column % S::BYTES]
    }

    /// The count in a cell.
    #[inline(always)]
    pub(crate) fn cell(&self, layer: usize, row: usize, column: usize) -> u64 {
        let wide = self.wide.get::<S>(self.vector_at(layer, row, column / S::BYTES));
        u64::from(self.byte(layer, row, column)) + wide.map_or(0, |cells| cells[column % S::BYTES])
    }

    /// Gives a cell of the first layer a value that would take too long to count up to.
    #[cfg(test)]
    pub(crate) fn set_wide(&mut self, row: usize, column: usize, value: u64) {
        let vector = self.vector_at(0, row, column / S::BYTES);
        self.wide.absorb(self.simd, vector, &mut self.narrow[vector]);
        self.wide.get_or_make::<S>(vector)[column % S::BYTES] = value;
    }

    pub(crate) fn bytes(&self) -> usize {
        let Overflow { ends, cells } = &self.wide;
        self.narrow.capacity() * S::BYTES + 4 * ends.capacity() + 8 * cells.capacity()
    }

    /// The position of a cell among all the bytes, for [`Self::add_to_cells`].
    #[inline(always)]
    pub(super) fn locate(&self, entry_group: u16, query_group: u8) -> u32 {
        let column = usize::from(query_group);
        let first_row = (self.first_band + column / S::BAND) * self.rows;
        (first_row * S::BAND + column % S::BAND) as u32 + Self::row_offset(entry_group)
    }

    /// How far a cell lies from the cell of entry group 0 in the same column.
    #[inline(always)]
    pub(super) fn row_offset(entry_group: u16) -> u32 {
        u32::from(entry_group) * S::BAND as u32
    }

    /// Starts to fetch a cell.
    #[inline(always)]
    pub(super) fn prefetch(&self, cell: u32) {
        prefetch_address(self.narrow.as_ptr().cast::<u8>().wrapping_add(cell as usize));
    }

    /// Adds `amount` to each of these cells. It must be at most 128, so that no byte overflows.
    #[inline(always)]
    pub(super) fn add_to_cells(&mut self, cells: &[u32], amount: u8) {
        let (simd, narrow, wide) = (self.simd, &mut self.narrow[..], &mut self.wide);
        for &cell in cells {
            let byte = &mut bytemuck::cast_slice_mut::<_, u8>(narrow)[cell as usize];
            *byte += amount;
            if *byte >= 128 {
                let vector = cell as usize / S::BYTES;
                let (wide, narrow) = (&mut *wide, &mut narrow[vector]);
                simd.run(
                    #[inline(always)]
                    move || wide.absorb(simd, vector, narrow),
                );
            }
        }
    }

    /// Adds `amount`, at most 128, in one column for each stack whose lane is set. `entry_groups`
    /// has the row of each stack.
    #[inline(always)]
    pub(super) fn add_for_stacks(
        &mut self,
        stacks: S::Vector,
        entry_groups: &[u16],
        query_group: u8,
        amount: u8,
    ) {
        let occupied = self.simd.disjoint_words(stacks, stacks) ^ S::ALL_WORDS;
        for index in set_bits(occupied) {
            for bit in set_bits(words(&stacks)[index % S::WORDS]) {
                let lane = 64 * index + bit;
                self.add_to_cells(&[self.locate(entry_groups[lane], query_group)], amount);
            }
        }
    }
}
