//! Counting the ways to add the last three queens to the placements of a leaf's list.
//!
//! For each packet, each column gets three vectors: one for the top, the middle and the bottom row of
//! a slot. They have a word for each of eight slots, which tells which of the packet's placements leave
//! that square free. Three columns can take the three rows in six [orders](ORDERS), and each order is
//! an AND of three vectors, a count of bits and an addition:
//!
//! ```text
//!               left column   middle column   right column
//! top row            x              .               .
//! middle row         .              .               x          one of the six orders
//! bottom row         .              x               .
//! ```
//!
//! Each order has a sum of its own until the end, when the slots are dropped whose three queens would
//! attack each other. If each term is masked instead, the compiler joins all the additions into one
//! chain, and the whole sweep takes a third longer.
//!
//! The eight slots are two groups. A group that is left over takes two packets at once instead.

use super::layout::{ORDERS, Triples};
use super::list::{ASCENDING, WideDiagonals, WideList, free_squares, transpose};
use super::sums::WideSum;
use crate::bits::set_bits;
use crate::engine::sweep::loops::lattice::MAX_LINES;
use crate::engine::sweep::loops::schedule::LastColumns;
use crate::engine::sweep::loops::tools::Choices;
use crate::simd::{CACHE_LINE, VectorTotals, WideSimd, WideVector, prefetch_address, unroll};
use bytemuck::{Zeroable, cast};

/// The most vectors for one square that are counted together. Those of all squares then about fill
/// a first-level cache.
const ROUND: usize = 16;

/// Which placements leave one column free, in the top, the middle and the bottom row of each slot.
type WideSquares = [WideVector; 3];

#[derive(Zeroable)]
pub(super) struct ThreeFinisher {
    /// The transposed packets. A group that is left over needs twice a round of them.
    packets: [[WideDiagonals; 2]; 2 * ROUND],
    /// `free[place of the column][index in the round]`. The extra entry keeps the columns from
    /// competing for the same sets of the cache.
    free: [[WideSquares; ROUND + 1]; MAX_LINES],
}

impl ThreeFinisher {
    /// `triples` has an entry for the first of every two groups of a leaf.
    #[inline(always)]
    pub(super) fn finish(
        &mut self,
        simd: impl WideSimd,
        list: &WideList,
        choices: &Choices,
        triples: &[Triples],
        sums: &mut [VectorTotals],
    ) {
        let ([falling, rising], groups) = (list.packets(), choices.stem.groups.clone());
        for (falling, rising) in falling.chunks(2 * ROUND).zip(rising.chunks(2 * ROUND)) {
            let len = falling.len();
            transpose(simd, [falling, rising], &mut self.packets);
            if len % 2 == 1 {
                self.packets[len] = Zeroable::zeroed();
            }
            for first in groups.clone().step_by(2) {
                let (triples, sums) = (&triples[first], &mut sums[first..]);
                if first + 1 == groups.end {
                    self.find_free_for_one_group(simd, len.div_ceil(2), choices, triples);
                    self.count::<1>(simd, len.div_ceil(2), choices.endings, triples, sums);
                    continue;
                }
                for start in (0..len).step_by(ROUND) {
                    let len = (len - start).min(ROUND);
                    self.find_free_for_two_groups(simd, start, len, choices, triples);
                    self.count::<2>(simd, len, choices.endings, triples, sums);
                }
            }
        }
    }

    /// Fills in `free` for `len` packets from `start` on.
    #[inline(always)]
    fn find_free_for_two_groups(
        &mut self,
        simd: impl WideSimd,
        start: usize,
        len: usize,
        choices: &Choices,
        &Triples { rows, .. }: &Triples,
    ) {
        for (index, &packet) in (0..ROUND).zip(&self.packets[start..][..len]) {
            for (free, column) in self.free.iter_mut().zip(set_bits(choices.columns)) {
                let of_packet = free_in_column(simd, packet, choices, column);
                unroll!(row in [0, 1, 2] { free[index][row] = simd.select(of_packet, rows[row]) });
            }
        }
    }

    /// Fills in `free` for `len` pairs of packets, with one packet in each side of a vector.
    #[inline(always)]
    fn find_free_for_one_group(
        &mut self,
        simd: impl WideSimd,
        len: usize,
        choices: &Choices,
        &Triples { rows, .. }: &Triples,
    ) {
        for (index, &[first, second]) in self.packets.as_chunks().0[..len].iter().enumerate() {
            for (free, column) in self.free.iter_mut().zip(set_bits(choices.columns)) {
                let first = free_in_column(simd, first, choices, column);
                let second = free_in_column(simd, second, choices, column);
                unroll!(row in [0, 1, 2] {
                    free[index][row] = simd.select_from_two([first, second], rows[row]);
                });
            }
        }
    }

    /// Adds the first `len` entries of `free` to the sums of each ending, for one group or two.
    #[inline(always)]
    fn count<const GROUPS: usize>(
        &self,
        simd: impl WideSimd,
        len: usize,
        endings: &[LastColumns],
        triples: &Triples,
        sums: &mut [VectorTotals],
    ) {
        assert!((1..=ROUND).contains(&len));
        for ending in endings {
            let sums = &mut sums[ending.sums as usize..ending.sums as usize + GROUPS];
            // The next groups will add to the sums that follow these.
            prefetch_address(sums.as_ptr().cast::<u8>().wrapping_add(CACHE_LINE));
            let [left, middle, right] = [ending.left, ending.middle, ending.right]
                .map(|place| &self.free[usize::from(place) % MAX_LINES]);

            let mut counts = count_orders(simd, [left[0], middle[0], right[0]]);
            for index in 1..len {
                let more = count_orders(simd, [left[index], middle[index], right[index]]);
                unroll!(order in [0, 1, 2, 3, 4, 5] {
                    counts[order] = simd.add(counts[order], more[order]);
                });
            }
            let (safe, mut total) = (&triples.safe_slots[usize::from(ending.gaps)], simd.zero());
            unroll!(order in [0, 1, 2, 3, 4, 5] {
                total = simd.add_some(total, counts[order], safe[order]);
            });
            VectorTotals::add(simd, [total, simd.zero()], u8::MAX, sums);
        }
    }
}

/// For each chunk of a packet, which of its placements leave each of a column's 16 rows free.
#[inline(always)]
fn free_in_column(
    simd: impl WideSimd,
    [first, second]: [WideDiagonals; 2],
    choices: &Choices,
    column: usize,
) -> [WideVector; 2] {
    // A square's diagonals are those of the top of its column, plus its row.
    let [falling, rising] = choices.lattice.diagonals(0, column);
    let squares = [simd.raise(cast(ASCENDING), falling), simd.raise(cast(ASCENDING), rising)];
    [free_squares(simd, first, squares), free_squares(simd, second, squares)]
}

/// For each order and slot, how many placements leave its three squares free.
#[inline(always)]
fn count_orders(simd: impl WideSimd, [left, middle, right]: [WideSquares; 3]) -> [WideVector; 6] {
    let mut counts = [simd.zero(); 6];
    unroll!(order in [0, 1, 2, 3, 4, 5] {
        let [a, b, c] = ORDERS[order];
        counts[order] = simd.count_in_words(simd.and(simd.and(left[a], middle[b]), right[c]));
    });
    counts
}
