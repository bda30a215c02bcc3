//! Counts that are too large for a cell: they stay exact, and within the thread's memory.

use super::super::batch::batches;
use super::super::memory::least_memory;
use super::super::table::{BYTES_FOR_A_LARGE_COUNT, Table, WeightedSlot};
use super::super::units::SweepUnits;
use super::*;
use crate::engine::split::class::Ranking;

fn empty_table(allowance: usize, [slabs, lines, rows]: [usize; 3]) -> Table {
    let mut table = Table::new(allowance).unwrap();
    table.reshape(slabs, lines, rows).unwrap();
    (0..slabs).for_each(|slab| table.clear(slab));
    table
}

#[test]
fn counts_beyond_sixteen_bits_stay_exact() {
    let mut table = empty_table(1000, [2, 2, 2]);
    for _ in 0..12 {
        table.add(1, &[0, 1, 1], &[5461, 0, 0, 1, (1 << 27) - 1, 1]);
    }
    // The first cell reaches the very number that marks a large count.
    table.add(1, &[0], &[3, 0]);
    let counts = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(line, row)| table.count(1, line, row));
    assert_eq!(counts, [65_535, 0, 12, 12 << 27]);
    assert!(!table.has_overflowed());

    let slots = [WeightedSlot { row: 1, weight: 48 }, WeightedSlot { row: 0, weight: 3 }];
    assert_eq!(table.multiply(1, 1, &slots, &[1 << 26, 7]), ((48 * 12) << 53) + 3 * 7 * 12);
    table.clear(1);
    assert_eq!(table.count(1, 1, 1), 0);
}

#[test]
fn the_table_stays_within_its_memory_however_many_counts_are_large() {
    let mut random = Rng::with_seed(0);
    for _ in 0..50 {
        let shape @ [slabs, lines, rows] = [random.usize(1..20), random.usize(20..60), 10];
        let cells = slabs * lines * rows;
        let fitting = random.usize(cells / 4..2 * cells);
        let allowance = cells * size_of::<u16>() + fitting * BYTES_FOR_A_LARGE_COUNT;
        let mut table = empty_table(allowance, shape);
        for slab in 0..slabs {
            table.add(slab, &Vec::from_iter(0..rows as u16), &vec![100_000; lines * rows]);
        }
        assert_eq!(table.has_overflowed(), fitting < cells);
        assert!(table.bytes() <= allowance, "{} of {allowance} bytes", table.bytes());
        assert_eq!(table.count(0, 0, 0), 100_000);
    }
}

/// A block that overflows is halved, so the halving must end before it gets down to no seeds.
#[test]
fn one_seed_fits_the_table_even_if_all_its_counts_are_large() {
    for n in [20, 27, 30, 31, 32] {
        let units = SweepUnits::new(n, Ranking::Ascending);
        for unit in Rng::with_seed(0).choose_multiple(0..units.len(), 20) {
            let cells = Cells::new(units.unit(unit));
            for memory in [least_memory(n), 2 * least_memory(n), MEMORY] {
                let room = Room::new(n, memory, 3);
                let rows = batches(&cells, room).iter().map(Vec::len).max().unwrap_or(0);
                let lines = cells.crowded.iter().map(|seed| seed.both().count()).max().unwrap();
                let counts = cells.sparse.len() * lines * rows;
                assert!(counts * (size_of::<u16>() + BYTES_FOR_A_LARGE_COUNT) <= room.table_bytes);
            }
        }
    }
}
