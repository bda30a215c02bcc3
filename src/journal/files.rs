//! Reading all the journals of a run.

use super::folders::journals_in;
use super::ledger::Ledger;
use super::reader::{DAMAGED_HEADER, Event, NO_JOURNAL, Reader, Start};
use super::record::list;
use super::sitting::Sitting;
use crate::error::Error;
use crate::plan::{Plan, Question, Unit};
use crate::simd::Backend;
use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Seek};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The files of one run.
#[derive(Default)]
pub(crate) struct Journals(Vec<PathBuf>);

/// A unit's record, and where it stands.
pub(crate) struct Entry<'a> {
    pub unit: Unit,
    pub subtotals: Vec<u128>,
    pub time: Duration,
    pub sitting: Option<&'a Sitting>,
    pub path: &'a Path,
    pub line: u64,
}

impl Journals {
    /// These files, and the journals in these folders, each of which must hold one.
    pub(crate) fn find(names: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let mut paths = Vec::new();
        for name in names {
            let found = Self::find_any([&name])?.0;
            if found.is_empty() {
                return Err(Error::NothingRecorded(name.as_ref().into()));
            }
            paths.extend(found);
        }
        Ok(Journals(paths))
    }

    /// As [`Self::find`], but a folder may be empty, as it is before a run begins.
    pub(crate) fn find_any(
        names: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Self, Error> {
        let mut paths = Vec::new();
        for name in names {
            match name.as_ref() {
                folder if folder.is_dir() => paths.extend(journals_in(folder)?),
                file => paths.push(file.into()),
            }
        }
        Ok(Journals(paths))
    }

    /// Leaves out this file, by whatever name it was found.
    pub(crate) fn leave_out(&mut self, file: &Path) {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let file = real(file);
        self.0.retain(|path| real(path) != file);
    }

    /// These files, and one more.
    pub(crate) fn with(&self, file: &Path) -> Self {
        Journals([&self.0[..], &[file.into()]].concat())
    }

    /// What the first header in these files counts. Pipes are left unread, and so are errors: they
    /// show when the files are read in full.
    pub(crate) fn peek(&self) -> Option<Question> {
        self.0.iter().filter(|path| path.is_file()).find_map(|path| {
            match read_file(path, |reader| reader.start()) {
                Ok(Start::Header(header)) => Some(header.question),
                _ => None,
            }
        })
    }

    /// A file that can be read only once, such as a pipe.
    pub(crate) fn stream(&self) -> Option<&Path> {
        self.0.iter().find(|path| path.exists() && !path.is_file()).map(PathBuf::as_path)
    }

    /// The run of the first file that names one, and everything that the files hold of it.
    pub(crate) fn read(&self, backend: Backend) -> Result<(Plan, Ledger), Error> {
        let (mut run, mut without_work, mut damaged) = (None, Vec::new(), None);
        for path in &self.0 {
            read_file(path, |reader| {
                match reader.start()? {
                    Start::Header(header) => {
                        let (plan, ledger) = run.get_or_insert_with(|| {
                            let plan = Plan::new(header.question.clone(), backend);
                            (plan, Ledger::new(header.passes, header.shard))
                        });
                        return ledger.enter(reader, header, plan, None).map(drop);
                    }
                    Start::Damaged => damaged = Some(path),
                    Start::Foreign => return Err(Error::checkpoint(path, NO_JOURNAL)),
                    Start::Nothing => {}
                }
                without_work.push(path.clone());
                Ok(())
            })?;
        }
        let Some((plan, mut ledger)) = run else {
            return Err(match (damaged, self.0.first()) {
                (Some(path), _) => Error::checkpoint(path, DAMAGED_HEADER),
                (_, Some(path)) => Error::NothingRecorded(path.clone()),
                _ => Error::Invalid("no checkpoint was named".into()),
            });
        };
        ledger.history.files_without_work = without_work;
        Ok((plan, ledger))
    }

    /// Enters what the files hold of a run that is known already. They may hold nothing.
    pub(crate) fn enter(&self, plan: &Plan, ledger: &mut Ledger) -> Result<(), Error> {
        for path in &self.0 {
            read_file(path, |reader| {
                match reader.start()? {
                    Start::Header(header) => drop(ledger.enter(reader, header, plan, None)?),
                    Start::Damaged => ledger.history.damaged_records += 1,
                    Start::Foreign => return Err(Error::checkpoint(path, NO_JOURNAL)),
                    Start::Nothing => {}
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Reads the files again for their units' records. Pipes are left out.
    pub(crate) fn visit(&self, plan: &Plan, mut visit: impl FnMut(Entry)) -> Result<(), Error> {
        for path in self.0.iter().filter(|path| path.is_file()) {
            read_file(path, |reader| {
                let Start::Header(header) = reader.start()? else { return Ok(()) };
                let mut sitting = None;
                reader.events(header, plan, |event, &Reader { line, .. }| {
                    match event {
                        Event::Unit { unit, subtotals, time } => {
                            let sitting = sitting.as_ref();
                            visit(Entry { unit, subtotals, time, sitting, path, line });
                        }
                        Event::Header(_) => sitting = None,
                        Event::Sitting(next) => sitting = next,
                        Event::Clock(_) | Event::Damage => {}
                    }
                    Ok(())
                })
            })?;
        }
        Ok(())
    }

    /// For each disputed unit, a text that gives all its records.
    pub(crate) fn conflicts(&self, plan: &Plan, ledger: &Ledger) -> Result<Vec<String>, Error> {
        let mut records: BTreeMap<Unit, Vec<String>> =
            ledger.disputed.iter().map(|&unit| (unit, Vec::new())).collect();
        if !records.is_empty() {
            self.visit(plan, |Entry { unit, subtotals, path, line, .. }| {
                if let Some(records) = records.get_mut(&unit) {
                    let (subtotals, path) = (list(&subtotals), path.display());
                    records.push(format!("{subtotals:.200} in {path} (line {line})"));
                }
            })?;
        }
        let numbering = plan.numbering(ledger.passes);
        let texts = records.into_iter().map(|(unit, mut records)| {
            if records.len() < 2 {
                records.push("recorded otherwise in a file that cannot be read twice".into());
            }
            let number = numbering.number(unit);
            format!(
                "unit {number} is {}; a quick audit of that unit tells which is right",
                records.join(" and ")
            )
        });
        Ok(texts.collect())
    }
}

/// Opens a file, and lets `read` read it from its start.
fn read_file<T>(
    path: &Path,
    read: impl FnOnce(&mut Reader<&File>) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut file = File::open(path).map_err(Error::io(path))?;
    // On macOS, opening `/dev/stdin` again carries on where the last reading stopped. A pipe cannot
    // be rewound, but neither is it read twice.
    let _ = file.rewind();
    read(&mut Reader::new(path, &file)).map_err(|error| blame_lock(path, &file, error))
}

/// Says so if a file could not be read because its writer has locked it.
///
/// Where locks are mandatory, as on an SMB mount, the system only answers "permission denied". But
/// so does a network file system whose server denies access, so the lock itself is tested.
fn blame_lock(path: &Path, file: &File, error: Error) -> Error {
    const WINDOWS_LOCK_VIOLATION: i32 = 33;
    let Error::Io { source, .. } = &error else { return error };
    let was_denied = source.kind() == ErrorKind::PermissionDenied
        || (cfg!(windows) && source.raw_os_error() == Some(WINDOWS_LOCK_VIOLATION));
    if !was_denied || !matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)) {
        return error;
    }
    Error::checkpoint(
        path,
        "is locked by the count that writes it, and on this file system that bars reading too; \
         follow the count by its own progress, or read the file when it has stopped",
    )
}

#[test]
fn a_denied_read_is_blamed_on_a_lock_only_if_there_is_one() {
    let journal = tempfile::NamedTempFile::new().unwrap();
    let path = journal.path();
    let message = || {
        let denied = Error::io(path)(ErrorKind::PermissionDenied.into());
        read_file::<()>(path, |_| Err(denied)).unwrap_err().to_string()
    };
    assert_eq!(message(), format!("{}: permission denied", path.display()));
    journal.as_file().lock().unwrap();
    assert!(message().contains("is locked by the count"));
}
