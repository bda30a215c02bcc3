//! A benchmark's figures, and their table.

use super::machine::Machine;
use crate::csv_table;
use crate::failure::Outcome;
use crate::human::plural;
use crate::options::TableFormat;
use crate::output::Output;
use queens::Report;
use serde_json::json;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Below this, starting threads and waiting for the last unit weigh on the result.
const SHORT_SECONDS: f64 = 0.5;
const NOISY_SPREAD: f64 = 0.1;

/// The runs at one thread count.
pub struct Timing {
    pub threads: usize,
    pub median: f64,
    pub fastest: f64,
    pub slowest: f64,
}

impl Timing {
    /// `seconds` must not be empty.
    pub fn new(threads: usize, mut seconds: Vec<f64>) -> Self {
        seconds.sort_by(f64::total_cmp);
        let last = seconds.len() - 1;
        let median = seconds[last / 2].midpoint(seconds[last.div_ceil(2)]);
        Timing { threads, median, fastest: seconds[0], slowest: seconds[last] }
    }

    fn spread(&self) -> f64 {
        (self.slowest - self.fastest) / self.median
    }
}

pub struct Results {
    pub machine: Machine,
    /// Of any one run.
    pub report: Report,
    pub runs: usize,
    /// In ascending order of threads. Speed-ups are over the first.
    pub timings: Vec<Timing>,
}

impl Results {
    pub fn speedup(&self, seconds: f64) -> f64 {
        self.timings[0].median / seconds
    }

    pub fn ideal_speedup(&self, threads: usize) -> f64 {
        threads as f64 / self.timings[0].threads as f64
    }

    /// Two lines that say what was timed, and where.
    pub fn heading(&self) -> [String; 2] {
        let (n, engine) = (self.report.n(), self.report.engine());
        let kernel =
            self.report.kernel().map(|kernel| format!(", {kernel} kernel")).unwrap_or_default();
        [
            format!(
                "{}, {}",
                self.machine.processor,
                plural(self.machine.cores as u64, "logical core")
            ),
            format!(
                "queens {VERSION}, n = {n}, {engine} engine{kernel}, median of {}",
                plural(self.runs as u64, "run")
            ),
        ]
    }

    pub fn print(&self, format: TableFormat, out: &Output) -> Outcome {
        if format == TableFormat::Plain {
            out.line(self.heading().join("\n"))?;
            out.line("\nthreads  median (s)  spread  speed-up  efficiency  solutions/s")?;
        }
        let count = self.report.total().unwrap_or_default();
        for (i, timing) in self.timings.iter().enumerate() {
            let &Timing { threads, median, .. } = timing;
            let (speedup, rate) = (self.speedup(median), count as f64 / median);
            let efficiency = speedup / self.ideal_speedup(threads);
            let fields = json!({
                "n": self.report.n(),
                "threads": threads,
                "median_seconds": median,
                "speedup": speedup,
                "efficiency": efficiency,
                "min_seconds": timing.fastest,
                "max_seconds": timing.slowest,
                "spread": timing.spread(),
                "solutions_per_second": rate,
                "runs": self.runs,
                "count": count.to_string(),
                "engine": self.report.engine().to_string(),
                "kernel": self.report.kernel().map(|kernel| kernel.to_string()),
                "processor": self.machine.processor,
                "cores": self.machine.cores,
                "version": VERSION,
            });
            match format {
                TableFormat::Plain => out.line(format!(
                    "{threads:>7}  {median:>10.3}  {:>5.1}%  {speedup:>8.2}  {:>9.0}%  {rate:>11.3e}",
                    100.0 * timing.spread(),
                    100.0 * efficiency
                )),
                TableFormat::Json => out.line(fields),
                TableFormat::Csv => csv_table::write_row(out, &fields, i == 0),
            }?;
        }
        Ok(())
    }

    pub fn warnings(&self) -> Vec<String> {
        let any = |is_so: &dyn Fn(&Timing) -> bool| self.timings.iter().any(is_so);
        let warnings = [
            (
                any(&|timing| timing.median < SHORT_SECONDS),
                format!("runs under {SHORT_SECONDS} s are too short to mean much; use a larger N"),
            ),
            (
                any(&|timing| timing.spread() > NOISY_SPREAD),
                format!(
                    "the runs are noisy, with a spread over {}%; stop other work, or use more --runs",
                    100.0 * NOISY_SPREAD
                ),
            ),
            (self.runs < 3, "fewer than 3 runs say little about the noise".into()),
            (
                any(&|timing| timing.threads > self.machine.cores),
                "there are more threads than cores".into(),
            ),
            (
                any(&|timing| {
                    timing.threads > 1 && 4 * timing.threads as u64 > self.report.units()
                }),
                format!(
                    "this size has only {}, too few to keep every thread busy; use a larger N",
                    plural(self.report.units(), "unit")
                ),
            ),
        ];
        warnings.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
    }
}

#[test]
fn the_median_of_an_even_number_of_runs_lies_between_the_middle_two() {
    let timing = Timing::new(1, vec![4.0, 1.0, 3.0, 9.0]);
    assert_eq!((timing.median, timing.fastest, timing.slowest), (3.5, 1.0, 9.0));
    assert_eq!(Timing::new(1, vec![2.0, 7.0, 1.0]).median, 2.0);
}
