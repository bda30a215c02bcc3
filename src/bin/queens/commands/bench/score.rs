//! `--score`: how many times a minute the machine counts one board, on one thread and on all.

use super::curve::median;
use super::load::Load;
use super::record::{Record, VERSION};
use super::table::Table;
use super::workload::{Workload, describe};
use crate::failure::{Failure, Outcome};
use crate::human::plural;
use crate::stderr::note;
use crate::{published, signals};
use queens::{Engine, Kernel};
use serde_json::json;
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::time::Duration;

/// Small enough for a laptop to count many times, and for 512 threads to hold.
pub const SIZE: usize = 18;
pub const ENGINE: Engine = Engine::Parity;
const PHASE: Duration = Duration::from_secs(14);

/// Any release may change how the engine works, so the version is part of the name.
fn name(kernel: Kernel) -> String {
    let forced = if kernel == Kernel::Auto { String::new() } else { format!("-{kernel}") };
    format!("{ENGINE}-{SIZE}{forced}-v{VERSION}")
}

/// The seconds of each thread's runs.
struct Phase(Vec<Vec<f64>>);

impl Phase {
    fn measure(load: &Load, length: Duration) -> Outcome<Self> {
        let mut seconds = vec![Vec::new(); load.threads];
        load.run(length, |_, run| {
            if let Some(run) = run {
                run.fault.map_or(Ok(()), |fault| Err(Failure::Check(fault)))?;
                seconds[run.thread].push(run.seconds);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(Phase(seconds))
    }

    /// Counts a minute. Medians leave out the warm-up, and cores of two kinds each have their own.
    fn figure(&self) -> Option<f64> {
        let figure: Option<f64> = self.0.iter().map(|runs| Some(60.0 / median(runs)?)).sum();
        figure.map(|figure| (10.0 * figure).round() / 10.0)
    }

    fn line(&self, name: &str) -> String {
        let figure = self.figure().map_or("-".into(), |figure| format!("{figure:.1}"));
        let runs = plural(self.0.iter().map(Vec::len).sum::<usize>() as u64, "run");
        format!("{name:<6}  {figure:>9}  ({}, {runs})", plural(self.0.len() as u64, "thread"))
    }
}

pub fn run(
    workload: Workload,
    threads: usize,
    record: &Record,
    quiet: bool,
    table: &mut Table,
) -> Outcome {
    let (name, kernel) = (name(workload.kernel), workload.counter(1, 0).validate()?.kernel());
    let expected = published::ALL.get(SIZE).unwrap_or_default();
    let all = Load::new(workload.clone(), expected, threads, record.cores)?;
    let measure = |load: &Load| {
        if !quiet && std::io::stderr().is_terminal() && signals::arrived().is_none() {
            note(format!(
                "Timing {} for {} s.",
                plural(load.threads as u64, "thread"),
                PHASE.as_secs()
            ));
        }
        Phase::measure(load, PHASE)
    };
    let single = measure(&Load { workload, expected, threads: 1 })?;
    let multi = measure(&all)?;

    let is_complete = signals::arrived().is_none();
    let plain = [
        record.heading(),
        format!("Score {name}: counts a minute of {}\n", describe(SIZE, ENGINE, kernel)),
        single.line("single"),
        multi.line("multi"),
    ];
    let mut fields = record.add_to(json!({
        "workload": name,
        "single": single.figure(),
        "multi": multi.figure(),
        "threads": all.threads,
        "complete": is_complete,
        "n": SIZE,
        "engine": ENGINE.to_string(),
        "kernel": kernel.map(|kernel| kernel.to_string()),
    }));
    fields["single_run_seconds"] = json!(single.0[0]);
    fields["multi_run_seconds"] = json!(multi.0);
    table.row(&plain.join("\n"), &fields)
}

#[test]
fn a_figure_adds_up_the_median_rate_of_each_thread() {
    assert_eq!(Phase(vec![vec![9.0, 0.5, 0.5], vec![2.0]]).figure(), Some(150.0));
    assert_eq!(Phase(vec![vec![0.5], vec![]]).figure(), None);
    assert_ne!(name(Kernel::Auto), name(Kernel::Portable));
}

#[test]
fn every_thread_is_timed_and_a_wrong_result_gives_no_score() {
    let workload = Workload { n: 8, engine: ENGINE, kernel: Kernel::Auto, processors: None };
    let load = |expected| Load { workload: workload.clone(), expected, threads: 3 };
    assert!(Phase::measure(&load(92), Duration::ZERO).unwrap().figure() > Some(0.0));
    assert!(matches!(Phase::measure(&load(93), Duration::ZERO), Err(Failure::Check(_))));
}
