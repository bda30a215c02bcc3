//! What a piece is: `[label] data`, or else text.

use super::grid::{MAX_SIDE, Row};
use super::list::{of_columns, of_ranks, of_squares};
use super::pieces::Place;
use crate::notation::drawing::{Found, MAX_QUEENS, Rules};
use crate::notation::squares::{Named, words};

pub enum Item {
    Text,
    Rows(Vec<Row>),
    /// As it was written, since each digit may be a column.
    Number(Box<str>),
    Square(Named),
    /// `1 2 3 4`, which may head a grid.
    Heading(Vec<i32>),
    List(Found),
}

// `3.`, `#3` or a bullet is a label, but not in `3. 1. 4. 2.`, `3: 1` or `- Q - -`.
pattern!(NUMBERING = r"^\s*(#\d+\s|[-*•]\s+\b|(#\s*)?\d+[.):]\s+|(?i:queens|v) )");
pattern!(NO_NUMBERING = r"^\s*(\d+\. +\d+\.|\d+[.:]\s+\d{1,3}\b(\W*$|\W+\d+:)|[-*]\s+(\d|\pL\b))");
pattern!(LABEL_END = r"\D:|:\s|=>?|->|\pL\pL[ #]*\d*\t|\s-\s");
pattern!(OF_A_BOARD = r"(?i)\b(sol(ution)?\b|board\b|q|given|colu|posi|fix|place)|\d\W*$|^\W*$");
pattern!(GAP = r"(^|[,;])\s*[,;]\s*\d");
pattern!(DASHED = r"^\s*\d+(\s?[-–]\s?\d+){3,}\W*$");
pattern!(COLUMN_NAMES = r"(?i)^\W*([qrxy][0-2]\W+){2}[qrxy][23](\W+[qrxy]\d+)*\W*$");
pattern!(FEN = r#"^[\s"]*([0-9Qq]+(?:/[0-9Qq]+)+)(?:\s+[wb](?:\s+[-\w]+){0,4})?[\s",]*$"#);

/// Returns the label too.
pub fn classify<'a>(text: &'a str, place: Place, rules: &Rules) -> (&'a str, Item) {
    let head = &text[..text.floor_char_boundary(100)];
    let numbering = NUMBERING.find(head).filter(|_| !NO_NUMBERING.is_match(head));
    let ends = LABEL_END.find_iter(head).map(|end| end.end());
    let labels = ends.filter(|&end| head[..end].contains(char::is_alphabetic));
    let starts = numbering.map(|found| found.end()).into_iter().chain([0]).chain(labels);
    let read = |at| (&text[..at], data(&text[at..], place == Place::List && at == 0, rules));
    // `Nodes: 2413` and `Time: 10:30` are statistics.
    let is_enough = |(label, item): &(&str, Item)| match item {
        Item::Text => false,
        Item::List(_) | Item::Heading(_) => true,
        _ if place == Place::Beside || label.is_empty() => place != Place::Beside,
        Item::Rows(rows) => !rows[0].may_be_rule && rows[0].cells.len() > 3,
        Item::Number(digits) => digits.len() > 3 && OF_A_BOARD.is_match(label),
        Item::Square(_) => OF_A_BOARD.is_match(label),
    };
    starts.map(read).find(is_enough).unwrap_or(("", Item::Text))
}

fn data(text: &str, in_list: bool, rules: &Rules) -> Item {
    let bit = |word: &str| Some(word.parse::<bool>().ok().filter(|_| in_list)?.into());
    let numbers = list_of(text, |word| whole_number(word).or_else(|| bit(word)));
    // In `,,4,,2,` the empty cells are rows too.
    let has_gaps = rules.partial && GAP.is_match(text);
    let numbers = numbers.filter(|numbers| !has_gaps && (in_list || !numbers.is_empty()));
    if let Some(rows) = rows(text, numbers.as_deref(), in_list, rules) {
        return Item::Rows(rows);
    }
    let digits = || words(text).next().filter(|word| word.bytes().all(|b| b.is_ascii_digit()));
    let counts_up = |all: &[i32]| all.is_sorted_by(|a, b| a.checked_add(1) == Some(*b));
    let fen = || of_ranks(&FEN.captures(text)?[1]);
    match numbers.as_deref() {
        Some([n]) if !in_list || *n > 9 => Item::Number(digits().unwrap_or(&n.to_string()).into()),
        Some(&[row, column]) => Item::Square(Named { numbers: [row, column], is_chess: false }),
        Some(all @ [0 | 1, _, ..]) if counts_up(all) => Item::Heading(all.to_vec()),
        Some(columns) => Item::List(of_columns(columns, rules)),
        None if DASHED.is_match(text) => data(&text.replace(['-', '–'], " "), in_list, rules),
        None if COLUMN_NAMES.is_match(text) => Item::List(Found::Text(None)),
        None => match list_of(&text.replace(": ", ":"), Named::parse).as_deref() {
            Some(&[square]) => Item::Square(square),
            Some(squares @ [_, ..]) => Item::List(of_squares(squares, rules)),
            _ => fen().map_or(Item::Text, Item::List),
        },
    }
}

/// One row; or several, as in `".Q..", "...Q"`, or as a list of all the bits of a matrix.
fn rows(text: &str, numbers: Option<&[i32]>, in_list: bool, rules: &Rules) -> Option<Vec<Row>> {
    let row = |text: &str| Row::parse(text, rules);
    let parts = text.trim_end().split_terminator(',').take(MAX_SIDE + 1);
    let long = |part: &str| row(Some(part).filter(|it| it.len() > 2 || numbers.is_none())?);
    let parts = parts.map(|part| long(part).filter(|row| row.cells.len() > 1));
    let rows = (in_list || text.contains('"')).then(|| parts.collect::<Option<Vec<_>>>());
    let cell = |&n: &i32| char::from_digit(n as u32, 10).filter(|&c| c < '2' || rules.names(c));
    let bits: String = match (rows.flatten(), numbers) {
        (Some(rows), _) if (2..=MAX_SIDE).contains(&rows.len()) => return Some(rows),
        (_, Some([] | [_])) if !text.contains(['|', ',', ';', '\t']) => return None,
        (_, Some([_]) | None) => return Some(vec![row(text)?]),
        (_, Some(numbers)) => numbers.iter().map(cell).collect::<Option<_>>()?,
    };
    let side = bits.matches('1').count();
    let is_flat = in_list && !rules.partial && side > 3 && side * side == bits.len();
    let (width, height) = if is_flat { (side, side) } else { (bits.len(), 1) };
    (0..height).map(|y| row(&bits[y * width..][..width])).collect()
}

/// The words of the text if `parse` takes every one, up to one past the limit.
fn list_of<T>(text: &str, parse: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    let text = text.trim_end().strip_suffix('.').unwrap_or(text);
    words(text).take(MAX_QUEENS + 1).map(parse).collect()
}

/// Spreadsheets and NumPy write 5 as `5.0` or `5e+00`. A number too large to hold is off any board.
fn whole_number(word: &str) -> Option<i32> {
    word.parse().ok().or_else(|| {
        // `5.000` may be five thousand, and `5e2` two chess squares run together.
        let is_plain = word.starts_with(|c: char| c.is_ascii_digit())
            && !word.ends_with(".000")
            && word.contains(['e', 'E']) == word.contains('+');
        Some(word.parse().ok().filter(|number: &f64| is_plain && number.fract() == 0.0)? as i32)
    })
}
