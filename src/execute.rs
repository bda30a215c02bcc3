//! One sitting of a count: it works on those units of its shard that no checkpoint holds.
//!
//! It reads the checkpoints to skip, then its own, hands the missing units to [`crate::work`], and
//! records and adds up each one as it comes back.

use crate::error::Error;
use crate::journal::{
    AutomaticJournal, Header, JournalFile, JournalStream, Journals, Keeping, Ledger, Recorder,
    Sitting,
};
use crate::plan::{Numbering, Pass, Passes, Plan, Unit};
use crate::report::{DryRun, Report};
use crate::settings::Settings;
use crate::totals::Sums;
use crate::work::{Collector, Finished, OnProgress, Remarks, Shard, Task, TaskList};
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A count whose options are known to go together.
pub(crate) struct ValidCount {
    pub plan: Plan,
    pub passes: Passes,
    /// What to count, if that is not the whole run.
    pub part: Option<RunPart>,
    /// Other checkpoints of the run, whose units are left out.
    pub skip: Journals,
    pub settings: Settings,
}

/// Where a count was asked to record its work.
pub(crate) enum Checkpoint<'a> {
    File(PathBuf),
    Stream(Box<dyn Write + Send + 'a>),
    /// A file that is named after the question, and is kept only by a long count.
    Automatic(Keeping),
}

/// Some of a run's units.
pub(crate) enum RunPart {
    Shard(Shard),
    /// Their numbers, in ascending order.
    Listed(Vec<u64>),
}

impl RunPart {
    /// The shard that its journal names. Any unit may be listed, so a list is of the whole run.
    fn shard(&self) -> Shard {
        match self {
            RunPart::Shard(shard) => *shard,
            RunPart::Listed(_) => Shard::WHOLE,
        }
    }
}

/// The units of a part, as a list. Each round of the deal gives a shard one unit, so the unit in
/// place `k` of its list is that of round `k`.
struct UnitList<'a> {
    part: &'a RunPart,
    passes: Vec<Pass>,
    numbering: Numbering,
}

impl UnitList<'_> {
    fn len(&self) -> u64 {
        match self.part {
            RunPart::Shard(shard) => shard.len(self.numbering.len()),
            RunPart::Listed(numbers) => numbers.len() as u64,
        }
    }

    /// The number by which the journal knows the unit in this place.
    fn number(&self, place: u64) -> u64 {
        match self.part {
            RunPart::Shard(shard) => shard.unit(place),
            RunPart::Listed(numbers) => numbers[place as usize],
        }
    }

    fn unit(&self, place: u64) -> Unit {
        self.numbering.unit(self.number(place)).expect("each place has a unit of the run")
    }

    fn contains(&self, unit: Unit) -> bool {
        let number = self.numbering.number(unit);
        self.passes.contains(&unit.pass)
            && match self.part {
                RunPart::Shard(shard) => shard.holds(number),
                RunPart::Listed(numbers) => numbers.binary_search(&number).is_ok(),
            }
    }
}

/// Records and adds up the units as they are finished.
struct Results<'a, 'r> {
    plan: &'a Plan,
    units: &'a UnitList<'a>,
    sums: &'a mut Sums,
    recorder: Option<&'a mut (dyn Recorder + 'r)>,
    units_done: u64,
}

impl Collector for Results<'_, '_> {
    fn collect(&mut self, Finished { place, subtotals, time }: Finished) {
        self.sums.add(self.plan, self.units.unit(place), &subtotals, time);
        self.units_done += 1;
        if let Some(recorder) = &mut self.recorder {
            recorder.add_unit(self.units.number(place), subtotals, time);
        }
    }

    fn keep_up(&mut self, elapsed: Duration) -> Result<(), Error> {
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.keep_up(elapsed))
    }

    fn notes(&self) -> &[String] {
        self.recorder.as_ref().map_or(&[], |recorder| recorder.notes())
    }
}

impl ValidCount {
    pub(crate) fn dry_run(self) -> Result<DryRun, Error> {
        let skipped = self.read_skipped()?;
        Ok(DryRun::new(self.plan, self.passes, self.settings, skipped))
    }

    pub(crate) fn execute(
        &self,
        checkpoint: Option<&mut Checkpoint>,
        on_progress: &mut OnProgress,
        on_thread_start: &(dyn Fn(usize) + Sync),
    ) -> Result<Report, Error> {
        // First, so that a mistake in what to skip leaves no new file behind.
        let mut ledger = self.read_skipped()?;
        let header = || Header::new(&self.plan, self.passes, self.shard().unwrap_or(Shard::WHOLE));
        let mut count = |ledger: Ledger, recorder: Option<&mut dyn Recorder>| {
            self.count(ledger, recorder, on_progress, on_thread_start)
        };
        match checkpoint {
            Some(Checkpoint::Stream(sink)) => {
                count(ledger, Some(&mut JournalStream::start(sink, &header())?))
            }
            Some(Checkpoint::File(path)) => {
                let mut file = JournalFile::open(path, &header(), &self.plan, &mut ledger)?;
                self.refuse_conflicts(&self.skip.with(path), &ledger)?;
                count(ledger, Some(&mut file))
            }
            Some(Checkpoint::Automatic(keeping)) if self.settings.engine.has_units() => {
                let mut journal =
                    AutomaticJournal::open(keeping, &self.plan, header(), &mut ledger)?;
                let is_agreed = journal
                    .path()
                    .map_or(Ok(()), |path| self.refuse_conflicts(&self.skip.with(path), &ledger));
                match is_agreed.and_then(|()| count(ledger, Some(&mut journal))) {
                    // Resuming would only repeat the failure.
                    Err(Error::CheckFailed(fault)) if journal.path().is_some() => {
                        let moved = journal
                            .set_aside()
                            .map(|path| format!("; the checkpoint is now {}", path.display()));
                        Err(Error::CheckFailed(fault + &moved.unwrap_or_default()))
                    }
                    outcome => Ok(outcome?.with_automatic_checkpoint(journal.path())),
                }
            }
            _ => count(ledger, None),
        }
    }

    /// Counts the units that the ledger lacks.
    fn count(
        &self,
        mut ledger: Ledger,
        mut recorder: Option<&mut (dyn Recorder + '_)>,
        on_progress: &mut OnProgress,
        on_thread_start: &(dyn Fn(usize) + Sync),
    ) -> Result<Report, Error> {
        let ValidCount { plan, passes, settings, .. } = self;
        let units = UnitList {
            part: self.part.as_ref().unwrap_or(&RunPart::Shard(Shard::WHOLE)),
            passes: passes.iter().collect(),
            numbering: plan.numbering(*passes),
        };
        let units_done =
            ledger.recorded.units().filter(|&unit| units.contains(unit)).count() as u64;
        let pending = units.len() - units_done;

        let mut notes = settings.notes.clone();
        if pending == 0 {
            // A finished checkpoint is left as it is.
            notes.extend_from_slice(recorder.take().map_or(&[], |recorder| recorder.notes()));
        } else if let Some(recorder) = &mut recorder {
            notes.extend(recorder.begin(Sitting::start(plan.kernel()))?);
        }

        let run = TaskList {
            jobs: &units.passes.iter().map(|&pass| plan.job(pass)).collect::<Vec<_>>(),
            task: &|place| {
                let unit = units.unit(place);
                let job = units.passes.partition_point(|&pass| pass < unit.pass);
                Task { job, unit: unit.index, done_before: ledger.recorded.contains(unit) }
            },
            places: units.len(),
            on_thread_start,
            pending,
            budget: &settings.budget,
            remarks: Remarks { damaged_records: ledger.history.damaged_records, notes },
        };
        let mut results =
            Results { plan, units: &units, sums: &mut ledger.sums, recorder, units_done };
        let start = Instant::now();
        let mut outcome = run.work(&mut results, on_progress);
        let elapsed = if pending == 0 { Duration::ZERO } else { start.elapsed() };
        // After a failed write the journal may end in a torn line, so nothing more is written.
        if let Some(recorder) = results.recorder.take()
            && !matches!(outcome, Err(Error::Io { .. }))
        {
            outcome = outcome.and(recorder.save(elapsed));
        }
        outcome?;

        let progress = [results.units_done, units.len()];
        ledger.history.clock = ledger.history.clock.saturating_add(elapsed);
        Report::of_sitting(plan, &ledger, settings, *passes, self.shard(), progress)
    }

    fn shard(&self) -> Option<Shard> {
        self.part.as_ref().map(RunPart::shard)
    }

    /// A ledger with the units of the checkpoints to skip.
    fn read_skipped(&self) -> Result<Ledger, Error> {
        let mut ledger = Ledger::new(self.passes, Shard::WHOLE);
        self.skip.enter(&self.plan, &mut ledger)?;
        self.refuse_conflicts(&self.skip, &ledger)?;
        // A total is reported with the time of all the work in it, but a shard only with its own.
        if self.part.is_some() {
            (ledger.history.clock, ledger.sums.core_time) = (Duration::ZERO, Duration::ZERO);
        }
        Ok(ledger)
    }

    /// Fails if two records of a unit disagree, since the run can then come to no total.
    fn refuse_conflicts(&self, journals: &Journals, ledger: &Ledger) -> Result<(), Error> {
        let conflicts = journals.conflicts(&self.plan, ledger)?;
        if conflicts.is_empty() { Ok(()) } else { Err(Error::CheckFailed(conflicts.join("\n"))) }
    }
}
