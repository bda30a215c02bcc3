//! Where long counts keep their checkpoints if the user has named no file.

use crate::stderr::note;
use etcetera::BaseStrategy;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// On Linux and macOS that is `$XDG_STATE_HOME/queens`. `None` if the user has no home folder.
pub fn path() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("queens"))
}

/// The checkpoints in the folder, by name. There are none if it cannot be read.
pub fn checkpoints() -> Vec<PathBuf> {
    let entries = path().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "journal"));
    paths.sort();
    paths
}

/// Deletes the checkpoint of a count whose answer has been printed.
pub fn delete(checkpoint: &Path) {
    // Another process may have resumed it meanwhile, and deleted it first.
    if let Err(error) = fs::remove_file(checkpoint)
        && error.kind() != ErrorKind::NotFound
    {
        note(format!("warning: cannot delete {}: {error}", checkpoint.display()));
    }
}

/// Keeps the checkpoint of a wrong answer for an audit, under a name from which no count resumes.
pub fn set_aside(checkpoint: &Path) {
    let moved = checkpoint.with_extension("bad");
    match fs::rename(checkpoint, &moved) {
        Ok(()) => note(format!("note: the checkpoint is now {}", moved.display())),
        Err(error) => note(format!("warning: cannot rename {}: {error}", checkpoint.display())),
    }
}
