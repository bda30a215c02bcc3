//! Sweeping eight seeds at once, where the lists of one are too short to fill a vector.
//!
//! Each seed of a *pool* has a *seat*, from 0 to 7. A placement carries its seed's seat in its top
//! bits, and is sifted with all the others. Only a list that is to be finished is dealt out, so
//! that every eighth placement is of one seat. Its counts can then be kept apart by their places:
//!
//! ```text
//! list    a0 a1 a2 c0 h0 b0 a3 c1
//! dealt   a0 b0 c0 .  .  .  .  h0 | a1 .  c1 .  .  .  .  .  | a2 ...      . is filler
//! ```
//!
//! Dealing moves the placements one by one, which is why long lists are not pooled.

use super::lattice::SEATS;

/// The most placements of a dealt list, filler included.
pub(super) const CAPACITY: usize = 1 << 16;

/// Calls `put` with each placement of `list` and its place in the dealt list. Returns the length
/// of that list. If that is over [`CAPACITY`], the places have wrapped round and mean nothing.
#[inline(always)]
pub(super) fn deal<P>(
    mut list: impl ExactSizeIterator<Item = P>,
    seat_of: impl Fn(&P) -> usize,
    mut put: impl FnMut(usize, P),
) -> usize {
    let mut next_place: [usize; SEATS] = std::array::from_fn(|seat| seat);
    while list.len() > 0 {
        // How many each seat has been dealt in this round: a byte each, in one register. Counts in
        // memory would make each placement wait for the one before.
        let mut dealt = 0u64;
        for placement in list.by_ref().take(u8::MAX.into()) {
            let seat = seat_of(&placement);
            let earlier = usize::from((dealt >> (8 * seat)) as u8);
            put((next_place[seat] + SEATS * earlier) % CAPACITY, placement);
            dealt += 1 << (8 * seat);
        }
        for (next_place, dealt) in next_place.iter_mut().zip(dealt.to_le_bytes()) {
            *next_place += SEATS * usize::from(dealt);
        }
    }
    next_place.into_iter().fold(0, usize::max) / SEATS * SEATS
}
