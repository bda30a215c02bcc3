//! What the engines of the parity split share: lines, the fold, classes and a plain cell counter.

pub(super) mod cell;
pub(super) mod class;
pub(super) mod lines;

pub(crate) use class::Ranking;
