//! Journals as docs/internals/journal.md describes them, read and written without the library's help.

use std::fs;
use std::path::Path;

/// A line with its checksum. The identity is empty for a header.
pub fn sealed(identity: &str, text: &str) -> String {
    format!("{text} {:08x}\n", crc32fast::hash(format!("{identity}{text}").as_bytes()))
}

/// A whole run with these subtotals from unit 0 on, and 0 for its other units.
pub fn made_up(identity: &str, subtotals: &[u128]) -> String {
    let passes = identity.split_once("passes=").unwrap().1.split(',');
    let units: usize = passes.map(|pass| pass.split(':').nth(1).unwrap()).map(number).sum();
    let records = (0..units).map(|unit| {
        sealed(identity, &format!("unit {unit} {} 1", subtotals.get(unit).unwrap_or(&0)))
    });
    let header = sealed("", &format!("run {identity} shard=1/1"));
    format!("queens-journal 2\n{header}{}", records.collect::<String>())
}

/// The identity in a journal's first header.
pub fn identity(journal: &str) -> &str {
    journal.split_once("\nrun ").unwrap().1.split_once(" shard=").unwrap().0
}

/// The unit and the first subtotal of each whole record, in the order of the units.
pub fn subtotals(path: &Path) -> Vec<(u64, u128)> {
    let text = fs::read_to_string(path).unwrap_or_default();
    let lines = text.lines().map(|line| line.split(' ').collect::<Vec<_>>());
    let mut subtotals: Vec<_> = lines
        .filter(|words| words[0] == "unit" && words.len() == 5 && words[4].len() == 8)
        .map(|words| (words[1].parse().unwrap(), first_subtotal(words[2]).0))
        .collect();
    subtotals.sort_unstable();
    subtotals
}

/// Adds to a unit's first subtotal, and mends the checksum.
pub fn falsify(path: &Path, unit: u64, excess: u128) {
    let text = fs::read_to_string(path).unwrap();
    let line = text.lines().find(|line| line.starts_with(&format!("unit {unit} "))).unwrap();
    let words: Vec<&str> = line.split(' ').collect();
    let (first, others) = first_subtotal(words[2]);
    let record = format!("unit {unit} {}{others} {}", first + excess, words[3]);
    fs::write(path, text.replace(&format!("{line}\n"), &sealed(identity(&text), &record))).unwrap();
}

fn first_subtotal(word: &str) -> (u128, &str) {
    let (first, others) = word.split_at(word.find(',').unwrap_or(word.len()));
    (first.parse().unwrap(), others)
}

fn number(text: &str) -> usize {
    text.parse().unwrap()
}
