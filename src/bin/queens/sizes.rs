//! Board sizes on the command line: `N`, or an inclusive range `A..B`.

use crate::options::number;
use std::ops::RangeInclusive;

/// The largest empty board that can be counted.
pub const MAX_COUNT: usize = 32;
/// The largest board that can be listed or completed.
pub const MAX_LIST: usize = 64;

#[derive(Clone, Debug)]
pub enum Sizes {
    One(usize),
    Range(RangeInclusive<usize>),
}

impl Sizes {
    /// A single size past [`MAX_COUNT`] is let through up to `most`, for boards that are not empty.
    pub fn parse(text: &str, most: usize) -> Result<Self, String> {
        let advice = |problem: String| format!("{problem}, or a range such as 4..12");
        let Some((first, last)) = text.split_once("..") else {
            let size = number(text, 0, most).or_else(|_| number(text, 0, MAX_COUNT));
            return size.map(Sizes::One).map_err(advice);
        };
        let last = last.strip_prefix('=').unwrap_or(last);
        let [first, last] = [first, last].map(|end| {
            number(end, 0, MAX_COUNT).map_err(|problem| problem + " at each end of the range")
        });
        match (first?, last?) {
            (first, last) if first > last => {
                Err(format!("the range runs backwards; write {last}..{first}"))
            }
            (first, last) => Ok(Sizes::Range(first..=last)),
        }
    }

    pub fn all(&self) -> RangeInclusive<usize> {
        match self {
            Sizes::One(n) => *n..=*n,
            Sizes::Range(range) => range.clone(),
        }
    }
}
