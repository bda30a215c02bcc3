//! What a program printed around its boards. `check` passes over it, unless it could hide a board.

use super::cells::{is_digits, pieces};
use super::columns::{DIGITS, ListForm};
use super::grid;
use super::item::{Item, Kind, Reading, Written, refuse};
use super::rules::{Role, Rules};
use super::text::{is_only_text, name_of, role_named};
use crate::failure::{Failure, Outcome};
use crate::human::{excerpt, plural};

/// How many lines of text above the first board are held against it.
const MAX_EARLIER_LINES: usize = 1000;

#[derive(Default)]
pub struct Surroundings {
    /// The lines of text that have digits.
    pub lines_passed_over: u64,
    boards: u64,
    latest_size: Option<usize>,
    /// Whether the boards are bare numbers too, so that a damaged one could pass for a total.
    boards_are_numbers: bool,
    has_a_column_on_each_line: bool,
    style: Option<ListStyle>,
    /// The name of the latest label that stood alone.
    standing_name: String,
    /// The numbers that stand alone, and that no board has explained.
    totals: Vec<Total>,
    /// The line, the text and the label of what stands above the first board.
    earlier_text: Vec<(usize, String, String)>,
}

/// What the lists of a file have in common.
struct ListStyle {
    line: usize,
    /// The name of their label.
    name: String,
    /// The words of their first line, if they are lists of squares.
    words: Option<String>,
}

struct Total {
    line: usize,
    value: u128,
    boards_before: u64,
    /// Whether it could also be meant as the size of the board below it.
    could_be_size: bool,
}

impl Surroundings {
    pub(super) fn boards(&self) -> u64 {
        self.boards
    }

    pub(super) fn latest_size(&self) -> Option<usize> {
        self.latest_size
    }

    /// Whether a number is a board with a digit for each column, where boards have this size. A
    /// total has fewer digits than its boards have queens.
    pub(super) fn is_board(&self, number: &str, label: &str, size: Option<usize>) -> bool {
        let has_length = self.boards_are_numbers || size.is_none_or(|size| size == number.len());
        let has_label = match &self.style {
            _ if label.is_empty() => true,
            Some(style) => style.name == name_of(label),
            None => self.boards == 0 && (has_digit(label) || could_be_columns(number)),
        };
        is_digits(number) && DIGITS.contains(&number.len()) && has_length && has_label
    }

    pub(super) fn add_number(&mut self, line: usize, digits: &str) -> Reading {
        let value = digits.parse().ok().filter(|_| digits.len() < 10 || self.boards > 0);
        let Some(value) = value else {
            return refuse(line, "a column may have one digit or two; put spaces between them");
        };
        self.totals.push(Total { line, value, boards_before: self.boards, could_be_size: false });
        Ok(())
    }

    fn could_be_lost_column(&self, text: &str) -> bool {
        let is_column = |number: usize| Some(number.saturating_sub(1)) <= self.latest_size;
        self.has_a_column_on_each_line && text.parse().is_ok_and(is_column)
    }

    /// `size` is that of the board below the numbers, if there is one.
    pub(super) fn require_no_lost_column(&self, size: Option<u128>) -> Reading {
        let is_lost = |it: &&Total| {
            Some(it.value) != size && self.could_be_lost_column(&it.value.to_string())
        };
        self.totals.iter().find(is_lost).map_or(Ok(()), |Total { line, value, .. }| {
            refuse_text(*line, format!("{value} could be a column that has lost its board"))
        })
    }

    pub(super) fn add_label(&mut self, item: &Item, rules: &Rules) -> Reading {
        self.standing_name = name_of(item.label);
        self.add_text(&Item { label: "", kind: Kind::Text, ..*item }, rules)
    }

    pub(super) fn add_text(&mut self, item: &Item, rules: &Rules) -> Reading {
        let &Item { line, text, label, .. } = item;
        if !is_only_text(text) {
            return refuse_text(line, why_unreadable(text, rules));
        }
        self.lines_passed_over += u64::from(has_digit(text));
        if self.boards == 0 && self.earlier_text.len() < MAX_EARLIER_LINES {
            self.earlier_text.push((line, text.into(), label.into()));
        }
        self.require_unlike_the_boards(line, text, label)
    }

    pub(super) fn add_board(&mut self, written: &Written, item: &Item) -> Reading {
        if let Written::Columns(list) = written {
            self.boards_are_numbers |= matches!(list.form, ListForm::Lines | ListForm::Digits);
            self.has_a_column_on_each_line |= list.form == ListForm::Lines;
        }
        if matches!(written, Written::Columns(_) | Written::Squares(_)) {
            self.require_one_label(written, item)?;
        }
        self.latest_size = Some(written.length());
        self.explain_numbers(written.length() as u128)?;
        self.boards += 1;
        let earlier_text = std::mem::take(&mut self.earlier_text);
        earlier_text
            .iter()
            .try_for_each(|(line, text, label)| self.require_unlike_the_boards(*line, text, label))
    }

    /// Unless `all` are wanted, a program may show only some of the solutions that it counted.
    pub fn check_totals(&self, all: bool) -> Outcome {
        let is_wrong = |total: &&Total| match all || self.boards_are_numbers || total.could_be_size
        {
            true => total.value != self.boards.into(),
            false => total.value < self.boards.into() || total.value != self.totals[0].value,
        };
        let Some(Total { line, value, .. }) = self.totals.iter().find(is_wrong) else {
            return Ok(());
        };
        let boards = plural(self.boards, "board");
        Err(Failure::Check(format!(
            "line {line} gives a total of {value}, but the file has {boards}"
        )))
    }

    /// A number before a board is its size or its place in the file, or a total above the first.
    fn explain_numbers(&mut self, size: u128) -> Reading {
        self.require_no_lost_column(Some(size))?;
        let (boards, place) = (self.boards, u128::from(self.boards));
        self.totals.retain(|it| {
            it.boards_before < boards || ![size, place, place + 1].contains(&it.value)
        });
        for total in self.totals.iter_mut().filter(|total| total.boards_before == boards) {
            if boards > 0 {
                let cause =
                    format!("{} is neither the next board's size nor its number", total.value);
                return refuse_text(total.line, cause);
            }
            total.could_be_size = total.value <= 2 * size;
        }
        Ok(())
    }

    fn require_one_label(&mut self, written: &Written, item: &Item) -> Reading {
        let has_no_label = item.label.is_empty() && self.standing_name.is_empty();
        if has_no_label && self.style.as_ref().is_some_and(|style| style.name.is_empty()) {
            return Ok(());
        }
        let name =
            if item.label.is_empty() { self.standing_name.clone() } else { name_of(item.label) };
        if role_named(&name) == Some(Role::Blocked) {
            return refuse(item.line, "these are blocked squares; give them with --board");
        }
        // A prompt that got its answer through a pipe shares its line with the first list.
        if self.boards == 1 {
            self.style.take_if(|style| style.name.ends_with(&name) && style.name != name);
        }
        match &self.style {
            Some(ListStyle { name: first, line, .. }) if *first != name => {
                let cause = format!("this list has another label than that of line {line}");
                refuse_text(item.line, format!("{cause}, so they are not boards of one listing"))
            }
            Some(_) => Ok(()),
            None => {
                let words = matches!(written, Written::Squares(_)).then(|| words_of(item.text));
                self.style = Some(ListStyle { line: item.line, name, words });
                Ok(())
            }
        }
    }

    /// Refuses text that would be one of this file's boards, but for a slip.
    fn require_unlike_the_boards(&self, line: usize, text: &str, label: &str) -> Reading {
        let value = text.trim().trim_start_matches(label).trim_matches([' ', '\t', ':', '=']);
        let is_board = |it: &str| Some(it.len()) == self.latest_size && could_be_columns(it);
        let has_board_of_digits = match self.boards_are_numbers {
            true => pieces(text).any(is_board),
            false => self.style.is_some() && is_board(value),
        };
        let (name, words) =
            self.style.as_ref().map_or(("", None), |it| (&*it.name, it.words.as_ref()));
        // `Queens: 8` may stand beside `Queens: 2 4 ...`.
        let is_figure = is_digits(value) && !self.boards_are_numbers;
        let has_their_label = !name.is_empty() && name == name_of(label) && !is_figure;
        let has_their_words = words.is_some_and(|words| {
            let is_label_alone = text.trim_end().ends_with(':');
            !is_label_alone
                && *words == words_of(text)
                && (text.trim().len() == 2 || has_digit(text))
                || has_digit(label) && *words == words_of(label)
        });
        let has_column = pieces(text).next().is_some_and(|it| self.could_be_lost_column(it));
        if has_board_of_digits || has_column || has_their_label || has_their_words {
            let text = excerpt(text.trim());
            return refuse_text(line, format!("{text} looks like this file's boards, but is none"));
        }
        Ok(())
    }
}

pub(super) fn refuse_text(line: usize, cause: impl std::fmt::Display) -> Reading {
    refuse(line, format!("{cause}; to have the line passed over, start it with `# `"))
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Whether each digit of a number is a column of a board with as many queens.
fn could_be_columns(number: &str) -> bool {
    let are_all_from = |base: u32| {
        let columns = base..base + number.len() as u32;
        number.chars().all(|c| c.to_digit(10).is_some_and(|digit| columns.contains(&digit)))
    };
    DIGITS.contains(&number.len()) && (are_all_from(0) || are_all_from(1))
}

/// The words of three letters or more. A shorter one may be a slip of the finger.
fn words_of(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() >= 3);
    words.collect::<String>().to_lowercase()
}

fn why_unreadable(text: &str, rules: &Rules) -> String {
    let parts = text.split('|').flat_map(|it| it.split("  ")).filter(|it| it.trim().len() >= 4);
    if parts.filter(|part| grid::parse_row(part, rules).is_some()).count() > 1 {
        return "this line has boards side by side, which must stand one below the other".into();
    }
    if pieces(text).any(|piece| piece.parse::<i64>().is_ok_and(|number| number < -1)) {
        return "this line has negative numbers, as a SAT model has, which are no columns".into();
    }
    format!("cannot read {}, which looks like a damaged board", excerpt(text.trim()))
}
