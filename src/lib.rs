//! Exact N-Queens counts, fast.
//!
//! Q(n) is the number of ways to place n queens on an n×n board so that no two attack each other
//! ([OEIS A000170](https://oeis.org/A000170)).
//!
//! ```
//! assert_eq!(queens::count(14)?, 365_596);
//!
//! for solution in queens::solutions(8)?.take(3) {
//!     println!("{:?}", solution.columns());
//! }
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | choose threads or an engine, follow progress, cancel, checkpoint, or count a shard | [`Counter`] |
//! | add up shards, or see how they stand | [`merge`], [`inspect`] |
//! | count recorded units again, by another method | [`Auditor`] |
//! | learn what a count will cost | [`Counter::estimate`] |
//! | list or collect in parallel | [`Lister`] |
//! | estimate a count that is out of reach, with a margin | [`Approximator`] |
//! | draw random solutions, on boards up to size 3000 | [`Sampler`] |
//! | test a solution, or get one for a huge board | [`check`], [`construct`] |
//! | start from given queens or blocked squares | [`Board`] |
//!
//! Rows and columns count from 0. The library never prints, and runs on its own rayon pools.
//! Turn off the default `cli` feature to leave out the command line's dependencies.

mod approximate;
mod audit;
mod bits;
mod board;
mod count;
mod engine;
mod error;
mod execute;
mod journal;
mod list;
mod plan;
mod report;
mod settings;
mod simd;
mod solution;
mod totals;
mod work;

pub use approximate::{Approximation, Approximator, Evenness, NoApproximation, Sampler};
pub use audit::{Audit, AuditedUnit, Auditor};
pub use board::{Board, Fault, check, construct};
pub use count::{Counter, count};
pub use engine::Engine;
pub use error::Error;
pub use journal::Sitting;
pub use list::{Lister, Solutions, solutions};
pub use report::{DryRun, PassProgress, Report, inspect, merge};
pub use settings::Settings;
pub use simd::Kernel;
pub use solution::Solution;
pub use work::{Estimate, Progress};
#[doc(hidden)]
pub use {engine::Slices, work::on_tight_memory};

/// What the command line needs beside the documented interface. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::work::{Stop, Workers, assume_few_arenas};
}

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
