//! Boards that are drawn square by square, and the rules that look like their rows.

use super::list::{SIDE_BY_SIDE, of_digits};
use crate::notation::drawing::{Drawing, Findings, Found, Rules};
use crate::notation::squares::is_separator;
use std::collections::BTreeSet;

pub const MAX_SIDE: usize = 2000;
const QUEENS: &str = "Qq♛♕👑";
/// The last is a cell that is left empty.
const FREE: &str = ".*_-·□0 ";
const UNSURE_SYMBOLS: &str = "a queen, free or blocked; say which with --queen CHAR and \
    --blocked CHAR, or write Q for a queen, . for a free square and # for a blocked one";
const ONE_IS_A_QUEEN: &str = "took 1 for a queen; --blocked 1 or --blocked 0 says otherwise";

// What stands between the numbers that a diagram may have at either end of a row.
pattern!(INNER = r"^\s*(?:\d{1,3}[\s,;]|\d{1,3}\b)?(\D*?(?:[^\d\s,;])\D*?)(?:\s\d{1,3})?\s*$");

#[derive(Clone)]
pub struct Row {
    pub cells: Vec<char>,
    symbols: BTreeSet<char>,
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
        let has_gaps = |it: &Vec<char>| typed.chars().all(is_mark) || it.len() > typed.len() + 1;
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
    fn is_like(&self, other: &Row) -> bool {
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

/// Which of a grid's symbols are queens, which are blocked, and which are left to be free.
fn legend(symbols: BTreeSet<char>, rules: &Rules) -> [Vec<char>; 3] {
    let (mut queens, mut blocked) = (Vec::from_iter(rules.queen), Vec::from_iter(rules.blocked));

    let mut others = Vec::from_iter(symbols.into_iter().filter(|&c| !rules.names(c)));
    queens.extend(others.extract_if(.., |c| rules.queen.is_none() && QUEENS.contains(*c)));
    let hash_blocks = rules.blocked.is_none() && (rules.queen.is_none() || others.len() > 1);
    blocked.extend(others.extract_if(.., |c| hash_blocks && *c == '#'));
    let is_matrix = queens.is_empty() && matches!(others[..], ['0' | ' ', '1']);
    queens.extend(others.pop_if(|_| is_matrix));
    [queens, blocked, others]
}

#[derive(Default)]
pub struct Grid {
    rows: Vec<(usize, Row)>,
    /// The first row that cannot be a rule.
    pub model: Option<Row>,
    /// How many rows came before the latest gap, too few to make a board.
    before_gap: usize,
}

impl Grid {
    pub fn add(&mut self, line: usize, row: Row, rules: &Rules, found: &mut Findings) {
        let (width, height) = (row.cells.len(), self.rows.len());
        let above = self.model.as_ref().or(self.rows.last().map(|(_, row)| row));
        let is_gap = row.may_be_rule && (width < 2 || above.is_some_and(|it| !row.is_like(it)));
        let is_new = self.before_gap == height && above.is_some_and(|it| it.cells.len() != width);
        // Boards without gaps between them must not pile up.
        let is_due = height > 2 * MAX_SIDE && height.is_multiple_of(self.rows[0].1.cells.len());
        if width > MAX_SIDE {
            found.push((line, Found::Doubt(format!("a grid is at most {MAX_SIDE} squares wide"))));
        } else if is_gap || is_new || is_due {
            self.settle(!is_gap, rules, found);
        }
        if self.model.is_none() && !row.may_be_rule {
            self.rows.retain(|(_, above)| above.is_like(&row));
            self.model = Some(row.clone());
        }
        self.rows.extend((!is_gap || (width > 1 && self.model.is_none())).then_some((line, row)));
    }

    /// A gap ends a board that is high enough, and the `last` one ends any.
    pub fn settle(&mut self, last: bool, rules: &Rules, found: &mut Findings) {
        let Some(width) = self.rows.first().map(|(_, row)| row.cells.len()) else { return };
        if !last && self.model.is_some() && self.rows.len() < width {
            self.before_gap = self.rows.len();
            return;
        }
        let Grid { mut rows, model, before_gap } = std::mem::take(self);
        let is_blank = rows[0].1.symbols.contains(&' ') && !(rules.partial && rows.len() == width);
        let sure = rows.iter().filter(|(_, row)| !row.may_be_rule).count();
        if model.is_none() && (rows.len() < 3 || is_blank) {
            return;
        } else if model.is_some() && !rules.partial && sure.is_multiple_of(width) {
            rows.retain(|(_, row)| !row.may_be_rule);
        }
        let (before, after) = rows.split_at(before_gap.min(rows.len()));
        let is_stack = rows.len().is_multiple_of(width) && width > 1;
        let boards = if is_stack { rows.chunks(width).collect() } else { vec![before, after] };
        found.extend(boards.iter().filter_map(|rows| Some((rows.first()?.0, board(rows, rules)))));
    }
}

fn board(rows: &[(usize, Row)], rules: &Rules) -> Found {
    let (first, size, height) = (&rows[0].1.cells, rows[0].1.cells.len(), rows.len());
    if height == 1 && first.iter().all(char::is_ascii_digit) {
        return of_digits(first.iter().copied(), rules);
    }
    let symbols = rows.iter().flat_map(|(_, row)| row.symbols.iter().copied());
    let [queens, blocked, free] = legend(symbols.collect(), rules);
    let is_told = rules.queen.or(rules.blocked).is_some();
    if free.len() > 1 || !(is_told || free.iter().all(|&c| FREE.contains(c))) {
        return Found::Doubt(format!("each of {free:?} could be {UNSURE_SYMBOLS}"));
    }
    let assumed = (rules.queen.is_none() && queens == ['1']).then_some(ONE_IS_A_QUEEN);
    let mut board = Drawing { size, assumed, ..Drawing::default() };
    for (y, (_, Row { cells, .. })) in (0..).zip(rows) {
        if cells.len() != size {
            let (row, width) = (y + 1, cells.len());
            return Found::Invalid(format!("row {row} has {width} squares, but row 1 has {size}"));
        }
        for (x, cell) in (0..).zip(cells) {
            board.queens.extend(queens.contains(cell).then_some((y, x)));
            board.blocked.extend(blocked.contains(cell).then_some((y, x)));
        }
    }
    let has_side = board.blocked.iter().filter(|square| square.1 == 0).count() == height;
    let is_wall = |y: usize| rows[y].1.cells.iter().all(|cell| blocked.contains(cell));
    let is_walled = has_side && is_wall(0) && is_wall(height - 1) && !is_wall(height / 2);
    let shape = || format!("the grid is not square: it is {size} wide and {height} high");
    match board.queens.len() / height {
        abreast @ 2.. if height > 3 && size >= 4 * abreast => Found::Doubt(SIDE_BY_SIDE.into()),
        _ if is_walled => Found::Doubt("a border of # could be a frame; remove it".into()),
        _ if queens.is_empty() && !blocked.is_empty() && !rules.partial => {
            Found::Doubt("the grid has no Q; name its queens with --queen CHAR".into())
        }
        _ if height == size => Found::Board(board),
        _ if height.min(size) == 1 => Found::Doubt(shape()),
        _ => Found::Invalid(shape()),
    }
}
