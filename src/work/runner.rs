//! Running a list of units on a rayon pool.
//!
//! Each worker takes the next unit on the list, which is the only thing that workers share. The
//! calling thread collects the subtotals and reports progress.

use super::forecast::Forecast;
use super::job::Worker;
use super::progress::Progress;
use super::stop::{Halt, Stop};
use super::task_list::{Task, TaskList};
use super::workers::Workers;
use crate::error::Error;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_millis(100);
/// The results that may wait for each thread, so that a slow disk seldom holds the workers back.
const BACKLOG_FOR_A_THREAD: usize = 256;

pub(crate) type OnProgress<'a> = dyn FnMut(&Progress) -> ControlFlow<()> + Send + 'a;

pub(crate) fn ignore_progress<'a>() -> Box<OnProgress<'a>> {
    Box::new(|_| ControlFlow::Continue(()))
}

pub(crate) struct Finished {
    /// The task's place on the list.
    pub place: u64,
    pub subtotals: Vec<u128>,
    pub time: Duration,
}

/// Takes the results, on the calling thread.
pub(crate) trait Collector {
    fn collect(&mut self, finished: Finished);

    /// Called ten times a second, and at the end. An error stops the run.
    fn keep_up(&mut self, _elapsed: Duration) -> Result<(), Error> {
        Ok(())
    }

    /// What the user should be told beside the run's own remarks. The list only grows.
    fn notes(&self) -> &[String] {
        &[]
    }
}

/// Hands out the places of a list, each once: the scouts (see `forecast.rs`), and then the others
/// in order.
pub(super) struct Order {
    /// In ascending order.
    scouts: Vec<u64>,
    places: u64,
    turns_taken: AtomicU64,
}

impl Order {
    pub(super) fn new(scouts: Vec<u64>, places: u64) -> Self {
        Order { scouts, places, turns_taken: AtomicU64::new(0) }
    }

    pub(super) fn take_next(&self) -> Option<u64> {
        loop {
            let turn = self.turns_taken.fetch_add(1, Relaxed);
            let Some(place) = turn.checked_sub(self.scouts.len() as u64) else {
                return Some(self.scouts[turn as usize]);
            };
            if self.scouts.binary_search(&place).is_err() {
                return (place < self.places).then_some(place);
            }
        }
    }
}

impl TaskList<'_> {
    /// Works until the list is finished, `on_progress` breaks, or something fails.
    pub(crate) fn work(
        &self,
        collector: &mut dyn Collector,
        on_progress: &mut OnProgress,
    ) -> Result<(), Error> {
        self.work_with(|forecast| forecast.scouts(), collector, on_progress)
    }

    /// As [`Self::work`], but without scouts: the units are started strictly in the order of the list.
    pub(crate) fn work_in_order(
        &self,
        collector: &mut dyn Collector,
        on_progress: &mut OnProgress,
    ) -> Result<(), Error> {
        self.work_with(|_| Vec::new(), collector, on_progress)
    }

    fn work_with(
        &self,
        scouts: impl FnOnce(&Forecast) -> Vec<u64>,
        collector: &mut dyn Collector,
        on_progress: &mut OnProgress,
    ) -> Result<(), Error> {
        let start = Instant::now();
        let threads = self.budget.busy_threads(self.pending);
        let mut forecast = Forecast::new(self, threads);
        if on_progress(&forecast.progress(Duration::ZERO).with_notes(collector.notes())).is_break()
            || self.pending == 0
        {
            return Ok(());
        }

        let order = Order::new(scouts(&forecast), self.places);
        let memory = self.budget.share(threads);
        let work = |thread: usize, results: &SyncSender<_>, stop: &Stop| {
            (self.on_thread_start)(thread);
            self.serve(&order, results, memory, stop);
        };
        Workers::new(threads)?.run(BACKLOG_FOR_A_THREAD * threads, work, |receiver, stop| {
            let mut reported = Instant::now();
            loop {
                match receiver.recv_timeout(REPORT_EVERY.saturating_sub(reported.elapsed())) {
                    Ok(outcome) => {
                        let finished = outcome?;
                        forecast.finish(finished.place, finished.time);
                        collector.collect(finished);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    // Every worker has ended. If one panicked, the panic goes on when the scope
                    // ends, so the collector must save the others' results now.
                    Err(RecvTimeoutError::Disconnected) => {
                        return collector.keep_up(start.elapsed());
                    }
                }
                if reported.elapsed() >= REPORT_EVERY {
                    reported = Instant::now();
                    collector.keep_up(start.elapsed())?;
                    let progress = forecast.progress(start.elapsed()).with_notes(collector.notes());
                    if !stop.is_set() && on_progress(&progress).is_break() {
                        stop.set();
                    }
                }
            }
        })
    }

    /// One thread's part: it counts units until there are none left or it is told to stop.
    fn serve(
        &self,
        order: &Order,
        results: &SyncSender<Result<Finished, Error>>,
        memory: usize,
        stop: &Stop,
    ) {
        let mut worker: Option<(usize, Box<dyn Worker>)> = None;
        while !stop.is_set()
            && let Some(place) = order.take_next()
        {
            let Task { job, unit, done_before: false } = (self.task)(place) else { continue };
            // Dropped before the next is made, so that two jobs never hold memory at once.
            worker.take_if(|(made_for, _)| *made_for != job);
            let (_, worker) = worker.get_or_insert_with(|| (job, self.jobs[job].worker(memory)));
            let start = Instant::now();
            let result = match worker.subtotals(unit, stop) {
                Ok(subtotals) => Ok(Finished { place, subtotals, time: start.elapsed() }),
                Err(Halt::Failed(error)) => Err(error),
                Err(Halt::Stopped) => return,
            };
            if results.send(result).is_err() {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::work::{Budget, Job, Remarks};
    use std::panic::{AssertUnwindSafe, catch_unwind};

    /// Unit 1 panics. Each of the others takes a millisecond.
    struct Faulty(AtomicU64);

    impl Job for Faulty {
        fn units(&self) -> u64 {
            20_000
        }

        fn nominal_seconds(&self, _unit: u64) -> f64 {
            1e-3
        }

        fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
            Box::new(|unit: u64, _: &Stop| -> Result<u128, Halt> {
                assert_ne!(unit, 1);
                std::thread::sleep(Duration::from_millis(1));
                Ok(self.0.fetch_add(1, Relaxed).into())
            })
        }
    }

    impl Collector for Vec<u64> {
        fn collect(&mut self, finished: Finished) {
            self.push(finished.place);
        }
    }

    #[test]
    fn every_place_is_handed_out_once_with_the_scouts_first() {
        let order = Order::new(vec![0, 3, 5], 6);
        assert!(std::iter::from_fn(|| order.take_next()).eq([0, 3, 5, 1, 2, 4]));
        assert_eq!(order.take_next(), None);
    }

    #[test]
    fn a_panic_stops_the_other_workers_and_keeps_their_results() {
        let (job, mut collected) = (Faulty(AtomicU64::new(0)), Vec::new());
        let run = TaskList {
            on_thread_start: &drop,
            jobs: &[&job],
            task: &|unit| Task { job: 0, unit, done_before: false },
            places: job.units(),
            pending: job.units(),
            budget: &Budget::new(2, None, 0).unwrap(),
            remarks: Remarks::default(),
        };
        let work = || run.work(&mut collected, &mut *ignore_progress());
        assert!(catch_unwind(AssertUnwindSafe(work)).is_err());
        assert!(collected.contains(&0) && collected.len() < 10_000, "{}", collected.len());
    }
}
