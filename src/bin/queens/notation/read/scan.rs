//! The first step: takes the file line by line, and hands on an item for each line or bracket.

use super::brackets::{Brackets, CLOSING, OPENING};
use super::columns::Columns;
use super::fen::Fen;
use super::grid;
use super::item::{Item, Kind, Reading, Sink, Written, refuse};
use super::json::{self, MAX_OBJECT_BYTES, ObjectContent, ObjectText};
use super::line::{self, Line};
use super::rules::Rules;
use super::table::Heading;
use super::text::{tidy, unquoted, without_comment};
use crate::human::excerpt;
use crate::notation::input::Input;

pub fn scan(input: &mut Input, rules: &Rules, sink: Sink) -> Reading {
    let mut scanner = Scanner::new(rules);
    while let Some(part) = input.next_part()? {
        scanner.take(part.text, part.line, part.ends_line, sink)?;
    }
    scanner.finish()
}

struct Scanner<'r> {
    rules: &'r Rules,
    brackets: Brackets,
    object: Option<ObjectText>,
    /// Whether the next text starts a line, outside all brackets.
    is_idle: bool,
    heading: Option<Heading>,
    /// The line of a heading that has no data below it yet.
    bare_heading: Option<usize>,
}

impl<'r> Scanner<'r> {
    fn new(rules: &'r Rules) -> Self {
        let brackets = Brackets::default();
        Scanner { rules, brackets, object: None, is_idle: true, heading: None, bare_heading: None }
    }

    fn take(&mut self, text: &str, line: usize, ends_line: bool, sink: Sink) -> Reading {
        let is_whole_line = self.is_idle && ends_line;
        if is_whole_line
            && self.heading.is_none()
            && let Some(kind) = plain_data(text)
        {
            return sink(Item { line, text, label: "", kind });
        }
        if text.contains('\u{1b}') {
            return refuse(line, "this line has a terminal's colour codes; print it without them");
        }
        let text = tidy(text);
        let text = without_comment(&text);
        let text = if self.object.is_none() { without_comment(unquoted(text)) } else { text };
        if is_whole_line && self.take_table_line(text, line, sink)? {
            return Ok(());
        }
        if is_whole_line && !text.contains(OPENING) {
            return self.take_line(text, line, sink);
        }
        self.take_brackets(text, line, sink)?;
        self.is_idle = ends_line && self.object.is_none() && self.brackets.open_since().is_none();
        match &mut self.object {
            Some(object) if ends_line => object.text.push('\n'),
            _ if self.is_idle => {
                if let Some(text) = self.brackets.end_line(line, sink)? {
                    self.take_line(&text, line, sink)?;
                }
            }
            _ if ends_line => self.brackets.push_text(" ", line)?,
            _ => {}
        }
        Ok(())
    }

    /// Takes a line that is a heading, or data under one. Returns whether it was either.
    fn take_table_line(&mut self, text: &str, line: usize, sink: Sink) -> Reading<bool> {
        if let Some(heading) = Heading::parse(text) {
            self.finish()?;
            (self.heading, self.bare_heading) = (Some(heading), Some(line));
            sink(Item { line, text, label: "", kind: Kind::Heading })?;
            return Ok(true);
        }
        let Some(heading) = &self.heading else { return Ok(false) };
        let Some(record) = heading.record(text).or_else(|cause| refuse(line, cause))? else {
            // A pair in another notation might not follow the heading's order.
            if self.rules.is_puzzle && text.contains(|c: char| c.is_ascii_digit()) {
                return refuse(line, "this line does not fit the heading above it");
            }
            return Ok(false);
        };
        let Some(kind) = line::data(&record.data, self.rules) else {
            return refuse(line, format!("cannot read {} as whole numbers", excerpt(&record.data)));
        };
        self.bare_heading = None;
        sink(Item { line, text, label: &record.label, kind })?;
        Ok(true)
    }

    fn take_line(&mut self, text: &str, line: usize, sink: Sink) -> Reading {
        let Line { label, kind, remark } = line::parse(text, self.rules);
        sink(Item { line, text, label, kind })?;
        if remark.is_empty() {
            return Ok(());
        }
        sink(Item { line, text: remark, label: "", kind: Kind::Remark })
    }

    fn take_brackets(&mut self, mut text: &str, line: usize, sink: Sink) -> Reading {
        while !text.is_empty() {
            if self.object.is_none() && json::starts_with_key(text) {
                self.object = self.brackets.take_new_brace().map(ObjectText::after_brace);
            }
            if let Some(mut object) = self.object.take() {
                let rest = object.take(text);
                if object.text.len() > MAX_OBJECT_BYTES {
                    let limit = MAX_OBJECT_BYTES >> 20;
                    return refuse(
                        object.line,
                        format!("a JSON object may hold at most {limit} MiB"),
                    );
                }
                match rest {
                    Some(_) => self.take_object(&object, sink)?,
                    None => self.object = Some(object),
                }
                text = rest.unwrap_or("");
                continue;
            }
            let end =
                text.find(|c| OPENING.contains(&c) || CLOSING.contains(&c)).unwrap_or(text.len());
            self.brackets.push_text(&text[..end], line)?;
            let mut rest = text[end..].chars();
            match rest.next() {
                Some(bracket) if OPENING.contains(&bracket) => self.brackets.open(bracket, line)?,
                Some(bracket) => self.brackets.close(bracket, line, self.rules, sink)?,
                None => {}
            }
            text = rest.as_str();
        }
        Ok(())
    }

    fn take_object(&mut self, object: &ObjectText, sink: Sink) -> Reading {
        let line = object.line;
        match object.content(self.rules).or_else(|cause| refuse(line, cause))? {
            ObjectContent::Square(text) => self.take_brackets(&text, line, sink),
            ObjectContent::Lines(lines) => {
                self.brackets.pass_object(line, sink)?;
                for text in lines {
                    let mut scanner = Scanner::new(self.rules);
                    scanner.take(&text, line, true, sink)?;
                    scanner.finish()?;
                }
                sink(Item { line, text: "", label: "", kind: Kind::End })
            }
        }
    }

    fn finish(&self) -> Reading {
        let open_since =
            self.object.as_ref().map(|object| object.line).or(self.brackets.open_since());
        match (open_since, self.bare_heading) {
            (Some(line), _) => {
                refuse(line, "a bracket opens here and never closes; is the file cut off?")
            }
            (_, Some(line)) => {
                refuse(line, "this is a table's heading, but no line below it fits it")
            }
            _ => Ok(()),
        }
    }
}

/// The lines of a long listing, which need none of the other tests.
fn plain_data(text: &str) -> Option<Kind<'static>> {
    if text.is_empty() {
        return Some(Kind::Blank);
    }
    if let Some(row) = grid::parse_plain_row(text) {
        return Some(Kind::Row(row));
    }
    if text.contains('Q') {
        return Fen::parse(text).map(|fen| Kind::Board(Written::Fen(fen)));
    }
    // Two numbers are a pair, and a row of a matrix has no number above 1 but the user's own.
    let list = Columns::parse_plain(text)?;
    let is_list = list.entries.len() > 2 && list.numbers().filter(|&it| it > 1).nth(1).is_some();
    is_list.then_some(Kind::Board(Written::Columns(list)))
}
