//! Reading boards by the grammar of docs/commands.md. Nothing that could belong to a board is
//! dropped in silence, and a board that could mean two things is refused.
//!
//! Lines are cut into `pieces`, each an `item` or `prose`. `gather` joins the items of one board,
//! which is a `list` or a `grid`, and an [`Account`] makes sure of the numbers that are left.

/// A regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($name:ident = $text:literal) => {
        pub(super) static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("a valid pattern"));
    };
}

mod gather;
mod grid;
mod item;
mod list;
mod pieces;
mod prose;

use super::drawing::{Drawing, Found, Rules};
use super::input::{Input, MAX_LINE_BYTES};
use crate::failure::{Outcome, bad_input};
use crate::published::{ALL, UNIQUE};
use list::of_digits;

/// Takes a board's first line, and the board or why it is none.
type Visit<'a> = dyn FnMut(usize, Result<Drawing, String>) -> Outcome + 'a;

/// Visits each board in turn. Returns how many lines with digits were skipped.
pub fn read_boards(mut input: Input, rules: Rules, visit: &mut Visit) -> Outcome<u64> {
    let (mut cutter, mut gatherer) = (pieces::Cutter::default(), gather::Gatherer::default());
    let mut account = Account { file: input.name.clone(), rules, ..Account::default() };
    (cutter.rules, gatherer.rules) = (rules, rules);
    while let Some(text) = input.next_line()? {
        cutter.cut(&text, input.ending != b']', |it, place| gatherer.read(it, place, input.line));
        gatherer.found.drain(..).try_for_each(|found| account.enter(found, visit))?;
        if cutter.pending.len() > MAX_LINE_BYTES {
            return Err(input.fault(format!("a list may hold {} MiB", MAX_LINE_BYTES >> 20)));
        }
    }
    if cutter.depth > 0 {
        return bad_input(format!("{} ends inside a bracket; is it cut short?", input.name));
    }
    cutter.cut("", true, |it, place| gatherer.read(it, place, input.line - 1));
    gatherer.finish().into_iter().try_for_each(|found| account.enter(found, visit))?;
    account.close(visit)
}

/// Passes boards on, once each number that stands alone is known to be a size or a total.
#[derive(Default)]
struct Account {
    file: String,
    rules: Rules,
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
    fn enter(&mut self, (line, found): (usize, Found), visit: &mut Visit) -> Outcome {
        let board = match found {
            Found::Board(board) => Ok(board),
            Found::Invalid(flaw) => Err(flaw),
            Found::Doubt(problem) => return self.refuse(line, &problem),
            Found::Number(digits) if self.is_board(&digits, false) => match digits.len() {
                ..=10 => return self.enter((line, of_digits(digits.chars(), &self.rules)), visit),
                _ => return self.refuse(line, "a column could be one digit or two; use spaces"),
            },
            Found::Number(digits) if self.waiting.len() < 3 => {
                self.waiting.push((line, digits.parse().unwrap_or_default()));
                return self.enter((line, Found::Text(None)), visit);
            }
            Found::Number(_) => return self.refuse(line, "too many numbers stand alone, or apart"),
            Found::Text(Some(digits)) if self.is_board(&digits, true) => {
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
    /// In text they must also fit a board, and a large board's statistics would do so by chance.
    fn is_board(&self, digits: &str, in_text: bool) -> bool {
        let number = digits.parse::<u64>().map_or(1, u128::from);
        let is_count = number.abs_diff(self.boards + 1) < 2 || (0..32).any(|n| is_total(number, n));
        let is_count = !digits.starts_with('0') && (is_count || number.is_multiple_of(100));
        let fits = |digit: char| digit.to_digit(10) <= Some(digits.len() as u32);
        let is_statistic = in_text && (self.latest_size > 8 || !digits.chars().all(fits));
        digits.len() > 3 && (digits.len() == self.latest_size || !(is_count || is_statistic))
    }

    fn close(mut self, visit: &mut Visit) -> Outcome<u64> {
        if let (0, &[(line, only @ 1..)]) = (self.boards, &*std::mem::take(&mut self.waiting)) {
            self.enter((line, of_digits(only.to_string().chars(), &self.rules)), visit)?;
            self.skipped.0 -= 1;
        } else if self.boards == 0 {
            return bad_input(format!("{} holds no board; {}", self.file, prose::ADVICE));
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
