//! Appending to a journal in a file. Records are handed to the system ten times a second, and
//! synced every few seconds.

use super::header::{FORMAT, Header};
use super::ledger::Ledger;
use super::log::Log;
use super::reader::{DAMAGED_HEADER, NO_JOURNAL, Reader, Start};
use super::record::{Record, Seal};
use super::recorder::{CLOCK_EVERY, Recorder, SAVE_EVERY};
use super::sitting::Sitting;
use crate::error::Error;
use crate::plan::Plan;
use std::path::Path;
use std::time::{Duration, Instant};

/// A journal that this process alone may append to.
pub(crate) struct JournalFile {
    log: Log,
    seal: Seal,
    /// The wall time of earlier sittings under the same header.
    clock_before: Duration,
    /// Whether units have been recorded since the last sync.
    unsynced: bool,
    saved_at: Instant,
}

impl JournalFile {
    /// Opens or creates the journal of a run, and enters what it holds. One that has a header
    /// is not written to before [`Recorder::begin`].
    pub(crate) fn open(
        path: &Path,
        header: &Header,
        plan: &Plan,
        ledger: &mut Ledger,
    ) -> Result<Self, Error> {
        let mut log = Log::open(path)?;
        let mut reader = Reader::new(path, log.file());
        let tail = match reader.start_strictly()? {
            Start::Header(first) => {
                Some(ledger.enter(&mut reader, first, plan, Some(header.shard))?)
            }
            Start::Nothing => None,
            Start::Damaged => return Err(Error::checkpoint(path, DAMAGED_HEADER)),
            Start::Foreign => return Err(Error::checkpoint(path, NO_JOURNAL)),
        };
        let is_new = tail.is_none();
        let continued = tail.filter(|tail| tail.format == FORMAT && tail.header == *header);
        if continued.is_none() {
            log.add(&header.to_lines());
        }
        if is_new {
            log.save()?;
        }
        let clock_before = continued.map_or(Duration::ZERO, |tail| tail.clock);
        let (seal, saved_at) = (header.seal(), Instant::now());
        Ok(JournalFile { log, seal, clock_before, unsynced: false, saved_at })
    }

    fn add(&mut self, record: Record) {
        self.log.add(&self.seal.seal(record));
    }
}

impl Recorder for JournalFile {
    fn begin(&mut self, sitting: Sitting) -> Result<Option<String>, Error> {
        self.add(Record::Sitting(sitting));
        let can_sync = self.log.save()?;
        let note = "the checkpoint's file system cannot sync, so a crash may lose more than the last \
                    seconds of work; a checkpoint on a stream can send the records to a safer place";
        Ok((!can_sync).then(|| note.into()))
    }

    fn add_unit(&mut self, number: u64, subtotals: Vec<u128>, time: Duration) {
        self.add(Record::Unit { number, subtotals, time });
    }

    fn keep_up(&mut self, elapsed: Duration) -> Result<(), Error> {
        let has_new_units = self.log.has_unsaved_lines();
        self.unsynced |= has_new_units;
        let interval = if self.unsynced { SAVE_EVERY } else { CLOCK_EVERY };
        if self.saved_at.elapsed() >= interval {
            return self.save(elapsed);
        }
        if has_new_units {
            self.add(Record::Clock(self.clock_before + elapsed));
            self.log.hand_over()?;
        }
        Ok(())
    }

    fn save(&mut self, elapsed: Duration) -> Result<(), Error> {
        self.add(Record::Clock(self.clock_before + elapsed));
        (self.unsynced, self.saved_at) = (false, Instant::now());
        self.log.save().map(drop)
    }
}
