//! Where long counts keep their checkpoints if the user has named no file.

use etcetera::BaseStrategy;
use std::path::PathBuf;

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
