//! A [pooled](crate::engine::sweep::loops::pool) list dealt out by seat, with its halves apart.

use super::list::{List, Packets, seat};
use crate::engine::sweep::loops::pool::{CAPACITY, deal};
use crate::engine::sweep::loops::queue::Overfull;
use crate::simd::{PACKET, Packet};
use bytemuck::{Zeroable, cast_slice_mut};

/// They keep the two arrays from competing for the same sets of the cache.
const SPARE_PACKETS: usize = 5;

#[derive(Zeroable)]
pub(super) struct Dealer {
    /// All zero, which is filler, but for the first `used` half words.
    falling: [Packet; CAPACITY / PACKET + SPARE_PACKETS],
    /// Where the falling half is filler, this half does not matter.
    rising: [Packet; CAPACITY / PACKET],
    used: usize,
}

impl Dealer {
    /// The dealt list, filled up to a multiple of `grain` packets.
    #[inline(always)]
    pub(super) fn deal(&mut self, list: &List, grain: usize) -> Result<Packets<'_>, Overfull> {
        let falling: &mut [u32] = cast_slice_mut(&mut self.falling);
        let rising: &mut [u32] = cast_slice_mut(&mut self.rising);
        falling[..self.used].fill(0);
        let put = |place: usize, halves| (falling[place], rising[place]) = halves;
        let len = deal(list.placements(), |&(_, rising)| seat(rising), put);
        let packets = len.div_ceil(grain * PACKET) * grain;
        self.used = len.min(CAPACITY);
        if packets > self.rising.len() {
            return Err(Overfull);
        }
        Ok([&self.falling[..packets], &self.rising[..packets]])
    }
}
