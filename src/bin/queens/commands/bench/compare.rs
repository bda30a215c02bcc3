//! `--compare`: saved results side by side.

use super::benchmark::{Benchmark, BenchmarkEnding};
use super::records::ComparisonRow;
use super::saved;
use super::table::TextTable;
use crate::failure::Outcome;
use crate::human::visible;
use crate::stderr::note;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Prints the table, and returns the benchmarks in its order.
pub fn run(paths: &[PathBuf], table: &mut TextTable) -> Outcome<Vec<Benchmark>> {
    let mut benchmarks = Vec::new();
    for path in paths {
        benchmarks.extend(saved::read(path)?);
    }
    for (number, benchmark) in (1..).zip(&benchmarks) {
        let machine = visible(&benchmark.machine.heading());
        let file = benchmark.file.as_deref().unwrap_or_default();
        let work = visible(&format!("{file}: {}", benchmark.description()));
        table.text(&format!("[{number}] {machine}\n    {work}"))?;
    }
    table.text(&side_by_side(&benchmarks))?;
    for row in benchmarks.iter().flat_map(rows) {
        table.data(&row)?;
    }
    warn(&benchmarks);
    Ok(benchmarks)
}

fn rows(benchmark: &Benchmark) -> impl Iterator<Item = ComparisonRow<'_>> {
    let Benchmark { machine, curve, .. } = benchmark;
    let [single, multi] = benchmark.scores();
    curve.timings.iter().map(move |timing| ComparisonRow {
        file: benchmark.file.as_deref(),
        processor: &machine.processor,
        cores: machine.cores,
        version: &machine.version,
        workload: &benchmark.workload,
        kernel: benchmark.kernel.as_deref(),
        threads: timing.threads,
        median_seconds: timing.median,
        speedup: curve.speedup(timing.median),
        single,
        multi,
        noisy: !benchmark.noise.is_empty(),
    })
}

/// Two columns for each result. There is a row for each number of threads, and one for the scores.
fn side_by_side(benchmarks: &[Benchmark]) -> String {
    let titles = |left: &'static str, right: &'static str| {
        (1..=benchmarks.len()).map(move |number| [format!("[{number}] {left}"), right.into()])
    };
    let mut text = line("threads", titles("seconds", "speed-up"));
    let timings = benchmarks.iter().flat_map(|benchmark| &benchmark.curve.timings);
    for threads in BTreeSet::from_iter(timings.map(|timing| timing.threads)) {
        let cells = benchmarks.iter().map(|benchmark| timing_cells(benchmark, threads));
        text += &line(&threads.to_string(), cells);
    }
    if benchmarks.iter().any(|benchmark| benchmark.scores() != [None, None]) {
        let cell = |score: Option<f64>| score.map_or("-".into(), |score| format!("{score:.1}"));
        text += "\n";
        text += &line("", titles("single", "multi"));
        text += &line("score", benchmarks.iter().map(|benchmark| benchmark.scores().map(cell)));
    }
    text
}

/// The seconds and the speed-up, if the benchmark was run on so many threads.
fn timing_cells(Benchmark { curve, .. }: &Benchmark, threads: usize) -> [String; 2] {
    let Some(timing) = curve.timings.iter().find(|timing| timing.threads == threads) else {
        return ["-".into(), "-".into()];
    };
    let seconds = timing.median;
    let decimals = if seconds < 0.01 { 5 } else { 3 };
    [format!("{seconds:.decimals$}"), format!("{:.2}", curve.speedup(seconds))]
}

fn line(name: &str, cells: impl Iterator<Item = [String; 2]>) -> String {
    let cells: String = cells.map(|[left, right]| format!("  {left:>12}  {right:>8}")).collect();
    format!("\n{name:>7}{cells}")
}

fn warn(benchmarks: &[Benchmark]) {
    let warn_if_differ = |warning: &str, property: fn(&Benchmark) -> String| {
        let values = Vec::from_iter(BTreeSet::from_iter(benchmarks.iter().map(property)));
        if values.len() > 1 {
            note(format!("warning: {warning}: {}", values.join("; ")));
        }
    };
    warn_if_differ("the workloads differ, so the times cannot be compared", |benchmark| {
        benchmark.workload.clone()
    });
    warn_if_differ("the versions differ, and may differ in speed", |benchmark| {
        benchmark.machine.version.clone()
    });
    if benchmarks.iter().any(|benchmark| benchmark.curve.timings.len() > 1) {
        warn_if_differ("the speed-ups are over different numbers of threads", |benchmark| {
            benchmark.curve.fewest_threads().to_string()
        });
    }
    for (number, benchmark) in (1..).zip(benchmarks) {
        let run = format!("[{number}] {}", benchmark.file.as_deref().unwrap_or_default());
        match benchmark.ending {
            BenchmarkEnding::Complete => {}
            BenchmarkEnding::Interrupted => note(format!("warning: {run} was interrupted")),
            BenchmarkEnding::WrongResult => {
                note(format!("warning: {run} ended with a wrong result"))
            }
        }
        if !benchmark.noise.is_empty() {
            note(format!("warning: {run} was too noisy to quote: {}", benchmark.noise.join("; ")));
        }
    }
}
