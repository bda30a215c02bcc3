//! `--compare`: saved results side by side.

use super::benchmark::{Benchmark, BenchmarkEnding, workload_warning};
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
    let is_score = |benchmark: &Benchmark| benchmark.scores()[0].is_some();
    if !benchmarks.iter().all(is_score) {
        table.text(&times(&benchmarks))?;
    }
    if benchmarks.iter().any(is_score) {
        table.text(&scores(&benchmarks))?;
    }
    for row in benchmarks.iter().flat_map(|benchmark| rows(benchmark, &benchmarks[0])) {
        table.data(&row)?;
    }
    warn(&benchmarks);
    Ok(benchmarks)
}

/// The four figures of a score, each with its ratio to that of `first` on the same workload.
fn figures(benchmark: &Benchmark, first: &Benchmark) -> [(Option<f64>, Option<f64>); 4] {
    std::array::from_fn(|index| {
        let (own, first) = (benchmark.scores()[index / 2], first.scores()[index / 2]);
        let first = first.filter(|first| own.is_some_and(|own| own.workload == first.workload));
        let [own, first] = [own, first].map(|figures| figures?.rates[index % 2]);
        (own, own.zip(first).map(|(own, first)| own / first))
    })
}

fn seconds_on(benchmark: &Benchmark, threads: usize) -> Option<f64> {
    Some(benchmark.curve.timings.iter().find(|timing| timing.threads == threads)?.median)
}

/// How many times as fast as `first` a benchmark was, on so many threads and the same workload.
fn speed_ratio(benchmark: &Benchmark, first: &Benchmark, threads: usize) -> Option<f64> {
    let ratio = seconds_on(first, threads)? / seconds_on(benchmark, threads)?;
    (benchmark.workload == first.workload).then_some(ratio)
}

fn rows<'a>(
    benchmark: &'a Benchmark,
    first: &'a Benchmark,
) -> impl Iterator<Item = ComparisonRow<'a>> {
    let Benchmark { machine, curve, .. } = benchmark;
    let [single, multi, classic_single, classic_multi] = figures(benchmark, first);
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
        single: single.0,
        multi: multi.0,
        noisy: !benchmark.noise.is_empty(),
        classic_workload: benchmark.scores()[1].map(|figures| &*figures.workload),
        classic_single: classic_single.0,
        classic_multi: classic_multi.0,
        ratio: speed_ratio(benchmark, first, timing.threads),
        single_ratio: single.1,
        multi_ratio: multi.1,
        classic_single_ratio: classic_single.1,
        classic_multi_ratio: classic_multi.1,
        label: machine.label.as_deref(),
    })
}

/// A number, or a dash for none, at the right of so many places.
fn cell(number: Option<f64>, decimals: usize, width: usize) -> String {
    format!("  {:>width$}", number.map_or("-".into(), |it| format!("{it:.decimals$}")))
}

/// A row for each number of threads, and three columns for each result.
fn times(benchmarks: &[Benchmark]) -> String {
    let mut text = String::from("\nthreads");
    for number in 1..=benchmarks.len() {
        text += &format!("  {:>12}  speed-up  speed ratio", format!("[{number}] seconds"));
    }
    let timings = benchmarks.iter().flat_map(|benchmark| &benchmark.curve.timings);
    for threads in BTreeSet::from_iter(timings.map(|timing| timing.threads)) {
        text += &format!("\n{threads:>7}");
        for benchmark in benchmarks {
            let seconds = seconds_on(benchmark, threads);
            text += &cell(seconds, if seconds < Some(0.01) { 5 } else { 3 }, 12);
            text += &cell(seconds.map(|seconds| benchmark.curve.speedup(seconds)), 2, 8);
            text += &cell(speed_ratio(benchmark, &benchmarks[0], threads), 2, 11);
        }
    }
    text
}

/// A row for each score.
fn scores(benchmarks: &[Benchmark]) -> String {
    const COLUMNS: [(&str, usize); 4] =
        [("single", 1), ("multi", 1), ("classic_single", 2), ("classic_multi", 2)];
    let name = |(number, benchmark): (usize, &Benchmark)| {
        visible(&format!("[{number}] {}", benchmark.machine.label.as_deref().unwrap_or("")))
    };
    let names: Vec<String> = (1..).zip(benchmarks).map(name).collect();
    let width = names.iter().map(|name| name.chars().count()).fold(5, usize::max);
    let mut text = format!("\n{:<width$}  kernel  ", "score");
    for (title, _) in COLUMNS {
        text += &format!("  {title:>8}  ratio");
    }
    for (name, benchmark) in names.iter().zip(benchmarks).filter(|(_, it)| it.scores()[0].is_some())
    {
        text += &format!(
            "\n{name:<width$}  {:<8}",
            visible(benchmark.kernel.as_deref().unwrap_or("-"))
        );
        for ((title, decimals), (figure, ratio)) in
            COLUMNS.into_iter().zip(figures(benchmark, &benchmarks[0]))
        {
            text += &(cell(figure, decimals, title.len().max(8)) + &cell(ratio, 2, 5));
        }
    }
    text
}

fn warn(benchmarks: &[Benchmark]) {
    let warn_if_differ = |warning: &str, property: fn(&Benchmark) -> String| {
        let values = Vec::from_iter(BTreeSet::from_iter(benchmarks.iter().map(property)));
        if values.len() > 1 {
            note(format!("warning: {warning}: {}", values.join("; ")));
        }
    };
    if let Some(warning) = workload_warning(benchmarks) {
        warn_if_differ(warning, |benchmark| benchmark.workload.clone());
    }
    // The name of a score's workload already says which versions do the same work.
    if benchmarks.iter().any(|benchmark| benchmark.scores()[0].is_none()) {
        warn_if_differ("the versions differ, and may differ in speed", |benchmark| {
            benchmark.machine.version.clone()
        });
    }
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
