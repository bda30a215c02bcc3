//! What an audit found, and how much that says about the units that it left alone.

use crate::journal::{Entry, Sitting};
use crate::plan::Unit;
use crate::simd::Kernel;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// The chance of missing bad units that [`Audit::detectable_share`] accepts.
const RISK: f64 = 0.05;

/// The outcome of [`Auditor::run`](crate::Auditor::run) or [`describe`](crate::Auditor::describe).
#[derive(Clone, Debug)]
pub struct Audit {
    /// In the order of their units.
    pub(super) records: Vec<AuditedUnit>,
    pub(super) sample: Sample,
    pub(super) damaged_records: u64,
    pub(super) records_changed: bool,
}

impl Audit {
    /// The units that were picked, by their numbers. One whose records disagree is here once for
    /// each value.
    pub fn units(&self) -> &[AuditedUnit] {
        &self.records
    }

    /// How many recorded units there are to pick from.
    pub fn population(&self) -> u64 {
        self.sample.population
    }

    /// The seed, if the units were a sample.
    pub fn seed(&self) -> Option<u64> {
        self.sample.seed
    }

    /// How many units the whole sample has, in all its shards together.
    pub fn sample_size(&self) -> u64 {
        self.sample.size
    }

    /// How many of them are this audit's to count again: all, unless it is a shard.
    pub fn picked(&self) -> u64 {
        self.sample.units.len() as u64
    }

    /// How many units were counted again.
    pub fn compared(&self) -> u64 {
        self.by_unit().filter(|records| records[0].recount.is_some()).count() as u64
    }

    /// How many units were counted again from the start of the sample's random order, with none
    /// left out between them. In an interrupted audit, only these are a fair sample: the others
    /// that were compared are those that happened to be quick.
    pub fn compared_without_gaps(&self) -> u64 {
        let unfinished = self.records.iter().filter(|record| record.recount.is_none());
        unfinished.map(|record| record.turn as u64).min().unwrap_or(self.picked())
    }

    /// How many of the compared units have a record that differs from the recount.
    pub fn differing(&self) -> u64 {
        let differs = |record: &AuditedUnit| record.agrees() == Some(false);
        self.by_unit().filter(|records| records.iter().any(differs)).count() as u64
    }

    /// The least share of bad units in the population of which this audit would have found at least
    /// one, with 95% certainty. It rests on the units that were
    /// [compared without gaps](Self::compared_without_gaps).
    ///
    /// `None` if there are no such units, if the units were named and not drawn at random, or if
    /// the [records have changed](Self::records_changed).
    pub fn detectable_share(&self) -> Option<f64> {
        self.share_caught_by(self.compared_without_gaps())
    }

    /// What [`detectable_share`](Self::detectable_share) is for the whole sample, once every shard
    /// of it has finished.
    pub fn detectable_share_of_whole_sample(&self) -> Option<f64> {
        self.share_caught_by(self.sample.size)
    }

    /// Whether, since the audit's checkpoint was begun, a record of a picked unit has changed, or the
    /// number of recorded units. The sample then says nothing about the units outside it.
    pub fn records_changed(&self) -> bool {
        self.records_changed
    }

    /// The expected core time of the units that have no recount yet. It is a multiple of the
    /// times that the checkpoints record for them.
    pub fn core_time_left(&self) -> Duration {
        duration(self.seconds_left().sum())
    }

    /// [`core_time_left`](Self::core_time_left) as wall time on this many cores, of which each unit can use only one.
    pub fn wall_time_left(&self, cores: usize) -> Duration {
        let longest = duration(self.seconds_left().fold(0.0, f64::max));
        self.core_time_left().div_f64(cores.max(1) as f64).max(longest)
    }

    /// How many records in the checkpoints were unreadable, and so were ignored.
    pub fn damaged_records(&self) -> u64 {
        self.damaged_records
    }

    pub(super) fn records_of(&self, unit: Unit) -> &[AuditedUnit] {
        &self.records[self.positions_of(unit)]
    }

    pub(super) fn set_recount(&mut self, unit: Unit, recount: &Recount) {
        for position in self.positions_of(unit) {
            self.records[position].recount = Some(recount.clone());
        }
    }

    fn positions_of(&self, unit: Unit) -> Range<usize> {
        let start = self.records.partition_point(|record| record.unit < unit);
        start..self.records.partition_point(|record| record.unit <= unit)
    }

    fn by_unit(&self) -> impl Iterator<Item = &[AuditedUnit]> {
        self.records.chunk_by(|first, second| first.unit == second.unit)
    }

    fn seconds_left(&self) -> impl Iterator<Item = f64> {
        let unfinished = self.by_unit().filter(|records| records[0].recount.is_none());
        unfinished.map(|records| records[0].expected_seconds)
    }

    fn share_caught_by(&self, units: u64) -> Option<f64> {
        if self.sample.seed.is_none() || self.records_changed {
            return None;
        }
        let bad = detectable_units(units, self.sample.population)?;
        Some(bad as f64 / self.sample.population as f64)
    }
}

fn duration(seconds: f64) -> Duration {
    // Far beyond any audit, and small enough to divide without overflow.
    const LONGEST: f64 = 1e18;
    Duration::try_from_secs_f64(seconds.min(LONGEST)).unwrap_or_default()
}

/// The fewest bad units of which a random sample holds one, but for the [`RISK`].
///
/// The sample misses them all if the first is among the units that it left, and so is the second
/// among those that remain, and so on.
fn detectable_units(sample: u64, population: u64) -> Option<u64> {
    if sample == 0 {
        return None;
    }
    let mut chance_of_missing_all = 1.0;
    (1..=population).find(|bad| {
        let remaining = population - (bad - 1);
        chance_of_missing_all *= remaining.saturating_sub(sample) as f64 / remaining as f64;
        chance_of_missing_all <= RISK
    })
}

/// One record of a unit, beside its recount.
#[derive(Clone, Debug)]
pub struct AuditedUnit {
    pub(super) unit: Unit,
    pub(super) number: u64,
    /// The unit's position in the sample's random order, from 0.
    pub(super) turn: usize,
    pub(super) description: String,
    pub(super) recorded: Vec<u128>,
    pub(super) origin: Arc<Origin>,
    pub(super) line: u64,
    /// The time that its record gives, times the slowdown of the method that recounts it.
    pub(super) expected_seconds: f64,
    pub(super) recount: Option<Recount>,
}

/// The units that were picked. An audit's checkpoint keeps this, since a run that is still going
/// would have other units to pick from the next time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sample {
    /// `None` if the units were named.
    pub seed: Option<u64>,
    /// How many recorded units there were to pick from.
    pub population: u64,
    /// How many were picked, for all shards together.
    pub size: u64,
    /// The units of this shard, in their random order.
    pub units: Vec<Unit>,
}

/// What an audit found for one unit.
#[derive(Clone, Debug)]
pub(super) struct Recount {
    pub subtotals: Vec<u128>,
    pub time: Duration,
    /// It completes "recounted by".
    pub method: Arc<str>,
}

/// The file that holds a record, and the process that wrote it if the file says.
#[derive(Debug)]
pub(super) struct Origin {
    file: PathBuf,
    sitting: Option<Sitting>,
}

impl Origin {
    pub(super) fn of(entry: &Entry) -> Self {
        Origin { file: entry.path.into(), sitting: entry.sitting.cloned() }
    }

    pub(super) fn is_that_of(&self, entry: &Entry) -> bool {
        self.file == entry.path && self.sitting.as_ref() == entry.sitting
    }
}

impl AuditedUnit {
    /// Whether it is known not to have been counted with this kernel.
    pub(super) fn avoided(&self, kernel: Kernel) -> bool {
        let sitting = self.origin.sitting.as_ref();
        sitting.is_some_and(|sitting| sitting.kernel() != Some(&kernel.to_string()))
    }

    /// Its number, counting through all the passes of the run.
    pub fn unit(&self) -> u64 {
        self.number
    }

    /// The name of its pass: see [`Report::passes`](crate::Report::passes).
    pub fn pass(&self) -> &'static str {
        self.unit.pass.name()
    }

    /// What it adds up. The text is not for parsing.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The subtotals in the checkpoint: one, unless the run is by first row or by square.
    pub fn recorded(&self) -> &[u128] {
        &self.recorded
    }

    /// The subtotals that the audit found, if it counted this unit.
    pub fn recounted(&self) -> Option<&[u128]> {
        self.recount.as_ref().map(|recount| &recount.subtotals[..])
    }

    /// The method by which it counted them. The text completes "recounted by", and is not for
    /// parsing.
    pub fn means(&self) -> Option<&str> {
        self.recount.as_ref().map(|recount| &*recount.method)
    }

    /// Whether the recorded and the recounted subtotals are the same.
    pub fn agrees(&self) -> Option<bool> {
        self.recounted().map(|recounted| recounted == self.recorded)
    }

    /// The machine that made the record, if the checkpoint says.
    pub fn host(&self) -> Option<&str> {
        self.origin.sitting.as_ref().map(Sitting::host)
    }

    /// The file that holds the record.
    pub fn file(&self) -> &Path {
        &self.origin.file
    }

    /// Its line there, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }
}

#[test]
fn what_a_sample_would_catch_follows_the_hypergeometric_law() {
    // The rule of three: 1 - 0.05^(1/300) is 0.9936%.
    assert!((9930..9940).contains(&detectable_units(300, 1_000_000).unwrap()));
    // Five of ten miss three bad units 21 times in 252, and four 6 times.
    assert_eq!(detectable_units(5, 10), Some(4));
    assert_eq!([detectable_units(10, 10), detectable_units(0, 10)], [Some(1), None]);
}

#[test]
fn units_that_overtook_a_slow_one_add_nothing_to_the_claim() {
    use crate::plan::Pass;
    let origin = Arc::new(Origin { file: PathBuf::new(), sitting: None });
    let recount = Recount { subtotals: vec![1], time: Duration::ZERO, method: "".into() };
    let record = |turn: usize| AuditedUnit {
        unit: Unit { pass: Pass::Count, index: turn as u64 },
        number: turn as u64,
        turn,
        description: String::new(),
        recorded: vec![1],
        origin: Arc::clone(&origin),
        line: 0,
        expected_seconds: 7.0,
        recount: (turn != 5).then(|| recount.clone()),
    };
    let records: Vec<AuditedUnit> = (0..9).map(record).collect();
    let units = records.iter().map(|record| record.unit).collect();
    let sample = Sample { seed: Some(0), population: 10, size: 9, units };
    let audit = Audit { records, sample, damaged_records: 0, records_changed: false };
    assert_eq!((audit.compared(), audit.compared_without_gaps()), (8, 5));
    // Five of ten catch four bad units, as above.
    assert_eq!(audit.detectable_share(), Some(0.4));
    assert_eq!(audit.wall_time_left(4), Duration::from_secs(7));
}
