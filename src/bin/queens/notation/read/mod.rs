//! Reading boards by the grammar of docs/commands.md. Nothing that could belong to a board is
//! dropped in silence, and a board that could mean two things is refused.
//!
//! Lines are cut into `pieces`, each an `item` or `prose`. `gather` joins the items of one board,
//! which is a `list` or a `grid` of `row`s, and `account` makes sure of everything else.

/// A regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($name:ident = $text:literal) => {
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("a valid pattern"));
    };
}

mod account;
mod gather;
mod grid;
mod item;
mod list;
mod pieces;
mod prose;
mod row;

use super::drawing::Rules;
use super::input::{Input, MAX_LINE_BYTES};
use crate::failure::{Outcome, bad_input};
use account::{Account, Visit};

/// Visits each board in turn. Returns how many lines with digits were skipped.
pub fn read_boards(mut input: Input, rules: Rules, visit: &mut Visit) -> Outcome<u64> {
    let (mut cutter, mut gatherer) = (pieces::Cutter::default(), gather::Gatherer::default());
    let mut account = Account::default();
    (cutter.rules, gatherer.rules, account.rules) = (rules, rules, rules);
    account.file.clone_from(&input.name);
    while let Some(text) = input.next_line()? {
        cutter.cut(&text, input.ending != b']', |it, place| gatherer.read(it, place, input.line));
        gatherer.found.drain(..).try_for_each(|found| account.enter(found, visit))?;
        if cutter.pending.len() > MAX_LINE_BYTES {
            return Err(input.fault(format!("a list may hold {} MiB", MAX_LINE_BYTES >> 20)));
        }
    }
    if cutter.depth > 0 {
        return bad_input(format!("{} ends inside a bracket; is it cut short?", input.name));
    }
    cutter.cut("", true, |it, place| gatherer.read(it, place, input.line - 1));
    gatherer.finish().into_iter().try_for_each(|found| account.enter(found, visit))?;
    account.close(visit)
}
