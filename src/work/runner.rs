//! Running a list of units on a rayon pool.
//!
//! Each worker takes the next unit on the list, which is the only thing that workers share. The
//! calling thread collects the subtotals and reports progress.

use super::forecast::{Forecast, Progress, Remarks};
use super::{Budget, Halt, Job, Stop, StopOnDrop, StopOnPanic, Worker, pool, scramble};
use crate::error::Error;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_millis(100);

pub(crate) type OnProgress<'a> = dyn FnMut(&Progress) -> ControlFlow<()> + Send + 'a;

pub(crate) fn ignore_progress<'a>() -> Box<OnProgress<'a>> {
    Box::new(|_| ControlFlow::Continue(()))
}

/// A unit of one of a run's jobs.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub job: usize,
    pub unit: u64,
    pub done_before: bool,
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

    /// Called ten times a second.
    fn keep_up(&mut self, _elapsed: Duration) -> Result<(), Error> {
        Ok(())
    }
}

pub(crate) struct Run<'a> {
    pub jobs: &'a [&'a dyn Job],
    /// The list: the task in each of so many places, of which `pending` were not done before.
    pub task: &'a (dyn Fn(u64) -> Task + Sync),
    pub places: u64,
    pub pending: u64,
    pub budget: &'a Budget,
    pub on_thread_start: &'a (dyn Fn(usize) + Sync),
    pub remarks: Remarks,
}

impl Run<'_> {
    /// Works until the list is finished, `on_progress` breaks, or something fails.
    pub(crate) fn work(
        &self,
        collector: &mut dyn Collector,
        on_progress: &mut OnProgress,
    ) -> Result<(), Error> {
        let start = Instant::now();
        let threads = self.budget.busy_threads(self.pending);
        let mut forecast = self.forecast(threads);
        if on_progress(&forecast.progress(Duration::ZERO)).is_break() || self.pending == 0 {
            return Ok(());
        }

        let (stop, next_place) = (Stop::default(), AtomicU64::new(0));
        let (memory, (sender, receiver)) = (self.budget.share(threads), mpsc::channel());
        pool(threads)?.in_place_scope(|scope| {
            let _stop = StopOnDrop(&stop);
            for sender in vec![sender; threads] {
                scope.spawn(|_| {
                    (self.on_thread_start)(rayon::current_thread_index().unwrap_or(0));
                    self.serve(&next_place, sender, memory, &stop);
                });
            }
            let mut reported = Instant::now();
            loop {
                match receiver.recv_timeout(REPORT_EVERY.saturating_sub(reported.elapsed())) {
                    Ok(outcome) => {
                        let finished = outcome?;
                        forecast.finished += self.nominal_seconds((self.task)(finished.place));
                        forecast.spent += finished.time.as_secs_f64();
                        collector.collect(finished);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    // A worker's panic leaves the scope, so results are handed on before that.
                    Err(RecvTimeoutError::Disconnected) => {
                        return collector.keep_up(start.elapsed());
                    }
                }
                if reported.elapsed() >= REPORT_EVERY {
                    reported = Instant::now();
                    collector.keep_up(start.elapsed())?;
                    if !stop.is_set() && on_progress(&forecast.progress(start.elapsed())).is_break()
                    {
                        stop.set();
                    }
                }
            }
        })
    }

    fn serve(
        &self,
        next_place: &AtomicU64,
        results: Sender<Result<Finished, Error>>,
        memory: usize,
        stop: &Stop,
    ) {
        let _stop = StopOnPanic(stop);
        let mut worker: Option<(usize, Box<dyn Worker>)> = None;
        let places = std::iter::repeat_with(|| next_place.fetch_add(1, Relaxed));
        for place in places.take_while(|&place| place < self.places && !stop.is_set()) {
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

    fn nominal_seconds(&self, task: Task) -> f64 {
        self.jobs[task.job].nominal_seconds(task.unit)
    }

    fn forecast(&self, threads: usize) -> Forecast {
        // A long list is summed from a sample, so that the first unit can start at once.
        let stride = self.places.div_ceil(1 << 14).max(1);
        let (mut resumed, mut planned) = (0.0, 0.0);
        for first in (0..self.places).step_by(stride as usize) {
            let len = stride.min(self.places - first);
            let task = (self.task)(first + scramble(first) % len);
            let sum = if task.done_before { &mut resumed } else { &mut planned };
            *sum += self.nominal_seconds(task) * len as f64;
        }
        let remarks = self.remarks.clone();
        Forecast { threads, remarks, resumed, planned, finished: 0.0, spent: 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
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
    fn a_panic_stops_the_other_workers_and_keeps_their_results() {
        let (job, mut collected) = (Faulty(AtomicU64::new(0)), Vec::new());
        let run = Run {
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
