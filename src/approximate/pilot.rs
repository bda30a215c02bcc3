//! Choosing the size of the population.
//!
//! With too small a population, a run's estimate has a heavy tail: most runs come out low, and so
//! does their spread. On an empty board the size follows from n. On any other, pilot runs try larger
//! and larger sizes until their estimates are steady. They are then thrown away, so that the choice
//! cannot bias the result.

use super::puzzle::Puzzle;
use super::run_pool::{Purpose, RunPool, Tasks};
use super::statistics::Moments;
use std::ops::ControlFlow;

/// The most memory that a thread takes.
const THREAD_BYTES: usize = 128 << 20;
/// What a board's endgame takes for each placement.
const ENDGAME_BYTES: usize = 3 << 10;

const PILOT_RUNS: u64 = 16;
/// A size at which this many runs die before one survives is given up at once.
const HOPELESS_AFTER: u64 = 4;
/// Runs are steady if their variance is at most this, in units of their mean squared.
const STEADY_VARIANCE: f64 = 0.3;

/// The sizes of population that may be used on a board.
#[derive(Clone, Copy, Debug)]
pub(super) struct Populations {
    pub first: usize,
    largest: usize,
    /// The memory of one placement.
    bytes: usize,
}

impl Populations {
    /// Those from `wanted` up, as far as memory allows. An empty board never needs a larger one.
    pub(super) fn new(puzzle: &Puzzle, wanted: usize) -> Self {
        // Two generations of 5n lines and n queens of two bytes, and the endgame's table of 4n bytes.
        let opening = 18 * puzzle.size();
        // A board that is not empty has two routes.
        let bytes = if puzzle.is_empty() { opening + 1024 } else { 2 * (opening + ENDGAME_BYTES) };
        let most = THREAD_BYTES / bytes;
        let first = wanted.min(most);
        Populations { first, largest: if puzzle.is_empty() { first } else { most }, bytes }
    }

    pub(super) fn only_first(self) -> Self {
        Populations { largest: self.first, ..self }
    }

    pub(super) fn has_choice(self) -> bool {
        self.first < self.largest
    }

    /// The memory that a thread may come to need.
    pub(super) fn thread_bytes(self) -> usize {
        self.largest * self.bytes
    }
}

/// The size that was chosen, and what its pilot runs gave.
pub(super) struct Pilot {
    pub population: usize,
    pub estimates: Moments,
    pub is_steady: bool,
}

impl Pilot {
    /// Tries sizes until one is steady or the largest, unless `keep_time` breaks first.
    pub(super) fn choose(
        pool: &RunPool,
        populations: Populations,
        mut keep_time: impl FnMut() -> ControlFlow<()>,
    ) -> ControlFlow<(), Self> {
        let mut population = populations.first;
        loop {
            let is_last = population == populations.largest;
            let (mut estimates, mut is_exhaustive) = (Moments::default(), false);
            let flow = pool.work(
                Tasks { count: PILOT_RUNS, purpose: Purpose::Pilot(population) },
                |runner, _, rng| runner.run(population, rng),
                |outcome| {
                    if let Some(outcome) = outcome {
                        estimates.add(outcome.log_estimate());
                        is_exhaustive |= outcome.is_exhaustive;
                    }
                    let all_died = estimates.runs() >= HOPELESS_AFTER && !estimates.has_survivor();
                    if is_exhaustive || all_died && !is_last {
                        return ControlFlow::Break(ControlFlow::Continue(()));
                    }
                    keep_time().map_break(ControlFlow::Break)
                },
            );
            flow.break_value().unwrap_or(ControlFlow::Continue(()))?;
            let is_steady = is_exhaustive || estimates.relative_variance() <= STEADY_VARIANCE;
            if is_steady || is_last {
                return ControlFlow::Continue(Pilot { population, estimates, is_steady });
            }
            population = (4 * population).min(populations.largest);
        }
    }
}
