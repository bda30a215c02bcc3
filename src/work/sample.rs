//! Estimating a job's time from a sample of its units.
//!
//! Units are drawn in proportion to their nominal time, so the mean ratio of real to nominal time
//! scales the nominal total without bias. The draw is the same every time, so two estimates differ
//! only by the speed of the machine, and by how many samples fit their time limits.
//!
//! A thread that waits for a core is not charged for the wait. Otherwise an estimate that ran beside
//! other work would be too high by as much as that work slowed it down.

#[cfg(test)]
mod tests;

use super::draws::{WeightedDraws, one_of_each_block};
use super::expense::Expense;
use super::job::{Job, Worker};
use super::memory::{Budget, footprint};
use super::stop::{Halt, Stop};
use super::workers::Workers;
use crate::error::Error;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

/// No margin is narrower than this: machines vary that much from one minute to the next.
const LEAST_MARGIN: f64 = 0.1;
/// Samples that are taken whatever the time limit.
const LEAST_SAMPLES: usize = 2;

/// Once it has so many samples and has taken so long, an estimate ends when it has cost this share
/// of the count. Whoever can wait for little more than that would rather have the count.
const FAIR_SAMPLES: usize = 12;
const FAIR_TIME: Duration = Duration::from_secs(1);
const FAIR_SHARE: f64 = 0.04;

/// What a count is expected to cost.
#[derive(Clone, Debug)]
pub struct Estimate {
    core_time: Duration,
    longest_unit: Duration,
    margin: f64,
    bytes_per_thread: usize,
    bus_bytes: f64,
    samples: usize,
}

impl Estimate {
    /// The time that all threads together would spend.
    pub fn core_time(&self) -> Duration {
        self.core_time
    }

    /// The wall time on this many cores like the ones that were sampled.
    pub fn wall_time(&self, cores: usize) -> Duration {
        self.core_time.div_f64(cores.max(1) as f64).max(self.longest_unit).min(self.core_time)
    }

    /// The relative error to allow for: two standard errors of the sample, and at least 0.1. It does
    /// not cover a machine that is faster or slower than it was while it was sampled.
    pub fn margin(&self) -> f64 {
        self.margin
    }

    /// The memory for each thread: the most that its buffers grew to during the sample, and its
    /// part of what the process needs beside them.
    pub fn bytes_per_thread(&self) -> usize {
        self.bytes_per_thread
    }

    /// The bytes that the sweep's queues would send between the [cache](crate::Counter::cache) and
    /// memory. They are counted, and not timed. A wall time holds only on machines whose memory can
    /// move so many bytes in that time.
    ///
    /// It is `None` if the queues all fit the cache, and for the other engines, which count none.
    pub fn bus_bytes(&self) -> Option<f64> {
        (self.bus_bytes > 0.0).then_some(self.bus_bytes)
    }

    /// How many units were timed.
    pub fn samples(&self) -> usize {
        self.samples
    }

    /// The cost of this work and then `other`. Their errors may well go the same way, since they
    /// were timed on one machine, so the margins are added in full.
    pub(crate) fn followed_by(self, other: Estimate) -> Estimate {
        let core_time = self.core_time.saturating_add(other.core_time);
        let error = |part: &Estimate| part.margin * part.core_time.as_secs_f64();
        Estimate {
            core_time,
            longest_unit: self.longest_unit.max(other.longest_unit),
            margin: ((error(&self) + error(&other)) / core_time.as_secs_f64()).max(LEAST_MARGIN),
            bytes_per_thread: self.bytes_per_thread.max(other.bytes_per_thread),
            bus_bytes: self.bus_bytes + other.bus_bytes,
            samples: self.samples + other.samples,
        }
    }
}

/// Times up to `samples` units on the budget's threads, and starts no more after `time_limit`.
pub(crate) fn estimate(
    job: &dyn Job,
    budget: &Budget,
    samples: usize,
    time_limit: Duration,
) -> Result<Estimate, Error> {
    if job.units() == 0 {
        return Ok(Estimate {
            core_time: Duration::ZERO,
            longest_unit: Duration::ZERO,
            margin: LEAST_MARGIN,
            bytes_per_thread: 0,
            bus_bytes: 0.0,
            samples: 0,
        });
    }
    let start = Instant::now();
    let blocks: Vec<(u64, u64)> = one_of_each_block(0..job.units(), job.units()).collect();
    let weight = |&(unit, len): &(u64, u64)| job.nominal_seconds(unit) * len as f64;
    let draws = WeightedDraws::new(blocks.iter().map(weight));
    let (samples, next) = (samples.max(LEAST_SAMPLES), AtomicUsize::new(0));
    let memory = budget.share(budget.busy_threads(job.units()));
    let time_units = |_, results: &SyncSender<_>, stop: &Stop| {
        let mut worker = job.worker(memory);
        loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= samples || (number >= LEAST_SAMPLES && start.elapsed() >= time_limit) {
                return;
            }
            let (unit, _) = blocks[draws.draw(number)];
            let cost = project_on_core(&mut *worker, unit, budget, stop);
            if results.send(cost.map(|cost| (unit, cost, worker.bytes()))).is_err() {
                return;
            }
        }
    };

    let (mut ratios, mut longest_unit, mut bytes_per_thread) = (Vec::new(), 0.0, 0);
    let threads = budget.busy_threads(samples as u64);
    Workers::new(threads)?.run(1, time_units, |results, _| {
        for result in results {
            let (unit, cost, bytes) = match result {
                Ok(timing) => timing,
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Stopped) => break,
            };
            ratios.push(cost * job.nominal_seconds(unit).recip());
            longest_unit = cost.seconds.max(longest_unit);
            bytes_per_thread = bytes_per_thread.max(bytes);
            let mean_ratio = ratios.iter().map(|it| it.seconds).sum::<f64>() / ratios.len() as f64;
            let core_seconds_used = start.elapsed().as_secs_f64() * threads as f64;
            let is_enough = ratios.len() >= FAIR_SAMPLES && start.elapsed() >= FAIR_TIME;
            if is_enough && core_seconds_used >= FAIR_SHARE * mean_ratio * draws.total() {
                next.fetch_max(samples, Relaxed);
            }
        }
        Ok(())
    })?;
    let count = ratios.len() as f64;
    let mean = ratios.iter().fold(Expense::default(), |sum, &ratio| sum + ratio) * count.recip();
    let squared_error = |ratio: &Expense| (ratio.seconds - mean.seconds).powi(2);
    let variance = ratios.iter().map(squared_error).sum::<f64>() / (count - 1.0);
    let total = mean * draws.total();
    // A job with no nominal time at all gives NaN, which `max` turns into zero.
    let duration =
        |seconds: f64| Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX);
    Ok(Estimate {
        core_time: duration(total.seconds),
        longest_unit: duration(longest_unit),
        margin: (2.0 * (variance / count).sqrt() / mean.seconds).max(LEAST_MARGIN),
        bytes_per_thread: footprint(bytes_per_thread, budget.threads),
        bus_bytes: total.bus_bytes,
        samples: ratios.len(),
    })
}

/// The worker's projection for a unit, less the share of it that the thread spent without a core.
fn project_on_core(
    worker: &mut dyn Worker,
    unit: u64,
    budget: &Budget,
    stop: &Stop,
) -> Result<Expense, Halt> {
    let (start, used_before) = (Instant::now(), core_time_of_thread());
    let mut projected = worker.project(unit, budget, stop)?;
    let (used_after, elapsed) = (core_time_of_thread(), start.elapsed());
    let Some((before, after)) = used_before.zip(used_after) else { return Ok(projected) };
    let used = after.saturating_sub(before);
    // Over a few microseconds, the clocks themselves would be most of the difference.
    let has_waited = elapsed > used + Duration::from_micros(100);
    if has_waited {
        projected.seconds *= used.div_duration_f64(elapsed);
    }
    Ok(projected)
}

/// How long this thread has run on a core, where the system can tell.
fn core_time_of_thread() -> Option<Duration> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    return rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok();
    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    None
}
