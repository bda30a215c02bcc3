//! Appending to a journal.

use super::header::{FORMAT, Header};
use super::ledger::Ledger;
use super::reader::{DAMAGED_HEADER, Reader, Start, refusal};
use super::record::{Record, Seal};
use super::sitting::Sitting;
use crate::error::Error;
use crate::plan::Plan;
use std::fs::{File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const SYNC_EVERY: Duration = Duration::from_secs(2);
/// During long units the clock is still recorded this often.
const CLOCK_EVERY: Duration = Duration::from_secs(30);

/// A journal that this process alone may append to.
pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    /// Without a lock another writer cannot be ruled out, so the file may grow by itself.
    locked: bool,
    len: u64,
    seal: Seal,
    /// The wall time of earlier sittings under the same header.
    clock_before: Duration,
    unsaved: String,
    unsynced: bool,
    can_sync: bool,
    saved_at: Instant,
}

impl Journal {
    /// Opens or creates the journal of a run, and enters what it holds. One that has a header
    /// is not written to before [`Self::begin`].
    pub(crate) fn open(
        path: &Path,
        header: &Header,
        plan: &Plan,
        ledger: &mut Ledger,
    ) -> Result<Self, Error> {
        let io_error = Error::io(path);
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            let problem = "is not a regular file; name a file to keep the checkpoint in";
            return Err(refusal(path, problem));
        }
        let file =
            File::options().read(true).append(true).create(true).open(path).map_err(&io_error)?;
        // Some cluster file systems have no locks. Work recorded twice is still counted once.
        let lock = file.try_lock();
        if let Err(TryLockError::WouldBlock) = lock {
            let problem = "is being written by another process; wait for it, or stop it";
            return Err(refusal(path, problem));
        }

        let mut reader = Reader::new(path, &file);
        let tail = match reader.start()? {
            Start::Header(first) => {
                Some(ledger.enter(&mut reader, first, plan, Some(header.shard))?)
            }
            Start::Nothing => None,
            Start::Damaged => return Err(refusal(path, DAMAGED_HEADER)),
        };
        let is_new = tail.is_none();
        let continued = tail.filter(|tail| tail.format == FORMAT && tail.header == *header);

        let len = file.metadata().map_err(&io_error)?.len();
        let mut unsaved = String::new();
        // A torn last line must not swallow the next.
        if len > 0 && !ends_in_newline(&file).map_err(&io_error)? {
            unsaved.push('\n');
        }
        if continued.is_none() {
            unsaved.push_str(&header.to_lines());
        }
        let mut journal = Journal {
            path: path.into(),
            file,
            locked: lock.is_ok(),
            len,
            seal: header.seal(),
            clock_before: continued.map_or(Duration::ZERO, |tail| tail.clock),
            unsaved,
            unsynced: false,
            can_sync: true,
            saved_at: Instant::now(),
        };
        if is_new {
            journal.write_out()?;
            sync_folder(path);
        }
        Ok(journal)
    }

    /// Starts the records of this sitting.
    pub(crate) fn begin(&mut self, sitting: Sitting) -> Result<(), Error> {
        self.add(Record::Sitting(sitting));
        self.write_out()
    }

    /// Whether the file system has so far promised that records outlive a power cut.
    pub(crate) fn can_sync(&self) -> bool {
        self.can_sync
    }

    pub(crate) fn add_unit(&mut self, number: u64, subtotals: Vec<u128>, time: Duration) {
        self.add(Record::Unit { number, subtotals, time });
    }

    fn add(&mut self, record: Record) {
        self.unsaved.push_str(&self.seal.seal(record));
    }

    /// Hands new records to the system, where they survive a kill, and syncs when that is due.
    pub(crate) fn keep_up(&mut self, elapsed: Duration) -> Result<(), Error> {
        let has_news = !self.unsaved.is_empty();
        self.unsynced |= has_news;
        if self.saved_at.elapsed() >= if self.unsynced { SYNC_EVERY } else { CLOCK_EVERY } {
            return self.save(elapsed);
        }
        if has_news {
            self.add(Record::Clock(self.clock_before + elapsed));
            self.hand_over()?;
        }
        Ok(())
    }

    pub(crate) fn save(&mut self, elapsed: Duration) -> Result<(), Error> {
        self.add(Record::Clock(self.clock_before + elapsed));
        self.write_out()?;
        self.check_in_place()
    }

    fn hand_over(&mut self) -> Result<(), Error> {
        self.check_in_place()?;
        let text = std::mem::take(&mut self.unsaved);
        self.len += text.len() as u64;
        self.file.write_all(text.as_bytes()).map_err(|error| write_error(&self.path, error))
    }

    fn write_out(&mut self) -> Result<(), Error> {
        self.hand_over()?;
        (self.unsynced, self.saved_at) = (false, Instant::now());
        self.can_sync &= synced(self.file.sync_data()).map_err(|e| write_error(&self.path, e))?;
        Ok(())
    }

    /// Writes to a file that has lost its name, or its start, succeed and are lost.
    fn check_in_place(&self) -> Result<(), Error> {
        let own = self.file.metadata();
        let fate = match (self.path.metadata(), own) {
            (Err(error), _) if error.kind() == ErrorKind::NotFound => "deleted or moved",
            (Err(error), _) | (_, Err(error)) => return Err(write_error(&self.path, error)),
            (Ok(named), Ok(own)) if !is_same_file(&named, &own) => "replaced",
            (_, Ok(own)) if own.len() < self.len => "truncated",
            (_, Ok(own)) if own.len() > self.len && self.locked => "written to",
            _ => return Ok(()),
        };
        Err(Error::io(&self.path)(io::Error::other(format!(
            "the checkpoint was {fate} while the count ran, so work may be lost; run the same \
             count again"
        ))))
    }
}

/// False if the file system does not sync at all, as some network and FUSE ones do not.
fn synced(outcome: io::Result<()>) -> io::Result<bool> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
            Ok(false)
        }
        outcome => outcome.map(|()| true),
    }
}

fn write_error(path: &Path, error: io::Error) -> Error {
    let remedy = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => "make room",
        _ => "check the file system",
    };
    let advice =
        format!("{error}; what was saved is safe, so {remedy} and run the same count again");
    Error::io(path)(io::Error::new(error.kind(), advice))
}

#[cfg(unix)]
fn is_same_file(first: &Metadata, second: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (first.dev(), first.ino()) == (second.dev(), second.ino())
}

#[cfg(not(unix))]
fn is_same_file(first: &Metadata, second: &Metadata) -> bool {
    first.created().ok() == second.created().ok()
}

fn ends_in_newline(mut file: &File) -> io::Result<bool> {
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last == *b"\n")
}

/// Makes a new file's name survive a power cut, where the system allows it.
fn sync_folder(path: &Path) {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let _ = File::open(folder.unwrap_or(Path::new("."))).and_then(|folder| folder.sync_all());
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_cannot_sync_is_not_a_full_disk() {
    use rustix::io::Errno;
    // Devices have no sync either.
    assert!(!synced(File::open("/dev/null").unwrap().sync_data()).unwrap());
    assert!(!synced(Err(Errno::OPNOTSUPP.into())).unwrap());
    let advice = |errno: Errno| {
        write_error(Path::new("j"), synced(Err(errno.into())).unwrap_err()).to_string()
    };
    assert!(advice(Errno::NOSPC).contains("make room") && !advice(Errno::IO).contains("make room"));
}
