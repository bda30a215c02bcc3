//! Sifting by byte permutations.
//!
//! A list is turned into byte planes once. Two tests then find the survivors of a batch, and one
//! permutation of each plane fetches a byte of 16 of them:
//!
//! ```text
//! survivors   0 0 0 0 1 0 0 1 0 1 ...
//! places      4 7 9 ...
//! spread      4 4 4 4 7 7 7 7 9 9 ...
//! plane       0 1 2 3 0 1 2 3 0 1 ...     and planes 4 to 7 for the upper halves of the words
//! ```

use crate::kernel::sweep::lattice::bits;
use crate::kernel::sweep::queue::{AHEAD, Overfull, Queues, SLACK, STEP};
use crate::kernel::sweep::tools::NextSquares;
use crate::simd::{BytePlanes, Icelake, prefetch_two_lines};

#[derive(Default)]
pub(super) struct Sifter {
    planes: Vec<BytePlanes>,
}

impl Sifter {
    #[inline(always)]
    pub(super) fn sift(
        &mut self,
        simd: Icelake,
        batches: &[[u64; 64]],
        NextSquares { lattice, children, columns }: NextSquares,
        queues: &mut Queues,
    ) -> Result<(), Overfull> {
        if self.planes.len() < batches.len() {
            self.planes.resize(batches.len(), bytemuck::Zeroable::zeroed());
        }
        let planes = &mut self.planes[..batches.len()];
        for (planes, batch) in planes.iter_mut().zip(batches) {
            *planes = simd.byte_planes(batch);
        }
        for child in children {
            for column in bits(columns) {
                let diagonals = lattice.diagonals(child.row, column);
                queues[column].make_run(
                    #[inline(always)]
                    |room| send(simd, planes, diagonals, room),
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
    list: &[BytePlanes],
    diagonals: [usize; 2],
    room: &mut [u64],
) -> Option<usize> {
    let mut sent = 0u32;
    room.get(..STEP)?;
    for planes in list {
        let survivors = simd.both_clear(planes, diagonals);
        let room = room.get_mut(sent as usize..sent as usize + SLACK)?.first_chunk_mut()?;
        prefetch_two_lines(room.as_ptr().wrapping_add(AHEAD));
        simd.pick(planes, survivors, room);
        sent += survivors.count_ones();
    }
    Some(sent as usize)
}
