//! The one way in which work is spread over threads: each worker sends its results down a channel,
//! and the calling thread takes them.

use super::memory::Budget;
use super::stop::Stop;
use crate::error::Error;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

/// A private rayon pool, so that the library leaves the global one alone.
#[derive(Debug)]
pub struct Workers(ThreadPool);

impl Workers {
    /// Starts the threads, or as many as the limits on memory have room for. A thread that runs
    /// out while it starts would abort the program.
    pub fn new(threads: usize) -> Result<Self, Error> {
        let threads = Budget::new(threads.max(1), None, 0)?.threads;
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        pool.map(Workers).map_err(|error| {
            // The system gives the same error when it has no memory for a stack as when there are
            // too many threads.
            Error::Resources(format!(
                "too little memory, or too many processes, to start {threads} threads: {error}; ask \
                 for fewer, or raise `ulimit -v`, `-d` or `-u`"
            ))
        })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Runs `body` so that rayon's iterators use these threads.
    pub(crate) fn install<R: Send>(&self, body: impl FnOnce() -> R + Send) -> R {
        self.0.install(body)
    }

    /// Runs `work` once on each thread, which it gets the number of, and `take` on this one.
    ///
    /// The channel holds `backlog` results, so a slow taker holds the workers back. It closes when
    /// the last worker ends. The [`Stop`] is set when `take` ends or a worker panics, and a panic
    /// goes on from here once all have ended.
    pub fn run<T: Send, R>(
        &self,
        backlog: usize,
        work: impl Fn(usize, &SyncSender<T>, &Stop) + Sync,
        take: impl FnOnce(Receiver<T>, &Stop) -> R,
    ) -> R {
        let (stop, work) = (&Stop::default(), &work);
        self.0.in_place_scope(|scope| {
            let (sender, receiver) = sync_channel(backlog);
            scope.spawn_broadcast(move |_, thread| {
                let _guard = StopOnDrop { stop, only_on_panic: true };
                work(thread.index(), &sender, stop);
            });
            let _guard = StopOnDrop { stop, only_on_panic: false };
            take(receiver, stop)
        })
    }
}

struct StopOnDrop<'a> {
    stop: &'a Stop,
    only_on_panic: bool,
}

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        if !self.only_on_panic || std::thread::panicking() {
            self.stop.set();
        }
    }
}
