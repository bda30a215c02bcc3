//! `--score`: how many times a minute the machine counts one board, on one thread and on all.

use super::curve::median;
use super::load::Load;
use super::machine::{Machine, VERSION};
use super::noise::{self, CpuWatch};
use super::records::Score;
use super::table::TextTable;
use super::workload::{Workload, describe};
use crate::failure::{Failure, Outcome};
use crate::human::plural;
use crate::stderr::note;
use crate::{published, signals};
use queens::{Engine, Kernel};
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::time::Duration;

/// Small enough for a laptop to count many times, and for 512 threads to hold.
pub const SIZE: usize = 18;
pub const ENGINE: Engine = Engine::Parity;
/// How long each of the two phases, `single` and `multi`, lasts.
const PHASE: Duration = Duration::from_secs(14);

/// Any release may change how the engine works, so the version is part of the name.
fn name(kernel: Kernel) -> String {
    let forced = if kernel == Kernel::Auto { String::new() } else { format!("-{kernel}") };
    format!("{ENGINE}-{SIZE}{forced}-v{VERSION}")
}

/// The runs of one phase.
struct Phase {
    /// A list for each thread.
    run_seconds: Vec<Vec<f64>>,
    cpu_share: Option<f64>,
}

impl Phase {
    /// Fails at the first wrong result.
    fn measure(load: &Load, length: Duration, cores: usize) -> Outcome<Self> {
        let mut run_seconds = vec![Vec::new(); load.threads];
        let cpu = CpuWatch::start();
        load.run(length, |_, run| {
            if let Some(run) = run {
                if let Some(fault) = run.fault {
                    return Err(Failure::Check(fault));
                }
                run_seconds[run.thread].push(run.seconds);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Phase { run_seconds, cpu_share: cpu.share(load.threads.min(cores)) })
    }

    /// Counts a minute, to one decimal, once every thread has a run. Each thread goes by its own
    /// median, which leaves out the warm-up and allows for cores of two kinds.
    fn figure(&self) -> Option<f64> {
        let rates = self.run_seconds.iter().map(|runs| Some(60.0 / median(runs)?));
        let total = rates.sum::<Option<f64>>()?;
        Some((10.0 * total).round() / 10.0)
    }

    fn line(&self, name: &str) -> String {
        let figure = self.figure().map_or("-".into(), |figure| format!("{figure:.1}"));
        let threads = plural(self.run_seconds.len() as u64, "thread");
        let runs = plural(self.run_seconds.iter().flatten().count() as u64, "run");
        format!("{name:<6}  {figure:>9}  ({threads}, {runs})")
    }
}

/// Times both phases, prints the score, and warns if it is too noisy to quote.
pub fn run(
    workload: Workload,
    threads: usize,
    machine: &Machine,
    quiet: bool,
    table: &mut TextTable,
) -> Outcome<Score> {
    let name = name(workload.kernel);
    let kernel = workload.counter(1, 0).validate()?.kernel();
    let expected = published::ALL.get(SIZE).unwrap_or_default();
    let all_threads = Load::new(workload.clone(), expected, threads, machine.cores)?;
    let measure = |load: &Load| {
        if !quiet && std::io::stderr().is_terminal() && signals::arrived().is_none() {
            let threads = plural(load.threads as u64, "thread");
            note(format!("Timing {threads} for {} s.", PHASE.as_secs()));
        }
        Phase::measure(load, PHASE, machine.cores)
    };
    let single = measure(&Load { workload, expected, threads: 1 })?;
    let multi = measure(&all_threads)?;

    let plain = [
        machine.heading(),
        format!("Score {name}: counts a minute of {}\n", describe(SIZE, ENGINE, kernel)),
        single.line("single"),
        multi.line("multi"),
    ];
    let mut score = Score {
        workload: name,
        single: single.figure(),
        multi: multi.figure(),
        threads: all_threads.threads,
        complete: signals::arrived().is_none(),
        n: Some(SIZE),
        engine: Some(ENGINE.to_string()),
        kernel: kernel.map(|kernel| kernel.to_string()),
        machine: machine.clone(),
        single_run_seconds: single.run_seconds.concat(),
        multi_run_seconds: multi.run_seconds,
        single_cpu_share: single.cpu_share,
        multi_cpu_share: multi.cpu_share,
        noisy: false,
    };
    let reasons = noise::in_score(&score);
    score.noisy = !reasons.is_empty();
    table.row(&plain.join("\n"), &score)?;
    if score.noisy {
        note(format!(
            "warning: this score is too noisy to quote: {}; stop other work, and run it again",
            reasons.join("; ")
        ));
    }
    Ok(score)
}

#[test]
fn a_figure_adds_up_the_median_rate_of_each_thread() {
    let figure = |run_seconds| Phase { run_seconds, cpu_share: None }.figure();
    assert_eq!(figure(vec![vec![9.0, 0.5, 0.5], vec![2.0]]), Some(150.0));
    assert_eq!(figure(vec![vec![0.5], vec![]]), None);
    assert_ne!(name(Kernel::Auto), name(Kernel::Portable));
}

#[test]
fn every_thread_is_timed_and_a_wrong_result_gives_no_score() {
    let workload = Workload { n: 8, engine: ENGINE, kernel: Kernel::Auto, processors: None };
    let load = |expected| Load { workload: workload.clone(), expected, threads: 3 };
    assert!(Phase::measure(&load(92), Duration::ZERO, 1).unwrap().figure() > Some(0.0));
    assert!(matches!(Phase::measure(&load(93), Duration::ZERO, 1), Err(Failure::Check(_))));
}
