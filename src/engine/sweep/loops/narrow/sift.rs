//! Sifting: for each next square, sending on the placements of a list that leave it free.
//!
//! For a row, each placement's free squares are found as 16 bits. Their low bytes make one vector
//! for each packet of 32 placements, and their high bytes another. One bit of every byte is then a
//! square's *survivors*, which are packed into the column's queue:
//!
//! ```text
//! placement        a    b    c    d    e   ...
//! free squares     0110 0000 0100 1001 0101      columns 3 to 0
//! column 2         1    0    1    0    1
//! sent             a c e
//! ```
//!
//! About one placement in six survives, but that varies from none to half between neighbouring
//! packets. Packing by vectors costs the same whatever survives, and has no branch to mispredict.

use super::list::{Packets, first_diagonals};
use crate::bits::set_bits;
use crate::engine::sweep::loops::queue::{AHEAD, Overfull, Queues, STEP};
use crate::engine::sweep::loops::stems::Stem;
use crate::engine::sweep::loops::tools::Choices;
use crate::simd::{PACKET, Packet, Sieve, prefetch_address, unroll};
use bytemuck::cast;

pub(super) struct Sifter<S: Sieve> {
    /// For each packet, a byte for each placement: its free squares in columns 0 to 7 of the row.
    left: Vec<S::Vector>,
    /// As the field above, for columns 8 to 15.
    right: Vec<S::Vector>,
}

impl<S: Sieve> Sifter<S> {
    pub(super) fn new() -> Self {
        Sifter { left: Vec::new(), right: Vec::new() }
    }

    /// Makes a run in each column's queue for each child's row.
    #[inline(always)]
    pub(super) fn sift(
        &mut self,
        sieve: S,
        [falling, rising]: Packets,
        &Choices { lattice, columns, .. }: &Choices,
        children: &[Stem],
        queues: &mut Queues,
    ) -> Result<(), Overfull> {
        let packets = falling.len();
        // `send` reads one vector past the last packet's.
        if self.left.len() <= packets {
            self.left.resize(packets + 1, sieve.zero());
            self.right.resize(packets + 1, sieve.zero());
        }
        let (left, right) = (&mut self.left[..=packets], &mut self.right[..=packets]);
        for child in children {
            let first = first_diagonals(lattice, child.row);
            for packet in 0..packets {
                [left[packet], right[packet]] =
                    free_squares(sieve, [&falling[packet], &rising[packet]], first);
            }
            for column in set_bits(columns) {
                let free: &[S::Vector] = if column < 8 { left } else { right };
                queues.make_run(
                    column,
                    #[inline(always)]
                    |room| send(sieve, [falling, rising], free, column as u32 % 8, room),
                )?;
            }
        }
        Ok(())
    }
}

/// The low and the high byte of each placement's free squares, in a row with these first diagonals.
#[inline(always)]
fn free_squares<S: Sieve>(sieve: S, packet: [&Packet; 2], first: [usize; 2]) -> [S::Vector; 2] {
    let [falling, rising]: [[S::Vector; 4]; 2] = [cast(*packet[0]), cast(*packet[1])];
    let mut free = [sieve.zero(); 4];
    // These shift whole words, so the top of every other half word gets its neighbour's bits.
    // No column of the board reaches that far.
    unroll!(i in [0, 1, 2, 3] {
        let along_falling = sieve.shift_right(falling[i], first[0] as u32);
        free[i] = sieve.and(along_falling, sieve.shift_right(rising[i], first[1] as u32));
    });
    let [low, high, ..] = sieve.byte_planes(free);
    [sieve.in_order(low), sieve.in_order(high)]
}

/// Writes the placements whose byte in `free` has this bit. Returns how many, if there is room.
#[inline(always)]
fn send<S: Sieve>(
    sieve: S,
    [falling, rising]: Packets,
    free: &[S::Vector],
    bit: u32,
    [falling_room, rising_room]: [&mut [u32]; 2],
) -> Option<usize> {
    // Giving both the same length lets one check of the bounds serve for both.
    let len = falling_room.len().min(rising_room.len());
    let (falling_room, rising_room) = (&mut falling_room[..len], &mut rising_room[..len]);
    let mut sent = 0u32;
    // Finding the survivors takes long, so that is done a packet ahead.
    let mut next_survivors = sieve.bit_of_each_byte(free[0], bit);
    for ((falling, rising), &next_free) in falling.iter().zip(rising).zip(&free[1..]) {
        let survivors = next_survivors;
        next_survivors = sieve.bit_of_each_byte(next_free, bit);
        let room = sent as usize..sent as usize + PACKET;
        let rooms = [
            falling_room.get_mut(room.clone())?.first_chunk_mut()?,
            rising_room[room].first_chunk_mut()?,
        ];
        prefetch_address(rooms[0].as_ptr().wrapping_add(AHEAD).cast());
        prefetch_address(rooms[1].as_ptr().wrapping_add(AHEAD).cast());
        sent += sieve.pack([falling, rising], survivors, rooms) as u32;
    }
    (sent as usize + STEP <= len).then_some(sent as usize)
}
