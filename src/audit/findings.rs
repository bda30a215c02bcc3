//! What an audit found, and how much that says about the units that it left alone.

use crate::journal::{Entry, Sitting};
use crate::plan::Unit;
use crate::simd::Kernel;
use std::path::{Path, PathBuf};

/// The chance of missing bad units that [`Audit::detectable_share`] accepts.
const RISK: f64 = 0.05;

/// The outcome of [`Auditor::run`](crate::Auditor::run) or [`describe`](crate::Auditor::describe).
#[derive(Clone, Debug)]
pub struct Audit {
    pub(super) records: Vec<AuditedUnit>,
    pub(super) population: u64,
    pub(super) seed: Option<u64>,
    pub(super) damaged_records: u64,
}

impl Audit {
    /// The units that were picked, in order. One whose records disagree is here once for each value.
    pub fn units(&self) -> &[AuditedUnit] {
        &self.records
    }

    /// How many recorded units there were to pick from.
    pub fn population(&self) -> u64 {
        self.population
    }

    /// The seed, if the units were a sample.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// How many units were counted again.
    pub fn compared(&self) -> u64 {
        self.count(|agrees| agrees.is_some())
    }

    /// How many of them have a record that differs from the recount.
    pub fn differing(&self) -> u64 {
        self.count(|agrees| agrees == Some(false))
    }

    fn count(&self, wanted: impl Fn(Option<bool>) -> bool) -> u64 {
        let units = self.records.chunk_by(|first, second| first.unit == second.unit);
        units.filter(|records| records.iter().any(|record| wanted(record.agrees()))).count() as u64
    }

    /// The least share of bad units in the population of which a random sample as large as this
    /// audit holds at least one, with 95% certainty. `None` if nothing was compared.
    pub fn detectable_share(&self) -> Option<f64> {
        let bad = detectable_units(self.compared(), self.population)?;
        Some(bad as f64 / self.population as f64)
    }

    /// How many records in the checkpoints were unreadable, and so were ignored.
    pub fn damaged_records(&self) -> u64 {
        self.damaged_records
    }
}

/// Each further bad unit must also be among those that the sample left.
fn detectable_units(sample: u64, population: u64) -> Option<u64> {
    let mut all_missed = 1.0;
    (1..=population).filter(|_| sample > 0).find(|bad| {
        let others = population - (bad - 1);
        all_missed *= others.saturating_sub(sample) as f64 / others as f64;
        all_missed <= RISK
    })
}

/// One record of a unit, beside its recount.
#[derive(Clone, Debug)]
pub struct AuditedUnit {
    pub(super) unit: Unit,
    pub(super) number: u64,
    pub(super) description: String,
    pub(super) recorded: Vec<u128>,
    /// The subtotals, and the means.
    pub(super) recount: Option<(Vec<u128>, String)>,
    sitting: Option<Sitting>,
    file: PathBuf,
    line: u64,
}

impl AuditedUnit {
    pub(super) fn new(entry: Entry, number: u64) -> Self {
        AuditedUnit {
            unit: entry.unit,
            number,
            description: String::new(),
            recorded: entry.subtotals,
            recount: None,
            sitting: entry.sitting.cloned(),
            file: entry.path.into(),
            line: entry.line,
        }
    }

    /// Whether it is known not to have been counted with this kernel.
    pub(super) fn avoided(&self, kernel: Kernel) -> bool {
        self.sitting.as_ref().is_some_and(|sitting| sitting.kernel() != Some(&kernel.to_string()))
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
        self.recount.as_ref().map(|(subtotals, _)| &subtotals[..])
    }

    /// How it counted them. The text completes "recounted by", and is not for parsing.
    pub fn means(&self) -> Option<&str> {
        self.recount.as_ref().map(|(_, means)| &means[..])
    }

    /// Whether the two are the same.
    pub fn agrees(&self) -> Option<bool> {
        self.recounted().map(|recounted| recounted == self.recorded)
    }

    /// The machine that made the record, if the checkpoint says.
    pub fn host(&self) -> Option<&str> {
        self.sitting.as_ref().map(Sitting::host)
    }

    /// The file that holds the record.
    pub fn file(&self) -> &Path {
        &self.file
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
