//! A grid: a line for each row, and a character for each square.
//!
//! ```text
//! row   = [number] [bar] cells [bar] [number]       4 | . Q . . | 4
//! cells = symbol+                                   .Q..
//!       | [symbol] (separator [symbol])+            . Q . .    ,Q,,    *| Q| *| *|
//!       | ([ [symbol] ])+                           [ ][Q][ ][ ]
//! ```
//!
//! A matrix is a grid whose symbols are 0 and 1, or `false` and `true`. Its rows have no numbers.

use super::cells::{cells, inside_bars, is_separator, pieces, whole_number};
use super::rules::{Drawing, Rules};

pub const MAX_SIDE: usize = 2000;
const QUEENS: [char; 4] = ['Q', 'q', '♛', '♕'];
pub const EMPTY_CELL: char = ' ';
/// What is a free square in a puzzle, without an option.
const FREE: [char; 4] = ['.', '-', '_', EMPTY_CELL];

pub type Row = Vec<char>;

/// Has at most one square more than [`MAX_SIDE`].
pub fn parse_row(text: &str, rules: &Rules) -> Option<Row> {
    let inside = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let row: Row = match inside {
        Some(inside) => {
            let cells = inside.split(']').map(|cell| cell.trim().trim_start_matches('[').trim());
            cells.take(MAX_SIDE + 1).map(symbol).collect::<Option<_>>()?
        }
        None => symbols(inside_bars(without_number(text, rules)), rules)?,
    };
    is_row(&row, rules).then_some(row)
}

/// The quick way to read what `queens list` writes: `. Q . .`, or `*` with tabs or bars.
pub fn parse_plain_row(text: &str) -> Option<Row> {
    let text = text.as_bytes();
    let between: &[u8] = match text.get(1..3)? {
        [b' ', _] => b" ",
        [b'\t', _] => b"\t",
        b"| " => b"| ",
        _ => return None,
    };
    let cells = text.chunks(1 + between.len());
    let is_plain = |cell: &[u8]| {
        matches!(cell[0], b'.' | b'*' | b'Q') && cell[1..].iter().zip(between).all(|(a, b)| a == b)
    };
    let is_plain = cells.len() <= MAX_SIDE && cells.clone().all(is_plain);
    is_plain.then(|| cells.map(|cell| char::from(cell[0])).collect())
}

/// A row without the number before it, and the same number after it.
fn without_number<'a>(text: &'a str, rules: &Rules) -> &'a str {
    let is_digit = |c: char| c.is_ascii_digit() && !rules.names(c);
    let line = text.trim_matches(' ');
    let (number, rest) = line.split_at(line.find(|c| !is_digit(c)).unwrap_or(0));
    let inner = rest.strip_suffix(number).unwrap_or(rest);
    let has_number = !number.is_empty();
    let has_symbols = inner.contains(|c: char| !is_separator(c) || c == '|');
    match inner.strip_prefix(is_separator) {
        Some(row)
            if has_number
                && has_symbols
                && row.trim_matches(' ').len() >= 4
                && !row.contains(is_digit) =>
        {
            row
        }
        _ => text,
    }
}

fn symbols(text: &str, rules: &Rules) -> Option<Row> {
    let mut pieces = pieces(text);
    if let (Some(only), None) = (pieces.next(), pieces.next())
        && symbol(only).is_none()
    {
        return Some(only.chars().take(MAX_SIDE + 1).collect());
    }
    let mut row: Row = cells(text).take(MAX_SIDE + 1).map(symbol).collect::<Option<_>>()?;
    // Where free squares are drawn, an empty cell at either end is only a delimiter.
    let is_free = |&c: &char| !QUEENS.contains(&c) && c != '#' && !rules.names(c);
    if let [EMPTY_CELL, inner @ .., _] = &row[..]
        && text.starts_with('\t')
        && !inner.contains(&EMPTY_CELL)
        && inner.iter().any(is_free)
    {
        row.remove(0);
    }
    if let Some((&EMPTY_CELL, others)) = row.split_last()
        && !others.contains(&EMPTY_CELL)
        && (others.len() == 1 || others.iter().any(is_free))
    {
        row.pop();
    }
    Some(row)
}

fn symbol(cell: &str) -> Option<char> {
    let mut characters = cell.chars();
    match (characters.next(), characters.next()) {
        (None, _) => Some(EMPTY_CELL),
        (only, None) => only,
        _ if cell.eq_ignore_ascii_case("true") => Some('1'),
        _ if cell.eq_ignore_ascii_case("false") => Some('0'),
        _ if cell.contains('.') => char::from_digit(whole_number(cell)?, 10),
        _ => None,
    }
}

/// Tells a row from a word, a time and a list of numbers, by the symbols that no option names.
fn is_row(row: &[char], rules: &Rules) -> bool {
    let unnamed = || row.iter().copied().filter(|&c| !rules.names(c));
    let is_usual_letter = |c: char| "QqXxOo".contains(c);
    if unnamed().any(|c| c.is_ascii_digit()) {
        let suits_a_matrix = |c: char| "01# ".contains(c) || is_usual_letter(c);
        let is_pair = unnamed().filter(|&c| c != EMPTY_CELL).count() == 2
            && !row.iter().any(|&c| rules.names(c));
        return unnamed().all(suits_a_matrix) && row.len() > 1 && !is_pair;
    }
    let mut letters = unnamed().filter(|&c| c.is_alphanumeric() && !is_usual_letter(c));
    match (letters.next(), row) {
        (Some(letter), _) => row.len() >= 4 && letters.all(|c| c == letter),
        (None, [only]) => rules.names(*only) || *only == '.' || QUEENS.contains(only),
        (None, _) => !row.is_empty() && !unnamed().any(|c| "()[]{}:/?".contains(c)),
    }
}

/// Whether a line could be a rule such as `-----`, or dots that show progress.
pub fn may_be_decoration(row: &[char], text: &str, rules: &Rules) -> bool {
    let is_uniform = row.iter().all(|&symbol| symbol == row[0]);
    let is_mark = |symbol: &char| "-=_*~#<>+ ".contains(*symbol) && Some(*symbol) != rules.queen;
    let is_dots = text.trim().chars().all(|c| c == '.');
    if rules.is_puzzle {
        is_uniform && is_mark(&row[0])
    } else {
        is_dots || row.iter().all(is_mark) || row.len() <= 2 && !has_queen(row, rules)
    }
}

/// Whether a row has something that can be a queen.
pub fn has_queen(row: &[char], rules: &Rules) -> bool {
    match rules.queen {
        Some(queen) => row.contains(&queen),
        None => row.iter().any(|c| QUEENS.contains(c) || *c == '1'),
    }
}

/// The size of a board whose rows have these widths, if it is square.
pub fn require_square(
    widths: impl ExactSizeIterator<Item = usize> + Clone,
) -> Result<usize, String> {
    let (height, first) = (widths.len(), widths.clone().next().unwrap_or(0));
    if let Some((row, width)) = (1..).zip(widths).find(|&(_, width)| width != first) {
        return Err(format!("row {row} has {width} squares, but row 1 has {first}"));
    }
    if first != height {
        return Err(format!("the board is not square: it is {first} wide and {height} high"));
    }
    Ok(height)
}

pub struct Grid(pub Vec<Row>);

/// The symbols of one grid that are a queen and a blocked square.
pub struct Meanings {
    queen: char,
    blocked: Option<char>,
}

impl Grid {
    /// Where free squares are drawn, a line of empty cells is a blank line.
    pub fn new(mut rows: Vec<Row>) -> Self {
        if rows.iter().flatten().any(|symbol| ".-_".contains(*symbol)) {
            rows.retain(|row| row.iter().any(|&symbol| symbol != EMPTY_CELL));
        }
        Grid(rows)
    }

    /// Fails unless the symbols leave no doubt. One is left over, and that is a free square.
    pub fn meanings(&self, rules: &Rules) -> Result<Meanings, String> {
        let mut left: Vec<char> = Vec::new();
        for &symbol in self.0.iter().flatten() {
            if left.len() < 8 && !left.contains(&symbol) {
                left.push(symbol);
            }
        }
        // A stray delimiter looks like an empty cell, so the fault may be the file's and not the board's.
        if left.contains(&EMPTY_CELL) {
            let advice = "each empty cell is a square, unless you draw free squares as `.`";
            require_square(self.0.iter().map(Vec::len)).map_err(|it| format!("{it}; {advice}"))?;
        }
        let usual_queen = QUEENS.into_iter().find(|queen| left.contains(queen));
        let matrix_queen = if rules.is_puzzle { 'Q' } else { '1' };
        let queen = rules.queen.or(usual_queen).unwrap_or(matrix_queen);
        left.retain(|&symbol| symbol != queen && Some(symbol) != rules.blocked);

        let must_be_usual = rules.is_puzzle && rules.queen.or(rules.blocked).is_none();
        let hash_is_blocked = rules.blocked.is_none() && (left.len() > 1 || must_be_usual);
        let blocked = if hash_is_blocked { Some('#') } else { rules.blocked };
        left.retain(|&symbol| Some(symbol) != blocked);

        let problem = match left[..] {
            [] if must_be_usual && self.0.iter().flatten().any(|&symbol| symbol == '#') => {
                "no square of this grid is free; give --queen Q if '#' is free, or else --blocked '#'"
                    .into()
            }
            [free] if must_be_usual && !FREE.contains(&free) => format!(
                "cannot tell what {free:?} is in this grid; give --blocked {free:?}, or --queen Q if \
                 it is a free square"
            ),
            [] | [_] => return Ok(Meanings { queen, blocked }),
            _ => unknown_symbols(&left, &Rules { queen: rules.queen.or(usual_queen), ..*rules }),
        };
        Err(problem)
    }

    pub fn drawing(&self, meanings: &Meanings) -> Result<Drawing, String> {
        let size = require_square(self.0.iter().map(Vec::len))?;
        let mut drawing = Drawing { size, queens: Vec::with_capacity(size), blocked: Vec::new() };
        for (row, symbols) in (0..).zip(&self.0) {
            for (column, &symbol) in (0..).zip(symbols) {
                if symbol == meanings.queen {
                    drawing.queens.push((row, column));
                } else if Some(symbol) == meanings.blocked {
                    drawing.blocked.push((row, column));
                }
            }
        }
        Ok(drawing)
    }

    pub fn words(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|row| String::from_iter(row).replace(EMPTY_CELL, "_"))
    }
}

fn unknown_symbols(symbols: &[char], rules: &Rules) -> String {
    let name = |&c: &char| if c == EMPTY_CELL { "an empty cell".into() } else { format!("{c:?}") };
    let names: Vec<String> = symbols.iter().map(name).collect();
    let advice = match (rules.queen, rules.blocked) {
        (None, None) => "name the others with --queen CHAR or --blocked CHAR",
        (None, Some(_)) => "name the queen with --queen CHAR",
        (Some(_), None) => "name a blocked square with --blocked CHAR",
        (Some(_), Some(_)) => "draw all free squares alike",
    };
    format!("this grid has {}, but only one can be a free square; {advice}", names.join(" and "))
}
