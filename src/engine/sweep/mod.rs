//! The sweep: the parity split, with tables that are filled without testing pairs of placements.
//!
//! A *cell* is a choice of the rows and columns that hold the light queens; the dark queens have the
//! others. Light and dark queens never share a diagonal, so
//!
//! ```text
//! Q(n) = sum over cells of  weight * light placements * dark placements
//! ```
//!
//! A colour's count for a cell is the number of ways to add the queens of its odd rows to a *seed*,
//! which is the list of its placements on the even rows. The sweeper does that for every set of
//! columns and many sets of rows at once. Its cost goes with the placements that it finds, and not
//! with the pairs that clash. That wins on large boards, where nearly all pairs do.
//! `docs/internals/sweep.md` has the method, a worked example and a glossary.
//!
//! | Layer | Files |
//! |---|---|
//! | The units, which are frozen | `units`, `cells` |
//! | Summing one unit | `sum`, `batch`, `block`, `table`, `memory` |
//! | Counting one colour | `seeds`, `colour`, and the inner `loops` |
//! | Predicting time | `time`, `projection` |
//! | Checks | `spot_check` in every unit; `witness` and `slices`, which use the pair kernel |

mod activity;
mod batch;
mod block;
mod cells;
mod colour;
mod job;
mod loops;
mod memory;
mod projection;
mod seeds;
mod slices;
mod spot_check;
mod sum;
mod table;
#[cfg(test)]
mod tests;
mod time;
mod units;
mod witness;

pub(crate) use job::Sweep;
pub use slices::Slices;
