//! Lines of text from a file as people save it: UTF-8 or UTF-16, with any line ending.

use crate::failure::{Failure, Outcome};
use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

pub const MAX_LINE_BYTES: usize = 256 << 20;

pub struct Input {
    name: String,
    source: BufReader<Box<dyn Read>>,
    line: usize,
    after_return: bool,
}

impl Input {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Outcome<Self> {
        if path == Path::new("-") {
            return Self::new("standard input", io::stdin());
        }
        let name = path.display().to_string();
        Self::new(&name, File::open(path).map_err(unreadable(&name))?)
    }

    pub fn new(name: &str, source: impl Read + 'static) -> Outcome<Self> {
        let mut source = BufReader::new(source);
        // A byte-order mark overrides this. Without one, UTF-16 shows by its zero bytes.
        let encoding = match source.fill_buf().map_err(unreadable(name))? {
            [1..=127, 0, ..] => Some(UTF_16LE),
            [0, 1..=127, ..] => Some(UTF_16BE),
            _ => None,
        };
        let mut decoder = DecodeReaderBytesBuilder::new();
        let decoded = decoder.encoding(encoding).bom_override(true).build(source);
        Ok(Input {
            name: name.into(),
            source: BufReader::new(Box::new(decoded)),
            line: 0,
            after_return: false,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of the latest line, from 1.
    pub fn line_number(&self) -> usize {
        self.line
    }

    pub fn next_line(&mut self) -> Outcome<Option<String>> {
        let mut bytes = Vec::new();
        self.line += 1;
        loop {
            let available = self.source.fill_buf().map_err(unreadable(&self.name))?;
            if available.is_empty() && bytes.is_empty() {
                return Ok(None);
            }
            if std::mem::take(&mut self.after_return) && available[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let len = available
                .iter()
                .position(|byte| b"\n\r\0".contains(byte))
                .unwrap_or(available.len());
            let (ending, at_end) = (available.get(len).copied(), available.is_empty());
            bytes.extend_from_slice(&available[..len]);
            self.source.consume(len + usize::from(ending.is_some()));
            if ending == Some(0) {
                return Err(self.fault("this is not a text file; save it as plain text"));
            }
            if bytes.len() > MAX_LINE_BYTES {
                return Err(
                    self.fault(format!("a line may hold at most {} MiB", MAX_LINE_BYTES >> 20))
                );
            }
            if ending.is_some() || at_end {
                self.after_return = ending == Some(b'\r');
                return Ok(Some(decode(bytes)));
            }
        }
    }

    /// A complaint about the latest line.
    pub fn fault(&self, problem: impl Display) -> Failure {
        Failure::Input(format!("{}, line {}: {problem}", self.name, self.line))
    }

    /// A complaint about the whole file.
    pub fn file_fault(&self, problem: impl Display) -> Failure {
        Failure::Input(format!("{} {problem}", self.name))
    }
}

/// What is not UTF-8 is taken for the old Windows encoding. Invisible marks are dropped: joined
/// files have byte-order marks in the middle, and old ones end in Ctrl-Z.
fn decode(bytes: Vec<u8>) -> String {
    let mut text = String::from_utf8(bytes)
        .unwrap_or_else(|error| encoding_rs::WINDOWS_1252.decode(error.as_bytes()).0.into_owned());
    if !text.is_ascii() || text.contains('\u{1a}') {
        text.retain(|c| !['\u{feff}', '\u{200b}', '\u{1a}'].contains(&c));
    }
    text
}

fn unreadable(name: &str) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::Input(format!("cannot read {name}: {error}"))
}
