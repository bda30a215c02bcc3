//! Adding one lattice's queens to a list of placements, for many sets of rows and columns at once.
//!
//! ```text
//! counts[columns][rows] = the ways to give a placement of the seed a queen in each of those lines
//! ```
//!
//! Rows are added one at a time, along a tree of `stems` that `cover` chooses by `cost`. Each stem
//! has a `list` of placements for each set of columns. The `sweeper` visits those sets by a
//! `schedule`. It `sift`s a list into the `queue`s of the lists with one queen more, until two
//! queens are missing, and those it only counts, in `finish`. So no pair that clashes is ever made,
//! and the cost goes with the number of placements that lack two queens. Seeds with short lists
//! go through together, as a `pool`.

mod cost;
mod cover;
mod finish;
mod lattice;
mod list;
mod lookahead;
mod pool;
mod queue;
mod route;
mod schedule;
mod sift;
mod stems;
mod sums;
mod sweeper;
#[cfg(test)]
mod tests;

pub(crate) use lattice::Lattice;
pub(crate) use pool::LANES;
pub(crate) use route::{Route, RowPlan};
pub(crate) use sweeper::{Load, Sweeper, Unfinished};
