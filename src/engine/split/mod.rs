//! The parity split: the sum that both the parity engine and the sweep compute.
//!
//! A square is *light* if `row + column` is even, and else *dark*. A diagonal has one colour, so a
//! light queen and a dark one can clash only in a row or a column. Fix the rows `R` and the columns
//! `C` that hold the light queens, and the two colours are independent:
//!
//! ```text
//! Q(n) = sum over (R, C) of  light(R, C) * dark(not R, not C)
//! ```
//!
//! `light(R, C)` counts the ways to put queens on the light squares of exactly those rows and
//! columns. Multiplying such counts finds many solutions at once, without visiting any of them.
//!
//! `R` is kept as its even rows `u` and its odd rows `v`, and `C` as its even columns `p` and its
//! odd columns `q`. One choice of the four sets is a *cell*. `docs/internals/method.md` works one through.
//!
//! | File | What it defines |
//! |---|---|
//! | `lines` | Sets of rows or columns, and the *fold* that lets one cell of an even board serve four |
//! | `class` | Which cells are needed, and how many others each stands for by symmetry |
//! | `cell` | A plain count of one cell, which the engines are checked against |

pub(super) mod cell;
pub(super) mod class;
pub(super) mod lines;

pub(crate) use class::Ranking;
