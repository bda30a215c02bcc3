//! Reading one file: headers that are held against the plan, and the records under each.

use super::header::{FORMAT, Header, MAGIC};
use super::record::{Record, Seal};
use super::sitting::Sitting;
use crate::engine::Engine;
use crate::error::Error;
use crate::plan::{Numbering, Plan, Question, Unit};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::time::Duration;

/// Longer than a record with a subtotal for each of 64 by 64 squares.
const MAX_LINE: u64 = 1 << 18;
/// More zeros in a row than a crash leaves, so that reading a device comes to an end.
const MAX_ZEROS: usize = 1 << 30;

/// The search for a header gives up after this many lines that are no records.
const MOST_STRAY_LINES: u32 = 100;

pub(super) const NO_JOURNAL: &str = "is not a queens checkpoint; name another file";
/// Windows PowerShell's `>` saves a program's output so.
const UTF_16: &str =
    "is in UTF-16, and a checkpoint is in UTF-8; convert it, as with `iconv -f utf-16`";
pub(super) const DAMAGED_HEADER: &str =
    "has a damaged header, so its run is unknown; restore it, or start a new file";

/// How a file begins.
pub(super) enum Start {
    Header(Header),
    /// It is empty, all zeros, or ends within its header: a crash before any work leaves that.
    Nothing,
    /// It has records, and no header to say whose they are.
    Damaged,
    /// It is some other kind of file.
    Foreign,
}

/// What a line of a journal says.
pub(super) enum Event {
    Header(Header),
    Unit {
        unit: Unit,
        subtotals: Vec<u128>,
        time: Duration,
    },
    Clock(Duration),
    /// `None` if the record is damaged, so that its units are not put down to the sitting before.
    Sitting(Option<Sitting>),
    Damage,
}

pub(super) struct Reader<'a, R> {
    pub path: &'a Path,
    /// The format that was last declared, or 0.
    pub format: u32,
    /// The number of the line that was last read, from 1.
    pub line: u64,
    source: BufReader<R>,
    /// The line that was last read.
    bytes: Vec<u8>,
    /// Whether that was only the start of an overlong line.
    mid_line: bool,
    /// Whether records without a header came before the first whole one.
    had_damaged_start: bool,
}

impl<'a, R: Read> Reader<'a, R> {
    pub(super) fn new(path: &'a Path, source: R) -> Self {
        let source = BufReader::with_capacity(1 << 16, source);
        Reader {
            path,
            format: 0,
            line: 0,
            source,
            bytes: Vec::new(),
            mid_line: false,
            had_damaged_start: false,
        }
    }

    /// Reads up to the first header. Only torn headers may come before it, so that a file which is
    /// to be appended to is surely a journal.
    pub(super) fn start_strictly(&mut self) -> Result<Start, Error> {
        while let Some(line) = self.next_line()? {
            if self.format > 0
                && let Some(header) = self.header(&line)?
            {
                return Ok(Start::Header(header));
            }
            let is_torn_second_line =
                self.format > 0 && (line.starts_with("run ") || "run".starts_with(&line));
            if is_torn_first_line(&line) || is_torn_second_line {
                continue;
            }
            return match self.bytes[..] {
                _ if self.format > 0 => Ok(Start::Damaged),
                [0, ..] => Ok(Start::Damaged),
                [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Err(self.refusal(UTF_16)),
                _ => Ok(Start::Foreign),
            };
        }
        Ok(Start::Nothing)
    }

    /// Reads up to the first header, past what may stand before it in a stream: the greeting of a
    /// login shell, or a journal with a damaged header to which `cat` has joined others.
    pub(super) fn start(&mut self) -> Result<Start, Error> {
        let start = self.start_strictly()?;
        if let Start::Header(_) | Start::Nothing = start {
            return Ok(start);
        }
        let mut stray_lines = 0;
        while stray_lines < MOST_STRAY_LINES
            && let Some(line) = self.next_line()?
        {
            if self.format > 0
                && let Some(header) = self.header(&line)?
            {
                self.had_damaged_start = matches!(start, Start::Damaged);
                return Ok(Start::Header(header));
            }
            let is_record =
                ["unit ", "clock ", "sitting "].iter().any(|kind| line.starts_with(kind));
            stray_lines += u32::from(!is_record);
        }
        Ok(start)
    }

    /// Reads the rest. `visit` gets the first header too.
    pub(super) fn events(
        &mut self,
        first: Header,
        plan: &Plan,
        mut visit: impl FnMut(Event, &Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut seal, mut numbering) = self.admit(&first, plan)?;
        if self.had_damaged_start {
            visit(Event::Damage, self)?;
        }
        visit(Event::Header(first), self)?;
        while let Some(line) = self.next_line()? {
            if let Some(header) = self.header(&line)? {
                (seal, numbering) = self.admit(&header, plan)?;
                visit(Event::Header(header), self)?;
                continue;
            }
            let event = match seal.open(&line).and_then(Record::parse) {
                Some(Record::Unit { number, subtotals, time }) => match numbering.unit(number) {
                    Some(unit) if subtotals.len() == plan.job(unit.pass).width() => {
                        Event::Unit { unit, subtotals, time }
                    }
                    _ => Event::Damage,
                },
                Some(Record::Clock(time)) => Event::Clock(time),
                Some(Record::Sitting(sitting)) => Event::Sitting(Some(sitting)),
                Some(Record::Unknown) => continue,
                None if line.starts_with("sitting") => Event::Sitting(None),
                None => Event::Damage,
            };
            visit(event, self)?;
        }
        Ok(())
    }

    /// The header on this line, if the line is one and its checksum is right.
    fn header(&self, line: &str) -> Result<Option<Header>, Error> {
        let text = line.starts_with("run ").then(|| Seal::default().open(line)).flatten();
        let unknown = "is of a kind of run that this version does not know";
        let fields = text.and_then(|text| text.strip_prefix("run "));
        fields.map(|fields| Header::parse(fields).ok_or_else(|| self.refusal(unknown))).transpose()
    }

    /// Checks that a header is of the plan's run, and has the plan's numbers of units: its checksum
    /// shows only that it is whole. Returns what is needed to read the records under it.
    fn admit(&self, header: &Header, plan: &Plan) -> Result<(Seal, Numbering), Error> {
        let engine = header.question.engine;
        if engine != plan.question.engine
            && header.question == (Question { engine, ..plan.question.clone() })
        {
            return Err(self.refusal(&another_engine(engine, &plan.question)));
        }
        if header.question != plan.question {
            return Err(self.another_run(&header.difference_in_question(&plan.question)));
        }
        let real = Header::new(plan, header.passes, header.shard);
        if *header != real {
            let difference = header.difference(&real);
            return Err(self.refusal(&format!(
                "has a header that is not the real plan of its run ({difference}); leave it out"
            )));
        }
        Ok((header.seal(), plan.numbering(header.passes)))
    }

    /// The next line that is not blank, less what an editor or a crash may have put around it.
    /// Zeros alone make an empty line.
    fn next_line(&mut self) -> Result<Option<String>, Error> {
        loop {
            if !self.read_bytes().map_err(Error::io(self.path))? {
                return Ok(None);
            }
            let is_padding = |c: char| c.is_whitespace() || c == '\0' || c == '\u{feff}';
            let text = String::from_utf8_lossy(&self.bytes);
            let mut line = text.trim_matches(is_padding);
            if line.is_empty() && self.bytes.starts_with(&[0]) {
                return Ok(Some(String::new()));
            }
            // A journal's first line may stand at the end of another line: `cat` joins it to the
            // last line of a journal that was cut off, which may have been a first line too.
            let mut declared = None;
            while let Some((head, format)) = line.rsplit_once(' ')
                && let Some(before) = head.strip_suffix(MAGIC)
                && let Ok(format) = format.parse()
            {
                if !(1..=FORMAT).contains(&format) {
                    let problem =
                        format!("is in journal format {format}; open it with a newer queens");
                    return Err(self.refusal(&problem));
                }
                declared.get_or_insert(format);
                line = before.trim_matches(is_padding);
            }
            self.format = declared.unwrap_or(self.format);
            if !line.is_empty() {
                return Ok(Some(line.into()));
            }
        }
    }

    /// Reads a line into `bytes`, with one zero for any number at its start. False at the end.
    fn read_bytes(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        let mut skipped = 0;
        while let zeros @ 1.. = self.source.fill_buf()?.iter().take_while(|&&b| b == 0).count() {
            self.source.consume(zeros);
            self.bytes.resize(1, 0);
            skipped += zeros;
            if skipped > MAX_ZEROS {
                return Err(io::Error::other("it holds over a GiB of zeros; leave it out"));
            }
        }
        (&mut self.source).take(MAX_LINE).read_until(b'\n', &mut self.bytes)?;
        self.line += u64::from(!self.mid_line);
        self.mid_line = !self.bytes.ends_with(b"\n");
        Ok(!self.bytes.is_empty())
    }

    pub(super) fn refusal(&self, problem: &str) -> Error {
        Error::checkpoint(self.path, problem)
    }

    pub(super) fn another_run(&self, difference: &str) -> Error {
        self.refusal(&format!("is from another run ({difference}); give each run its own files"))
    }
}

/// Whether a line could be the start of a journal's first line, or several such starts in a row.
fn is_torn_first_line(line: &str) -> bool {
    let mut starts = line.split('q');
    starts.next() == Some("") && starts.all(|rest| MAGIC[1..].starts_with(rest.trim_end()))
}

/// What to say of a journal that differs from the run in its engine alone.
fn another_engine(found: Engine, run: &Question) -> String {
    let wanted = run.engine;
    format!(
        "is from another run (engine={found}, not engine={wanted}), and the units of two engines do \
         not add up; keep the checkpoints of one engine, and name it in every count"
    )
}
