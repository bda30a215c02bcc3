//! Projections against the whole units that they stand for. Both are measured in counted work, so
//! these tests give the same numbers however busy the machine is.

use super::super::projection::Projection;
use super::super::units::SweepUnits;
use super::*;
use crate::engine::split::class::Ranking;
use crate::engine::sweep::loops::tests::counting_toolkit;

/// Projects a unit many times, from different draws. Returns each projection over the work of the
/// whole unit, and what it took to sum that.
fn ratios(n: usize, unit: u64, room: Room, share: f64, times: u64) -> (Vec<f64>, Activity) {
    let cells = Cells::new(SweepUnits::new(n, Ranking::Ascending).unit(unit));
    let (toolkit, work) = counting_toolkit();
    let (mut counter, stop) = (UnitCounter::new(toolkit, room).unwrap(), &Stop::default());
    let clock = &|| work.get() as f64;
    counter.count(&cells, Rng::with_seed(0), stop).unwrap();
    let (truth, activity) = (clock(), counter.activity());
    let ratio = |seed: u64| {
        let random = Rng::with_seed(seed);
        let projection = Projection { counter: &mut counter, share, clock, random, stop };
        projection.of_unit(&cells).unwrap().seconds / truth
    };
    ((0..times).map(ratio).collect(), activity)
}

/// The mean must be 1 within three standard errors, and those must be small enough to tell.
fn assert_unbiased(ratios: &[f64]) {
    let count = ratios.len() as f64;
    let mean = ratios.iter().sum::<f64>() / count;
    let variance = ratios.iter().map(|ratio| (ratio - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let tolerance = 3.0 * (variance / count).sqrt();
    assert!(tolerance < 0.08 && (mean - 1.0).abs() < tolerance, "{mean} ± {tolerance}");
}

#[test]
fn projections_of_a_unit_in_one_block_are_unbiased() {
    let (ratios, activity) = ratios(20, 100, Room::new(20, MEMORY, 3), 0.3, 100);
    assert!(activity.pools > 0);
    assert_unbiased(&ratios);
}

#[test]
fn projections_of_a_unit_in_many_batches_and_blocks_are_unbiased() {
    let room = Room { table_cells: 200_000, ..Room::new(21, MEMORY, 3) };
    let (ratios, activity) = ratios(21, 900, room, 0.01, 400);
    assert!(activity.units_in_batches > 0 && activity.batches_in_blocks > 1);
    assert_unbiased(&ratios);
}
