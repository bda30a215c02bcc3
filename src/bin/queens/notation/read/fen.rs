//! FEN, as in chess. A number is so many free squares.
//!
//! ```text
//! fen  = rank (/ rank)+ [w | b  and the other fields]      1Q2/3Q/Q3/2Q1 w - - 0 1
//! rank = (number | Q)+
//! ```

use super::cells::is_separator;
use super::grid::require_square;
use super::rules::{Drawing, MAX_QUEENS, Square};
use winnow::ascii::dec_uint;
use winnow::combinator::{alt, repeat};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::one_of;

#[derive(Default)]
pub struct Fen {
    /// How many squares each rank has.
    pub widths: Vec<u32>,
    queens: Vec<Square>,
}

impl Fen {
    /// Has at most one rank more than [`MAX_QUEENS`].
    pub fn parse(text: &str) -> Option<Self> {
        let mut fields = text.trim_matches(is_separator).split_whitespace();
        let ranks = fields.next().filter(|ranks| ranks.contains('/'))?;
        if fields.next().is_some_and(|side| !["w", "b"].contains(&side)) || fields.count() > 4 {
            return None;
        }
        let mut fen = Fen::default();
        for rank in ranks.split('/').take(MAX_QUEENS + 1) {
            fen.add_rank(rank)?;
        }
        // Without a queen, a few numbers are a pair or a date.
        (!fen.queens.is_empty() || fen.widths.len() > 3).then_some(fen)
    }

    fn add_rank(&mut self, rank: &str) -> Option<()> {
        let row = self.widths.len() as u32;
        let gap_or_queen =
            alt((dec_uint::<_, u32, EmptyError>.map(Some), one_of(['Q', 'q']).value(None)));
        let add = |width: u32, gap: Option<u32>| {
            self.queens.extend(gap.is_none().then_some((row, width)));
            width.saturating_add(gap.unwrap_or(1))
        };
        let width = repeat(1..=MAX_QUEENS, gap_or_queen).fold(|| 0, add).parse(rank).ok()?;
        self.widths.push(width);
        Some(())
    }

    pub fn drawing(&self) -> Result<Drawing, String> {
        let size = require_square(self.widths.iter().map(|&width| width as usize))?;
        Ok(Drawing { size, queens: self.queens.clone(), blocked: Vec::new() })
    }
}
