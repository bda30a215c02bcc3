//! Joining the neighbouring items that make one board.

use super::grid::{Grid, Row};
use super::item::{Item, classify};
use super::list::{of_columns, of_squares, too_many_queens};
use super::{pieces::Place, prose};
use crate::notation::drawing::{Findings, Found, MAX_QUEENS, Rules};
use crate::notation::squares::{Named, words};
use std::mem::take;

const UNSURE_HEADING: &str = "this could head a grid or be a board; number the grid's rows too";
pattern!(INDEXED = r"^\W*[01](\W+\d+)+\W*$");
const UNSURE_INDEX: &str = "the first column could number the lines; remove it and the heading";
const UNSURE_TEXT: &str = "this line may name a square or speak of blocked ones, but a list holds \
    only queens; correct it, or draw a grid with # for blocked squares";

#[derive(Default)]
pub struct Gatherer {
    pub rules: Rules,
    pub found: Findings,
    /// At most one of these is open, since the line `start`. A heading is `1 2 3 4`.
    numbers: Vec<(usize, Box<str>)>,
    squares: Vec<Named>,
    heading: Vec<i32>,
    start: usize,
    grid: Grid,
    has_numbered_rows: bool,
    has_list: bool,
    /// A line of text that may change what a list means.
    suspect: Option<usize>,
}

impl Gatherer {
    pub fn read(&mut self, text: &str, place: Place, line: usize) {
        let (label, item) = match place {
            Place::End => return self.end(true),
            Place::Beside if text.trim_matches([',', ' ']).is_empty() => return,
            Place::Comment => ("", Item::Text),
            _ => classify(text, place, &self.rules),
        };
        if !label.is_empty() {
            self.skip(label, Place::Beside, line);
        }
        self.has_list |= matches!(item, Item::Square(_) | Item::List(_));
        let is_wider = || words(text).count() == self.heading.len() + 1;
        if !self.heading.is_empty() && INDEXED.is_match(text) && is_wider() {
            self.found.push((line, Found::Doubt(UNSURE_INDEX.into())));
        }
        match item {
            Item::Text => self.skip(text, place, line),
            Item::Rows(rows) => rows.into_iter().for_each(|row| self.add_row(line, row)),
            Item::Number(digits) => self.add_number(line, digits),
            Item::Square(square) if !self.squares.is_empty() => self.squares.push(square),
            Item::Square(square) => self.begin(line).squares.push(square),
            Item::List(board) => self.begin(line).found.push((line, board)),
            Item::Heading(_) if self.has_numbered_rows => self.skip(text, Place::Comment, line),
            Item::Heading(heading) => self.begin(line).heading = heading,
        }
        if self.numbers.len().max(self.squares.len()) > MAX_QUEENS {
            self.found.push((line, too_many_queens()));
        }
    }

    fn skip(&mut self, text: &str, place: Place, line: usize) {
        let is_near = (self.rules.partial || !self.squares.is_empty()) && place != Place::Comment;
        let is_suspect = prose::bears_on_squares(text, is_near, self.rules.partial);
        self.suspect = self.suspect.or(is_suspect.then_some(line));
        if place == Place::Line {
            self.end(false);
        }
        self.found.extend(prose::judge(text, place).map(|found| (line, found)));
    }

    fn add_number(&mut self, line: usize, digits: Box<str>) {
        let follows_squares = self.rules.partial && !self.squares.is_empty();
        self.suspect = self.suspect.or(follows_squares.then_some(line));
        if self.numbers.is_empty() {
            self.end(false);
            self.start = line;
        }
        // Boards of digits must not pile up: a column has no huge number, and none twice.
        let repeats = || self.numbers.iter().rev().take(100).any(|(_, other)| *other == digits);
        let is_due = self.numbers.len() % 4096 == 4095 && (digits.len() > 8 || repeats());
        self.numbers.push((line, digits));
        if is_due {
            self.end_run();
        }
    }

    fn add_row(&mut self, line: usize, row: Row) {
        if self.heading.len() == row.cells.len() && !row.may_be_rule {
            self.heading.clear();
            if !row.is_numbered && !self.rules.partial {
                self.found.push((self.start, Found::Doubt(UNSURE_HEADING.into())));
            }
        } else if self.heading.is_empty() || !row.may_be_rule || row.cells.is_empty() {
            self.end_run();
        }
        self.has_numbered_rows |= row.is_numbered && !row.may_be_rule;
        self.grid.add(line, row, &self.rules, &mut self.found);
    }

    fn begin(&mut self, line: usize) -> &mut Self {
        self.end(true);
        self.start = line;
        self
    }

    /// Ends the run, and the grid if it is whole or this is its `last` chance.
    fn end(&mut self, last: bool) {
        self.end_run();
        self.grid.settle(last, &self.rules, &mut self.found);
    }

    fn end_run(&mut self) {
        let (count, short) = (self.numbers.len(), self.numbers.iter().filter(|n| n.1.len() < 4));
        if !self.heading.is_empty() {
            self.found.push((self.start, of_columns(&take(&mut self.heading), &self.rules)));
        } else if !self.squares.is_empty() {
            self.found.push((self.start, of_squares(&take(&mut self.squares), &self.rules)));
        } else if count > 2 && 3 * short.count() > 2 * count.min(999) {
            let columns = self.numbers.drain(..).map(|(_, text)| text.parse().unwrap_or(i32::MAX));
            self.found.push((self.start, of_columns(&Vec::from_iter(columns), &self.rules)));
        }
        for (line, digits) in self.numbers.drain(..) {
            let in_matrix = count > 2 || digits.starts_with('0') || self.grid.model.is_some();
            match Row::parse(&digits, &self.rules).filter(|_| in_matrix) {
                Some(row) => self.grid.add(line, row, &self.rules, &mut self.found),
                None => self.found.push((line, Found::Number(digits.into()))),
            }
        }
    }

    pub fn finish(mut self) -> Findings {
        self.end(true);
        let suspect = self.suspect.filter(|_| self.has_list);
        self.found.splice(..0, suspect.map(|line| (line, Found::Doubt(UNSURE_TEXT.into()))));
        self.found
    }
}
