//! `--plot`: a picture of one benchmark, or of several side by side.
//!
//! A picture is made to be published without the terminal's output. So it names each machine and
//! what was timed, and it carries any warning that the figures need.

mod burn_in;
mod chart;
mod page;
mod scaling;
mod score;

use super::benchmark::{Benchmark, BenchmarkKind};

/// The SVG for at least one benchmark.
pub fn draw(benchmarks: &[Benchmark]) -> String {
    if benchmarks.iter().all(|benchmark| matches!(benchmark.kind, BenchmarkKind::Score { .. })) {
        score::draw(benchmarks)
    } else if benchmarks
        .iter()
        .all(|benchmark| matches!(benchmark.kind, BenchmarkKind::BurnIn { .. }))
    {
        burn_in::draw(benchmarks)
    } else {
        // Times against threads are what every kind has, so a mixture is drawn in this way too.
        scaling::draw(benchmarks)
    }
}
