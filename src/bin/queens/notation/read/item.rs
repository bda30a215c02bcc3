//! What one item of text is.

use super::super::MAX_QUEENS;
use super::super::squares::{Named, words};
use super::Drawing;
use super::grid::{Row, is_square};
use crate::human::excerpt;

/// The item for `[]`, which is the board of size 0.
pub(super) const EMPTY_LIST: &str = "[]";

pub(super) enum Item {
    /// A blank line, a rule or a title.
    Gap,
    Row(Row),
    Single(Number),
    Numbers(Vec<i64>),
    Squares(Vec<Named>),
    Board(Drawing),
}

/// A number that may turn out to be a string of digits, whose leading zeros matter.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub value: i64,
    pub digits: usize,
}

pub(super) fn classify(text: &str) -> Result<Item, String> {
    if text == EMPTY_LIST {
        return Ok(Item::Numbers(Vec::new()));
    }
    if let Some(row) = Row::parse(text)? {
        return Ok(Item::Row(row));
    }
    if is_rule(text) {
        return Ok(Item::Gap);
    }
    if let Some(number) = single(text) {
        return Ok(Item::Single(number));
    }
    if let Some(numbers) = list_of(text, whole_number)? {
        return Ok(Item::Numbers(numbers));
    }
    // With fewer dashes, `2-4-1` could be a date.
    if text.trim_start().starts_with(|c: char| c.is_ascii_digit())
        && text.matches('-').count() >= 3
        && let Some(numbers) = list_of(&text.replace('-', " "), whole_number)?
    {
        return Ok(Item::Numbers(numbers));
    }
    if let Some(squares) = list_of(text, Named::parse)? {
        return Ok(Item::Squares(squares));
    }
    if let Some(board) = fen(text)? {
        return Ok(Item::Board(board));
    }
    if is_prose(text) || is_file_letters(text) {
        return Ok(Item::Gap);
    }
    let advice = if text.chars().all(|c| is_square(c) || "xXoO |".contains(c)) {
        "X and O could be queens or empty squares; write Q for a queen and . for an empty square"
    } else {
        "write a board as `2 4 1 3`, as `a3 b1 c4 d2`, or as a grid of Q and ."
    };
    let odd_one =
        words(text).find(|word| whole_number(word).is_none() && Named::parse(word).is_none());
    Err(format!("cannot read {}: {advice}", excerpt(odd_one.unwrap_or(text.trim()))))
}

/// The text's one number, if that is all it has.
pub(super) fn single(text: &str) -> Option<Number> {
    let mut words = words(text);
    let word = words.next().filter(|_| words.next().is_none())?;
    Some(Number {
        value: whole_number(word)?,
        digits: word.bytes().take_while(u8::is_ascii_digit).count(),
    })
}

pub(super) fn too_many_queens() -> String {
    format!("a board may have at most {MAX_QUEENS} queens and rows")
}

/// The words of the text, if `parse` takes every one.
fn list_of<T>(text: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<Vec<T>>, String> {
    let text = text.trim_end().strip_suffix('.').unwrap_or(text);
    let list: Option<Vec<T>> = words(text).take(MAX_QUEENS + 1).map(parse).collect();
    if list.as_ref().is_some_and(|list| list.len() > MAX_QUEENS) {
        Err(too_many_queens())
    } else {
        Ok(list)
    }
}

/// Spreadsheets and NumPy write 5 as `5.0` or `5e+00`. A number too large to hold is off any board.
pub(super) fn whole_number(word: &str) -> Option<i64> {
    word.parse().ok().or_else(|| {
        // `5.000` may be five thousand, and `5e2` two chess squares run together.
        let is_plain = word.starts_with(|c: char| c.is_ascii_digit())
            && !word.ends_with(".000")
            && word.contains(['e', 'E']) == word.contains('+');
        word.parse()
            .ok()
            .filter(|number: &f64| is_plain && number.fract() == 0.0)
            .map(|number| number as i64)
    })
}

/// Ranks such as `1Q2/3Q/Q3/2Q1`. The fields that chess puts after them are ignored.
fn fen(text: &str) -> Result<Option<Drawing>, String> {
    let mut words = words(text);
    let ranks = words.next().unwrap_or_default();
    let is_fen = ranks.contains('/')
        && ranks.bytes().all(|byte| byte.is_ascii_digit() || b"Qq/".contains(&byte));
    if !is_fen || words.next().is_some_and(|side| side != "w" && side != "b") {
        return Ok(None);
    }
    let mut board = Drawing { size: ranks.split('/').count(), ..Drawing::default() };
    if board.size.max(ranks.matches(['Q', 'q']).count()) > MAX_QUEENS {
        return Err(too_many_queens());
    }
    for (row, rank) in (0..).zip(ranks.split('/')) {
        let mut width = 0u32;
        for (i, gap) in rank.split(['Q', 'q']).enumerate() {
            if i > 0 {
                board.queens.push((row, width));
            }
            let gap = if gap.is_empty() { 0 } else { gap.parse().unwrap_or(u32::MAX) };
            width = width.saturating_add(u32::from(i > 0)).saturating_add(gap);
        }
        if width as usize != board.size && board.flaw.is_none() {
            board.flaw = Some(format!(
                "row {} has {width} squares, but there are {} rows",
                row + 1,
                board.size
            ));
        }
    }
    // Without a queen, a misfit is more likely a date.
    Ok(Some(board).filter(|board| board.flaw.is_none() || !board.queens.is_empty()))
}

/// Only punctuation, perhaps around a board's number as in `===3===`.
fn is_rule(text: &str) -> bool {
    let is_line = |c: char| {
        c.is_whitespace() || "-=+_~`|,;:\"#*".contains(c) || ('\u{2500}'..='\u{257f}').contains(&c)
    };
    let (text, inner) = (text.trim(), text.trim_matches(is_line));
    let framed = ["==", "--", "**", "#"].iter().any(|line| text.starts_with(line));
    inner.is_empty()
        || (framed && inner.len() < 20 && inner.bytes().all(|byte| byte.is_ascii_digit()))
}

/// A title or a comment: it has real words, and is not mostly the makings of a board.
pub(super) fn is_prose(text: &str) -> bool {
    let text = text.trim_start();
    if !text.contains(char::is_alphabetic) {
        return false;
    }
    let is_word = |word: &&str| {
        let mut letters = word.split(|c: char| !c.is_alphabetic() || is_square(c));
        letters.any(|run| run.chars().count() >= 3 || run == "n" || run == "N" || !run.is_ascii())
    };
    let is_data = |word: &&str| {
        let word = word.trim_matches(['[', ']', '(', ')']);
        whole_number(word).is_some()
            || Named::parse(word).is_some()
            || (word.len() > 1 && word.chars().all(is_square))
    };
    let (prose, data) = (words(text).filter(is_word).count(), words(text).filter(is_data).count());
    prose > 0 && (data <= prose.max(2) || text.starts_with("# ") || text.starts_with("//"))
}

/// The `a b c d` along a chess diagram's edge.
fn is_file_letters(text: &str) -> bool {
    let letters = text.chars().filter(|c| !c.is_whitespace() && !"|,;".contains(*c));
    letters
        .map(|c| u32::from(c.to_ascii_lowercase()))
        .zip(u32::from('a')..)
        .all(|(letter, expected)| letter == expected)
}

/// What follows `Solution 3:`, `queens =` or `3.`, if that is a board. Otherwise the whole line.
pub(super) fn without_label(line: &str) -> &str {
    let head = &line[..line.floor_char_boundary(60)];
    if head.starts_with("# ") || head.starts_with("//") {
        return line;
    }
    let numbering = head.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = numbering.len() < head.trim_start().len()
        && [". ", ") ", ": "].iter().any(|mark| numbering.starts_with(mark));
    let at = match head.find([':', '=']) {
        _ if is_numbered => head.len() - numbering.len(),
        Some(at)
            if head[..at].contains(char::is_alphabetic)
                && !head[..at].contains(['[', '(', '{']) =>
        {
            at
        }
        _ => return line,
    };
    let (label, rest) = (&line[..at], line[at + 1..].trim());
    // `n = 8` and `Year: 2026` are titles, but `Solution 1: 2413` is a board.
    let is_numbered_board = rest.len() >= 4 && label.contains(|c: char| c.is_ascii_digit());
    let is_board = words(rest).nth(2).is_some() || rest.contains(['[', 'Q']) || is_numbered_board;
    let is_time = !is_numbered
        && label.ends_with(|c: char| c.is_ascii_digit())
        && !line[at + 1..].starts_with(' ');
    if is_board && !is_time && !is_prose(rest) && !is_date(rest) { rest } else { line }
}

/// `2026-12-25`, perhaps with a time after it.
fn is_date(text: &str) -> bool {
    let first = words(text).next().unwrap_or_default();
    first.starts_with(|c: char| c.is_ascii_digit()) && first.matches('-').count() == 2
}

/// The line up to a remark such as `# mine` or `// mine`.
pub(super) fn without_remark(line: &str) -> &str {
    let starts_remark = |&(at, _): &(usize, &str)| {
        let remark = line[at..].trim_start_matches(['#', '/', ' ']);
        line[..at].ends_with(' ')
            && remark.starts_with(|c: char| c.is_alphabetic() && !is_square(c))
    };
    let marks = [line.rmatch_indices("# ").next(), line.rmatch_indices("// ").next()];
    marks.into_iter().flatten().find(starts_remark).map_or(line, |(at, _)| &line[..at])
}
