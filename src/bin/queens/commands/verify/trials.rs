//! The *trials* that `verify` runs at each size: a count by each engine with each kernel, the counts
//! up to symmetry, and the list of solutions. Each is a column of its table.

use crate::failure::{Failure, Outcome};
use crate::meter::Meter;
use crate::published::{HALF_TURN, QUARTER_TURN, UNIQUE};
use queens::{Counter, Engine, Kernel, Lister, Report};
use std::ops::ControlFlow;

/// The largest size whose solutions are listed.
const LARGEST_LIST: usize = 12;

pub enum Finding {
    /// The number of solutions, still to be compared.
    Count(u128),
    /// The trial made its own comparison, and that held.
    Agrees,
    Fault(String),
}

#[derive(Clone, Copy)]
pub enum Trial {
    Parity(Kernel),
    Sweep(Kernel),
    /// With the first kernel that is tried, it goes by the engine's name alone.
    Backtrack {
        kernel: Kernel,
        is_first: bool,
    },
    Bitmask,
    Reference,
    Unique,
    List,
}

impl Trial {
    /// The heading of its column, and its key in JSON.
    pub fn name(self) -> String {
        match self {
            Trial::Parity(kernel) => kernel.to_string(),
            Trial::Sweep(kernel) => format!("sweep-{kernel}"),
            Trial::Backtrack { is_first: true, .. } => "backtrack".into(),
            Trial::Backtrack { kernel, .. } => format!("backtrack-{kernel}"),
            Trial::Bitmask => "bitmask".into(),
            Trial::Reference => "reference".into(),
            Trial::Unique => "unique".into(),
            Trial::List => "list".into(),
        }
    }

    fn explanation(self) -> Option<&'static str> {
        match self {
            Trial::Parity(_) => Some("A kernel's name alone stands for the parity engine."),
            Trial::Unique => Some("unique: A002562, A032522 and A033148."),
            Trial::List => Some(
                "list: bitmask and each kernel of backtrack collect the solutions of reference, in order.",
            ),
            _ => None,
        }
    }

    /// The engine that it counts with, if it is a plain count.
    fn engine(self) -> Option<Engine> {
        match self {
            Trial::Parity(_) => Some(Engine::Parity),
            Trial::Sweep(_) => Some(Engine::Sweep),
            Trial::Backtrack { .. } => Some(Engine::Backtrack),
            Trial::Bitmask => Some(Engine::Bitmask),
            Trial::Reference => Some(Engine::Reference),
            Trial::Unique | Trial::List => None,
        }
    }
}

/// The kernel that was named, or else all that this processor has, fastest first.
pub fn kernels_to_try(kernel: Kernel) -> Vec<Kernel> {
    if kernel == Kernel::Auto { Kernel::available() } else { vec![kernel] }
}

pub struct Trials {
    /// Each with the largest size at which it runs.
    trials: Vec<(Trial, usize)>,
    kernels: Vec<Kernel>,
    threads: usize,
    meter: Meter,
}

impl Trials {
    /// The trials for sizes up to `largest`. An engine or kernel that is named is the only one that
    /// is tried, and a named engine is tried at every size.
    pub fn new(
        largest: usize,
        (engine, kernel): (Engine, Kernel),
        threads: usize,
        meter: Meter,
    ) -> Self {
        // A slow trial always goes up to a size that is `quick` for it. In a longer range it stays
        // so many sizes `behind` that it takes no longer than the largest count.
        let reach = |quick: usize, behind: usize| match engine {
            Engine::Auto => quick.max(largest.saturating_sub(behind)),
            _ => largest,
        };
        let kernels = kernels_to_try(kernel);
        let with_each_kernel = || kernels.iter().enumerate().map(|(i, &kernel)| (kernel, i == 0));
        let mut trials = Vec::new();
        for (kernel, is_first) in with_each_kernel() {
            trials.push((Trial::Parity(kernel), if is_first { largest } else { reach(18, 2) }));
        }
        for (kernel, is_first) in with_each_kernel() {
            let reach = if is_first { reach(15, 4) } else { reach(14, 5) };
            trials.push((Trial::Backtrack { kernel, is_first }, reach));
        }
        trials.push((Trial::Bitmask, reach(13, 6)));
        trials.push((Trial::Reference, reach(12, 8)));
        trials.push((Trial::Unique, largest));
        trials.push((Trial::List, LARGEST_LIST));
        for (kernel, is_first) in with_each_kernel() {
            trials.push((Trial::Sweep(kernel), if is_first { reach(16, 2) } else { reach(15, 3) }));
        }
        trials.retain(|(trial, _)| engine == Engine::Auto || trial.engine() == Some(engine));
        Trials { trials, kernels, threads, meter }
    }

    pub fn names(&self) -> Vec<String> {
        self.trials.iter().map(|(trial, _)| trial.name()).collect()
    }

    /// Explains those columns and marks of the table that need it.
    pub fn legend(&self, sizes: &[usize]) -> String {
        let mut lines: Vec<&str> =
            Vec::from_iter(self.trials.iter().filter_map(|(trial, _)| trial.explanation()));
        lines.dedup();
        if self.trials.iter().any(|&(_, reach)| sizes.iter().any(|&n| n > reach)) {
            lines.push("-: left out, because it would take longer than all the rest.");
        }
        lines.iter().map(|line| format!("{line}\n")).collect()
    }

    /// A finding for each trial, or `None` where the size is too large for it.
    pub fn run(&self, n: usize) -> Outcome<Vec<Option<Finding>>> {
        // The first count also finds the counts up to symmetry, which spares a count of their own.
        let mut first_report: Option<Report> = None;
        let has_unique = self.trials.iter().any(|(trial, _)| matches!(trial, Trial::Unique));
        let mut findings = Vec::new();
        for &(trial, reach) in &self.trials {
            let counter =
                Counter::new(n).threads(self.threads).unique(has_unique && findings.is_empty());
            let mut count = |counter: Counter| -> Outcome<Finding> {
                let report = self.meter.run(&format!("n = {n}"), counter)?;
                let total = report.total().unwrap_or_default();
                first_report.get_or_insert(report);
                Ok(Finding::Count(total))
            };
            let finding = match trial {
                _ if n > reach => None,
                Trial::Parity(kernel) => Some(count(counter.engine(Engine::Parity).kernel(kernel))),
                Trial::Sweep(kernel) => Some(count(counter.engine(Engine::Sweep).kernel(kernel))),
                Trial::Backtrack { kernel, .. } => {
                    Some(count(counter.engine(Engine::Backtrack).kernel(kernel)))
                }
                Trial::Bitmask => Some(count(counter.engine(Engine::Bitmask))),
                Trial::Reference => Some(count(counter.engine(Engine::Reference).threads(1))),
                Trial::Unique => first_report.as_ref().map(|report| Ok(compare_symmetric(report))),
                Trial::List => Some(self.compare_lists(n)),
            };
            findings.push(match finding.transpose() {
                Err(Failure::Check(message)) => Some(Finding::Fault(format!("stopped: {message}"))),
                outcome => outcome?,
            });
        }
        Ok(findings)
    }

    /// Compares the solutions that the plain solver and each kernel of the backtracker list with
    /// the reference's.
    fn compare_lists(&self, n: usize) -> Outcome<Finding> {
        let solutions: Vec<_> = Lister::new(n).engine(Engine::Reference).solutions()?.collect();
        let by_kernel = self.kernels.iter().map(|&kernel| (Engine::Backtrack, kernel));
        for (engine, kernel) in by_kernel.chain([(Engine::Bitmask, Kernel::Auto)]) {
            let mut expected = solutions.iter();
            let lister = Lister::new(n).engine(engine).kernel(kernel).threads(self.threads);
            let flow = lister.for_each(|columns| match expected.next() {
                Some(solution)
                    if solution
                        .columns()
                        .iter()
                        .copied()
                        .eq(columns.iter().map(|&it| u16::from(it))) =>
                {
                    ControlFlow::Continue(())
                }
                _ => ControlFlow::Break(()),
            })?;
            if flow.is_break() || expected.next().is_some() {
                let fault =
                    format!("differs between reference and {engine} with the {kernel} kernel");
                return Ok(Finding::Fault(fault));
            }
        }
        Ok(Finding::Agrees)
    }
}

/// Compares a report's counts up to symmetry with the published ones.
fn compare_symmetric(report: &Report) -> Finding {
    let found = [
        (UNIQUE, report.unique()),
        (HALF_TURN, report.half_turn()),
        (QUARTER_TURN, report.quarter_turn()),
    ];
    for (sequence, found) in found {
        if let Some(published) = sequence.get(report.n())
            && found != Some(published)
        {
            let found = found.map_or("nothing".into(), |found| found.to_string());
            return Finding::Fault(format!(
                "gave {found}, but {}",
                sequence.cite(report.n(), published)
            ));
        }
    }
    Finding::Agrees
}
