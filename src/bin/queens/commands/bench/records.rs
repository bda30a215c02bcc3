//! The rows that benchmarks print as JSON or CSV, and that `--compare` reads back.
//!
//! Users keep these rows, and their scripts read them. So a field keeps its name and its place for
//! good. A new one goes at the end, and is an `Option` or has a default, so that older rows open.
//! The figures that follow from the others have defaults too, since reading never needs them.

use super::machine::Machine;
use serde::{Deserialize, Serialize};

/// The runs of a scaling benchmark at one number of threads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ScalingRow {
    pub n: usize,
    pub threads: usize,
    pub median_seconds: f64,
    /// Over the row with the fewest threads.
    #[serde(default)]
    pub speedup: f64,
    /// The speed-up as a share of the ideal one.
    #[serde(default)]
    pub efficiency: f64,
    pub min_seconds: Option<f64>,
    pub max_seconds: Option<f64>,
    /// The slowest run less the fastest, as a share of the median.
    #[serde(default)]
    pub spread: f64,
    #[serde(default)]
    pub solutions_per_second: f64,
    #[serde(default)]
    pub runs: usize,
    /// The number of solutions, in decimal.
    #[serde(default)]
    pub count: String,
    pub engine: String,
    pub kernel: Option<String>,
    #[serde(flatten)]
    pub machine: Machine,
    #[serde(default)]
    pub run_seconds: Vec<f64>,
    /// Whether the runs of this row differ too much to quote it.
    #[serde(default)]
    pub noisy: bool,
}

/// The one row of `--score`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Score {
    /// Only scores with the same name here can be compared.
    pub workload: String,
    /// Counts a minute on one thread, and on `threads`. An interruption can leave either out.
    pub single: Option<f64>,
    pub multi: Option<f64>,
    pub threads: usize,
    #[serde(default = "yes")]
    pub complete: bool,
    pub n: Option<usize>,
    pub engine: Option<String>,
    pub kernel: Option<String>,
    #[serde(flatten)]
    pub machine: Machine,
    #[serde(default)]
    pub single_run_seconds: Vec<f64>,
    /// A list for each thread.
    #[serde(default)]
    pub multi_run_seconds: Vec<Vec<f64>>,
    /// The share of the time in which the threads really had a core.
    pub single_cpu_share: Option<f64>,
    pub multi_cpu_share: Option<f64>,
    /// Whether the run was too noisy to quote.
    #[serde(default)]
    pub noisy: bool,
    #[serde(flatten)]
    pub classic: ClassicScore,
}

/// The classic workload's part of a score. Releases before 0.4 have none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ClassicScore {
    pub classic_workload: Option<String>,
    /// Counts a minute, of one count at a time.
    pub classic_single: Option<f64>,
    pub classic_multi: Option<f64>,
    pub classic_single_run_seconds: Vec<f64>,
    pub classic_multi_run_seconds: Vec<f64>,
    pub classic_single_cpu_share: Option<f64>,
    pub classic_multi_cpu_share: Option<f64>,
}

/// A line that a burn-in prints as it goes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BurnInLine {
    /// The time and the finished counts since the burn-in began.
    pub seconds: f64,
    #[serde(default)]
    pub runs: u64,
    /// The rate since the line before.
    pub counts_per_minute: f64,
}

/// The row that ends a burn-in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BurnInSummary {
    pub runs: u64,
    /// 0 or 1, since the first wrong result ends a burn-in.
    pub failures: u8,
    pub fault: Option<String>,
    #[serde(default = "yes")]
    pub complete: bool,
    pub seconds: f64,
    /// The rate over the whole burn-in, if every thread finished a count.
    pub counts_per_minute: Option<f64>,
    /// The lowest and the highest rate of any line.
    pub min_counts_per_minute: Option<f64>,
    pub max_counts_per_minute: Option<f64>,
    pub threads: usize,
    pub n: usize,
    pub engine: String,
    pub kernel: Option<String>,
    #[serde(flatten)]
    pub machine: Machine,
    /// The share of the time in which the threads really had a core.
    pub cpu_share: Option<f64>,
    /// Whether other work took so much of that time that the rates cannot be quoted.
    #[serde(default)]
    pub noisy: bool,
}

/// What `--compare` prints for one result at one number of threads. It is never read back.
#[derive(Serialize)]
pub struct ComparisonRow<'a> {
    pub file: Option<&'a str>,
    pub processor: &'a str,
    pub cores: usize,
    pub version: &'a str,
    pub workload: &'a str,
    pub kernel: Option<&'a str>,
    pub threads: usize,
    pub median_seconds: f64,
    pub speedup: f64,
    /// The two figures, if the result is a score.
    pub single: Option<f64>,
    pub multi: Option<f64>,
    pub noisy: bool,
    pub classic_workload: Option<&'a str>,
    pub classic_single: Option<f64>,
    pub classic_multi: Option<f64>,
    /// Its speed over that of the first result, on as many threads and the same workload.
    pub ratio: Option<f64>,
    /// Each figure of a score over that of the first result.
    pub single_ratio: Option<f64>,
    pub multi_ratio: Option<f64>,
    pub classic_single_ratio: Option<f64>,
    pub classic_multi_ratio: Option<f64>,
    pub label: Option<&'a str>,
}

fn yes() -> bool {
    true
}
