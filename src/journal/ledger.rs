//! What the journals of a run hold: each unit once, and what became of its other records.

use super::header::Header;
use super::marks::Marks;
use super::reader::{Event, Reader};
use super::sitting::Sitting;
use super::sums::Sums;
use crate::error::Error;
use crate::plan::{Passes, Plan, Unit};
use crate::work::Shard;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

/// A unit's mark is a keyed hash of its subtotals, since 80 million subtotals would fill gigabytes.
/// This bit of it says that a second sitting has confirmed the unit.
const CONFIRMED: u32 = 1;

pub(crate) struct Ledger {
    /// Every pass that a header names, and the finest deal among them.
    pub passes: Passes,
    pub deal: Shard,
    pub sums: Sums,
    /// The units that were read from journals. New ones are only summed, to keep memory flat.
    pub recorded: Marks,
    /// The units that have records with different subtotals.
    pub disputed: BTreeSet<Unit>,
    pub history: History,
    key: RandomState,
    sittings: HashMap<(Sitting, Shard), usize>,
    /// The first record of each stretch without a sitting, by which a copy of it is known.
    stretches: HashSet<(Unit, Duration)>,
}

/// How the records came about.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// Wall time, of all sittings and journals together.
    pub clock: Duration,
    pub sittings: Vec<Sitting>,
    /// Units that two sittings counted alike.
    pub confirmed_units: u64,
    pub copied_records: u64,
    pub damaged_records: u64,
    pub files_without_work: Vec<PathBuf>,
}

/// Where the records that are being read come from.
#[derive(Default)]
struct Source {
    sitting: Option<usize>,
    /// Whether they have been read before, once that is known.
    is_copy: Option<bool>,
}

/// The header that a file's last records are under.
pub(super) struct Tail {
    pub header: Header,
    pub format: u32,
    pub clock: Duration,
}

impl Ledger {
    pub(crate) fn new(passes: Passes, deal: Shard) -> Self {
        Ledger {
            passes,
            deal,
            sums: Sums::default(),
            recorded: Marks::default(),
            disputed: BTreeSet::new(),
            history: History::default(),
            key: RandomState::new(),
            sittings: HashMap::new(),
            stretches: HashSet::new(),
        }
    }

    /// Enters a file from its first header on. With `only_shard`, every header must be of that shard.
    pub(super) fn enter(
        &mut self,
        reader: &mut Reader<impl Read>,
        first: Header,
        plan: &Plan,
        only_shard: Option<Shard>,
    ) -> Result<Tail, Error> {
        let mut tail = Tail { header: first.clone(), format: 0, clock: Duration::ZERO };
        let mut source = Source::default();
        reader.events(first, plan, |event, reader| {
            match event {
                Event::Header(header) => {
                    if let Some(shard) = only_shard.filter(|&shard| shard != header.shard) {
                        let wanted = Header::new(plan, header.passes, shard);
                        return Err(reader.another_run(&header.difference(&wanted)));
                    }
                    self.passes = self.passes.union(header.passes);
                    if header.shard.count() > self.deal.count() {
                        self.deal = header.shard;
                    }
                    tail = Tail { header, format: reader.format, clock: Duration::ZERO };
                    source = Source::default();
                }
                Event::Unit { unit, subtotals, time } => {
                    self.enter_unit(plan, unit, &subtotals, time, &mut source);
                }
                Event::Clock(time) => {
                    let news = time.saturating_sub(tail.clock);
                    self.history.clock = self.history.clock.saturating_add(news);
                    tail.clock = tail.clock.max(time);
                }
                Event::Sitting(Some(sitting)) => source = self.source(sitting, tail.header.shard),
                Event::Sitting(None) => {
                    self.history.damaged_records += 1;
                    source = Source::default();
                }
                Event::Damage => self.history.damaged_records += 1,
            }
            Ok(())
        })?;
        Ok(tail)
    }

    fn source(&mut self, sitting: Sitting, shard: Shard) -> Source {
        let next = self.history.sittings.len();
        let index = *self.sittings.entry((sitting.clone(), shard)).or_insert(next);
        if index == next {
            self.history.sittings.push(sitting);
        }
        Source { sitting: Some(index), is_copy: Some(index != next) }
    }

    fn enter_unit(
        &mut self,
        plan: &Plan,
        unit: Unit,
        subtotals: &[u128],
        time: Duration,
        source: &mut Source,
    ) {
        let is_copy = *source.is_copy.get_or_insert_with(|| !self.stretches.insert((unit, time)));
        let hash = (self.key.hash_one(subtotals) as u32 & !CONFIRMED).max(2);
        let mark = self.recorded.get_mut(unit);
        if *mark == 0 {
            *mark = hash;
            self.sums.add(plan, unit, subtotals, time);
        } else if *mark & !CONFIRMED != hash {
            self.disputed.insert(unit);
        } else if is_copy {
            self.history.copied_records += 1;
            return;
        } else if *mark & CONFIRMED == 0 {
            *mark |= CONFIRMED;
            self.history.confirmed_units += 1;
        }
        if let Some(index) = source.sitting {
            self.history.sittings[index].credit(time);
        }
    }

    /// The shards of the deal that the journals have not finished.
    pub(crate) fn unfinished_shards(&self, plan: &Plan) -> Vec<u32> {
        let numbering = plan.numbering(self.passes);
        if self.units_done() == numbering.len() {
            return Vec::new();
        }
        let finished = |shard: &Shard| {
            let numbers = (0..shard.len(numbering.len())).map(|round| shard.unit(round));
            let mut units = numbers.filter_map(|number| numbering.unit(number));
            units.all(|unit| self.recorded.contains(unit))
        };
        self.deal.siblings().filter(|shard| !finished(shard)).map(Shard::index).collect()
    }

    pub(crate) fn units_done(&self) -> u64 {
        self.passes.iter().map(|pass| self.sums.units_done(pass)).sum()
    }

    /// The nominal time of the units that no journal holds, scaled as that of the others came out.
    pub(crate) fn core_time_left(&self, plan: &Plan) -> Option<Duration> {
        let left = self.passes.iter().map(|pass| {
            let job = plan.job(pass);
            self.recorded.cost_of_missing(pass, job.units(), |unit| job.nominal_seconds(unit))
        });
        match left.sum::<f64>() {
            0.0 => Some(Duration::ZERO),
            left => {
                let rate = self.sums.core_time.as_secs_f64() / self.sums.nominal_seconds;
                Duration::try_from_secs_f64(left * rate).ok()
            }
        }
    }
}
