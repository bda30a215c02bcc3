//! Reading and writing checkpoints. `docs/internals/journal.md` describes the format.
//!
//! Users say *checkpoint*, and the format is called a *journal*. A *sitting* is the work that one
//! process adds to it. This module finds out which units are recorded, and whether their records
//! agree; what the units add up to is the business of [`crate::totals`].

mod automatic;
mod files;
mod folders;
mod header;
mod ledger;
mod log;
mod marks;
mod reader;
mod record;
mod recorder;
mod sitting;
mod stream;
mod sync;
mod writer;

pub(crate) use automatic::{AutomaticJournal, Keeping};
pub(crate) use files::{Entry, Journals};
pub(crate) use header::{Header, first_difference, question_fields};
pub(crate) use ledger::{History, Ledger};
pub(crate) use log::Log;
pub(crate) use marks::Marks;
pub(crate) use record::{Seal, list};
pub(crate) use recorder::Recorder;
pub use sitting::Sitting;
pub(crate) use stream::JournalStream;
pub(crate) use writer::JournalFile;
