//! `--duration`: every thread counts, every result is checked, and the rate is shown as it goes.

use super::load::Load;
use super::record::{Record, VERSION};
use super::table::Table;
use super::workload::describe;
use crate::failure::{Failure, Outcome};
use crate::human::{duration, plural};
use crate::signals;
use serde_json::json;
use std::ops::ControlFlow;
use std::time::Duration;

/// A burn-in has about this many lines, within these bounds on the time between two.
const LINES: u32 = 30;
const LINE_GAPS: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(60)];
const BAR_WIDTH: f64 = 30.0;

/// Each thread's runs, and the seconds that they took.
#[derive(Clone)]
struct Tally(Vec<(u64, f64)>);

impl Tally {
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

pub fn run(load: &Load, length: Duration, record: &Record, table: &mut Table) -> Outcome {
    let settings = load.workload.counter(1, 0).validate()?;
    let (n, engine, kernel) = (load.workload.n, settings.engine(), settings.kernel());
    let threads = plural(load.threads as u64, "thread");
    table.text(&record.heading())?;
    table.text(&format!(
        "queens {VERSION}, burn-in on {threads}: {}",
        describe(n, engine, kernel)
    ))?;
    table.text("\n    time       runs  counts/min  of the first")?;

    let gap = Duration::from_secs((length / LINES).clamp(LINE_GAPS[0], LINE_GAPS[1]).as_secs());
    let empty = Tally(vec![(0, 0.0); load.threads]);
    let (mut all, mut latest, mut rates) = (empty.clone(), empty.clone(), Vec::new());
    let (mut next_line, mut elapsed, mut fault) = (gap, Duration::ZERO, None);
    load.run(length, |now, run| {
        elapsed = now;
        if let Some(run) = run {
            all.add(run.thread, run.seconds);
            latest.add(run.thread, run.seconds);
            fault = fault.take().or(run.fault);
        }
        if now >= next_line
            && fault.is_none()
            && let Some(rate) = latest.rate()
        {
            (latest, next_line) =
                (empty.clone(), gap * ((now.as_secs() / gap.as_secs()) as u32 + 1));
            rates.push(rate);
            print_line(now, all.runs(), rate, rate / rates[0], table)?;
        }
        Ok(if fault.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;

    let [lowest, highest] = [f64::min, f64::max].map(|pick| rates.iter().copied().reduce(pick));
    let verdict = if fault.is_some() { "1 was WRONG" } else { "all were right" };
    let mut plain = format!("\n{} in {}; {verdict}.", plural(all.runs(), "run"), duration(elapsed));
    if let (Some(rate), Some(lowest), Some(highest)) = (all.rate(), lowest, highest) {
        plain += &format!(" {rate:.1} counts a minute, from {lowest:.1} to {highest:.1}.");
    }
    let fields = record.add_to(json!({
        "runs": all.runs(),
        "failures": u8::from(fault.is_some()),
        "fault": fault,
        "complete": fault.is_none() && signals::arrived().is_none(),
        "seconds": elapsed.as_secs_f64(),
        "counts_per_minute": all.rate(),
        "min_counts_per_minute": lowest,
        "max_counts_per_minute": highest,
        "threads": load.threads,
        "n": n,
        "engine": engine.to_string(),
        "kernel": kernel.map(|kernel| kernel.to_string()),
    }));
    table.summary(&plain, &fields)?;
    fault.map_or(Ok(()), |fault| Err(Failure::Check(fault)))
}

fn print_line(now: Duration, runs: u64, rate: f64, share: f64, table: &mut Table) -> Outcome {
    let seconds = now.as_secs();
    let time = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    let bar = "#".repeat((BAR_WIDTH * share.min(1.2)).round() as usize);
    let plain = format!("{time:>8}  {runs:>9}  {rate:>10.1}  {:>3.0}% {bar}", 100.0 * share);
    table.row(
        &plain,
        &json!({"seconds": now.as_secs_f64(), "runs": runs, "counts_per_minute": rate}),
    )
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
    let (out, record) = (Output::new(), Record::take(true));
    let hour = Duration::from_secs(3600);
    let failure = run(&load, hour, &record, &mut Table::new(&out, TableFormat::Csv)).unwrap_err();
    let names_both = |text: &str| text.contains(&place) && text.contains("gave 92 and not 93");
    assert!(matches!(&failure, Failure::Check(text) if names_both(text)), "{failure:?}");
    assert_eq!(failure.report(), 1);
}
