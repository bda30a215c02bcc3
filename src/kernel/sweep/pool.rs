//! Sweeping eight seeds at once, where the lists of one are too short to fill a vector.
//!
//! Each placement carries its seed's *lane* in its top bits, and is sifted with all the others.
//! Only a list that is to be finished is dealt out, so that byte `i` of every word of a transposed
//! vector belongs to lane `i`:
//!
//! ```text
//! list    a0 a1 a2 c0 h0 b0 a3 c1
//! dealt   a0 b0 c0 .  .  .  .  h0 | a1 .  c1 .  .  .  .  .  | a2 ...      . is filler
//! ```

use super::lattice::{FILLER, LANE_SHIFT, LANES};
use super::queue::Overfull;
use crate::simd::Aligned;

/// The most placements of a dealt list, filler included.
const CAPACITY: usize = 1 << 16;

pub(super) struct Dealer {
    /// All filler, but for the first `used`.
    words: Box<Aligned<CAPACITY>>,
    used: usize,
}

impl Dealer {
    pub(super) fn new() -> Self {
        Dealer { words: bytemuck::zeroed_box(), used: CAPACITY }
    }

    /// The list dealt into lanes, and padded to a multiple of `grain`.
    #[inline(always)]
    pub(super) fn deal(
        &mut self,
        mut list: impl ExactSizeIterator<Item = u64>,
        grain: usize,
    ) -> Result<&[u64], Overfull> {
        self.words.0[..self.used].fill(FILLER);
        let mut next: [usize; LANES] = std::array::from_fn(|lane| lane);
        // A byte for each lane, in one register: counts in memory would wait for each other.
        while list.len() > 0 {
            let mut dealt = 0u64;
            for placement in list.by_ref().take(u8::MAX.into()) {
                let lane = (placement >> LANE_SHIFT) as usize;
                let earlier = usize::from((dealt >> (8 * lane)) as u8);
                self.words.0[(next[lane] + LANES * earlier) % CAPACITY] = placement;
                dealt += 1 << (8 * lane);
            }
            for (next, dealt) in next.iter_mut().zip(dealt.to_le_bytes()) {
                *next += LANES * usize::from(dealt);
            }
        }
        let end = (next.into_iter().fold(0, usize::max) / LANES * LANES).next_multiple_of(grain);
        self.used = end.min(CAPACITY);
        self.words.0.get(..end).ok_or(Overfull)
    }
}
