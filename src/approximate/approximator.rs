//! Approximate counts: making runs until the margin or the time is reached.

use super::approximation::Approximation;
use super::exact::{QUICK_SEARCH, can_search};
use super::pilot::{Pilot, Populations};
use super::puzzle::{MAX_SIZE, Puzzle};
use super::reason::NoApproximation;
use super::route::Route;
use super::run::RunEstimate;
use super::run_pool::{Purpose, RunPool, Tasks};
use super::statistics::{Comparison, Interval, LEAST_MARGIN, Moments, StoppingRule};
use crate::board::Board;
use crate::count::Counter;
use crate::error::Error;
use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

const DEFAULT_ERROR: f64 = 0.01;
const DEFAULT_DURATION: Duration = Duration::from_secs(60);
const REPORT_EVERY: Duration = Duration::from_millis(50);

/// Chosen by the variance of a run on empty boards of size 30 to 1000. With this many placements
/// for each row it is about 0.1 of the mean squared, and the tail is light.
const POPULATION_FOR_EACH_ROW: usize = 4;
/// A smaller population would spend its time on the fixed costs of a run.
const LEAST_POPULATION: usize = 256;
/// A task has as many runs as make this many queens, so that it takes a few milliseconds.
const QUEENS_IN_A_TASK: usize = 100_000;
/// If this many runs all die out, more are unlikely to help.
const GIVE_UP_AFTER: u64 = 64;

type OnEstimate<'a> = dyn FnMut(&Approximation) -> ControlFlow<()> + Send + 'a;

/// Estimates a count by sampling, on boards far too large to count.
///
/// ```
/// let approximation = queens::Approximator::new(100).error(0.05).seed(1).run()?;
/// println!("{approximation}");
/// assert!((approximation.log10()? - 117.38).abs() < 0.05);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// With neither [`error`](Self::error) nor [`duration`](Self::duration), it runs until the margin
/// is 1%, or for a minute. With both, it stops at whichever comes first. A thread takes at most
/// 128 MiB.
#[must_use = "an approximator does nothing until it is run"]
pub struct Approximator<'a> {
    n: usize,
    board: Option<Board>,
    error: Option<f64>,
    duration: Option<Duration>,
    seed: Option<u64>,
    threads: Option<usize>,
    on_progress: Box<OnEstimate<'a>>,
}

impl<'a> Approximator<'a> {
    /// The largest empty board.
    pub const MAX_SIZE: usize = MAX_SIZE;

    /// Estimates Q(n), for n up to [`MAX_SIZE`](Self::MAX_SIZE).
    pub fn new(n: usize) -> Self {
        Approximator {
            n,
            board: None,
            error: None,
            duration: None,
            seed: None,
            threads: None,
            on_progress: Box::new(|_| ControlFlow::Continue(())),
        }
    }

    /// Estimates the number of ways to complete a board.
    pub fn for_board(board: Board) -> Self {
        Approximator { n: board.size(), board: Some(board), ..Self::new(0) }
    }

    /// Runs until the margin is at most this fraction, which is from one millionth to below 1.
    pub fn error(self, margin: f64) -> Self {
        Approximator { error: Some(margin), ..self }
    }

    /// Runs for at most about so long.
    pub fn duration(self, duration: Duration) -> Self {
        Approximator { duration: Some(duration), ..self }
    }

    /// Fixes the random numbers. If it stops at its [`error`](Self::error), the same seed gives the
    /// same result on any number of threads. The default is a random seed.
    pub fn seed(self, seed: u64) -> Self {
        Approximator { seed: Some(seed), ..self }
    }

    /// Uses 1 to 4096 threads. The default is `RAYON_NUM_THREADS`, or else every core.
    pub fn threads(self, threads: usize) -> Self {
        Approximator { threads: Some(threads), ..self }
    }

    /// Calls `callback` with the result so far, many times a second, on the calling thread. If it
    /// breaks, [`run`](Self::run) returns that result.
    pub fn on_progress(
        self,
        callback: impl FnMut(&Approximation) -> ControlFlow<()> + Send + 'a,
    ) -> Self {
        Approximator { on_progress: Box::new(callback), ..self }
    }

    /// Makes the runs. The result has a value only if they support a margin.
    ///
    /// # Errors
    /// If an option is out of range, or the system cannot supply the threads or the memory.
    pub fn run(self) -> Result<Approximation, Error> {
        let start = Instant::now();
        let n = self.n;
        let puzzle = self.board.as_ref().map_or(Puzzle::empty(n), Puzzle::of_board);
        puzzle.check_size()?;
        if let Some(error) = self.error.filter(|error| !(LEAST_MARGIN..1.0).contains(error)) {
            let message =
                format!("a margin of {error} was asked for; use {LEAST_MARGIN} to below 1");
            return Err(Error::Invalid(message));
        }
        let (error, duration) = match (self.error, self.duration) {
            (None, None) => (Some(DEFAULT_ERROR), Some(DEFAULT_DURATION)),
            given => given,
        };
        // Short enough to type again, and for any reader of JSON to keep whole.
        let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let wanted = (POPULATION_FOR_EACH_ROW * n).max(LEAST_POPULATION);
        let populations = Populations::new(&puzzle, wanted);
        let routes = Route::all(puzzle);
        let pool = RunPool::new(&routes, self.threads, populations.thread_bytes(), seed)?;

        let mut tally = RunsSoFar {
            n,
            seed,
            threads: pool.threads(),
            error,
            duration,
            start,
            next_report: Duration::ZERO,
            on_progress: self.on_progress,
            estimates: Moments::default(),
            comparison: Comparison::default(),
            rule: error.map(StoppingRule::new),
            conclusion: None,
        };
        let search_limit = duration.map_or(QUICK_SEARCH, |all| QUICK_SEARCH.min(all / 4));
        match self.board.filter(|board| can_search(board, search_limit)) {
            Some(board) if is_unsteady(&pool, populations) => tally.count_exactly(board)?,
            // However the runs end, the tally has the result.
            _ => _ = make_runs(&pool, populations, &mut tally),
        }
        Ok(tally.approximation())
    }
}

impl fmt::Debug for Approximator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Approximator")
            .field("n", &self.n)
            .field("error", &self.error)
            .field("duration", &self.duration)
            .field("seed", &self.seed)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// Whether the smallest population is too small for the board.
fn is_unsteady(pool: &RunPool, populations: Populations) -> bool {
    let pilot = Pilot::choose(pool, populations.only_first(), || ControlFlow::Continue(()));
    pilot.continue_value().is_some_and(|pilot| !pilot.is_steady)
}

fn make_runs(pool: &RunPool, populations: Populations, tally: &mut RunsSoFar) -> ControlFlow<()> {
    let population = match populations.has_choice() {
        true => Pilot::choose(pool, populations, || tally.keep_time())?.population,
        false => populations.first,
    };
    let runs_in_a_task = QUEENS_IN_A_TASK.div_ceil(population * tally.n.max(1));
    pool.work(
        Tasks { count: u64::MAX, purpose: Purpose::Estimates },
        |runner, _, rng| (0..runs_in_a_task).map(|_| runner.run(population, rng)).collect(),
        |outcomes: Option<Vec<RunEstimate>>| {
            outcomes.into_iter().flatten().try_for_each(|outcome| tally.add(outcome))?;
            tally.keep_time()
        },
    )
}

/// The result for a count that is known, given as its logarithm.
fn exactly(log: f64) -> Result<Interval, NoApproximation> {
    match log.is_finite() {
        true => Ok(Interval { log, margin: LEAST_MARGIN }),
        false => Err(NoApproximation::NoSolution),
    }
}

/// The runs so far, and when to stop making them.
struct RunsSoFar<'a> {
    n: usize,
    seed: u64,
    threads: usize,
    error: Option<f64>,
    duration: Option<Duration>,
    start: Instant,
    next_report: Duration,
    on_progress: Box<OnEstimate<'a>>,
    estimates: Moments,
    comparison: Comparison,
    rule: Option<StoppingRule>,
    /// The result, once no more runs are wanted. If time or the caller ends them, there is none,
    /// and the result is the mean of all runs.
    conclusion: Option<Result<Interval, NoApproximation>>,
}

impl RunsSoFar<'_> {
    /// Takes the next run, and breaks if it was the last that is needed.
    fn add(&mut self, outcome: RunEstimate) -> ControlFlow<()> {
        let (log, is_exhaustive) = (outcome.log_estimate(), outcome.is_exhaustive);
        self.comparison.add(outcome.log_estimates);
        self.estimates.add(log);
        self.conclusion = if is_exhaustive {
            Some(exactly(log))
        } else if self.estimates.runs() >= GIVE_UP_AFTER && !self.estimates.has_survivor() {
            Some(Err(NoApproximation::NoneReached))
        } else {
            self.rule.as_mut().and_then(|rule| rule.add(log)).map(Ok)
        };
        if self.conclusion.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Takes the exact count in place of any run, unless time or the caller ends it first.
    fn count_exactly(&mut self, board: Board) -> Result<(), Error> {
        let counter = Counter::for_board(board).threads(self.threads);
        let total = counter.on_progress(|_| self.keep_time()).run()?.total();
        self.conclusion = total.map(|total| exactly((total as f64).ln()));
        Ok(())
    }

    /// Reports progress if that is due. Breaks if the time is up, or the caller says so.
    fn keep_time(&mut self) -> ControlFlow<()> {
        let elapsed = self.start.elapsed();
        if self.duration.is_some_and(|duration| elapsed >= duration) {
            return ControlFlow::Break(());
        } else if elapsed < self.next_report {
            return ControlFlow::Continue(());
        }
        self.next_report = elapsed + REPORT_EVERY;
        let so_far = self.approximation();
        (self.on_progress)(&so_far)
    }

    fn approximation(&self) -> Approximation {
        let interval = match self.conclusion.unwrap_or_else(|| self.estimates.interval()) {
            Ok(_) if self.comparison.disagrees() => Err(NoApproximation::Disagreement),
            interval => interval,
        };
        let elapsed = self.start.elapsed();
        // The margin falls with the square root of the work.
        let by_margin = interval.ok().zip(self.error).map(|(now, end)| (end / now.margin).powi(2));
        let by_time = self.duration.map(|duration| elapsed.div_duration_f64(duration));
        let by_conclusion = self.conclusion.map(|_| 1.0);
        let fractions = [by_margin, by_time, by_conclusion].into_iter().flatten();
        Approximation {
            n: self.n,
            interval,
            seed: self.seed,
            runs: self.estimates.runs(),
            threads: self.threads,
            elapsed,
            fraction: fractions.fold(0.0, f64::max).min(1.0),
        }
    }
}
