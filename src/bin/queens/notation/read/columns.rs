//! A list of columns: the column of each row's queen, from the top row down.
//!
//! ```text
//! list    = entry (separator entry)+      2 4 1 3    2,4,1,3,    2;;1;3
//!         | number (- number){3,}         2-4-1-3
//!         | digit{4,10}                   2413
//! entry   = number | nothing | - | _ | -1 | none | null | nil | na | nan
//! ```

use super::cells::{cells, inside_bars, is_digits, whole_number, without_full_stop};
use super::rules::{MAX_QUEENS, Square};
use std::ops::RangeInclusive;

/// How many digits a board may have if nothing parts them. Shorter numbers are sizes and totals.
pub const DIGITS: RangeInclusive<usize> = 4..=10;
const NO_QUEEN: [&str; 9] = ["", "-", "_", "-1", "none", "null", "nil", "na", "nan"];

#[derive(Default)]
pub struct Columns {
    /// A row without a queen has `None`.
    pub entries: Vec<Option<u32>>,
    pub form: ListForm,
}

/// How a list is written, where that leaves its length or its nature in doubt.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ListForm {
    #[default]
    Plain,
    /// `2,4,1,` may have an empty fourth entry, which is left out.
    LastDelimiter,
    /// With an entry on each line, the first may be no entry but the size.
    Lines,
    /// It is one number, with a digit for each entry.
    Digits,
}

/// The entry in a cell, if it has one.
pub fn entry(cell: &str) -> Option<Option<u32>> {
    if NO_QUEEN.iter().any(|mark| cell.eq_ignore_ascii_case(mark)) {
        return Some(None);
    }
    // `0100` is the row of a grid.
    let is_row = cell.len() >= *DIGITS.start() && cell.starts_with('0') && is_digits(cell);
    whole_number(cell).filter(|_| !is_row).map(Some)
}

/// Up to nine digits, with no 0 in front.
fn plain_number(cell: &[u8]) -> Option<u32> {
    let append = |number, &byte| Some(10 * number + char::from(byte).to_digit(10)?);
    match cell {
        [b'0'] => Some(0),
        [b'1'..=b'9', ..] if cell.len() <= 9 => cell.iter().try_fold(0, append),
        _ => None,
    }
}

impl Columns {
    /// Has at most one entry more than [`MAX_QUEENS`].
    pub fn parse(text: &str) -> Option<Self> {
        let text = without_full_stop(inside_bars(text));
        let dashed = text.split('-').map(|cell| whole_number(cell.trim()).map(Some));
        let dashed: Option<Vec<_>> = dashed.take(MAX_QUEENS + 1).collect();
        let mut entries = match dashed.filter(|entries| entries.len() >= 4) {
            Some(entries) => entries,
            None => cells(text).take(MAX_QUEENS + 1).map(entry).collect::<Option<_>>()?,
        };
        let mut empty_cells = cells(text).enumerate().filter(|(_, cell)| cell.is_empty());
        let mut form = ListForm::Plain;
        if empty_cells.next().is_some_and(|(index, _)| index + 1 == entries.len()) {
            entries.pop();
            form = ListForm::LastDelimiter;
        }
        entries.iter().any(Option::is_some).then_some(Columns { entries, form })
    }

    /// The quick way to read what `queens list` writes: numbers with one space or one comma between
    /// them, perhaps in brackets.
    pub fn parse_plain(text: &str) -> Option<Self> {
        let inside = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let text = inside.unwrap_or(text).as_bytes();
        let between =
            *text.iter().find(|byte| !byte.is_ascii_digit()).filter(|it| b" ,".contains(it))?;
        let mut entries = Vec::with_capacity(text.len().div_ceil(2).min(MAX_QUEENS + 1));
        for cell in text.split(|&byte| byte == between).take(MAX_QUEENS + 1) {
            entries.push(Some(plain_number(cell)?));
        }
        Some(Columns { entries, form: ListForm::Plain })
    }

    pub fn of_digits(digits: impl Iterator<Item = char>) -> Self {
        Columns { entries: digits.map(|it| it.to_digit(10)).collect(), form: ListForm::Digits }
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> + Clone {
        self.entries.iter().flatten().copied()
    }

    /// Whether it is 0, 1, 2, ... or 1, 2, 3, ..., as a ruler is.
    pub fn counts_up(&self) -> bool {
        let first = self.numbers().next().filter(|&first| first <= 1);
        first.is_some_and(|first| self.numbers().zip(first..).all(|(found, next)| found == next))
    }

    /// The queens, where the first column has the number `base`.
    pub fn squares(&self, base: u32) -> Result<Vec<Square>, String> {
        let mut squares = Vec::with_capacity(self.entries.len());
        for (row, entry) in (0..).zip(&self.entries) {
            let Some(number) = entry else { continue };
            let column = number.wrapping_sub(base);
            if column as usize >= self.entries.len() {
                let (row, last) = (row + 1, self.entries.len() as u32 - 1 + base);
                return Err(format!(
                    "row {row} has its queen off the board, whose columns are {base} to {last}"
                ));
            }
            squares.push((row, column));
        }
        Ok(squares)
    }

    pub fn words(&self) -> impl Iterator<Item = String> {
        self.entries.iter().map(|entry| entry.map_or("-".into(), |number| number.to_string()))
    }
}
