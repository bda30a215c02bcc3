//! The ways to get a block's disjoint pairs into the table, and the rule that chooses among them.
//!
//! [Hits](super::hits) cost something for each disjoint pair. [Planes](super::planes) cost
//! something for each stack and query group, however many pairs there are. So hits win where pairs
//! are rare. Elsewhere, higher stacks make fewer flushes, but allow fewer cuts, and their counters
//! wrap sooner.

/// Fitted to timings of each way at n = 20 to 28. Hits win if an entry has fewer disjoint pairs
/// than this with one group of queries.
const MOST_PAIRS_FOR_HITS: f64 = 0.015;
/// Fitted to the same timings. Above this risk of wrapping, single entries beat stacks of two.
const MOST_RISK_FOR_TWOS: f64 = 5.5;
/// Fitted to the same timings. Above this risk of wrapping, stacks of two beat stacks of four.
const MOST_RISK_FOR_FOURS: f64 = 3.0;
/// Fitted to the same timings. With more queries than this in a group, the cuts that stacks of
/// two allow save more than stacks of four do.
const LARGEST_GROUP_FOR_FOURS: f64 = 90.0;

/// Each is exact on any input; they differ in speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tally {
    /// One pair at a time.
    Hits,
    /// In vertical counters, one for each entry.
    Singles,
    /// In vertical counters, one for each stack of two entries.
    Twos,
    /// In vertical counters, one for each stack of four entries.
    Fours,
}

/// The most entries in a stack.
pub(super) const MAX_HEIGHT: usize = 4;

impl Tally {
    /// The fastest, given the mean number of queries in a group and the share of all pairs that
    /// are disjoint.
    pub(crate) fn choose(group_size: f64, disjoint_share: f64) -> Self {
        let pairs_of_an_entry = group_size * disjoint_share;
        // A counter that wraps is slow. This grows with how often one would.
        let risk_of_wrapping = pairs_of_an_entry * group_size.sqrt();
        if pairs_of_an_entry < MOST_PAIRS_FOR_HITS {
            Tally::Hits
        } else if risk_of_wrapping > MOST_RISK_FOR_TWOS {
            Tally::Singles
        } else if risk_of_wrapping > MOST_RISK_FOR_FOURS || group_size > LARGEST_GROUP_FOR_FOURS {
            Tally::Twos
        } else {
            Tally::Fours
        }
    }
}
