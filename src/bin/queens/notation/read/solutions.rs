//! The last step for `check`: makes a drawing of each board that a program printed.

use super::cells::{is_digits, pieces};
use super::columns::Columns;
use super::item::{Item, Kind, Reading, Written, refuse};
use super::join::read_items;
use super::rules::{Drawing, MAX_QUEENS, Rules};
use super::squares::{Form, WrittenSquare};
use super::surroundings::{Surroundings, refuse_text};
use crate::failure::Outcome;
use crate::human::visible;
use crate::notation::input::Input;

const MAX_QUOTED_CHARACTERS: usize = 200;

/// One board of the file.
pub struct Found<'a> {
    pub line: usize,
    /// The board, or why it is none, such as a queen that is off the board.
    pub reading: &'a Result<Drawing, String>,
    written: &'a Written,
    text: &'a str,
}

impl Found<'_> {
    /// The board as it was read, so that a user sees at once if it was taken for something else.
    pub fn quote(&self) -> String {
        let words: Box<dyn Iterator<Item = String>> = match self.written {
            Written::Columns(list) => Box::new(list.words()),
            Written::Squares(squares) => Box::new(squares.iter().map(WrittenSquare::word)),
            Written::Grid(grid) => Box::new(grid.words()),
            Written::Fen(_) => Box::new(pieces(self.text).map(String::from)),
        };
        let whole = words.take(MAX_QUOTED_CHARACTERS).collect::<Vec<_>>().join(" ");
        let start: String = whole.chars().take(MAX_QUOTED_CHARACTERS).collect();
        visible(&start) + if start.len() < whole.len() { " ..." } else { "" }
    }
}

type VisitBoard<'v> = &'v mut dyn FnMut(Found) -> Outcome;

/// Gives each board to `visit` as soon as it is read.
pub fn read_solutions(mut input: Input, rules: &Rules, visit: VisitBoard) -> Outcome<Surroundings> {
    let mut listing = Listing { rules: *rules, base: rules.base, ..Listing::default() };
    read_items(&mut input, rules, &mut |item| listing.take(item, visit))?;
    let settled = listing.settle_first_number(true, visit);
    let settled = settled.and_then(|()| listing.surroundings.require_no_lost_column(None));
    settled.map_err(|stop| stop.in_file(&input.name))?;
    // `[]` alone is the one solution of size 0. For any other size it is a listing of no boards.
    if let (0, Some(line), None | Some(0)) =
        (listing.surroundings.boards(), listing.empty_list, rules.size)
    {
        let written = Written::Columns(Columns::default());
        visit(Found { line, reading: &Ok(Drawing::default()), written: &written, text: "" })?;
    }
    Ok(listing.surroundings)
}

struct FirstNumber {
    line: usize,
    text: String,
    label: String,
    digits: String,
}

#[derive(Default)]
struct Listing {
    rules: Rules,
    surroundings: Surroundings,
    /// The number of the first column, from `--base` or the first board that shows it.
    base: Option<u32>,
    stated_size: Option<usize>,
    has_heading: bool,
    /// The line of the first `[]`.
    empty_list: Option<usize>,
    /// A number at the top that could be a board. It is one unless a board in another
    /// notation follows.
    first_number: Option<FirstNumber>,
}

impl Listing {
    fn take(&mut self, item: Item, visit: VisitBoard) -> Reading {
        match (&self.first_number, &item.kind) {
            (Some(_), Kind::Board(_)) => self.settle_first_number(false, visit)?,
            (Some(first), Kind::Entry(digits))
                if digits.len() == first.digits.len() || item.label.is_empty() =>
            {
                self.settle_first_number(first.digits != "1", visit)?;
            }
            _ => {}
        }
        let Listing { rules, surroundings, .. } = self;
        let size = rules.size.or(self.stated_size).or(surroundings.latest_size());
        let has_boards = surroundings.boards() > 0;
        let may_be_total = |digits: &str| match size {
            _ if has_boards || self.first_number.is_some() => false,
            None | Some(1) if digits == "1" => item.label.is_empty(),
            Some(_) if item.label.is_empty() => false,
            _ => surroundings.is_board(digits, item.label, size),
        };
        match &item.kind {
            Kind::Board(written) if written.length() > 0 => self.take_board(written, &item, visit),
            Kind::Board(_) if has_boards && item.label.is_empty() => {
                refuse_text(item.line, "this list is empty")
            }
            Kind::Board(_) => {
                self.empty_list.get_or_insert(item.line);
                surroundings.add_text(&item, rules)
            }
            Kind::Entry(digits) if may_be_total(digits) => {
                let [text, label, digits] = [item.text, item.label, digits].map(String::from);
                self.first_number = Some(FirstNumber { line: item.line, text, label, digits });
                Ok(())
            }
            Kind::Entry(digits) if surroundings.is_board(digits, item.label, size) => {
                self.take_board(&Written::Columns(Columns::of_digits(digits.chars())), &item, visit)
            }
            Kind::Entry(digits) if item.label.is_empty() && is_digits(digits) => {
                surroundings.add_number(item.line, digits)
            }
            // A time such as `2.0`, or a dash.
            Kind::Entry(_) if item.label.is_empty() => Ok(()),
            &Kind::Size(size) => {
                self.stated_size = Some(size);
                Ok(())
            }
            Kind::Heading if has_boards && !self.has_heading => {
                refuse_text(item.line, "this heading stands below boards")
            }
            Kind::Heading => {
                self.has_heading = true;
                Ok(())
            }
            Kind::Label => surroundings.add_label(&item, rules),
            _ => surroundings.add_text(&item, rules),
        }
    }

    fn settle_first_number(&mut self, is_board: bool, visit: VisitBoard) -> Reading {
        let Some(FirstNumber { line, text, label, digits }) = self.first_number.take() else {
            return Ok(());
        };
        let item = Item { line, text: &text, label: &label, kind: Kind::Entry(&digits) };
        if is_board {
            self.take_board(&Written::Columns(Columns::of_digits(digits.chars())), &item, visit)
        } else if label.is_empty() {
            self.surroundings.add_number(line, &digits)
        } else {
            self.surroundings.add_text(&item, &self.rules)
        }
    }

    fn take_board(&mut self, written: &Written, item: &Item, visit: VisitBoard) -> Reading {
        let mut reading = match written {
            Written::Columns(list) => self.read_columns(list),
            Written::Squares(squares) => self.read_squares(squares),
            Written::Grid(grid) => {
                grid.drawing(&grid.meanings(&self.rules).or_else(|cause| refuse(item.line, cause))?)
            }
            Written::Fen(fen) => fen.drawing(),
        };
        if let Ok(Drawing { size, .. }) = reading
            && let Err(fault) = self.require_size(size)
        {
            reading = Err(fault);
        }
        self.surroundings.add_board(written, item)?;
        Ok(visit(Found { line: item.line, reading: &reading, written, text: item.text })?)
    }

    fn require_size(&self, size: usize) -> Result<(), String> {
        match (self.stated_size, self.surroundings.latest_size()) {
            (Some(stated), _) if stated != size => {
                Err(format!("the board has size {size}, but the file says {stated}"))
            }
            // Any stray `Q` or `1 1` is a solution of size 1.
            (None, Some(above)) if above == 1 || size == 1 => {
                Err("a board of size 1 must be alone in its file, or under a line `n = 1`".into())
            }
            _ => Ok(()),
        }
    }

    /// The first board that has a 0, or has its size as a number, fixes the base for the file.
    fn base_for(&mut self, mut numbers: impl Iterator<Item = u32> + Clone, size: usize) -> u32 {
        if self.base.is_none() && numbers.clone().any(|number| number == 0) {
            self.base = Some(0);
        } else if self.base.is_none() && numbers.any(|number| number as usize == size) {
            self.base = Some(1);
        }
        self.base.unwrap_or(1)
    }

    fn read_columns(&mut self, list: &Columns) -> Result<Drawing, String> {
        let size = list.entries.len();
        let queens = list.squares(self.base_for(list.numbers(), size))?;
        Ok(Drawing { size, queens, blocked: Vec::new() })
    }

    /// The board is the smallest that holds them.
    fn read_squares(&mut self, squares: &[WrittenSquare]) -> Result<Drawing, String> {
        let (rows, columns) = (squares.iter().map(|it| it.row), squares.iter().map(|it| it.column));
        let [row_base, column_base] = match squares[0].form {
            Form::Chess => [1, 1],
            Form::Indexed => {
                let row_base = u32::from(rows.clone().all(|row| row > 0));
                [row_base, self.base_for(columns, squares.len())]
            }
            _ => [self.base_for(rows.chain(columns), squares.len()); 2],
        };
        let last_index = |it: &WrittenSquare| {
            it.row.saturating_sub(row_base).max(it.column.saturating_sub(column_base))
        };
        let size = (squares.iter().map(last_index).max().unwrap_or(0) as usize + 1).min(MAX_QUEENS);
        let place = |square: &WrittenSquare| {
            let off_board =
                || format!("{} is off the board, which counts from {column_base}", square.word());
            square.on_board(size, [row_base, column_base]).ok_or_else(off_board)
        };
        let queens = squares.iter().map(place).collect::<Result<_, _>>()?;
        Ok(Drawing { size, queens, blocked: Vec::new() })
    }
}
