//! Sifting by permutations.
//!
//! A list is transposed once, so that a word tells which placements of a batch leave a diagonal
//! free. Two such words give the survivors, long before the vectors that move them are due. Their
//! places are packed, and four permutations fetch both halves of 16 of them:
//!
//! ```text
//! survivors   0 0 0 0 1 0 0 1 0 1 ...
//! places      4 7 9 ...
//! ```

use super::list::{BATCH, Halves, List};
use crate::kernel::sweep::lattice::bits;
use crate::kernel::sweep::queue::{AHEAD, Overfull, Queues, SLACK, STEP};
use crate::kernel::sweep::stems::Stem;
use crate::kernel::sweep::tools::Choices;
use crate::simd::{Icelake, WideVector, prefetch_address, unroll};
use bytemuck::{Zeroable, cast_slice};

/// A word for each diagonal. The spare vector keeps batches out of the same sets of the cache.
type Diagonals = [WideVector; 9];

#[derive(Default)]
pub(super) struct Sifter {
    free: Vec<Diagonals>,
}

impl Sifter {
    #[inline(always)]
    pub(super) fn sift(
        &mut self,
        simd: Icelake,
        list: &List,
        &Choices { lattice, columns, .. }: &Choices,
        children: &[Stem],
        queues: &mut Queues,
    ) -> Result<(), Overfull> {
        let batches = list.batches();
        if self.free.len() < batches[0].len() {
            self.free.resize(batches[0].len(), Zeroable::zeroed());
        }
        let free = &mut self.free[..batches[0].len()];
        for (batch, free) in free.iter_mut().enumerate() {
            unroll!(half in [0, 1] {
                free[4 * half..][..4].copy_from_slice(&simd.clear_bits_of_64(batches[half][batch]));
            });
        }
        for child in children {
            for column in bits(columns) {
                let diagonals = lattice.diagonals(child.row, column);
                queues[column].make_split_run(
                    #[inline(always)]
                    |room| send(simd, batches, free, diagonals, room),
                )?;
            }
        }
        Ok(())
    }
}

/// Writes the placements that leave both diagonals free. Returns how many, if there is room.
#[inline(always)]
fn send(
    simd: Icelake,
    [low, high]: [&[Halves]; 2],
    free: &[Diagonals],
    [falling, rising]: [usize; 2],
    [low_room, high_room]: [&mut [u32]; 2],
) -> Option<usize> {
    let (last, mut sent) = (low_room.len().min(high_room.len()).checked_sub(SLACK)?, 0);
    for ((free, low), high) in free.iter().zip(low).zip(high) {
        let free: &[u64] = cast_slice(free);
        let survivors = free[falling] & free[rising];
        if sent > last {
            return None;
        }
        let rooms = [&mut low_room[sent..][..BATCH], &mut high_room[sent..][..BATCH]];
        let (mut places, count) = (simd.places_of(survivors), survivors.count_ones() as usize);
        for start in [0, STEP, 2 * STEP, 3 * STEP] {
            unroll!(half in [0, 1] {
                let room = &mut rooms[half][start..][..STEP];
                prefetch_address(room.as_ptr().wrapping_add(AHEAD).cast());
                room.copy_from_slice(&simd.pick([low, high][half], places));
            });
            if count <= start + STEP {
                break;
            }
            places = simd.later_places(places);
        }
        sent += count;
    }
    Some(sent)
}
