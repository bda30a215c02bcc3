//! Times against threads, whether just measured or read from a file.

/// The runs at one thread count.
pub struct Timing {
    pub threads: usize,
    pub median: f64,
    pub fastest: f64,
    pub slowest: f64,
}

impl Timing {
    pub fn new(threads: usize, seconds: &[f64]) -> Option<Self> {
        let (fastest, slowest) =
            (seconds.iter().copied().reduce(f64::min)?, seconds.iter().copied().reduce(f64::max)?);
        Some(Timing { threads, median: median(seconds)?, fastest, slowest })
    }

    pub fn spread(&self) -> f64 {
        (self.slowest - self.fastest) / self.median
    }
}

pub struct Curve {
    /// Two lines that say where it was timed, and what.
    pub heading: [String; 2],
    /// At least one, in ascending order of threads. Speed-ups are over the first.
    pub timings: Vec<Timing>,
}

impl Curve {
    pub fn speedup(&self, seconds: f64) -> f64 {
        self.timings[0].median / seconds
    }

    pub fn fewest_threads(&self) -> usize {
        self.timings[0].threads
    }
}

pub fn median(values: &[f64]) -> Option<f64> {
    let (mut values, last) = (values.to_vec(), values.len().checked_sub(1)?);
    values.sort_by(f64::total_cmp);
    Some(values[last / 2].midpoint(values[last.div_ceil(2)]))
}

#[test]
fn the_median_of_an_even_number_of_runs_lies_between_the_middle_two() {
    let timing = Timing::new(1, &[4.0, 1.0, 3.0, 9.0]).unwrap();
    assert_eq!((timing.median, timing.fastest, timing.slowest), (3.5, 1.0, 9.0));
    assert_eq!((median(&[2.0, 7.0, 1.0]), median(&[])), (Some(2.0), None));
}
