//! Counting the ways to add the last two queens to the placements of a leaf's list.
//!
//! A *chunk* of 32 placements is transposed, so that a half word tells which of them leave a diagonal
//! free. Each column then gets a vector with a word for each of eight slots, whose halves tell which
//! placements leave that column free in the slot's two rows, its *hub* and its *spoke*. With the
//! halves of the right column swapped, one AND and one popcount cover both ways to fill two columns:
//!
//! ```text
//!                slot 0              slot 1
//! left column    hub      spoke    | hub      spoke    | ...
//! right column   spoke    hub      | spoke    hub      | ...
//! ```
//!
//! So an ending costs three instructions for 32 placements and eight slots. Lists are only a few
//! hundred long, and would leave a vector of 512 placements half empty.
//!
//! The eight slots are two groups. A group that is left over takes two chunks at once instead.

use super::layout::{Pairs, WORDS};
use super::list::{WideDiagonals, WideList, free_squares, transpose};
use super::sums::WideSum;
use crate::bits::set_bits;
use crate::engine::sweep::loops::group::SLOTS;
use crate::engine::sweep::loops::lattice::MAX_LINES;
use crate::engine::sweep::loops::tools::Choices;
use crate::simd::{CACHE_LINE, SeatTotals, VectorTotals, WideSimd, WideVector, prefetch_address};
use bytemuck::{Zeroable, cast, cast_slice};

const CHUNK: usize = 32;
/// The most chunks that are counted together, which is as many as there are registers for.
///
/// A pool's counts are bytes. A seat has eight placements in every other chunk, and each counts at
/// most twice, so a round adds at most 128 to one.
const ROUND: usize = 16;

#[derive(Zeroable)]
pub(super) struct TwoFinisher {
    diagonals: [WideDiagonals; ROUND],
    /// `free[chunk][place of the column]` is the vector in the picture above. The extra column keeps
    /// the chunks from competing for the same sets of the cache. The extra chunks put any offset of
    /// eight bits within bounds, so that the compiler drops the checks.
    free: [[WideVector; MAX_LINES + 1]; ROUND + 2],
    /// The safe slots of the two groups, by the gap between two columns. It has an entry for any byte,
    /// again so that no bounds are checked.
    safe: [u8; 256],
}

/// Calls `add` with a length as its constant parameter, so that its loops are unrolled.
macro_rules! for_length {
    ($len:expr, [$($case:literal)*], $finisher:ident.add::<$T:ty, _, $groups:literal> $with:tt) => {
        match $len {
            $($case => $finisher.add::<$T, $case, $groups> $with,)*
            _ => unreachable!("a round has 1 to ROUND chunks"),
        }
    };
}

impl TwoFinisher {
    /// Counts the list of one seed.
    #[inline(always)]
    pub(super) fn finish(
        &mut self,
        simd: impl WideSimd,
        list: &WideList,
        choices: &Choices,
        groups: &[Pairs],
        sums: &mut [VectorTotals],
    ) {
        simd.run(
            #[inline(always)]
            move || {
                let [falling, rising] = list.packets();
                let mut chunks_left = list.len().div_ceil(CHUNK);
                for (falling, rising) in falling.chunks(ROUND / 2).zip(rising.chunks(ROUND / 2)) {
                    transpose(simd, [falling, rising], self.diagonals.as_chunks_mut().0);
                    self.add_round(simd, chunks_left.min(ROUND), choices, groups, sums);
                    chunks_left = chunks_left.saturating_sub(ROUND);
                }
            },
        )
    }

    /// Counts the list of a pool, once it is dealt. Each packet makes a chunk of seats 0 to 3, and a
    /// chunk of seats 4 to 7.
    #[inline(always)]
    pub(super) fn finish_pool(
        &mut self,
        simd: impl WideSimd,
        dealt: &[[u64; 2 * CHUNK]],
        choices: &Choices,
        groups: &[Pairs],
        sums: &mut [SeatTotals],
    ) {
        simd.run(
            #[inline(always)]
            move || {
                for packets in dealt.chunks(ROUND / 2) {
                    let pairs = self.diagonals.as_chunks_mut::<2>().0;
                    for (pair, packet) in pairs.iter_mut().zip(packets) {
                        for (diagonals, [low, high]) in pair.iter_mut().zip(simd.unzip(packet)) {
                            *diagonals = [simd.clear_bits_of_32(low), simd.clear_bits_of_32(high)];
                        }
                    }
                    self.add_round(simd, 2 * packets.len(), choices, groups, sums);
                }
            },
        )
    }

    /// Counts the transposed chunks for all the groups of the leaf.
    #[inline(always)]
    fn add_round<T: WideSum>(
        &mut self,
        simd: impl WideSimd,
        chunks: usize,
        choices: &Choices,
        groups: &[Pairs],
        sums: &mut [T],
    ) {
        let (twos, odd) = groups[choices.stem.groups.clone()].as_chunks::<2>();
        let mut sums = &mut sums[choices.stem.groups.start..];
        for [first, second] in twos {
            for_length!(
                chunks,
                [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16],
                self.add::<T, _, 2>(simd, [first, second], choices, sums)
            );
            sums = &mut sums[2..];
        }
        if let [group] = odd {
            for_length!(
                chunks.div_ceil(2),
                [1 2 3 4 5 6 7 8],
                self.add::<T, _, 1>(simd, [group, group], choices, sums)
            );
        }
    }

    /// Counts `LEN` vectors for each ending, and for one group or two.
    ///
    /// Columns go from left to right. Each one's vectors are saved for when it is on the left of an
    /// ending, and stay in registers for the endings that have it on the right.
    #[inline(always)]
    fn add<T: WideSum, const LEN: usize, const GROUPS: usize>(
        &mut self,
        simd: impl WideSimd,
        [first, second]: [&Pairs; 2],
        &Choices { lattice, columns, mut endings, .. }: &Choices,
        sums: &mut [T],
    ) {
        let rows = cast([first.rows, second.rows]);
        let safe = first.safe_slots | second.safe_slots << SLOTS;
        self.safe[..MAX_LINES].copy_from_slice(&safe.to_le_bytes());
        for (place, column) in (0..MAX_LINES).zip(set_bits(columns)) {
            // A square's diagonals are those of the top of its column, plus its row.
            let [falling, rising] = lattice.diagonals(0, column);
            let diagonals = [simd.raise(rows, falling), simd.raise(rows, rising)];
            let mut right = [rows; LEN];
            for (index, right) in right.iter_mut().enumerate() {
                self.free[index][place] = self.find_free::<GROUPS>(simd, index, diagonals);
                *right = simd.swap_halves(self.free[index][place]);
            }
            let words: &[u64] = cast_slice(self.free.as_flattened());
            while let [ending, later @ ..] = endings
                && usize::from(ending.right) == place
            {
                endings = later;
                let left = &words[usize::from(ending.left) % MAX_LINES * WORDS..];
                let mut counts = [simd.zero(); 2];
                for index in 0..LEN {
                    let left = simd.load(&left[index * (MAX_LINES + 1) * WORDS..]);
                    let count = T::count(simd, simd.and(left, right[index]));
                    counts[index % GROUPS] = simd.add(counts[index % GROUPS], count);
                }
                let sums = &mut sums[ending.sums as usize..ending.sums as usize + GROUPS];
                // The next groups will add to the sums that follow these.
                for line in 0..size_of_val(sums).div_ceil(CACHE_LINE) {
                    let ahead = size_of::<[T; 2]>().max(CACHE_LINE) + line * CACHE_LINE;
                    prefetch_address(sums.as_ptr().cast::<u8>().wrapping_add(ahead));
                }
                T::add(simd, counts, self.safe[usize::from(ending.gaps)], sums);
            }
        }
    }

    /// A column's vector, given the diagonals of its squares: for chunk `index` if there are two
    /// groups, and for chunks `2 * index` and `2 * index + 1` if there is one.
    #[inline(always)]
    fn find_free<const GROUPS: usize>(
        &self,
        simd: impl WideSimd,
        index: usize,
        [falling, rising]: [WideVector; 2],
    ) -> WideVector {
        if GROUPS == 2 {
            free_squares(simd, self.diagonals[index], [falling, rising])
        } else {
            let [a, b] = self.diagonals.as_chunks().0[index];
            let low = simd.select_from_two([a[0], b[0]], falling);
            simd.and(low, simd.select_from_two([a[1], b[1]], rising))
        }
    }
}
