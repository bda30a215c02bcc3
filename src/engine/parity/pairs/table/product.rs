//! Multiplying two tables cell by cell, when one is the other's shape transposed.
//!
//! The light table has a row for each `p` and the dark one a row for each `q`, so one of them must
//! be read by columns. It is transposed 16 columns at a time, in registers. The bytes are then
//! multiplied a vector at a time, and the few wide cells one by one.

use super::PairTable;
use crate::simd::{Simd, unroll};
use std::ops::Range;

impl<S: Simd> PairTable<S> {
    /// Within a layer of each table, sets `sums[i]` to the sum of `self[i][j] * other[j][i]` for
    /// `j` in `columns`.
    pub(crate) fn multiply_rows(
        &self,
        layer: usize,
        other: &Self,
        other_layer: usize,
        columns: Range<usize>,
        sums: &mut [u128],
    ) {
        // A 32-bit partial sum gains less than 2^16 from each stripe.
        assert!(self.stripes <= 1 << 16);
        sums.fill(0);
        if columns.is_empty() {
            return;
        }
        self.simd.run(
            #[inline(always)]
            || self.multiply_bytes(layer, other, other_layer, &columns, sums),
        );
        // (byte + wide) * (byte' + wide') = byte * byte' + wide * (byte' + wide') + byte * wide'
        let rows = 0..sums.len();
        self.for_each_wide(layer, &rows, &columns, |i, j, wide| {
            sums[i] += u128::from(wide) * u128::from(other.cell(other_layer, j, i));
        });
        other.for_each_wide(other_layer, &columns, &rows, |j, i, wide| {
            sums[i] += u128::from(wide) * u128::from(self.byte(layer, i, j));
        });
    }

    /// As [`Self::multiply_rows`], without the wide cells.
    #[inline(always)]
    fn multiply_bytes(
        &self,
        layer: usize,
        other: &Self,
        other_layer: usize,
        columns: &Range<usize>,
        sums: &mut [u128],
    ) {
        let simd = self.simd;
        for (chunk, sums) in sums.chunks_mut(16).enumerate() {
            let first_row = 16 * chunk;
            // For each of 16 rows, a vector of 32-bit sums.
            let mut partial = [simd.zero(); 16];
            for (stripe, offsets) in stripes::<S>(columns) {
                // A mask for the columns of this stripe that are in the range.
                let mut wanted = simd.zero();
                bytemuck::bytes_of_mut(&mut wanted)[offsets].fill(u8::MAX);
                let square = other.vector_at(other_layer, stripe * S::BYTES, first_row / S::BYTES);
                let theirs = simd.transpose(&other.narrow[square..], S::STRIPES, chunk);
                let ours =
                    &self.narrow[self.vector_at(layer, first_row, stripe)..][..15 * S::STRIPES + 1];
                unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
                    let products = simd.multiply_bytes(simd.and(ours[i * S::STRIPES], wanted), theirs[i]);
                    partial[i] = simd.add(partial[i], products);
                });
            }
            for (sum, partial) in sums.iter_mut().zip(&partial) {
                let parts: &[u32] = bytemuck::cast_slice(std::slice::from_ref(partial));
                *sum = parts.iter().map(|&part| u64::from(part)).sum::<u64>().into();
            }
        }
    }

    /// Visits the row, column and value of each wide cell in part of a layer.
    fn for_each_wide(
        &self,
        layer: usize,
        rows: &Range<usize>,
        columns: &Range<usize>,
        mut visit: impl FnMut(usize, usize, u64),
    ) {
        if self.wide.cells.is_empty() {
            return;
        }
        for (stripe, offsets) in stripes::<S>(columns) {
            for row in rows.clone() {
                if let Some(cells) = self.wide.get::<S>(self.vector_at(layer, row, stripe)) {
                    for offset in offsets.clone() {
                        visit(row, stripe * S::BYTES + offset, cells[offset]);
                    }
                }
            }
        }
    }
}

/// The stripes that `columns` meets, each with the part of it that is met.
#[inline(always)]
fn stripes<S: Simd>(columns: &Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
    (columns.start / S::BYTES..columns.end.div_ceil(S::BYTES)).map(|stripe| {
        let first = stripe * S::BYTES;
        (stripe, columns.start.saturating_sub(first)..(columns.end - first).min(S::BYTES))
    })
}
