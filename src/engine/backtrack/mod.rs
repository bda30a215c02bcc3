//! Backtracking, with the columns and both diagonals as masks of bits.
//!
//! It visits every solution, so it can list them, and each step of n costs 7 to 10 times more.
//! docs/internals/backtracking.md explains the method.
//!
//! | File | Job |
//! |---|---|
//! | `rows` | The squares that a board leaves to each row |
//! | `prefixes`, `job` | The units of a count, their subtotals, and their audit |
//! | `search` | The search from the top, on vectors. Its parts are `route`, `queue`, `step`, `ending` and `trace`. |
//! | `tight` | The search for sparse boards, which takes the tightest line first |
//! | `method`, `tree_size` | The choice between the two searches |

mod ending;
mod job;
mod method;
mod prefixes;
mod queue;
mod route;
mod rows;
mod search;
mod step;
#[cfg(test)]
mod tests;
mod tight;
mod trace;
mod tree_size;

pub(crate) use job::{Backtrack, expected_seconds};
pub(crate) use method::Method;
pub(crate) use rows::Rows;
pub(crate) use search::Search;
pub(crate) use tight::for_each_solution;
pub(crate) use tree_size::QUICK_SAMPLE;
