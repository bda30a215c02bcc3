//! The ways to get disjoint pairs into the table, and the rule that chooses one.

/// Each is exact on any input; they differ in speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tally {
    /// One pair at a time.
    Hits,
    /// In vertical counters, one for each stack of lanes.
    Planes(Height),
}

/// The lanes in a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Height {
    One,
    Two,
    Four,
}

pub(super) const MAX_HEIGHT: usize = 4;

impl Tally {
    /// The fastest way, given the mean number of queries in a group and the share of all pairs
    /// that are disjoint. The limits are fitted to timings of each way at n = 20 to 28.
    pub(crate) fn choose(group_size: f64, disjoint_share: f64) -> Self {
        let pairs_of_a_lane = group_size * disjoint_share;
        // A counter that wraps is slow, and a higher stack's wraps sooner.
        let crowding = pairs_of_a_lane * group_size.sqrt();
        if pairs_of_a_lane < 0.015 {
            Tally::Hits
        } else if crowding > 5.5 {
            Tally::Planes(Height::One)
        } else if crowding > 3.0 || group_size > 90.0 {
            // With many queries to a group, cuts save more than sharing a counter does.
            Tally::Planes(Height::Two)
        } else {
            Tally::Planes(Height::Four)
        }
    }
}
