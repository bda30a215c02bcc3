//! Random solutions.
//!
//! A run ends with weighted solutions, and on average each solution of the board gets a weight of
//! exactly 1. Picking one of a run's solutions by weight would still favour those of the runs with a
//! low total. So a run is first accepted with a chance proportional to its total, out of a *ceiling*
//! that pilot runs fix. Every solution is then equally likely, but for the weight above the ceiling.

use super::exact::{QUICK_SEARCH, can_search};
use super::pilot::{Pilot, Populations};
use super::puzzle::Puzzle;
use super::route::Route;
use super::run::Runner;
use super::run_pool::{Purpose, RunPool, Tasks};
use super::statistics::Comparison;
use crate::board::Board;
use crate::error::Error;
use crate::list::Lister;
use crate::solution::Solution;
use fastrand::Rng;
use std::convert::Infallible;
use std::ops::{ControlFlow, RangeInclusive};

/// Chosen by the weight above the ceiling, on empty boards of size 12 to 1000. Each solution costs
/// a few runs, so their populations are as small as keeps that weight below a thousandth.
const POPULATION_FOR_EACH_ROW: usize = 2;
const LEAST_POPULATION: usize = 32;
/// The ceiling, in means of the pilot runs. It is also about the number of runs for each solution.
const CEILING: f64 = 4.0;
/// The runs that hold a board's two routes against each other.
const COMPARED_RUNS: RangeInclusive<usize> = 32..=1000;

/// The population of the run that tries to reach all solutions of a small or tight board.
const EXHAUSTIVE_POPULATION: usize = 1 << 14;
/// The most solutions that are taken from the exact search.
const MOST_SEARCHED: usize = 1000;
/// A task has as many draws as have this many squares, so that it takes a few milliseconds.
const SQUARES_IN_A_TASK: usize = 10_000;

/// How near to equally likely the solutions were drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Evenness {
    /// All solutions were found, and each was exactly as likely as any other.
    Exact,
    /// The runs were steady, so that each solution was about as likely as any other.
    /// docs/internals/approximate.md says what has been measured.
    Close,
    /// The board is so tight that sampling seldom or never reached a solution. Some solutions may
    /// have been far more likely than others.
    Rough,
    /// Nothing was drawn, since the board is proved to have no solution.
    NoSolution,
}

/// Draws solutions independently, each about as likely as any other.
///
/// ```
/// let solutions = queens::Sampler::new(100).seed(1).collect(3)?;
/// assert_eq!((solutions.len(), solutions[0].columns().len()), (3, 100));
/// # Ok::<(), queens::Error>(())
/// ```
///
/// A solution is the column of each row's queen, from 0, starting with the top row. Where sampling
/// finds none, the exact search takes over, which may take long. A thread takes at most 128 MiB.
#[derive(Clone, Debug)]
#[must_use = "a sampler does nothing until it is run"]
pub struct Sampler {
    n: usize,
    board: Option<Board>,
    seed: Option<u64>,
    threads: Option<usize>,
}

/// Where solutions come from.
enum DrawSource {
    Runs { population: usize, log_ceiling: f64 },
    List(Vec<Vec<u16>>),
}

impl Sampler {
    /// Draws from an empty board, up to [`Approximator::MAX_SIZE`](super::Approximator::MAX_SIZE).
    pub fn new(n: usize) -> Self {
        Sampler { n, board: None, seed: None, threads: None }
    }

    /// Draws from the ways to complete a board.
    pub fn for_board(board: Board) -> Self {
        Sampler { n: board.size(), board: Some(board), ..Self::new(0) }
    }

    /// Fixes the random numbers: the same seed gives the same solutions on any number of threads.
    /// The default is a random seed.
    pub fn seed(self, seed: u64) -> Self {
        Sampler { seed: Some(seed), ..self }
    }

    /// Uses 1 to 4096 threads. The default is `RAYON_NUM_THREADS`, or else every core.
    pub fn threads(self, threads: usize) -> Self {
        Sampler { threads: Some(threads), ..self }
    }

    /// Draws `count` solutions, or none if the board has none.
    ///
    /// # Errors
    /// As [`for_each`](Self::for_each).
    pub fn collect(&self, count: usize) -> Result<Vec<Solution>, Error> {
        let mut solutions = Vec::new();
        let ControlFlow::Continue(_) = self.for_each(count, |columns| {
            solutions.push(Solution(columns.into()));
            ControlFlow::<Infallible>::Continue(())
        })?;
        Ok(solutions)
    }

    /// Draws `count` solutions, and gives each to `visit` on the calling thread, unless it breaks
    /// first. Memory stays bounded however slow `visit` is.
    ///
    /// # Errors
    /// If an option is out of range, or the system cannot supply the threads or the memory.
    /// [`Error::CheckFailed`] if sampling the board by rows and by columns disagree.
    pub fn for_each<B>(
        &self,
        count: usize,
        mut visit: impl FnMut(&[u16]) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B, Evenness>, Error> {
        let puzzle = self.board.as_ref().map_or(Puzzle::empty(self.n), Puzzle::of_board);
        puzzle.check_size()?;
        let wanted = (POPULATION_FOR_EACH_ROW * self.n).max(LEAST_POPULATION);
        let populations = Populations::new(&puzzle, wanted);
        let routes = Route::all(puzzle);
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        let pool = RunPool::new(&routes, self.threads, populations.thread_bytes(), seed)?;

        let (source, evenness) = self.source(&pool, populations, count)?;
        if matches!(&source, DrawSource::List(all) if all.is_empty()) {
            return Ok(ControlFlow::Continue(Evenness::NoSolution));
        }
        let in_a_task = SQUARES_IN_A_TASK.div_ceil(self.n.max(1).pow(2));
        let flow = pool.work(
            Tasks { count: count.div_ceil(in_a_task) as u64, purpose: Purpose::Solutions },
            |runner, task, rng| {
                let draws = in_a_task.min(count - task as usize * in_a_task);
                (0..draws).map(|_| source.draw(runner, rng)).collect()
            },
            |drawn: Option<Vec<Vec<u16>>>| drawn.iter().flatten().try_for_each(|one| visit(one)),
        );
        Ok(flow.map_continue(|()| evenness))
    }

    fn source(
        &self,
        pool: &RunPool,
        populations: Populations,
        count: usize,
    ) -> Result<(DrawSource, Evenness), Error> {
        if let Some(all) = all_solutions(pool) {
            return Ok((DrawSource::List(all), Evenness::Exact));
        }
        if self.board.as_ref().is_some_and(|board| can_search(board, QUICK_SEARCH))
            && let all @ (_, Evenness::Exact) = self.search()?
        {
            return Ok(all);
        }
        let pilot = Pilot::choose(pool, populations, || ControlFlow::Continue(())).continue_value();
        let Some(pilot) = pilot.filter(|pilot| pilot.estimates.has_survivor()) else {
            return self.search();
        };
        let is_empty = pool.routes()[0].puzzle.is_empty();
        if !is_empty && routes_disagree(pool, pilot.population, count) {
            return Err(Error::CheckFailed(
                "sampling by rows and by columns disagree, so the draws would not be even".into(),
            ));
        }
        // On an empty board the size is known to be enough, whatever a few pilot runs say. Where it
        // is not, one lucky run may have made the mean, and a higher ceiling is hardly ever reached.
        let (ceiling, evenness) = match pilot.is_steady || is_empty {
            true => (CEILING, Evenness::Close),
            false => (1.0, Evenness::Rough),
        };
        let log_ceiling = pilot.estimates.log_mean() + ceiling.ln();
        Ok((DrawSource::Runs { population: pilot.population, log_ceiling }, evenness))
    }

    /// The first solutions by the exact search.
    fn search(&self) -> Result<(DrawSource, Evenness), Error> {
        let lister = self.board.clone().map_or(Lister::new(self.n), Lister::for_board);
        let lister = self.threads.into_iter().fold(lister, Lister::threads);
        let mut found = Vec::new();
        let flow = lister.for_each(|columns| {
            if found.len() == MOST_SEARCHED {
                return ControlFlow::Break(());
            }
            found.push(columns.iter().copied().map(u16::from).collect());
            ControlFlow::Continue(())
        })?;
        Ok((
            DrawSource::List(found),
            if flow.is_break() { Evenness::Rough } else { Evenness::Exact },
        ))
    }
}

/// Every solution, if the board is small or tight enough for one run to reach them all.
fn all_solutions(pool: &RunPool) -> Option<Vec<Vec<u16>>> {
    if pool.routes().iter().all(|route| !route.stages.is_empty()) {
        return None;
    }
    let mut runner = pool.runner(Purpose::Solutions);
    let mut rng = pool.rng(Purpose::Pilot(EXHAUSTIVE_POPULATION), u64::MAX);
    let outcome = runner.run(EXHAUSTIVE_POPULATION, &mut rng);
    outcome.is_exhaustive.then(|| runner.all_solutions())
}

/// Whether the estimates by rows and by columns disagree. More draws would show a smaller bias, so
/// they get more runs.
fn routes_disagree(pool: &RunPool, population: usize, draws: usize) -> bool {
    let runs = draws.clamp(*COMPARED_RUNS.start(), *COMPARED_RUNS.end());
    let mut comparison = Comparison::default();
    let ControlFlow::Continue(()) = pool.work(
        Tasks { count: runs as u64, purpose: Purpose::Comparison },
        |runner, _, rng| runner.run(population, rng).log_estimates,
        |logs| {
            logs.into_iter().for_each(|logs| comparison.add(logs));
            ControlFlow::<Infallible>::Continue(())
        },
    );
    comparison.disagrees()
}

impl DrawSource {
    fn draw(&self, runner: &mut Runner, rng: &mut Rng) -> Vec<u16> {
        let (population, log_ceiling) = match self {
            DrawSource::List(all) => return all[rng.usize(..all.len())].clone(),
            &DrawSource::Runs { population, log_ceiling } => (population, log_ceiling),
        };
        loop {
            let chance = (runner.run(population, rng).log_estimate() - log_ceiling).exp();
            if rng.f64() < chance {
                return runner.pick_solution(rng);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    /// The public way finds all solutions of so small a board, so this makes it sample instead.
    #[test]
    fn sampling_with_a_tiny_population_is_even() {
        let (routes, draws) = (Route::all(Puzzle::empty(8)), 9200);
        let pool = RunPool::new(&routes, Some(1), 0, 1).unwrap();
        let source = DrawSource::Runs { population: 8, log_ceiling: (CEILING * 92.0).ln() };
        let (mut runner, mut rng) = (pool.runner(Purpose::Solutions), Rng::with_seed(1));
        let mut times = HashMap::new();
        for _ in 0..draws {
            *times.entry(source.draw(&mut runner, &mut rng)).or_insert(0.0) += 1.0;
        }
        let chi_square: f64 = times.values().map(|seen: &f64| (seen - 100.0).powi(2) / 100.0).sum();
        // With 91 degrees of freedom, it is above 138 once in a thousand times.
        assert!(times.len() == 92 && chi_square < 138.0, "{chi_square}");
    }

    #[test]
    fn the_exact_search_says_whether_it_found_everything() {
        for (n, solutions, evenness) in [(8, 92, Evenness::Exact), (11, 1000, Evenness::Rough)] {
            let (DrawSource::List(found), said) = Sampler::new(n).threads(1).search().unwrap()
            else {
                panic!("the search gives a list");
            };
            assert_eq!((found.len(), said), (solutions, evenness));
        }
    }
}
