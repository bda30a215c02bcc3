//! The library, through its public names. Expected values come from the OEIS.

mod checkpoints;
mod counts;
mod lists;

/// A column of `data/known.tsv`: 1 is A000170, 2 A002562, 3 A032522 and 4 A033148.
fn known(column: usize, n: usize) -> Option<u128> {
    let mut rows =
        include_str!("../data/known.tsv").lines().map(|line| line.split('\t').collect::<Vec<_>>());
    rows.find(|row| row[0] == n.to_string())?[column].parse().ok()
}

fn all_solutions(n: usize) -> Option<u128> {
    known(1, n)
}
