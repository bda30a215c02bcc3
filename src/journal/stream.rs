//! Writing a journal to a stream, such as a pipe to another machine.
//!
//! The machine that counts may vanish at any moment, so each record is flushed as soon as it exists.
//! The clock's records go on during long units. They show the reader that the count is alive, and
//! show the count when the reader is not.

use super::header::Header;
use super::record::{Record, Seal};
use super::recorder::{CLOCK_EVERY, Recorder, SAVE_EVERY};
use super::sitting::Sitting;
use crate::error::Error;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

/// What errors call the stream, which has no path.
const NAME: &str = "-";

/// A journal that starts afresh, and is never read back.
pub(crate) struct JournalStream<'a> {
    sink: &'a mut dyn Write,
    seal: Seal,
    /// The time in the last record of the clock, and whether a unit has been recorded since.
    clock: Duration,
    has_new_units: bool,
    /// Why a unit could not be written. Nothing is written after that.
    failure: Option<Error>,
}

impl<'a> JournalStream<'a> {
    /// Writes the header at once, so that even a shard with nothing to do names its run.
    pub(crate) fn start(sink: &'a mut dyn Write, header: &Header) -> Result<Self, Error> {
        let mut stream = JournalStream {
            sink,
            seal: header.seal(),
            clock: Duration::ZERO,
            has_new_units: false,
            failure: None,
        };
        stream.send(&header.to_lines())?;
        Ok(stream)
    }

    fn record(&mut self, record: Record) -> Result<(), Error> {
        match self.failure.take() {
            Some(failure) => Err(failure),
            None => self.send(&self.seal.seal(record)),
        }
    }

    fn send(&mut self, lines: &str) -> Result<(), Error> {
        let written = self.sink.write_all(lines.as_bytes()).and_then(|()| self.sink.flush());
        written.map_err(Error::io(Path::new(NAME)))
    }
}

impl Recorder for JournalStream<'_> {
    fn begin(&mut self, sitting: Sitting) -> Result<Option<String>, Error> {
        self.record(Record::Sitting(sitting)).map(|()| None)
    }

    fn add_unit(&mut self, number: u64, subtotals: Vec<u128>, time: Duration) {
        self.failure = self.record(Record::Unit { number, subtotals, time }).err();
        self.has_new_units = true;
    }

    fn keep_up(&mut self, elapsed: Duration) -> Result<(), Error> {
        let interval = if self.has_new_units { SAVE_EVERY } else { CLOCK_EVERY };
        if self.failure.is_some() || elapsed >= self.clock + interval {
            return self.save(elapsed);
        }
        Ok(())
    }

    fn save(&mut self, elapsed: Duration) -> Result<(), Error> {
        (self.clock, self.has_new_units) = (elapsed, false);
        self.record(Record::Clock(elapsed))
    }
}
