//! Boards that are drawn square by square.

use super::super::squares::words;
use super::Drawing;
use super::item::whole_number;
use super::list::of_columns;

const MAX_SIDE: usize = 2000;
/// Rows and marked squares that may wait for a blank line or a rule to end their boards.
const MAX_WAITING: usize = 5_000_000;

const QUEENS: [char; 4] = ['Q', 'q', '♛', '♕'];
const EMPTY: [char; 8] = ['.', '*', '_', '-', '·', '□', '–', '—'];
const BLOCKED: char = '#';
/// What stands for an empty square in a spreadsheet's empty cell, and in a matrix.
const NOTHING: char = ' ';
const ZERO: char = '0';

pub(super) fn is_square(c: char) -> bool {
    QUEENS.contains(&c) || EMPTY.contains(&c) || c == BLOCKED
}

#[derive(Default)]
pub(super) struct Row {
    pub line: usize,
    pub width: usize,
    pub queens: Vec<u32>,
    pub blocked: Vec<u32>,
    /// How it draws an empty square.
    pub empty: Option<char>,
}

impl Row {
    pub(super) fn parse(text: &str) -> Result<Option<Self>, String> {
        let Some(cells) = matrix_cells(text).or_else(|| drawn_cells(text)) else { return Ok(None) };
        let mut row = Row { width: cells.len(), ..Row::default() };
        if row.width > MAX_SIDE {
            return Err(format!(
                "a grid may be at most {MAX_SIDE} squares wide; write a larger board as a list of columns"
            ));
        }
        for (column, cell) in (0..).zip(cells) {
            match cell {
                BLOCKED => row.blocked.push(column),
                _ if QUEENS.contains(&cell) || cell == '1' => row.queens.push(column),
                _ => row.empty = Some(cell),
            }
            if cell == '1' {
                row.empty = Some(ZERO);
            }
        }
        Ok(Some(row))
    }

    pub(super) fn is_binary(&self) -> bool {
        self.empty == Some(ZERO)
    }

    /// Whether it could as well be a rule, a comment's `#` or a spreadsheet's blank row.
    fn is_doubtful(&self) -> bool {
        self.queens.is_empty()
            && (self.blocked.len() == self.width
                || (self.blocked.is_empty() && !matches!(self.empty, Some('.' | '·' | '□' | ZERO))))
    }
}

/// `0 1 0 0` or `0100`. With fewer than three cells it is read as numbers instead.
fn matrix_cells(text: &str) -> Option<Vec<char>> {
    let is_bit = |c: char| c == '0' || c == '1';
    let cells: Vec<char> = match words(text).nth(1) {
        None => words(text).next()?.chars().take(MAX_SIDE + 1).collect(),
        Some(_) => {
            let cell = |word: &str| char::from_digit(whole_number(word)?.try_into().ok()?, 2);
            words(text).take(MAX_SIDE + 1).map(cell).collect::<Option<_>>()?
        }
    };
    (cells.len() >= 3 && cells.iter().all(|&c| is_bit(c))).then_some(cells)
}

fn drawn_cells(text: &str) -> Option<Vec<char>> {
    let is_spacing = |c: char| c.is_whitespace() || ",;|│\"'“”".contains(c);
    // A diagram may number its rows at either side, apart from the squares.
    let unnumbered = text.trim().trim_matches(|c: char| c.is_ascii_digit());
    let stands_apart =
        |end: Option<char>, whole: Option<char>| end == whole || end.is_some_and(is_spacing);
    let is_numbered = unnumbered.contains(EMPTY)
        && stands_apart(unnumbered.chars().next(), text.trim().chars().next())
        && stands_apart(unnumbered.chars().last(), text.trim().chars().last());
    let text = if is_numbered { unnumbered } else { text };
    if !text.chars().all(|c| is_square(c) || is_spacing(c) || c == '…') {
        return None;
    }
    // Cells that are simply left empty, between commas, tabs or bars.
    if !text.contains(EMPTY)
        && let Some(separator) = [',', ';', '\t', '|'].into_iter().find(|&c| text.contains(c))
    {
        let framed = text.trim().strip_prefix('|').and_then(|inner| inner.strip_suffix('|'));
        let fields = framed.unwrap_or(text).split(separator).take(MAX_SIDE + 1);
        let cells: Vec<char> =
            fields.map(|field| field.chars().find(|&c| is_square(c)).unwrap_or(NOTHING)).collect();
        // `Q|` and `Q<tab>` are the board of size 1 in the layouts that end each cell so.
        if cells.len() > 2
            && cells.iter().filter(|&&cell| cell != NOTHING).count()
                == text.matches(is_square).count()
        {
            return Some(cells);
        }
    }
    // Word processors turn three dots into one character.
    let cells = text.chars().flat_map(|c| {
        if c == '…' { [Some('.'); 3] } else { [is_square(c).then_some(c), None, None] }
    });
    Some(cells.flatten().take(MAX_SIDE + 1).collect::<Vec<_>>()).filter(|cells| !cells.is_empty())
}

/// Gathers rows into square boards. A gap ends a board only if that is whole or the rows that
/// follow could not complete it, so blank lines and rules within a board do no harm.
#[derive(Default)]
pub(super) struct Grids {
    /// The rows of a board that a gap broke off, and the rows since that gap.
    broken: Vec<Row>,
    rows: Vec<Row>,
    waiting: usize,
}

impl Grids {
    pub(super) fn add(&mut self, row: Row, boards: &mut Vec<Drawing>) -> Result<(), String> {
        // A rule after a whole board ends it, as a gap does.
        if row.is_doubtful()
            && self.rows.last().is_some_and(|last| !last.is_doubtful() && last.width != row.width)
        {
            self.pause(boards);
            return Ok(());
        }
        self.waiting += 1 + row.queens.len() + row.blocked.len();
        if self.waiting > MAX_WAITING {
            return Err(
                "too many rows of grids follow each other; put a blank line after each board"
                    .into(),
            );
        }
        self.rows.push(row);
        Ok(())
    }

    pub(super) fn pause(&mut self, boards: &mut Vec<Drawing>) {
        let mut rows = std::mem::take(&mut self.rows);
        self.waiting = 0;
        drop_rules(&mut rows, &self.broken);
        let Some(width) = rows.first().map(|row| row.width) else { return };
        let continues = self.broken.first().is_some_and(|first| first.width == width)
            && self.broken.len() + rows.len() <= width;
        if !continues {
            self.emit(boards);
        }
        self.broken.append(&mut rows);
        if self.broken.len() >= width {
            self.emit(boards);
        }
    }

    pub(super) fn finish(&mut self, boards: &mut Vec<Drawing>) {
        self.pause(boards);
        self.emit(boards);
    }

    fn emit(&mut self, boards: &mut Vec<Drawing>) {
        let rows = std::mem::take(&mut self.broken);
        let Some(width) = rows.first().map(|row| row.width) else { return };
        if rows.len().is_multiple_of(width) {
            boards.extend(rows.chunks(width).map(board_of));
        } else if !rows.iter().all(Row::is_doubtful) {
            boards.push(board_of(&rows));
        }
    }
}

/// A doubtful row counts if it is as wide as the others and draws its squares as they do.
fn drop_rules(rows: &mut Vec<Row>, before: &[Row]) {
    let sure = || rows.iter().chain(before).filter(|row| !row.is_doubtful());
    let Some(width) = sure().next().map(|row| row.width) else {
        // With nothing to go by, they may yet be the empty rows of a board, but not of size 1.
        return rows.retain(|row| row.width > 1);
    };
    let empty = sure().find_map(|row| row.empty);
    rows.retain(|row| {
        !row.is_doubtful()
            || (row.width == width
                && (row.empty.is_none() || empty.is_none() || row.empty == empty))
    });
}

fn board_of(rows: &[Row]) -> Drawing {
    let (line, size) = (rows[0].line, rows[0].width);
    if let [row] = rows
        && row.is_binary()
    {
        let columns: Vec<i64> =
            (0..size as u32).map(|column| row.queens.contains(&column).into()).collect();
        return of_columns(line, &columns);
    }
    if let Some(odd) = rows.iter().position(|row| row.width != size) {
        let flaw = format!("row {} has {} squares, but row 1 has {size}", odd + 1, rows[odd].width);
        return Drawing::flawed(line, flaw);
    }
    if rows.len() != size {
        let flaw = format!("the grid is not square: it is {size} wide and {} high", rows.len());
        return Drawing::flawed(line, flaw);
    }
    let mut board = Drawing { line, size, ..Drawing::default() };
    for (index, row) in (0..).zip(rows) {
        board.queens.extend(row.queens.iter().map(|&column| (index, column)));
        board.blocked.extend(row.blocked.iter().map(|&column| (index, column)));
    }
    board
}
