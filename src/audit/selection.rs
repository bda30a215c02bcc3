//! Which recorded units an audit takes, and in what order.
//!
//! The seed gives each unit a random number, its *lot*. The sample is the units with the lowest
//! lots, in the order of their lots. So it does not depend on the order of the files, and its first
//! k units are a random sample too, for every k: that is what an interrupted audit can rely on.

use super::findings::{Audit, AuditedUnit, Origin, Sample};
use crate::error::Error;
use crate::journal::{Entry, Journals, Marks};
use crate::plan::{Numbering, Plan, Unit};
use crate::work::{Shard, scramble};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

/// This many units catch one bad unit in a hundred, with 95% certainty.
const DEFAULT_SAMPLE: u64 = 300;

/// The options that decide which units are taken.
pub(super) struct Selection {
    pub size: u64,
    pub given_seed: Option<u64>,
    /// The seed if none is given. It is drawn once, so that describing and running agree.
    spare_seed: u64,
    /// The units to take in place of a random sample.
    pub numbers: Option<BTreeSet<u64>>,
    pub host: Option<String>,
    pub class: Option<usize>,
    pub shard: Option<(u32, u32)>,
}

/// The checkpoints under audit.
pub(super) struct Recorded {
    pub journals: Journals,
    pub plan: Plan,
    pub numbering: Numbering,
    pub damaged_records: u64,
}

impl Default for Selection {
    fn default() -> Self {
        Selection {
            size: DEFAULT_SAMPLE,
            given_seed: None,
            // Short enough to type, and for JSON to hold as a number.
            spare_seed: RandomState::new().hash_one(()) >> 32,
            numbers: None,
            host: None,
            class: None,
            shard: None,
        }
    }
}

impl Selection {
    /// The shard of the sample, or an error if the options do not define one.
    pub(super) fn shard(&self) -> Result<Shard, Error> {
        let Some((index, count)) = self.shard else { return Ok(Shard::WHOLE) };
        if self.given_seed.is_none() && self.numbers.is_none() {
            let problem = "the shards of an audit need a seed, the same for all, to share a sample";
            return Err(Error::Invalid(problem.into()));
        }
        Shard::new(index, count)
    }

    /// The options, but for the seed, as fields of an audit's checkpoint.
    pub(super) fn fields(&self) -> String {
        let size = match (&self.numbers, self.size) {
            (Some(numbers), _) => {
                let numbers: Vec<String> = numbers.iter().map(u64::to_string).collect();
                format!("unit={}", numbers.join(","))
            }
            (None, u64::MAX) => "sample=all".into(),
            (None, size) => format!("sample={size}"),
        };
        // In quotes, a host's name can be neither `any` nor the end of the line.
        let host = self.host.as_ref().map_or("any".into(), |host| format!("{host:?}"));
        let class = self.class.map_or("any".into(), |class| class.to_string());
        let (index, count) = self.shard.unwrap_or((1, 1));
        format!("{size} class={class} shard={index}/{count} host={host}")
    }

    /// Picks the units.
    pub(super) fn pick(&self, recorded: &Recorded) -> Result<Sample, Error> {
        let seed = self.numbers.is_none().then(|| self.given_seed.unwrap_or(self.spare_seed));
        let (mut seen, mut population) = (Marks::default(), 0);
        let mut lowest_lots: BTreeSet<(u64, Unit)> = BTreeSet::new();
        recorded.journals.visit(&recorded.plan, |entry| {
            if !self.admits(&entry, &recorded.plan)
                || std::mem::replace(seen.get_mut(entry.unit), 1) != 0
            {
                return;
            }
            population += 1;
            let number = recorded.numbering.number(entry.unit);
            if let Some(seed) = seed {
                lowest_lots.insert((lot(seed, entry.unit), entry.unit));
                if lowest_lots.len() as u64 > self.size {
                    lowest_lots.pop_last();
                }
            } else if self.numbers.as_ref().is_some_and(|numbers| numbers.contains(&number)) {
                lowest_lots.insert((number, entry.unit));
            }
        })?;

        let is_missing = |&number: &u64| {
            let unit = recorded.numbering.unit(number);
            unit.is_none_or(|unit| !lowest_lots.contains(&(number, unit)))
        };
        if let Some(number) = self.numbers.iter().flatten().copied().find(is_missing) {
            return Err(Error::Invalid(format!(
                "unit {number} is not recorded here; the run has {} units, numbered from 0",
                recorded.numbering.len()
            )));
        }
        let (shard, size) = (self.shard()?, lowest_lots.len() as u64);
        let dealt = (0..).zip(lowest_lots).filter(|&(position, _)| shard.holds(position));
        Ok(Sample { seed, population, size, units: dealt.map(|(_, (_, unit))| unit).collect() })
    }

    /// An audit of the sample that has compared nothing yet: it holds what is recorded for each
    /// unit, once for each different value.
    pub(super) fn find_records(&self, recorded: &Recorded, sample: Sample) -> Result<Audit, Error> {
        let Recorded { journals, plan, numbering, damaged_records } = recorded;
        let turns: HashMap<Unit, usize> = sample.units.iter().copied().zip(0..).collect();
        let mut found: BTreeMap<Unit, Vec<AuditedUnit>> = BTreeMap::new();
        let mut latest_origin: Option<Arc<Origin>> = None;
        journals.visit(plan, |entry| {
            let Some(&turn) = turns.get(&entry.unit).filter(|_| self.admits(&entry, plan)) else {
                return;
            };
            let records = found.entry(entry.unit).or_insert_with(|| Vec::with_capacity(1));
            if records.iter().any(|record| record.recorded == entry.subtotals) {
                return;
            }
            // Neighbouring records share one copy of their file's name and their machine's.
            latest_origin.take_if(|origin| !origin.is_that_of(&entry));
            let origin = latest_origin.get_or_insert_with(|| Arc::new(Origin::of(&entry)));
            records.push(AuditedUnit {
                unit: entry.unit,
                number: numbering.number(entry.unit),
                turn,
                description: plan.job(entry.unit.pass).describe(entry.unit.index),
                recorded: entry.subtotals,
                origin: Arc::clone(origin),
                line: entry.line,
                expected_seconds: entry.time.as_secs_f64(),
                recount: None,
            });
        })?;

        if let Some(&unit) = sample.units.iter().find(|unit| !found.contains_key(unit)) {
            return Err(Error::Invalid(format!(
                "unit {} is in this audit's sample, but is no longer recorded; name the same \
                 checkpoints as before, count the unit again, or begin another audit",
                numbering.number(unit)
            )));
        }
        Ok(Audit {
            records: found.into_values().flatten().collect(),
            sample,
            damaged_records: *damaged_records,
            records_changed: false,
        })
    }

    fn admits(&self, entry: &Entry, plan: &Plan) -> bool {
        let (unit, host) = (entry.unit, entry.sitting.map(|sitting| sitting.host()));
        (self.host.is_none() || self.host.as_deref() == host)
            && (self.class.is_none() || self.class == plan.job(unit.pass).class(unit.index))
    }
}

/// Published audits give their seeds, so this must never change.
fn lot(seed: u64, unit: Unit) -> u64 {
    scramble(scramble(scramble(seed) ^ unit.pass as u64) ^ unit.index)
}
