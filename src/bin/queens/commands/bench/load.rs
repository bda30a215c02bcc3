//! Keeping threads busy with small counts of their own, so that any number of them can be fed.

use super::workload::{Workload, check};
use crate::failure::{Failure, Outcome};
use crate::signals;
use crate::stderr::note;
use queens::internal::{Stop, Workers};
use std::ops::ControlFlow;
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

/// How long the supervising thread waits for a result before it looks at the clock and for signals.
const TICK: Duration = Duration::from_millis(50);
/// More threads than this, or than two to a core, would only fill the memory.
const ALWAYS_ALLOWED: usize = 32;

/// One count that ran to its end.
pub struct Run {
    pub thread: usize,
    pub seconds: f64,
    /// What was wrong with its result, if anything.
    pub fault: Option<String>,
}

/// Some threads that each repeat the workload on their own.
pub struct Load {
    pub workload: Workload,
    /// The total that every count must give.
    pub expected: u128,
    pub threads: usize,
}

impl Load {
    /// A load on `asked` threads, or on fewer, with a note, if the cores or the memory allow no
    /// more.
    pub fn new(workload: Workload, expected: u128, asked: usize, cores: usize) -> Outcome<Self> {
        let most = asked.min(ALWAYS_ALLOWED.max(2 * cores));
        let threads = workload.counter(most, 0).validate()?.threads();
        if threads < asked {
            note(format!("note: the cores and the memory allow only {threads} of {asked} threads"));
        }
        Ok(Load { workload, expected, threads })
    }

    /// Counts until `length` has passed and each thread has a result. A signal ends it early, and
    /// so does a `Break` from `watch`.
    ///
    /// `watch` is given the time since the start and each run as it ends. While none does, it is
    /// called without a run every [`TICK`].
    pub fn run(
        &self,
        length: Duration,
        mut watch: impl FnMut(Duration, Option<Run>) -> Outcome<ControlFlow<()>>,
    ) -> Outcome {
        let start = Instant::now();
        let serve =
            |thread, results: &SyncSender<_>, stop: &Stop| self.serve(thread, results, stop);
        let outcome = Workers::new(self.threads)?.run(self.threads, serve, |results, stop| {
            let mut lacks_result = vec![true; self.threads];
            while signals::arrived().is_none()
                && (start.elapsed() < length || lacks_result.contains(&true))
            {
                let run: Option<Run> = results.recv_timeout(TICK).ok().transpose()?;
                if let Some(run) = &run {
                    lacks_result[run.thread] = false;
                }
                if watch(start.elapsed(), run)?.is_break() {
                    break;
                }
            }
            // The results are still to be printed, and many threads take a while to stop.
            signals::set_must_save(true);
            stop.set();
            // A wrong result counts even if it came too late to be timed.
            let late = results.iter().flatten().find(|run| run.fault.is_some());
            late.map_or(Ok(()), |run| watch(start.elapsed(), Some(run)).map(drop))
        });
        signals::set_must_save(false);
        outcome
    }

    /// The life of one thread: it counts and sends the result, until `stop` is set.
    fn serve(&self, thread: usize, results: &SyncSender<Outcome<Run>>, stop: &Stop) {
        let flow = |_: &_| {
            if stop.is_set() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        while !stop.is_set() {
            let start = Instant::now();
            let checked = match self.workload.counter(1, thread).on_progress(flow).run() {
                Ok(report) if report.units_done() < report.units() => return,
                Ok(report) => check(&report, self.expected),
                Err(error) => Err(error.into()),
            };
            let run = |fault| Run { thread, seconds: start.elapsed().as_secs_f64(), fault };
            let _ = results.send(match checked {
                Ok(()) => Ok(run(None)),
                Err(Failure::Check(fault)) => {
                    Ok(run(Some(format!("{}: {fault}", self.place(thread)))))
                }
                Err(failure) => Err(failure),
            });
        }
    }

    /// Where a fault happened, as the user can best be told.
    fn place(&self, thread: usize) -> String {
        match &self.workload.processors {
            Some(processors) => format!("on core {}", processors.core_of(thread)),
            None => format!("on thread {} (--pin would name the core)", thread + 1),
        }
    }
}
