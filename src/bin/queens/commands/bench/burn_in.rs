//! `--duration`: every thread counts, every result is checked, and the rate is shown as it goes.

use super::curve::quantile;
use super::load::Load;
use super::machine::{Machine, VERSION};
use super::noise::{self, CpuWatch};
use super::records::{BurnInLine, BurnInSummary};
use super::table::TextTable;
use super::workload::describe;
use crate::failure::{Failure, Outcome};
use crate::human::{duration, plural};
use crate::signals;
use crate::stderr::note;
use std::ops::ControlFlow;
use std::time::Duration;

/// A burn-in has about this many lines, within these bounds on the seconds between two.
const LINES: u64 = 30;
const SHORTEST_GAP: u64 = 1;
const LONGEST_GAP: u64 = 60;
/// The characters in the bar of the first line, and in the longest bar.
const FIRST_BAR: f64 = 30.0;
const LONGEST_BAR: f64 = 36.0;

/// A burn-in that has ended, in whatever way.
pub struct BurnIn {
    pub lines: Vec<BurnInLine>,
    pub summary: BurnInSummary,
}

impl BurnIn {
    /// Fails if any result was wrong.
    pub fn verdict(self) -> Outcome {
        self.summary.fault.map_or(Ok(()), |fault| Err(Failure::Check(fault)))
    }
}

/// For each thread, its runs and the seconds that they took.
struct ThreadTimes(Vec<(u64, f64)>);

impl ThreadTimes {
    fn new(threads: usize) -> Self {
        ThreadTimes(vec![(0, 0.0); threads])
    }

    fn add(&mut self, thread: usize, seconds: f64) {
        let (runs, total) = self.0[thread];
        self.0[thread] = (runs + 1, total + seconds);
    }

    fn runs(&self) -> u64 {
        self.0.iter().map(|(runs, _)| runs).sum()
    }

    /// Counts a minute, once every thread has a run. Going by the runs' own times keeps it from
    /// jumping with whether one ends just before a line or just after.
    fn rate(&self) -> Option<f64> {
        self.0.iter().map(|&(runs, seconds)| (runs > 0).then(|| 60.0 * runs as f64 / seconds)).sum()
    }
}

/// Counts for `length`, or until a result is wrong, and prints the lines and the summary.
pub fn run(
    load: &Load,
    length: Duration,
    machine: &Machine,
    table: &mut TextTable,
) -> Outcome<BurnIn> {
    let settings = load.workload.counter(1, 0).validate()?;
    let (n, engine, kernel) = (load.workload.n, settings.engine(), settings.kernel());
    let (threads, work) = (plural(load.threads as u64, "thread"), describe(n, engine, kernel));
    table.text(&machine.heading())?;
    table.text(&format!("queens {VERSION}, burn-in on {threads}: {work}"))?;
    table.text("\n    time       runs  counts/min  of the first")?;

    let gap = (length.as_secs() / LINES).clamp(SHORTEST_GAP, LONGEST_GAP);
    let mut next_line_at = gap;
    let mut lines: Vec<BurnInLine> = Vec::new();
    let mut since_start = ThreadTimes::new(load.threads);
    let mut since_line = ThreadTimes::new(load.threads);
    let (mut elapsed, mut fault) = (Duration::ZERO, None);
    let cpu = CpuWatch::start();
    load.run(length, |now, run| {
        elapsed = now;
        if let Some(run) = run {
            since_start.add(run.thread, run.seconds);
            since_line.add(run.thread, run.seconds);
            fault = fault.take().or(run.fault);
        }
        if fault.is_some() {
            return Ok(ControlFlow::Break(()));
        }
        // A line that is due waits until every thread has finished a count since the last one.
        if now.as_secs() >= next_line_at
            && let Some(counts_per_minute) = since_line.rate()
        {
            let (seconds, runs) = (now.as_secs_f64(), since_start.runs());
            let line = BurnInLine { seconds, runs, counts_per_minute };
            lines.push(line);
            table.row(&plain_line(&line, &lines[0]), &line)?;
            since_line = ThreadTimes::new(load.threads);
            next_line_at = (now.as_secs() / gap + 1) * gap;
        }
        Ok(ControlFlow::Continue(()))
    })?;

    let cpu_share = cpu.share(load.threads.min(machine.cores));
    let noise = noise::in_cpu_share(cpu_share, load.threads);
    let rates: Vec<f64> = lines.iter().map(|line| line.counts_per_minute).collect();
    let summary = BurnInSummary {
        runs: since_start.runs(),
        failures: u8::from(fault.is_some()),
        complete: fault.is_none() && signals::arrived().is_none(),
        fault,
        seconds: elapsed.as_secs_f64(),
        counts_per_minute: since_start.rate(),
        min_counts_per_minute: quantile(&rates, 0.0),
        max_counts_per_minute: quantile(&rates, 1.0),
        threads: load.threads,
        n,
        engine: engine.to_string(),
        kernel: kernel.map(|kernel| kernel.to_string()),
        machine: machine.clone(),
        cpu_share,
        noisy: noise.is_some(),
    };
    table.summary(&plain_summary(&summary), &summary)?;
    if let Some(reason) = noise {
        note(format!(
            "warning: the rates are too noisy to quote: {reason}, so a fall need not be throttling"
        ));
    }
    Ok(BurnIn { lines, summary })
}

fn plain_line(line: &BurnInLine, first: &BurnInLine) -> String {
    let &BurnInLine { runs, counts_per_minute: rate, .. } = line;
    let seconds = line.seconds as u64;
    let time = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    let share = rate / first.counts_per_minute;
    let bar = "#".repeat((FIRST_BAR * share).min(LONGEST_BAR).round() as usize);
    format!("{time:>8}  {runs:>9}  {rate:>10.1}  {:>3.0}% {bar}", 100.0 * share)
}

fn plain_summary(summary: &BurnInSummary) -> String {
    let verdict = if summary.fault.is_some() { "1 was WRONG" } else { "all were right" };
    let time = duration(Duration::from_secs_f64(summary.seconds));
    let mut text = format!("\n{} in {time}; {verdict}.", plural(summary.runs, "run"));
    if let (Some(mean), Some(lowest), Some(highest)) =
        (summary.counts_per_minute, summary.min_counts_per_minute, summary.max_counts_per_minute)
    {
        text += &format!(" {mean:.1} counts a minute, from {lowest:.1} to {highest:.1}.");
    }
    text
}

#[test]
fn a_wrong_result_ends_a_burn_in_at_once_and_names_the_core() {
    use super::{pin::Processors, workload::Workload};
    use crate::{options::TableFormat, output::Output};
    use queens::{Engine, Kernel};

    let processors = Processors::allowed().ok();
    let place =
        processors.as_ref().map_or("thread 1".into(), |it| format!("core {}", it.core_of(0)));
    let workload = Workload { n: 8, engine: Engine::Parity, kernel: Kernel::Auto, processors };
    let load = Load { workload, expected: 93, threads: 1 };
    let (out, machine) = (Output::new(), Machine::this(true, None));
    let hour = Duration::from_secs(3600);
    let burn_in = run(&load, hour, &machine, &mut TextTable::new(&out, TableFormat::Csv)).unwrap();
    let failure = burn_in.verdict().unwrap_err();
    let names_both = |text: &str| text.contains(&place) && text.contains("gave 92 and not 93");
    assert!(matches!(&failure, Failure::Check(text) if names_both(text)), "{failure:?}");
    assert_eq!(failure.report(), 1);
}
