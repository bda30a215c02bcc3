//! Sharing memory among threads, within what was asked for and what the system allows.
//!
//! Each limit is a [`Ceiling`]. The process and each thread have a fixed cost under it, and the rest
//! goes to the workers in equal shares. If a share is less than a worker needs, fewer threads run.

use super::limits::Limits;
use super::threads::most_busy_threads;
use crate::error::Error;
use std::sync::OnceLock;

const MIB: u64 = 1 << 20;

/// The bytes that a thread may use by default.
pub(crate) const THREAD_MEMORY: usize = 512 << 20;

/// About the cache that a core of a full server has to itself.
const THREAD_CACHE: usize = 4 << 20;

/// The program, its plans and its ledger.
const PROCESS_COST: u64 = 16 * MIB;
/// The pages that a thread touches, beside those of its worker.
const THREAD_RESIDENT: u64 = MIB / 2;
/// The writable mappings of a thread, beside those of its worker: mostly its stack.
const THREAD_DATA: u64 = 3 * MIB;
/// A thread's mappings, with the addresses that the C library reserves for its `malloc`.
const THREAD_ADDRESSES: u64 = 67 * MIB;

/// An allocator that uses huge pages starts one for each size of block in each thread, which can
/// waste 32 MiB a thread. The eighth that is kept back covers that only for shares from this size on.
const SHARE_FOR_HUGE_PAGES: usize = 7 * (32 << 20);

static ON_TIGHT_MEMORY: OnceLock<fn()> = OnceLock::new();

/// Names a function to call before any count whose threads have under about 256 MiB each.
///
/// An allocator that asks for huge pages, such as mimalloc, can waste so much in each thread that
/// such a count exceeds its [limit](crate::Counter::memory). A program with such an allocator should
/// turn huge pages off in `hook`. Only the first function that is named is kept.
pub fn on_tight_memory(hook: fn()) {
    ON_TIGHT_MEMORY.get_or_init(|| hook);
}

/// One bound on memory.
#[derive(Clone, Copy, Debug)]
struct Ceiling {
    bytes: u64,
    /// What each thread takes of it, beside its worker.
    thread_cost: u64,
    /// What to do if it is too low.
    advice: &'static str,
}

impl Ceiling {
    /// What is left for each worker. An eighth is kept back for the allocator's waste.
    fn share(self, threads: usize) -> Option<u64> {
        let each = self.bytes.checked_sub(PROCESS_COST)? / threads as u64;
        Some(each.checked_sub(self.thread_cost)? / 8 * 7)
    }

    /// How high it must be for one worker of this size.
    fn needed(self, least: u64) -> u64 {
        PROCESS_COST + self.thread_cost + least.div_ceil(7) * 8
    }
}

/// What so many allocated bytes take, with the waste that a [`Ceiling`] keeps back room for.
pub(crate) fn with_waste(bytes: usize) -> usize {
    bytes / 7 * 8
}

/// The memory of a process whose workers take `worker_bytes` each, divided by its threads.
pub(super) fn footprint(worker_bytes: usize, threads: usize) -> usize {
    worker_bytes + (THREAD_RESIDENT + PROCESS_COST / threads.max(1) as u64) as usize
}

/// The threads of a run, and the memory that they have between them.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub threads: usize,
    /// More than `threads`, if memory is short.
    pub threads_wanted: usize,
    /// The cache that an estimate takes each thread to have.
    pub cache_bytes: usize,
    /// What the user can do to get all the threads that were wanted.
    advice: &'static str,
    ceilings: Vec<Ceiling>,
    most_for_a_thread: usize,
}

impl Budget {
    /// As many of `threads` as can have `least` bytes each, within `asked` bytes in all.
    pub(crate) fn new(threads: usize, asked: Option<u64>, least: usize) -> Result<Self, Error> {
        Self::within(Limits::of_process(), threads, asked, least)
    }

    fn within(
        limits: Limits,
        threads_wanted: usize,
        asked: Option<u64>,
        least: usize,
    ) -> Result<Self, Error> {
        let thread_addresses = if limits.arena_per_thread { THREAD_ADDRESSES } else { THREAD_DATA };
        let ceilings: Vec<Ceiling> = [
            (asked, THREAD_RESIDENT, "allow it more memory"),
            (limits.machine, THREAD_RESIDENT, "use a larger machine"),
            (limits.cgroup, THREAD_RESIDENT, "raise the memory limit of the job or container"),
            (limits.data, THREAD_DATA, "raise `ulimit -d`"),
            (limits.addresses, thread_addresses, "raise `ulimit -v`"),
        ]
        .into_iter()
        .filter_map(|(bytes, thread_cost, advice)| {
            Some(Ceiling { bytes: bytes?, thread_cost, advice })
        })
        .collect();

        let too_low = |threads| {
            ceilings.iter().find(move |ceiling| ceiling.share(threads) < Some(least as u64))
        };
        if let Some(ceiling) = too_low(1) {
            return Err(Error::Resources(format!(
                "too little memory: this needs {} MiB on one thread, and has {} MiB; {}",
                ceiling.needed(least as u64).div_ceil(MIB),
                ceiling.bytes / MIB,
                ceiling.advice
            )));
        }
        let busy = most_busy_threads(threads_wanted);
        let fit = (1..=busy).rfind(|&threads| too_low(threads).is_none()).unwrap_or(1);
        let threads = if fit == busy { threads_wanted } else { fit };
        let advice = too_low(fit + 1).map_or("", |ceiling| ceiling.advice);
        let most_for_a_thread = if asked.is_some() { usize::MAX } else { THREAD_MEMORY.max(least) };
        let cache_bytes = THREAD_CACHE;
        Ok(Budget { threads, threads_wanted, cache_bytes, advice, ceilings, most_for_a_thread })
    }

    /// A note, if there are fewer threads than were wanted.
    pub(crate) fn shortage(&self) -> Option<String> {
        let Budget { threads, threads_wanted, advice, .. } = self;
        (threads < threads_wanted).then(|| {
            format!("memory allows only {threads} of {threads_wanted} threads; for more, {advice}")
        })
    }

    /// How many threads to start for this many units.
    pub(crate) fn busy_threads(&self, units: u64) -> usize {
        most_busy_threads(units.min(self.threads as u64) as usize)
    }

    /// The bytes for each worker, when only this many of the threads have work. If that is little,
    /// the program is [told](on_tight_memory).
    pub(crate) fn share(&self, busy_threads: usize) -> usize {
        let shares = self.ceilings.iter().map(|ceiling| ceiling.share(busy_threads.max(1)));
        let share = shares
            .map(|share| usize::try_from(share.unwrap_or(0)).unwrap_or(usize::MAX))
            .fold(self.most_for_a_thread, usize::min);
        if share < SHARE_FOR_HUGE_PAGES
            && let Some(hook) = ON_TIGHT_MEMORY.get()
        {
            hook();
        }
        share
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GIB: u64 = 1 << 30;
    const LEAST: usize = 100 << 20;
    const ROOMY: Limits = Limits {
        machine: Some(64 * GIB),
        cgroup: None,
        data: None,
        addresses: None,
        arena_per_thread: true,
    };

    #[test]
    fn a_thread_has_the_default_unless_more_is_asked_for() {
        assert_eq!(Budget::within(ROOMY, 8, None, LEAST).unwrap().share(8), THREAD_MEMORY);
        let share = Budget::within(ROOMY, 2, Some(8 * GIB), LEAST).unwrap().share(2) as u64;
        assert!((3 * GIB..4 * GIB).contains(&share));
        assert!(Budget::within(ROOMY, 1, Some(u64::MAX), 0).unwrap().share(1) as u64 <= 64 * GIB);
    }

    #[test]
    fn each_limit_cuts_the_threads_and_at_last_refuses() {
        let limited = |bytes: u64| {
            let bytes = Some(bytes);
            [
                (ROOMY, bytes, "allow it more"),
                (Limits { machine: bytes, ..ROOMY }, None, "larger machine"),
                (Limits { cgroup: bytes, ..ROOMY }, Some(8 * GIB), "container"),
                (Limits { data: bytes, ..ROOMY }, None, "ulimit -d"),
                (Limits { addresses: bytes, ..ROOMY }, None, "ulimit -v"),
            ]
        };
        for (limits, asked, advice) in limited(GIB) {
            let budget = Budget::within(limits, 16, asked, LEAST).unwrap();
            let share = budget.share(budget.threads);
            assert!(
                (5..=9).contains(&budget.threads) && budget.shortage().unwrap().contains(advice)
            );
            assert!(share >= LEAST && (share * budget.threads) as u64 <= GIB);
        }
        for (limits, asked, advice) in limited(LEAST as u64) {
            let error = Budget::within(limits, 16, asked, LEAST).unwrap_err();
            assert!(matches!(error, Error::Resources(text) if text.contains(advice)));
        }
    }
}
