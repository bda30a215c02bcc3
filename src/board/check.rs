//! Whether some queens are a solution. It shares nothing with the engines, and takes linear time.

use std::fmt;

/// A row and a column.
type Coordinates = (u32, u32);

/// Why some queens are no solution. Its fields count from 0, and its text, which is for people, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// The queen in this row and column is off the board.
    OffTheBoard(u32, u32),
    /// These two queens attack each other. Each is a row and a column.
    Attack([(u32, u32); 2]),
    /// This row has no queen.
    EmptyRow(u32),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let from_one = |(row, column): Coordinates| (u64::from(row) + 1, u64::from(column) + 1);
        match *self {
            Fault::OffTheBoard(row, column) => {
                let (row, column) = from_one((row, column));
                write!(f, "row {row}, column {column} is off the board")
            }
            Fault::EmptyRow(row) => write!(f, "row {} has no queen", u64::from(row) + 1),
            Fault::Attack(pair) => match pair.map(from_one) {
                [(row, column), other] if other == (row, column) => {
                    write!(f, "two queens stand on row {row}, column {column}")
                }
                [(row, left), (lower, right)] if row == lower => {
                    write!(f, "columns {left} and {right} share a row (row {row})")
                }
                [(upper, column), (lower, right)] if column == right => {
                    write!(f, "rows {upper} and {lower} share a column (column {column})")
                }
                [(upper, left), (lower, right)] => {
                    write!(
                        f,
                        "rows {upper} and {lower} share a diagonal (columns {left} and {right})"
                    )
                }
            },
        }
    }
}

impl std::error::Error for Fault {}

/// The first two queens on one line, in the order of their rows. `line` numbers the lines of one
/// direction, and `is_taken` is room for a flag for each.
fn find_pair(
    queens: &[Coordinates],
    is_taken: &mut [bool],
    line: impl Fn(usize, usize) -> usize,
) -> Option<[Coordinates; 2]> {
    let line_of = |&(row, column): &Coordinates| line(row as usize, column as usize);
    is_taken.fill(false);
    let second =
        queens.iter().find(|queen| std::mem::replace(&mut is_taken[line_of(queen)], true))?;
    let first = queens.iter().find(|queen| line_of(queen) == line_of(second))?;
    Some([*first.min(second), *first.max(second)])
}

/// Whether no two queens share a line, on a board of up to 32 rows. There the lines of a direction
/// fit in one word, which makes a long listing much quicker to check.
fn are_lines_distinct(queens: &[Coordinates]) -> bool {
    let (mut rows, mut columns, mut rising, mut falling) = (0u64, 0u64, 0u64, 0u64);
    for &(row, column) in queens {
        rows |= 1 << row;
        columns |= 1 << column;
        rising |= 1 << (row + column);
        falling |= 1 << (32 + row - column);
    }
    [rows, columns, rising, falling].iter().all(|lines| lines.count_ones() as usize == queens.len())
}

fn find_attack(size: usize, queens: &[Coordinates]) -> Option<[Coordinates; 2]> {
    if size <= 32 && are_lines_distinct(queens) {
        return None;
    }
    let is_taken = &mut vec![false; 2 * size];
    find_pair(queens, is_taken, |row, _| row)
        .or_else(|| find_pair(queens, is_taken, |_, column| column))
        .or_else(|| find_pair(queens, is_taken, |row, column| row + column))
        .or_else(|| find_pair(queens, is_taken, |row, column| size + row - column))
}

/// Tests whether some queens, each a row and a column, are a solution on a board of this size.
///
/// ```
/// assert_eq!(queens::check(4, &[(0, 1), (1, 3), (2, 0), (3, 2)]), Ok(()));
/// assert_eq!(queens::check(4, &[(0, 1), (1, 3)]), Err(queens::Fault::EmptyRow(2)));
/// ```
///
/// # Errors
/// One reason why they are none.
pub fn check(size: usize, queens: &[(u32, u32)]) -> Result<(), Fault> {
    if let Some(&(row, column)) = queens.iter().find(|(r, c)| *r.max(c) as usize >= size) {
        return Err(Fault::OffTheBoard(row, column));
    }
    // The work must not grow with a huge size. A board with far more rows than queens has an empty
    // row near its top, so only those rows are looked at.
    let rows = size.min(2 * queens.len() + 64);
    if rows == size
        && let Some(pair) = find_attack(size, queens)
    {
        return Err(Fault::Attack(pair));
    }
    if queens.len() == size {
        return Ok(());
    }
    let mut has_queen = vec![false; rows];
    for &(row, _) in queens.iter().filter(|(row, _)| (*row as usize) < rows) {
        has_queen[row as usize] = true;
    }
    Err(Fault::EmptyRow(has_queen.iter().take_while(|&&has| has).count() as u32))
}

#[test]
fn accepts_as_many_placements_as_the_oeis_counts() {
    for (n, expected) in [(1u32, 1), (2, 0), (3, 0), (4, 2), (5, 10), (6, 4)] {
        let placement = |code: u32| Vec::from_iter((0..n).map(|row| (row, code / n.pow(row) % n)));
        let placements = || (0..n.pow(n)).map(placement);
        assert_eq!(placements().filter(|it| check(n as usize, it).is_ok()).count(), expected);
    }
}

#[test]
fn queens_in_two_corners_attack_each_other_on_boards_either_side_of_size_32() {
    for last in 29..35 {
        let size = last as usize + 1;
        for pair in [[(0, 0), (last, last)], [(0, last), (last, 0)], [(last, 0), (last, last)]] {
            assert_eq!(check(size, &pair), Err(Fault::Attack(pair)));
        }
        assert_eq!(check(size, &[(0, last), (last, 1)]), Err(Fault::EmptyRow(1)));
    }
}
