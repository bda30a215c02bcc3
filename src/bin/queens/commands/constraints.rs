//! `--place` and `--board`.

use crate::failure::{Outcome, bad_input};
use crate::human::plural;
use crate::notation::{Drawing, Input, Role, Rules, Square, read_puzzle, read_squares};
use crate::options::Legend;
use crate::stderr::note;
use queens::{Board, Fault};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// How many squares of each kind the note on a file names, so that it stays one line.
const MAX_NAMED_SQUARES: usize = 12;

#[derive(clap::Args)]
pub struct Constraints {
    /// Queens that are already there: b4,d5 from the bottom left, or row:column as in 5:2,4:4
    #[arg(long, value_name = "SQUARES")]
    place: Vec<String>,

    /// A grid in which Q is a queen, . is free and # is blocked; - reads standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,

    /// What the list in --board is, if it has no label
    #[arg(long = "as", value_enum, value_name = "queens|blocked", hide_possible_values = true)]
    role: Option<Role>,

    #[command(flatten)]
    legend: Legend,
}

impl Constraints {
    pub fn has_file(&self) -> bool {
        self.board.is_some()
    }

    /// Whether the board comes from standard input.
    pub fn reads_standard_input(&self) -> bool {
        self.board
            .as_ref()
            .is_some_and(|path| path == Path::new("-") || path == Path::new("/dev/stdin"))
    }

    /// Whether any of these options was given.
    pub fn is_given(&self) -> bool {
        self.has_file() || !self.place.is_empty() || self.describes_file()
    }

    fn describes_file(&self) -> bool {
        self.legend.is_given() || self.role.is_some()
    }

    pub fn rules(&self) -> Outcome<Rules> {
        self.legend.rules()
    }

    /// The board, if a queen is placed or a file is named. The legend may be for another file.
    pub fn puzzle(&self, n: Option<usize>) -> Outcome<Option<Board>> {
        if !self.has_file() && self.role.is_some() {
            return bad_input("--as says how to read --board FILE");
        }
        if !self.has_file() && !self.place.is_empty() && n.is_none() {
            return bad_input("--place needs the size of the board; give --size N");
        }
        (self.has_file() || !self.place.is_empty()).then(|| self.read(n)).transpose()
    }

    /// The board of size `n`, or else of the file's size.
    pub fn board(&self, n: Option<usize>) -> Outcome<Board> {
        if self.describes_file() && !self.has_file() {
            return bad_input("--queen, --blocked, --base and --as say how to read --board FILE");
        }
        self.read(n)
    }

    fn read(&self, n: Option<usize>) -> Outcome<Board> {
        let rules = Rules { size: n, ..self.rules()? };
        let drawing =
            self.board.as_ref().map(|path| read_board(path, &rules, self.role)).transpose()?;
        let (size, mut queens, blocked) = match (drawing, n) {
            (Some(drawing), _) => (drawing.size, drawing.queens, drawing.blocked),
            (None, Some(n)) => (n, Vec::new(), Vec::new()),
            (None, None) => return bad_input("give the size of the board, or --board FILE"),
        };
        let mut board = Board::new(size)?;
        for text in &self.place {
            queens.extend(
                read_squares(text, size)
                    .or_else(|problem| bad_input(format!("--place: {problem}")))?,
            );
        }
        queens.sort_unstable();
        queens.dedup();
        note_if_hopeless(size, &queens, &blocked);
        for (row, column) in queens {
            board.place(row as usize, column as usize)?;
        }
        for (row, column) in blocked {
            board.block(row as usize, column as usize)?;
        }
        Ok(board)
    }
}

/// What was read is always said, so that the user can see it.
fn read_board(path: &Path, rules: &Rules, role: Option<Role>) -> Outcome<Drawing> {
    let input = Input::open(path)?;
    let name = input.name.clone();
    let board = read_puzzle(input, rules, role)?;
    let queens = describe(&board.queens, "queen");
    let blocked = describe(&board.blocked, "blocked square");
    note(format!("note: {name} has size {}, {queens} and {blocked}", board.size));
    Ok(board)
}

/// `2 queens (4:4 5:2)`, with the squares as `--place` takes them.
fn describe(squares: &[Square], noun: &str) -> String {
    let squares: BTreeSet<&Square> = squares.iter().collect();
    if squares.is_empty() {
        return format!("no {noun}s");
    }
    let named = squares.iter().take(MAX_NAMED_SQUARES);
    let named: Vec<String> =
        named.map(|(row, column)| format!("{}:{}", row + 1, column + 1)).collect();
    let more = if squares.len() > MAX_NAMED_SQUARES { " ..." } else { "" };
    format!("{} ({}{more})", plural(squares.len() as u64, noun), named.join(" "))
}

fn note_if_hopeless(size: usize, queens: &[Square], blocked: &[Square]) {
    if let Err(clash @ Fault::Attack(_)) = queens::check(size, queens) {
        note(format!("note: the given queens attack each other, so there is no solution: {clash}"));
    } else if let Some((row, column)) = queens.iter().find(|queen| blocked.contains(queen)) {
        let (row, column) = (row + 1, column + 1);
        note(format!(
            "note: the queen at {row}:{column} is on a blocked square, so there is no solution"
        ));
    }
}
