//! The parity engine: it counts a board by the [parity split](super::split), with the pair kernel.
//!
//! The split needs `light(R, C)` and `dark(not R, not C)` for every cell. Each colour's squares are
//! two *lattices*, one in the even rows and one in the odd rows. These share no row and no column,
//! only diagonals. So the engine lists the placements of each lattice by itself, and a colour's
//! count is the number of pairs, one from each list, whose diagonals are disjoint.
//!
//! One lattice's placements, the *entries*, are sorted into a tree. The other's, the *queries*, are
//! looked up in it by the [pair kernel](pairs). Entries depend only on `u` and one
//! set of columns, and queries only on `v` and the other, so each list serves a great many cells.
//! The time goes into matching, which grows more slowly than the number of pairs. The memory goes
//! into the trees.
//!
//! A *family* is the cells that can be made of four lists of sets. A *tile* is a box of those
//! cells, and is one unit of work. To sum a tile, a worker:
//!
//! 1. builds a tree of entries for each colour (`colour`, `placements`);
//! 2. for each `v`, fills a table of counts for each colour (`tables`);
//! 3. adds up `weight * light * dark` (`sum`);
//! 4. counts one cell again by plain backtracking (`check`).
//!
//! | Layer | Files |
//! |---|---|
//! | What is summed | An empty board: `empty`, `units`. Any other: `board`. For audits: `boxes`. |
//! | Units of work | `job`, `strips`, `cost` |
//! | One tile | `sum`, `check`, `tables`, `limits` |
//! | One colour | `colour`, `placements` |
//! | Cells | `family`, `tile`, `squares` |

mod board;
mod boxes;
mod check;
mod colour;
mod cost;
mod empty;
mod family;
mod job;
mod limits;
mod pairs;
mod placements;
mod squares;
mod strips;
mod sum;
mod tables;
#[cfg(test)]
mod tests;
mod tile;
mod units;

pub(crate) use board::{BoardParity, beats_backtracking};
pub(crate) use boxes::CellBox;
pub(crate) use empty::Parity;
