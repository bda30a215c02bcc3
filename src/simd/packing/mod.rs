//! The vector operations of the backtracker, whose lanes each hold one row of a board as a mask.
//!
//! Beside bitwise arithmetic there are two shuffles, which keep every lane busy although the nodes
//! in them end at different times. With lane 0 on the left, and `x` for the chosen lanes:
//!
//! ```text
//! remove                          refill
//!   chosen    . x . . x x . .       chosen    . x . . x x . .
//!   vector    a b c d e f g h       old       a b c d e f g h
//!   result    a c d g h ? ? ?       new       A B C D E F G H
//!                                   result    a A c d B C g h
//! ```
//!
//! AVX-512 has an instruction for each. The other kernels look up a permutation in `orders`.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod lanes;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
pub(super) mod orders;
mod portable;
#[cfg(test)]
mod tests;

pub(crate) use lanes::{HalfWords, Lanes, Words};
pub(crate) use portable::Scalar;
