//! Counting recorded units again, and comparing. `docs/audits.md` says what that proves.
//!
//! | File | Job |
//! |---|---|
//! | `selection` | Picks the sample, and finds its records |
//! | `methods` | Chooses how each pass is counted again |
//! | `recounting` | Counts, and hands on each result |
//! | `checkpoint` | Keeps the sample and the results in a file |
//! | `findings` | The outcome, and what it says about the other units |

mod checkpoint;
mod findings;
mod methods;
mod recounting;
mod selection;

pub use findings::{Audit, AuditedUnit};

use crate::error::Error;
use crate::journal::{Journals, question_fields};
use crate::plan::{Plan, Unit};
use crate::settings::backend;
use crate::simd::Kernel;
use crate::work::{self, Budget, OnProgress, Progress};
use checkpoint::AuditCheckpoint;
use methods::Methods;
use recounting::{OnResult, Recounting};
use selection::{Recorded, Selection};
use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// An audit with options. It never changes the checkpoints that it audits.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # let file = folder.path().join("journal");
/// queens::Counter::new(14).checkpoint(&file).run()?;
/// let audit = queens::Auditor::new([&file]).sample(3).seed(1).run()?;
/// assert_eq!((audit.compared(), audit.differing()), (3, 0));
/// # Ok::<(), queens::Error>(())
/// ```
#[must_use = "an auditor does nothing until it is run"]
pub struct Auditor<'a> {
    /// The checkpoints under audit.
    journals: Vec<PathBuf>,
    /// The audit's own.
    checkpoint: Option<PathBuf>,
    selection: Selection,
    quick: bool,
    kernel: Kernel,
    threads: Option<usize>,
    memory: Option<u64>,
    on_start: Box<dyn FnOnce(&Audit) + Send + 'a>,
    on_result: Box<OnResult<'a>>,
    on_progress: Box<OnProgress<'a>>,
}

impl<'a> Auditor<'a> {
    /// Audits the checkpoints of one run, given as files or as folders. They may be unfinished.
    pub fn new<P: AsRef<Path>>(checkpoints: impl IntoIterator<Item = P>) -> Self {
        Auditor {
            journals: checkpoints.into_iter().map(|path| path.as_ref().into()).collect(),
            checkpoint: None,
            selection: Selection::default(),
            quick: false,
            kernel: Kernel::Auto,
            threads: None,
            memory: None,
            on_start: Box::new(|_| ()),
            on_result: Box::new(|_| ControlFlow::Continue(())),
            on_progress: work::ignore_progress(),
        }
    }

    /// Takes this many of the recorded units at random, or all if there are fewer. The default
    /// is 300, which would catch one bad unit in a hundred.
    pub fn sample(mut self, units: u64) -> Self {
        self.selection.size = units;
        self
    }

    /// The same seed picks the same units. The default is one that nobody can foresee.
    pub fn seed(mut self, seed: u64) -> Self {
        self.selection.given_seed = Some(seed);
        self
    }

    /// Takes these units instead of a sample.
    pub fn units(mut self, units: impl IntoIterator<Item = u64>) -> Self {
        self.selection.numbers = Some(units.into_iter().collect());
        self
    }

    /// Takes only units that this machine counted.
    pub fn host(mut self, host: impl Into<String>) -> Self {
        self.selection.host = Some(host.into());
        self
    }

    /// Takes only units of this class, as a failed double check names it.
    pub fn class(mut self, class: usize) -> Self {
        self.selection.class = Some(class);
        self
    }

    /// Counts only part `index` of `count` of the sample, from 1. Every part needs the same
    /// [`seed`](Self::seed), options and checkpoints to audit.
    pub fn shard(mut self, index: u32, count: u32) -> Self {
        self.selection.shard = Some((index, count));
        self
    }

    /// Recounts with the engine that counted, at the price of counting those units. That finds a
    /// bad machine or a changed record, but cannot find a bug.
    pub fn quick(self, quick: bool) -> Self {
        Auditor { quick, ..self }
    }

    /// Keeps the sample and each result in a file. An audit with the same options resumes from it,
    /// and ends as an unbroken one would. The threads, the memory and the kernel may change.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Auditor { checkpoint: Some(path.into()), ..self }
    }

    /// Chooses the instruction set. Where only the same engine can count a unit again, the
    /// default is one that the unit was not counted with, unless the audit is quick.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Auditor { kernel, ..self }
    }

    /// As [`Counter::threads`](crate::Counter::threads).
    pub fn threads(self, threads: usize) -> Self {
        Auditor { threads: Some(threads), ..self }
    }

    /// As [`Counter::memory`](crate::Counter::memory).
    pub fn memory(self, bytes: u64) -> Self {
        Auditor { memory: Some(bytes), ..self }
    }

    /// As [`Counter::on_progress`](crate::Counter::on_progress). If it breaks, the units that
    /// were not finished have no recount.
    pub fn on_progress(
        self,
        callback: impl FnMut(&Progress) -> ControlFlow<()> + Send + 'a,
    ) -> Self {
        Auditor { on_progress: Box::new(callback), ..self }
    }

    /// Calls `callback` once before anything is counted, with the units that were picked and what
    /// they will [cost](Audit::core_time_left).
    pub fn on_start(self, callback: impl FnOnce(&Audit) + Send + 'a) -> Self {
        Auditor { on_start: Box::new(callback), ..self }
    }

    /// Calls `callback` on the calling thread for each record, as soon as its unit has been counted
    /// again. Results that the audit's checkpoint already holds come first.
    ///
    /// If it breaks, no more units are finished after the next tenth of a second.
    pub fn on_result(
        self,
        callback: impl FnMut(&AuditedUnit) -> ControlFlow<()> + Send + 'a,
    ) -> Self {
        Auditor { on_result: Box::new(callback), ..self }
    }

    /// Picks the units, describes them and says what they would [cost](Audit::core_time_left). It
    /// counts nothing, and neither reads nor writes the audit's own checkpoint.
    ///
    /// # Errors
    /// As [`inspect`](crate::inspect), if a unit that was asked for is not recorded, or if a shard
    /// has no seed.
    pub fn describe(&self) -> Result<Audit, Error> {
        let recorded = self.read()?;
        let mut audit = self.selection.find_records(&recorded, self.selection.pick(&recorded)?)?;
        self.choose_methods(&recorded.plan, &mut audit)?;
        Ok(audit)
    }

    /// Picks the units and counts them again, in random order. Units that differ are no error.
    ///
    /// # Errors
    /// As [`describe`](Self::describe) and [`Counter::run`](crate::Counter::run).
    pub fn run(mut self) -> Result<Audit, Error> {
        let threads = work::thread_count(self.threads)?;
        let recorded = self.read()?;
        let (mut audit, checkpoint) = self.begin_or_resume(&recorded)?;
        let methods = self.choose_methods(&recorded.plan, &mut audit)?;
        let least_memory = methods.jobs().iter().map(|job| job.least_memory()).fold(0, usize::max);
        let budget = Budget::new(threads, self.memory, least_memory)?;
        let order = self.order(&audit);

        (self.on_start)(&audit);
        let on_result = &mut *self.on_result;
        Recounting { audit: &mut audit, methods: &methods, order: &order, checkpoint, on_result }
            .run(&budget, &mut *self.on_progress)?;
        Ok(audit)
    }

    fn read(&self) -> Result<Recorded, Error> {
        // Bad options are refused before the files are read, which can take a while.
        self.selection.shard()?;
        let journals = Journals::find(&self.journals)?;
        if let Some(path) = journals.stream() {
            let path = path.display();
            return Err(Error::Invalid(format!("{path} cannot be read twice; save it as a file")));
        }
        let (plan, ledger) = journals.read(backend(self.kernel)?)?;
        let numbering = plan.numbering(ledger.passes);
        Ok(Recorded { journals, plan, numbering, damaged_records: ledger.history.damaged_records })
    }

    /// The audit as its checkpoint left it, or else a new one.
    fn begin_or_resume(
        &self,
        recorded: &Recorded,
    ) -> Result<(Audit, Option<AuditCheckpoint>), Error> {
        let selection = &self.selection;
        let begin = || selection.find_records(recorded, selection.pick(recorded)?);
        let Some(path) = &self.checkpoint else { return Ok((begin()?, None)) };

        let run = question_fields(&recorded.plan.question);
        let quick = if self.quick { "yes" } else { "no" };
        let options = format!("{run} quick={quick} {}", selection.fields());
        let (mut checkpoint, saved) = AuditCheckpoint::open(path, options, selection.given_seed)?;
        let Some(saved) = saved else {
            let audit = begin()?;
            // With nothing to pick yet, the same command should pick anew the next time.
            if audit.picked() > 0 {
                checkpoint.begin(&audit)?;
            }
            return Ok((audit, Some(checkpoint)));
        };
        let mut audit = selection.find_records(recorded, saved.sample)?;
        // Units that were recorded since had no chance to be in the sample.
        let population = selection.pick(recorded)?.population;
        audit.records_changed =
            checkpoint::digest(&audit) != saved.digest || population != audit.sample.population;
        audit.sample.population = population;
        audit.damaged_records += saved.damaged_records;
        for (unit, recount) in &saved.results {
            audit.set_recount(*unit, recount);
        }
        Ok((audit, Some(checkpoint)))
    }

    /// The order in which to start the units: the sample's own, which is random.
    ///
    /// The exception is the search for the bad unit of one class, which takes all its units and so
    /// has none to make a claim about. It goes by their numbers, as the count did, since a worker
    /// can often use again what it built for the unit before. If it is interrupted, its claim still
    /// rests on the random order, and is merely weak.
    fn order(&self, audit: &Audit) -> Vec<Unit> {
        let mut units = audit.sample.units.clone();
        if self.quick && self.selection.class.is_some() && audit.sample_size() == audit.population()
        {
            units.sort_unstable();
        }
        units
    }

    /// Also notes in the audit how long each unit should take by its method.
    fn choose_methods<'p>(&self, plan: &'p Plan, audit: &mut Audit) -> Result<Methods<'p>, Error> {
        let methods = Methods::new(plan, audit, self.kernel, self.quick)?;
        for record in &mut audit.records {
            record.expected_seconds *= methods.slowdown(record.unit.pass);
        }
        Ok(methods)
    }
}

impl fmt::Debug for Auditor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Auditor").field("checkpoints", &self.journals).finish_non_exhaustive()
    }
}
