//! The things that `verify` runs at each size.

use crate::failure::{Failure, Outcome};
use crate::meter::Meter;
use crate::published::{HALF_TURN, QUARTER_TURN, UNIQUE};
use queens::{Counter, Engine, Kernel, Lister, Report};
use std::ops::ControlFlow;

pub const LEGEND: &str = "\
A kernel's name alone stands for the parity engine. unique: A002562, A032522 and A033148.
list: the solutions that backtrack collects are those of reference, in the same order.
-: left out, because it would take longer than all the rest.";

pub enum Finding {
    /// The number of solutions, still to be compared.
    Count(u128),
    /// The trial made its own comparison, and that held.
    Agrees,
    Fault(String),
}

#[derive(Clone, Copy)]
enum Trial {
    Parity(Kernel),
    Sweep(Kernel),
    Backtrack,
    Reference,
    Unique,
    List,
}

pub struct Trials {
    /// Each with the largest size at which it runs.
    trials: Vec<(Trial, usize)>,
    threads: usize,
    meter: Meter,
}

impl Trials {
    /// A named engine or kernel is the only one that is tried, and goes all the way.
    pub fn new(
        largest: usize,
        (engine, kernel): (Engine, Kernel),
        threads: usize,
        meter: Meter,
    ) -> Self {
        // A slow trial goes as far as is quick, or as takes no longer than the largest count.
        let reach = |quick: usize, behind: usize| match engine {
            Engine::Auto => quick.max(largest.saturating_sub(behind)),
            _ => largest,
        };
        let kernels = if kernel == Kernel::Auto { Kernel::available() } else { vec![kernel] };
        let mut trials = Vec::new();
        for (i, &kernel) in kernels.iter().enumerate() {
            trials.push((Trial::Parity(kernel), if i == 0 { largest } else { reach(18, 2) }));
        }
        trials.extend([
            (Trial::Backtrack, reach(15, 5)),
            (Trial::Reference, reach(12, 8)),
            (Trial::Unique, largest),
            (Trial::List, 12),
        ]);
        for (i, &kernel) in kernels.iter().enumerate() {
            trials.push((Trial::Sweep(kernel), if i == 0 { reach(16, 2) } else { reach(15, 3) }));
        }
        trials.retain(|&(trial, _)| match trial {
            _ if engine == Engine::Auto => true,
            Trial::Parity(_) => engine == Engine::Parity,
            Trial::Sweep(_) => engine == Engine::Sweep,
            Trial::Backtrack => engine == Engine::Backtrack,
            Trial::Reference => engine == Engine::Reference,
            Trial::Unique | Trial::List => false,
        });
        Trials { trials, threads, meter }
    }

    pub fn names(&self) -> Vec<String> {
        let name = |trial: Trial| match trial {
            Trial::Parity(kernel) => kernel.to_string(),
            Trial::Sweep(kernel) => format!("sweep-{kernel}"),
            Trial::Backtrack => "backtrack".into(),
            Trial::Reference => "reference".into(),
            Trial::Unique => "unique".into(),
            Trial::List => "list".into(),
        };
        self.trials.iter().map(|&(trial, _)| name(trial)).collect()
    }

    pub fn run(&self, n: usize) -> Outcome<Vec<Option<Finding>>> {
        // The first count also gives the counts up to symmetry.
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
                Trial::Backtrack => Some(count(counter.engine(Engine::Backtrack))),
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

    fn compare_lists(&self, n: usize) -> Outcome<Finding> {
        let mut expected = Lister::new(n).engine(Engine::Reference).solutions()?;
        let flow =
            Lister::new(n).threads(self.threads).for_each(|columns| match expected.next() {
                Some(solution) if solution.columns() == columns => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            })?;
        Ok(if flow.is_continue() && expected.next().is_none() {
            Finding::Agrees
        } else {
            Finding::Fault("differs between backtrack and reference".into())
        })
    }
}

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
