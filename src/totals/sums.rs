//! The subtotals of each pass, added up as they come.

use crate::plan::{Pass, Plan, Unit};
use crate::work::Calibration;
use std::collections::BTreeMap;
use std::time::Duration;

/// Calibrating by a unit costs more than reading its record, so in a long pass only some are used.
const ALL_CALIBRATE_UP_TO: u64 = 1 << 16;
const THEN_ONE_IN: u64 = 17;

/// What the finished units of a run add up to.
#[derive(Default)]
pub(crate) struct Sums {
    passes: [PassSums; Pass::ALL.len()],
    /// The time that the finished units took.
    pub core_time: Duration,
    /// What those times say about the times of the other units.
    pub calibration: Calibration,
    /// Whether a sum went past 128 bits, which only false records can bring about.
    pub(super) overflowed: bool,
}

/// A unit has one subtotal, or one for each column or square. Each of those has a sum of its own.
#[derive(Default)]
struct PassSums {
    units: u64,
    sums: Vec<u128>,
    /// The sums for each class. An engine without classes has all its units under `None`.
    by_class: BTreeMap<Option<usize>, Vec<u128>>,
}

impl Sums {
    /// Adds a unit that has not been added before.
    pub(crate) fn add(&mut self, plan: &Plan, unit: Unit, subtotals: &[u128], time: Duration) {
        let (job, pass) = (plan.job(unit.pass), &mut self.passes[unit.pass as usize]);
        for sums in [pass.by_class.entry(job.class(unit.index)).or_default(), &mut pass.sums] {
            sums.resize(subtotals.len(), 0);
            for (sum, &subtotal) in sums.iter_mut().zip(subtotals) {
                self.overflowed |= sum.checked_add(subtotal).is_none();
                *sum = sum.saturating_add(subtotal);
            }
        }
        pass.units += 1;
        self.core_time = self.core_time.saturating_add(time);
        if pass.units <= ALL_CALIBRATE_UP_TO || pass.units.is_multiple_of(THEN_ONE_IN) {
            self.calibration.record(unit.pass as usize, job, unit.index, time);
        }
    }

    pub(crate) fn units_done(&self, pass: Pass) -> u64 {
        self.passes[pass as usize].units
    }

    /// The `width` sums of a pass so far, yet to be divided by its denominator.
    pub(super) fn of(&self, pass: Pass, width: usize) -> Vec<u128> {
        let mut sums = self.passes[pass as usize].sums.clone();
        sums.resize(width, 0);
        sums
    }

    /// The classes to which the count and the recount give different sums, in order.
    pub(super) fn classes_that_differ(&self) -> Vec<Option<usize>> {
        let [first, second] = [Pass::Count, Pass::Recount].map(|pass| &self.passes[pass as usize]);
        let mut classes: Vec<_> =
            first.by_class.keys().chain(second.by_class.keys()).copied().collect();
        classes.sort_unstable();
        classes.dedup();
        // A pass may have no units in a class that holds no solution, which is the same as zeros.
        classes.retain(|class| {
            let [first, second] = [first, second].map(|pass| {
                pass.by_class.get(class).filter(|sums| sums.iter().any(|&sum| sum != 0))
            });
            first != second
        });
        classes
    }
}
