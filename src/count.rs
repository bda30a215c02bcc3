//! Setting up a count and running it.

use crate::board::Board;
use crate::engine::{Breakdown, Engine, MAX_EMPTY_SIZE};
use crate::error::Error;
use crate::execute::{Checkpoint, RunPart, ValidCount};
use crate::journal::{Journals, Keeping};
use crate::plan::{self, Pass, Passes, Plan, Question};
use crate::report::{DryRun, Report};
use crate::settings::{Settings, backend};
use crate::simd::Kernel;
use crate::work::{self, Budget, Estimate, OnProgress, Progress, Shard};
use std::collections::BTreeSet;
use std::fmt;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Counts the solutions for `n` queens, on every core.
///
/// ```
/// assert_eq!(queens::count(12)?, 14_200);
/// # Ok::<(), queens::Error>(())
/// ```
///
/// # Errors
/// As [`Counter::run`].
pub fn count(n: usize) -> Result<u128, Error> {
    let total = Counter::new(n).run()?.total();
    total.ok_or_else(|| Error::CheckFailed("the count ended with work left undone".into()))
}

/// A count with options.
///
/// ```
/// use queens::{Counter, Engine};
/// use std::ops::ControlFlow;
///
/// let report = Counter::new(10)
///     .engine(Engine::Backtrack)
///     .threads(2)
///     .unique(true)
///     .on_progress(|progress| {
///         eprintln!("{:?} to go", progress.time_left());
///         ControlFlow::Continue(())
///     })
///     .run()?;
/// assert_eq!((report.total(), report.unique()), (Some(724), Some(92)));
/// # Ok::<(), queens::Error>(())
/// ```
#[must_use = "a counter does nothing until it is run"]
pub struct Counter<'a> {
    n: usize,
    board: Option<Board>,
    engine: Engine,
    kernel: Kernel,
    threads: Option<usize>,
    memory: Option<u64>,
    cache: Option<usize>,
    by_first_row: bool,
    by_square: bool,
    passes: Passes,
    checkpoint: Option<Checkpoint<'a>>,
    skip: Vec<PathBuf>,
    shard: Option<(u32, u32)>,
    units: Option<BTreeSet<u64>>,
    on_progress: Option<Box<OnProgress<'a>>>,
    on_thread_start: Box<dyn Fn(usize) + Send + Sync + 'a>,
}

impl<'a> Counter<'a> {
    /// Counts an empty board of size `n`, from 0 to 32.
    pub fn new(n: usize) -> Self {
        Counter {
            n,
            board: None,
            engine: Engine::Auto,
            kernel: Kernel::Auto,
            threads: None,
            memory: None,
            cache: None,
            by_first_row: false,
            by_square: false,
            passes: Passes::default(),
            checkpoint: None,
            skip: Vec::new(),
            shard: None,
            units: None,
            on_progress: None,
            on_thread_start: Box::new(drop),
        }
    }

    /// Counts the ways to complete a board.
    pub fn for_board(board: Board) -> Self {
        Counter { n: board.size(), board: Some(board), ..Self::new(0) }
    }

    /// Chooses the method.
    pub fn engine(self, engine: Engine) -> Self {
        Counter { engine, ..self }
    }

    /// Chooses the instruction set, for an engine that has kernels.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Counter { kernel, ..self }
    }

    /// Uses 1 to 4096 threads. The default is `RAYON_NUM_THREADS`, or else every core.
    pub fn threads(self, threads: usize) -> Self {
        Counter { threads: Some(threads), ..self }
    }

    /// Uses at most this many bytes in all. The default is 512 MiB a thread. Either way it keeps
    /// within the limits of the process and the machine, on fewer threads if it must.
    pub fn memory(self, bytes: u64) -> Self {
        Counter { memory: Some(bytes), ..self }
    }

    /// The bytes of cache that each core is taken to have, for [`Estimate::bus_bytes`]. The default
    /// is 4 MiB. It has no effect on a count.
    pub fn cache(self, bytes: usize) -> Self {
        Counter { cache: Some(bytes), ..self }
    }

    /// Also counts up to rotation and reflection: see [`Report::unique`].
    pub fn unique(self, unique: bool) -> Self {
        Counter { passes: Passes { unique, ..self.passes }, ..self }
    }

    /// Tells the solutions apart by the column of the first row's queen:
    /// see [`Report::by_first_row`].
    ///
    /// ```
    /// let report = queens::Counter::new(7).by_first_row(true).run()?;
    /// assert_eq!(report.by_first_row(), Some(&[4, 7, 6, 6, 6, 7, 4][..]));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn by_first_row(self, by_first_row: bool) -> Self {
        Counter { by_first_row, ..self }
    }

    /// Counts the solutions with a queen on each square: see [`Report::by_square`]. It is an error
    /// to ask for [`by_first_row`](Self::by_first_row) as well.
    pub fn by_square(self, by_square: bool) -> Self {
        Counter { by_square, ..self }
    }

    /// Counts twice, by different partial sums, and fails if the totals differ.
    pub fn double_check(self, double_check: bool) -> Self {
        Counter { passes: Passes { double_check, ..self.passes }, ..self }
    }

    /// Records finished work in a file, and skips what that file already holds. The file may be
    /// from a run without [`unique`](Self::unique) or [`double_check`](Self::double_check).
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Counter { checkpoint: Some(Checkpoint::File(path.into())), ..self }
    }

    /// Keeps a checkpoint in this folder if the count runs for longer than `after`, and resumes from
    /// one that the same count has left there. A shorter count writes nothing.
    ///
    /// Trouble with the file or the folder is no error: the count goes on, and says so in its
    /// [notes](Progress::notes). The file is kept when the count ends, and
    /// [`Report::automatic_checkpoint`] names it. The reference engine keeps none.
    pub fn automatic_checkpoint(self, folder: impl Into<PathBuf>, after: Duration) -> Self {
        let keeping = Keeping { folder: folder.into(), after };
        Counter { checkpoint: Some(Checkpoint::Automatic(keeping)), ..self }
    }

    /// Writes the checkpoint to a stream instead of a file, and flushes each unit's record as the
    /// unit ends. If a write fails, the count stops with that error.
    ///
    /// Whatever was written, even if it breaks off in the middle of a line, is a checkpoint for
    /// [`merge`](crate::merge) and [`skip`](Self::skip).
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let file = folder.path().join("received");
    /// let mut journal = Vec::new();
    /// queens::Counter::new(12).shard(1, 2).checkpoint_stream(&mut journal).run()?;
    /// std::fs::write(&file, journal).unwrap();
    /// // Only the other half is counted here.
    /// assert_eq!(queens::Counter::new(12).skip(&file).run()?.total(), Some(14_200));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn checkpoint_stream(self, stream: impl Write + Send + 'a) -> Self {
        Counter { checkpoint: Some(Checkpoint::Stream(Box::new(stream))), ..self }
    }

    /// Leaves out the units that another checkpoint of the same run holds, whatever its shard was.
    /// It may be called several times, each with a file, a pipe, or a folder with its subfolders.
    ///
    /// Those units are part of the total, but are not copied into this count's own checkpoint.
    /// [`Engine::Auto`] takes the engine of the files, though not that of a pipe.
    pub fn skip(mut self, path: impl Into<PathBuf>) -> Self {
        self.skip.push(path.into());
        self
    }

    /// Does only part `index` of `count`, from 1. It needs a checkpoint, for [`merge`](crate::merge).
    pub fn shard(self, index: u32, count: u32) -> Self {
        Counter { shard: Some((index, count)), ..self }
    }

    /// Does only the units with these numbers, such as some of [`DryRun::missing_units`]. As a
    /// [shard](Self::shard) does, it needs a checkpoint and gives no total.
    pub fn units(self, numbers: impl IntoIterator<Item = u64>) -> Self {
        Counter { units: Some(numbers.into_iter().collect()), ..self }
    }

    /// Calls `callback` on the calling thread: at the start, and then ten times a second.
    /// If it breaks, the count saves its checkpoint and returns a report without a total.
    pub fn on_progress(
        self,
        callback: impl FnMut(&Progress) -> ControlFlow<()> + Send + 'a,
    ) -> Self {
        Counter { on_progress: Some(Box::new(callback)), ..self }
    }

    /// Calls `callback` on each counting thread before it works, with the thread's number from 0.
    /// That is the place to pin a thread, or to set its priority.
    pub fn on_thread_start(self, callback: impl Fn(usize) + Send + Sync + 'a) -> Self {
        Counter { on_thread_start: Box::new(callback), ..self }
    }

    /// Checks the options, and says what they come to. It counts nothing and writes nothing.
    ///
    /// ```
    /// use queens::{Counter, Engine};
    ///
    /// let settings = Counter::new(18).threads(3).validate()?;
    /// assert_eq!((settings.engine(), settings.threads_wanted()), (Engine::Parity, 3));
    /// assert!(Counter::new(33).validate().is_err());
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an option is out of range or the engine cannot honour it, or if memory is too short.
    pub fn validate(&self) -> Result<Settings, Error> {
        Ok(self.checked()?.settings)
    }

    /// As [`validate`](Self::validate), but it also gives the units and the memory of the whole run,
    /// and reads the checkpoints to [`skip`](Self::skip) to learn which units are left.
    ///
    /// ```
    /// let dry_run = queens::Counter::new(30).double_check(true).dry_run()?;
    /// assert_eq!(dry_run.settings().engine(), queens::Engine::Sweep);
    /// assert_eq!(dry_run.units_left(), dry_run.units());
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    /// As `validate`, or if a checkpoint to skip cannot be used.
    pub fn dry_run(&self) -> Result<DryRun, Error> {
        self.checked()?.dry_run()
    }

    /// Counts.
    ///
    /// # Errors
    /// If an option is out of range or the engine cannot honour it, if the checkpoint cannot be
    /// used, or if one of the count's own checks fails.
    pub fn run(mut self) -> Result<Report, Error> {
        let mut on_progress = self.on_progress.take().unwrap_or_else(work::ignore_progress);
        self.checked()?.execute(self.checkpoint.as_mut(), &mut *on_progress, &*self.on_thread_start)
    }

    /// Times a fixed sample of up to `samples` units of each pass, to learn what the count would
    /// cost. Once `time_limit` has passed no further unit is started, though two of each pass
    /// always are. It also ends early once it has cost a few hundredths of the count.
    ///
    /// It is the cost of the whole run, with its [double check](Self::double_check) and its count
    /// [up to symmetry](Self::unique), whatever was said of shards and checkpoints.
    ///
    /// ```
    /// let estimate = queens::Counter::new(16).estimate(8, std::time::Duration::from_secs(1))?;
    /// assert!(estimate.wall_time(4) <= estimate.core_time());
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an option is out of range, or the engine is the reference.
    pub fn estimate(&self, samples: usize, time_limit: Duration) -> Result<Estimate, Error> {
        let ValidCount { plan, settings, .. } = self.checked()?;
        let engine = settings.engine;
        if !engine.has_units() {
            return Err(Error::Invalid(format!(
                "the {engine} engine has no estimate; use another"
            )));
        }
        // The symmetric passes cost next to nothing, so they get little of the time.
        let weight = |pass: Pass| if pass <= Pass::Recount { 20 } else { 1 };
        let all_weights: u32 = self.passes.iter().map(weight).sum();
        let estimate = |pass: Pass| {
            let share = time_limit / all_weights * weight(pass);
            work::estimate(plan.job(pass), &settings.budget, samples, share)
        };
        let mut later_passes = self.passes.iter().filter(|&pass| pass != Pass::Count);
        later_passes
            .try_fold(estimate(Pass::Count)?, |sum, pass| Ok(sum.followed_by(estimate(pass)?)))
    }

    /// Checks the options, and fills in the defaults.
    fn checked(&self) -> Result<ValidCount, Error> {
        let passes = self.passes;
        let board = match &self.board {
            Some(board) => board.clone(),
            None if self.n > MAX_EMPTY_SIZE => return Err(Error::Invalid(plan::too_large(self.n))),
            None => Board::new(self.n)?,
        };
        let mut skip = Journals::find_any(&self.skip)?;
        // The count's own checkpoint may lie in a folder to skip, and is read as its own.
        if let Some(own) = self.checkpoint_file() {
            skip.leave_out(own);
        }
        let breakdown = match (self.by_first_row, self.by_square) {
            (false, false) => Breakdown::Total,
            (true, false) => Breakdown::FirstRow,
            (false, true) => Breakdown::Square,
            (true, true) => {
                let problem = "a count goes by first row or by square, not both; the counts by \
                               square begin with those of the first row";
                return Err(Error::Invalid(problem.into()));
            }
        };
        let engine = self.choose_engine(&board, breakdown, &skip);
        let question = Question { board, engine, breakdown };
        if let Some(obstacle) = question.obstacle(passes).or_else(|| self.conflict(engine)) {
            return Err(Error::Invalid(obstacle));
        }
        let threads = if engine.has_units() { work::thread_count(self.threads)? } else { 1 };

        let plan = Plan::new(question, backend(self.kernel)?);
        let part = self.part(&plan)?;
        let least = passes.iter().map(|pass| plan.job(pass).least_memory()).fold(0, usize::max);
        let mut budget = Budget::new(threads, self.memory, least)?;
        budget.cache_bytes = self.cache.unwrap_or(budget.cache_bytes);
        let notes =
            budget.shortage().into_iter().chain(work::note_on_cores(self.threads)).collect();
        let settings = Settings { engine, kernel: plan.kernel(), budget, notes };
        Ok(ValidCount { plan, passes, part, skip, settings })
    }

    fn part(&self, plan: &Plan) -> Result<Option<RunPart>, Error> {
        match (self.shard, &self.units) {
            (None, None) => Ok(None),
            (Some((index, count)), None) => Ok(Some(RunPart::Shard(Shard::new(index, count)?))),
            (None, Some(numbers)) => {
                let units = plan.numbering(self.passes).len();
                match numbers.range(units..).next() {
                    Some(number) => Err(Error::Invalid(format!(
                        "there is no unit {number}: the run has {units}, numbered from 0"
                    ))),
                    None => Ok(Some(RunPart::Listed(numbers.iter().copied().collect()))),
                }
            }
            (Some(_), Some(_)) => Err(Error::Invalid("give a shard or units, not both".into())),
        }
    }

    fn checkpoint_file(&self) -> Option<&Path> {
        match &self.checkpoint {
            Some(Checkpoint::File(path)) => Some(path),
            _ => None,
        }
    }

    /// The engine that was named, or else that of the run's checkpoints, or else the fastest.
    fn choose_engine(&self, board: &Board, breakdown: Breakdown, skip: &Journals) -> Engine {
        if self.engine != Engine::Auto {
            return self.engine;
        }
        let own = self.checkpoint_file().and_then(|path| Journals::default().with(path).peek());
        match own.or_else(|| skip.peek()) {
            Some(run) if (&run.board, run.breakdown) == (board, breakdown) => run.engine,
            _ => plan::fastest_engine(board, breakdown),
        }
    }

    /// Why the options do not go together with this engine, if they do not.
    fn conflict(&self, engine: Engine) -> Option<String> {
        let names_checkpoint =
            matches!(self.checkpoint, Some(Checkpoint::File(_) | Checkpoint::Stream(_)));
        let needs_units = names_checkpoint || !self.skip.is_empty() || self.passes.double_check;
        Some(if self.kernel != Kernel::Auto && !engine.has_kernels() {
            let able = Engine::names_of_those(Engine::has_kernels);
            format!("the {engine} engine has no kernels; use {able}, or leave the kernel on auto")
        } else if !engine.has_units() && self.threads.is_some_and(|threads| threads != 1) {
            format!("the {engine} engine runs on one thread; use the backtrack engine for more")
        } else if !engine.has_units() && needs_units {
            format!("the {engine} engine has no checkpoints and no second plan; use another engine")
        } else if (self.shard.is_some() || self.units.is_some()) && !names_checkpoint {
            "a shard or a list of units needs a checkpoint to keep its part in".into()
        } else {
            return None;
        })
    }
}

impl fmt::Debug for Counter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Counter")
            .field("n", &self.n)
            .field("engine", &self.engine)
            .finish_non_exhaustive()
    }
}
