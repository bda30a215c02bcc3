//! Choosing between the two searches, by the sizes of their trees. No result depends on it.
//!
//! A tree is measured level by level: a sample of a level's moves is followed, and each stands for
//! those that were passed over. The sample is the same on every machine.

use super::rows::{Rows, members};
use super::search::Node;
use super::tight::{self, Row};
use crate::work::scramble;

/// Nanoseconds of a Zen 3 core. To fit them again, time each search and divide by its `nodes`.
const TOP_DOWN_NODE: f64 = 6.0;
const TIGHT_NODE_FOR_EACH_OPEN_ROW: f64 = 5.5;
/// A sample that takes a millisecond or two.
pub(crate) const QUICK_SAMPLE: usize = 64;
/// A search that is shorter than this is not worth measuring the other for.
const NEGLIGIBLE_SECONDS: f64 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// `search`.
    TopDown,
    /// `tight`.
    TightestFirst,
}

impl Method {
    /// The method for some boards, and its seconds, from a sample of this many nodes at each level.
    /// The tight search must be `margin` times as fast.
    pub(crate) fn choose(boards: &[Rows], sample: usize, margin: f64) -> (Self, f64) {
        let top_down = Method::TopDown.nodes(boards, 2 * sample) * TOP_DOWN_NODE * 1e-9;
        if top_down > NEGLIGIBLE_SECONDS {
            let open_rows = boards.iter().map(|rows| rows.open().len()).max().unwrap_or(0);
            let node = TIGHT_NODE_FOR_EACH_OPEN_ROW * open_rows as f64;
            let tight = Method::TightestFirst.nodes(boards, sample) * node * 1e-9;
            if tight * margin < top_down {
                return (Method::TightestFirst, tight);
            }
        }
        (Method::TopDown, top_down)
    }

    /// About how many nodes it visits on all of these boards.
    pub(super) fn nodes(self, boards: &[Rows], sample: usize) -> f64 {
        // After the last row, every square is allowed.
        let next = |rows: &[u64]| rows.first().copied().unwrap_or(u64::MAX);
        match self {
            Method::TopDown => tree_size(
                boards
                    .iter()
                    .map(|rows| (&rows.allowed[..], Node::root(next(&rows.allowed))))
                    .collect(),
                sample,
                |&(rows, node)| members(if rows.is_empty() { 0 } else { node.free }).collect(),
                |&(rows, node), column| {
                    let child = node.place(1 << column, next(&rows[1..]));
                    (child.free != 0).then_some((&rows[1..], child))
                },
            ),
            Method::TightestFirst => tree_size(
                boards.iter().map(tight::root).collect(),
                sample,
                |rows| tight::moves(rows).collect(),
                |rows, square| {
                    let mut rest = vec![Row::default(); rows.len() - 1];
                    tight::make_move(rows, square, &mut rest).then_some(rest)
                },
            ),
        }
    }
}

fn tree_size<N, M: Copy>(
    roots: Vec<N>,
    sample: usize,
    moves: impl Fn(&N) -> Vec<M>,
    child: impl Fn(&N, M) -> Option<N>,
) -> f64 {
    let (mut level, mut weight, mut size, mut draws) = (roots, 1.0, 0.0, 0);
    while !level.is_empty() {
        size += weight * level.len() as f64;
        let all: Vec<(&N, M)> =
            level.iter().flat_map(|node| moves(node).into_iter().map(move |m| (node, m))).collect();
        let stride = all.len().div_ceil(sample).max(1);
        weight *= stride as f64;
        let draw = |run: &[(&N, M)]| {
            draws += 1;
            let &(node, chosen) = run.get((scramble(draws) % stride as u64) as usize)?;
            child(node, chosen)
        };
        level = all.chunks(stride).filter_map(draw).collect();
    }
    size
}
