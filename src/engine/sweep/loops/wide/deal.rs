//! A [pooled](crate::engine::sweep::loops::pool) list dealt out by seat, with a word for each placement.

use crate::engine::sweep::loops::lattice::SEAT_SHIFT;
use crate::engine::sweep::loops::pool::{CAPACITY, deal};
use crate::engine::sweep::loops::queue::Overfull;

/// A placement that takes every diagonal, and so leaves no square free.
const FILLER: u64 = u64::MAX;

/// They start on a cache line, so that no vector of them lies in two.
#[derive(bytemuck::Zeroable)]
#[repr(align(64))]
struct DealtWords([u64; CAPACITY]);

pub(super) struct WideDealer {
    /// All filler, but for the first `used`.
    words: Box<DealtWords>,
    used: usize,
}

impl WideDealer {
    pub(super) fn new() -> Self {
        WideDealer { words: bytemuck::zeroed_box(), used: CAPACITY }
    }

    /// The dealt list, filled up to a multiple of `grain`.
    #[inline(always)]
    pub(super) fn deal(
        &mut self,
        list: impl ExactSizeIterator<Item = u64>,
        grain: usize,
    ) -> Result<&[u64], Overfull> {
        let words = &mut self.words.0;
        words[..self.used].fill(FILLER);
        let seat_of = |placement: &u64| (placement >> SEAT_SHIFT) as usize;
        let len = deal(list, seat_of, |place, placement| words[place] = placement);
        let len = len.next_multiple_of(grain);
        self.used = len.min(CAPACITY);
        words.get(..len).ok_or(Overfull)
    }
}
