//! What a count needs of the place where it records its work.

use super::sitting::Sitting;
use crate::error::Error;
use std::time::Duration;

/// While units are finishing, the clock is recorded, and a file is synced, this often.
pub(super) const SAVE_EVERY: Duration = Duration::from_secs(2);
/// During long units the clock is still recorded this often.
pub(super) const CLOCK_EVERY: Duration = Duration::from_secs(30);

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
