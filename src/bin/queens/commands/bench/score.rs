//! `--score`: how many times a minute the machine counts one board, on one thread and on all.
//! The *vector* workload is here, and the other is in `classic`.

use super::classic::{self, CLASSIC_PHASE, ClassicPhase};
use super::curve::median;
use super::load::Load;
use super::machine::Machine;
use super::noise::{self, CpuWatch};
use super::records::{ClassicScore, Score};
use super::table::TextTable;
use super::workload::{Workload, describe};
use crate::failure::{Failure, Outcome};
use crate::human::plural;
use crate::stderr::note;
use crate::{published, signals};
use queens::Engine;
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::time::Duration;

/// Small enough for a laptop to count many times, and for 512 threads to hold.
pub const SIZE: usize = 18;
pub const ENGINE: Engine = Engine::Parity;
/// How long each of the vector workload's two phases, `single` and `multi`, lasts.
const PHASE: Duration = Duration::from_secs(10);

/// The name of the vector workload. Only a minor release may change how the engine works.
fn name() -> String {
    let (major, minor) = (env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR"));
    format!("{ENGINE}-{SIZE}-v{major}.{minor}")
}

fn line(name: &str, figure: Option<String>, threads: usize, runs: usize) -> String {
    let (threads, runs) = (plural(threads as u64, "thread"), plural(runs as u64, "run"));
    format!("{name:<14}  {:>9}  ({threads}, {runs})", figure.as_deref().unwrap_or("-"))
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
        let runs = self.run_seconds.iter().flatten().count();
        line(name, self.figure().map(|it| format!("{it:.1}")), self.run_seconds.len(), runs)
    }
}

/// Times both workloads, prints the score, and warns if it is too noisy to quote.
pub fn run(
    workload: Workload,
    threads: usize,
    machine: &Machine,
    quiet: bool,
    table: &mut TextTable,
) -> Outcome<Score> {
    let name = name();
    let kernel = workload.counter(1, 0).validate()?.kernel();
    let expected = published::ALL.get(SIZE).unwrap_or_default();
    let all_threads = Load::new(workload.clone(), expected, threads, machine.cores)?;
    let announce = |workload: &str, threads: usize, length: Duration| {
        if !quiet && std::io::stderr().is_terminal() && signals::arrived().is_none() {
            let threads = plural(threads as u64, "thread");
            note(format!("Timing {workload} on {threads}, for about {} s.", length.as_secs()));
        }
    };
    let measure = |load: &Load| {
        announce(&name, load.threads, PHASE);
        Phase::measure(load, PHASE, machine.cores)
    };
    let measure_classic = |threads: usize| {
        announce(classic::NAME, threads, CLASSIC_PHASE);
        ClassicPhase::measure(&all_threads.workload, threads, machine.cores)
    };
    let single = measure(&Load { workload, expected, threads: 1 })?;
    let multi = measure(&all_threads)?;
    let (classic_single, classic_multi) =
        (measure_classic(1)?, measure_classic(all_threads.threads)?);

    let classic_line = |name: &str, phase: &ClassicPhase| {
        let figure = phase.figure().map(|it| format!("{it:.2}"));
        line(name, figure, phase.threads, phase.run_seconds.len())
    };
    let plain = [
        machine.heading(),
        format!(
            "\nScore {name}: counts a minute of {}, one on each thread",
            describe(SIZE, ENGINE, kernel)
        ),
        single.line("single"),
        multi.line("multi"),
        format!(
            "\nScore {}: counts a minute of {}, each divided among the threads",
            classic::NAME,
            describe(classic::SIZE, Engine::Bitmask, None)
        ),
        classic_line("classic_single", &classic_single),
        classic_line("classic_multi", &classic_multi),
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
        classic: ClassicScore {
            classic_workload: Some(classic::NAME.into()),
            classic_single: classic_single.figure(),
            classic_multi: classic_multi.figure(),
            classic_single_run_seconds: classic_single.run_seconds,
            classic_multi_run_seconds: classic_multi.run_seconds,
            classic_single_cpu_share: classic_single.cpu_share,
            classic_multi_cpu_share: classic_multi.cpu_share,
        },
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
    assert_eq!(name().matches('.').count(), 1, "a patch release must keep the name");
}

#[test]
fn every_thread_is_timed_and_a_wrong_result_gives_no_score() {
    let workload =
        Workload { n: 8, engine: ENGINE, kernel: queens::Kernel::Auto, processors: None };
    let load = |expected| Load { workload: workload.clone(), expected, threads: 3 };
    assert!(Phase::measure(&load(92), Duration::ZERO, 1).unwrap().figure() > Some(0.0));
    assert!(matches!(Phase::measure(&load(93), Duration::ZERO, 1), Err(Failure::Check(_))));
}
