//! Joining rows into square boards, and telling them from rules.

use super::list::{SIDE_BY_SIDE, of_digits};
use super::row::{MAX_SIDE, Row, legend};
use crate::notation::drawing::{Drawing, Findings, Found, Rules};
use std::mem::take;

const ONE_IS_A_QUEEN: &str = "took 1 for a queen; --blocked 1 or --blocked 0 says otherwise";

#[derive(Default)]
pub struct Grid {
    rows: Vec<(usize, Row)>,
    /// The first row that cannot be a rule.
    pub model: Option<Row>,
    /// How many rows came before the latest gap, too few to make a board.
    before_gap: usize,
}

impl Grid {
    pub fn add(&mut self, line: usize, row: Row, rules: &Rules, found: &mut Findings) {
        let (width, height) = (row.cells.len(), self.rows.len());
        let above = self.model.as_ref().or(self.rows.last().map(|(_, row)| row));
        let is_gap = row.may_be_rule && (width < 2 || above.is_some_and(|it| !row.is_like(it)));
        let is_new = self.before_gap == height && above.is_some_and(|it| it.cells.len() != width);
        // Boards without gaps between them must not pile up.
        let is_due = height > 2 * MAX_SIDE && height.is_multiple_of(self.rows[0].1.cells.len());
        if width > MAX_SIDE {
            found.push((line, Found::Doubt(format!("a grid is at most {MAX_SIDE} squares wide"))));
        } else if is_gap || is_new || is_due {
            self.settle(!is_gap, rules, found);
        }
        if self.model.is_none() && !row.may_be_rule {
            self.rows.retain(|(_, above)| above.is_like(&row));
            self.model = Some(row.clone());
        }
        self.rows.extend((!is_gap || (width > 1 && self.model.is_none())).then_some((line, row)));
    }

    /// A gap ends a board that is high enough, and the `last` one ends any.
    pub fn settle(&mut self, last: bool, rules: &Rules, found: &mut Findings) {
        let Some(width) = self.rows.first().map(|(_, row)| row.cells.len()) else { return };
        if !last && self.model.is_some() && self.rows.len() < width {
            return self.before_gap = self.rows.len();
        }
        let Grid { mut rows, model, before_gap } = take(self);
        let is_blank =
            rows[0].1.symbols.iter().eq(&[' ']) && !(rules.partial && rows.len() == width);
        let sure = rows.iter().filter(|(_, row)| !row.may_be_rule).count();
        if model.is_none() && (rows.len() < 3 || is_blank) {
            return;
        } else if model.is_some() && !rules.partial && sure.is_multiple_of(width) {
            rows.retain(|(_, row)| !row.may_be_rule);
        }
        let (before, after) = rows.split_at(before_gap.min(rows.len()));
        let is_stack = rows.len().is_multiple_of(width) && width > 1;
        let boards = if is_stack { rows.chunks(width).collect() } else { vec![before, after] };
        found.extend(boards.iter().filter_map(|rows| Some((rows.first()?.0, board(rows, rules)))));
    }
}

fn board(rows: &[(usize, Row)], rules: &Rules) -> Found {
    let (first, size, height) = (&rows[0].1.cells, rows[0].1.cells.len(), rows.len());
    if height == 1 && first.iter().all(char::is_ascii_digit) {
        return of_digits(first.iter().copied(), rules);
    }
    let symbols = rows.iter().flat_map(|(_, row)| row.symbols.iter().copied());
    let [queens, blocked] = match legend(symbols.collect(), rules) {
        Ok(legend) => legend,
        Err(problem) => return Found::Doubt(problem),
    };
    let assumed = (rules.queen.is_none() && queens == ['1']).then_some(ONE_IS_A_QUEEN);
    let mut board = Drawing { size, assumed, ..Drawing::default() };
    for (y, (_, Row { cells, .. })) in (0..).zip(rows) {
        if cells.len() != size {
            let (row, width) = (y + 1, cells.len());
            return Found::Invalid(format!("row {row} has {width} squares, but row 1 has {size}"));
        }
        for (x, cell) in (0..).zip(cells) {
            board.queens.extend(queens.contains(cell).then_some((y, x)));
            board.blocked.extend(blocked.contains(cell).then_some((y, x)));
        }
    }
    let shape = || format!("the grid is not square: it is {size} wide and {height} high");
    match board.queens.len() / height {
        abreast @ 2.. if height > 3 && size >= 4 * abreast => Found::Doubt(SIDE_BY_SIDE.into()),
        _ if queens.is_empty() && !blocked.is_empty() && !rules.partial => {
            Found::Doubt("the grid has no Q; name its queens with --queen CHAR".into())
        }
        _ if height == size => Found::Board(board),
        _ if height.min(size) == 1 => Found::Doubt(shape()),
        _ => Found::Invalid(shape()),
    }
}
