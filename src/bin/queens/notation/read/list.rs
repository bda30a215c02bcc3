//! Boards that are written as lists: of columns, of squares, or of FEN's ranks.

use crate::checker::find_fault;
use crate::notation::drawing::{Drawing, Found, MAX_QUEENS, Rules};
use crate::notation::squares::Named;

pub const SIDE_BY_SIDE: &str = "these look like boards side by side; put each below the other";
const ZERO_IS_FIRST: &str = "counted from 0, since one number is 0; --base 1 says otherwise";
const ONE_IS_FIRST: &str = "counted rows and columns from 1; --base 0 says otherwise";
const ZERO_IS_NONE: &str = "took 0 for a row without a queen, counting from 1; see --base";
const HEADER: &str = "the first pair could be the size and a count, as above a list of holes; \
    draw blocked squares as # in a grid, or else move or remove that pair";

pub fn too_many_queens() -> Found {
    Found::Doubt(format!("a board may have at most {MAX_QUEENS} queens and rows"))
}

/// The column of each row's queen. In a board to complete, one below the first column means none.
pub fn of_columns(columns: &[i32], rules: &Rules) -> Found {
    let (size, count) = (columns.len(), |value| columns.iter().filter(|&&c| c == value).count());
    if size > MAX_QUEENS {
        return too_many_queens();
    } else if columns.iter().filter(|&&column| column < -1).count() > 1 {
        return Found::Doubt("this looks like a SAT model; write each row's column".into());
    }
    let (base, assumed) = match (rules.base, count(0), count(-1), count(size as i32)) {
        (Some(base), ..) => (base, None),
        (_, zeros, ..) if !rules.partial => (i32::from(zeros == 0), None),
        (_, 0, 1.., 0) => return Found::Doubt("say with --base where columns count from".into()),
        (_, 0, ..) => (1, None),
        (_, 1, _, 0) | (_, _, 1.., 0) => (0, Some(ZERO_IS_FIRST)),
        _ => (1, Some(ZERO_IS_NONE)),
    };
    let (mut queens, last) = (Vec::with_capacity(size), size as i32 - 1 + base);
    for (row, &column) in (0..).zip(columns) {
        if (base..=last).contains(&column) {
            queens.push((row, (column - base) as u32));
        } else if base == 0 && column == last + 1 && rules.base.is_none() {
            return Found::Invalid(format!("the list cannot have both 0 and {size}"));
        } else if !rules.partial || !(-1..base).contains(&column) {
            let (row, limits) = (row + 1, format!("{size} rows have columns {base} to {last}"));
            return Found::Invalid(format!("row {row} has its queen off the board: {limits}"));
        }
    }
    let width = queens.iter().map(|&(_, column)| column as usize + 1).max().unwrap_or(0);
    let has_room = width > 3 && queens.len() >= 2 * width && !rules.partial;
    if has_room && find_fault(width, &queens[..width]).is_none() {
        return Found::Doubt(SIDE_BY_SIDE.into());
    }
    Found::Board(Drawing { size, queens, assumed, blocked: Vec::new() })
}

pub fn of_digits(digits: impl Iterator<Item = char>, rules: &Rules) -> Found {
    of_columns(&Vec::from_iter(digits.map(|digit| digit as i32 - '0' as i32)), rules)
}

/// Pairs count from 0 if one number is 0. Unless it is given, the size is the least that fits.
pub fn of_squares(squares: &[Named], rules: &Rules) -> Found {
    let has = |number| squares.iter().any(|it| !it.is_chess && it.numbers.contains(&number));
    let base = rules.base.unwrap_or(i32::from(!has(0)));
    let shift = |it: &Named| usize::from(!it.is_chess && base == 0);
    let reach = |it: &Named| it.numbers.map(|number| number.max(0) as usize + shift(it));
    let size = rules.size.unwrap_or_else(|| squares.iter().flat_map(reach).fold(0, usize::max));
    let (count, Named { numbers: first @ [n, k], is_chess }) = (squares.len(), squares[0]);
    let counts_the_rest = !is_chess && (1..3).contains(&(count as i64 - i64::from(k)));
    if count.max(size) > MAX_QUEENS {
        return too_many_queens();
    } else if rules.size.is_none() && count == 1 && !is_chess && n.max(k) < 3 {
        return of_columns(&first, rules);
    } else if rules.size.is_none() && count < size && (rules.partial || count == 1 && !is_chess) {
        return Found::Doubt("too few squares to tell the size; give N with --board".into());
    } else if rules.size == Some(n as usize) && counts_the_rest {
        return Found::Doubt(HEADER.into());
    }
    let queens: Vec<_> = squares.iter().map_while(|square| square.on_board(size, base)).collect();
    if queens.len() < count {
        let board = format!("a board of size {size}, if pairs count from {base}; see --base");
        return Found::Invalid(format!("queen {} of the list is off {board}", queens.len() + 1));
    }
    let is_open =
        rules.base.is_none() && !has(size as i32) && squares.iter().any(|it| !it.is_chess);
    let assumed = is_open.then_some(if base == 0 { ZERO_IS_FIRST } else { ONE_IS_FIRST });
    Found::Board(Drawing { size, queens, assumed, blocked: Vec::new() })
}

/// Ranks such as `1Q2/3Q/Q3/2Q1`. Without a queen, a misfit is more likely a date.
pub fn of_ranks(ranks: &str) -> Option<Found> {
    let (size, mut queens) = (ranks.split('/').count(), Vec::new());
    if size.max(ranks.matches(['Q', 'q']).count()) > MAX_QUEENS {
        return Some(too_many_queens());
    }
    for (row, rank) in (0..).zip(ranks.split('/')) {
        let gap = |text: &str| if text.is_empty() { 0 } else { text.parse().unwrap_or(u32::MAX) };
        let width = rank.split(['Q', 'q']).map(gap).reduce(|column, gap| {
            queens.push((row, column));
            column.saturating_add(gap).saturating_add(1)
        })?;
        if width as usize != size {
            let flaw = format!("row {} has {width} squares, but there are {size} rows", row + 1);
            return ranks.contains(['Q', 'q']).then_some(Found::Invalid(flaw));
        }
    }
    Some(Found::Board(Drawing { size, queens, ..Drawing::default() }))
}
