//! Backtracking with the columns and both diagonals as `u64` masks.
//!
//! `plan` splits the work by the queens of the first rows. Below them, `search` goes on from the
//! top, or on a sparse board `tight` takes the tightest line first; `method` chooses which.
//! Either visits every solution, so each step of n costs 7 to 10 times more.

mod job;
mod method;
mod plan;
mod rows;
mod search;
#[cfg(test)]
mod tests;
mod tight;

pub(crate) use job::{Backtrack, expected_seconds};
pub(crate) use method::{Method, QUICK_SAMPLE};
pub(crate) use rows::Rows;
pub(crate) use search::Search;
pub(crate) use tight::for_each_solution;
