//! The instruction sets: the vector traits, one small file for each set, and the choice between them.
//! All `unsafe` code is here.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod backend;
mod bitwise;
#[cfg(target_arch = "x86_64")]
mod icelake;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
pub(crate) mod packing;
mod pages;
mod portable;
mod prefetch;
pub(crate) mod sampling;
mod sieve;
mod stream;
#[cfg(test)]
pub(crate) mod tests;
mod vector;
#[cfg(target_arch = "x86_64")]
mod wide;

pub use backend::Kernel;
pub(crate) use backend::{Backend, InstructionSet, WithSimd};
pub(crate) use bitwise::Bitwise;
pub(crate) use pages::Pages;
pub(crate) use prefetch::{CACHE_LINE, Upcoming, prefetch_address};
pub(crate) use sieve::{PACKET, Packet, SeatTotals, Sieve, VectorTotals};
pub(crate) use stream::{CAN_STREAM, stream};
pub(crate) use vector::{Simd, unroll, words};
#[cfg(all(test, target_arch = "x86_64"))]
pub(crate) use wide::WideModel;
#[cfg(target_arch = "x86_64")]
pub(crate) use wide::{WideSimd, WideVector};
