//! Cutting lines into pieces: at comments and remarks, and at brackets, which may span lines.

use super::{grid::Row, prose::ENTRY};
use crate::notation::drawing::Rules;
use std::mem::take;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// A line without brackets.
    Line,
    /// In innermost brackets.
    List,
    /// Beside data: a label, a remark, an index such as `(1)`, or what is outside brackets.
    Beside,
    Comment,
    /// No text: a list of lists has ended.
    End,
}

const BRACKETS: [char; 6] = ['[', '(', '{', ']', ')', '}'];
pattern!(COMMENT = r"^\s*((%|//|#+\pL[^A-Z/]|#+\s+([^\d\s]|\d+([^\d.):]|\S\d|$))).*)");
pattern!(COMMENT_AFTER = r"[\d\W_Qq&&\S](\s+(%|//|#)+\s*[Qq]?[\pL--Qq].*)");
pattern!(REMARK = r"[\d\W_Qq&&\S]\s*(\(\pL\pL[^()]*\)[.,;\s]*|(<-+|←|\s--?\s)\s*\pL\pL.*)$");
pattern!(WRAPPED = r"^\pL+\t.*\d, *$");
pattern!(BOXED_ROW = r"^\s*(\[[^\[\]]\]\s*){3,}$");
pattern!(AFTER_INDEX = r"^(\s*[=:]|\s+[\w\[])");

#[derive(Default)]
pub struct Cutter {
    pub rules: Rules,
    pub depth: usize,
    /// The text since the last bracket, and whether that was an opening one.
    pub pending: String,
    innermost: bool,
    lists_on_line: usize,
}

impl Cutter {
    /// Takes a line, or a part of one that `ends` it or not.
    pub fn cut(&mut self, line: &str, ends: bool, mut emit: impl FnMut(&str, Place)) {
        let mut rest = line;
        let is_marked = line.contains(['#', '%', '/']) && Row::parse(line, &self.rules).is_none();
        let has_words = line.contains(char::is_alphabetic);
        let [whole, after] = [&COMMENT, &COMMENT_AFTER].map(|it| (it, is_marked, Place::Comment));
        for (pattern, applies, place) in [whole, after, (&REMARK, has_words, Place::Beside)] {
            if let Some(aside) = applies.then(|| pattern.captures(rest)?.get(1)).flatten() {
                emit(aside.as_str(), place);
                rest = &rest[..aside.start()];
            }
        }
        if self.depth == 0 && self.lists_on_line == 0 {
            // Gecode ends a line with a comma, and goes on after a tab.
            if !self.pending.is_empty() && !rest.starts_with('\t') {
                emit(&take(&mut self.pending), Place::Line);
            }
            if !self.pending.is_empty() || (has_words && WRAPPED.is_match(rest)) {
                return self.pending.push_str(rest);
            } else if !rest.contains(&BRACKETS[..3]) || (has_words && ENTRY.is_match(rest)) {
                return emit(rest, Place::Line);
            } else if BOXED_ROW.is_match(rest) {
                return emit(&rest.replace(['[', ']'], "|").replace("||", "|"), Place::Line);
            }
        }
        while let Some(at) = rest.find(&BRACKETS[..if self.depth > 0 { 6 } else { 3 }]) {
            self.pending.push_str(&rest[..at]);
            let (text, bracket) = (self.pending.trim(), char::from(rest.as_bytes()[at]));
            let opens = BRACKETS[..3].contains(&bracket);
            rest = &rest[at + 1..];
            let is_index = match text.parse::<u16>() {
                Ok(number) => number < 1000 && (bracket != ']' || AFTER_INDEX.is_match(rest)),
                _ => text.is_empty() && (bracket != ']' || self.depth > 1 || has_words),
            };
            let is_list = self.innermost && !opens && !is_index;
            emit(text, if is_list { Place::List } else { Place::Beside });
            if !opens && !self.innermost {
                emit("", Place::End);
            }
            self.pending.clear();
            self.lists_on_line += usize::from(is_list);
            (self.innermost, self.depth) =
                (opens, if opens { self.depth + 1 } else { self.depth - 1 });
        }
        if self.depth > 0 {
            return self.pending.extend([rest, " "]);
        }
        emit(rest, Place::Beside);
        if ends && take(&mut self.lists_on_line) > 1 {
            emit("", Place::End);
        }
    }
}
