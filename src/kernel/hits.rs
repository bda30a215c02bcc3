//! Tallying a block when few pairs are disjoint: each one is added to the table by itself.
//!
//! Whether a query hits is unpredictable, and so is where. So the work goes in stages over a batch
//! of queries, with few branches, and the cache misses in the table overlap in the last stage.

use super::lookup::Reader;
use super::query::group_of;
use super::simd::{Simd, unroll};
use super::table::Table;

/// Queries taken at a time, so that their results stay in the first-level cache.
const BATCH: usize = 128;
/// The most words in a vector.
const MAX_WORDS: usize = 8;

pub(super) struct Hits<S: Simd> {
    simd: S,
    /// The lanes that each query of the batch hit.
    lanes: Box<[S::Vector; BATCH]>,
    /// For each query, a bit for each word of its `lanes` that is not zero.
    occupied: [u8; BATCH],
    /// `MAX_WORDS * query + word` for each of those words.
    positions: [u16; (BATCH + 1) * MAX_WORDS],
    cells: Vec<u32>,
}

impl<S: Simd> Hits<S> {
    pub(super) fn new(simd: S) -> Self {
        let cells = vec![0; BATCH * S::BITS];
        Hits { simd, lanes: bytemuck::zeroed_box(), occupied: [0; _], positions: [0; _], cells }
    }

    #[inline(always)]
    pub(super) fn tally<const PAIRS: usize>(
        &mut self,
        lookup: Reader<S, PAIRS>,
        queries: &[u64],
        lane_groups: &[u16],
        table: &mut Table<S>,
    ) {
        let simd = self.simd;
        for batch in queries.chunks(BATCH) {
            simd.run(
                #[inline(always)]
                || self.find(lookup, batch),
            );
            let words = simd.run(
                #[inline(always)]
                || self.list_words(batch.len()),
            );
            let hits = simd.run(
                #[inline(always)]
                || self.list_cells(words, batch, lane_groups, table),
            );
            simd.run(
                #[inline(always)]
                || table.add_to_cells(&self.cells[..hits], 1),
            );
        }
    }

    #[inline(always)]
    fn find<const PAIRS: usize>(&mut self, lookup: Reader<S, PAIRS>, batch: &[u64]) {
        let simd = self.simd;
        self.occupied.fill(0);
        for ((query, lanes), occupied) in batch.iter().zip(&mut *self.lanes).zip(&mut self.occupied)
        {
            *lanes = lookup.lanes_spared(query);
            *occupied = (simd.disjoint_words(*lanes, *lanes) ^ S::ALL_WORDS) as u8;
        }
    }

    /// Lists the words that hold a hit, and returns how many there are.
    #[inline(always)]
    fn list_words(&mut self, queries: usize) -> usize {
        let mut len = 0;
        for (i, eight) in self.occupied.as_chunks().0[..queries.div_ceil(8)].iter().enumerate() {
            let mut bits = u64::from_le_bytes(*eight);
            let (mut at, end) = (len, len + bits.count_ones() as usize);
            // Several at a time, needed or not, so that the loop's length is easier to predict.
            while bits != 0 {
                let out = &mut self.positions[at..at + 8];
                unroll!(k in [0, 1, 2, 3, 4, 5, 6, 7] {
                    out[k] = (64 * i) as u16 + bits.trailing_zeros() as u16;
                    bits &= bits.wrapping_sub(1);
                });
                at += 8;
            }
            len = end;
        }
        len
    }

    /// Lists the cell of each hit, and returns how many there are.
    #[inline(always)]
    fn list_cells(
        &mut self,
        words: usize,
        batch: &[u64],
        lane_groups: &[u16],
        table: &Table<S>,
    ) -> usize {
        let lanes: &[u64] = bytemuck::cast_slice(&self.lanes[..]);
        let (lane_groups, cells, mut len) = (&lane_groups[..S::BITS], &mut self.cells[..], 0);
        for &position in &self.positions[..words] {
            let (query, word) =
                (usize::from(position) / MAX_WORDS, usize::from(position) % S::WORDS);
            let mut hits = lanes[query % BATCH * S::WORDS + word];
            let group = group_of(&batch[query]);
            loop {
                let lane = (64 * word + hits.trailing_zeros() as usize) % S::BITS;
                cells[len] = table.locate(lane_groups[lane], group);
                len += 1;
                hits &= hits.wrapping_sub(1);
                if hits == 0 {
                    break;
                }
            }
        }
        len
    }
}
