//! The ways to get a block's disjoint pairs into the table, and the rule that chooses among them.

/// Each is exact on any input; they differ in speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tally {
    /// One pair at a time.
    Hits,
    /// In vertical counters, one for each lane.
    Singles,
    /// The same, with one for each stack of two lanes.
    Twos,
    /// The same, with stacks of four.
    Fours,
}

/// The most lanes in a stack.
pub(super) const MAX_HEIGHT: usize = 4;

impl Tally {
    /// The fastest, given the mean number of queries in a group and the share of all pairs that
    /// are disjoint. The limits are fitted to timings of each way at n = 20 to 28.
    pub(crate) fn choose(group_size: f64, disjoint_share: f64) -> Self {
        let pairs_of_a_lane = group_size * disjoint_share;
        // A counter that wraps is slow, and a higher stack's wraps sooner.
        let crowding = pairs_of_a_lane * group_size.sqrt();
        if pairs_of_a_lane < 0.015 {
            Tally::Hits
        } else if crowding > 5.5 {
            Tally::Singles
        } else if crowding > 3.0 || group_size > 90.0 {
            // With many queries to a group, cuts save more than sharing a counter does.
            Tally::Twos
        } else {
            Tally::Fours
        }
    }
}
