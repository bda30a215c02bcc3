//! Choosing between the two searches, by the sizes of their trees and the cost of a node.
//!
//! No result depends on the choice. It ignores the kernel, so that it is the same on every machine.

use super::rows::Rows;
use super::tree_size::{tight_levels, top_down_levels};

/// Nanoseconds for a node of `search` up to n = 32, on a Zen 3 core with AVX2. It is the time
/// of a count divided by its nodes, on empty, sparse and partly filled boards of n = 13 to 40.
const TOP_DOWN_NODE: f64 = 2.2;
/// Nanoseconds for such a node above n = 32, where a vector holds half as many nodes.
const WIDE_TOP_DOWN_NODE: f64 = 3.6;
/// Nanoseconds for a node of `tight`, divided by the number of rows that have a choice.
const TIGHT_NODE_FOR_EACH_OPEN_ROW: f64 = 3.0;

/// A search that is shorter than this is not worth measuring the other for.
const NEGLIGIBLE_SECONDS: f64 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// The search in `search`.
    TopDown,
    /// The search in `tight`.
    TightestFirst,
}

impl Method {
    /// The method for some boards, and its seconds, from a sample of this many moves at each level.
    /// The tight search must be `margin` times as fast.
    pub(crate) fn choose(boards: &[Rows], sample: usize, margin: f64) -> (Self, f64) {
        // Nodes from the top are cheap to sample too.
        let top_down = Method::TopDown.seconds(boards, 4 * sample);
        if top_down > NEGLIGIBLE_SECONDS {
            let tight = Method::TightestFirst.seconds(boards, sample);
            if tight * margin < top_down {
                return (Method::TightestFirst, tight);
            }
        }
        (Method::TopDown, top_down)
    }

    /// About how many nodes it visits on all of these boards.
    pub(super) fn nodes(self, boards: &[Rows], sample: usize) -> f64 {
        let levels = match self {
            Method::TopDown => top_down_levels(boards, sample),
            Method::TightestFirst => tight_levels(boards, sample),
        };
        levels.iter().fold(0.0, |all, level| all + level)
    }

    pub(super) fn seconds(self, boards: &[Rows], sample: usize) -> f64 {
        let nanoseconds = match self {
            Method::TopDown if boards.iter().all(|rows| rows.size() <= 32) => TOP_DOWN_NODE,
            Method::TopDown => WIDE_TOP_DOWN_NODE,
            Method::TightestFirst => {
                let open_rows = boards.iter().map(|rows| rows.open().len()).max().unwrap_or(0);
                TIGHT_NODE_FOR_EACH_OPEN_ROW * open_rows as f64
            }
        };
        self.nodes(boards, sample) * nanoseconds * 1e-9
    }
}
