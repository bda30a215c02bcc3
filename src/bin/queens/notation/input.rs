//! Lines of text, with any line ending: UTF-8, or UTF-16 with its byte-order mark.

use crate::failure::{Failure, Outcome};
use encoding_rs_io::DecodeReaderBytes;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

pub const MAX_LINE_BYTES: usize = 256 << 20;
/// [`Input::next_part`] cuts a line at the first closing bracket after this many bytes.
const PART_BYTES: usize = 1 << 16;
const NOT_TEXT: &str = "this is not a text file in UTF-8; save it as plain text in that encoding";

pub struct Input {
    /// What messages call the file.
    pub name: String,
    /// The number of the latest line, from 1.
    line: usize,
    /// The latest text.
    bytes: Vec<u8>,
    /// The byte that ended it: a line ending, or a bracket if its line goes on.
    ending: u8,
    source: BufReader<Box<dyn Read>>,
}

/// A line without its ending, or a part of a long one.
pub struct TextPart<'a> {
    pub text: &'a str,
    pub line: usize,
    pub ends_line: bool,
}

impl Input {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Outcome<Self> {
        if path == Path::new("-") {
            return Ok(Self::new("standard input", io::stdin()));
        }
        let name = path.display().to_string();
        Ok(Self::new(&name, File::open(path).map_err(unreadable(&name))?))
    }

    pub fn new(name: &str, source: impl Read + 'static) -> Self {
        let text: Box<dyn Read> = Box::new(DecodeReaderBytes::new(source));
        let source = BufReader::with_capacity(PART_BYTES, text);
        Input { name: name.into(), line: 0, bytes: Vec::new(), ending: b'\n', source }
    }

    pub fn next_line(&mut self) -> Outcome<Option<String>> {
        Ok(self.next_text(usize::MAX)?.map(|part| part.text.into()))
    }

    /// The next line or, of a long one, the next part. A part ends with a closing bracket, so a
    /// list of boards on one line never has to be in memory as a whole.
    pub fn next_part(&mut self) -> Outcome<Option<TextPart<'_>>> {
        self.next_text(PART_BYTES)
    }

    /// A complaint about the latest line.
    pub fn fault(&self, problem: impl Display) -> Failure {
        Failure::Input(format!("{}, line {}: {problem}", self.name, self.line))
    }

    fn is_at_line_end(&self) -> bool {
        matches!(self.ending, b'\n' | b'\r')
    }

    fn next_text(&mut self, cut_after_bytes: usize) -> Outcome<Option<TextPart<'_>>> {
        let starts_line = self.is_at_line_end();
        self.line += usize::from(starts_line);
        if self.ending == b'\r' {
            self.skip_line_feed()?;
        }
        self.bytes.clear();
        self.ending = loop {
            if self.bytes.len() > MAX_LINE_BYTES {
                let limit = MAX_LINE_BYTES >> 20;
                return Err(self.fault(format!("a line may hold at most {limit} MiB")));
            }
            let available = self.source.fill_buf().map_err(unreadable(&self.name))?;
            if available.is_empty() && self.bytes.is_empty() && starts_line {
                return Ok(None);
            } else if available.is_empty() {
                break b'\n';
            }
            let line_end = memchr::memchr3(0, b'\n', b'\r', available);
            let before_end = &available[..line_end.unwrap_or(available.len())];
            let may_cut = self.bytes.len() >= cut_after_bytes;
            let cut = may_cut.then(|| memchr::memchr3(b']', b')', b'}', before_end)).flatten();
            let end = cut.or(line_end);
            let length = end.map_or(available.len(), |end| end + 1);
            self.bytes.extend_from_slice(&available[..length]);
            self.source.consume(length);
            if end.is_some() {
                break self.bytes[self.bytes.len() - 1];
            }
        };
        self.bytes.pop_if(|byte| matches!(byte, b'\n' | b'\r'));
        match str::from_utf8(&self.bytes) {
            Ok(text) if self.ending != 0 => {
                Ok(Some(TextPart { text, line: self.line, ends_line: self.is_at_line_end() }))
            }
            _ => Err(self.fault(NOT_TEXT)),
        }
    }

    /// Passes over the second half of a Windows line ending.
    fn skip_line_feed(&mut self) -> Outcome {
        if self.source.fill_buf().map_err(unreadable(&self.name))?.starts_with(b"\n") {
            self.source.consume(1);
        }
        Ok(())
    }
}

fn unreadable(name: &str) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::Input(format!("cannot read {name}: {error}"))
}
