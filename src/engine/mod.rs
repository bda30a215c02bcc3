//! The engines. They share no search code, so that each is a check on the others.
//! `bitmask` is the place to start.

mod abilities;
pub(crate) mod backtrack;
pub(crate) mod bitmask;
mod breakdown;
pub(crate) mod parity;
pub(crate) mod reference;
pub(crate) mod split;
pub(crate) mod sweep;
pub(crate) mod symmetric;

pub use abilities::Engine;
pub(crate) use abilities::MAX_EMPTY_SIZE;
pub(crate) use breakdown::Breakdown;
pub use sweep::Slices;
