//! The library's one type of error.

use std::io;
use std::path::{Path, PathBuf};

/// Why a count or a listing has no result. The text names the cause, and is not for parsing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is out of range, or the options do not go together.
    #[error("{0}")]
    Invalid(String),
    /// The system cannot supply the threads or the memory.
    #[error("{0}")]
    Resources(String),
    /// A file is no checkpoint, belongs to another run, or is in use. It was left as it was.
    #[error("{0}")]
    Checkpoint(String),
    /// The files or folders hold no record, as when a run has only just begun.
    #[error("{}: no work has been recorded there", .0.display())]
    NothingRecorded(PathBuf),
    /// A checkpoint could not be read or written.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file, or `-` for a stream.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// Two computations of the same number disagree, so no result can be trusted.
    #[error("{0}")]
    CheckFailed(String),
}

impl Error {
    /// `problem` completes a sentence that starts with the file's name.
    pub(crate) fn checkpoint(path: &Path, problem: &str) -> Self {
        Error::Checkpoint(format!("{} {problem}", path.display()))
    }

    /// Turns the system's errors about a file into this type, for `map_err`.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Error::Io { path: path.into(), source }
    }
}
