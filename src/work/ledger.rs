//! What a run has got done.

use super::record::Header;
use super::shard::Shard;
use crate::error::Error;
use std::collections::HashMap;
use std::time::Duration;

#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    pub header: Header,
    /// Wall time, of all sittings and journals together.
    pub clock: Duration,
    /// The time that the finished units took.
    pub core_time: Duration,
    pub damaged_records: u64,
    /// For each pass, how many units are done and their sum.
    passes: Vec<(u64, u128)>,
    /// The units that were read from journals. New ones are only summed, to keep memory flat.
    recorded: HashMap<u64, u128>,
}

impl Ledger {
    pub(crate) fn new(header: Header) -> Self {
        Ledger {
            passes: vec![(0, 0); header.passes.len()],
            header,
            clock: Duration::ZERO,
            core_time: Duration::ZERO,
            damaged_records: 0,
            recorded: HashMap::new(),
        }
    }

    /// Adds a unit that has not been added before.
    pub(super) fn add(&mut self, unit: u64, subtotal: u128, time: Duration) -> Result<(), Error> {
        let (done, sum) = &mut self.passes[self.header.locate(unit).0];
        let overflow = || Error::CheckFailed("the subtotals add up to more than any count".into());
        *sum = sum.checked_add(subtotal).ok_or_else(overflow)?;
        *done += 1;
        self.core_time = self.core_time.saturating_add(time);
        Ok(())
    }

    /// Adds a unit from a journal, once. Returns the earlier subtotal if that was different.
    pub(super) fn add_recorded(
        &mut self,
        unit: u64,
        subtotal: u128,
        time: Duration,
    ) -> Result<Option<u128>, Error> {
        match self.recorded.insert(unit, subtotal) {
            None => self.add(unit, subtotal, time).map(|()| None),
            Some(earlier) => Ok((earlier != subtotal).then_some(earlier)),
        }
    }

    pub(super) fn recorded_units(&self) -> impl Iterator<Item = u64> {
        self.recorded.keys().copied()
    }

    pub(crate) fn units_done(&self) -> u64 {
        self.passes.iter().map(|&(done, _)| done).sum()
    }

    /// The shards of the header's deal that the journals have not finished.
    pub(crate) fn unfinished_shards(&self) -> Vec<u32> {
        let units = self.header.units();
        let finished = |shard: &Shard| {
            (0..shard.len(units)).all(|round| self.recorded.contains_key(&shard.unit(round)))
        };
        self.header.shard.siblings().filter(|shard| !finished(shard)).map(Shard::index).collect()
    }

    /// The result of the pass of that name, if there is one and all its units are done.
    pub(crate) fn total(&self, name: &str) -> Result<Option<u128>, Error> {
        let mut passes = self.header.passes.iter().zip(&self.passes);
        let Some((pass, &(_, sum))) =
            passes.find(|(pass, (done, _))| pass.name == name && *done == pass.units)
        else {
            return Ok(None);
        };
        let denominator = u128::from(pass.denominator);
        if !sum.is_multiple_of(denominator) {
            return Err(Error::CheckFailed(format!(
                "the subtotals add up to {sum}/{denominator}, which is no whole number"
            )));
        }
        Ok(Some(sum / denominator))
    }
}
