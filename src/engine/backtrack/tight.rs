//! The search for sparse boards: always fill the row or the column with the fewest open squares.
//!
//! Each queen is taken out of every row that is left, so a forced square is the next move and a
//! dead line is seen at once. Its tree can be a thousandth of that of `search`, but it is plain scalar
//! code, and a node costs some 30 times as much. Solutions come in no order.

use super::rows::Rows;
use crate::bits::set_bits;
use std::ops::ControlFlow;

/// A row that has no queen yet.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OpenRow {
    /// Its number on the board.
    index: u8,
    /// The squares that no queen attacks.
    open: u64,
}

/// The rows of a board. Ties go to the first, so those near the middle, which attack most, lead.
pub(super) fn root(rows: &Rows) -> Vec<OpenRow> {
    let mut root: Vec<OpenRow> =
        (0..).zip(&rows.allowed).map(|(index, &open)| OpenRow { index, open }).collect();
    root.sort_by_key(|row| (2 * usize::from(row.index) + 1).abs_diff(rows.size()));
    root
}

/// The squares of the tightest line, each as a place in `rows` and a column.
#[inline(always)]
pub(super) fn moves(rows: &[OpenRow]) -> impl Iterator<Item = (usize, usize)> {
    // The columns that have more than 0, 1, 2 and 3 open squares.
    let (mut more_than, mut tightest) = ([0u64; 4], u32::MAX);
    for (place, row) in (0..).zip(rows) {
        for count in (1..more_than.len()).rev() {
            more_than[count] |= more_than[count - 1] & row.open;
        }
        more_than[0] |= row.open;
        tightest = tightest.min(row.open.count_ones() << 8 | place);
    }
    // The count is above the place in `tightest`, so that one minimum finds both.
    let (fewest, place) = ((tightest >> 8) as usize, tightest % 64);
    let tighter_columns = (1..more_than.len().min(fewest))
        .map(|count| more_than[count - 1] & !more_than[count])
        .find(|&columns| columns != 0);
    // The line, as a set of rows and a set of columns.
    let (places, columns) = match tighter_columns {
        // The board is full, or a column has no square left.
        _ if rows.is_empty() || (more_than[0].count_ones() as usize) < rows.len() => (0u64, 0),
        Some(columns) => {
            let column = columns.trailing_zeros();
            (rows.iter().rev().fold(0, |all, row| all << 1 | row.open >> column & 1), 1 << column)
        }
        None => (1 << place, u64::MAX),
    };
    set_bits(places).flat_map(move |place| {
        set_bits(rows[place].open & columns).map(move |column| (place, column))
    })
}

/// Makes a move, and writes the other rows to `rest`. False if one has no square left.
#[inline(always)]
pub(super) fn make_move(
    rows: &[OpenRow],
    (place, column): (usize, usize),
    rest: &mut [OpenRow],
) -> bool {
    let (queen, queen_row, mut alive) = (1u64 << column, rows[place].index, true);
    for (i, rest) in rest.iter_mut().enumerate() {
        let OpenRow { index, open } = rows[i + usize::from(i >= place)];
        let distance = index.abs_diff(queen_row);
        *rest = OpenRow { index, open: open & !(queen | queen << distance | queen >> distance) };
        alive &= rest.open != 0;
    }
    alive
}

/// Gives `visit` the column of each row's queen in every solution, until it breaks. `give_up` is
/// asked once at every node.
pub(crate) fn for_each_solution(
    rows: &Rows,
    give_up: impl FnMut() -> bool,
    visit: impl FnMut(&[u8]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let n = rows.size();
    let mut walk = TightWalk { queens: vec![0; n], give_up, visit };
    walk.fill(&root(rows), &mut vec![OpenRow::default(); n * n / 2])
}

struct TightWalk<G, V> {
    queens: Vec<u8>,
    give_up: G,
    visit: V,
}

impl<G: FnMut() -> bool, V: FnMut(&[u8]) -> ControlFlow<()>> TightWalk<G, V> {
    /// Searches below one node. `spare` has room for the rows of every node further down.
    fn fill(&mut self, rows: &[OpenRow], spare: &mut [OpenRow]) -> ControlFlow<()> {
        if (self.give_up)() {
            return ControlFlow::Break(());
        } else if rows.is_empty() {
            return (self.visit)(&self.queens);
        }
        let (rest, spare) = spare.split_at_mut(rows.len() - 1);
        moves(rows).try_for_each(|(place, column)| {
            self.queens[usize::from(rows[place].index)] = column as u8;
            if make_move(rows, (place, column), rest) {
                self.fill(rest, spare)
            } else {
                ControlFlow::Continue(())
            }
        })
    }
}
