//! Telling when a run was too noisy to quote.
//!
//! No one sign catches every disturbance, so there are three:
//!
//! - Work that comes and goes makes the times of the runs differ.
//! - Work that is there all along slows every run alike, but leaves our threads less processor
//!   time.
//! - A neighbour on the same host may show in neither, and yet slow one half of a score. If that is
//!   the first half, all the threads together seem faster than so many single ones.
//!
//! Each function gives its reasons in the words that the user will see.

use super::curve::{Timing, median, quantile};
use super::records::Score;
use crate::human::plural;
use std::time::Instant;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// How far a figure may be in doubt, as a share of itself, and still be quoted.
const TOLERANCE: f64 = 0.1;
/// Fewer runs than this say little about the noise.
pub const FEWEST_RUNS: usize = 3;

/// For one row of a scaling benchmark. It has only a few runs, so each of them counts.
pub fn in_timing(timing: &Timing) -> Option<String> {
    (timing.spread() > TOLERANCE).then(|| {
        let threads = plural(timing.threads as u64, "thread");
        format!("the runs on {threads} differ by {}", percent(timing.spread()))
    })
}

pub fn in_cpu_share(share: Option<f64>, threads: usize) -> Option<String> {
    let share = share.filter(|&share| share < 1.0 - TOLERANCE)?;
    Some(format!(
        "{} had a core only {} of the time",
        plural(threads as u64, "thread"),
        percent(share)
    ))
}

pub fn in_score(score: &Score) -> Vec<String> {
    let mut reasons: Vec<String> = [
        in_runs(std::slice::from_ref(&score.single_run_seconds)),
        in_cpu_share(score.single_cpu_share, 1),
        in_runs(&score.multi_run_seconds),
        in_cpu_share(score.multi_cpu_share, score.threads),
        between_phases(score),
        in_cpu_share(score.classic.classic_single_cpu_share, 1),
        in_classic_runs(&score.classic.classic_multi_run_seconds),
    ]
    .into_iter()
    .flatten()
    .collect();
    // With `--threads 1`, both phases can give the same reason.
    reasons.dedup();
    reasons
}

/// For one phase of a score, given the seconds of each thread's runs.
///
/// A score goes by medians, which a few slow runs cannot move. So only the middle half of the runs
/// has to agree. Each is held against its own thread's median, since cores may be of two kinds.
fn in_runs(by_thread: &[Vec<f64>]) -> Option<String> {
    let mut ratios = Vec::new();
    for runs in by_thread {
        let typical = median(runs)?;
        ratios.extend(runs.iter().map(|seconds| seconds / typical));
    }
    let spread = quantile(&ratios, 0.75)? - quantile(&ratios, 0.25)?;
    let threads = plural(by_thread.len() as u64, "thread");
    if by_thread.iter().any(|runs| runs.len() < FEWEST_RUNS) {
        return Some(format!("there were too few runs on {threads} to judge by"));
    }
    (spread > TOLERANCE).then(|| format!("typical runs on {threads} differ by {}", percent(spread)))
}

/// A small machine has time for only a run or two of the classic workload, which is no fault.
fn in_classic_runs(runs: &[f64]) -> Option<String> {
    let spread = (quantile(runs, 0.75)? - quantile(runs, 0.25)?) / median(runs)?;
    (spread > TOLERANCE).then(|| format!("typical classic runs differ by {}", percent(spread)))
}

/// Sharing a machine can make a thread slower than it is alone, but never faster.
fn between_phases(score: &Score) -> Option<String> {
    let gain = score.multi? / (score.single? * score.threads as f64) - 1.0;
    if gain > TOLERANCE {
        Some(format!("each thread was {} faster in multi than in single", percent(gain)))
    } else if score.threads == 1 && gain < -TOLERANCE {
        Some(format!("the one thread was {} slower in multi than in single", percent(-gain)))
    } else {
        None
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// Holds the processor time that this process gets against the time on the clock.
pub struct CpuWatch {
    start: Instant,
    cpu_seconds_at_start: Option<f64>,
}

impl CpuWatch {
    pub fn start() -> Self {
        CpuWatch { cpu_seconds_at_start: cpu_seconds(), start: Instant::now() }
    }

    /// The share of the time since the start in which `cores` cores worked for this process.
    pub fn share(&self, cores: usize) -> Option<f64> {
        /// The system counts processor time in ticks of up to 10 ms.
        const SHORTEST_SECONDS: f64 = 1.0;
        let elapsed = self.start.elapsed().as_secs_f64();
        let used = cpu_seconds()? - self.cpu_seconds_at_start?;
        // A system that does not keep this figure reports 0.
        (elapsed >= SHORTEST_SECONDS && used > 0.0).then(|| used / (elapsed * cores as f64))
    }
}

/// The processor time of all this process's threads so far.
fn cpu_seconds() -> Option<f64> {
    let (mut system, pid) = (System::new(), sysinfo::get_current_pid().ok()?);
    let only_cpu = ProcessRefreshKind::nothing().without_tasks().with_cpu();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, only_cpu);
    Some(system.process(pid)?.accumulated_cpu_time() as f64 / 1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::bench::machine::Machine;

    /// Two threads, of which one is on a slower kind of core. Each has a slow first run.
    fn steady_score() -> Score {
        let runs = |seconds: f64| [3.0, 1.0, 1.01, 0.99, 1.0, 1.02, 1.0, 1.0].map(|x| x * seconds);
        Score {
            workload: "test".into(),
            single: Some(120.0),
            multi: Some(180.0),
            threads: 2,
            complete: true,
            n: None,
            engine: None,
            kernel: None,
            machine: Machine::this(false, None),
            single_run_seconds: runs(0.5).into(),
            multi_run_seconds: vec![runs(0.5).into(), runs(1.0).into()],
            single_cpu_share: Some(0.99),
            multi_cpu_share: Some(0.97),
            noisy: false,
            classic: Default::default(),
        }
    }

    #[test]
    fn a_warm_up_and_cores_of_two_kinds_are_no_noise() {
        assert_eq!(in_score(&steady_score()), [""; 0]);
    }

    #[test]
    fn each_sign_of_noise_is_enough_alone() {
        let uneven = vec![0.4, 0.4, 0.5, 0.6, 0.6];
        for (score, reason) in [
            (
                Score { single_run_seconds: uneven, ..steady_score() },
                "typical runs on 1 thread differ by 40%",
            ),
            (
                Score { single_run_seconds: vec![7.0, 7.0], ..steady_score() },
                "there were too few runs on 1 thread to judge by",
            ),
            (
                Score { multi_cpu_share: Some(0.5), ..steady_score() },
                "2 threads had a core only 50% of the time",
            ),
            (
                Score { multi: Some(300.0), ..steady_score() },
                "each thread was 25% faster in multi than in single",
            ),
        ] {
            assert_eq!(in_score(&score), [reason]);
        }
    }
}
