//! The inner loops of the parity split, each written once for every instruction set.

pub(crate) mod pairs;
pub(crate) mod sweep;
