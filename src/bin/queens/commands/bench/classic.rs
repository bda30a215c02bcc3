//! The classic workload of a score: one count by the plain solver, divided among the threads.
//!
//! **It is frozen**, so that its figures can be compared across releases. A test of the engine pins
//! the nodes that it visits. Any change to that work needs a new revision in [`NAME`].

use super::curve::median;
use super::noise::CpuWatch;
use super::workload::{Workload, check};
use crate::failure::Outcome;
use crate::{published, signals};
use queens::{Engine, Kernel};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

pub const NAME: &str = "bitmask-16-r1";
pub const SIZE: usize = 16;
/// No run starts that would end after this, but the first.
pub const CLASSIC_PHASE: Duration = Duration::from_secs(16);

/// The runs on one number of threads.
pub struct ClassicPhase {
    pub threads: usize,
    pub run_seconds: Vec<f64>,
    pub cpu_share: Option<f64>,
}

impl ClassicPhase {
    /// Fails at the first wrong result, and ends early on a signal. `pinning` says where threads go.
    pub fn measure(pinning: &Workload, threads: usize, cores: usize) -> Outcome<Self> {
        let (engine, kernel, processors) =
            (Engine::Bitmask, Kernel::Auto, pinning.processors.clone());
        let workload = Workload { n: SIZE, engine, kernel, processors };
        let (start, cpu, mut run_seconds) = (Instant::now(), CpuWatch::start(), Vec::new());
        let go_on = |_: &_| {
            signals::arrived().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        };
        let mut latest = Duration::ZERO;
        while start.elapsed() + latest < CLASSIC_PHASE {
            let report = workload.counter(threads, 0).on_progress(go_on).run()?;
            if report.units_done() < report.units() {
                break;
            }
            check(&report, published::ALL.get(SIZE).unwrap_or_default())?;
            latest = report.elapsed();
            run_seconds.push(latest.as_secs_f64());
        }
        Ok(ClassicPhase { threads, run_seconds, cpu_share: cpu.share(threads.min(cores)) })
    }

    /// Counts a minute at the median time, to two decimals.
    pub fn figure(&self) -> Option<f64> {
        Some((100.0 * 60.0 / median(&self.run_seconds)?).round() / 100.0)
    }
}
