//! What is not a board: comments, labels, and the text that programs print around their boards.

use super::cells::{is_digits, is_separator, whole_number};
use super::rules::Role;
use std::borrow::Cow;

/// Replaces the characters that editors and word processors put in place of plain ones.
pub fn tidy(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.trim_end_matches('\u{1a}').into();
    }
    let plain = |c: char| match c {
        // A byte-order mark, and the mark that asks for an emoji.
        '\u{feff}' | '\u{fe0f}' => None,
        '\u{a0}' | '\u{202f}' => Some(' '),
        '“' | '”' | '‘' | '’' => Some('"'),
        '–' | '−' => Some('-'),
        '│' | '┃' | '║' => Some('|'),
        _ => Some(c),
    };
    text.replace('…', "...").chars().filter_map(plain).collect::<String>().into()
}

/// A spreadsheet that did not split a line saves it as one cell in quotes.
pub fn unquoted(text: &str) -> &str {
    let inside = text.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| inside.len() > 1 && !inside.contains('"')).unwrap_or(text)
}

/// The line without its comment. A code fence and a spreadsheet's `sep=,` count as comments.
pub fn without_comment(text: &str) -> &str {
    let start = text.trim_start_matches(is_separator);
    if start.starts_with("```") || start.get(..4).is_some_and(|it| it.eq_ignore_ascii_case("sep="))
    {
        return "";
    }
    let has_paired_quotes = text.matches('"').count().is_multiple_of(2);
    let (mut is_quoted, mut previous) = (false, ' ');
    for (at, c) in text.char_indices() {
        is_quoted ^= c == '"' && has_paired_quotes;
        if previous.is_whitespace() && !is_quoted && starts_comment(&text[at..]) {
            return text[..at].strip_suffix(previous).unwrap_or("");
        }
        previous = c;
    }
    text
}

/// A `#` is also a blocked square, a label such as `#3`, and a spreadsheet's `#N/A` or `#REF!`.
fn starts_comment(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else {
        return text.starts_with("//") || text.starts_with("% ") || text.starts_with("%%");
    };
    let is_digit = |c: char| c.is_ascii_digit();
    let after_number =
        rest.trim_start().strip_prefix(is_digit).map(|it| it.trim_start_matches(is_digit));
    let is_label = rest.starts_with(is_digit) || after_number.is_some_and(|it| it.starts_with(':'));
    let is_spreadsheet_error = ["N/A", "REF!", "DIV/0!", "VALUE!", "NUM!", "NAME?", "NULL!"]
        .iter()
        .any(|error| rest.starts_with(error));
    let up_to_next_hash = rest.trim_start_matches('#').split('#').next().unwrap_or("");
    let is_no_row =
        has_word(up_to_next_hash) || up_to_next_hash.contains(|c| matches!(c, '2'..='9'));
    is_no_row && !is_label && !is_spreadsheet_error && !rest.starts_with([':', '('])
}

/// Whether two letters follow each other. Those that grids are drawn with do not count.
pub fn has_word(text: &str) -> bool {
    let is_drawn = |c: char| "QqXx".contains(c);
    text.split(|c: char| !c.is_alphabetic() || is_drawn(c)).any(|run| run.chars().nth(1).is_some())
}

/// The letters of a label, so that `Solution 1:` and `solution 2 =` have the same name.
pub fn name_of(label: &str) -> String {
    label.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}

/// The closed list of labels that say what a list's squares are.
pub fn role_named(word: &str) -> Option<Role> {
    match &*word.to_ascii_lowercase() {
        "queens" | "queen" => Some(Role::Queens),
        "blocked" | "block" | "blocks" => Some(Role::Blocked),
        _ => None,
    }
}

pub fn is_size_name(word: &str) -> bool {
    word.eq_ignore_ascii_case("n") || word.eq_ignore_ascii_case("size")
}

/// The rule by which text is passed over: it cannot be a damaged board. So of any four pieces at
/// most two may be data, and a line with data needs a word too, unless it is one number
/// between marks, as `=== 3 ===` and `3)` are.
pub fn is_only_text(text: &str) -> bool {
    let inside = text.trim_matches(|c| "=-*~#:()[] ".contains(c));
    let number =
        inside.strip_prefix(['n', 'N']).map_or(inside, |it| it.trim_start_matches(['=', '?', ' ']));
    let is_banner = is_digits(number) && number != text.trim();
    let has_data = data_flags(text).any(|is_data| is_data);
    // One letter alone may be a mistyped column.
    let is_slip = text.trim().parse().is_ok_and(|c: char| c.is_alphabetic() || c == '?');
    !is_slip && !is_crowded(text) && (has_word(text) || !has_data || is_banner)
}

/// Whether three of any four pieces in a row are data.
pub fn is_crowded(text: &str) -> bool {
    let mut last_four = 0u8;
    data_flags(text).any(|is_data| {
        last_four = (last_four << 1 | u8::from(is_data)) & 0b1111;
        last_four.count_ones() >= 3
    })
}

fn data_flags(text: &str) -> impl Iterator<Item = bool> {
    let pieces = text.split(|c| is_separator(c) || "()[]{}".contains(c));
    pieces.filter(|piece| !piece.is_empty()).map(is_data)
}

/// Whether a piece has a digit or a queen, and is no word, fraction, time or date.
fn is_data(piece: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_fraction = piece.starts_with(is_digit) && piece.contains(['.', '%']);
    let has_two = |sign: char| piece.matches(sign).count() == 2 && !piece.contains(['Q', 'q']);
    let is_clock =
        piece.split_once(':').is_some_and(|(_, minutes)| minutes.len() == 2 && is_digits(minutes));
    let is_time_or_date = is_clock || has_two(':') || has_two('-') || has_two('/');
    let has_content = piece.contains(|c| is_digit(c) || c == 'Q');
    whole_number(piece).is_some()
        || has_content && !has_word(piece) && !is_fraction && !is_time_or_date
}
