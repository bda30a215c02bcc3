//! An audit's own checkpoint: its options, its sample, and each result. The format is in
//! `docs/internals/journal.md`.
//!
//! ```text
//! queens-audit 1
//! audit OPTIONS seed=7 population=1964 size=300 records=DIGEST units=count:52,count:7,... CRC
//! result count:52 SUBTOTALS MICROSECONDS METHOD CRC
//! ```
//!
//! As in a count's journal, the file only grows, and a result's checksum also covers the `audit`
//! line, so that it is valid in no other audit.

use super::findings::{Audit, Recount, Sample};
use crate::error::Error;
use crate::journal::{Log, Seal, first_difference, list};
use crate::plan::{Pass, Unit};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

const FIRST_LINE: &str = "queens-audit 1";

/// Results are handed to the system at once, which a kill cannot undo. This often they are also
/// synced, against a power cut.
const SYNC_EVERY: Duration = Duration::from_secs(2);

/// The checkpoint of an audit, which this process alone may append to.
pub(super) struct AuditCheckpoint {
    log: Log,
    /// The run and the options, as the `audit` line has them.
    options: String,
    /// The checksum of results. It is set once the file has an `audit` line.
    seal: Seal,
    /// The time of the first result that is not yet synced.
    unsynced_since: Option<Instant>,
}

/// What a checkpoint holds of an audit that was begun before.
pub(super) struct Saved {
    pub sample: Sample,
    /// The [`digest`] of the sample's records at that time.
    pub digest: u32,
    pub results: Vec<(Unit, Recount)>,
    pub damaged_records: u64,
}

impl AuditCheckpoint {
    /// Opens or creates the checkpoint of the audit with these options, and reads what it holds.
    /// A file that is refused is left as it was.
    pub(super) fn open(
        path: &Path,
        options: String,
        seed: Option<u64>,
    ) -> Result<(Self, Option<Saved>), Error> {
        let log = Log::open(path)?;
        let bytes = read(path, log.file())?;
        let mut checkpoint =
            AuditCheckpoint { log, options, seal: Seal::default(), unsynced_since: None };
        let saved = checkpoint.parse(&String::from_utf8_lossy(&bytes), seed)?;
        if saved.is_none() {
            // At once, so that a folder of journals never seems to hold an empty one.
            checkpoint.append(&format!("{FIRST_LINE}\n"))?;
        }
        Ok((checkpoint, saved))
    }

    /// Records the sample of an audit that has just begun.
    pub(super) fn begin(&mut self, audit: &Audit) -> Result<(), Error> {
        let Sample { seed, population, size, units } = &audit.sample;
        let seed = seed.map_or("none".into(), |seed| seed.to_string());
        let units: Vec<String> = units.iter().copied().map(unit_name).collect();
        let header = format!(
            "audit {} seed={seed} population={population} size={size} records={:08x} units={}",
            self.options,
            digest(audit),
            units.join(",")
        );
        self.seal = Seal::for_records(&header);
        self.append(&Seal::default().seal(header))?;
        self.save()
    }

    pub(super) fn add(&mut self, unit: Unit, recount: &Recount) -> Result<(), Error> {
        let Recount { subtotals, time, method } = recount;
        let (unit, subtotals, micros) = (unit_name(unit), list(subtotals), time.as_micros());
        self.unsynced_since.get_or_insert_with(Instant::now);
        self.append(&self.seal.seal(format!("result {unit} {subtotals} {micros} {method}")))
    }

    /// Saves, if that is due.
    pub(super) fn keep_up(&mut self) -> Result<(), Error> {
        let is_due = self.unsynced_since.is_some_and(|since| since.elapsed() >= SYNC_EVERY);
        if is_due { self.save() } else { Ok(()) }
    }

    /// Makes all results as safe as the file system can.
    pub(super) fn save(&mut self) -> Result<(), Error> {
        self.unsynced_since = None;
        self.log.save().map(drop)
    }

    fn append(&mut self, line: &str) -> Result<(), Error> {
        self.log.add(line);
        self.log.hand_over()
    }

    /// `None` if the file ends before its `audit` line does, as after a crash at the very start.
    fn parse(&mut self, text: &str, seed: Option<u64>) -> Result<Option<Saved>, Error> {
        let mut lines = lines(text);
        let header = loop {
            let Some(line) = lines.next() else { return Ok(None) };
            if let Some(header) = Seal::default().open(line) {
                break header;
            }
            let is_torn_header = line.starts_with("audit ") || "audit".starts_with(line);
            if !FIRST_LINE.starts_with(line) && !is_torn_header {
                return Err(Error::checkpoint(self.log.path(), DAMAGED_HEADER));
            }
        };
        let (options, sample, digest) = parse_header(header)
            .ok_or_else(|| Error::checkpoint(self.log.path(), DAMAGED_HEADER))?;
        let difference = match (sample.seed, seed) {
            (Some(saved), Some(given)) if saved != given => {
                Some(format!("seed={saved}, not seed={given}"))
            }
            _ => first_difference(options, &self.options),
        };
        if let Some(difference) = difference {
            let problem = format!(
                "is from another audit ({difference}); repeat that audit's options, or name another file"
            );
            return Err(Error::checkpoint(self.log.path(), &problem));
        }

        self.seal = Seal::for_records(header);
        let mut saved = Saved { sample, digest, results: Vec::new(), damaged_records: 0 };
        for line in lines {
            match self.seal.open(line).and_then(parse_result) {
                Some(result) => saved.results.push(result),
                None => saved.damaged_records += 1,
            }
        }
        Ok(Some(saved))
    }
}

const DAMAGED_HEADER: &str =
    "has a damaged start, so its sample is unknown; restore it, or name another file";

/// A checksum of what is recorded for the sample, by which a resumed audit sees a change. It does
/// not depend on the order of the files.
pub(super) fn digest(audit: &Audit) -> u32 {
    let checksums = audit.records.iter().map(|record| {
        crc32fast::hash(format!("{} {}", unit_name(record.unit), list(&record.recorded)).as_bytes())
    });
    checksums.fold(0, u32::wrapping_add)
}

/// The whole file, once its start has shown that it is an audit's: another file may be huge.
fn read(path: &Path, mut file: &File) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    file.take(64).read_to_end(&mut bytes).map_err(Error::io(path))?;
    let start = String::from_utf8_lossy(&bytes);
    let first_line = lines(&start).next().unwrap_or_default();
    if !FIRST_LINE.starts_with(first_line) {
        let problem = match first_line.split(' ').next() {
            Some("queens-audit") => "is in a later format; open it with a newer queens",
            Some("queens-journal") => "is the checkpoint of a count; an audit needs its own file",
            _ => "is not the checkpoint of an audit; name another file",
        };
        return Err(Error::checkpoint(path, problem));
    }
    file.read_to_end(&mut bytes).map_err(Error::io(path))?;
    Ok(bytes)
}

/// The lines that are not blank, without what an editor or a crash may have put around them.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let is_padding = |c: char| c.is_whitespace() || c == '\0' || c == '\u{feff}';
    let lines = text.split(['\n', '\r']).map(move |line| line.trim_matches(is_padding));
    lines.filter(|line| !line.is_empty())
}

/// The options, the sample and the digest of an `audit` line.
fn parse_header(header: &str) -> Option<(&str, Sample, u32)> {
    let (options, rest) = header.strip_prefix("audit ")?.rsplit_once(" seed=")?;
    let (seed, rest) = rest.split_once(" population=")?;
    let (population, rest) = rest.split_once(" size=")?;
    let (size, rest) = rest.split_once(" records=")?;
    let (digest, units) = rest.split_once(" units=")?;
    let sample = Sample {
        seed: if seed == "none" { None } else { Some(seed.parse().ok()?) },
        population: population.parse().ok()?,
        size: size.parse().ok()?,
        units: units.split(',').map(parse_unit).collect::<Option<_>>()?,
    };
    Some((options, sample, u32::from_str_radix(digest, 16).ok()?))
}

fn parse_result(text: &str) -> Option<(Unit, Recount)> {
    let mut fields = text.strip_prefix("result ")?.splitn(4, ' ');
    let unit = parse_unit(fields.next()?)?;
    let subtotals = fields.next()?.split(',').map(|subtotal| subtotal.parse().ok());
    let recount = Recount {
        subtotals: subtotals.collect::<Option<_>>()?,
        time: Duration::from_micros(fields.next()?.parse().ok()?),
        method: fields.next()?.into(),
    };
    Some((unit, recount))
}

/// A unit by its pass and its number there. Its number in the run changes when a pass is added.
fn unit_name(unit: Unit) -> String {
    format!("{}:{}", unit.pass.name(), unit.index)
}

fn parse_unit(name: &str) -> Option<Unit> {
    let (pass, index) = name.split_once(':')?;
    let pass = Pass::ALL.into_iter().find(|known| known.name() == pass)?;
    Some(Unit { pass, index: index.parse().ok()? })
}
