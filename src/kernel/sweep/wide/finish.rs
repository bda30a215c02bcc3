//! Finishing with a word for each slot.
//!
//! A *chunk* of 32 placements is transposed, so that half a word tells which of them leave a
//! diagonal free. Each column then gets a vector with the free squares of eight slots. Swapping the
//! halves of its words pairs hubs with spokes, and one count covers both orders of two columns:
//!
//! ```text
//! left column    hub 0    spoke 0  | hub 1    spoke 1  | ...
//! right column   spoke 0  hub 0    | spoke 1  hub 1    | ...
//! ```
//!
//! The eight slots are two groups. One group alone takes two chunks at once instead.

use super::list::List;
use super::sums::Sum;
use crate::kernel::sweep::lattice::{MAX_LINES, bits};
use crate::kernel::sweep::stems::Group;
use crate::kernel::sweep::tools::Choices;
use crate::simd::{CACHE_LINE, Icelake, LaneTotals, Simd, Totals, WideVector, prefetch_address};
use bytemuck::{Zeroable, cast, cast_slice};

const CHUNK: usize = 32;
/// The most chunks that are counted together, which is as many as there are registers for. A lane
/// of a pool has eight placements in every other one, and they count at most twice: 128 fits a byte.
const ROUND: usize = 16;

/// For a chunk's falling diagonals and its rising ones, half a word each.
type Diagonals = [[WideVector; 2]; 2];

#[derive(Zeroable)]
pub(super) struct Finisher {
    diagonals: [Diagonals; ROUND],
    /// `free[chunk][place of the column]`. The spare column keeps the chunks from falling into the
    /// same sets of the cache, and the spare chunks prove that any ending is within bounds.
    free: [[WideVector; MAX_LINES + 1]; ROUND + 2],
    /// The slots that do not clash, by the gap between two columns. Any byte is within bounds.
    safe: [u8; 256],
}

/// Calls a method for the number of vectors that it is to count, so that its loops are unrolled.
macro_rules! for_length {
    ($len:expr, [$($case:literal)*], $finisher:ident.add::<$T:ty, _, $groups:literal> $with:tt) => {
        match $len {
            $($case => $finisher.add::<$T, $case, $groups> $with,)*
            _ => unreachable!("a round has 1 to ROUND chunks"),
        }
    };
}

impl Finisher {
    #[inline(always)]
    pub(super) fn finish(
        &mut self,
        simd: Icelake,
        list: &List,
        choices: &Choices,
        sums: &mut [Totals],
    ) {
        simd.compile(
            #[inline(always)]
            move || {
                let [low, high] = list.batches();
                let (low, high): (&[[WideVector; 2]], &[_]) = (cast_slice(low), cast_slice(high));
                let mut left = list.len().div_ceil(CHUNK);
                for (low, high) in low.chunks(ROUND).zip(high.chunks(ROUND)) {
                    for ((diagonals, &low), &high) in self.diagonals.iter_mut().zip(low).zip(high) {
                        *diagonals = [simd.clear_bits_of_32(low), simd.clear_bits_of_32(high)];
                    }
                    self.add_round(simd, left.min(ROUND), choices, sums);
                    left = left.saturating_sub(ROUND);
                }
            },
        )
    }

    /// Each batch makes a chunk of its first four lanes, and one of the others.
    #[inline(always)]
    pub(super) fn finish_pool(
        &mut self,
        simd: Icelake,
        dealt: &[[u64; 2 * CHUNK]],
        choices: &Choices,
        sums: &mut [LaneTotals],
    ) {
        simd.compile(
            #[inline(always)]
            move || {
                for batches in dealt.chunks(ROUND / 2) {
                    let pairs = self.diagonals.as_chunks_mut::<2>().0;
                    for (pair, batch) in pairs.iter_mut().zip(batches) {
                        for (diagonals, [low, high]) in pair.iter_mut().zip(simd.unzip(batch)) {
                            *diagonals = [simd.clear_bits_of_32(low), simd.clear_bits_of_32(high)];
                        }
                    }
                    self.add_round(simd, 2 * batches.len(), choices, sums);
                }
            },
        )
    }

    #[inline(always)]
    fn add_round<T: Sum>(&mut self, simd: Icelake, chunks: usize, at: &Choices, sums: &mut [T]) {
        let (pairs, odd) = at.groups[at.stem.groups.clone()].as_chunks::<2>();
        let mut sums = &mut sums[at.stem.groups.start..];
        for [first, second] in pairs {
            for_length!(
                chunks,
                [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16],
                self.add::<T, _, 2>(simd, [first, second], at, sums)
            );
            sums = &mut sums[2..];
        }
        if let [group] = odd {
            for_length!(
                chunks.div_ceil(2),
                [1 2 3 4 5 6 7 8],
                self.add::<T, _, 1>(simd, [group, group], at, sums)
            );
        }
    }

    /// The vectors of each column stay in registers for the endings that have it on the right.
    #[inline(always)]
    fn add<T: Sum, const LEN: usize, const GROUPS: usize>(
        &mut self,
        simd: Icelake,
        [first, second]: [&Group; 2],
        &Choices { lattice, columns, mut endings, by_right, .. }: &Choices,
        sums: &mut [T],
    ) {
        let (base, rows) = (simd.base(), cast([first.rows, second.rows]));
        let safe = first.safe_bits | second.safe_bits << 4;
        self.safe[..MAX_LINES].copy_from_slice(&safe.to_le_bytes());
        for ((place, column), &len) in (0..MAX_LINES).zip(bits(columns)).zip(by_right) {
            // Down a column, both diagonals go up one by one.
            let [falling, rising] = lattice.diagonals(0, column);
            let diagonals = [simd.raise(rows, falling), simd.raise(rows, rising)];
            let mut right = [rows; LEN];
            for (index, right) in right.iter_mut().enumerate() {
                self.free[index][place] = self.find_free::<GROUPS>(simd, index, diagonals);
                *right = simd.swap_halves(self.free[index][place]);
            }
            let words: &[u64] = cast_slice(self.free.as_flattened());
            let of_column;
            (of_column, endings) = endings.split_at(len.into());
            for ending in of_column {
                let (left, mut counts) = (&words[ending.left_word.into()..], [base.zero(); 2]);
                for index in 0..LEN {
                    let left = base.load(&left[index * (MAX_LINES + 1) * 8..]);
                    let count = T::count(simd, base.and(left, right[index]));
                    counts[index % GROUPS] = base.add(counts[index % GROUPS], count);
                }
                let sums = &mut sums[ending.sums as usize..ending.sums as usize + GROUPS];
                // The next stems add to what follows.
                for line in 0..size_of_val(sums).div_ceil(CACHE_LINE) {
                    let ahead = size_of::<[T; 2]>().max(CACHE_LINE) + line * CACHE_LINE;
                    prefetch_address(sums.as_ptr().cast::<u8>().wrapping_add(ahead));
                }
                T::add(simd, counts, self.safe[usize::from(ending.gap)], sums);
            }
        }
    }

    #[inline(always)]
    fn find_free<const GROUPS: usize>(
        &self,
        simd: Icelake,
        index: usize,
        [falling, rising]: [WideVector; 2],
    ) -> WideVector {
        if GROUPS == 2 {
            let [low, high] = self.diagonals[index];
            simd.base().and(simd.select(low, falling), simd.select(high, rising))
        } else {
            let [a, b] = self.diagonals.as_chunks().0[index];
            let low = simd.select_from_two([a[0], b[0]], falling);
            simd.base().and(low, simd.select_from_two([a[1], b[1]], rising))
        }
    }
}
