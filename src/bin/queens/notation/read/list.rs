//! Boards that are written as lists: of columns, of pairs, or of squares.

use super::super::MAX_QUEENS;
use super::super::squares::Named;
use super::Drawing;
use super::item::Number;

/// The column of each row's queen. They count from 0 if one of them is 0, and otherwise from 1.
pub(super) fn of_columns(line: usize, columns: &[i64]) -> Drawing {
    let size = columns.len();
    let first = i64::from(!columns.contains(&0));
    let last = size as i64 - 1 + first;
    if let Some(row) = columns.iter().position(|column| !(first..=last).contains(column)) {
        let flaw = if columns[row] == size as i64 {
            format!("the list has both 0 and {size}, so it counts neither from 0 nor from 1")
        } else {
            format!(
                "row {} has its queen off the board: {size} rows have columns {first} to {last}",
                row + 1
            )
        };
        return Drawing::flawed(line, flaw);
    }
    let queens = (0..).zip(columns.iter().map(|column| (column - first) as u32)).collect();
    Drawing { line, size, queens, ..Drawing::default() }
}

/// Whether the numbers count up one by one from 0 or 1.
pub(super) fn is_heading(numbers: &[i64]) -> bool {
    matches!(numbers, [first @ (0 | 1), ..] if numbers.iter().copied().eq(*first..*first + numbers.len() as i64))
}

/// Numbers that each stood alone, with their lines.
pub(super) fn of_singles(
    numbers: &[(usize, Number)],
    boards: &mut Vec<Drawing>,
) -> Result<(), String> {
    let values: Vec<i64> = numbers.iter().map(|(_, number)| number.value).collect();
    // A column of numbers has a short one, and is not just the board of size 1 over and over.
    if numbers.iter().any(|(_, number)| number.digits <= 1)
        && values.iter().any(|&value| !(0..=1).contains(&value))
    {
        boards.push(of_columns(numbers[0].0, &values));
        return Ok(());
    }
    for &(line, Number { value, digits }) in numbers {
        if digits > 10 {
            return Err(format!(
                "the {digits} digits of line {line} could be columns of one digit or two; put spaces between them"
            ));
        }
        let columns: Vec<i64> =
            (0..digits as u32).rev().map(|place| value / 10i64.pow(place) % 10).collect();
        boards.push(of_columns(line, &columns));
    }
    Ok(())
}

/// Rows and columns, from 0 if any is 0. A lone pair is the columns of a board of size 2.
pub(super) fn of_pairs(line: usize, pairs: &[[i64; 2]], size: Option<usize>) -> Drawing {
    if let ([pair], None | Some(2)) = (pairs, size) {
        return of_columns(line, pair);
    }
    if let [top @ [0 | 1, 0 | 1], bottom @ [0 | 1, 0 | 1]] = pairs
        && size.is_none_or(|size| size == 2)
    {
        // No two queens fit on those squares, so this is a matrix of size 2.
        let cells = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().zip(top.iter().chain(bottom));
        let queens = cells.filter_map(|(square, &cell)| (cell == 1).then_some(square)).collect();
        return Drawing { line, size: 2, queens, ..Drawing::default() };
    }
    let shift = i64::from(pairs.as_flattened().contains(&0));
    let from_one = |number: i64| u32::try_from(number.saturating_add(shift)).unwrap_or(0);
    let squares: Vec<Named> = pairs
        .iter()
        .map(|&[row, column]| Named::RowColumn { row: from_one(row), column: from_one(column) })
        .collect();
    of_squares(line, &squares, size)
}

pub(super) fn of_squares(line: usize, squares: &[Named], given_size: Option<usize>) -> Drawing {
    let extent = squares.iter().map(|square| square.extent() as usize).max().unwrap_or(0);
    let size = given_size.unwrap_or(extent.min(MAX_QUEENS));
    let mut queens = Vec::new();
    for square in squares {
        let Some(queen) = square.on_board(size) else {
            let flaw =
                format!("queen {} of the list is off a board of size {size}", queens.len() + 1);
            return Drawing::flawed(line, flaw);
        };
        queens.push(queen);
    }
    Drawing { line, size, size_is_guessed: given_size.is_none(), queens, ..Drawing::default() }
}
