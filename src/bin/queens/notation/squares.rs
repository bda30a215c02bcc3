//! Single squares: `b4` from the bottom left, or `5:2` as row and column from the top left.

use crate::checker::Square;
use crate::human::excerpt;

/// A square as it was written, with numbers from 1.
#[derive(Clone, Copy, Debug)]
pub(super) enum Named {
    Chess { file: u32, rank: u32 },
    RowColumn { row: u32, column: u32 },
}

impl Named {
    pub(super) fn parse(word: &str) -> Option<Self> {
        let number = |text: &str| text.parse().ok().filter(|_| !text.starts_with('+'));
        if let Some((row, column)) = word.split_once(':') {
            return Some(Named::RowColumn { row: number(row)?, column: number(column)? });
        }
        // Chess writes the piece first, as in `Qb4`.
        let (&[file] | &[b'Q' | b'q', file]) =
            word.trim_end_matches(|c: char| c.is_ascii_digit()).as_bytes()
        else {
            return None;
        };
        let rank = number(word.trim_start_matches(|c: char| c.is_ascii_alphabetic()))?;
        file.is_ascii_alphabetic()
            .then(|| Named::Chess { file: u32::from(file.to_ascii_lowercase() - b'a') + 1, rank })
    }

    /// The smallest board that has this square.
    pub(super) fn extent(self) -> u32 {
        match self {
            Named::Chess { file: a, rank: b } | Named::RowColumn { row: a, column: b } => a.max(b),
        }
    }

    pub(super) fn on_board(self, size: usize) -> Option<Square> {
        if self.extent() as usize > size {
            return None;
        }
        match self {
            Named::Chess { file, rank } => (rank > 0).then(|| (size as u32 - rank, file - 1)),
            Named::RowColumn { row, column } => row.checked_sub(1).zip(column.checked_sub(1)),
        }
    }
}

/// The items of a list, however it is punctuated.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_separator = |c: char| {
        c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"' | '\'' | '“' | '”' | '‘' | '’')
    };
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// The squares of `--place`.
pub fn read_squares(text: &str, size: usize) -> Result<Vec<Square>, String> {
    let square = |word: &str| {
        let named = Named::parse(word).ok_or_else(|| {
            format!("{} is no square; write b4, or row:column as in 5:2", excerpt(word))
        })?;
        named.on_board(size).ok_or_else(|| {
            format!("{word} is off a board of size {size}; rows and columns count from 1")
        })
    };
    let squares: Vec<Square> = words(text).map(square).collect::<Result<_, _>>()?;
    if squares.is_empty() {
        Err("no square is given; write b4, or row:column as in 5:2".into())
    } else {
        Ok(squares)
    }
}
