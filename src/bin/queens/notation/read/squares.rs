//! A list of squares, in any order. A pair is a row and then a column.
//!
//! ```text
//! list    = square (separator square)*
//! square  = [Q] letter rank                   b4  Qb4, counted from the bottom left
//!         | number sign number                5:2  5-2  5/2  5,2  5 -> 2  5 . 2
//!         | row number col number             row 5, column 2, in either order
//!         | name index (= | :) number         q[5] = 2   Q_5=2   q5: 2
//!         | (queen | row) number sign [col] number      Queen 5: 2
//! ```
//!
//! `line` also takes two numbers alone as a pair, and `brackets` takes `(5, 2)` and `queen(5,2)`.

use super::cells::is_separator;
use super::rules::{MAX_QUEENS, Square};
use winnow::ascii::{Caseless, alpha1, digit1, space0, space1};
use winnow::combinator::{alt, delimited, opt, preceded, separated, separated_pair};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

type Parsed<T> = Result<T, EmptyError>;

/// A square with the numbers that the file has.
#[derive(Clone, Copy, Debug)]
pub struct WrittenSquare {
    pub row: u32,
    pub column: u32,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `b4`. Both count from 1, and the row from the bottom.
    Chess,
    /// `5:2`, which counts from 1 unless the user says otherwise.
    Colon,
    /// `q[5] = 2`. The index may count from 0 where the value counts from 1.
    Indexed,
    /// Any other two numbers.
    Bare,
}

impl WrittenSquare {
    pub fn new(form: Form, (row, column): (u32, u32)) -> Self {
        WrittenSquare { row, column, form }
    }

    /// Its place, if it is on the board. `bases` are the numbers of the first row and column.
    pub fn on_board(&self, size: usize, bases: [u32; 2]) -> Option<Square> {
        let [first_row, first_column] = if self.form == Form::Chess { [1, 1] } else { bases };
        let index =
            |number: u32, first| number.checked_sub(first).filter(|&it| (it as usize) < size);
        let (row, column) = (index(self.row, first_row)?, index(self.column, first_column)?);
        Some((if self.form == Form::Chess { size as u32 - 1 - row } else { row }, column))
    }

    pub fn word(&self) -> String {
        match self.form {
            Form::Chess => format!("{}{}", char::from(b'a' - 1 + self.column as u8), self.row),
            _ => format!("{}:{}", self.row, self.column),
        }
    }
}

/// At least one square, and at most one more than [`MAX_QUEENS`].
pub fn parse(text: &str) -> Option<Vec<WrittenSquare>> {
    let text = text.trim_matches(is_separator).trim_end_matches(['.', ' ']);
    separated(1..=MAX_QUEENS + 1, square, take_while(1.., is_separator)).parse(text).ok()
}

pub fn single_square(word: &str) -> Option<WrittenSquare> {
    alt((chess, signed_pair)).parse(word).ok()
}

fn square(input: &mut &str) -> Parsed<WrittenSquare> {
    alt((indexed, named_pair, chess, signed_pair)).parse_next(input)
}

fn chess(input: &mut &str) -> Parsed<WrittenSquare> {
    let plain = || (one_of(|c: char| c.is_ascii_alphabetic()), number);
    let (file, rank) = alt((preceded(one_of(['Q', 'q']), plain()), plain())).parse_next(input)?;
    let column = u32::from(file.to_ascii_lowercase()) - u32::from('a') + 1;
    Ok(WrittenSquare::new(Form::Chess, (rank, column)))
}

fn signed_pair(input: &mut &str) -> Parsed<WrittenSquare> {
    let spaced_sign = (space0, alt(("->", "=>", "→", "=", ":", "-", "/")), space0);
    let sign = alt((spaced_sign.take(), ",", (space1, '.', space1).take()));
    // `1: 2413` is a label and a board of digits.
    let mut pair =
        (number, sign, number).verify(|&(_, sign, column)| sign != ": " || column < 1000);
    let (row, sign, column) = pair.parse_next(input)?;
    Ok(WrittenSquare::new(if sign == ":" { Form::Colon } else { Form::Bare }, (row, column)))
}

fn named_pair(input: &mut &str) -> Parsed<WrittenSquare> {
    let row = || preceded((alt((Caseless("row"), Caseless("queen"))), signs), number);
    let column = || preceded((Caseless("col"), opt(Caseless("umn")), signs), number);
    let pair = alt((
        separated_pair(row(), signs, column()),
        separated_pair(column(), signs, row()).map(|(column, row)| (row, column)),
    ));
    pair.map(|pair| WrittenSquare::new(Form::Bare, pair)).parse_next(input)
}

fn indexed(input: &mut &str) -> Parsed<WrittenSquare> {
    let index = alt((
        preceded((alpha1, opt('_')), alt((delimited('[', number, ']'), number))),
        preceded((alt((Caseless("row"), Caseless("queen"))), space1), number),
    ));
    let pair = separated_pair(index, (space0, alt(("=", ":", "->")), space0), number);
    pair.map(|pair| WrittenSquare::new(Form::Indexed, pair)).parse_next(input)
}

fn signs<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    take_while(0.., |c| is_separator(c) || ":=->".contains(c)).parse_next(input)
}

fn number(input: &mut &str) -> Parsed<u32> {
    digit1.map(|digits: &str| digits.parse().unwrap_or(u32::MAX)).parse_next(input)
}
