//! Journal files: reading them, and appending to one.

use super::ledger::Ledger;
use super::record::{Header, MAGIC, Record, Seal, VERSION};
use super::shard::Shard;
use crate::error::Error;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const SYNC_EVERY: Duration = Duration::from_secs(2);
/// During long units the clock is still recorded this often.
const CLOCK_EVERY: Duration = Duration::from_secs(30);
/// Longer than any header.
const MAX_LINE: u64 = 8192;

/// A journal that this process alone may append to.
pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    seal: Seal,
    unsaved: String,
    unsynced: bool,
    saved_at: Instant,
}

impl Journal {
    /// Opens or creates the journal of the ledger's run, and enters what it holds.
    pub(crate) fn open(path: &Path, ledger: &mut Ledger) -> Result<Self, Error> {
        let io_error = Error::io(path);
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(refusal(
                path,
                "is not a regular file; name a file to keep the checkpoint in",
            ));
        }
        let mut file =
            File::options().read(true).append(true).create(true).open(path).map_err(&io_error)?;
        // Some cluster file systems have no locks. Work recorded twice is still counted once.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(refusal(
                path,
                "is being written by another process; wait for it, or stop it",
            ));
        }

        let header = ledger.header.to_lines();
        let mut start = Vec::new();
        (&file).take(header.len() as u64).read_to_end(&mut start).map_err(&io_error)?;
        let unsaved = if start.len() < header.len() && header.as_bytes().starts_with(&start) {
            header[start.len()..].to_owned()
        } else {
            file.rewind().map_err(&io_error)?;
            let mut reader = Reader::new(path, &file);
            let found = reader.header()?.ok_or_else(|| no_journal(path))?;
            if found != ledger.header {
                return Err(another_run(path, &found, &ledger.header, "name a new file"));
            }
            reader.enter_records(found.shard, ledger)?;
            // A torn last line must not swallow the next record.
            if ends_in_newline(&file).map_err(&io_error)? { "" } else { "\n" }.to_owned()
        };

        let seal = Seal::for_records(&ledger.header);
        let mut journal = Journal {
            path: path.into(),
            file,
            seal,
            unsaved,
            unsynced: false,
            saved_at: Instant::now(),
        };
        journal.write_out()?;
        sync_folder(path);
        Ok(journal)
    }

    pub(super) fn add(&mut self, record: Record) {
        self.unsaved.push_str(&self.seal.write(record));
    }

    /// Hands new records to the system, where they survive a kill, and syncs when that is due.
    pub(super) fn keep_up(&mut self, clock: Duration) -> Result<(), Error> {
        let has_news = !self.unsaved.is_empty();
        self.unsynced |= has_news;
        if self.saved_at.elapsed() >= if self.unsynced { SYNC_EVERY } else { CLOCK_EVERY } {
            return self.save(clock);
        }
        if has_news {
            self.add(Record::Clock(clock));
        }
        self.hand_over()
    }

    pub(super) fn save(&mut self, clock: Duration) -> Result<(), Error> {
        self.add(Record::Clock(clock));
        self.write_out()
    }

    fn hand_over(&mut self) -> Result<(), Error> {
        let text = std::mem::take(&mut self.unsaved);
        self.file.write_all(text.as_bytes()).map_err(|error| self.write_error(error))
    }

    fn write_out(&mut self) -> Result<(), Error> {
        self.hand_over()?;
        (self.unsynced, self.saved_at) = (false, Instant::now());
        self.file.sync_data().map_err(|error| self.write_error(error))
    }

    fn write_error(&self, error: io::Error) -> Error {
        let advice =
            format!("{error}; what was saved is safe, so make room and run the same count again");
        Error::io(&self.path)(io::Error::new(error.kind(), advice))
    }
}

/// Everything that some journals of one run hold. Its header has the finest deal among them.
pub(crate) fn read_journals(paths: &[PathBuf]) -> Result<Ledger, Error> {
    let mut merged: Option<Ledger> = None;
    for path in paths {
        let mut reader = Reader::new(path, File::open(path).map_err(Error::io(path))?);
        // A shard that was killed as it started leaves an empty file.
        let Some(header) = reader.header()? else { continue };
        let ledger = merged.get_or_insert_with(|| Ledger::new(header.clone()));
        if header.identity() != ledger.header.identity() {
            return Err(another_run(path, &header, &ledger.header, "leave it out"));
        }
        if header.shard.count() > ledger.header.shard.count() {
            ledger.header.shard = header.shard;
        }
        reader.enter_records(Shard::WHOLE, ledger)?;
    }
    merged.ok_or_else(|| match paths.first() {
        Some(path) => refusal(path, "is empty: no work has been recorded"),
        None => Error::Invalid("no checkpoint was named".into()),
    })
}

struct Reader<'a, R> {
    path: &'a Path,
    source: BufReader<R>,
}

impl<'a, R: Read> Reader<'a, R> {
    fn new(path: &'a Path, source: R) -> Self {
        Reader { path, source: BufReader::new(source) }
    }

    /// The next line that is not blank, less what an editor may have put around it.
    fn line(&mut self) -> Result<Option<String>, Error> {
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            let read = (&mut self.source).take(MAX_LINE).read_until(b'\n', &mut bytes);
            if read.map_err(Error::io(self.path))? == 0 {
                return Ok(None);
            }
            let line = String::from_utf8_lossy(&bytes);
            let line = line.trim_start_matches('\u{feff}').trim();
            if !line.is_empty() {
                return Ok(Some(line.into()));
            }
        }
    }

    /// `None` if the file holds nothing.
    fn header(&mut self) -> Result<Option<Header>, Error> {
        let Some(first) = self.line()? else { return Ok(None) };
        match first.split_once(' ') {
            Some((MAGIC, VERSION)) => {}
            Some((MAGIC, version)) if version.parse::<u32>().is_ok() => {
                let problem =
                    format!("is in journal format {version}; open it with a newer queens");
                return Err(refusal(self.path, &problem));
            }
            _ => return Err(no_journal(self.path)),
        }
        let header = self.line()?.and_then(|line| Header::parse(&line));
        let damaged =
            "has a damaged header, so its run is unknown; restore it, or start a new file";
        header.map(Some).ok_or_else(|| refusal(self.path, damaged))
    }

    /// Enters the units of `shard`, and the file's clock.
    fn enter_records(&mut self, shard: Shard, ledger: &mut Ledger) -> Result<(), Error> {
        let (seal, units) = (Seal::for_records(&ledger.header), ledger.header.units());
        let mut clock = Duration::ZERO;
        while let Some(line) = self.line()? {
            match seal.read(&line) {
                Some(Record::Clock(time)) => clock = clock.max(time),
                Some(Record::Unit { unit, subtotal, time })
                    if unit < units && shard.holds(unit) =>
                {
                    if let Some(earlier) = ledger.add_recorded(unit, subtotal, time)? {
                        return Err(Error::CheckFailed(format!(
                            "{}: unit {unit} is {subtotal} here but was {earlier} before; count \
                             its shard again in a new file to learn which is right",
                            self.path.display()
                        )));
                    }
                }
                _ => ledger.damaged_records += 1,
            }
        }
        ledger.clock = ledger.clock.saturating_add(clock);
        Ok(())
    }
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

fn refusal(path: &Path, problem: &str) -> Error {
    Error::Checkpoint(format!("{} {problem}", path.display()))
}

fn no_journal(path: &Path) -> Error {
    refusal(path, "is not a queens checkpoint; name another file")
}

fn another_run(path: &Path, found: &Header, wanted: &Header, way_out: &str) -> Error {
    let (found, wanted) = (found.describe(), wanted.describe());
    let differences =
        found.split(' ').zip(wanted.split(' ')).filter(|(found, wanted)| found != wanted);
    let first = differences.map(|(found, wanted)| format!("{found:.60}, not {wanted:.60}")).next();
    refusal(path, &format!("is from another run ({}); {way_out}", first.unwrap_or_default()))
}
