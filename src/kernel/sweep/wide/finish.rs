//! Finishing with a word for each slot.
//!
//! A batch is transposed, so that a word tells which of its placements leave a diagonal free. Each
//! column then gets two vectors, its *sides*, with the free squares of two groups of slots. One
//! group alone fills them with both orders of its rows, and so takes half the operations:
//!
//! ```text
//!          two groups                            one group
//! side 0   hubs of one     hubs of the other     hubs     spokes
//! side 1   spokes of one   spokes of the other   spokes   hubs
//! ```

use super::sums::Sums;
use crate::kernel::sweep::lattice::{MAX_LINES, bits};
use crate::kernel::sweep::schedule::Ending;
use crate::kernel::sweep::tools::Choices;
use crate::simd::{CACHE_LINE, Icelake, Simd, WideVector, prefetch_address, unroll};
use bytemuck::{cast, cast_slice};

/// The most batches that are counted together. A lane of a pool has eight placements in each, and
/// they count at most twice: 128 fits a byte.
const ROUND: usize = 8;

/// A word for each diagonal, and room to read the 16 that follow any of them.
type Diagonals = [WideVector; 10];

/// `free[batch][side][place of the column]`. The spare column keeps the sides from falling into the
/// same sets of the cache, and the spare batch proves that any ending is within bounds.
type Squares = [[[WideVector; MAX_LINES + 1]; 2]; ROUND + 1];

pub(super) struct Finisher {
    diagonals: Box<[Diagonals; ROUND]>,
    free: Box<Squares>,
}

/// Up to `ROUND` batches that have been transposed.
struct Round<'a> {
    simd: Icelake,
    diagonals: &'a [Diagonals; ROUND],
    free: &'a mut Squares,
    choices: Choices<'a>,
}

impl Finisher {
    pub(super) fn new() -> Self {
        Finisher { diagonals: bytemuck::zeroed_box(), free: bytemuck::zeroed_box() }
    }

    #[inline(always)]
    pub(super) fn finish<T: Sums>(
        &mut self,
        simd: Icelake,
        batches: &[[u64; 64]],
        choices: Choices,
        sums: &mut [T],
    ) {
        let (diagonals, free) = (&mut *self.diagonals, &mut *self.free);
        for batches in batches.chunks(ROUND) {
            for (diagonals, batch) in diagonals.iter_mut().zip(batches) {
                let planes = simd.byte_planes(batch);
                unroll!(k in [0, 1, 2, 3, 4, 5, 6, 7] {
                    diagonals[k] = simd.clear_bits(planes[k]);
                });
            }
            let round = Round { simd, diagonals, free, choices };
            match batches.len() {
                1 => round.add_all::<T, 1>(sums),
                2 => round.add_all::<T, 2>(sums),
                3 => round.add_all::<T, 3>(sums),
                4 => round.add_all::<T, 4>(sums),
                5 => round.add_all::<T, 5>(sums),
                6 => round.add_all::<T, 6>(sums),
                7 => round.add_all::<T, 7>(sums),
                _ => round.add_all::<T, ROUND>(sums),
            }
        }
    }
}

impl Round<'_> {
    #[inline(always)]
    fn add_all<T: Sums, const BATCHES: usize>(mut self, sums: &mut [T]) {
        let Choices { stem, groups, .. } = self.choices;
        let (pairs, odd) = groups[stem.groups.clone()].as_chunks::<2>();
        let mut sums = &mut sums[stem.groups.start..];
        for [a, b] in pairs {
            self.add::<T, BATCHES, 2>(cast([a.rows[0], b.rows[0], a.rows[1], b.rows[1]]), sums);
            sums = &mut sums[2..];
        }
        if let [group] = odd {
            let [hubs, spokes] = group.rows;
            self.add::<T, BATCHES, 1>(cast([hubs, spokes, spokes, hubs]), sums);
        }
    }

    /// `rows` has the row of each word of either side.
    #[inline(always)]
    fn add<T: Sums, const BATCHES: usize, const GROUPS: usize>(
        &mut self,
        rows: [WideVector; 2],
        sums: &mut [T],
    ) {
        self.find_free::<BATCHES>(rows);
        let (simd, gaps) = (self.simd, self.simd.gaps(rows));
        for ending in self.choices.endings {
            let counts = self.count::<T, BATCHES, GROUPS>(ending);
            let sums = &mut sums[ending.sums as usize..ending.sums as usize + GROUPS];
            // The next stems add to what follows.
            for line in 0..size_of_val(sums).div_ceil(CACHE_LINE) {
                let ahead = size_of::<[T; 2]>().max(CACHE_LINE) + line * CACHE_LINE;
                prefetch_address(sums.as_ptr().cast::<u8>().wrapping_add(ahead));
            }
            // The rows of an unused slot are no distance apart.
            T::add(simd, counts, simd.other_than(gaps, ending.gap), sums);
        }
    }

    #[inline(always)]
    fn find_free<const BATCHES: usize>(&mut self, rows: [WideVector; 2]) {
        let (simd, base) = (self.simd, self.simd.base());
        for (place, column) in (0..MAX_LINES).zip(bits(self.choices.columns)) {
            // Down a column, both diagonals go up one by one.
            let [falling, rising] = self.choices.lattice.diagonals(0, column);
            for (free, diagonals) in self.free[..BATCHES].iter_mut().zip(self.diagonals) {
                let words: &[u64] = cast_slice(diagonals);
                let by_row = [
                    base.and(base.load(&words[falling..]), base.load(&words[rising..])),
                    base.and(base.load(&words[falling + 8..]), base.load(&words[rising + 8..])),
                ];
                free[0][place] = simd.select(by_row, rows[0]);
                free[1][place] = simd.select(by_row, rows[1]);
            }
        }
    }

    #[inline(always)]
    fn count<T: Sums, const BATCHES: usize, const GROUPS: usize>(
        &self,
        ending: &Ending,
    ) -> WideVector {
        let words: &[u64] = cast_slice(self.free.as_flattened().as_flattened());
        let (c, d) = (&words[ending.words[0].into()..], &words[ending.words[1].into()..]);
        let (base, mut counts) = (self.simd.base(), self.simd.base().zero());
        for batch in 0..BATCHES {
            for side in 0..GROUPS {
                let start = |side: usize| (2 * batch + side) * (MAX_LINES + 1) * 8;
                let fits = base.and(base.load(&c[start(side)..]), base.load(&d[start(1 - side)..]));
                counts = base.add(counts, T::count(self.simd, fits));
            }
        }
        counts
    }
}
