//! The sweep's inner loops: adding one lattice's queens to a list of placements, for many sets of
//! rows and of columns at once. `docs/internals/sweep.md` has a worked example and a glossary.
//!
//! ```text
//! counts[columns][rows] = the ways to give a placement of the seed a queen in each of those lines
//! ```
//!
//! Rows are added one at a time, along a tree. Each node of the tree, a *stem*, has a list of
//! placements for each set of columns. A list is *sifted* into the lists with one queen more, until
//! two or three queens are missing. Those are only counted, which *finishes* the list. So no pair of
//! placements that clash is ever made, and the cost goes with the number of placements that lack
//! the last queens.
//!
//! Imports run from the top of this table down.
//!
//! | Job | Files |
//! |---|---|
//! | One pass over the sets of columns | `sweeper` |
//! | The work on one list | `toolkit` chooses `wide` (AVX-512) or `narrow`; `tools` is their trait |
//! | Placements in transit | `queue`, in the `arena`; `pool`; `traffic` counts their bytes |
//! | What all seeds have in common | `route`: the `schedule` of columns, and the `stems` |
//! | Choosing the stems | `cover`, by `cost` |
//! | The terms of them all | `group`, `lattice` |

mod arena;
mod cost;
mod cover;
mod group;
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
mod traffic;
#[cfg(target_arch = "x86_64")]
mod wide;

pub(crate) use cost::Outlook;
pub(crate) use lattice::{SEATS, SweptLattice};
pub(crate) use route::{SweepRoute, SweptRows};
pub(crate) use sweeper::{SweepSize, Sweeper, Unfinished};
pub(crate) use toolkit::Toolkit;
