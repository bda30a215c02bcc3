//! Finishing with a vector for each square. The list is transposed, so that the vector tells which
//! of a *chunk* of placements leave that square free.

use super::lookahead::Lookahead;
use super::sums::Sum;
use crate::kernel::sweep::lattice::{MAX_LINES, bits};
use crate::kernel::sweep::tools::Choices;
use crate::simd::{CACHE_LINE, Sieve, Simd, prefetch_address, unroll};

/// The most chunks that are counted together. Their squares fit a first-level cache.
const ROUND: usize = 4;

/// For each diagonal, the placements of a chunk that leave it free.
type Diagonals<S> = [<S as Simd>::Vector; 64];

/// The same for squares: `free[column][row][chunk]`, by places among the columns and rows that are left.
/// The spare row keeps the columns from falling into the same sets of the cache.
type Squares<S, const CHUNKS: usize> = [[[<S as Simd>::Vector; CHUNKS]; MAX_LINES + 1]; MAX_LINES];

pub(super) struct Finisher<S: Sieve> {
    diagonals: Box<[Diagonals<S>; ROUND]>,
    free: Box<Squares<S, ROUND>>,
}

impl<S: Sieve> Finisher<S> {
    pub(super) const CHUNK: usize = 32 * S::BITS_A_BYTE;

    pub(super) fn new() -> Self {
        Finisher { diagonals: bytemuck::zeroed_box(), free: bytemuck::zeroed_box() }
    }

    /// `placements` is padded to whole chunks.
    #[inline(always)]
    pub(super) fn finish<T: Sum>(
        &mut self,
        sieve: S,
        placements: &[[u64; 32]],
        choices: &Choices,
        sums: &mut [T],
        ahead: &mut Lookahead,
    ) {
        for round in placements.chunks(T::ROUND * S::BITS_A_BYTE) {
            match round.len() / S::BITS_A_BYTE {
                1 => self.round::<T, 1>(sieve, round, choices, sums, ahead),
                2 => self.round::<T, 2>(sieve, round, choices, sums, ahead),
                4 if T::ROUND == 4 => self.round::<T, 4>(sieve, round, choices, sums, ahead),
                _ => self.round::<T, 3>(sieve, round, choices, sums, ahead),
            }
        }
    }

    fn find_free<const CHUNKS: usize>(
        &mut self,
        sieve: S,
        placements: &[[u64; 32]],
        choices: &Choices,
    ) -> &Squares<S, CHUNKS> {
        for (diagonals, placements) in
            self.diagonals.iter_mut().zip(placements.chunks_exact(S::BITS_A_BYTE))
        {
            transpose(sieve, placements, diagonals);
        }
        let free = bytemuck::bytes_of_mut(&mut *self.free);
        let free = bytemuck::from_bytes_mut(&mut free[..size_of::<Squares<S, CHUNKS>>()]);
        sieve.run(
            #[inline(always)]
            || find_free_squares::<S, CHUNKS>(sieve, &self.diagonals, choices, free),
        );
        free
    }

    // Each step is compiled by itself, and so has all the registers.
    #[inline(always)]
    fn round<T: Sum, const CHUNKS: usize>(
        &mut self,
        sieve: S,
        placements: &[[u64; 32]],
        choices: &Choices,
        sums: &mut [T],
        ahead: &mut Lookahead,
    ) {
        let free = self.find_free::<CHUNKS>(sieve, placements, choices);
        for group in choices.stem.groups.clone() {
            let [first, second] = choices.groups[group].hubs;
            if first == second {
                sieve.run(
                    #[inline(always)]
                    || count::<S, T, CHUNKS, 1>(sieve, free, choices, group, sums, ahead),
                );
            } else {
                sieve.run(
                    #[inline(always)]
                    || count::<S, T, CHUNKS, 2>(sieve, free, choices, group, sums, ahead),
                );
            }
        }
    }
}

/// Fills in the diagonals of one chunk. Its placements keep their places among the bytes of a vector.
fn transpose<S: Sieve>(sieve: S, placements: &[[u64; 32]], diagonals: &mut Diagonals<S>) {
    sieve.run(
        #[inline(always)]
        || transpose_bits(sieve, placements, diagonals),
    );
}

#[inline(always)]
fn transpose_bits<S: Sieve>(sieve: S, placements: &[[u64; 32]], diagonals: &mut Diagonals<S>) {
    let bytes = diagonals.as_chunks_mut::<8>().0;
    for (group, placements) in placements[..S::BITS_A_BYTE].iter().enumerate() {
        let planes = sieve.byte_planes(placements);
        unroll!(k in [0, 1, 2, 3, 4, 5, 6, 7] {
            bytes[k][group] = planes[k];
        });
    }
    for byte in bytes {
        let mut v = *byte;
        let swap = |v: &mut [S::Vector; 8], i: usize, by: usize, mask: u64| {
            [v[i], v[i + by]] = sieve.swap_bits([v[i], v[i + by]], by as u32, mask);
        };
        let (ones, twos, nibbles) = (u64::MAX / 3, u64::MAX / 5, u64::MAX / 17);
        unroll!(i in [0, 2] { swap(&mut v, i, 1, ones) });
        unroll!(i in [0, 1] { swap(&mut v, i, 2, twos) });
        if S::BITS_A_BYTE == 4 {
            unroll!(i in [0, 1, 2, 3] {
                byte[i] = sieve.not_and(v[i], sieve.splat(nibbles));
                byte[i + 4] = sieve.not_and(sieve.shift_right(v[i], 4), sieve.splat(nibbles));
            });
        } else {
            unroll!(i in [4, 6] { swap(&mut v, i, 1, ones) });
            unroll!(i in [4, 5] { swap(&mut v, i, 2, twos) });
            unroll!(i in [0, 1, 2, 3] { swap(&mut v, i, 4, nibbles) });
            unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
                byte[i] = sieve.xor(v[i], sieve.splat(u64::MAX));
            });
        }
    }
}

#[inline(always)]
fn find_free_squares<S: Sieve, const CHUNKS: usize>(
    sieve: S,
    diagonals: &[Diagonals<S>; ROUND],
    &Choices { lattice, stem, columns, .. }: &Choices,
    free: &mut Squares<S, CHUNKS>,
) {
    for (place, row) in (0..MAX_LINES).zip(bits(stem.last_rows)) {
        for (free, column) in free.iter_mut().zip(bits(columns)) {
            let [falling, rising] = lattice.diagonals(row, column);
            for chunk in 0..CHUNKS {
                free[place][chunk] = sieve.and(diagonals[chunk][falling], diagonals[chunk][rising]);
            }
        }
    }
}

#[inline(always)]
fn count<S: Sieve, T: Sum, const CHUNKS: usize, const HUBS: usize>(
    sieve: S,
    free: &Squares<S, CHUNKS>,
    &Choices { groups, endings, .. }: &Choices,
    group: usize,
    sums: &mut [T],
    ahead: &mut Lookahead,
) {
    let (sums, group) = (&mut sums[group..], &groups[group]);
    let place = |place: u8| usize::from(place) % MAX_LINES;
    let (hubs, spokes) = (group.hubs.map(place), group.spokes.map(place));
    let mut errands = ahead.take(endings.len());
    for ending in endings {
        errands.fetch();
        let [c, d] = ending.places.map(|column| &free[place(column)]);
        let mut counts = [sieve.zero(); 4];
        for chunk in 0..CHUNKS {
            unroll!(slot in [0, 1, 2, 3] {
                let (a, b) = (hubs[slot / 2 % HUBS], spokes[slot]);
                let straight = sieve.count_in_bytes(sieve.and(c[a][chunk], d[b][chunk]));
                let crossed = sieve.count_in_bytes(sieve.and(d[a][chunk], c[b][chunk]));
                counts[slot] = sieve.add(counts[slot], sieve.add(straight, crossed));
            });
        }
        let sum = &mut sums[ending.sums as usize];
        // The next stems add to the next line.
        prefetch_address(std::ptr::from_ref(sum).cast::<u8>().wrapping_add(CACHE_LINE));
        sum.add(sieve, counts, group, usize::from(ending.gap) % MAX_LINES);
    }
}
