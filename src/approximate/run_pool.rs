//! Numbered tasks on rayon threads, with their results taken in order.
//!
//! Each task draws its random numbers from the seed and its own number, so what is made of the
//! results does not depend on the number of threads.

use super::route::Route;
use super::run::Runner;
use crate::error::Error;
use crate::settings::backend;
use crate::simd::{Backend, Kernel};
use crate::work::{Budget, Stop, Workers, scramble, thread_count};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

/// The longest that the calling thread waits for a result before it checks the time.
const LONGEST_WAIT: Duration = Duration::from_millis(20);

/// Tasks to do.
pub(super) struct Tasks {
    pub count: u64,
    /// Tasks with different purposes get independent random numbers.
    pub purpose: Purpose,
}

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Estimates,
    /// Only the runs for this purpose record their queens.
    Solutions,
    /// Trying out a population of this size.
    Pilot(usize),
    /// Holding the routes against each other, before solutions are drawn.
    Comparison,
}

/// The threads that work on one board.
pub(super) struct RunPool<'a> {
    routes: &'a [Route],
    backend: Backend,
    workers: Workers,
    seed: u64,
}

impl<'a> RunPool<'a> {
    /// Starts the threads that were asked for, or as many as can have `thread_bytes` each.
    pub(super) fn new(
        routes: &'a [Route],
        threads: Option<usize>,
        thread_bytes: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        let budget = Budget::new(thread_count(threads)?, None, thread_bytes)?;
        let workers = Workers::new(budget.busy_threads(u64::MAX))?;
        Ok(RunPool { routes, backend: backend(Kernel::Auto)?, workers, seed })
    }

    pub(super) fn routes(&self) -> &'a [Route] {
        self.routes
    }

    pub(super) fn threads(&self) -> usize {
        self.workers.count()
    }

    /// Memory for runs on the calling thread.
    pub(super) fn runner(&self, purpose: Purpose) -> Runner<'a> {
        Runner::new(self.routes, self.backend, matches!(purpose, Purpose::Solutions))
    }

    /// The random numbers of one task. They depend on the size too, so that the sizes of a range
    /// err independently.
    pub(super) fn rng(&self, purpose: Purpose, task: u64) -> Rng {
        let purpose = match purpose {
            Purpose::Estimates => 0,
            Purpose::Solutions => 1,
            Purpose::Pilot(size) => 2 + size as u64,
            Purpose::Comparison => u64::MAX,
        };
        let parts = [self.routes[0].puzzle.size() as u64, purpose, task];
        Rng::with_seed(parts.iter().fold(scramble(self.seed), |seed, part| scramble(seed ^ part)))
    }

    /// Does the tasks, and gives `take` their results in order, on the calling thread, until it
    /// breaks. While the next result is not there, `take` is called with `None` now and then.
    pub(super) fn work<T: Send, B>(
        &self,
        tasks: Tasks,
        task: impl Fn(&mut Runner<'a>, u64, &mut Rng) -> T + Sync,
        take: impl FnMut(Option<T>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let next_task = AtomicU64::new(0);
        let work = |_, results: &SyncSender<_>, stop: &Stop| {
            let mut runner = self.runner(tasks.purpose);
            loop {
                let number = next_task.fetch_add(1, Relaxed);
                if number >= tasks.count || stop.is_set() {
                    return;
                }
                let result = task(&mut runner, number, &mut self.rng(tasks.purpose, number));
                if results.send((number, result)).is_err() {
                    return;
                }
            }
        };
        self.workers.run(4 * self.threads(), work, |results, _| take_in_order(results, take))
    }
}

fn take_in_order<T, B>(
    results: Receiver<(u64, T)>,
    mut take: impl FnMut(Option<T>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (mut early, mut next) = (BTreeMap::new(), 0);
    loop {
        match results.recv_timeout(LONGEST_WAIT) {
            Ok((number, result)) => drop(early.insert(number, result)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return ControlFlow::Continue(()),
        }
        if !early.contains_key(&next) {
            take(None)?;
        }
        while let Some(result) = early.remove(&next) {
            next += 1;
            take(Some(result))?;
        }
    }
}
