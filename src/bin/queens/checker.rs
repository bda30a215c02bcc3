//! Whether some queens are a solution. It shares nothing with the engines, and takes linear time.

/// A row and a column, from 0, counted from the top left.
pub type Square = (u32, u32);

/// The four lines through a square, along which a queen attacks.
#[derive(Clone, Copy)]
enum Direction {
    Row,
    Column,
    Rising,
    Falling,
}

impl Direction {
    /// Which of the lines in this direction the square is on. There are fewer than `2 * size`.
    fn line_through(self, (row, column): Square, size: usize) -> usize {
        let (row, column) = (row as usize, column as usize);
        match self {
            Direction::Row => row,
            Direction::Column => column,
            Direction::Rising => row + column,
            Direction::Falling => size + row - column,
        }
    }

    /// The first two queens on one line in this direction, in the order of their rows.
    /// `is_taken` is room for a flag for each line.
    fn find_pair(
        self,
        size: usize,
        queens: &[Square],
        is_taken: &mut [bool],
    ) -> Option<[Square; 2]> {
        let line = |queen: &Square| self.line_through(*queen, size);
        is_taken.fill(false);
        let second =
            queens.iter().find(|queen| std::mem::replace(&mut is_taken[line(queen)], true))?;
        let first = queens.iter().find(|queen| line(queen) == line(second))?;
        Some([*first.min(second), *first.max(second)])
    }
}

fn find_attack(size: usize, queens: &[Square]) -> Option<(Direction, [Square; 2])> {
    let mut is_taken = vec![false; 2 * size];
    [Direction::Row, Direction::Column, Direction::Rising, Direction::Falling]
        .into_iter()
        .find_map(|direction| Some((direction, direction.find_pair(size, queens, &mut is_taken)?)))
}

/// Names two queens that attack each other. Every square must be on the board.
pub fn find_clash(size: usize, queens: &[Square]) -> Option<String> {
    let (direction, pair) = find_attack(size, queens)?;
    let [(upper, left), (lower, right)] = pair.map(|(row, column)| (row + 1, column + 1));
    Some(match direction {
        Direction::Row if left == right => {
            format!("two queens stand on row {upper}, column {left}")
        }
        Direction::Row => format!("columns {left} and {right} share a row (row {upper})"),
        Direction::Column => format!("rows {upper} and {lower} share a column (column {left})"),
        Direction::Rising | Direction::Falling => {
            format!("rows {upper} and {lower} share a diagonal (columns {left} and {right})")
        }
    })
}

/// Why the queens are no solution, if they are none.
pub fn find_fault(size: usize, queens: &[Square]) -> Option<String> {
    // One far square can make the board huge, and the work must not grow with that. A board with far
    // more rows than queens has an empty row near its top, so only those rows are looked at.
    let rows = size.min(2 * queens.len() + 64);
    let clash = if rows == size { find_clash(size, queens) } else { None };
    if clash.is_some() || queens.len() == size {
        return clash;
    }
    let mut has_queen = vec![false; rows];
    for &(row, _) in queens.iter().filter(|(row, _)| (*row as usize) < rows) {
        has_queen[row as usize] = true;
    }
    let row = has_queen.iter().position(|has| !has)? + 1;
    Some(format!("row {row} has no queen; the board has {} of {size}", queens.len()))
}

#[test]
fn accepts_as_many_placements_as_the_oeis_counts() {
    for (n, expected) in [(1u32, 1), (2, 0), (3, 0), (4, 2), (5, 10), (6, 4)] {
        let placement = |code: u32| Vec::from_iter((0..n).map(|row| (row, code / n.pow(row) % n)));
        let placements = || (0..n.pow(n)).map(placement);
        assert_eq!(
            placements().filter(|it| find_fault(n as usize, it).is_none()).count(),
            expected
        );
    }
}
