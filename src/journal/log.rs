//! A file of lines that only grows: the checkpoint of a count, or that of an audit.
//!
//! A line is safe from a kill once it has been handed to the system. It is safe from a power cut
//! once the file has been synced, which is slower and so rarer.

use super::sync::{sync, sync_folder};
use crate::error::Error;
use std::fs::{File, Metadata, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// A file that this process alone may append to.
pub(crate) struct Log {
    path: PathBuf,
    file: File,
    /// Without a lock another writer cannot be ruled out, so the file may grow by itself.
    is_locked: bool,
    /// How long the file should be, by what was in it and what has been written since.
    len: u64,
    /// Whether its last line is torn, and so must be ended before another is written.
    is_mid_line: bool,
    /// The lines that have not been handed to the system yet.
    unsaved: String,
}

impl Log {
    /// Opens or creates the file, and writes nothing.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            let problem = "is not a regular file; name a file to keep the checkpoint in";
            return Err(Error::checkpoint(path, problem));
        }
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = file.map_err(Error::io(path))?;
        // Some cluster file systems have no locks. Work recorded twice is still counted once.
        let lock = file.try_lock();
        if let Err(TryLockError::WouldBlock) = lock {
            let problem = "is being written by another process; wait for it, or stop it";
            return Err(Error::checkpoint(path, problem));
        }
        let len = file.metadata().map_err(Error::io(path))?.len();
        if len == 0 {
            sync_folder(path);
        }
        let is_mid_line = len > 0 && !ends_in_newline(&file).map_err(Error::io(path))?;
        let (path, unsaved) = (path.into(), String::new());
        Ok(Log { path, file, is_locked: lock.is_ok(), len, is_mid_line, unsaved })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The file, to read from its start before anything is added.
    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    /// Adds whole lines, which the next [`Self::hand_over`] writes.
    pub(crate) fn add(&mut self, lines: &str) {
        self.unsaved.push_str(lines);
    }

    pub(crate) fn has_unsaved_lines(&self) -> bool {
        !self.unsaved.is_empty()
    }

    /// Hands the new lines to the system.
    pub(crate) fn hand_over(&mut self) -> Result<(), Error> {
        self.check_in_place()?;
        let mut text = std::mem::take(&mut self.unsaved);
        if self.is_mid_line && !text.is_empty() {
            text.insert(0, '\n');
            self.is_mid_line = false;
        }
        // If the write fails half way, the file is shorter than this, and so gets nothing more.
        self.len += text.len() as u64;
        self.file.write_all(text.as_bytes()).map_err(|error| write_error(&self.path, error))
    }

    /// Hands the new lines to the system, and syncs. False if the file system has no way to sync.
    pub(crate) fn save(&mut self) -> Result<bool, Error> {
        self.hand_over()?;
        let is_synced = sync(&self.file).map_err(|error| write_error(&self.path, error))?;
        self.check_in_place().map(|()| is_synced)
    }

    /// Fails if somebody has deleted or changed the file. Writing to it would still succeed, but
    /// the work would be lost.
    fn check_in_place(&self) -> Result<(), Error> {
        let fate = match (self.path.metadata(), self.file.metadata()) {
            (Err(error), _) if error.kind() == ErrorKind::NotFound => "deleted or moved",
            (Err(error), _) | (_, Err(error)) => return Err(write_error(&self.path, error)),
            (Ok(named), Ok(own)) if !is_same_file(&named, &own) => "replaced",
            (_, Ok(own)) if own.len() < self.len => "truncated",
            (_, Ok(own)) if own.len() > self.len && self.is_locked => "written to",
            _ => return Ok(()),
        };
        Err(Error::io(&self.path)(io::Error::other(format!(
            "the checkpoint was {fate} while it was in use, so work may be lost; start again"
        ))))
    }
}

/// The system's error, with what to do about it.
fn write_error(path: &Path, error: io::Error) -> Error {
    let remedy = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => "make room",
        _ => "check the file system",
    };
    let advice = format!("{error}; what was saved is safe, so {remedy} and start again");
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
    file.rewind()?;
    Ok(last == *b"\n")
}

#[test]
fn only_a_full_disk_is_mended_by_making_room() {
    let advice = |kind: ErrorKind| write_error(Path::new("j"), kind.into()).to_string();
    assert!(advice(ErrorKind::StorageFull).contains("make room"));
    assert!(!advice(ErrorKind::Other).contains("make room"));
}
