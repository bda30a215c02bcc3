//! The second step: joins the lines of a board that has one row, square or column on each.
//!
//! Such a board ends at a line of another kind. A grid also ends once it is as high as it is wide. A
//! list also ends once it has `--size` entries, or at a gap once it has an entry for each row.

use super::cells::is_digits;
use super::columns::{self, Columns, DIGITS, ListForm};
use super::grid::{self, EMPTY_CELL, Grid, MAX_SIDE, Row};
use super::item::{Item, Kind, Reading, Sink, Written, refuse, too_many_queens};
use super::rules::{MAX_QUEENS, Rules};
use super::scan::scan;
use super::squares::WrittenSquare;
use super::text::name_of;
use crate::failure::Outcome;
use crate::notation::input::Input;

/// Fewer numbers than this, each on a line, are a size or a total.
const FEWEST_COLUMNS: usize = 3;

/// Hands `sink` the items of a file. None is a row, a single square, a blank line or an end.
pub fn read_items(input: &mut Input, rules: &Rules, sink: Sink) -> Outcome {
    let (open, first) = (Open::Nothing, FirstLine::default());
    let next_step = NextStep { sink, ruler_width: None, counting_up: None };
    let mut joiner = Joiner { rules, next_step, open, first, latest_line: 0 };
    let outcome = scan(input, rules, &mut |item| joiner.take(item)).and_then(|()| joiner.finish());
    outcome.map_err(|stop| stop.in_file(&input.name))
}

/// The board that the next line may add to.
enum Open {
    Nothing,
    /// Until one row is sure to be a row, they may all be decoration such as `----`.
    Rows {
        rows: Vec<Row>,
        unsure: usize,
    },
    Squares(Vec<WrittenSquare>),
    /// The columns, and the first few as their lines have them.
    Entries(Columns, Vec<(usize, String)>),
}

#[derive(Default)]
struct FirstLine {
    line: usize,
    text: String,
    label: String,
}

/// Hands items on, but for rulers: lines that count up right above or below a grid.
struct NextStep<'s> {
    sink: Sink<'s>,
    /// The width of the latest item, if it was a grid.
    ruler_width: Option<usize>,
    /// A list that counts up, and its line. The next item shows whether it is a ruler.
    counting_up: Option<(Columns, usize)>,
}

impl NextStep<'_> {
    fn take(&mut self, item: Item) -> Reading {
        let width = match &item.kind {
            Kind::Board(Written::Grid(Grid(rows))) => Some(rows[0].len()),
            _ => None,
        };
        self.counting_up.take_if(|(list, _)| Some(list.numbers().count()) == width);
        self.release()?;
        let width_above = std::mem::replace(&mut self.ruler_width, width);
        match item.kind {
            Kind::Board(Written::Columns(list)) if item.label.is_empty() && list.counts_up() => {
                if Some(list.numbers().count()) != width_above {
                    self.counting_up = Some((list, item.line));
                }
                Ok(())
            }
            _ => (self.sink)(item),
        }
    }

    /// Whether a line of dots is as wide as the grid right above it, and so is a row too many.
    fn follows_grid_like(&self, row: &Row) -> bool {
        row[0] == '.' && self.ruler_width == Some(row.len())
    }

    fn release(&mut self) -> Reading {
        let Some((list, line)) = self.counting_up.take() else { return Ok(()) };
        (self.sink)(Item { line, text: "", label: "", kind: Kind::Board(Written::Columns(list)) })
    }
}

struct Joiner<'r, 's> {
    rules: &'r Rules,
    next_step: NextStep<'s>,
    open: Open,
    first: FirstLine,
    /// The line of the open list's latest entry.
    latest_line: usize,
}

impl Joiner<'_, '_> {
    fn take(&mut self, item: Item) -> Reading {
        let Item { line, text, label, kind } = item;
        let here = Item { line, text, label, kind: Kind::End };
        match kind {
            Kind::Blank => Ok(()),
            Kind::Remark => self.next_step.take(Item { kind, ..here }),
            Kind::Row(row) => self.add_row(row, &here),
            Kind::Square(square) => self.add_square(square, &here),
            Kind::Entry(entry) if label.is_empty() => self.add_entry(entry, &here),
            Kind::End => self.close(),
            Kind::Board(written) if written.length() > MAX_QUEENS => too_many_queens(line),
            kind => {
                self.close()?;
                self.next_step.take(Item { kind, ..here })
            }
        }
    }

    fn finish(&mut self) -> Reading {
        self.close()?;
        self.next_step.release()
    }

    fn start(&mut self, open: Open, item: &Item) -> Reading {
        self.close()?;
        (self.open, self.first.line) = (open, item.line);
        item.text.clone_into(&mut self.first.text);
        item.label.clone_into(&mut self.first.label);
        Ok(())
    }

    fn add_row(&mut self, row: Row, item: &Item) -> Reading {
        if row.len() > MAX_SIDE {
            return refuse(item.line, format!("a grid may be at most {MAX_SIDE} squares wide"));
        }
        let is_sure = !grid::may_be_decoration(&row, item.text, self.rules);
        match &self.open {
            Open::Rows { rows, unsure } if rows[0].len() != row.len() && *unsure == rows.len() => {
                self.open = Open::Nothing;
            }
            Open::Rows { rows, .. } if rows[0].len() != row.len() && !is_sure => return Ok(()),
            _ => {}
        }
        if !matches!(self.open, Open::Rows { .. }) {
            self.start(Open::Rows { rows: Vec::new(), unsure: 0 }, item)?;
        }
        let Open::Rows { rows, unsure } = &mut self.open else { return Ok(()) };
        *unsure += usize::from(!is_sure && *unsure == rows.len());
        rows.push(row);
        // A puzzle has one board, so there a row too many must not be taken for decoration.
        let is_decorated = *unsure < rows.len() && rows[0][0] != '.';
        let counted = if is_decorated { rows.len() - *unsure } else { rows.len() };
        let is_whole = counted == rows[0].len() && !self.rules.is_puzzle;
        if is_whole {
            rows.drain(..rows.len() - counted);
        }
        if is_whole || rows.len() > MAX_SIDE { self.close() } else { Ok(()) }
    }

    fn add_square(&mut self, square: WrittenSquare, item: &Item) -> Reading {
        let continues = matches!(self.open, Open::Squares(_))
            && !self.rules.is_puzzle
            && !self.ends_at_gap(item.line)
            && name_of(item.label) == name_of(&self.first.label);
        if !continues {
            self.start(Open::Squares(Vec::new()), item)?;
        }
        let Open::Squares(squares) = &mut self.open else { return Ok(()) };
        squares.push(square);
        let length = squares.len();
        self.close_if_full(length, item.line)
    }

    fn add_entry(&mut self, entry: &str, item: &Item) -> Reading {
        let is_in_list =
            matches!(&self.open, Open::Entries(list, _) if list.entries.len() >= FEWEST_COLUMNS);
        if is_digits(entry) && entry.len() >= *DIGITS.start() && !is_in_list {
            if let Some(row) = grid::parse_row(entry, self.rules) {
                return self.add_row(row, item);
            }
            self.close()?;
            return self.next_step.take(Item { kind: Kind::Entry(entry), ..*item });
        }
        if !matches!(self.open, Open::Entries(..)) || self.ends_at_gap(item.line) {
            let list = Columns { entries: Vec::new(), form: ListForm::Lines };
            self.start(Open::Entries(list, Vec::new()), item)?;
        }
        let Open::Entries(list, first_lines) = &mut self.open else { return Ok(()) };
        list.entries.push(columns::entry(entry).flatten());
        if first_lines.len() < FEWEST_COLUMNS {
            first_lines.push((item.line, entry.into()));
        }
        let length = list.entries.len();
        self.close_if_full(length, item.line)
    }

    fn close_if_full(&mut self, length: usize, line: usize) -> Reading {
        self.latest_line = line;
        match length > MAX_QUEENS {
            true => too_many_queens(line),
            false if Some(length) == self.rules.size && !self.rules.is_puzzle => self.close(),
            false => Ok(()),
        }
    }

    /// Whether the open list has an entry for each row, and this line is further below its last one
    /// than they are from each other.
    fn ends_at_gap(&self, line: usize) -> bool {
        let is_gap = |length: usize| {
            length >= FEWEST_COLUMNS
                && line.saturating_sub(self.latest_line) * (length - 1)
                    > self.latest_line.saturating_sub(self.first.line)
        };
        let has_every_row = match &self.open {
            Open::Squares(squares) => {
                is_gap(squares.len())
                    && squares.iter().all(|it| it.row.max(it.column) as usize <= squares.len())
            }
            Open::Entries(list, _) => {
                is_gap(list.entries.len())
                    && list.numbers().all(|it| it as usize <= list.entries.len())
            }
            _ => false,
        };
        has_every_row && self.rules.size.is_none()
    }

    fn close(&mut self) -> Reading {
        let FirstLine { line, text, label } = &self.first;
        let kind = match std::mem::replace(&mut self.open, Open::Nothing) {
            Open::Nothing => return Ok(()),
            Open::Rows { rows, unsure } => match &rows[..] {
                // One line of 0 and 1 is no matrix.
                [_] if is_digits(text.trim()) => Kind::Entry(text.trim()),
                [row]
                    if row.iter().any(char::is_ascii_digit)
                        && row.iter().all(|c| "01- ".contains(*c)) =>
                {
                    Kind::Board(Written::Columns(Columns::of_digits(row.iter().copied())))
                }
                _ if unsure == rows.len()
                    && rows.len() < rows[0].len()
                    && !self.next_step.follows_grid_like(&rows[0]) =>
                {
                    return Ok(());
                }
                _ if rows.iter().flatten().all(|&symbol| symbol == EMPTY_CELL) => return Ok(()),
                _ => Kind::Board(Written::Grid(Grid::new(rows))),
            },
            Open::Squares(squares) => Kind::Board(Written::Squares(squares)),
            Open::Entries(list, first_lines) if list.entries.len() < FEWEST_COLUMNS => {
                return first_lines.iter().try_for_each(|(line, text)| {
                    self.next_step.take(Item {
                        line: *line,
                        text,
                        label: "",
                        kind: Kind::Entry(text),
                    })
                });
            }
            Open::Entries(list, _) => Kind::Board(Written::Columns(list)),
        };
        self.next_step.take(Item { line: *line, text, label, kind })
    }
}
