//! How many boards were read, which of them were repeated, and which solutions are missing.

use crate::failure::{Failure, Outcome};
use crate::human::plural;
use crate::notation::Drawing;
use crate::notation::Square;
use crate::published;
use queens::{Board, Counter, Lister};
use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::{ControlFlow, RangeInclusive};

/// Up to this size, a board fits in 64 bits, and all 14,772,512 solutions in about 300 MiB.
pub const MAX_SIZE_OF_ALL: usize = 16;
/// Without `--all`, only so many boards are remembered, so that a listing may be any length.
const MAX_REMEMBERED: usize = 1_000_000;

/// The solutions that `--all` asks for.
pub struct AllSolutions {
    board: Board,
    pub total: u64,
}

impl AllSolutions {
    /// For an empty board the total is the published one, so that the verdict rests on no engine.
    pub fn of(size: usize, puzzle: Option<Board>) -> Outcome<Self> {
        let total = match &puzzle {
            Some(board) => Counter::for_board(board.clone()).double_check(true).run()?.total(),
            None => published::ALL.get(size),
        };
        let board = puzzle.map_or_else(|| Board::new(size), Ok)?;
        Ok(AllSolutions { board, total: total.unwrap_or_default() as u64 })
    }
}

#[derive(Default)]
pub struct Census {
    wants_all: bool,
    read: u64,
    valid: u64,
    sizes: Option<RangeInclusive<usize>>,
    /// The keys of the valid boards, and whether one was left out for want of room.
    seen: BTreeSet<u64>,
    has_forgotten: bool,
    /// For `--all`: the line and the columns of the first board that came again.
    first_repeat: Option<(usize, Vec<u32>)>,
}

impl Census {
    pub fn new(wants_all: bool) -> Self {
        Census { wants_all, ..Census::default() }
    }

    /// `solution` is `None` for an invalid board.
    pub fn add(&mut self, line: usize, solution: Option<&Drawing>) {
        self.read += 1;
        let Some(Drawing { size, queens, .. }) = solution else { return };
        self.valid += 1;
        let known = self.sizes.take().unwrap_or(*size..=*size);
        self.sizes = Some(*known.start().min(size)..=*known.end().max(size));
        if !self.wants_all && self.seen.len() == MAX_REMEMBERED {
            self.has_forgotten = true;
            return;
        }
        let is_new = self.seen.insert(key_of(*size, queens.iter().copied()));
        if !is_new && self.wants_all && self.first_repeat.is_none() {
            self.first_repeat = Some((line, columns_of(*size, queens.iter().copied())));
        }
    }

    pub fn boards_read(&self) -> u64 {
        self.read
    }

    pub fn are_all_valid(&self) -> bool {
        self.valid == self.read
    }

    pub fn require_all_once(&self, AllSolutions { board, total }: &AllSolutions) -> Outcome {
        let (distinct, mut faults) = (self.seen.len() as u64, Vec::new());
        if let Some((line, columns)) = &self.first_repeat {
            let (repeats, first) = (plural(self.valid - distinct, "board"), written(columns));
            faults.push(format!("{repeats} came again, first `{first}` at line {line}"));
        }
        if distinct < *total {
            let first = self
                .first_missing(board)?
                .map_or_else(String::new, |columns| format!(", first `{}`", written(&columns)));
            faults.push(format!(
                "the file lacks {} of the {total} solutions{first}",
                total - distinct
            ));
        }
        if faults.is_empty() { Ok(()) } else { Err(Failure::Check(faults.join("; "))) }
    }

    /// In the order of `queens list`.
    fn first_missing(&self, board: &Board) -> Outcome<Option<Vec<u32>>> {
        let search = Lister::for_board(board.clone()).for_each(|columns| {
            let columns: Vec<u32> = columns.iter().map(|&column| column.into()).collect();
            if self.seen.contains(&key_of(board.size(), (0..).zip(columns.iter().copied()))) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(columns)
            }
        })?;
        Ok(search.break_value())
    }
}

impl Display for Census {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (read, valid) = (plural(self.read, "board"), self.valid);
        let at_least = if self.has_forgotten { "at least " } else { "" };
        write!(formatter, "{read} read, {valid} valid, {at_least}{} distinct", self.seen.len())?;
        match &self.sizes {
            Some(sizes) if sizes.start() != sizes.end() => {
                write!(formatter, ", of sizes {} to {}", sizes.start(), sizes.end())
            }
            _ => Ok(()),
        }
    }
}

/// Four bits for each column. A larger board gets a hash, which serves only the summary.
fn key_of(size: usize, queens: impl Iterator<Item = Square>) -> u64 {
    if size <= MAX_SIZE_OF_ALL {
        // With the top row in the highest bits, a listing comes in order, which the set takes fastest.
        return queens.map(|(row, column)| u64::from(column) << (60 - 4 * row)).sum();
    }
    BuildHasherDefault::<DefaultHasher>::default().hash_one(columns_of(size, queens))
}

fn columns_of(size: usize, queens: impl Iterator<Item = Square>) -> Vec<u32> {
    let mut columns = vec![0; size];
    queens.for_each(|(row, column)| columns[row as usize] = column);
    columns
}

/// As `queens list` writes it, counting from 1.
fn written(columns: &[u32]) -> String {
    columns.iter().map(|column| (column + 1).to_string()).collect::<Vec<_>>().join(" ")
}
