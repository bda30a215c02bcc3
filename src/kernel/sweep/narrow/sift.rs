//! Sifting: sending on the placements of a list that leave a square free.
//!
//! About one in seven does. So the list is turned into byte planes once, where a few operations
//! test a *batch* of 64 placements, and only the survivors are then touched as words:
//!
//! ```text
//! plane of the falling diagonal   1 0 1 1 0 0 1 0 ...
//! plane of the rising diagonal    0 1 1 0 0 1 1 0 ...
//! survivors                       0 0 0 0 1 0 0 1 ...
//! ```

use super::list::List;
use super::lookahead::Lookahead;
use crate::kernel::sweep::lattice::{Lattice, MAX_LINES, bits};
use crate::kernel::sweep::queue::{AHEAD, Overfull, Queue, Queues};
use crate::kernel::sweep::stems::Stem;
use crate::kernel::sweep::tools::Choices;
use crate::simd::{BitPlane, Sieve, prefetch_address, unroll};

/// Batches that are sifted for every column before the next are read. They fit a first-level cache.
const SPAN: usize = 12;

/// The eight byte planes of a batch.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Planes([[u8; 64]; 8]);

/// The placements of a span that leave one square free.
#[derive(Clone, Copy, Default)]
struct Survivors {
    batches: [u64; SPAN],
    len: usize,
}

pub(super) struct Sifter {
    planes: Vec<Planes>,
    /// By column. All are found before any is moved, so that branches on them are settled early.
    survivors: [Survivors; MAX_LINES],
}

impl Sifter {
    pub(super) fn new() -> Self {
        Sifter { planes: Vec::new(), survivors: Default::default() }
    }

    pub(super) fn sift<S: Sieve>(
        &mut self,
        sieve: S,
        list: &mut List,
        (&Choices { lattice, columns, .. }, children): (&Choices, &[Stem]),
        queues: &mut Queues,
        ahead: &mut Lookahead,
    ) -> Result<(), Overfull> {
        sieve.run(
            #[inline(always)]
            || self.split(sieve, list),
        );
        for child in children {
            for (span, planes) in self.planes[..list.len().div_ceil(64)].chunks(SPAN).enumerate() {
                let survivors = &mut self.survivors;
                sieve.run(
                    #[inline(always)]
                    || find(sieve, planes, (lattice, child.row, columns), survivors),
                );
                let placements = list.words_from(span * SPAN * 64);
                sieve.run(
                    #[inline(always)]
                    || {
                        for column in bits(columns) {
                            ahead.take(planes.len().div_ceil(2)).fetch_all();
                            send(
                                placements,
                                &survivors[column],
                                planes.len(),
                                &mut queues[column],
                            )?;
                        }
                        Ok(())
                    },
                )?;
            }
            for column in bits(columns) {
                queues[column].end_run()?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn split<S: Sieve>(&mut self, sieve: S, list: &mut List) {
        let batches = list.batches();
        if self.planes.len() < batches.len() {
            self.planes.resize(batches.len(), Planes([[0; _]; _]));
        }
        for (planes, halves) in self.planes.iter_mut().zip(batches) {
            for (half, placements) in halves.as_chunks().0.iter().enumerate() {
                let vectors = sieve.byte_planes(placements);
                unroll!(k in [0, 1, 2, 3, 4, 5, 6, 7] {
                    planes.0[k][32 * half..][..32].copy_from_slice(bytemuck::bytes_of(&vectors[k]));
                });
            }
        }
    }
}

/// Finds the survivors of a span for each column of a row.
#[inline(always)]
fn find<S: Sieve>(
    sieve: S,
    span: &[Planes],
    (lattice, row, columns): (Lattice, usize, u16),
    survivors: &mut [Survivors; MAX_LINES],
) {
    for column in bits(columns) {
        let ([falling, rising], mut len) = (lattice.diagonals(row, column), 0);
        for (free, planes) in survivors[column].batches.iter_mut().zip(span) {
            let plane = |bit: usize| BitPlane { bytes: &planes.0[bit / 8], bit: (bit % 8) as u32 };
            *free = sieve.both_clear([plane(falling), plane(rising)]);
            len += free.count_ones() as usize;
        }
        survivors[column].len = len;
    }
}

/// Appends the survivors to a queue. A loop that ended with each batch's last survivor would be
/// mispredicted every time, so each batch takes as many steps as most of them need.
#[inline(always)]
fn send(
    placements: &[u64],
    survivors: &Survivors,
    batches: usize,
    queue: &mut Queue,
) -> Result<(), Overfull> {
    let (room, len, survivors) =
        (queue.extend(survivors.len)?, survivors.len, &survivors.batches[..batches]);
    if 2 * len <= 5 * batches {
        pick::<4>(placements, survivors, room);
    } else if len <= 6 * batches {
        pick::<8>(placements, survivors, room);
    } else if len <= 10 * batches {
        pick::<12>(placements, survivors, room);
    } else {
        pick::<16>(placements, survivors, room);
    }
    Ok(())
}

#[inline(always)]
fn pick<const STEPS: usize>(placements: &[u64], survivors: &[u64], mut room: &mut [u64]) {
    // An empty word's lowest bit is 64, which is why a batch is one placement longer.
    for (batch, mut left) in
        placements.array_windows::<65>().step_by(64).zip(survivors.iter().copied())
    {
        let len = left.count_ones() as usize;
        let mut take = |slots: &mut [u64]| {
            for slot in slots {
                *slot = batch[left.trailing_zeros() as usize];
                left &= left.wrapping_sub(1);
            }
        };
        prefetch_address(room.as_ptr().wrapping_add(AHEAD).cast());
        if STEPS > 8 {
            prefetch_address(room.as_ptr().wrapping_add(AHEAD + 8).cast());
        }
        take(&mut room[..STEPS]);
        let mut taken = STEPS;
        while taken < len {
            take(&mut room[taken..taken + 4]);
            taken += 4;
        }
        room = &mut room[len..];
    }
}
