//! Brackets, which may nest and span lines. They are read as they close, so that a list of lists
//! never has to be in memory as a whole.
//!
//! ```text
//! innermost = data                  [2, 4, 1, 3]    (5, 2)    [1-2, 2-4]    ['.', 'Q', '.', '.']
//!           | data (; data)+        [2 4 1 3; 3 1 4 2]    [| 0,1 | 1,0 |]    [".Q..", "...Q"]
//!           | entry                 np.int64(2), which is an entry of the list around it
//! outer     = ([label] bracket)+    [(1, 2), (2, 4)]    array1d(1..4, [2, 4, 1, 3])
//! ```
//!
//! A bracket that holds none of these stays in the text around it. A line counts as an outer bracket.

use super::cells::{is_separator, pieces};
use super::item::{Item, Kind, Reading, Sink, Written, refuse, too_many_queens};
use super::line;
use super::rules::{MAX_QUEENS, Rules};
use super::squares::WrittenSquare;
use super::text::{is_crowded, name_of};
use crate::human::excerpt;
use crate::notation::input::MAX_LINE_BYTES;

const MAX_DEPTH: usize = 32;
pub const OPENING: [char; 3] = ['[', '(', '{'];
pub const CLOSING: [char; 3] = [']', ')', '}'];

#[derive(Default)]
struct Bracket {
    opening: char,
    line: usize,
    /// What it holds since the last list in it.
    text: String,
    /// The label of that list.
    label: String,
    has_lists: bool,
    /// The lists in it that were single squares, and the line of the first.
    squares: Vec<WrittenSquare>,
    squares_line: usize,
}

/// The line, and the brackets in it that are open.
#[derive(Default)]
pub struct Brackets {
    outside: Bracket,
    open: Vec<Bracket>,
}

impl Brackets {
    fn innermost(&mut self) -> &mut Bracket {
        self.open.last_mut().unwrap_or(&mut self.outside)
    }

    /// The line on which the outermost open bracket starts.
    pub fn open_since(&self) -> Option<usize> {
        self.open.first().map(|bracket| bracket.line)
    }

    /// Forgets a `{` that has just opened, and returns its line.
    pub fn take_new_brace(&mut self) -> Option<usize> {
        let is_new =
            |it: &mut Bracket| it.opening == '{' && !it.has_lists && it.text.trim().is_empty();
        self.open.pop_if(is_new).map(|brace| brace.line)
    }

    pub fn push_text(&mut self, text: &str, line: usize) -> Reading {
        let held = &mut self.innermost().text;
        held.push_str(text);
        if held.len() > MAX_LINE_BYTES {
            return refuse(line, format!("a list may hold at most {} MiB", MAX_LINE_BYTES >> 20));
        }
        Ok(())
    }

    pub fn open(&mut self, opening: char, line: usize) -> Reading {
        if self.open.len() == MAX_DEPTH {
            return refuse(line, format!("brackets may nest at most {MAX_DEPTH} deep"));
        }
        self.open.push(Bracket { opening, line, ..Bracket::default() });
        Ok(())
    }

    pub fn close(&mut self, closing: char, line: usize, rules: &Rules, sink: Sink) -> Reading {
        if self.open.last().is_some_and(|bracket| bracket.has_lists) {
            return self.close_outer(line, sink);
        }
        // With none open, it is a label such as `1)`.
        let Some(bracket) = self.open.pop() else {
            return self.push_text(&String::from(closing), line);
        };
        let Bracket { opening, text, .. } = &bracket;
        let lists = self.lists_in(text, rules);
        if lists.is_empty() && !self.open.is_empty() && pieces(text).count() == 1 {
            let held = &mut self.innermost().text;
            held.truncate(
                held.trim_end_matches(|c: char| c.is_alphanumeric() || "._".contains(c)).len(),
            );
            return self.push_text(text.trim(), line);
        }
        if lists.is_empty() {
            return self.push_text(&format!("{opening}{text}{closing}"), line);
        }
        self.take_label(line, sink)?;
        let has_several = lists.len() > 1;
        for kind in lists {
            match kind {
                Kind::Square(square) => self.add_square(square, bracket.line)?,
                kind => self.emit(bracket.line, kind, sink)?,
            }
        }
        if has_several { self.end_board(line, sink) } else { Ok(()) }
    }

    /// The data in an innermost bracket, or nothing if any of it is in no notation.
    fn lists_in<'t>(&self, text: &'t str, rules: &Rules) -> Vec<Kind<'t>> {
        let text = text.trim_matches([' ', '|']);
        if text.trim().contains("\t\t") && !text.contains(',') {
            return Vec::new();
        }
        if pieces(text).nth(1).is_none() {
            // In a line of text, `(4-12)` is a range.
            let is_range = self.open.is_empty() && text.contains(['-', '/']) && !text.contains('Q');
            let kind = line::data(text, rules).filter(|_| text.len() > 1 && !is_range);
            return Vec::from_iter(kind.filter(|kind| !matches!(kind, Kind::Entry(_))));
        }
        let whole = line::data(text, rules).map(|kind| vec![kind]);
        let parted = |sign: char| {
            let parts = text.split(sign).filter(|part| pieces(part).next().is_some());
            parts.map(|part| line::data(part, rules)).collect::<Option<Vec<Kind>>>()
        };
        let kinds = whole.or_else(|| ['|', ';', ',', ' '].into_iter().find_map(parted));
        let is_short_entry = |kind: &Kind| matches!(kind, Kind::Entry(entry) if entry.len() < 4);
        let kinds = kinds.filter(|kinds| !kinds.iter().any(is_short_entry)).unwrap_or_default();
        match (self.open.last().and_then(|it| matrix_width(&it.text)), &kinds[..]) {
            (Some(width), [Kind::Row(row)]) => {
                row.chunks(width).map(|it| Kind::Row(it.into())).collect()
            }
            _ => kinds,
        }
    }

    /// Makes the text before a list its label, in each bracket around it. Squares under another
    /// label are another list, but `Solution: queen(1,2) queen(2,4)` is one.
    fn take_label(&mut self, line: usize, sink: Sink) -> Reading {
        for depth in 0..=self.open.len() {
            let bracket = self.at(depth);
            let text = std::mem::take(&mut bracket.text);
            let had_lists = std::mem::replace(&mut bracket.has_lists, true);
            let label = text
                .trim_start_matches(|c| is_separator(c) || c == '.')
                .trim_end_matches(is_separator);
            let without_digits = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
            let has_damaged_pair = label.contains(OPENING) && label.contains(',');
            if is_crowded(label) || has_damaged_pair {
                return refuse(line, format!("cannot read {} beside a list", excerpt(label)));
            }
            let is_same = !bracket.squares.is_empty()
                && without_digits(&bracket.label).ends_with(&without_digits(label));
            if !label.is_empty() && label != "->" && !is_same {
                if had_lists {
                    self.end_board(line, sink)?;
                }
                self.at(depth).label = label.into();
            }
        }
        Ok(())
    }

    fn at(&mut self, depth: usize) -> &mut Bracket {
        if depth == 0 { &mut self.outside } else { &mut self.open[depth - 1] }
    }

    fn add_square(&mut self, square: WrittenSquare, line: usize) -> Reading {
        let bracket = self.innermost();
        if bracket.squares.is_empty() {
            bracket.squares_line = line;
        }
        bracket.squares.push(square);
        if bracket.squares.len() > MAX_QUEENS { too_many_queens(line) } else { Ok(()) }
    }

    fn emit(&self, line: usize, kind: Kind, sink: Sink) -> Reading {
        let labels = [&self.outside].into_iter().chain(&self.open).map(|bracket| &*bracket.label);
        let label = labels.filter(|label| !label.is_empty()).collect::<Vec<_>>().join(" ");
        sink(Item { line, text: &label, label: &label, kind })
    }

    /// Hands on the squares of the innermost bracket. A line's only square may have more below it.
    fn end_squares(&mut self, sink: Sink) -> Reading {
        let bracket = self.innermost();
        let (squares, line) = (std::mem::take(&mut bracket.squares), bracket.squares_line);
        match squares[..] {
            [] => Ok(()),
            [square] if self.open.is_empty() => self.emit(line, Kind::Square(square), sink),
            _ => self.emit(line, Kind::Board(Written::Squares(squares)), sink),
        }
    }

    fn end_board(&mut self, line: usize, sink: Sink) -> Reading {
        let has_squares = !self.innermost().squares.is_empty();
        if has_squares { self.end_squares(sink) } else { self.emit(line, Kind::End, sink) }
    }

    fn close_outer(&mut self, line: usize, sink: Sink) -> Reading {
        self.end_board(line, sink)?;
        let rest = self.open.pop().unwrap_or_default().text;
        let rest = rest.trim_matches(is_separator);
        // NumPy ends an array with `dtype=int32`.
        if rest.is_empty()
            || rest.contains(['=', ':']) && !is_crowded(rest) && !name_of(rest).is_empty()
        {
            return Ok(());
        }
        refuse(line, format!("{} stands among lists, but is no list", excerpt(rest)))
    }

    /// Ends a line on which all brackets are closed. Returns its text if it had no list.
    pub fn end_line(&mut self, line: usize, sink: Sink) -> Reading<Option<String>> {
        self.end_squares(sink)?;
        let Bracket { text, has_lists, .. } = std::mem::take(&mut self.outside);
        if !has_lists {
            return Ok(Some(text));
        }
        let remark = text.trim_matches(|c| is_separator(c) || c == '.' || c == '?');
        if !remark.is_empty() {
            sink(Item { line, text: remark, label: "", kind: Kind::Remark })?;
        }
        Ok(None)
    }

    /// Notes that a JSON object stood here, whose lists have been handed on.
    pub fn pass_object(&mut self, line: usize, sink: Sink) -> Reading {
        self.take_label(line, sink)
    }
}

/// FlatZinc writes a matrix as one list after two ranges: `array2d(1..4, 1..4, [0, 1, ...])`.
fn matrix_width(before: &str) -> Option<usize> {
    let (first, last) = pieces(before).nth(1)?.split_once("..")?;
    last.parse::<usize>().ok()?.checked_sub(first.parse().ok()?)?.checked_add(1)
}
