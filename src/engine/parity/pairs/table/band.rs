//! Adding to one band of a table, eight rows at a time. This is what a flush does.

use super::PairTable;
use super::wide::Overflow;
use crate::simd::{CACHE_LINE, Simd, prefetch_address, unroll};
use std::cell::Cell;

impl<S: Simd> PairTable<S> {
    /// The band with this index, counted from the one that query group 0 adds to.
    #[inline(always)]
    pub(crate) fn band(&mut self, band: usize) -> Band<'_, S> {
        let (band, len) = (self.first_band + band, self.rows * S::STRIPES);
        let narrow = &mut self.narrow[band * len..][..len];
        Band { simd: self.simd, narrow, first_vector: band * len, wide: &mut self.wide }
    }
}

/// `Simd::BAND` neighbouring columns.
pub(crate) struct Band<'a, S: Simd> {
    simd: S,
    narrow: &'a mut [S::Vector],
    /// The index of its first vector in the whole table.
    first_vector: usize,
    wide: &'a mut Overflow,
}

impl<S: Simd> Band<'_, S> {
    /// Starts to fetch the first and the last of `stripes` in some rows. A row of a band is at most
    /// two cache lines.
    #[inline(always)]
    pub(crate) fn prefetch(&self, rows: &[u16; 8], stripes: usize) {
        for &row in rows {
            let first = self.narrow.as_ptr().wrapping_add(usize::from(row) * S::STRIPES);
            prefetch_address(first.cast());
            if S::BAND > CACHE_LINE {
                prefetch_address(first.wrapping_add(stripes - 1).cast());
            }
        }
    }

    /// In each of the first `stripes`, adds `counts(stripe)[i]` to row `rows[i]`.
    ///
    /// Each count must be at most 16. The eight rows may all be the same, and a byte below 128 must
    /// have room for all eight counts.
    #[inline(always)]
    pub(crate) fn add(
        &mut self,
        rows: &[u16; 8],
        stripes: usize,
        counts: impl Fn(usize) -> [S::Vector; 8],
    ) {
        let simd = self.simd;
        // The OR of all the sums, to test them for a high byte at once.
        let mut seen = simd.zero();
        // Two targets may be the same row, which only `Cell`s allow.
        let narrow = Cell::from_mut(&mut *self.narrow).as_slice_of_cells();
        let mut targets = [&narrow[..0]; 8];
        unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
            let start = usize::from(rows[i]) * S::STRIPES;
            targets[i] = &narrow[start..start + S::STRIPES][..stripes];
        });
        #[expect(clippy::needless_range_loop, reason = "it indexes each target, not the array")]
        for stripe in 0..stripes {
            let counts = counts(stripe);
            unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
                let sum = simd.add(targets[i][stripe].get(), counts[i]);
                targets[i][stripe].set(sum);
                seen = simd.or(seen, sum);
            });
        }
        if simd.has_high_byte(seen) {
            simd.run(
                #[inline(always)]
                || self.widen(rows, stripes),
            );
        }
    }

    /// Moves each vector of these rows in which a byte has reached 128 into wide cells.
    #[inline(always)]
    fn widen(&mut self, rows: &[u16; 8], stripes: usize) {
        for start in rows.map(|row| usize::from(row) * S::STRIPES) {
            for (vector, narrow) in
                (self.first_vector + start..).zip(&mut self.narrow[start..][..stripes])
            {
                if self.simd.has_high_byte(*narrow) {
                    self.wide.absorb(self.simd, vector, narrow);
                }
            }
        }
    }
}
