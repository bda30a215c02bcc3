//! The instruction sets: a vector trait, one small file for each set, and the choice between them.
//! All `unsafe` code is here.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod backend;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod portable;
mod prefetch;
#[cfg(test)]
pub(crate) mod tests;
mod vector;

pub use backend::Kernel;
pub(crate) use backend::{Backend, WithSimd};
pub(crate) use prefetch::{CACHE_LINE, Upcoming, prefetch_address};
pub(crate) use vector::{Simd, unroll, words};
