//! From the runs' estimates to a mean and an honest margin.

use super::reason::NoApproximation;

/// With fewer runs, two standard errors cover the truth less than 94.7 times in 100 at best.
const FEWEST_RUNS: u64 = 40;
/// Cochran's rule: a mean is about normal once it has this many terms for each unit of their
/// squared skewness. One run that outweighs all others fails it, however many there are.
const RUNS_FOR_SKEWNESS: f64 = 25.0;
/// By chance, two means are further apart than this about once in ten thousand times.
const MOST_STANDARD_ERRORS: f64 = 4.0;
/// No margin is less than this. It covers rounding, where nothing was left to chance.
pub(super) const LEAST_MARGIN: f64 = 1e-6;

/// A value and its margin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval {
    /// The natural logarithm of the value.
    pub log: f64,
    /// Two standard errors, as a fraction of the value.
    pub margin: f64,
}

/// The first three moments of some estimates, which may be far too large for a float.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    runs: u64,
    /// The logarithm of the first estimate that was not 0. All are measured in units of that one.
    log_unit: Option<f64>,
    /// The sums of d, d² and d³, where d is an estimate minus 1.
    sums: [f64; 3],
}

impl Moments {
    /// Adds an estimate by its logarithm.
    pub(super) fn add(&mut self, log: f64) {
        let deviation = match log.is_finite() {
            true => (log - *self.log_unit.get_or_insert(log)).exp_m1(),
            false => -1.0,
        };
        self.runs += 1;
        for (power, sum) in (1..).zip(&mut self.sums) {
            *sum += deviation.powi(power);
        }
    }

    pub(super) fn runs(&self) -> u64 {
        self.runs
    }

    /// Whether any run reached a solution.
    pub(super) fn has_survivor(&self) -> bool {
        self.log_unit.is_some()
    }

    /// The logarithm of the mean.
    pub(super) fn log_mean(&self) -> f64 {
        self.log_unit.map_or(f64::NEG_INFINITY, |unit| unit + self.averages()[0].ln_1p())
    }

    fn averages(&self) -> [f64; 3] {
        self.sums.map(|sum| sum / self.runs as f64)
    }

    /// The variance of one estimate over the square of the mean, or infinity if it is unknown.
    pub(super) fn relative_variance(&self) -> f64 {
        if self.runs < 2 || !self.has_survivor() {
            return f64::INFINITY;
        }
        let ([mean, square, _], runs) = (self.averages(), self.runs as f64);
        (square - mean * mean).max(0.0) * runs / (runs - 1.0) / (1.0 + mean).powi(2)
    }

    fn skewness(&self) -> f64 {
        let [mean, square, cube] = self.averages();
        (cube - 3.0 * mean * square + 2.0 * mean.powi(3)) / (square - mean * mean).powf(1.5)
    }

    /// The mean and its margin, if the runs support one.
    pub(super) fn interval(&self) -> Result<Interval, NoApproximation> {
        let (runs, variance) = (self.runs as f64, self.relative_variance());
        if self.runs < FEWEST_RUNS {
            return Err(NoApproximation::TooFewRuns);
        } else if !self.has_survivor() {
            return Err(NoApproximation::NoneReached);
        }
        let margin = if variance.sqrt() < LEAST_MARGIN {
            // All runs agree. Something that happens once in a third of so many may still be unseen.
            3.0 / runs
        } else if runs >= RUNS_FOR_SKEWNESS * self.skewness().powi(2) {
            2.0 * (variance / runs).sqrt()
        } else {
            return Err(NoApproximation::HeavyTail);
        };
        Ok(Interval { log: self.log_mean(), margin: margin.max(LEAST_MARGIN) })
    }
}

/// The logarithm of the mean of two numbers, from theirs.
pub(super) fn log_of_mean([first, second]: [f64; 2]) -> f64 {
    let (high, low) = (first.max(second), first.min(second));
    if high == low { high } else { high + ((1.0 + (low - high).exp()) / 2.0).ln() }
}

/// Holds the estimates by rows against those by columns.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Comparison([Moments; 2]);

impl Comparison {
    /// Adds the two estimates of a run by their logarithms.
    pub(super) fn add(&mut self, logs: [f64; 2]) {
        self.0.iter_mut().zip(logs).for_each(|(moments, log)| moments.add(log));
    }

    /// Whether the two means are further apart than chance allows.
    pub(super) fn disagrees(&self) -> bool {
        let unit = log_of_mean(self.0.map(|moments| moments.log_mean()));
        let [(first, first_error), (second, second_error)] = self.0.map(|moments| {
            if !moments.has_survivor() {
                return (0.0, 0.0);
            }
            let mean = (moments.log_mean() - unit).exp();
            (mean, mean * (moments.relative_variance() / moments.runs as f64).sqrt())
        });
        let standard_error = first_error.hypot(second_error).max(LEAST_MARGIN);
        (first - second).abs() > MOST_STANDARD_ERRORS * standard_error
    }
}

/// Reaches a wanted margin without bias.
///
/// To stop as soon as the margin looks small enough would favour samples that lack the rare high
/// runs, and so come out low. So the runs are dealt to two halves in turn, and each half decides
/// how many runs of the *other* are used. A half's mean is then over a number of runs that is
/// independent of them, and is unbiased. The result is the average of the two.
#[derive(Debug)]
pub(super) struct StoppingRule {
    /// The margin that each half must reach. The average of two halves has 1/√2 of theirs.
    half_margin: f64,
    halves: [Moments; 2],
    /// For each half, the logarithm of its mean and the other's margin, once the other has decided.
    decided: [Option<Interval>; 2],
}

impl StoppingRule {
    pub(super) fn new(margin: f64) -> Self {
        let half_margin = margin * std::f64::consts::SQRT_2;
        StoppingRule { half_margin, halves: Default::default(), decided: [None; 2] }
    }

    /// Adds an estimate by its logarithm, and returns the result if that was the last one needed.
    pub(super) fn add(&mut self, log: f64) -> Option<Interval> {
        if self.halves[0].runs == self.halves[1].runs {
            self.halves[0].add(log);
            return None;
        }
        self.halves[1].add(log);
        for (half, other) in [(0, 1), (1, 0)] {
            if let (None, Ok(Interval { margin, .. })) =
                (self.decided[half], self.halves[other].interval())
                && margin < self.half_margin
            {
                self.decided[half] = Some(Interval { log: self.halves[half].log_mean(), margin });
            }
        }
        let (first, second) = (self.decided[0]?, self.decided[1]?);
        Some(Interval {
            log: log_of_mean([first.log, second.log]),
            margin: (first.margin.hypot(second.margin) / 2.0).max(LEAST_MARGIN),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moments(values: impl IntoIterator<Item = f64>) -> Moments {
        let mut moments = Moments::default();
        values.into_iter().for_each(|value| moments.add(value.ln() + 5000.0));
        moments
    }

    #[test]
    fn the_margin_is_two_standard_errors_even_of_huge_numbers() {
        let interval = moments([0.0, 4.0].repeat(50)).interval().unwrap();
        assert!((interval.log - 5000.0 - 2f64.ln()).abs() < 1e-9);
        assert!((interval.margin - 2.0 / 99f64.sqrt()).abs() < 1e-9);
    }

    #[test]
    fn two_means_disagree_when_chance_cannot_explain_their_distance() {
        // Each series has a standard error of 0.1 times its factor.
        let disagree = |factor: f64| {
            let mut comparison = Comparison::default();
            for value in [0.0, 2.0].repeat(50) {
                comparison.add([value, value * factor].map(|value: f64| value.ln() + 5000.0));
            }
            comparison.disagrees()
        };
        assert_eq!([1.0, 0.7, 1.5].map(disagree), [false; 3]);
        assert_eq!([0.0, 1e-7, 0.4, 2.5].map(disagree), [true; 4]);
    }

    #[test]
    fn runs_that_support_no_margin_get_none() {
        assert_eq!(moments([1.0, 2.0].repeat(19)).interval(), Err(NoApproximation::TooFewRuns));
        assert_eq!(moments([0.0; 500]).interval(), Err(NoApproximation::NoneReached));
        let one_giant = [1.0, 2.0].repeat(5000).into_iter().chain([1e4]);
        assert_eq!(moments(one_giant).interval(), Err(NoApproximation::HeavyTail));
        assert_eq!(moments([7.0; 100]).interval().unwrap().margin, 0.03);
    }

    #[test]
    fn stopping_at_a_margin_biases_neither_the_mean_nor_the_margin() {
        // Exponential estimates, whose mean is 1.
        let mut rng = fastrand::Rng::with_seed(1);
        let (trials, mut sum, mut covered) = (6000, 0.0, 0);
        for _ in 0..trials {
            let mut rule = StoppingRule::new(0.15);
            let estimates = std::iter::repeat_with(|| -(1.0 - rng.f64()).ln());
            let interval = estimates.map(f64::ln).find_map(|log| rule.add(log)).unwrap();
            assert!(interval.margin <= 0.15);
            sum += interval.log.exp();
            covered += usize::from((-interval.log).exp_m1().abs() <= interval.margin);
        }
        assert!((sum / trials as f64 - 1.0).abs() < 0.003, "{sum}");
        assert!((93..=96).contains(&(100 * covered / trials)), "{covered}");
    }
}
