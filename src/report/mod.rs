//! What a count, or the checkpoints of one, came to.

mod dry_run;
mod passes;
mod remaining;

pub use dry_run::DryRun;
pub use passes::PassProgress;

use crate::engine::{Breakdown, Engine};
use crate::error::Error;
use crate::journal::{History, Journals, Ledger, Sitting};
use crate::plan::{Pass, Passes, Plan};
use crate::settings::{Settings, backend};
use crate::simd::Kernel;
use crate::totals::Totals;
use crate::work::Shard;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Adds up the checkpoints of one run, given as files, or as folders with their subfolders. They may
/// be unfinished, cut off, or still being written. Only their units matter, not their shards, and a
/// unit that appears twice is counted once.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// let files = [1, 2, 3].map(|k| folder.path().join(format!("part-{k}")));
/// for (k, file) in (1..).zip(&files) {
///     queens::Counter::new(12).shard(k, 3).checkpoint(file).run()?;
/// }
/// assert_eq!(queens::merge(&files)?.total(), Some(14_200));
/// assert_eq!(queens::merge(&files[..1])?.total(), None);
/// # Ok::<(), queens::Error>(())
/// ```
///
/// # Errors
/// If a file cannot be read, is no checkpoint or is from another run, or if results disagree.
pub fn merge<P: AsRef<Path>>(checkpoints: impl IntoIterator<Item = P>) -> Result<Report, Error> {
    let report = inspect(checkpoints)?;
    if report.faults.is_empty() {
        return Ok(report);
    }
    Err(Error::CheckFailed(report.faults.join("\n")))
}

/// As [`merge`], but results that disagree are no error: the report then has
/// [`faults`](Report::faults) and no total.
///
/// # Errors
/// If a file cannot be read, is no checkpoint or is from another run.
pub fn inspect<P: AsRef<Path>>(checkpoints: impl IntoIterator<Item = P>) -> Result<Report, Error> {
    let journals = Journals::find(checkpoints)?;
    let (plan, ledger) = journals.read(backend(Kernel::Auto)?)?;
    let mut report = Report {
        faults: journals.conflicts(&plan, &ledger)?,
        core_time_left: remaining::core_time_left(&plan, &ledger),
        ..Report::new(&plan, &ledger, ledger.passes)
    };
    let is_finished = report.units_done == report.units;
    if !is_finished {
        let numbering = plan.numbering(ledger.passes);
        report.unfinished_shards =
            remaining::unfinished_shards(ledger.finest_shard, &numbering, &ledger.recorded);
    }
    if report.faults.is_empty() {
        match Totals::of(&plan, ledger.passes, &ledger.sums) {
            Ok(totals) if is_finished => report.totals = totals,
            Ok(totals) => {
                report.unconfirmed_total = totals.all;
                report.totals.double_checked = totals.double_checked;
            }
            Err(fault) => report.faults.push(fault),
        }
    }
    Ok(report)
}

/// The outcome of [`Counter::run`](crate::Counter::run), [`merge`] or [`inspect`].
#[derive(Clone, Debug)]
pub struct Report {
    n: usize,
    empty_board: bool,
    engine: Engine,
    kernel: Option<Kernel>,
    threads: Option<usize>,
    passes: Passes,
    pass_progress: Vec<PassProgress>,
    totals: Totals,
    unconfirmed_total: Option<u128>,
    core_time: Duration,
    core_time_left: Option<Duration>,
    units: u64,
    units_done: u64,
    units_disputed: u64,
    shards: u32,
    unfinished_shards: Vec<u32>,
    history: History,
    faults: Vec<String>,
    automatic_checkpoint: Option<PathBuf>,
}

impl Report {
    /// A report on these passes of the whole run, as yet without totals.
    fn new(plan: &Plan, ledger: &Ledger, passes: Passes) -> Self {
        let pass_progress: Vec<PassProgress> =
            passes.iter().map(|pass| PassProgress::new(plan, &ledger.sums, pass)).collect();
        Report {
            n: plan.question.board.size(),
            empty_board: plan.question.board.is_empty(),
            engine: plan.question.engine,
            kernel: None,
            threads: None,
            passes,
            totals: Totals::default(),
            unconfirmed_total: None,
            core_time: ledger.sums.core_time,
            core_time_left: None,
            units: pass_progress.iter().map(PassProgress::units).sum(),
            units_done: pass_progress.iter().map(PassProgress::units_done).sum(),
            pass_progress,
            units_disputed: ledger.disputed.len() as u64,
            shards: ledger.finest_shard.count(),
            unfinished_shards: Vec::new(),
            history: ledger.history.clone(),
            faults: Vec::new(),
            automatic_checkpoint: None,
        }
    }

    /// The report of a count, which has finished `units_done` of the `units` of its shard.
    ///
    /// It covers the passes that were asked for. If its checkpoints hold others, those that are
    /// finished are checked as well.
    pub(crate) fn of_sitting(
        plan: &Plan,
        ledger: &Ledger,
        settings: &Settings,
        passes: Passes,
        shard: Option<Shard>,
        [units_done, units]: [u64; 2],
    ) -> Result<Self, Error> {
        let mut totals = Totals::default();
        if shard.is_none() && units_done == units {
            totals = Totals::of(plan, ledger.passes, &ledger.sums).map_err(Error::CheckFailed)?;
            totals.symmetry.take_if(|_| !passes.unique);
        }
        let shard = shard.unwrap_or(Shard::WHOLE);
        Ok(Report {
            kernel: settings.kernel(),
            threads: Some(settings.budget.busy_threads(u64::MAX)),
            totals,
            shards: shard.count(),
            units,
            units_done,
            unfinished_shards: Vec::from_iter((units_done < units).then_some(shard.index())),
            ..Report::new(plan, ledger, passes)
        })
    }

    /// The size of the board.
    pub fn n(&self) -> usize {
        self.n
    }

    /// Whether the board had neither given queens nor blocked squares.
    pub fn is_for_empty_board(&self) -> bool {
        self.empty_board
    }

    /// The number of solutions. A shard, a cancelled count and an unfinished merge have none.
    pub fn total(&self) -> Option<u128> {
        self.totals.all
    }

    /// What the first pass of a merge gave, while another pass is unfinished and so there is no
    /// [`total`](Self::total). It is not yet the run's result: the double check may still refute it.
    pub fn unconfirmed_total(&self) -> Option<u128> {
        self.unconfirmed_total
    }

    /// The solutions with the first row's queen in each column, if that was asked for.
    pub fn by_first_row(&self) -> Option<&[u128]> {
        self.parts(Breakdown::FirstRow)
    }

    /// The solutions with a queen on each square, row by row, if that was asked for.
    pub fn by_square(&self) -> Option<&[u128]> {
        self.parts(Breakdown::Square)
    }

    fn parts(&self, wanted: Breakdown) -> Option<&[u128]> {
        let (breakdown, parts) = self.totals.parts.as_ref()?;
        (*breakdown == wanted).then_some(parts)
    }

    /// The number of solutions up to rotation and reflection, if that was asked for.
    pub fn unique(&self) -> Option<u128> {
        self.totals.symmetry.map(|symmetry| symmetry.unique)
    }

    /// The solutions that a half turn leaves unchanged. It comes with [`unique`](Self::unique).
    pub fn half_turn(&self) -> Option<u128> {
        self.totals.symmetry.map(|symmetry| symmetry.half_turn)
    }

    /// The solutions that a quarter turn leaves unchanged. It comes with [`unique`](Self::unique).
    pub fn quarter_turn(&self) -> Option<u128> {
        self.totals.symmetry.map(|symmetry| symmetry.quarter_turn)
    }

    /// Whether the double check is finished and has passed: a second plan gave the same total.
    pub fn is_double_checked(&self) -> bool {
        self.totals.double_checked
    }

    /// The engine that counted. It is never `Auto`.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The kernel of this count, if the engine has kernels. It is never `Auto`. A merge has none.
    pub fn kernel(&self) -> Option<Kernel> {
        self.kernel
    }

    pub(crate) fn with_automatic_checkpoint(self, path: Option<&Path>) -> Self {
        Report { automatic_checkpoint: path.map(Path::to_owned), ..self }
    }

    /// The file of an [automatic checkpoint](crate::Counter::automatic_checkpoint), if the count
    /// kept one. It is the caller's to delete, once the total is safe.
    pub fn automatic_checkpoint(&self) -> Option<&Path> {
        self.automatic_checkpoint.as_deref()
    }

    /// The most threads that this count could start. A merge has none.
    pub fn threads(&self) -> Option<usize> {
        self.threads
    }

    /// The wall time, with that of the earlier counts which it resumed; for a merge, summed over the checkpoints.
    pub fn elapsed(&self) -> Duration {
        self.history.clock
    }

    /// The time that threads spent on the finished units.
    pub fn core_time(&self) -> Duration {
        self.core_time
    }

    /// The core time that the other units are expected to take. Only a merge has it, once a unit
    /// is finished.
    pub fn core_time_left(&self) -> Option<Duration> {
        self.core_time_left
    }

    /// The names of the sums that the run is made of: `count`, and with the options that add
    /// them `recount`, `half-turn` and `quarter-turn`.
    pub fn passes(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.passes.iter().map(Pass::name)
    }

    /// How far each of those is, in the whole run, as far as the checkpoints that were read tell.
    pub fn pass_progress(&self) -> &[PassProgress] {
        &self.pass_progress
    }

    /// The units of work in the run, or in the shard that was counted.
    pub fn units(&self) -> u64 {
        self.units
    }

    /// How many of them are finished.
    pub fn units_done(&self) -> u64 {
        self.units_done
    }

    /// How many units were counted more than once, with the same result.
    pub fn units_confirmed(&self) -> u64 {
        self.history.confirmed_units
    }

    /// How many units have records that disagree.
    pub fn units_disputed(&self) -> u64 {
        self.units_disputed
    }

    /// How many shards the run is cut into. If its checkpoints differ in that, it is the most.
    pub fn shards(&self) -> u32 {
        self.shards
    }

    /// The shards that are known to have work left, from 1, in order.
    pub fn unfinished_shards(&self) -> &[u32] {
        &self.unfinished_shards
    }

    /// How many records in the checkpoints were unreadable, and so were ignored.
    pub fn damaged_records(&self) -> u64 {
        self.history.damaged_records
    }

    /// How many records were mere copies of others, and so confirm nothing.
    pub fn copied_records(&self) -> u64 {
        self.history.copied_records
    }

    /// The files that are empty, or whose header is torn or damaged. They were passed over.
    pub fn files_without_work(&self) -> &[PathBuf] {
        &self.history.files_without_work
    }

    /// The sittings that the checkpoints held when they were read. Format 1 records none.
    pub fn sittings(&self) -> &[Sitting] {
        &self.history.sittings
    }

    /// What [`inspect`] found wrong, each with its next step. The texts are not for parsing.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }
}
