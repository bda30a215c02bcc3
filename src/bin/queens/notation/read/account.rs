//! Passing boards on, once each number that stands alone is known to be a size or a total.

use super::{list::of_digits, prose::ADVICE};
use crate::failure::{Outcome, bad_input};
use crate::notation::drawing::{Drawing, Found, Rules};
use crate::published::{ALL, UNIQUE};

/// Takes a board's first line, and the board or why it is none.
pub type Visit<'a> = dyn FnMut(usize, Result<Drawing, String>) -> Outcome + 'a;

#[derive(Default)]
pub struct Account {
    pub file: String,
    pub rules: Rules,
    boards: u128,
    latest_size: usize,
    /// The lone numbers since the latest board, with their lines.
    waiting: Vec<(usize, u128)>,
    /// How many boards the file must have if a number was the total of those after it; its line.
    promised: (u128, usize),
    /// How many lines with digits were skipped, and the latest.
    skipped: (u64, usize),
}

impl Account {
    pub fn enter(&mut self, (line, found): (usize, Found), visit: &mut Visit) -> Outcome {
        let board = match found {
            Found::Board(board) => Ok(board),
            Found::Invalid(flaw) => Err(flaw),
            Found::Doubt(problem) => return self.refuse(line, &problem),
            Found::Number(digits) if self.is_board(&digits) => match digits.len() {
                ..=10 => return self.enter((line, of_digits(digits.chars(), &self.rules)), visit),
                _ => return self.refuse(line, "a column could be one digit or two; use spaces"),
            },
            Found::Number(digits) if self.waiting.len() < 3 => {
                self.waiting.push((line, digits.parse().unwrap_or_default()));
                return self.enter((line, Found::Text(None)), visit);
            }
            Found::Number(_) => return self.refuse(line, "too many numbers stand alone, or apart"),
            Found::Text(Some(digits)) if self.is_board(&digits) => {
                return self.refuse(line, "its digits could be a board; put # before a comment");
            }
            Found::Text(_) => {
                self.skipped = (self.skipped.0 + u64::from(self.skipped.1 != line), line);
                return Ok(());
            }
        };
        for (line, number) in self.waiting.drain(..) {
            let Ok(Drawing { size, queens, blocked, .. }) = &board else { continue };
            let is_size = [*size, queens.len(), blocked.len()].contains(&(number as usize));
            let is_total = is_total(number, *size) || is_total(number, self.latest_size);
            if !is_size && !is_total && number > self.boards + 1 {
                self.promised = self.promised.max((self.boards + number, line));
            }
        }
        self.boards += 1;
        self.latest_size = board.as_ref().map_or(self.latest_size, |board| board.size);
        visit(line, board)
    }

    /// Four digits or more are a board, unless they are round, a total or the next board's number.
    fn is_board(&self, digits: &str) -> bool {
        let number = digits.parse::<u64>().map_or(1, u128::from);
        let is_count = number.abs_diff(self.boards + 1) < 2 || (0..32).any(|n| is_total(number, n));
        let is_count = !digits.starts_with('0') && (is_count || number.is_multiple_of(100));
        digits.len() > 3 && (digits.len() == self.latest_size || !is_count)
    }

    pub fn close(mut self, visit: &mut Visit) -> Outcome<u64> {
        if let (0, &[(line, only @ 1..)]) = (self.boards, &*std::mem::take(&mut self.waiting)) {
            self.enter((line, of_digits(only.to_string().chars(), &self.rules)), visit)?;
            self.skipped.0 -= 1;
        } else if self.boards == 0 {
            return bad_input(format!("{} holds no board; {ADVICE}", self.file));
        } else if self.boards < self.promised.0 {
            self.refuse(self.promised.1, "this is neither the next board's size nor a total")?;
        }
        Ok(self.skipped.0)
    }

    fn refuse(&self, line: usize, problem: &str) -> Outcome {
        bad_input(format!("{}, line {line}: {problem}", self.file))
    }
}

fn is_total(number: u128, size: usize) -> bool {
    [ALL.get(size), UNIQUE.get(size)].contains(&Some(number))
}
