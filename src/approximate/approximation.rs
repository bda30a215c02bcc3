//! The result of an [`Approximator`](super::Approximator).

use super::reason::NoApproximation;
use super::statistics::Interval;
use std::f64::consts::LN_10;
use std::fmt;
use std::time::Duration;

/// An estimate of a count with its margin, or the reason why there is none. It is not a count.
///
/// It displays as `3.38e20 ± 0.4%`, with no more digits than the margin supports, or as that reason.
#[derive(Clone, Debug)]
pub struct Approximation {
    pub(super) n: usize,
    pub(super) interval: Result<Interval, NoApproximation>,
    pub(super) seed: u64,
    pub(super) runs: u64,
    pub(super) threads: usize,
    pub(super) elapsed: Duration,
    pub(super) fraction: f64,
}

impl Approximation {
    /// The size of the board.
    pub fn n(&self) -> usize {
        self.n
    }

    /// The estimate's logarithm to base 10. Soon after n = 200, the estimate is beyond an `f64`.
    ///
    /// # Errors
    /// If the runs do not support a margin.
    pub fn log10(&self) -> Result<f64, NoApproximation> {
        self.interval.map(|interval| interval.log / LN_10)
    }

    /// Two standard errors, as a fraction of the estimate. The count lies within the margin about
    /// 95 times in 100. It is never below one millionth.
    ///
    /// # Errors
    /// If the runs do not support one.
    pub fn margin(&self) -> Result<f64, NoApproximation> {
        self.interval.map(|interval| interval.margin)
    }

    /// How many margins a count lies above the estimate, or below if that is negative. The count is
    /// given by its logarithm to base 10.
    ///
    /// # Errors
    /// If the runs do not support a margin.
    pub fn margins_to(&self, log10_count: f64) -> Result<f64, NoApproximation> {
        self.interval.map(|Interval { log, margin }| (log10_count * LN_10 - log).exp_m1() / margin)
    }

    /// The seed that was given, or else the one that was picked.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The independent runs so far.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// The threads that were used: fewer than were asked for, if memory is short.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The time since the start.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// About how much of the work is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.fraction
    }
}

impl fmt::Display for Approximation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.interval {
            Ok(Interval { log, margin }) => {
                write!(f, "{} ± {}%", scientific(log / LN_10, margin), percentage(margin))
            }
            Err(reason) => reason.fmt(f),
        }
    }
}

/// A number in scientific notation, down to the place of its margin's first digit.
fn scientific(log10: f64, margin: f64) -> String {
    let (exponent, mantissa) = (log10.floor(), 10f64.powf(log10 - log10.floor()));
    let decimals = (-(mantissa * margin).log10().floor()).max(0.0) as usize;
    let digits = format!("{mantissa:.decimals$}");
    if digits.starts_with("10") {
        // It was rounded up to the next power of ten.
        format!("{:.decimals$}e{}", 1.0, exponent as i64 + 1)
    } else {
        format!("{digits}e{}", exponent as i64)
    }
}

/// A margin in percent, rounded up to two digits.
fn percentage(margin: f64) -> f64 {
    let percent = 100.0 * margin;
    let scale = 10f64.powi((1 - percent.log10().floor() as i32).max(0));
    // A margin such as 0.07 is a hair more in binary, and must not be rounded up for that.
    (percent * scale - 1e-9).ceil() / scale
}

#[test]
fn no_more_digits_are_shown_than_the_margin_supports() {
    for (log10, margin, expected) in [
        (3.3749e20f64.log10(), 0.004, "3.37e20 ± 0.4%"),
        (3.3749e20f64.log10(), 0.000_499, "3.375e20 ± 0.05%"),
        (2158.04, 0.0931, "1.1e2158 ± 9.4%"),
        (2158.7, 0.31, "5e2158 ± 31%"),
        (9.997e5f64.log10(), 0.07, "1.0e6 ± 7%"),
        (92f64.log10(), 1e-6, "9.200000e1 ± 0.0001%"),
        (0.0, 1e-6, "1.000000e0 ± 0.0001%"),
    ] {
        assert_eq!(format!("{} ± {}%", scientific(log10, margin), percentage(margin)), expected);
    }
}
