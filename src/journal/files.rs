//! Reading all the journals of a run.

use super::header::{Header, MAGIC};
use super::ledger::Ledger;
use super::reader::{DAMAGED_HEADER, Event, Reader, Start, refusal};
use super::record::list;
use super::sitting::Sitting;
use crate::error::Error;
use crate::plan::{Plan, Unit};
use crate::simd::Backend;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// The files of one run.
pub(crate) struct Journals(Vec<PathBuf>);

/// A unit's record, and where it stands.
pub(crate) struct Entry<'a> {
    pub unit: Unit,
    pub subtotals: Vec<u128>,
    pub sitting: Option<&'a Sitting>,
    pub path: &'a Path,
    pub line: u64,
}

/// The first header of a file, if it has one that can be read.
pub(crate) fn peek(path: &Path) -> Option<Header> {
    let file = path.is_file().then(|| File::open(path).ok())??;
    match Reader::new(path, file).start() {
        Ok(Start::Header(header)) => Some(header),
        _ => None,
    }
}

impl Journals {
    /// These files, and the journals in these folders.
    pub(crate) fn find(names: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let mut paths = Vec::new();
        for name in names {
            match name.as_ref() {
                folder if folder.is_dir() => paths.extend(journals_in(folder)?),
                file => paths.push(file.into()),
            }
        }
        Ok(Journals(paths))
    }

    /// A file that can be read only once, such as a pipe.
    pub(crate) fn stream(&self) -> Option<&Path> {
        self.0.iter().find(|path| path.exists() && !path.is_file()).map(PathBuf::as_path)
    }

    /// The run of the first file that names one, and everything that the files hold of it.
    pub(crate) fn read(&self, backend: Backend) -> Result<(Plan, Ledger), Error> {
        let (mut run, mut without_work, mut damaged) = (None, Vec::new(), None);
        for path in &self.0 {
            let mut reader = open(path)?;
            match reader.start()? {
                Start::Header(header) => {
                    let (plan, ledger) = run.get_or_insert_with(|| {
                        let plan = Plan::new(header.question.clone(), backend);
                        (plan, Ledger::new(header.passes, header.shard))
                    });
                    ledger.enter(&mut reader, header, plan, None)?;
                    continue;
                }
                Start::Damaged => damaged = Some(path),
                Start::Nothing => {}
            }
            without_work.push(path.clone());
        }
        let Some((plan, mut ledger)) = run else {
            return Err(match (damaged, self.0.first()) {
                (Some(path), _) => refusal(path, DAMAGED_HEADER),
                (_, Some(path)) => refusal(path, "is empty: no work has been recorded"),
                _ => Error::Invalid("no checkpoint was named".into()),
            });
        };
        ledger.history.files_without_work = without_work;
        Ok((plan, ledger))
    }

    /// Reads the files again, those that can be, for their units' records.
    pub(crate) fn visit(&self, plan: &Plan, mut visit: impl FnMut(Entry)) -> Result<(), Error> {
        for path in self.0.iter().filter(|path| path.is_file()) {
            let (mut reader, mut sitting) = (open(path)?, None);
            let Start::Header(header) = reader.start()? else { continue };
            reader.events(header, plan, |event, &Reader { line, .. }| {
                match event {
                    Event::Unit { unit, subtotals, .. } => {
                        visit(Entry { unit, subtotals, sitting: sitting.as_ref(), path, line });
                    }
                    Event::Header(_) => sitting = None,
                    Event::Sitting(next) => sitting = next,
                    Event::Clock(_) | Event::Damage => {}
                }
                Ok(())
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
                "unit {number} is {}; `queens audit --unit {number}` tells which is right",
                records.join(" and ")
            )
        });
        Ok(texts.collect())
    }
}

fn open(path: &Path) -> Result<Reader<'_, File>, Error> {
    Ok(Reader::new(path, File::open(path).map_err(Error::io(path))?))
}

/// The files that are named or begin as journals, in order. Logs and notes may lie beside them.
fn journals_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let begins_as_journal = |path: &Path| {
        let mut start = Vec::new();
        File::open(path).and_then(|file| file.take(32).read_to_end(&mut start)).is_ok()
            && String::from_utf8_lossy(&start).trim_start_matches('\u{feff}').starts_with(MAGIC)
    };
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::io(folder))? {
        let path = entry.map_err(Error::io(folder))?.path();
        // macOS keeps a file's attributes in a hidden file with the same ending.
        let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let named = path.extension().is_some_and(|extension| extension == "journal");
        if !hidden && path.is_file() && (named || begins_as_journal(&path)) {
            paths.push(path);
        }
    }
    if paths.is_empty() {
        return Err(refusal(folder, "is a folder that holds no checkpoint"));
    }
    paths.sort();
    Ok(paths)
}
