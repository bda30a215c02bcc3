//! The lines of a journal, format 1. `docs/journal.md` describes it.

use super::shard::Shard;
use std::time::Duration;

pub(super) const MAGIC: &str = "queens-journal";
pub(super) const VERSION: &str = "1";

/// More units than any run has, and few enough that sums of them cannot overflow.
const MAX_UNITS: u64 = 1 << 48;

/// One of the sums that a run computes. Units are numbered through all passes in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pass {
    pub name: String,
    pub units: u64,
    pub denominator: u32,
}

/// Everything that defines a run, and which shard of it a journal holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub n: usize,
    pub engine: String,
    pub board: String,
    pub passes: Vec<Pass>,
    pub shard: Shard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Record {
    Unit {
        unit: u64,
        subtotal: u128,
        time: Duration,
    },
    /// The wall time of all sittings so far.
    Clock(Duration),
}

impl Header {
    pub(crate) fn units(&self) -> u64 {
        self.passes.iter().map(|pass| pass.units).sum()
    }

    /// The pass that a unit is in, and its number there.
    pub(super) fn locate(&self, mut unit: u64) -> (usize, u64) {
        let mut pass = 0;
        while unit >= self.passes[pass].units {
            unit -= self.passes[pass].units;
            pass += 1;
        }
        (pass, unit)
    }

    /// What all the shards of a run have in common.
    pub(super) fn identity(&self) -> String {
        let Header { n, engine, board, .. } = self;
        let passes: Vec<String> = (self.passes.iter())
            .map(|pass| format!("{}:{}:{}", pass.name, pass.units, pass.denominator))
            .collect();
        format!("n={n} engine={engine} board={board} passes={}", passes.join(","))
    }

    pub(super) fn describe(&self) -> String {
        format!("{} shard={}/{}", self.identity(), self.shard.index(), self.shard.count())
    }

    /// The first two lines of its journal.
    pub(super) fn to_lines(&self) -> String {
        format!("{MAGIC} {VERSION}\n{}", Seal::default().seal(&format!("run {}", self.describe())))
    }

    /// Reads the second line.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let mut words = Seal::default().open(line)?.strip_prefix("run ")?.split(' ');
        let mut field = |name: &str| words.next()?.strip_prefix(name)?.strip_prefix('=');
        let (n, engine, board) = (field("n")?.parse().ok()?, field("engine")?, field("board")?);
        let passes = field("passes")?.split(',').map(parse_pass).collect::<Option<_>>()?;
        let (index, count) = field("shard")?.split_once('/')?;
        let shard = Shard::new(index.parse().ok()?, count.parse().ok()?).ok()?;
        let header = Header { n, engine: engine.into(), board: board.into(), passes, shard };
        words.next().is_none().then_some(header)
    }
}

fn parse_pass(text: &str) -> Option<Pass> {
    let [name, units, denominator] = text.split(':').collect::<Vec<_>>()[..] else { return None };
    let units = units.parse().ok().filter(|&units| units < MAX_UNITS)?;
    let denominator = denominator.parse().ok().filter(|&denominator| denominator > 0)?;
    Some(Pass { name: name.into(), units, denominator })
}

/// Checksums lines. A record's sum also covers its run's identity, so it is valid in no other run.
#[derive(Clone, Copy, Default)]
pub(super) struct Seal(u32);

impl Seal {
    pub(super) fn for_records(header: &Header) -> Self {
        Seal(crc32fast::hash(header.identity().as_bytes()))
    }

    fn checksum(self, text: &str) -> String {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(text.as_bytes());
        format!("{:08x}", hasher.finalize())
    }

    fn seal(self, text: &str) -> String {
        format!("{text} {}\n", self.checksum(text))
    }

    fn open(self, line: &str) -> Option<&str> {
        let (text, checksum) = line.rsplit_once(' ')?;
        (checksum == self.checksum(text)).then_some(text)
    }

    pub(super) fn write(self, record: Record) -> String {
        self.seal(&match record {
            Record::Unit { unit, subtotal, time } => {
                format!("unit {unit} {subtotal} {}", time.as_micros())
            }
            Record::Clock(time) => format!("clock {}", time.as_micros()),
        })
    }

    pub(super) fn read(self, line: &str) -> Option<Record> {
        let time = |micros: &str| micros.parse().ok().map(Duration::from_micros);
        match self.open(line)?.split(' ').collect::<Vec<_>>()[..] {
            ["unit", unit, subtotal, micros] => Some(Record::Unit {
                unit: unit.parse().ok()?,
                subtotal: subtotal.parse().ok()?,
                time: time(micros)?,
            }),
            ["clock", micros] => time(micros).map(Record::Clock),
            _ => None,
        }
    }
}
