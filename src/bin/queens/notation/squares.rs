//! Single squares: `b4` from the bottom left, or `5:2` as row and column from the top left.

use crate::checker::Square;
use crate::human::excerpt;

/// A square as it was written: rank and file, or row and column.
#[derive(Clone, Copy)]
pub struct Named {
    pub numbers: [i32; 2],
    pub is_chess: bool,
}

impl Named {
    pub fn parse(word: &str) -> Option<Self> {
        let number = |text: &str| text.parse().ok().filter(|_| !text.starts_with(['+', '-']));
        if let Some((row, column)) = word.split_once([':', '-', '/']) {
            return Some(Named { numbers: [number(row)?, number(column)?], is_chess: false });
        }
        let (letters, rank) = word.split_at(word.find(|c: char| !c.is_ascii_alphabetic())?);
        // Chess writes the piece first, as in `Qb4`.
        let (&[file] | &[b'Q' | b'q', file]) = letters.as_bytes() else { return None };
        Some(Named { numbers: [number(rank)?, i32::from(file % 32)], is_chess: true })
    }

    /// `base` is where a row and a column count from.
    pub fn on_board(self, size: usize, base: i32) -> Option<Square> {
        let (size, base) = (size as u32, if self.is_chess { 1 } else { base });
        let [row, column] = self.numbers.map(|number| number.saturating_sub(base) as u32);
        (row.max(column) < size).then(|| (if self.is_chess { size - 1 - row } else { row }, column))
    }
}

/// White space, the punctuation of a list, and the invisible marks that editors leave.
pub fn is_separator(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, ',' | ';' | '|' | '"' | '\'' | '“' | '”' | '‘' | '’' | '│' | '║' | '┃')
        || matches!(c, '\u{feff}' | '\u{200b}' | '\u{fe0e}' | '\u{fe0f}' | '\u{1a}')
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// The squares of `--place`.
pub fn read_squares(text: &str, size: usize) -> Result<Vec<Square>, String> {
    const ADVICE: &str = "write b4, or row:column as in 5:2";
    let square = |word: &str| match Named::parse(word).map(|named| named.on_board(size, 1)) {
        Some(Some(square)) => Ok(square),
        Some(None) => Err(format!("{word} is off a board of size {size}; squares count from 1")),
        None => Err(format!("{} is no square; {ADVICE}", excerpt(word))),
    };
    words(text).next().ok_or_else(|| format!("no square is given; {ADVICE}"))?;
    words(text).map(square).collect()
}
