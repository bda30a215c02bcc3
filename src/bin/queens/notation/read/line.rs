//! One line, apart from its brackets.
//!
//! ```text
//! line   = [label] data [remark] | label | size | frame | text
//! label  = text (: | = | <-) | words | 3. | 3) | #3 | [3] | -
//! data   = a row of a grid | columns | squares | FEN | one entry
//! remark = text that starts with a word, a bracket or <-
//! size   = (n | size) (= | :) number
//! ```

use super::cells::{
    delimiter_of, is_digits, is_padding, is_separator, pieces, whole_number, without_full_stop,
};
use super::columns::{self, Columns, DIGITS};
use super::fen::Fen;
use super::grid::{self, has_queen};
use super::item::{Kind, Written};
use super::rules::Rules;
use super::squares::{self, Form, WrittenSquare};
use super::text::{has_word, is_crowded, is_only_text, is_size_name, name_of, role_named};

/// A label ends within this many bytes, which keeps the work on a long line linear.
const MAX_LABEL_BYTES: usize = 120;

pub struct Line<'a> {
    pub label: &'a str,
    pub kind: Kind<'a>,
    pub remark: &'a str,
}

pub fn parse<'a>(text: &'a str, rules: &Rules) -> Line<'a> {
    let alone = |kind| Line { label: "", kind, remark: "" };
    // In a puzzle, a line of empty cells may be a row.
    let is_blank =
        pieces(text).next().is_none() && !(rules.is_puzzle && delimiter_of(text).is_some());
    if is_blank || is_frame(text, rules) {
        return alone(Kind::Blank);
    }
    // `[3]` alone numbers a board, as `3` does.
    let index = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    if let Some(index) = index.filter(|it| is_digits(it) && *it != "0") {
        return alone(Kind::Entry(index));
    }
    if let Some(kind) = data(text, rules) {
        return alone(kind);
    }
    let trimmed = text.trim_matches(is_separator);
    if trimmed.ends_with([':', '='])
        && is_only_text(trimmed)
        && trimmed.contains(char::is_alphabetic)
        || role_named(trimmed).is_some()
    {
        return Line { label: trimmed, kind: Kind::Label, remark: "" };
    }
    let mut splits = label_ends(text).map(|end| text.split_at(end));
    let line = splits.find_map(|(label, rest)| labelled_data(label, rest, rules));
    line.unwrap_or_else(|| {
        let label = trimmed.split_once([':', '=']).map_or("", |(label, _)| label);
        Line { label, kind: Kind::Text, remark: "" }
    })
}

/// What a text is, if all of it is in one notation.
pub fn data<'a>(text: &'a str, rules: &Rules) -> Option<Kind<'a>> {
    let trimmed = text.trim_matches(is_padding);
    let has_named_symbol = || trimmed.contains(|c| rules.names(c));
    if !trimmed.is_empty() && is_entry(trimmed) && !text.contains("\t\t") && !has_named_symbol() {
        return Some(Kind::Entry(trimmed));
    }
    // `1. 2 4 1 3` starts with a label, where `2. 4. 1. 3.` has a point after every number.
    let mut has_point =
        pieces(text).map(|piece| piece.ends_with('.') && whole_number(piece).is_some());
    if has_point.next() == Some(true) && has_point.next() != Some(true) {
        return None;
    }
    if let Some(row) = grid::parse_row(text, rules) {
        return Some(Kind::Row(row));
    }
    let only_entry = trimmed.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let list = match only_entry.map(str::trim) {
        Some("") => Some(Columns::default()),
        Some(entry) => Columns::parse(entry).filter(|list| list.entries.len() == 1),
        // Programs indent and align with tabs, so only in a puzzle do two of them mark an empty cell.
        None if !rules.is_puzzle && trimmed.contains("\t\t") => None,
        None if rules.is_puzzle && is_in_pairs(text) => None,
        None => Columns::parse(if rules.is_puzzle { text } else { trimmed })
            .filter(|list| list.entries.len() > 1),
    };
    if let Some(list) = list {
        return Some(match list.entries[..] {
            [Some(row), Some(column)] => {
                Kind::Square(WrittenSquare::new(Form::Bare, (row, column)))
            }
            _ => Kind::Board(Written::Columns(list)),
        });
    }
    match squares::parse(text) {
        Some(squares) if squares.len() == 1 => Some(Kind::Square(squares[0])),
        Some(squares) => Some(Kind::Board(Written::Squares(squares))),
        None => Fen::parse(text).map(|fen| Kind::Board(Written::Fen(fen))),
    }
}

/// `1,2, 3,4`
fn is_in_pairs(text: &str) -> bool {
    let is_pair = |word: &str| {
        word.trim_end_matches(',')
            .split_once(',')
            .is_some_and(|(a, b)| is_digits(a) && is_digits(b))
    };
    text.split_whitespace().nth(1).is_some() && text.split_whitespace().all(is_pair)
}

fn is_entry(text: &str) -> bool {
    is_digits(text) || columns::entry(text).is_some()
}

/// The edge of a frame, or the letters of a grid's columns.
fn is_frame(text: &str, rules: &Rules) -> bool {
    let is_corner = |c: char| c == '+' || ('─'..='╿').contains(&c);
    let is_drawn = |c: char| (is_corner(c) || "-=|: ".contains(c)) && !rules.names(c);
    let is_edge = text.contains(is_corner) || text.contains('|') && text.contains("--");
    let letters = pieces(text).map(|piece| piece.parse().map(|c: char| c.to_ascii_lowercase()));
    let are_letters = pieces(text).nth(2).is_some() && letters.zip('a'..).all(|(a, b)| a == Ok(b));
    is_edge && text.chars().all(is_drawn) || are_letters
}

/// Where a label may end, with the likeliest first.
fn label_ends(text: &str) -> impl Iterator<Item = usize> {
    let start = &text[..text.floor_char_boundary(MAX_LABEL_BYTES)];
    let is_digit = |c: char| c.is_ascii_digit();
    let is_inside_pair =
        move |at: usize| start[..at].ends_with(is_digit) && start[at + 1..].starts_with(is_digit);
    let signs = start.match_indices([':', '=']).filter(move |&(at, _)| !is_inside_pair(at));
    let after_signs = signs
        .chain(start.match_indices("<-"))
        .chain(start.match_indices(" - "))
        .chain(start.match_indices("->"));
    let after_signs = after_signs.map(|(at, sign)| at + sign.len());

    let indent = start.len() - start.trim_start().len();
    let first_word = start[indent..].split(is_padding).next().unwrap_or("");
    let number = first_word.trim_matches(['.', '(', ')', '[', ']', '#']);
    let is_index = is_digits(number) && number != first_word || first_word == "-";
    let after_index = is_index.then_some(indent + first_word.len());

    // `Solution 3` is a label before a tab. Before a space the 3 could be a column, unlike `#3`.
    let tab = start[indent..].find('\t').map(|at| indent + at);
    let tab = tab.filter(|&at| ends_with_word(start[..at].trim_end_matches(is_digit)));
    let spaces =
        start.match_indices(' ').map(|(at, _)| at).filter(|&at| ends_with_word(&start[..at]));
    let after_words = tab.into_iter().chain(spaces).map(|at| at + 1);
    after_signs.chain(after_index).chain(after_words).chain([0])
}

fn ends_with_word(label: &str) -> bool {
    let numbered =
        label.rsplit_once('#').filter(|(_, number)| is_digits(number) || number.is_empty());
    let label = numbered.map_or(label, |(words, _)| words).trim_end();
    label.rsplit(is_separator).next().is_some_and(has_word)
}

fn labelled_data<'a>(label: &'a str, rest: &'a str, rules: &Rules) -> Option<Line<'a>> {
    // One tab parts the label from the data. Any more are empty cells.
    let rest = rest.strip_prefix('\t').filter(|_| !label.ends_with('\t')).unwrap_or(rest);
    let label = label.trim();
    let (kind, remark) = match data(without_full_stop(rest), rules) {
        Some(kind) => (kind, ""),
        None => {
            let (before, remark) = rest.split_at(remark_start(rest)?);
            let before = before.trim_end();
            (data(before.strip_suffix([',', ';']).unwrap_or(before), rules)?, remark)
        }
    };
    // Text has times, fractions and dashes too. They are data only where the rest leaves no doubt.
    let name = name_of(label);
    let names_squares = || name.is_empty() || name.starts_with("queen") || rules.is_puzzle;
    let has_only_a_number = name.is_empty() && label.contains(|c: char| c.is_ascii_digit());
    let kind = match kind {
        _ if is_crowded(label) => return None,
        Kind::Entry(_) if !remark.is_empty() => return None,
        Kind::Entry(entry)
            if is_size_name(label.trim_matches(|c| is_separator(c) || c == ':' || c == '=')) =>
        {
            Kind::Size(columns::entry(entry)?? as usize)
        }
        Kind::Entry(entry) if !is_digits(entry) => return None,
        // `1. 2413`, but `1. 2` is no more than a number.
        Kind::Entry(entry) if name.is_empty() && !DIGITS.contains(&entry.len()) => return None,
        Kind::Square(_) if !names_squares() || remark.contains(|c: char| c.is_ascii_digit()) => {
            return None;
        }
        // A word of two letters may be a mistyped `b4`.
        Kind::Board(Written::Squares(_))
            if [label, remark].iter().any(|it| it.len() == 2 && has_word(it)) =>
        {
            return None;
        }
        Kind::Row(row)
            if row.len() < 4 || !has_queen(&row, rules) && name != "row" && !has_only_a_number =>
        {
            return None;
        }
        kind => kind,
    };
    Some(Line { label, kind, remark })
}

fn remark_start(text: &str) -> Option<usize> {
    let mut starts = text.match_indices(is_separator).map(|(at, found)| at + found.len());
    let start = starts.find(|&at| {
        let piece = text[at..].split(is_separator).next().unwrap_or("");
        let is_word = has_word(piece) && piece.starts_with(char::is_alphabetic);
        is_word && columns::entry(piece).is_none()
            || piece.starts_with('(')
            || piece.starts_with("<-")
    })?;
    is_only_text(&text[start..]).then_some(start)
}
