//! The sweep: the parity split with tables that are filled without testing pairs.
//!
//! ```text
//! Q(n) = sum over cells of  weight * light * dark
//! ```
//!
//! A colour's count for a cell is the number of ways to add the queens of its odd rows to a *seed*,
//! the placements on its even rows. The kernel does that for every set of columns and many sets of
//! rows at once, at a cost that goes with the placements found, not with the pairs that clash. That
//! wins on large boards, where nearly all pairs do. `docs/sweep.md` has the method.
//!
//! | Layer | Files |
//! |---|---|
//! | Units, which are frozen | `plan`, `cells` |
//! | One unit | `sum`, `batch`, `block`, `table`, `spot_check`, `memory` |
//! | One colour | `seeds`, `colour` |
//! | Time | `time`, `projection` |
//! | Audits | `witness`, the only file that uses the pair kernel |

mod batch;
mod block;
mod cells;
mod colour;
mod job;
mod memory;
mod plan;
mod projection;
mod seeds;
mod spot_check;
mod sum;
mod table;
#[cfg(test)]
mod tests;
mod time;
mod witness;

pub(crate) use job::Sweep;
