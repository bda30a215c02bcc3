//! Single tiles: their tables against plain backtracking, and the spot check against damage.

use super::super::check::{check_cell, plain_counts};
use super::super::limits::TileLimits;
use super::super::units::{empty_board_units, family};
use super::*;
use crate::engine::split::class::{Class, Ranking};
use crate::error::Error;
use crate::simd::WithSimd;
use crate::simd::tests::on_every_kernel;
use crate::work::THREAD_MEMORY;

fn roomy_tables<'a, S: Simd>(simd: S, n: usize) -> Tables<'a, S> {
    Tables::new(simd, n, TileLimits::new(n, THREAD_MEMORY))
}

/// A few cells of one family, from ranks that `seed` picks.
fn small_tile(family: &Family, seed: u64) -> Tile {
    let two_below = |end: usize, salt: u64| {
        let start = pick(seed, salt, end);
        start..end.min(start + 2)
    };
    let u = two_below(family.u.len(), 0).start;
    let (ends, v) = (family.ends[u], two_below(family.ends[u].v, 1).start);
    Tile { u: u..u + 1, v: v..v + 1, p: two_below(ends.p, 2), q: two_below(ends.q, 3) }
}

#[test]
fn table_cells_match_a_plain_backtracker_at_every_size() {
    #[derive(Clone, Copy)]
    struct Cells<'a>(usize, &'a [Family]);
    impl WithSimd for Cells<'_> {
        type Output = ();
        fn with<S: Simd>(self, simd: S) {
            let (Cells(n, families), stop, mut placements) = (self, Stop::default(), 0);
            let mut tables = roomy_tables(simd, n);
            for family in families {
                let tile = small_tile(family, n as u64);
                assert!(tables.build_trees(family, &tile, &stop).unwrap().is_none());
                tables.fill(family, &tile, tile.v.start, &stop).unwrap();
                for cell in family.cells(&tile) {
                    check_cell(&tables, family, &tile, cell, &stop).unwrap();
                    placements += tables.counts(&tile, cell).iter().sum::<u64>();
                }
            }
            assert!(placements > 0 || n < 8, "every cell at n = {n} was zero");
        }
    }
    for n in 0..=32 {
        // The plain backtracker needs seconds for a cell of a more crowded colour.
        let is_quick = |class: &&Class| class.light_queens.max(n - class.light_queens) <= 20;
        let families: Vec<Family> =
            Class::all(n, Ranking::Ascending).iter().filter(is_quick).map(family).collect();
        on_every_kernel(Cells(n, &families));
    }
}

#[test]
fn a_damaged_tree_of_either_colour_fails_the_count() {
    #[derive(Clone, Copy)]
    struct Damage(usize);
    impl WithSimd for Damage {
        type Output = ();
        fn with<S: Simd>(self, simd: S) {
            let (n, stop) = (20, Stop::default());
            let (family, weights) = &empty_board_units(n, Ranking::Ascending).0.pop().unwrap();
            let tile = Tile { u: 50..52, v: 0..4, p: 0..20, q: 0..20 };
            let (counter, mut sum) = (TileCounter { family, weights, seed: 1 }, [0]);
            let (mut tables, mut other) = (roomy_tables(simd, n), roomy_tables(simd, n));
            counter.count(&mut tables, &tile, &mut sum, &stop).unwrap();
            other.build_trees(family, &Tile { u: 40..42, ..tile.clone() }, &stop).unwrap();
            std::mem::swap(&mut tables.trees[self.0], &mut other.trees[self.0]);

            let outcome = counter.count(&mut tables, &tile, &mut sum, &stop);
            assert!(matches!(outcome, Err(Halt::Failed(Error::CheckFailed(_)))));

            // Other units check other cells.
            let failure = |seed| {
                TileCounter { seed, ..counter }.count(&mut tables, &tile, &mut sum, &stop).err()
            };
            let failures = (0..20).filter_map(failure).map(|failure| format!("{failure:?}"));
            assert!(failures.collect::<std::collections::HashSet<_>>().len() > 10);
        }
    }
    on_every_kernel(Damage(0));
    on_every_kernel(Damage(1));
}

#[test]
fn a_tree_that_has_lost_its_entries_fails_the_count() {
    let (n, stop, simd) = (20, Stop::default(), crate::simd::Backend::Portable);
    struct Lose<'a>(&'a (Family, Class), &'a Stop);
    impl WithSimd for Lose<'_> {
        type Output = Result<(), Halt>;
        fn with<S: Simd>(self, simd: S) -> Self::Output {
            let Lose((family, weights), stop) = self;
            let tile = Tile { u: 50..52, v: 0..4, p: 0..20, q: 0..20 };
            let mut tables = roomy_tables(simd, family.squares.n);
            tables.built_for = Some((family, Tile { v: 0..0, ..tile.clone() }));
            TileCounter { family, weights, seed: 1 }.count(&mut tables, &tile, &mut [0], stop)
        }
    }
    let outcome =
        simd.dispatch(Lose(&empty_board_units(n, Ranking::Ascending).0.pop().unwrap(), &stop));
    assert!(matches!(outcome, Err(Halt::Failed(Error::CheckFailed(_)))));
}

#[test]
fn trees_are_kept_only_for_a_tile_that_differs_in_nothing_but_v() {
    #[derive(Clone, Copy)]
    struct Reuse;
    impl WithSimd for Reuse {
        type Output = ();
        fn with<S: Simd>(self, simd: S) {
            let (n, stop) = (15, Stop::default());
            let (families, _) = empty_board_units(n, Ranking::Ascending);
            let mut tables = roomy_tables(simd, n);
            let first = Tile { u: 8..10, v: 0..3, p: 0..4, q: 0..6 };
            let others = [
                Tile { v: 3..6, ..first.clone() },
                Tile { u: 10..12, ..first.clone() },
                Tile { p: 4..8, ..first.clone() },
                Tile { q: 6..12, ..first.clone() },
            ];
            for (family, weights) in families.iter().filter(|(family, _)| family.u.len() > 12) {
                for tile in others.iter().flat_map(|other| [&first, other, &first]) {
                    let term = |cell| {
                        let [light, dark] = plain_counts(family, cell, &stop);
                        u128::from(light * dark * u64::from(weights.of_cell(family, cell)))
                    };
                    let mut sum = [0];
                    TileCounter { family, weights, seed: 0 }
                        .count(&mut tables, tile, &mut sum, &stop)
                        .unwrap();
                    assert_eq!(sum, [family.cells(tile).map(term).sum()]);
                }
            }
        }
    }
    on_every_kernel(Reuse);
}
