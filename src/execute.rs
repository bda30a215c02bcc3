//! One sitting of a count: the units of its shard that its checkpoint does not hold.

use crate::error::Error;
use crate::journal::{Header, Journal, Journals, Ledger, Sitting, Sums};
use crate::plan::{Numbering, Passes, Plan, Unit};
use crate::report::Report;
use crate::settings::Settings;
use crate::work::{Collector, Finished, OnProgress, Remarks, Run, Shard, Task};
use std::path::Path;
use std::time::{Duration, Instant};

/// A count whose options are known to go together.
pub(crate) struct Order<'a> {
    pub plan: Plan,
    pub passes: Passes,
    pub shard: Option<Shard>,
    pub checkpoint: Option<&'a Path>,
    pub settings: Settings,
}

/// The units that one shard is dealt, one in each round.
struct Hand {
    shard: Shard,
    numbering: Numbering,
}

impl Hand {
    fn unit(&self, round: u64) -> Unit {
        self.numbering
            .unit(self.shard.unit(round))
            .expect("a shard has a unit in each of its rounds")
    }
}

struct Bookkeeper<'a> {
    plan: &'a Plan,
    hand: &'a Hand,
    sums: &'a mut Sums,
    journal: Option<Journal>,
    units_done: u64,
}

impl Collector for Bookkeeper<'_> {
    fn collect(&mut self, Finished { place, subtotals, time }: Finished) {
        self.sums.add(self.plan, self.hand.unit(place), &subtotals, time);
        self.units_done += 1;
        if let Some(journal) = &mut self.journal {
            journal.add_unit(self.hand.shard.unit(place), subtotals, time);
        }
    }

    fn keep_up(&mut self, elapsed: Duration) -> Result<(), Error> {
        self.journal.as_mut().map_or(Ok(()), |journal| journal.keep_up(elapsed))
    }
}

impl Order<'_> {
    pub(crate) fn execute(
        &self,
        on_progress: &mut OnProgress,
        on_thread_start: &(dyn Fn(usize) + Sync),
    ) -> Result<Report, Error> {
        let Order { plan, passes, settings, .. } = self;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let hand = Hand { shard, numbering: plan.numbering(*passes) };
        let mut ledger = Ledger::new(*passes, shard);
        let mut journal = self.checkpoint.map(|path| self.open(path, &mut ledger)).transpose()?;

        let asked: Vec<_> = passes.iter().collect();
        let is_own =
            |unit: &Unit| asked.contains(&unit.pass) && shard.holds(hand.numbering.number(*unit));
        let units = shard.len(hand.numbering.len());
        let units_done = ledger.recorded.units().filter(is_own).count() as u64;
        let pending = units - units_done;

        let mut notes = settings.notes.clone();
        journal.take_if(|_| pending == 0);
        if let Some(journal) = &mut journal {
            journal.begin(Sitting::start(plan.kernel()))?;
            if !journal.can_sync() {
                let note = "the checkpoint's file system cannot sync, so a power cut may lose more \
                            than the last seconds of work";
                notes.push(note.into());
            }
        }

        let run = Run {
            jobs: &asked.iter().map(|&pass| plan.job(pass)).collect::<Vec<_>>(),
            task: &|round| {
                let unit = hand.unit(round);
                let job = asked.partition_point(|&pass| pass < unit.pass);
                Task { job, unit: unit.index, done_before: ledger.recorded.contains(unit) }
            },
            places: units,
            on_thread_start,
            pending,
            budget: &settings.budget,
            remarks: Remarks { damaged_records: ledger.history.damaged_records, notes },
        };
        let mut books =
            Bookkeeper { plan, hand: &hand, sums: &mut ledger.sums, journal, units_done };
        let start = Instant::now();
        let mut outcome = run.work(&mut books, on_progress);
        let elapsed = if pending == 0 { Duration::ZERO } else { start.elapsed() };
        // After a failed write the file may end in a torn line; the next sitting closes that.
        if let Some(journal) = &mut books.journal
            && !matches!(outcome, Err(Error::Io { .. }))
        {
            outcome = outcome.and(journal.save(elapsed));
        }
        outcome?;

        let units_done = books.units_done;
        ledger.history.clock = ledger.history.clock.saturating_add(elapsed);
        Report::of_sitting(plan, &ledger, settings, *passes, self.shard, [units_done, units])
    }

    fn open(&self, path: &Path, ledger: &mut Ledger) -> Result<Journal, Error> {
        let header = Header::new(&self.plan, self.passes, ledger.deal);
        let journal = Journal::open(path, &header, &self.plan, ledger)?;
        match Journals::find([path])?.conflicts(&self.plan, ledger)? {
            conflicts if conflicts.is_empty() => Ok(journal),
            conflicts => Err(Error::CheckFailed(conflicts.join("\n"))),
        }
    }
}
