//! Whether some queens are a solution. It shares nothing with the engines, and takes linear time.

/// A row and a column, from 0, counted from the top left.
pub type Square = (u32, u32);

/// Names two queens that attack each other. Every square must be on the board.
pub fn find_clash(size: usize, queens: &[Square]) -> Option<String> {
    let sharing = |line_of: &dyn Fn(usize, usize) -> usize| {
        let line = |&(row, column): &Square| line_of(row as usize, column as usize);
        let mut taken = vec![false; 2 * size];
        let second =
            queens.iter().find(|queen| std::mem::replace(&mut taken[line(queen)], true))?;
        let first = queens.iter().find(|queen| line(queen) == line(second))?;
        Some([*first.min(second), *first.max(second)].map(|(row, column)| (row + 1, column + 1)))
    };
    if let Some([(row, left), (_, right)]) = sharing(&|row, _| row) {
        return Some(if left == right {
            format!("two queens stand on row {row}, column {left}")
        } else {
            format!("columns {left} and {right} share a row (row {row})")
        });
    }
    if let Some([(upper, column), (lower, _)]) = sharing(&|_, column| column) {
        return Some(format!("rows {upper} and {lower} share a column (column {column})"));
    }
    let [(upper, left), (lower, right)] = sharing(&|row, column| row + column)
        .or_else(|| sharing(&|row, column| size + row - column))?;
    Some(format!("rows {upper} and {lower} share a diagonal (columns {left} and {right})"))
}

/// Why the queens are no solution, if they are none.
pub fn find_fault(size: usize, queens: &[Square]) -> Option<String> {
    // The work must not grow with the size alone, which one far square can make huge.
    let rows = size.min(2 * queens.len() + 64);
    let clash = if rows == size { find_clash(size, queens) } else { None };
    clash.or_else(|| {
        let mut has_queen = vec![false; rows];
        for &(row, _) in queens.iter().filter(|(row, _)| (*row as usize) < rows) {
            has_queen[row as usize] = true;
        }
        let row = has_queen.iter().position(|has| !has)? + 1;
        Some(format!("row {row} has no queen; the board has {} of {size}", queens.len()))
    })
}

#[test]
fn accepts_as_many_placements_as_the_oeis_counts() {
    for (n, expected) in [(1u32, 1), (2, 0), (3, 0), (4, 2), (5, 10), (6, 4)] {
        let placement = |code: u32| Vec::from_iter((0..n).map(|row| (row, code / n.pow(row) % n)));
        let valid =
            (0..n.pow(n)).filter(|&code| find_fault(n as usize, &placement(code)).is_none());
        assert_eq!(valid.count(), expected);
    }
}
