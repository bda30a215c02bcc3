//! The sweep against published counts, plain backtracking and the pair kernel.

use super::super::units::{SweepUnit, SweepUnits, inner_rows};
use super::super::witness::sum_by_pairs;
use super::super::{Sweep, memory};
use super::*;
use crate::engine::split::cell::count_cell;
use crate::engine::split::class::{Class, Ranking};
use crate::engine::split::lines::EVEN;
use crate::work::Job;
use std::collections::BTreeMap;

#[test]
fn small_counts_on_every_kernel_are_the_published_ones() {
    for kernel in Kernel::available() {
        for (n, expected) in
            [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14_200, 73_712].into_iter().enumerate()
        {
            let counter = crate::Counter::new(n).engine(crate::Engine::Sweep).kernel(kernel);
            assert_eq!(counter.threads(1).run().unwrap().total(), Some(expected));
        }
    }
}

#[test]
fn each_class_has_the_known_number_of_solutions_in_both_plans() {
    let mut known: BTreeMap<usize, BTreeMap<usize, u128>> = BTreeMap::new();
    for line in include_str!("../../../../tests/data/light-queens.tsv").lines() {
        let numbers: Vec<usize> = line.split('\t').filter_map(|field| field.parse().ok()).collect();
        if let [n @ ..=17, light, solutions] = numbers[..] {
            // On an even board a class stands for its mirror image too.
            let class = if n % 2 == 0 { light.min(n - light) } else { light };
            *known.entry(n).or_default().entry(class).or_default() += 6 * solutions as u128;
        }
    }
    assert_eq!(known.len(), 14);
    for (n, expected) in known {
        for ranking in [Ranking::Ascending, Ranking::Descending] {
            let (job, mut sixths) = (Sweep::new(n, ranking, backend()), BTreeMap::new());
            let mut worker = job.worker(MEMORY);
            for unit in 0..job.units() {
                *sixths.entry(job.class(unit).unwrap()).or_default() +=
                    worker.run(unit, &Stop::default()).unwrap();
            }
            sixths.retain(|_, sixths: &mut u128| *sixths != 0);
            assert_eq!(sixths, expected, "n = {n}, {ranking:?}");
        }
    }
}

/// A few cells of a class: one `v`, and a set or so of each axis.
fn few_cells(class: &Class, random: &mut Rng) -> Cells {
    let u = random.usize(class.u.len() / 2..class.u.len());
    let v = class.odd[random.usize(..class.odd_ties(u).end)].set;
    let pattern = v & inner_rows(class.n);
    let mut cells = Cells::new(SweepUnit { class, ranking: Ranking::Ascending, u, pattern });
    cells.rows.retain(|row| row.set == v);
    // Four seeds make a pool.
    let seeds = if class.n < 26 { 4 } else { 1 };
    cells.crowded = random.choose_multiple(cells.seeds(&cells.rows), seeds);
    cells.sparse = random.choose_multiple(cells.sparse.iter().copied(), seeds);
    cells
}

#[test]
fn cells_match_a_plain_backtracker_at_every_size() {
    for n in 0..=32 {
        let (mut random, mut sixths) = (Rng::with_seed(n as u64), 0);
        // The plain backtracker needs seconds for a cell of a more crowded colour.
        let classes = Class::all(n, Ranking::Ascending);
        for class in
            classes.iter().filter(|class| class.light_queens.max(n - class.light_queens) <= 18)
        {
            let (cells, mut expected) = (few_cells(class, &mut random), 0);
            for (&seed, &sparse) in cells
                .crowded
                .iter()
                .flat_map(|seed| cells.sparse.iter().map(move |set| (seed, set)))
            {
                for target in sparse.both() {
                    let columns = if cells.crowded_parity == EVEN {
                        [seed.set, target]
                    } else {
                        [target, seed.set]
                    };
                    let [light, dark] =
                        count_cell(n, [cells.u, cells.rows[0].set], columns, &Stop::default());
                    expected += u128::from(light * dark)
                        * u128::from(cells.weight(cells.rows[0], seed, cells.ties(sparse)));
                }
            }
            for tooling in Tooling::all() {
                let room = Room {
                    most_counted: 2 + class.light_queens / 2 % 2,
                    ..Room::new(n, memory::least_memory(n), 3)
                };
                assert_eq!(
                    subtotal_by(tooling.toolkit(), &cells, room).unwrap(),
                    expected,
                    "n = {n}"
                );
            }
            sixths += expected;
        }
        assert!(sixths > 0 || n < 12, "every cell at n = {n} was zero");
    }
}

#[test]
fn whole_units_agree_with_the_pair_kernel() {
    for n in 4..=21 {
        for ranking in [Ranking::Ascending, Ranking::Descending] {
            let (units, mut random, mut sixths) =
                (SweepUnits::new(n, ranking), Rng::with_seed(n as u64), 0);
            for unit in random.choose_multiple(0..units.len(), if n < 20 { 6 } else { 2 }) {
                let cells = Cells::new(units.unit(unit));
                let expected = sum_by_pairs(&cells, backend(), MEMORY, &Stop::default()).unwrap();
                assert_eq!(
                    subtotal(&cells, Room::new(n, MEMORY, 3)),
                    expected,
                    "n = {n}, unit {unit}"
                );
                sixths += expected;
            }
            assert!(sixths > 0 || n < 12);
        }
    }
}

#[test]
fn a_unit_in_batches_blocks_and_pieces_has_the_same_subtotal() {
    let mut random = Rng::with_seed(0);
    for n in [15, 16, 17, 18] {
        let units = SweepUnits::new(n, Ranking::Ascending);
        for unit in random.choose_multiple(0..units.len(), 6) {
            let cells = Cells::new(units.unit(unit));
            let expected = sum_by_pairs(&cells, backend(), MEMORY, &Stop::default()).unwrap();
            let room = Room {
                queue_bytes: random.usize(100_000..200_000),
                cached_bytes: random.usize(..20_000),
                most_counted: random.usize(2..=3),
                table_bytes: 1 << 20,
                table_cells: 1 << random.u32(8..16),
                rows: random.usize(1..12),
            };
            let toolings =
                if n <= 16 { Tooling::all() } else { vec![Tooling::Kernel(Kernel::Auto)] };
            for tooling in toolings {
                let found = subtotal_by(tooling.toolkit(), &cells, room).unwrap();
                assert_eq!(found, expected, "n = {n}, unit {unit}, {room:?}, {tooling:?}");
            }
        }
    }
}
