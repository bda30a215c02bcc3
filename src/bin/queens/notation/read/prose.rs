//! Text that may be skipped, because nothing in it could belong to a board.

use super::pieces::Place;
use crate::human::excerpt;
use crate::notation::drawing::Found;
use crate::notation::squares::{Named, words};

pub const ADVICE: &str = "write a board as `2 4 1 3`, as `a3 b1 c4 d2`, or as a grid of Q and .";

// Dates, times, years, decimals, ranges, thousands, hashes and `8x8` count as words.
pattern! { QUANTITY = r"(?x)
    \b( \d{4}-\d\d-\d\d([\ T][\d:]{5,8})? | \d\d?[/.-]\d\d?[/.-]\d{4} | 0x\w{8,}
    | \d+:\d\d(:\d\d|\ \d{4}) | (19|20)\d\d(,?\ \d\d?:\d\d)? | \d+\.\.\d+ | \d{1,3}(,\d{3})+
    | (\d+[m:])?\d+(\.\d+){1,2}(e-\d+|[mµn]?s)? | \dx\d | 1\dx1\d | \d+\ ?×\ ?\d+ )\b" }
pattern!(WORD = r"\pL{3,}|\pL\pL\b|\b\pL\s*=|\b[nN]\b");
pattern!(NUMBER = r"\d+");
// Two squares, a row and its column, `2.4.1.3`, rows in letters, or mistyped digits after a label.
pattern! { DATA = r"(?ix)
    \b[a-h]\d+\b.*\b[a-h]\d+\b | \b(row|queen)\W+\d+(\W+col\w*\W+|\ *[:=]\ *)\d
    | some\.\d | ((true|false)\W*){3} | (?-i:Q[ox.]{3}|[ox.][ox]Q|[ox]Q[ox])
    | \b(solution|board)[\ \#]*\d*:\ *(\d{3,}[^\d\s,.]|\d*[^\d\s,.\#]+\d\d)" }
// One row's queen, as in `q[1] = 2` or `x1 = 2`.
pattern!(ENTRY = r"^\s*(\w+([\[(][\d, ]+[\])])+|\pL_?\d+)\s*(:?=|:)\s*\d{1,3}[\s,;.]*$");
// Three numbers, or a queen among cells.
pattern!(IN_A_ROW = r"\d\D+\d+\D+\d|[.*_#·□-]\W*[Qq♛♕]\W*[.*_#·□-]|[Qq♛♕]( ?[.*_#·□-]){3}|\.\.\.Q");
// A rule around a number, the letters of files, or the arguments of a Prolog query.
pattern!(WORDLESS = r"^[^\w.]*(\d{0,3}|[-=*#_] ?\d+ ?[-=*#_])[^\w.]*$|^[^\dQq♛♕]*$|^\d+, ?[A-Z]$");
pattern!(SQUARE = r"(?i)\b[a-pr-z]\d\d?\b|\b\d\d?[\s,:;]+\d\d?\b|^\S*[,;]\d\d?$|^\d\d?[,;]");
pattern!(BLOCKS = r"(?i)block|\bhole|forbid|obstac|\bwalls\b|reserved|exclu|banned|not allowed");
pattern!(DIGITS = r"\b[0-9]{4,10}\b");
pattern!(STATISTIC = r"(?i)\pL{3}s\b|\b(n|size|time|total|count|found|depth|seed|memory)\b");
// The headings of `list --format numbered`.
pattern!(UNDERSTOOD = r"^(\d+ solutions:|={3,}\d+={3,})$");

/// Text may hold no data and no more numbers than words. On its own it needs a word.
pub fn judge(text: &str, place: Place) -> Option<Found> {
    if place == Place::Comment || UNDERSTOOD.is_match(text) {
        return (place == Place::Comment && NUMBER.is_match(text)).then_some(Found::Text(None));
    } else if text.trim_start().starts_with("letting ") {
        return Some(Found::Doubt("this is a parameter file; draw the board as a grid".into()));
    }
    let bare = QUANTITY.replace_all(text, "some");
    let (word_count, numbers) = (WORD.find_iter(&bare).count(), NUMBER.find_iter(&bare).count());
    let has_data = WORD.split(&bare).any(|part| IN_A_ROW.is_match(part)) || DATA.is_match(&bare);
    let is_wordless = word_count == 0 && place != Place::Beside && !WORDLESS.is_match(&bare);
    if has_data || ENTRY.is_match(text) || is_wordless || numbers > word_count.max(2) {
        let is_odd = |word: &&str| word.parse::<i64>().is_err() && Named::parse(word).is_none();
        let odd_one = words(text).find(is_odd).filter(|&word| Some(word) != words(text).next());
        let odd_one = excerpt(odd_one.unwrap_or(text.trim()));
        return Some(Found::Doubt(format!("cannot read {odd_one}: {ADVICE}; # starts a comment")));
    }
    let digits = DIGITS.find(&bare).filter(|_| !STATISTIC.is_match(text)).map(|it| it.as_str());
    let is_label = word_count == 0 || text.trim_end().ends_with([':', '=', '>', '-']);
    let is_silent = !NUMBER.is_match(text) || (is_label && place == Place::Beside);
    (digits.is_some() || !is_silent).then(|| Found::Text(digits.map(String::from)))
}

/// Whether the text could add a square to a list, or else say that its squares are blocked.
pub fn bears_on_squares(text: &str, may_add: bool, may_block: bool) -> bool {
    may_add && SQUARE.is_match(&QUANTITY.replace_all(text, "some"))
        || may_block && BLOCKS.is_match(text)
}
