//! Lines of text, with any line ending: UTF-8, or UTF-16 with its byte-order mark.

use crate::failure::{Failure, Outcome};
use encoding_rs_io::DecodeReaderBytes;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

pub const MAX_LINE_BYTES: usize = 256 << 20;
/// A longer line comes in parts that end at closing brackets, so that a list of boards streams.
const PART_BYTES: usize = 1 << 16;
const NOT_TEXT: &str = "this is not a text file in UTF-8; save it as plain text in that encoding";

pub struct Input {
    pub name: String,
    /// The number of the latest line, from 1.
    pub line: usize,
    /// What ended the latest text: `]` if its line goes on.
    pub ending: u8,
    source: BufReader<Box<dyn Read>>,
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
        Input { name: name.into(), line: 0, source: BufReader::new(text), ending: b'\n' }
    }

    pub fn next_line(&mut self) -> Outcome<Option<String>> {
        self.line += usize::from(self.ending != b']');
        let mut bytes = Vec::new();
        while bytes.len() <= MAX_LINE_BYTES {
            let available = self.source.fill_buf().map_err(unreadable(&self.name))?;
            let ends: &[u8; 4] = if bytes.len() < PART_BYTES { b"\0\n\r\r" } else { b"\0\n\r]" };
            let end = available.iter().position(|byte| ends.contains(byte));
            let len = end.map_or(available.len(), |end| end + 1);
            bytes.extend_from_slice(&available[..len]);
            self.source.consume(len);
            let Some(&last) = bytes.last() else { return Ok(None) };
            if end.is_some() || len == 0 {
                let before = std::mem::replace(&mut self.ending, end.map_or(b'\n', |_| last));
                if before == b'\r' && bytes == b"\n" {
                    bytes.clear();
                    continue;
                }
                bytes.pop_if(|byte| matches!(byte, b'\n' | b'\r'));
                let text = String::from_utf8(bytes).ok().filter(|_| last != 0);
                return text.map(Some).ok_or_else(|| self.fault(NOT_TEXT));
            }
        }
        Err(self.fault(format!("a line may hold at most {} MiB", MAX_LINE_BYTES >> 20)))
    }

    /// A complaint about the latest line.
    pub fn fault(&self, problem: impl Display) -> Failure {
        Failure::Input(format!("{}, line {}: {problem}", self.name, self.line))
    }
}

fn unreadable(name: &str) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::Input(format!("cannot read {name}: {error}"))
}
