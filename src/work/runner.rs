//! Running the units of a shard on a rayon pool.
//!
//! Each worker takes the next unit by number, which is the only thing that workers share. The
//! calling thread collects the subtotals, keeps the journal and reports progress.

use super::forecast::{Forecast, Progress};
use super::journal::Journal;
use super::ledger::Ledger;
use super::record::{Header, Record};
use super::{Budget, Halt, Job, Stop, StopOnDrop, Worker, pool, scramble};
use crate::error::Error;
use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_millis(100);

pub(crate) type OnProgress<'a> = dyn FnMut(&Progress) -> ControlFlow<()> + Send + 'a;

struct Finished {
    unit: u64,
    subtotal: u128,
    time: Duration,
}

/// One sitting of a run. `jobs` has one job for each pass in the ledger's header.
pub(crate) struct Run<'a> {
    pub jobs: &'a [Box<dyn Job>],
    pub budget: &'a Budget,
    pub ledger: &'a mut Ledger,
    pub journal: Option<Journal>,
}

/// The units that are still to do.
struct Queue<'a> {
    jobs: &'a [Box<dyn Job>],
    header: Header,
    done_before: HashSet<u64>,
    rounds: u64,
    next_round: AtomicU64,
}

impl Run<'_> {
    /// Works until the shard is finished, `on_progress` breaks, or something fails.
    pub(crate) fn work(mut self, on_progress: &mut OnProgress) -> Result<(), Error> {
        let (start, clock_before) = (Instant::now(), self.ledger.clock);
        let header = self.ledger.header.clone();
        let queue = Queue {
            jobs: self.jobs,
            rounds: header.shard.len(header.units()),
            header,
            done_before: self.ledger.recorded_units().collect(),
            next_round: AtomicU64::new(0),
        };
        let pending = queue.rounds - queue.done_before.len() as u64;
        let threads = pending.min(self.budget.threads as u64) as usize;
        let memory = self.budget.share(threads);
        let mut forecast = queue.forecast(threads, self.ledger.damaged_records);
        if on_progress(&forecast.progress(Duration::ZERO)).is_break() || pending == 0 {
            return Ok(());
        }

        let (stop, (sender, receiver)) = (Stop::default(), mpsc::channel());
        let outcome = pool(threads)?.in_place_scope(|scope| {
            let _stop = StopOnDrop(&stop);
            for sender in vec![sender; threads] {
                scope.spawn(|_| queue.serve(sender, memory, &stop));
            }
            let mut reported = Instant::now();
            loop {
                match receiver.recv_timeout(REPORT_EVERY.saturating_sub(reported.elapsed())) {
                    Ok(finished) => self.enter(finished?, &queue, &mut forecast)?,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                }
                if reported.elapsed() >= REPORT_EVERY {
                    reported = Instant::now();
                    if let Some(journal) = &mut self.journal {
                        journal.keep_up(clock_before + start.elapsed())?;
                    }
                    if !stop.is_set() && on_progress(&forecast.progress(start.elapsed())).is_break()
                    {
                        stop.set();
                    }
                }
            }
        });

        self.ledger.clock = clock_before + start.elapsed();
        // After a failed write the file may end in a torn line; the next sitting closes that.
        if let Some(journal) = &mut self.journal
            && !matches!(outcome, Err(Error::Io { .. }))
        {
            return outcome.and(journal.save(self.ledger.clock));
        }
        outcome
    }

    fn enter(
        &mut self,
        finished: Finished,
        queue: &Queue,
        forecast: &mut Forecast,
    ) -> Result<(), Error> {
        let Finished { unit, subtotal, time } = finished;
        if let Some(journal) = &mut self.journal {
            journal.add(Record::Unit { unit, subtotal, time });
        }
        forecast.finished += queue.nominal_seconds(unit);
        forecast.spent += time.as_secs_f64();
        self.ledger.add(unit, subtotal, time)
    }
}

impl Queue<'_> {
    fn serve(&self, results: Sender<Result<Finished, Error>>, memory: usize, stop: &Stop) {
        let mut worker: Option<(usize, Box<dyn Worker>)> = None;
        while let Some(unit) = self.take()
            && !stop.is_set()
        {
            let (pass, number) = self.header.locate(unit);
            // Dropped before the next is made, so that two passes never hold memory at once.
            worker.take_if(|(made_for, _)| *made_for != pass);
            let (_, worker) = worker.get_or_insert_with(|| (pass, self.jobs[pass].worker(memory)));
            let start = Instant::now();
            let result = match worker.run(number, stop) {
                Ok(subtotal) => Ok(Finished { unit, subtotal, time: start.elapsed() }),
                Err(Halt::Failed(error)) => Err(error),
                Err(Halt::Stopped) => return,
            };
            if results.send(result).is_err() {
                return;
            }
        }
    }

    fn take(&self) -> Option<u64> {
        std::iter::repeat_with(|| self.next_round.fetch_add(1, Relaxed))
            .take_while(|&round| round < self.rounds)
            .map(|round| self.header.shard.unit(round))
            .find(|unit| !self.done_before.contains(unit))
    }

    fn nominal_seconds(&self, unit: u64) -> f64 {
        let (pass, number) = self.header.locate(unit);
        self.jobs[pass].nominal_seconds(number)
    }

    fn forecast(&self, threads: usize, damaged_records: u64) -> Forecast {
        // A long run is summed from a sample, so that the first unit can start at once.
        let stride = self.rounds.div_ceil(1 << 14).max(1);
        let (mut resumed, mut planned) = (0.0, 0.0);
        for first in (0..self.rounds).step_by(stride as usize) {
            let len = stride.min(self.rounds - first);
            let unit = self.header.shard.unit(first + scramble(first) % len);
            let sum = if self.done_before.contains(&unit) { &mut resumed } else { &mut planned };
            *sum += self.nominal_seconds(unit) * len as f64;
        }
        Forecast { threads, damaged_records, resumed, planned, finished: 0.0, spent: 0.0 }
    }
}
