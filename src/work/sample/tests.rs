//! Estimates of made-up jobs, whose units only say what they would cost. No test here reads a clock
//! for its expected value.

use super::*;
use crate::work::draws::{MOST_SAMPLED, scramble};

/// A job whose nominal times are wrong in scale, in trend, and from unit to unit.
struct MadeUp {
    units: u64,
    seed: u64,
    /// How long a worker sleeps in each projection, as if it had no core.
    wait: Duration,
}

impl MadeUp {
    /// From 0 to 1, and the same each time for a unit and a purpose.
    fn noise(&self, unit: u64, purpose: u64) -> f64 {
        scramble(scramble(2 * self.seed + purpose) ^ unit) as f64 / u64::MAX as f64
    }

    fn true_seconds(&self, unit: u64) -> f64 {
        let trend = 1.0 + 4.0 * unit as f64 / self.units as f64;
        self.nominal_seconds(unit) * trend * (2.0 * self.noise(unit, 1)).exp()
    }
}

impl Job for MadeUp {
    fn units(&self) -> u64 {
        self.units
    }

    fn nominal_seconds(&self, unit: u64) -> f64 {
        (5.0 * self.noise(unit, 0)).exp()
    }

    fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
        Box::new(self)
    }
}

impl Worker for &MadeUp {
    fn run(&mut self, _unit: u64, _stop: &Stop) -> Result<u128, Halt> {
        panic!("an estimate only projects units")
    }

    fn project(&mut self, unit: u64, _: &Budget, _stop: &Stop) -> Result<Expense, Halt> {
        std::thread::sleep(self.wait);
        Ok(Expense { seconds: self.true_seconds(unit), bus_bytes: 0.0 })
    }
}

/// The estimate over the truth, and the estimate's margin.
fn ratio_and_margin(job: &MadeUp, samples: usize) -> (f64, f64) {
    let budget = Budget::new(1, None, 0).unwrap();
    let estimate = estimate(job, &budget, samples, Duration::MAX).unwrap();
    let truth: f64 = (0..job.units).map(|unit| job.true_seconds(unit)).sum();
    (estimate.core_time().as_secs_f64() / truth, estimate.margin())
}

#[test]
fn estimates_are_right_on_average_and_mostly_within_their_margins() {
    // In the larger jobs, each candidate stands for several units.
    for (units, jobs, tolerance) in [(2000, 100, 0.03), (3 * MOST_SAMPLED + 1, 10, 0.08)] {
        let results: Vec<(f64, f64)> = (0..jobs)
            .map(|seed| ratio_and_margin(&MadeUp { units, seed, wait: Duration::ZERO }, 64))
            .collect();
        let mean = results.iter().map(|(ratio, _)| ratio).sum::<f64>() / jobs as f64;
        assert!((mean - 1.0).abs() < tolerance, "estimates are {mean} times the truth");
        let is_covered = |(ratio, margin): &&(f64, f64)| (ratio - 1.0).abs() <= margin * ratio;
        assert!(10 * results.iter().filter(is_covered).count() >= 9 * results.len());
    }
}

#[test]
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn time_without_a_core_is_not_charged() {
    let job = MadeUp { units: 1, seed: 0, wait: Duration::from_millis(50) };
    assert!(ratio_and_margin(&job, 2).0 < 0.5);
}
