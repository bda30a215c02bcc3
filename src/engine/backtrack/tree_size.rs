//! Measuring the tree of a search without searching it, to predict its time. No result depends on it.
//!
//! A tree is measured level by level: a sample of a level's moves is followed, and each stands for
//! those that were passed over. The sample is the same on every machine, and costs a millisecond or so.

use super::queue::Nodes;
use super::route::RowOrder;
use super::rows::Rows;
use super::step::Step;
use super::tight::{self, OpenRow};
use crate::bits::set_bits;
use crate::simd::packing::{Lanes, Scalar};
use crate::work::scramble;

/// The moves to follow at each level, for an answer in a millisecond or two.
pub(crate) const QUICK_SAMPLE: usize = 64;

/// About how many nodes pass through each queue of `search`, on all of these boards.
pub(super) fn top_down_levels(boards: &[Rows], sample: usize) -> Vec<f64> {
    let steps_and_root = |route: RowOrder| {
        let steps = (0..route.steps()).map(|step| Step::new(Scalar, &route, step));
        (steps.collect(), Nodes::root(Scalar, route.columns()))
    };
    let searches: Vec<(Vec<Step<Scalar>>, Nodes<Scalar>)> =
        boards.iter().filter_map(RowOrder::new).map(steps_and_root).collect();
    level_sizes(
        searches.iter().map(|(steps, root)| (&steps[..], *root)).collect(),
        sample,
        |&(steps, node)| set_bits(steps.first().map_or(0, |step| step.free(Scalar, node))),
        |&(steps, node), column| {
            let (child, is_dead) = steps[0].place(Scalar, node, 1 << column);
            (!is_dead).then_some((&steps[1..], child))
        },
    )
}

/// The estimated nodes on each level of `tight`.
pub(super) fn tight_levels(boards: &[Rows], sample: usize) -> Vec<f64> {
    level_sizes(
        boards.iter().map(tight::root).collect(),
        sample,
        |rows| tight::moves(rows).collect::<Vec<_>>(),
        |rows, square| {
            let mut rest = vec![OpenRow::default(); rows.len() - 1];
            tight::make_move(rows, square, &mut rest).then_some(rest)
        },
    )
}

/// The estimated nodes on each level of a textbook search from the top, which does not look ahead.
pub(super) fn textbook_levels(board: &Rows, sample: usize) -> Vec<f64> {
    level_sizes(
        vec![(&board.allowed[..], Nodes::root(Scalar, u64::MAX))],
        sample,
        |&(rows, node)| set_bits(rows.first().map_or(0, |allowed| node.free(Scalar, !allowed))),
        |&(rows, node), column| {
            let child = node.with_queen(Scalar, 1 << column).moved_down(Scalar, Scalar.distance(1));
            Some((&rows[1..], child))
        },
    )
}

/// `child` is the node that a move leads to, unless that is a dead end.
fn level_sizes<N, M: Copy, Moves: IntoIterator<Item = M>>(
    roots: Vec<N>,
    sample: usize,
    moves: impl Fn(&N) -> Moves,
    child: impl Fn(&N, M) -> Option<N>,
) -> Vec<f64> {
    let (mut level, mut weight, mut sizes, mut draws) = (roots, 1.0, Vec::new(), 0);
    while !level.is_empty() {
        sizes.push(weight * level.len() as f64);
        let all: Vec<(&N, M)> =
            level.iter().flat_map(|node| moves(node).into_iter().map(move |m| (node, m))).collect();
        // One move is drawn from each run of `stride`, and stands for them all.
        let stride = all.len().div_ceil(sample).max(1);
        weight *= stride as f64;
        let draw = |run: &[(&N, M)]| {
            draws += 1;
            let &(node, chosen) = run.get((scramble(draws) % stride as u64) as usize)?;
            child(node, chosen)
        };
        level = all.chunks(stride).filter_map(draw).collect();
    }
    sizes
}
