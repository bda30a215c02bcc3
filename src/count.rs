//! Setting up a count and running it.

use crate::board::Board;
use crate::engine::Engine;
use crate::engine::backtrack::Backtrack;
use crate::engine::parity::Parity;
use crate::engine::reference::{Reference, Solver};
use crate::engine::split::Ranking;
use crate::engine::symmetric::{Symmetric, Turn};
use crate::error::Error;
use crate::report::{COUNT, HALF_TURN, QUARTER_TURN, RECOUNT, Report};
use crate::settings::Settings;
use crate::simd::{Backend, Kernel};
use crate::work::{
    self, Budget, Estimate, Header, Job, Journal, Ledger, OnProgress, Pass, Progress, Run, Shard,
};
use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

/// The largest empty board: the diagonals of one colour must fit in 64 bits.
const MAX_EMPTY_SIZE: usize = 32;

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
    unique: bool,
    double_check: bool,
    checkpoint: Option<PathBuf>,
    shard: Option<(u32, u32)>,
    on_progress: Box<OnProgress<'a>>,
}

/// The options once they are known to go together.
struct Setup {
    board: Board,
    engine: Engine,
    backend: Backend,
    threads: usize,
    shard: Shard,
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
            unique: false,
            double_check: false,
            checkpoint: None,
            shard: None,
            on_progress: Box::new(|_| ControlFlow::Continue(())),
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

    /// Chooses the instruction set of the parity engine.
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

    /// Also counts up to rotation and reflection: see [`Report::unique`].
    pub fn unique(self, unique: bool) -> Self {
        Counter { unique, ..self }
    }

    /// Counts twice, by different partial sums, and fails if the totals differ.
    pub fn double_check(self, double_check: bool) -> Self {
        Counter { double_check, ..self }
    }

    /// Records finished work in a file, and skips what that file already holds.
    pub fn checkpoint(self, path: impl Into<PathBuf>) -> Self {
        Counter { checkpoint: Some(path.into()), ..self }
    }

    /// Does only part `index` of `count`, from 1. It needs a checkpoint, for [`merge`](crate::merge).
    pub fn shard(self, index: u32, count: u32) -> Self {
        Counter { shard: Some((index, count)), ..self }
    }

    /// Calls `callback` on the calling thread: at the start, and then ten times a second.
    /// If it breaks, the count saves its checkpoint and returns a report without a total.
    pub fn on_progress(
        self,
        callback: impl FnMut(&Progress) -> ControlFlow<()> + Send + 'a,
    ) -> Self {
        Counter { on_progress: Box::new(callback), ..self }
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
        let setup = self.setup()?;
        let jobs: Vec<_> = self.jobs(&setup).into_iter().map(|(_, job)| job).collect();
        self.settings(&setup, &jobs)
    }

    /// Counts.
    ///
    /// # Errors
    /// If an option is out of range or the engine cannot honour it, if the checkpoint cannot be
    /// used, or if one of the count's own checks fails.
    pub fn run(mut self) -> Result<Report, Error> {
        let setup = self.setup()?;
        let (mut passes, mut jobs) = (Vec::new(), Vec::new());
        for (name, job) in self.jobs(&setup) {
            passes.push(Pass {
                name: name.into(),
                units: job.units(),
                denominator: job.denominator(),
            });
            jobs.push(job);
        }
        let Settings { kernel, budget, .. } = self.settings(&setup, &jobs)?;
        let (engine, board) = (setup.engine.to_string(), setup.board.encode());
        let mut ledger =
            Ledger::new(Header { n: self.n, engine, board, passes, shard: setup.shard });
        let journal =
            self.checkpoint.as_ref().map(|path| Journal::open(path, &mut ledger)).transpose()?;
        Run { jobs: &jobs, budget: &budget, ledger: &mut ledger, journal }
            .work(&mut *self.on_progress)?;

        Report::of_sitting(&ledger, budget.threads, kernel, self.shard.is_some())
    }

    /// Times a fixed sample of up to `samples` units, to learn what the count would cost. Once
    /// `time_limit` has passed no further unit is started, though two always are.
    ///
    /// It is the cost of one whole count, whatever was said of shards, checkpoints and checks.
    ///
    /// ```
    /// let estimate = queens::Counter::new(16).estimate(8, std::time::Duration::from_secs(1))?;
    /// assert!(estimate.wall_time(4) <= estimate.core_time());
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an option is out of range, or the engine is not the parity split.
    pub fn estimate(&self, samples: usize, time_limit: Duration) -> Result<Estimate, Error> {
        let setup = self.setup()?;
        if setup.engine != Engine::Parity {
            return Err(Error::Invalid("only the parity engine can estimate its time".into()));
        }
        let job = Parity::new(self.n, Ranking::Ascending, setup.backend);
        let budget = Budget::new(setup.threads, self.memory, job.least_memory())?;
        work::estimate(&job, &budget, samples, time_limit)
    }

    fn settings(&self, setup: &Setup, jobs: &[Box<dyn Job>]) -> Result<Settings, Error> {
        let least = jobs.iter().map(|job| job.least_memory()).max().unwrap_or(0);
        Ok(Settings {
            engine: setup.engine,
            kernel: (setup.engine == Engine::Parity).then(|| setup.backend.kernel()),
            budget: Budget::new(setup.threads, self.memory, least)?,
        })
    }

    fn setup(&self) -> Result<Setup, Error> {
        let constrained = self.board.as_ref().is_some_and(|board| !board.is_empty());
        let engine = match self.engine {
            Engine::Auto if constrained => Engine::Backtrack,
            Engine::Auto => Engine::Parity,
            engine => engine,
        };
        if self.n > MAX_EMPTY_SIZE && !constrained {
            let message =
                format!("n = {} is too large to count: use 0 to {MAX_EMPTY_SIZE}", self.n);
            return Err(Error::Invalid(message));
        }
        if let Some(conflict) = self.conflict(engine, constrained) {
            return Err(Error::Invalid(conflict.into()));
        }
        let backend = Backend::new(self.kernel).ok_or_else(|| {
            let names: Vec<String> = Kernel::available().iter().map(Kernel::to_string).collect();
            Error::Invalid(format!(
                "this processor cannot run the {} kernel; use {}",
                self.kernel,
                names.join(" or ")
            ))
        })?;
        Ok(Setup {
            board: self.board.clone().map_or_else(|| Board::new(self.n), Ok)?,
            engine,
            backend,
            threads: if engine == Engine::Reference {
                1
            } else {
                work::thread_count(self.threads)?
            },
            shard: self
                .shard
                .map_or(Ok(Shard::WHOLE), |(index, count)| Shard::new(index, count))?,
        })
    }

    fn conflict(&self, engine: Engine, constrained: bool) -> Option<&'static str> {
        let reference = engine == Engine::Reference;
        Some(if constrained && engine == Engine::Parity {
            "the parity engine counts only whole, empty boards; use the backtrack engine"
        } else if constrained && self.unique {
            "a board with given or blocked squares has no count up to symmetry; drop one or the other"
        } else if self.kernel != Kernel::Auto && engine != Engine::Parity {
            "only the parity engine has kernels; leave the kernel on auto"
        } else if reference && self.threads.is_some_and(|threads| threads != 1) {
            "the reference engine runs on one thread; use the backtrack engine for more"
        } else if reference && (self.checkpoint.is_some() || self.double_check) {
            "the reference engine has no checkpoints and no second plan; use another engine"
        } else if self.shard.is_some() && self.checkpoint.is_none() {
            "a shard needs a checkpoint to keep its part in"
        } else {
            return None;
        })
    }

    fn jobs(&self, setup: &Setup) -> Vec<(&'static str, Box<dyn Job>)> {
        let count = |second_plan: bool| -> Box<dyn Job> {
            let ranking = if second_plan { Ranking::Descending } else { Ranking::Ascending };
            match setup.engine {
                Engine::Backtrack => Box::new(Backtrack::new(&setup.board, second_plan)),
                Engine::Reference => Box::new(Reference(Solver::new(&setup.board))),
                _ => Box::new(Parity::new(self.n, ranking, setup.backend)),
            }
        };
        let mut jobs = vec![(COUNT, count(false))];
        if self.double_check {
            jobs.push((RECOUNT, count(true)));
        }
        if self.unique {
            jobs.push((HALF_TURN, Box::new(Symmetric::new(self.n, Turn::Half))));
            jobs.push((QUARTER_TURN, Box::new(Symmetric::new(self.n, Turn::Quarter))));
        }
        jobs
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
