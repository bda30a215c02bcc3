//! Approximate counts and random solutions, by sequential Monte Carlo. The method is in
//! docs/internals/approximate.md.
//!
//! A *run* takes a population of weighted placements through all rows of the board. The weights
//! that reach the end add up to an unbiased estimate of the count, and independent runs give the
//! margin. It uses nothing of the colour split, so that it can check the engines that do.
//!
//! | Part | Files |
//! |---|---|
//! | The public face | `approximator`, `approximation`, `sampler` |
//! | Many runs | `pilot` sizes them, `run_pool` runs them on threads, `statistics` adds them up |
//! | One run | `run`, which is an `opening` and an `endgame`; `squares` and `promise` serve the opening |
//! | Boards too tight to sample | `exact` |
//! | Made once for a board | `puzzle`, `lines`, `guide`, `route` |

mod approximation;
mod approximator;
mod endgame;
mod exact;
mod guide;
mod lines;
mod opening;
mod pilot;
mod promise;
mod puzzle;
mod reason;
mod route;
mod run;
mod run_pool;
mod sampler;
mod squares;
mod statistics;

pub use approximation::Approximation;
pub use approximator::Approximator;
pub use reason::NoApproximation;
pub use sampler::{Evenness, Sampler};
