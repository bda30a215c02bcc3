//! The subtotals of each pass, added up.

use crate::plan::{Pass, Plan, Unit};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Default)]
pub(crate) struct Sums {
    passes: [Account; Pass::ALL.len()],
    /// The time that the finished units took, and that they were expected to take.
    pub core_time: Duration,
    pub nominal_seconds: f64,
    pub overflowed: bool,
}

#[derive(Default)]
struct Account {
    units: u64,
    /// For each class, the sum of each of the units' subtotals.
    classes: BTreeMap<Option<usize>, Vec<u128>>,
    sums: Vec<u128>,
}

impl Sums {
    /// Adds a unit that has not been added before.
    pub(crate) fn add(&mut self, plan: &Plan, unit: Unit, subtotals: &[u128], time: Duration) {
        let (job, account) = (plan.job(unit.pass), &mut self.passes[unit.pass as usize]);
        for sums in [account.classes.entry(job.class(unit.index)).or_default(), &mut account.sums] {
            sums.resize(subtotals.len(), 0);
            for (sum, &subtotal) in sums.iter_mut().zip(subtotals) {
                self.overflowed |= sum.checked_add(subtotal).is_none();
                *sum = sum.saturating_add(subtotal);
            }
        }
        account.units += 1;
        self.core_time = self.core_time.saturating_add(time);
        self.nominal_seconds += job.nominal_seconds(unit.index);
    }

    pub(crate) fn units_done(&self, pass: Pass) -> u64 {
        self.passes[pass as usize].units
    }

    /// The sums of a pass so far, yet to be divided by its denominator.
    pub(crate) fn of(&self, pass: Pass, width: usize) -> Vec<u128> {
        let mut sums = self.passes[pass as usize].sums.clone();
        sums.resize(width, 0);
        sums
    }

    /// The classes to which the count and the recount give different sums, in order.
    pub(crate) fn classes_that_differ(&self) -> Vec<Option<usize>> {
        let [first, second] = [Pass::Count, Pass::Recount].map(|pass| &self.passes[pass as usize]);
        let mut classes: Vec<_> =
            first.classes.keys().chain(second.classes.keys()).copied().collect();
        classes.sort_unstable();
        classes.dedup();
        // A plan may have no units in a class that holds no solution.
        classes.retain(|class| {
            let [first, second] = [first, second].map(|account| {
                account.classes.get(class).filter(|sums| sums.iter().any(|&sum| sum != 0))
            });
            first != second
        });
        classes
    }
}
