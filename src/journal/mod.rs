//! Reading and writing checkpoints. `docs/journal.md` describes the format.
//!
//! Users say *checkpoint*, and the format is called a *journal*. A *sitting* is the work that one
//! process adds to it. This module finds out which units are recorded, and whether their records
//! agree; what the units add up to is the business of [`crate::totals`].

mod automatic;
mod files;
mod folders;
mod header;
mod ledger;
mod marks;
mod reader;
mod record;
mod sitting;
mod stream;
mod sync;
mod writer;

pub(crate) use automatic::{AutomaticJournal, Keeping};
pub(crate) use files::{Entry, Journals};
pub(crate) use header::Header;
pub(crate) use header::question_fields;
pub(crate) use ledger::{History, Ledger};
pub(crate) use marks::Marks;
pub(crate) use record::{Seal, list};
pub use sitting::Sitting;
pub(crate) use stream::JournalStream;
pub(crate) use sync::{sync, sync_folder};
pub(crate) use writer::JournalFile;

use crate::error::Error;
use std::time::Duration;

/// While units are finishing, the clock is recorded, and a file is synced, this often.
const SAVE_EVERY: Duration = Duration::from_secs(2);
/// During long units the clock is still recorded this often.
const CLOCK_EVERY: Duration = Duration::from_secs(30);

/// Where a count records its work: a file that it can resume from, or a stream.
///
/// `elapsed` is always the wall time since this process began to count.
pub(crate) trait Recorder {
    /// Says who counts the units that follow. Returns a note for the user, if there is one.
    fn begin(&mut self, sitting: Sitting) -> Result<Option<String>, Error>;

    /// Records a finished unit. If that fails, the next [`Self::keep_up`] or [`Self::save`] says so.
    fn add_unit(&mut self, number: u64, subtotals: Vec<u128>, time: Duration);

    /// Does whatever writing is due. It is called ten times a second.
    fn keep_up(&mut self, elapsed: Duration) -> Result<(), Error>;

    /// Records the clock, and makes all records as safe as it can.
    fn save(&mut self, elapsed: Duration) -> Result<(), Error>;

    /// What else the user should be told. The list only grows.
    fn notes(&self) -> &[String] {
        &[]
    }
}
