//! One benchmark of one machine, in the form that comparisons and pictures use.
//!
//! It is made from the [records](super::records) alone, whether they were just measured or read
//! from a file. So a saved result is judged and drawn exactly as a fresh one is.

use super::curve::{Curve, Timing};
use super::machine::Machine;
use super::noise;
use super::records::{BurnInLine, BurnInSummary, ScalingRow, Score};
use std::ops::Range;

/// Times and rates outside this range cannot have been measured, and would break a picture's scale.
const PLAUSIBLE_AMOUNTS: Range<f64> = 1e-9..1e12;
const PLAUSIBLE_THREADS: Range<usize> = 1..1 << 20;

pub struct Benchmark {
    /// The file that it was read from, if any.
    pub file: Option<String>,
    pub machine: Machine,
    /// What was timed. This leaves out the kernel, which belongs to the machine.
    pub workload: String,
    pub kernel: Option<String>,
    /// For a score or a burn-in, the seconds are those between two finished counts.
    pub curve: Curve,
    pub kind: BenchmarkKind,
    pub ending: BenchmarkEnding,
    /// The reasons why it is too noisy to quote. A steady run has none.
    pub noise: Vec<String>,
}

/// What only one kind of benchmark has. Rates are in counts a minute.
pub enum BenchmarkKind {
    Scaling,
    Score {
        vector: Figures,
        classic: Option<Figures>,
        threads: usize,
    },
    /// There is at least one line.
    BurnIn {
        lines: Vec<BurnInLine>,
    },
}

/// What a score found for one workload.
pub struct Figures {
    pub workload: String,
    /// `single` and `multi`, as far as they were measured.
    pub rates: [Option<f64>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BenchmarkEnding {
    Complete,
    Interrupted,
    WrongResult,
}

/// The name of a record's field that is empty, or holds what no benchmark can have measured.
#[derive(Debug)]
pub struct Unusable(pub &'static str);

impl Benchmark {
    /// A scaling benchmark with just this row. [`Self::extend`] adds the others.
    pub fn of_scaling(row: &ScalingRow) -> Result<Self, Unusable> {
        let median = amount("median_seconds", row.median_seconds)?;
        let timing = Timing {
            threads: threads(row.threads)?,
            median,
            fastest: amount("min_seconds", row.min_seconds.unwrap_or(median))?,
            slowest: amount("max_seconds", row.max_seconds.unwrap_or(median))?,
        };
        Ok(Benchmark {
            file: None,
            machine: row.machine.clone(),
            workload: format!("n = {}, {} engine", row.n, row.engine),
            kernel: row.kernel.clone(),
            noise: noise::in_timing(&timing).into_iter().collect(),
            curve: Curve { timings: vec![timing] },
            kind: BenchmarkKind::Scaling,
            ending: BenchmarkEnding::Complete,
        })
    }

    pub fn of_score(score: &Score) -> Result<Self, Unusable> {
        let threads = threads(score.threads)?;
        let single = amount("single", score.single)?;
        let multi = score.multi.map(|multi| amount("multi", multi)).transpose()?;
        let mut timings = vec![Timing::at_rate(1, single)];
        timings.extend(multi.filter(|_| threads > 1).map(|rate| Timing::at_rate(threads, rate)));
        let vector = Figures { workload: score.workload.clone(), rates: [Some(single), multi] };
        let rate = |field, rate: Option<f64>| rate.map(|rate| amount(field, rate)).transpose();
        let rates = [
            rate("classic_single", score.classic.classic_single)?,
            rate("classic_multi", score.classic.classic_multi)?,
        ];
        let classic =
            score.classic.classic_workload.clone().map(|workload| Figures { workload, rates });
        Ok(Benchmark {
            file: None,
            machine: score.machine.clone(),
            workload: format!("score {}", score.workload),
            kernel: score.kernel.clone(),
            curve: Curve { timings },
            kind: BenchmarkKind::Score { vector, classic, threads },
            ending: if score.complete {
                BenchmarkEnding::Complete
            } else {
                BenchmarkEnding::Interrupted
            },
            noise: noise::in_score(score),
        })
    }

    pub fn of_burn_in(summary: &BurnInSummary, lines: &[BurnInLine]) -> Result<Self, Unusable> {
        let rate = amount("counts_per_minute", summary.counts_per_minute)?;
        let mut lines = lines.to_vec();
        if lines.is_empty() {
            // It ended before its first line, so its mean is all that there is to draw.
            let (seconds, runs) = (summary.seconds, summary.runs);
            lines.push(BurnInLine { seconds, runs, counts_per_minute: rate });
        }
        for line in &lines {
            amount("seconds", line.seconds)?;
            amount("counts_per_minute", line.counts_per_minute)?;
        }
        Ok(Benchmark {
            file: None,
            machine: summary.machine.clone(),
            workload: format!("burn-in of n = {}, {} engine", summary.n, summary.engine),
            kernel: summary.kernel.clone(),
            curve: Curve { timings: vec![Timing::at_rate(threads(summary.threads)?, rate)] },
            kind: BenchmarkKind::BurnIn { lines },
            ending: match (summary.failures, summary.complete) {
                (0, true) => BenchmarkEnding::Complete,
                (0, false) => BenchmarkEnding::Interrupted,
                _ => BenchmarkEnding::WrongResult,
            },
            noise: noise::in_cpu_share(summary.cpu_share, summary.threads).into_iter().collect(),
        })
    }

    /// Whether `next` is the next row of this same scaling benchmark.
    pub fn is_continued_by(&self, next: &Benchmark) -> bool {
        matches!((&self.kind, &next.kind), (BenchmarkKind::Scaling, BenchmarkKind::Scaling))
            && self.machine == next.machine
            && self.workload == next.workload
            && self.kernel == next.kernel
            && self.curve.most_threads() < next.curve.fewest_threads()
    }

    /// Adds the rows of a benchmark that [continues](Self::is_continued_by) this one.
    pub fn extend(&mut self, next: Benchmark) {
        self.curve.timings.extend(next.curve.timings);
        self.noise.extend(next.noise);
    }

    /// Such as `queens 0.3.0, n = 20, parity engine, avx2 kernel`.
    pub fn description(&self) -> String {
        let kernel = self.kernel.as_ref().map(|kernel| format!(", {kernel} kernel"));
        let (version, workload) = (&self.machine.version, &self.workload);
        format!("queens {version}, {workload}{}", kernel.unwrap_or_default())
    }

    /// The figures of the vector workload and of the classic one, as far as it has them.
    pub fn scores(&self) -> [Option<&Figures>; 2] {
        match &self.kind {
            BenchmarkKind::Score { vector, classic, .. } => [Some(vector), classic.as_ref()],
            _ => [None, None],
        }
    }
}

/// What cannot be compared among these, if anything.
pub fn workload_warning(benchmarks: &[Benchmark]) -> Option<&'static str> {
    let classic = |benchmark: &Benchmark| benchmark.scores()[1].map(|it| it.workload.clone());
    let first = benchmarks.first()?;
    let share_classic =
        benchmarks.iter().all(|it| classic(it).is_some() && classic(it) == classic(first));
    match (benchmarks.iter().all(|it| it.workload == first.workload), share_classic) {
        (true, _) => None,
        (false, true) => {
            Some("the vector workloads differ, so only the classic figures can be compared")
        }
        (false, false) => Some("the workloads differ, so the speeds cannot be compared"),
    }
}

fn amount(field: &'static str, value: impl Into<Option<f64>>) -> Result<f64, Unusable> {
    value.into().filter(|value| PLAUSIBLE_AMOUNTS.contains(value)).ok_or(Unusable(field))
}

fn threads(count: usize) -> Result<usize, Unusable> {
    if PLAUSIBLE_THREADS.contains(&count) { Ok(count) } else { Err(Unusable("threads")) }
}
