//! Checkpoint files, and what they add up to. `docs/journal.md` describes the format.

mod files;
mod header;
mod ledger;
mod marks;
mod reader;
mod record;
mod sitting;
mod sums;
mod writer;

pub(crate) use files::{Entry, Journals, peek};
pub(crate) use header::Header;
pub(crate) use ledger::{History, Ledger};
pub(crate) use marks::Marks;
pub use sitting::Sitting;
pub(crate) use sums::Sums;
pub(crate) use writer::Journal;
