//! The inner loops of the parity split.

pub(crate) mod pairs;
pub(crate) mod sweep;
