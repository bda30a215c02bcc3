//! Finishing: counting the ways to add the last two queens to a leaf's list.
//!
//! The list is taken in *rounds* of up to four chunks. Each round is transposed, so that a vector
//! tells which placements of a chunk leave a diagonal free. Two of those give a square's vector.
//! Then each group and each ending costs 24 operations a chunk, and a dozen to add up the bytes.

use super::layout::{NarrowGroup, ROUND, SQUARE_BYTES, SQUARES_IN_COLUMN, VECTOR_BYTES};
use super::list::{Packets, first_diagonals};
use super::sums::NarrowSum;
use super::transpose::{Diagonals, transpose};
use crate::bits::set_bits;
use crate::engine::sweep::loops::lattice::MAX_LINES;
use crate::engine::sweep::loops::schedule::LastColumns;
use crate::engine::sweep::loops::tools::Choices;
use crate::simd::{Bitwise, CACHE_LINE, Sieve, prefetch_address, unroll};

/// The buffer of free squares, as `layout` draws it. Only half of its columns can be in use. The
/// others prove to the compiler that any 16-bit offset is within bounds, and are never touched.
type NarrowSquares<S> = [[[<S as Bitwise>::Vector; ROUND]; SQUARES_IN_COLUMN]; 2 * MAX_LINES];

pub(super) struct Finisher<S: Sieve> {
    falling: Box<Diagonals<S>>,
    rising: Box<Diagonals<S>>,
    free: Box<NarrowSquares<S>>,
}

impl<S: Sieve> Finisher<S> {
    pub(super) fn new() -> Self {
        Finisher {
            falling: bytemuck::zeroed_box(),
            rising: bytemuck::zeroed_box(),
            free: bytemuck::zeroed_box(),
        }
    }

    /// The list has whole chunks.
    #[inline(always)]
    pub(super) fn finish<T: NarrowSum>(
        &mut self,
        sieve: S,
        [falling, rising]: Packets,
        choices: &Choices,
        groups: &[NarrowGroup],
        sums: &mut [T],
    ) {
        let packets_in_round = T::ROUND * S::BITS_A_BYTE;
        for (falling, rising) in
            falling.chunks(packets_in_round).zip(rising.chunks(packets_in_round))
        {
            // `run` makes each step a function of its own, which so has all the registers.
            sieve.run(
                #[inline(always)]
                || match T::IS_POOLED {
                    true => self.transpose::<true>(sieve, [falling, rising]),
                    false => self.transpose::<false>(sieve, [falling, rising]),
                },
            );
            // Each number of chunks gets code of its own, with the loops over them unrolled.
            match falling.len() / S::BITS_A_BYTE {
                1 => self.count_round::<T, 1>(sieve, choices, groups, sums),
                2 => self.count_round::<T, 2>(sieve, choices, groups, sums),
                4 if T::ROUND == 4 => self.count_round::<T, 4>(sieve, choices, groups, sums),
                _ => self.count_round::<T, 3>(sieve, choices, groups, sums),
            }
        }
    }

    #[inline(always)]
    fn transpose<const IN_ORDER: bool>(&mut self, sieve: S, [falling, rising]: Packets) {
        let chunks = falling.chunks_exact(S::BITS_A_BYTE).zip(rising.chunks_exact(S::BITS_A_BYTE));
        for (chunk, (falling, rising)) in (0..ROUND).zip(chunks) {
            transpose::<S, IN_ORDER, true>(sieve, falling, &mut self.falling, chunk);
            transpose::<S, IN_ORDER, false>(sieve, rising, &mut self.rising, chunk);
        }
    }

    #[inline(always)]
    fn count_round<T: NarrowSum, const CHUNKS: usize>(
        &mut self,
        sieve: S,
        choices: &Choices,
        groups: &[NarrowGroup],
        sums: &mut [T],
    ) {
        sieve.run(
            #[inline(always)]
            || self.find_free_squares::<CHUNKS>(sieve, choices),
        );
        let (free, endings) = (&*self.free, choices.endings);
        for index in choices.stem.groups.clone() {
            let (group, sums) = (&groups[index], &mut sums[index..]);
            if group.hubs[0] == group.hubs[1] {
                sieve.run(
                    #[inline(always)]
                    move || count_group::<S, T, CHUNKS, 1>(sieve, free, group, endings, sums),
                );
            } else {
                sieve.run(
                    #[inline(always)]
                    move || count_group::<S, T, CHUNKS, 2>(sieve, free, group, endings, sums),
                );
            }
        }
    }

    #[inline(always)]
    fn find_free_squares<const CHUNKS: usize>(
        &mut self,
        sieve: S,
        &Choices { lattice, stem, columns, .. }: &Choices,
    ) {
        let (all_falling, all_rising, free) = (&*self.falling, &*self.rising, &mut *self.free);
        for row in set_bits(stem.last_rows) {
            let [first_falling, first_rising] = first_diagonals(lattice, row);
            let falling = &all_falling[first_falling..][..MAX_LINES];
            let rising = &all_rising[first_rising..][..MAX_LINES];
            for (free, column) in free.iter_mut().zip(set_bits(columns)) {
                for chunk in 0..CHUNKS {
                    free[row][chunk] = sieve.and(falling[column][chunk], rising[column][chunk]);
                }
            }
        }
    }
}

/// Adds one group's counts to the sums of each ending. The group has `HUBS` different hubs.
#[inline(always)]
fn count_group<S: Sieve, T: NarrowSum, const CHUNKS: usize, const HUBS: usize>(
    sieve: S,
    free: &NarrowSquares<S>,
    group: &NarrowGroup,
    endings: &[LastColumns],
    sums: &mut [T],
) {
    const COLUMN_BYTES: u16 = (SQUARES_IN_COLUMN * SQUARE_BYTES) as u16;
    const REACH: usize = u16::MAX as usize + SQUARE_BYTES;
    let free = bytemuck::bytes_of(free);
    let from_row = |row: u8| &free[usize::from(row) % MAX_LINES * SQUARE_BYTES..][..REACH];
    let (hubs, spokes) = (group.hubs.map(from_row), group.spokes.map(from_row));
    let offset = |place: u8| usize::from(u16::from(place).wrapping_mul(COLUMN_BYTES));
    for ending in endings {
        let [left, right] = [ending.left, ending.right].map(offset);
        let mut counts = [sieve.zero(); 4];
        for chunk in 0..CHUNKS {
            let square = |row: &[u8], column: usize| -> S::Vector {
                bytemuck::pod_read_unaligned(&row[column + chunk * VECTOR_BYTES..][..VECTOR_BYTES])
            };
            unroll!(slot in [0, 1, 2, 3] {
                let (hub, spoke) = (hubs[slot / 2 % HUBS], spokes[slot]);
                let straight = sieve.and(square(hub, left), square(spoke, right));
                let crossed = sieve.and(square(hub, right), square(spoke, left));
                let both = sieve.add(sieve.count_in_bytes(straight), sieve.count_in_bytes(crossed));
                counts[slot] = sieve.add(counts[slot], both);
            });
        }
        let sum = &mut sums[ending.sums as usize];
        // The groups of the next leaves add to the next cache line.
        prefetch_address(std::ptr::from_ref(sum).cast::<u8>().wrapping_add(CACHE_LINE));
        sum.add(sieve, counts, group, usize::from(ending.gaps) % MAX_LINES);
    }
}
