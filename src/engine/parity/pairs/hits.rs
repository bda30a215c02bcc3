//! Tallying a block when few pairs are disjoint. Each such pair, a *hit*, is added to the table by
//! itself, so the cost is a lookup for each query, and a scattered addition for each hit.
//!
//! Whether a query hits is unpredictable, and so is where, and a mispredicted branch costs more
//! than the lookup. So a batch of queries is sifted in stages that seldom branch on the data:
//!
//! ```text
//! find          a vector for each query: the entries that it spares
//! list_words    the words of those vectors that are not zero, each with its place
//! list_cells    the table's cell for each bit of those words
//! ```
//!
//! Stacks have height 1 here, so each lane of a vector is one entry.

use super::lookup::QueryReader;
use super::query::group_of;
use super::table::PairTable;
use crate::bits::set_bits;
use crate::simd::{Simd, Upcoming};

/// Queries taken at a time, so that their results stay in the first-level cache.
const BATCH: usize = 256;
/// The most words in a vector.
const MAX_WORDS: usize = 8;
const BATCH_WORDS: usize = BATCH * MAX_WORDS;
/// The lane at which each word of a vector starts.
const FIRST_LANES: [u64; MAX_WORDS] = [0, 64, 128, 192, 256, 320, 384, 448];
/// Cache lines of the next block that are asked for before each stage.
const LINES_AT_ONCE: usize = 12;

pub(super) struct Hits<S: Simd> {
    simd: S,
    /// For each query of the batch, the entries that it spares.
    entries: Box<[S::Vector; BATCH]>,
    /// For each query, a bit for each word of its `entries` that is not zero.
    occupied: [u8; BATCH],
    /// The words that are not zero, of all the queries together.
    words: Box<[u64; BATCH_WORDS]>,
    /// Where each of `words` came from:
    ///
    /// ```text
    ///  63                                   32 31                          0
    /// +---------------------------------------+------------------------------+
    /// | the query's cell in the table's row 0 | the lane of the word's bit 0 |
    /// +---------------------------------------+------------------------------+
    /// ```
    places: Box<[u64; BATCH_WORDS]>,
    /// The positions in the table that each get 1 added.
    cells: Vec<u32>,
}

impl<S: Simd> Hits<S> {
    pub(super) fn new(simd: S) -> Self {
        Hits {
            simd,
            entries: bytemuck::zeroed_box(),
            occupied: [0; _],
            words: bytemuck::zeroed_box(),
            places: bytemuck::zeroed_box(),
            cells: vec![0; BATCH * S::BITS],
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.entries) + 2 * size_of_val(&*self.words) + size_of_val(&self.cells[..])
    }

    /// Adds the pairs of these queries with one block, and meanwhile prefetches the next block.
    #[inline(always)]
    pub(super) fn tally<const PAIRS: usize>(
        &mut self,
        lookup: QueryReader<S, PAIRS, 1>,
        queries: &[u64],
        entry_groups: &[u16],
        table: &mut PairTable<S>,
        mut next_block: Upcoming,
    ) {
        for batch in queries.chunks(BATCH) {
            next_block.fetch(LINES_AT_ONCE);
            self.simd.run(
                #[inline(always)]
                || self.find(lookup, batch),
            );
            next_block.fetch(LINES_AT_ONCE);
            self.add(batch, entry_groups, table);
        }
        next_block.fetch_rest();
    }

    /// Fills `entries` and `occupied`.
    #[inline(always)]
    fn find<const PAIRS: usize>(&mut self, lookup: QueryReader<S, PAIRS, 1>, batch: &[u64]) {
        let simd = self.simd;
        self.occupied.fill(0);
        for ((query, entries), occupied) in
            batch.iter().zip(&mut *self.entries).zip(&mut self.occupied)
        {
            [*entries] = lookup.entries_spared(query);
            *occupied = (simd.disjoint_words(*entries, *entries) ^ S::ALL_WORDS) as u8;
        }
    }

    /// Adds the hits that [`Self::find`] has found.
    fn add(&mut self, batch: &[u64], entry_groups: &[u16], table: &mut PairTable<S>) {
        let mut words = self.simd.run(
            #[inline(always)]
            || self.list_words(batch, table),
        );
        self.simd.run(
            #[inline(always)]
            || {
                let mut hits = 0;
                while words != 0 {
                    let words_with_more = self.list_cells(words, hits, entry_groups, table);
                    hits += words;
                    words = words_with_more;
                }
                table.add_to_cells(&self.cells[..hits], 1);
            },
        );
    }

    /// Fills `words` and `places`, and returns how many words hold a hit.
    #[inline(always)]
    fn list_words(&mut self, batch: &[u64], table: &PairTable<S>) -> usize {
        let (simd, words, places) = (self.simd, &mut *self.words, &mut *self.places);
        let mut len = 0;
        let sixty_fours = &self.occupied.as_chunks().0[..batch.len().div_ceil(64)];
        for (i, occupied) in sixty_fours.iter().enumerate() {
            for hitter in set_bits(nonzero_bytes(occupied)) {
                // Here and below, a remainder changes nothing, but spares a bounds check.
                let query = (64 * i + hitter) % BATCH;
                let occupied = u32::from(self.occupied[query]);
                let column = simd.splat(u64::from(table.locate(0, group_of(&batch[query]))) << 32);
                simd.append(places, len, simd.or(column, simd.load(&FIRST_LANES)), occupied);
                len = simd.append(words, len, self.entries[query], occupied);
            }
        }
        len
    }

    /// One round over the first `len` words. Lists the cell of each one's lowest hit, from
    /// `cells[at]` on. Keeps the words that have more hits for the next round, and returns how many
    /// those are.
    #[inline(always)]
    fn list_cells(
        &mut self,
        len: usize,
        at: usize,
        entry_groups: &[u16],
        table: &PairTable<S>,
    ) -> usize {
        let (words, places) = (&mut *self.words, &mut *self.places);
        let mut kept = 0;
        let entry_groups = &entry_groups[..S::BITS];
        for (i, cell) in self.cells[at..at + len].iter_mut().enumerate() {
            let (word, place) = (words[i], places[i]);
            let lane = (place as usize + word.trailing_zeros() as usize) % S::BITS;
            *cell = (place >> 32) as u32 + PairTable::<S>::row_offset(entry_groups[lane]);
            table.prefetch(*cell);
            // Always written, and kept only if it has another hit: that needs no branch.
            let others = word & word.wrapping_sub(1);
            (words[kept % BATCH_WORDS], places[kept % BATCH_WORDS]) = (others, place);
            kept += usize::from(others != 0);
        }
        kept
    }
}

/// Bit `i` of the result says whether byte `i` is not zero.
#[inline(always)]
fn nonzero_bytes(bytes: &[u8; 64]) -> u64 {
    const LOW_SEVENS: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    /// Multiplying by this brings the top bits of eight bytes together in the highest.
    const GATHER: u64 = 0x0002_0408_1020_4081;
    bytes.as_chunks().0.iter().rev().fold(0, |bits, &eight| {
        let eight = u64::from_le_bytes(eight);
        // Adding 0x7f carries into a byte's top bit if any of its low seven is set.
        let top_bits = (((eight & LOW_SEVENS) + LOW_SEVENS) | eight) & !LOW_SEVENS;
        (bits << 8) | (top_bits.wrapping_mul(GATHER) >> 56)
    })
}
