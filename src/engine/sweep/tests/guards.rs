//! The spot check.

use super::super::batch::Batch;
use super::super::block::Block;
use super::super::spot_check::SpotCheck;
use super::super::table::Table;
use super::super::units::SweepUnits;
use super::*;
use crate::engine::split::class::Ranking;
use crate::engine::sweep::loops::tests::faulty_toolkit;
use crate::error::Error;

fn is_failed_check<T>(outcome: Result<T, Halt>) -> bool {
    matches!(outcome, Err(Halt::Failed(Error::CheckFailed(text))) if text.contains("spot check"))
}

#[test]
fn a_faulty_kernel_fails_each_unit() {
    let units = SweepUnits::new(15, Ranking::Ascending);
    let units = (0..units.len()).map(|unit| units.unit(unit));
    for unit in units.filter(|unit| unit.class.light_queens == 7) {
        let cells = Cells::new(unit);
        // Several batches and blocks, of which only one is checked.
        let room = Room {
            queue_bytes: 1 << 20,
            table_bytes: 4000,
            table_cells: 2000,
            rows: 8,
            ..Room::new(15, MEMORY, 3)
        };
        assert!(is_failed_check(subtotal_by(faulty_toolkit(), &cells, room)));
    }
}

#[test]
fn the_spot_check_sees_a_wrong_count_of_either_colour_and_moves_with_the_pick() {
    let (units, stop) = (SweepUnits::new(16, Ranking::Ascending), Stop::default());
    let first_balanced = (0..units.len()).find(|&unit| units.unit(unit).class.light_queens == 8);
    let (cells, room) = (Cells::new(units.unit(first_balanced.unwrap())), Room::new(16, MEMORY, 3));
    let batch = Batch::new(&cells, &cells.rows, room);
    let block = Block::new(&batch, &batch.blocks[0]);
    let UnitCounter { seeds: mut counter, mut table, .. } =
        UnitCounter::new(toolkit(Kernel::Portable), room).unwrap();
    block.shape(&mut table).unwrap();
    for (slab, seeds) in batch.slabs.chunks(1).enumerate() {
        block.store(&mut counter, seeds, &mut table, slab, &stop).unwrap();
    }
    let mut check = |table: &Table, pick: u64, factor: u32| {
        let mut check = SpotCheck::new(&block, &mut Rng::with_seed(pick));
        for seeds in block.seeds.chunks(8) {
            let watch = |seed, counts: &[u32]| {
                check.watch(seed, &counts.iter().map(|count| count * factor).collect::<Vec<_>>())
            };
            block.multiply(&mut counter, seeds, table, &stop, watch).unwrap();
        }
        check.finish(table, &stop)
    };
    assert!(check(&table, 0, 1).is_ok());
    assert!(is_failed_check(check(&table, 0, 2)));

    // With half of the slabs wrong, some picks must meet one and some must not.
    let lines: usize = block.seeds.iter().map(|seed| seed.columns.both().count()).sum();
    let rows: Vec<u16> = (0..batch.rows.len() as u16).collect();
    for slab in (0..batch.slabs.len()).step_by(2) {
        table.add(slab, &rows, &vec![1; lines * rows.len()]);
    }
    let failures = (0..16).filter(|&pick| is_failed_check(check(&table, pick, 1))).count();
    assert!((1..16).contains(&failures));
}
