//! The work that a run's checkpoints do not hold: which shards it falls to, and what it will cost.
//!
//! Only units matter here, never the shards that recorded them. A count by square of a large board
//! has billions of units, so nothing here may look at every one that is missing.

use crate::journal::{Ledger, Marks};
use crate::plan::{Numbering, Pass, Plan};
use crate::work::{Shard, one_of_each_block};
use std::time::Duration;

/// The numbers of those siblings of `shard` that have a unit without a record, in order.
pub(super) fn unfinished_shards(shard: Shard, numbering: &Numbering, recorded: &Marks) -> Vec<u32> {
    // Every unit that this passes over has a record, so it is no slower than reading them was.
    let is_finished = |shard: &Shard| {
        let numbers = (0..shard.len(numbering.len())).map(|round| shard.unit(round));
        let mut units = numbers.filter_map(|number| numbering.unit(number));
        units.all(|unit| recorded.contains(unit))
    };
    shard.siblings().filter(|shard| !is_finished(shard)).map(Shard::index).collect()
}

/// The time that the missing units are expected to take, judging by the recorded ones. `None` until
/// a unit is recorded.
pub(super) fn core_time_left(plan: &Plan, ledger: &Ledger) -> Option<Duration> {
    let calibration = &ledger.sums.calibration;
    let seconds_left = |pass: Pass| {
        let job = plan.job(pass);
        let missing = job.units() - ledger.sums.units_done(pass);
        let gaps = ledger.recorded.gaps(pass, job.units());
        let block_seconds =
            |(unit, len)| calibration.seconds(pass as usize, job, unit) * len as f64;
        one_of_each_block(gaps.flatten(), missing).map(block_seconds).sum::<f64>()
    };
    match ledger.passes.iter().map(seconds_left).sum() {
        0.0 => Some(Duration::ZERO),
        left => Duration::try_from_secs_f64(left).ok().filter(|_| calibration.is_measured()),
    }
}
