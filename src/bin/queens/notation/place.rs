//! The squares of `--place`: `b4` from the bottom left, or `5:2` as row and column from the top left.

use super::read::{Square, is_separator, single_square};
use crate::human::excerpt;

const ADVICE: &str = "write b4, or row:column as in 5:2";

pub fn read_squares(text: &str, size: usize) -> Result<Vec<Square>, String> {
    let read_square = |word: &str| {
        let written = single_square(word);
        let written = written.ok_or_else(|| format!("{} is no square; {ADVICE}", excerpt(word)))?;
        let square = written.on_board(size, [1, 1]);
        square.ok_or_else(|| format!("{word} is off a board of size {size}; squares count from 1"))
    };
    let words = text.split(is_separator).filter(|word| !word.is_empty());
    let squares: Vec<Square> = words.map(read_square).collect::<Result<_, _>>()?;
    if squares.is_empty() { Err(format!("no square is given; {ADVICE}")) } else { Ok(squares) }
}
