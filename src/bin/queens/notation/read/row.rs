//! One row of a grid, and what the symbols of a grid mean.

use crate::notation::{drawing::Rules, squares::is_separator};
use std::collections::BTreeSet;

pub const MAX_SIDE: usize = 2000;
const QUEENS: &str = "Qq♛♕👑";
/// The last is a cell that is left empty.
const FREE: &str = ".*_-·□0 ";

// What stands between the numbers that a diagram may have at either end of a row.
pattern!(INNER = r"^\s*(?:\d{1,3}[\s,;]|\d{1,3}\b)?(\D*?(?:[^\d\s,;])\D*?)(?:\s\d{1,3})?\s*$");

#[derive(Clone)]
pub struct Row {
    pub cells: Vec<char>,
    pub symbols: BTreeSet<char>,
    pub is_numbered: bool,
    /// It could as well be a blank line, a rule or a part of a frame.
    pub may_be_rule: bool,
}

impl Row {
    /// A row may have two unknown symbols if one repeats, so that a strange legend is noticed.
    pub fn parse(text: &str, rules: &Rules) -> Option<Self> {
        let is_mark = |c: char| QUEENS.contains(c) || c == '#' || c == '1' || rules.names(c);
        let digit = text.bytes().map(char::from).find(char::is_ascii_digit);
        let inner = digit.filter(|&c| !rules.names(c)).and_then(|_| INNER.captures(text)?.get(1));
        let text = inner.map_or(text, |inner| inner.as_str());
        // Word processors turn three dots into one character, and hyphens into dashes.
        let typed = text.chars().filter(|&c| !is_separator(c)).take(MAX_SIDE + 1);
        let typed = String::from_iter(typed).replace('…', "...").replace(['–', '—', '−'], "-");
        let has_gaps = |all: &Vec<char>| typed.chars().all(is_mark) || all.len() > typed.len() + 1;
        let fields = (!typed.contains(|c| FREE.contains(c))).then(|| fields(text)).flatten();
        let cells = fields.filter(has_gaps).unwrap_or_else(|| typed.chars().collect());
        let symbols = BTreeSet::from_iter(cells.iter().copied());
        let is_line = |c: char| "-=+_~`:#*<>/\\^?!) ".contains(c) || ('─'..='╿').contains(&c);
        let may_be_rule = symbols.iter().all(|&c| is_line(c) && !rules.names(c));
        let unknown = symbols.iter().filter(|&&c| !is_mark(c) && !FREE.contains(c)).count();

        let is_bit = |&c: &char| "01 #".contains(c) || c == 'Q' || rules.names(c);
        let is_number = |&c: &char| c.is_numeric() && !rules.names(c);
        let is_drawn = match unknown {
            _ if cells.len() < 3 && digit.is_some() => return None,
            _ if symbols.iter().any(is_number) && !symbols.iter().all(is_bit) => false,
            0 => true,
            _ => unknown < 3 && cells.len() > symbols.len().max(2),
        };
        let is_numbered = inner.is_some();
        (may_be_rule || is_drawn).then_some(Row { cells, symbols, is_numbered, may_be_rule })
    }

    /// Whether a row that may be a rule is drawn as this `other` one is.
    pub fn is_like(&self, other: &Row) -> bool {
        let is_shared = |c: &char| *c == '#' || other.symbols.contains(c);
        self.cells.len() == other.cells.len() && self.symbols.iter().all(is_shared)
    }
}

/// Cells between commas, tabs or bars, some of which are left empty.
fn fields(text: &str) -> Option<Vec<char>> {
    let separator = ['|', '│', ',', ';', '\t'].into_iter().find(|&c| text.contains(c))?;
    let framed = text.trim().strip_prefix(['|', '│']).and_then(|s| s.strip_suffix(separator));
    let cell = |field: &str| format!("{:1}", field.trim_matches(is_separator)).parse().ok();
    let cells = framed.unwrap_or(text).split(separator).take(MAX_SIDE + 1).map(cell);
    // `Q|` is the board of size 1, in the layouts that end each cell so.
    cells.collect::<Option<Vec<char>>>().filter(|cells| cells.len() > 2)
}

/// Which of a grid's symbols are queens and which are blocked. The one that is left is free.
pub fn legend(symbols: BTreeSet<char>, rules: &Rules) -> Result<[Vec<char>; 2], String> {
    let (mut queens, mut blocked) = (Vec::from_iter(rules.queen), Vec::from_iter(rules.blocked));
    let is_told = rules.queen.or(rules.blocked).is_some();
    let mut others = Vec::from_iter(symbols.into_iter().filter(|&c| !rules.names(c)));
    queens.extend(others.extract_if(.., |c| rules.queen.is_none() && QUEENS.contains(*c)));
    let hash_blocks = rules.blocked.is_none() && (!is_told || others.len() > 1);
    blocked.extend(others.extract_if(.., |c| hash_blocks && *c == '#'));
    let is_matrix = queens.is_empty() && matches!(others[..], ['0' | ' ', '1']);
    queens.extend(others.pop_if(|_| is_matrix));
    if others.len() <= 1 && (is_told || others.iter().all(|&c| FREE.contains(c))) {
        return Ok([queens, blocked]);
    }
    Err(format!(
        "each of {others:?} could be a queen, free or blocked; say which with --queen CHAR and \
        --blocked CHAR, or write Q for a queen, . for a free square and # for a blocked one"
    ))
}
