//! Counting recorded units again, by other means than those that counted them.

mod findings;
mod selection;

pub use findings::{Audit, AuditedUnit};

use crate::error::Error;
use crate::journal::Journals;
use crate::plan::{Pass, Plan, Unit};
use crate::settings::backend;
use crate::simd::Kernel;
use crate::work::{
    self, Budget, Collector, Finished, Job, OnProgress, Progress, Remarks, Run, Task, Witness,
};
use selection::Selection;
use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// An audit with options. It never changes the checkpoints.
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
    checkpoints: Vec<PathBuf>,
    selection: Selection,
    kernel: Kernel,
    threads: Option<usize>,
    memory: Option<u64>,
    on_progress: Option<Box<OnProgress<'a>>>,
}

impl<'a> Auditor<'a> {
    /// Audits the checkpoints of one run, given as files or as folders. They may be unfinished.
    pub fn new<P: AsRef<Path>>(checkpoints: impl IntoIterator<Item = P>) -> Self {
        Auditor {
            checkpoints: checkpoints.into_iter().map(|path| path.as_ref().into()).collect(),
            selection: Selection::default(),
            kernel: Kernel::Auto,
            threads: None,
            memory: None,
            on_progress: None,
        }
    }

    /// Takes this many of the recorded units at random, or all if there are fewer. The default
    /// is 300, which would catch one bad unit in a hundred.
    pub fn sample(mut self, units: u64) -> Self {
        self.selection.sample = units;
        self
    }

    /// The same seed picks the same units. The default is one that nobody can foresee.
    pub fn seed(mut self, seed: u64) -> Self {
        self.selection.seed = seed;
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

    /// Chooses the instruction set. Where only the same engine can count a unit again, the
    /// default is one that the unit was not counted with.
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
        Auditor { on_progress: Some(Box::new(callback)), ..self }
    }

    /// Picks the units and describes them, and counts nothing.
    ///
    /// # Errors
    /// As [`inspect`](crate::inspect), or if a unit that was asked for is not recorded.
    pub fn describe(&self) -> Result<Audit, Error> {
        Ok(self.select()?.1)
    }

    /// Picks the units and counts them again. Units that differ are no error.
    ///
    /// # Errors
    /// As [`describe`](Self::describe) and [`Counter::run`](crate::Counter::run).
    pub fn run(mut self) -> Result<Audit, Error> {
        let threads = work::thread_count(self.threads)?;
        let (plan, mut audit) = self.select()?;
        let spare = Plan::new(plan.question.clone(), backend(self.spare_kernel(&audit))?);
        let mut units: Vec<Unit> = audit.records.iter().map(|record| record.unit).collect();
        units.dedup();
        let mut passes: Vec<Pass> = units.iter().map(|unit| unit.pass).collect();
        passes.dedup();

        let witnesses: Vec<_> = passes.iter().map(|&pass| plan.job(pass).witness()).collect();
        let (jobs, means): (Vec<&dyn Job>, Vec<String>) = (passes.iter().zip(&witnesses))
            .map(|(&pass, witness)| match witness {
                Some(Witness { job, means }) => (&**job, means.clone()),
                None => (spare.job(pass), same_engine(&spare, &audit)),
            })
            .unzip();
        let job_of = |unit: Unit| passes.partition_point(|&pass| pass < unit.pass);
        let least = jobs.iter().map(|job| job.least_memory()).fold(0, usize::max);
        let budget = Budget::new(threads, self.memory, least)?;
        let run = Run {
            jobs: &jobs,
            task: &|place| {
                let unit = units[place as usize];
                Task { job: job_of(unit), unit: unit.index, done_before: false }
            },
            places: units.len() as u64,
            pending: units.len() as u64,
            budget: &budget,
            on_thread_start: &drop,
            remarks: Remarks {
                damaged_records: audit.damaged_records,
                notes: budget.shortage().into_iter().collect(),
            },
        };
        let mut recounts = Recounts(vec![None; units.len()]);
        let mut on_progress = self.on_progress.take().unwrap_or_else(work::ignore_progress);
        run.work(&mut recounts, &mut *on_progress)?;

        for record in &mut audit.records {
            let recount = &recounts.0[units.partition_point(|&unit| unit < record.unit)];
            let means = &means[job_of(record.unit)];
            record.recount = recount.clone().map(|subtotals| (subtotals, means.clone()));
        }
        Ok(audit)
    }

    fn select(&self) -> Result<(Plan, Audit), Error> {
        let journals = Journals::find(&self.checkpoints)?;
        if let Some(path) = journals.stream() {
            let path = path.display();
            return Err(Error::Invalid(format!("{path} cannot be read twice; save it as a file")));
        }
        let (plan, ledger) = journals.read(backend(self.kernel)?)?;
        let (numbering, damaged_records) =
            (plan.numbering(ledger.passes), ledger.history.damaged_records);
        drop(ledger);
        let audit = self.selection.pick(&journals, &plan, &numbering)?;
        Ok((plan, Audit { damaged_records, ..audit }))
    }

    /// The kernel that was asked for, else the fastest that counted none of the units.
    fn spare_kernel(&self, audit: &Audit) -> Kernel {
        if self.kernel != Kernel::Auto {
            return self.kernel;
        }
        let unused = |kernel: &Kernel| audit.records.iter().all(|record| record.avoided(*kernel));
        Kernel::available().into_iter().find(unused).unwrap_or(Kernel::Portable)
    }
}

/// What to call a recount by the engine that counted.
fn same_engine(plan: &Plan, audit: &Audit) -> String {
    let Some(kernel) = plan.kernel() else { return "the same engine".into() };
    let mut counts = audit.records.iter().filter(|record| record.unit.pass <= Pass::Recount);
    let doubt = if counts.all(|record| record.avoided(kernel)) {
        "another kernel"
    } else {
        "a kernel that may have counted them too"
    };
    format!("the same engine with {doubt}, {kernel}")
}

struct Recounts(Vec<Option<Vec<u128>>>);

impl Collector for Recounts {
    fn collect(&mut self, finished: Finished) {
        self.0[finished.place as usize] = Some(finished.subtotals);
    }
}

impl fmt::Debug for Auditor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Auditor").field("checkpoints", &self.checkpoints).finish_non_exhaustive()
    }
}
