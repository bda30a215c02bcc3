//! Sifting: for each next square, sending on the placements of a list that leave it free.
//!
//! The list is transposed once. For a row, a few instructions then give each packet's *survivors*
//! in all sixteen columns, and where in the queues they will go. For each column the survivors'
//! places are packed into the front of a vector, and four permutations fetch both halves of 16:
//!
//! ```text
//! survivors   0 0 0 0 1 0 0 1 0 1 ...
//! places      4 7 9 ...
//! sent        f4 f7 f9 ...  and  r4 r7 r9 ...
//! ```
//!
//! About one placement in seven survives, so most packets need just one such step for a square. A
//! branch on that would often be mispredicted, so the squares that need more are listed, and are
//! done in a loop of their own.

use super::list::{ASCENDING, Halves, WideDiagonals, WideList, free_squares, transpose};
use crate::bits::set_bits;
use crate::engine::sweep::loops::lattice::MAX_LINES;
use crate::engine::sweep::loops::queue::{AHEAD, Overfull, Positions, Queues, STEP};
use crate::engine::sweep::loops::stems::Stem;
use crate::engine::sweep::loops::tools::Choices;
use crate::simd::{WideSimd, WideVector, prefetch_address, unroll};
use bytemuck::{Zeroable, cast};

/// What one packet sends through each square of a row.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Shipment {
    /// A bit for each placement that leaves the square free.
    survivors: [u64; MAX_LINES],
    /// Where the first of them goes.
    to: Positions,
}

#[derive(Default)]
pub(super) struct WideSifter {
    /// These two have an entry for each packet of the list.
    diagonals: Vec<[WideDiagonals; 2]>,
    shipments: Vec<Shipment>,
    /// Each packet and column with more than a step of survivors, as `packet * MAX_LINES + column`.
    long_ones: Vec<u32>,
}

impl WideSifter {
    /// Makes a run in each column's queue for each child's row.
    #[inline(always)]
    pub(super) fn sift(
        &mut self,
        simd: impl WideSimd,
        list: &WideList,
        &Choices { lattice, columns, .. }: &Choices,
        children: &[Stem],
        queues: &mut Queues,
    ) -> Result<(), Overfull> {
        let packets = list.packets();
        let len = packets[0].len();
        if self.diagonals.len() < len {
            self.grow(len);
        }
        transpose(simd, packets, &mut self.diagonals);
        for child in children {
            let first_square = lattice.diagonals(child.row, 0);
            let (ends, long_ones) = self.plan(simd, len, first_square, columns, queues.next_runs());
            let (shipments, long_ones) = (&self.shipments[..len], &self.long_ones[..long_ones]);
            queues.make_runs(
                columns,
                ends,
                #[inline(always)]
                |arena| send(simd, packets, shipments, long_ones, columns, arena),
            )?;
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, packets: usize) {
        self.diagonals.resize(packets, Zeroable::zeroed());
        self.shipments.resize(packets, Zeroable::zeroed());
        self.long_ones.resize(packets * MAX_LINES, 0);
    }

    /// Finds the shipments of a row, whose first square has these diagonals, for runs that begin at
    /// `starts`. Returns where the runs end, and how many of `long_ones` are filled in.
    #[inline(always)]
    fn plan(
        &mut self,
        simd: impl WideSimd,
        packets: usize,
        [falling, rising]: [usize; 2],
        columns: u16,
        starts: Positions,
    ) -> (Positions, usize) {
        // A step to the right lowers the falling diagonal by one, and raises the rising one.
        let descending = cast(ASCENDING.map(u32::wrapping_neg));
        let squares = [simd.raise(descending, falling), simd.raise(cast(ASCENDING), rising)];
        let (mut to, mut long_ones): (WideVector, usize) = (cast(starts), 0);
        let mut numbers = cast(ASCENDING);
        for (&[first, second], shipment) in
            self.diagonals[..packets].iter().zip(&mut self.shipments)
        {
            let survivors =
                [free_squares(simd, first, squares), free_squares(simd, second, squares)];
            *shipment = Shipment { survivors: cast(simd.interleave(survivors)), to: cast(to) };
            let counts = simd.count_in_halves(survivors, columns);
            to = simd.add_halves(to, counts);

            let are_long = simd.above(counts, STEP as u32);
            let listed: [u32; MAX_LINES] = cast(simd.compress_halves(numbers, are_long));
            self.long_ones[long_ones..][..MAX_LINES].copy_from_slice(&listed);
            long_ones += are_long.count_ones() as usize;
            numbers = simd.raise(numbers, MAX_LINES);
        }
        (cast(to), long_ones)
    }
}

/// Writes the survivors of all packets into the arena.
///
/// Each step is written whole, so a shipment's last one spills over into the first step of those
/// that follow it. That does no harm because first steps are written last, and in order.
#[inline(always)]
fn send(
    simd: impl WideSimd,
    [falling, rising]: [&[Halves]; 2],
    shipments: &[Shipment],
    long_ones: &[u32],
    columns: u16,
    mut arena: [&mut [u32]; 2],
) {
    for &number in long_ones {
        let (packet, column) = (number as usize / MAX_LINES, number as usize % MAX_LINES);
        let Shipment { survivors, to } = &shipments[packet];
        let (mut places, count) =
            (simd.places_of(survivors[column]), survivors[column].count_ones() as usize);
        for sent in [STEP, 2 * STEP, 3 * STEP] {
            places = simd.later_places(places);
            send_step(
                simd,
                [&falling[packet], &rising[packet]],
                places,
                &mut arena,
                to[column] as usize + sent,
            );
            if count <= sent + STEP {
                break;
            }
        }
    }
    for (Shipment { survivors, to }, (&falling, &rising)) in
        shipments.iter().zip(falling.iter().zip(rising))
    {
        for column in set_bits(columns) {
            let places = simd.places_of(survivors[column]);
            send_step(simd, [&falling, &rising], places, &mut arena, to[column] as usize);
        }
    }
}

/// Writes the placements of a packet at the first 16 of `places`.
#[inline(always)]
fn send_step(
    simd: impl WideSimd,
    packet: [&Halves; 2],
    places: WideVector,
    arena: &mut [&mut [u32]; 2],
    to: usize,
) {
    unroll!(half in [0, 1] {
        let room = &mut arena[half][to..to + STEP];
        prefetch_address(room.as_ptr().wrapping_add(AHEAD).cast());
        room.copy_from_slice(&simd.pick(packet[half], places));
    });
}
