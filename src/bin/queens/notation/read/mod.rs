//! Reading boards as people write them.
//!
//! `brackets` cuts the text into items, `item` says what each one is, and this file gathers the
//! items that make one board: the rows of a `grid`, or the parts of a `list`. Only what is plainly
//! a title or a rule is skipped. Anything else that cannot be read is an error, so that a damaged
//! board never passes unseen.

mod brackets;
mod grid;
mod item;
mod list;

use super::MAX_QUEENS;
use super::input::Input;
use super::squares::Named;
use crate::checker::Square;
use crate::failure::Outcome;
use brackets::Splitter;
use grid::{Grids, Row};
use item::{Item, Number};

/// A board as it was read.
#[derive(Debug, Default)]
pub struct Drawing {
    /// Where it starts in the file.
    pub line: usize,
    pub size: usize,
    /// Nothing gave the size, so it is the smallest that holds the queens.
    pub size_is_guessed: bool,
    pub queens: Vec<Square>,
    pub blocked: Vec<Square>,
    /// Why it is no board at all. Then the other fields mean nothing.
    pub flaw: Option<String>,
}

impl Drawing {
    fn flawed(line: usize, flaw: String) -> Self {
        Drawing { line, flaw: Some(flaw), ..Drawing::default() }
    }
}

/// Visits each board in turn. `size` is for notations that do not state one.
pub fn read_boards(
    mut input: Input,
    size: Option<usize>,
    mut visit: impl FnMut(Drawing) -> Outcome,
) -> Outcome {
    let (mut splitter, mut gatherer, mut found) =
        (Splitter::default(), Gatherer { size, ..Gatherer::default() }, false);
    loop {
        let text = input.next_line()?;
        let line = input.line_number();
        let outcome = match &text {
            Some(text) => splitter.split(text, |item| gatherer.read(item, line)),
            None => splitter.finish().and_then(|()| gatherer.finish()),
        };
        found |= !gatherer.ready.is_empty();
        gatherer.ready.drain(..).try_for_each(&mut visit)?;
        outcome.map_err(|problem| input.fault(problem))?;
        if text.is_none() {
            let advice =
                "holds no board; write one as `2 4 1 3`, as `a3 b1 c4 d2`, or as a grid of Q and .";
            return if found { Ok(()) } else { Err(input.file_fault(advice)) };
        }
    }
}

/// The board of `--board`, which must be the only one, and of size `size` if that is given.
pub fn read_one_board(input: Input, size: Option<usize>) -> Outcome<Drawing> {
    let name = input.name().to_owned();
    let mut only = None;
    read_boards(input, size, |board| {
        let problem = match (&board.flaw, size) {
            (Some(flaw), _) => flaw.clone(),
            _ if only.is_some() => "a second board starts here; --board takes one".into(),
            (_, Some(n)) if n != board.size => {
                format!("the board has size {}, not {n}; leave N out", board.size)
            }
            _ if board.size_is_guessed && board.queens.len() < board.size => {
                "squares alone do not tell the size of the board; give N".into()
            }
            _ => {
                only = Some(board);
                return Ok(());
            }
        };
        crate::failure::bad_input(format!("{name}, line {}: {problem}", board.line))
    })?;
    Ok(only.unwrap_or_default())
}

/// Neighbouring items that only mean something together.
#[derive(Default)]
enum Run {
    #[default]
    None,
    /// One number each: the columns of a board, or boards as strings of digits.
    Singles(Vec<(usize, Number)>),
    /// Two numbers each: rows and columns.
    Pairs(usize, Vec<[i64; 2]>),
    Squares(usize, Vec<Named>),
    /// `1 2 3 4`: a grid's heading if a row of that width follows, and otherwise a board.
    Heading(usize, Vec<i64>),
}

#[derive(Default)]
struct Gatherer {
    size: Option<usize>,
    run: Run,
    grids: Grids,
    ready: Vec<Drawing>,
}

impl Gatherer {
    fn read(&mut self, text: &str, line: usize) -> Result<(), String> {
        // In a column of numbers, `100` is one of them and no row of a matrix.
        let in_column = matches!(self.run, Run::Singles(_));
        match item::single(text).filter(|_| in_column) {
            Some(number) => self.add(Item::Single(number), line),
            None => self.add(item::classify(text)?, line),
        }
    }

    fn add(&mut self, item: Item, line: usize) -> Result<(), String> {
        let run_len = match (&mut self.run, &item) {
            (Run::Singles(numbers), Item::Single(number)) => {
                numbers.push((line, *number));
                numbers.len()
            }
            (Run::Pairs(_, pairs), Item::Numbers(pair)) if pair.len() == 2 => {
                pairs.push([pair[0], pair[1]]);
                pairs.len()
            }
            (Run::Squares(_, squares), Item::Squares(one)) if one.len() == 1 => {
                squares.push(one[0]);
                squares.len()
            }
            _ => return self.begin(item, line),
        };
        if run_len > MAX_QUEENS { Err(item::too_many_queens()) } else { Ok(()) }
    }

    fn begin(&mut self, item: Item, line: usize) -> Result<(), String> {
        if let (Run::Heading(_, numbers), Item::Row(row)) = (&self.run, &item)
            && numbers.len() == row.width
            && !row.is_binary()
        {
            self.run = Run::None;
        }
        self.end_run()?;
        match item {
            Item::Row(row) => return self.grids.add(Row { line, ..row }, &mut self.ready),
            Item::Gap => self.grids.pause(&mut self.ready),
            _ => self.grids.finish(&mut self.ready),
        }
        match item {
            Item::Row(_) | Item::Gap => {}
            Item::Single(number) => self.run = Run::Singles(vec![(line, number)]),
            Item::Numbers(pair) if pair.len() == 2 => {
                self.run = Run::Pairs(line, vec![[pair[0], pair[1]]])
            }
            Item::Numbers(numbers) if list::is_heading(&numbers) => {
                self.run = Run::Heading(line, numbers)
            }
            Item::Numbers(numbers) => self.ready.push(list::of_columns(line, &numbers)),
            Item::Squares(one) if one.len() == 1 => self.run = Run::Squares(line, one),
            Item::Squares(squares) => self.ready.push(list::of_squares(line, &squares, self.size)),
            Item::Board(board) => self.ready.push(Drawing { line, ..board }),
        }
        Ok(())
    }

    fn end_run(&mut self) -> Result<(), String> {
        match std::mem::take(&mut self.run) {
            Run::None => {}
            Run::Singles(numbers) => list::of_singles(&numbers, &mut self.ready)?,
            Run::Pairs(line, pairs) => self.ready.push(list::of_pairs(line, &pairs, self.size)),
            Run::Squares(line, squares) => {
                self.ready.push(list::of_squares(line, &squares, self.size))
            }
            Run::Heading(line, numbers) => self.ready.push(list::of_columns(line, &numbers)),
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), String> {
        self.end_run()?;
        self.grids.finish(&mut self.ready);
        Ok(())
    }
}
