//! The library, through its public names. Expected values come from the OEIS.

mod approximations;
mod audits;
mod automatic_checkpoints;
mod breakdowns;
mod checkpoints;
mod counts;
#[path = "../common/journals.rs"]
mod journals;
mod large_boards;
mod lists;
mod merges;
mod plans;

use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A column of `data/known.tsv`: 1 is A000170, 2 A002562, 3 A032522 and 4 A033148.
fn known(column: usize, n: usize) -> Option<u128> {
    let mut rows =
        include_str!("../data/known.tsv").lines().map(|line| line.split('\t').collect::<Vec<_>>());
    rows.find(|row| row[0] == n.to_string())?[column].parse().ok()
}

fn all_solutions(n: usize) -> Option<u128> {
    known(1, n)
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn file(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    path
}

/// A fixture whose old subtotals must add up with new ones.
fn without_every_other_unit(name: &str) -> String {
    let text = std::fs::read_to_string(fixture(name)).unwrap();
    let lines = text.split_inclusive('\n').enumerate();
    lines
        .filter(|(i, line)| i % 2 == 0 || !line.starts_with("unit"))
        .map(|(_, line)| line)
        .collect()
}
