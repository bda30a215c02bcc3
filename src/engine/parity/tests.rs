//! The parity engine on empty boards: its counts, its weights and its frozen units.

use super::strips::UnitTile;
use super::tile::Tile;
use super::*;
use crate::engine::reference::tests::{totals, totals_within};
use crate::engine::split::class::{Class, Ranking, SIXTHS};
use crate::simd::{Backend, Kernel};
use crate::work::{Job, Stop, THREAD_MEMORY};
use std::collections::BTreeMap;

fn solutions_by_light_queens(n: usize, ranking: Ranking) -> BTreeMap<usize, u128> {
    let job = Parity::new(n, ranking, Backend::new(Kernel::Auto).unwrap());
    let (mut worker, mut sixths) = (job.worker(THREAD_MEMORY), BTreeMap::new());
    for unit in 0..job.units() {
        *sixths.entry(job.class(unit).unwrap()).or_default() +=
            worker.run(unit, &Stop::default()).unwrap();
    }
    sixths.retain(|_, sixths: &mut u128| *sixths != 0);
    assert!(sixths.values().all(|sixths| sixths.is_multiple_of(SIXTHS.into())));
    sixths.into_iter().map(|(light, sixths)| (light, sixths / u128::from(SIXTHS))).collect()
}

#[test]
fn small_counts_on_every_kernel_are_the_published_ones() {
    for kernel in Kernel::available() {
        for (n, expected) in [(12, 14_200), (13, 73_712)] {
            let report = crate::Counter::new(n).kernel(kernel).threads(1).run().unwrap();
            assert_eq!(report.total(), Some(expected));
        }
    }
}

#[test]
fn each_class_has_the_known_number_of_solutions_in_both_rankings() {
    let mut known: BTreeMap<usize, BTreeMap<usize, u128>> = BTreeMap::new();
    for line in include_str!("../../../tests/data/light-queens.tsv").lines() {
        let numbers: Vec<usize> = line.split('\t').filter_map(|field| field.parse().ok()).collect();
        if let [n @ ..=18, light, solutions] = numbers[..] {
            // On an even board a class stands for its mirror image too.
            let class = if n % 2 == 0 { light.min(n - light) } else { light };
            *known.entry(n).or_default().entry(class).or_default() += solutions as u128;
        }
    }
    assert_eq!(known.len(), 15);
    for (n, expected) in known {
        for ranking in [Ranking::Ascending, Ranking::Descending] {
            assert_eq!(solutions_by_light_queens(n, ranking), expected, "n = {n}, {ranking:?}");
        }
    }
}

#[test]
fn the_witness_and_a_worker_without_memory_find_the_published_counts() {
    for (n, expected) in [(11, 2680), (12, 14_200)] {
        for kernel in Kernel::available() {
            let job = Parity::new(n, Ranking::Ascending, Backend::new(kernel).unwrap());
            // With none, tiles are halved down to single groups.
            for memory in [0, job.least_memory() / 2 + 100_000] {
                assert_eq!(totals_within(&job, memory), [expected]);
            }
            assert_eq!(totals(&job.witness().unwrap()), [expected]);
        }
    }
}

#[test]
fn a_worker_keeps_to_the_least_memory() {
    let job = Parity::new(21, Ranking::Ascending, Backend::new(Kernel::Auto).unwrap());
    let (mut roomy, mut tight) = (job.worker(THREAD_MEMORY), job.worker(job.least_memory()));
    let (unit, stop) =
        ((0..job.units()).find(|&unit| job.class(unit) == Some(5)).unwrap(), Stop::default());
    assert_eq!(tight.run(unit, &stop).unwrap(), roomy.run(unit, &stop).unwrap());
    assert!((tight.bytes()..roomy.bytes()).contains(&job.least_memory()));
}

#[test]
fn a_box_of_any_sets_is_the_sum_of_its_cells() {
    use crate::engine::split::{cell::count_cell, lines::Lines};
    // At n = 21 there are more sets of columns than query groups.
    for (n, light) in [(12, 6), (12, 8), (13, 5), (21, 11)] {
        let sets = |parity: usize, step: usize| -> Vec<u16> {
            let mut sets: Vec<u16> = Lines::new(n, parity).sets((light + 1 - parity) / 2).collect();
            sets.reverse();
            sets.into_iter().step_by(if n > 20 { step } else { 1 }).collect()
        };
        let (u, v, p, q) = (sets(0, 1)[4], sets(1, 100), sets(0, 1), sets(1, 60));
        let weight =
            |v: usize, p: usize, q: usize| if v == 1 { 0 } else { ((p + 2 * q) % 5) as u32 };
        let (stop, mut expected) = (Stop::default(), 0);
        for (i, j) in (0..v.len()).flat_map(|i| (0..p.len()).map(move |j| (i, j))) {
            for (k, &q) in q.iter().enumerate() {
                let [light, dark] = count_cell(n, [u, v[i]], [p[j], q], &stop);
                expected += u128::from(light * dark * u64::from(weight(i, j, k)));
            }
        }
        assert_ne!(expected, 0);
        for (kernel, memory) in
            Kernel::available().into_iter().flat_map(|k| [(k, 4 << 20), (k, THREAD_MEMORY)])
        {
            let cells = CellBox { n, u, v: &v, p: &p, q: &q };
            assert_eq!(
                cells.sum(weight, Backend::new(kernel).unwrap(), memory, &stop).unwrap(),
                expected
            );
        }
    }
}

/// With every count taken as 1, the weights must add up to the number of ways to choose the lines.
#[test]
fn the_weights_cover_every_choice_of_lines_once_at_every_size() {
    let choose = |n: usize, k: usize| (0..k).fold(1, |ways, i| ways * (n - i) / (i + 1)) as u128;
    for (n, ranking) in (0..=32).flat_map(|n| [(n, Ranking::Ascending), (n, Ranking::Descending)]) {
        for class in Class::all(n, ranking) {
            let mut sixths = 0;
            for u in 0..class.u.len() {
                let (below, tied) =
                    (class.odd_ties(u).start as u128, class.odd_ties(u).len() as u128);
                for (ties, pairs) in
                    [below * below, 2 * below * tied, tied * tied].into_iter().enumerate()
                {
                    sixths += pairs
                        * (0..class.even_ties(u).end)
                            .map(|p| u128::from(class.weight(u, p, ties)))
                            .sum::<u128>();
                }
            }
            let light = class.light_queens;
            let cells =
                (choose(n.div_ceil(2), light.div_ceil(2)) * choose(n / 2, light / 2)).pow(2);
            let mirror_images = if n % 2 == 0 && 2 * light != n { 2 } else { 1 };
            let cells_in_a_fold = if crate::engine::split::lines::is_folded(n) { 4 } else { 1 };
            assert_eq!(
                sixths * cells_in_a_fold,
                u128::from(SIXTHS) * cells * mirror_images,
                "n = {n}, {light} light"
            );
        }
    }
}

#[test]
fn the_units_of_an_empty_board_hold_each_needed_cell_once() {
    for (n, ranking) in (0..=27).flat_map(|n| [(n, Ranking::Ascending), (n, Ranking::Descending)]) {
        let (families, units) = units::empty_board_units(n, ranking);
        let (mut covered, mut tiles) = (0, std::collections::HashSet::new());
        for UnitTile { family, tile, .. } in (0..units.len()).map(|unit| units.get(unit)) {
            let class = &families[family].1;
            assert!(tile.cells() > 0 && tile.p.len() <= 256 && tile.q.len() <= 256);
            assert!(tiles.insert((
                class.light_queens,
                tile.u.start,
                tile.v.start,
                tile.p.start,
                tile.q.start
            )));
            for u in tile.u.clone() {
                let (evens, odds) = (class.even_ties(u).end, class.odd_ties(u).end);
                let within = |ranks: &std::ops::Range<usize>, end: usize| {
                    (ranks.start..ranks.end.min(end)).len() as u64
                };
                covered += within(&tile.v, odds) * within(&tile.p, evens) * within(&tile.q, odds);
            }
        }
        let needed = |class: &Class| -> u64 {
            (0..class.u.len())
                .map(|u| class.even_ties(u).end as u64 * (class.odd_ties(u).end as u64).pow(2))
                .sum()
        };
        assert_eq!(covered, Class::all(n, ranking).iter().map(needed).sum::<u64>(), "n = {n}");
    }
}

/// A released journal names units by number, so no change may move them. This pins format 1: it is
/// a record of the format, and says nothing about whether counts are right.
#[test]
fn the_units_of_journal_format_1_stay_where_they_are() {
    let mut hasher = crc32fast::Hasher::new();
    for (n, ranking) in (0..=32).flat_map(|n| [(n, Ranking::Ascending), (n, Ranking::Descending)]) {
        let (families, units) = units::empty_board_units(n, ranking);
        hasher.update(&units.len().to_le_bytes());
        for unit in (0..units.len()).step_by(units.len().div_ceil(1000).max(1) as usize) {
            let UnitTile { family, tile: Tile { u, v, p, q }, .. } = units.get(unit);
            let class = &families[family].1;
            let ends = [(&class.u, u), (&class.odd, v), (&class.even, p), (&class.odd, q)];
            for set in
                ends.into_iter().flat_map(|(sets, ranks)| [sets[ranks.start], sets[ranks.end - 1]])
            {
                hasher.update(&set.set.to_le_bytes());
            }
        }
    }
    assert_eq!(hasher.finalize(), 3_140_111_989);
}
