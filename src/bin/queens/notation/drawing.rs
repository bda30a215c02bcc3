//! What a reader is told, and what it finds.

use crate::checker::Square;

/// The most queens that `construct` writes and `check` reads on one board.
pub const MAX_QUEENS: usize = 10_000_000;

/// What the user has said of a file.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    pub queen: Option<char>,
    pub blocked: Option<char>,
    pub base: Option<i32>,
    pub size: Option<usize>,
    /// The file is one board to complete, and not solutions to check.
    pub partial: bool,
}

impl Rules {
    pub fn names(&self, symbol: char) -> bool {
        [self.queen, self.blocked].contains(&Some(symbol))
    }
}

#[derive(Debug, Default)]
pub struct Drawing {
    pub size: usize,
    pub queens: Vec<Square>,
    pub blocked: Vec<Square>,
    /// What was taken for granted, which the user must be told.
    pub assumed: Option<&'static str>,
}

pub enum Found {
    Board(Drawing),
    /// It was read, and is no board for this reason.
    Invalid(String),
    /// It cannot be read, or could mean more than one thing.
    Doubt(String),
    /// A number that stands alone, as it was written.
    Number(String),
    /// Skipped text that holds digits, with a string of them that is no statistic.
    Text(Option<String>),
}

/// Each with the line at which it starts.
pub type Findings = Vec<(usize, Found)>;
