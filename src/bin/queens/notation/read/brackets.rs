//! Cutting text into items. An item is a line, except that brackets override the lines: each
//! innermost list is one item, and so is each quoted row of a grid.

use super::super::input::MAX_LINE_BYTES;
use super::grid::is_square;
use super::item::{EMPTY_LIST, is_prose, without_label, without_remark};

const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

#[derive(Default)]
pub(super) struct Splitter {
    depth: usize,
    /// The text since the last bracket, and whether that was an opening one.
    pending: String,
    innermost: bool,
}

type Emit<'a> = dyn FnMut(&str) -> Result<(), String> + 'a;

impl Splitter {
    pub(super) fn split(
        &mut self,
        line: &str,
        mut emit: impl FnMut(&str) -> Result<(), String>,
    ) -> Result<(), String> {
        let line = without_label(without_remark(line));
        if self.depth == 0 && (is_prose(line) || !line.contains(OPENING)) {
            return split_quoted(line, &mut emit);
        }
        let mut rest = line;
        while let Some(at) = rest.find(|c| OPENING.contains(&c) || CLOSING.contains(&c)) {
            self.pending.push_str(&rest[..at]);
            let opens = rest[at..].starts_with(OPENING);
            let text = std::mem::take(&mut self.pending);
            if text.contains(|c: char| !c.is_whitespace() && c != ',' && c != ';') {
                split_quoted(&text, &mut emit)?;
            } else if !opens && self.innermost && self.depth == 1 {
                emit(EMPTY_LIST)?;
            }
            // A list of lists ends whatever its items were part of.
            if !opens && !self.innermost {
                emit("")?;
            }
            self.depth = if opens {
                self.depth + 1
            } else {
                self.depth.checked_sub(1).ok_or("a bracket closes that was never opened")?
            };
            (self.innermost, rest) = (opens, &rest[at + 1..]);
        }
        if self.depth == 0 {
            let trailing = rest.trim_matches(|c: char| c.is_whitespace() || ",;.\"".contains(c));
            return if trailing.is_empty() { Ok(()) } else { emit(trailing) };
        }
        self.pending.extend([rest, " "]);
        if self.pending.len() > MAX_LINE_BYTES {
            return Err(format!("a list may hold at most {} MiB", MAX_LINE_BYTES >> 20));
        }
        Ok(())
    }

    pub(super) fn finish(&self) -> Result<(), String> {
        if self.depth == 0 {
            Ok(())
        } else {
            Err("the input ends inside a bracket; is it cut short?".into())
        }
    }
}

/// Emits `".Q..", "...Q"` as a row each, and any other text whole.
fn split_quoted(text: &str, emit: &mut Emit) -> Result<(), String> {
    let quoted = text.split(['"', '\'', '“', '”', '‘', '’']).skip(1).step_by(2);
    let is_row = |part: &str| {
        let is_cell = |c: char| is_square(c) || c == '0' || c == '1';
        part.chars().filter(|&c| is_cell(c)).count() > 1
            && part.chars().all(|c| is_cell(c) || c == ' ')
    };
    if quoted.clone().nth(1).is_some() && quoted.clone().all(is_row) {
        quoted.into_iter().try_for_each(emit)
    } else {
        emit(text)
    }
}
