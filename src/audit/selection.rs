//! Which recorded units an audit takes.

use super::findings::{Audit, AuditedUnit};
use crate::error::Error;
use crate::journal::{Entry, Journals, Marks};
use crate::plan::{Numbering, Plan, Unit};
use crate::work::scramble;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, RandomState};

pub(super) struct Selection {
    pub sample: u64,
    pub seed: u64,
    /// Instead of a sample.
    pub numbers: Option<BTreeSet<u64>>,
    pub host: Option<String>,
    pub class: Option<usize>,
}

impl Default for Selection {
    fn default() -> Self {
        // Short enough to type, and for JSON to hold as a number.
        let seed = RandomState::new().hash_one(()) >> 32;
        Selection { sample: 300, seed, numbers: None, host: None, class: None }
    }
}

impl Selection {
    /// A sample is the units that draw the lowest lots, so the order of the files does not matter.
    pub(super) fn pick(
        &self,
        journals: &Journals,
        plan: &Plan,
        numbering: &Numbering,
    ) -> Result<Audit, Error> {
        let most = if self.numbers.is_some() { u64::MAX } else { self.sample };
        let (mut eligible, mut population) = (Marks::default(), 0);
        let mut picked: BTreeMap<(u64, Unit), Vec<AuditedUnit>> = BTreeMap::new();
        journals.visit(plan, |entry| {
            if !self.admits(&entry, plan) {
                return;
            }
            population += u64::from(std::mem::replace(eligible.get_mut(entry.unit), 1) == 0);
            let number = numbering.number(entry.unit);
            let lot = (self.lot(entry.unit), entry.unit);
            let loses = picked.len() as u64 >= most
                && picked.last_key_value().is_none_or(|(&highest, _)| lot > highest);
            if loses || self.numbers.as_ref().is_some_and(|numbers| !numbers.contains(&number)) {
                return;
            }
            let records = picked.entry(lot).or_default();
            if records.iter().all(|record| record.recorded != entry.subtotals) {
                records.push(AuditedUnit::new(entry, number));
            }
            if picked.len() as u64 > most {
                picked.pop_last();
            }
        })?;

        let mut records: Vec<AuditedUnit> = picked.into_values().flatten().collect();
        records.sort_by_key(|record| record.unit);
        for record in &mut records {
            record.description = plan.job(record.unit.pass).describe(record.unit.index);
        }
        let is_missing =
            |&number: &u64| records.binary_search_by_key(&number, |r| r.number).is_err();
        if let Some(number) = self.numbers.iter().flatten().copied().find(is_missing) {
            return Err(Error::Invalid(format!(
                "unit {number} is not recorded here; the run has {} units, numbered from 0",
                numbering.len()
            )));
        }
        let seed = self.numbers.is_none().then_some(self.seed);
        Ok(Audit { records, population, seed, damaged_records: 0 })
    }

    fn admits(&self, entry: &Entry, plan: &Plan) -> bool {
        let (unit, host) = (entry.unit, entry.sitting.map(|sitting| sitting.host()));
        (self.host.is_none() || self.host.as_deref() == host)
            && (self.class.is_none() || self.class == plan.job(unit.pass).class(unit.index))
    }

    fn lot(&self, unit: Unit) -> u64 {
        scramble(scramble(scramble(self.seed) ^ unit.pass as u64) ^ unit.index)
    }
}
