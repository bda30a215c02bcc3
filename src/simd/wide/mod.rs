//! The routines that the sweep's wide tools are written in, on vectors of 512 bits.
//!
//! [`WideSimd`] requires one or a few instructions for each method, and builds the longer shuffles
//! from those. `icelake` implements it with AVX-512. Tests also have a `model` in plain Rust, so that
//! every x86-64 machine tests these shuffles and all the code above them.
//!
//! A vector is read as 64 bytes, as 16 *half words* of 32 bits, or as 8 *words* of 64 bits. Pictures
//! have the lowest on the left.

#[cfg(test)]
mod model;
mod routines;
#[cfg(test)]
mod tests;

#[cfg(test)]
pub(crate) use model::WideModel;
pub(crate) use routines::{WideSimd, WideVector};
