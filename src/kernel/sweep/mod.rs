//! Adding one lattice's queens to a list of placements, for many sets of rows and columns at once.
//!
//! ```text
//! counts[columns][rows] = the ways to give a placement of the seed a queen in each of those lines
//! ```
//!
//! Rows are added one at a time, along a tree of `stems` that `cover` chooses by `cost`. Each stem
//! has a list of placements for each set of columns. The `sweeper` visits those sets by a
//! `schedule`. It sifts a list into the `queue`s of the lists with one queen more, until two queens
//! are missing, and those it only counts. So no pair that clashes is ever made, and the cost goes
//! with the number of placements that lack two queens. Seeds with short lists go through together,
//! as a `pool`. The `tools` that sift and count are `wide` on AVX-512, and else `narrow`.

mod cost;
mod cover;
mod lattice;
mod narrow;
mod pool;
mod queue;
mod route;
mod schedule;
mod stems;
mod sweeper;
#[cfg(test)]
pub(crate) mod tests;
mod toolkit;
mod tools;
#[cfg(target_arch = "x86_64")]
mod wide;

pub(crate) use lattice::{LANES, Lattice};
pub(crate) use route::{Route, RowPlan};
pub(crate) use sweeper::{Load, Sweeper, Unfinished};
pub(crate) use toolkit::Toolkit;
