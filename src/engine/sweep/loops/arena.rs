//! The memory of all the queues, and how it is shared out among them.

use super::lattice::MAX_LINES;
use super::queue::{Queues, SLACK, STEP, Site};
use crate::simd::{CAN_STREAM, Pages};
use std::io;
use std::ops::Range;

/// A column's queue needs this share of the room of the next higher rank, by the queues' peaks
/// at n = 28. It waits half as long, but lies further out, and so has more survivors.
const ROOM_OF_LOWER_RANK: f64 = 0.62;

/// The share of the room that each queue gets beside that of its rank, since the lowest ranks vary
/// the most. A streamed queue has it for its stage.
const LEAST_SHARE: f64 = 0.005;
/// The placements that are kept back for the slack of every room and stage, and for rounding them up.
const RESERVE: usize = 2 * MAX_LINES * (SLACK + STEP);

pub(super) struct Arena {
    /// The falling halves of the placements, and then the rising ones.
    halves: Pages<u32>,
    /// How much the queues of low rank may hold. Those above them are streamed.
    cached_bytes: usize,
}

impl Arena {
    pub(super) fn new(bytes: usize, cached_bytes: usize) -> io::Result<Self> {
        // An odd number of cache lines keeps the halves from competing for the same sets of the cache.
        let lines = (bytes / size_of::<u64>()).max(2 * RESERVE) / STEP;
        Ok(Arena { halves: Pages::new(2 * STEP * ((lines - 1) | 1))?, cached_bytes })
    }

    /// Writes to every page, so that the system supplies them all now.
    pub(super) fn touch(&mut self) {
        self.halves.touch();
    }

    /// An empty queue for each column, given its rank in the order of visits. Those are streamed that
    /// will outgrow the cache, if they get as full as is expected.
    pub(super) fn queues(&mut self, ranks: &[usize], expected_fullness: f64) -> Queues<'_> {
        let share = |rank: usize| ROOM_OF_LOWER_RANK.powi((ranks.len() - rank) as i32);
        let placements = self.halves.len() / 2;
        let all_shares: f64 = ranks.iter().map(|&rank| share(rank) + LEAST_SHARE).sum();
        let scale = (placements - RESERVE) as f64 / all_shares;

        let mut front = 0;
        let mut take = |share: f64| -> Range<u32> {
            let range = front..front + 1 + (share * scale) as u32;
            front = (range.end + SLACK as u32).next_multiple_of(STEP as u32);
            range
        };
        let sites = std::array::from_fn(|column| {
            let Some(&rank) = ranks.get(column) else {
                return Site { stage: None, room: take(0.0) };
            };
            let held = (0..=rank).map(share).sum::<f64>() * scale * expected_fullness;
            if CAN_STREAM && held * size_of::<u64>() as f64 > self.cached_bytes as f64 {
                Site { stage: Some(take(LEAST_SHARE)), room: take(share(rank)) }
            } else {
                Site { stage: None, room: take(LEAST_SHARE + share(rank)) }
            }
        });
        Queues::new(self.halves.split_at_mut(placements).into(), sites)
    }
}
