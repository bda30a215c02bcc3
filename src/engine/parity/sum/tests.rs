use super::super::plan::Plan;
use super::*;
use crate::engine::split::class::Ranking;
use crate::simd::WithSimd;
use crate::simd::tests::on_every_kernel;
use crate::work::scramble;

/// A few cells of one class, from ranks that `seed` picks.
fn small_tile(class: &Class, seed: u64) -> Tile {
    let two_below = |end: usize, salt: u64| {
        let start = scramble(seed * 4 + salt) as usize % end;
        start..end.min(start + 2)
    };
    let u = two_below(class.u.len(), 0).start;
    let (evens, odds) = (class.even_ties(u).end, class.odd_ties(u).end);
    let v = two_below(odds, 1).start;
    Tile { u: u..u + 1, v: v..v + 1, p: two_below(evens, 2), q: two_below(odds, 3) }
}

#[test]
fn table_cells_match_a_plain_backtracker_at_every_size() {
    #[derive(Clone, Copy)]
    struct Cells(usize);
    impl WithSimd for Cells {
        type Output = ();
        fn with<S: Simd>(self, simd: S) {
            let (n, stop, mut placements) = (self.0, Stop::default(), 0);
            let mut counter = TileCounter::new(simd, n, lane_limit(n));
            for class in Class::all(n, Ranking::Ascending) {
                // The plain backtracker needs seconds for a cell of a more crowded colour.
                if class.light_queens.max(n - class.light_queens) > 20 {
                    continue;
                }
                let tile = small_tile(&class, n as u64);
                assert!(counter.plant(&class, &tile, &stop).unwrap().is_none());
                counter.sum_layers(&class, &tile, tile.v.start, &stop).unwrap();
                for (p, q) in tile.p.clone().flat_map(|p| tile.q.clone().map(move |q| (p, q))) {
                    let cell = Cell { u: tile.u.start, v: tile.v.start, p, q };
                    counter.check_cell(&class, &tile, cell, &stop).unwrap();
                    placements += counter.counts(&tile, cell).iter().sum::<u64>();
                }
            }
            assert!(placements > 0 || n < 8, "every cell at n = {n} was zero");
        }
    }
    for n in 0..=32 {
        on_every_kernel(Cells(n));
    }
}

#[test]
fn a_wrong_cell_fails_the_spot_check() {
    #[derive(Clone, Copy)]
    struct Corrupt;
    impl WithSimd for Corrupt {
        type Output = ();
        fn with<S: Simd>(self, simd: S) {
            let class = Class::all(14, Ranking::Ascending).pop().unwrap();
            let (tile, mut counter) =
                (small_tile(&class, 1), TileCounter::new(simd, 14, lane_limit(14)));
            counter.count(&class, &tile, &Stop::default()).unwrap();
            counter.light.table.set_wide(0, 0, 1000);
            counter.dark.table.set_wide(0, 0, 1000);
            let outcome =
                counter.spot_check(&class, &tile, tile.u.start, tile.v.start, &Stop::default());
            assert!(matches!(outcome, Err(Halt::Failed(Error::CheckFailed(_)))));
        }
    }
    on_every_kernel(Corrupt);
}

#[test]
fn trees_are_kept_only_for_a_tile_that_differs_in_nothing_but_v() {
    #[derive(Clone, Copy)]
    struct Reuse;
    impl WithSimd for Reuse {
        type Output = ();
        fn with<S: Simd>(self, simd: S) {
            let (n, stop) = (15, Stop::default());
            let mut counter = TileCounter::new(simd, n, lane_limit(n));
            let first = Tile { u: 8..10, v: 0..3, p: 0..4, q: 0..6 };
            let others = [
                Tile { v: 3..6, ..first.clone() },
                Tile { u: 10..12, ..first.clone() },
                Tile { p: 4..8, ..first.clone() },
                Tile { q: 6..12, ..first.clone() },
            ];
            for class in Class::all(n, Ranking::Ascending).iter().filter(|class| class.u.len() > 12)
            {
                for tile in others.iter().flat_map(|other| [&first, other, &first]) {
                    let mut expected = 0;
                    for (u, v) in tile.u.clone().flat_map(|u| tile.v.clone().map(move |v| (u, v))) {
                        for (p, q) in
                            tile.p.clone().flat_map(|p| tile.q.clone().map(move |q| (p, q)))
                        {
                            let rows = [class.u[u].set, class.odd[v].set];
                            let [light, dark] =
                                count_cell(n, rows, [class.even[p].set, class.odd[q].set], &stop);
                            expected += u128::from(light * dark * u64::from(class.weight(u, p, 0)));
                        }
                    }
                    assert_eq!(counter.count(class, tile, &stop).unwrap(), expected);
                }
            }
        }
    }
    on_every_kernel(Reuse);
}

#[test]
fn tiles_that_are_halved_to_fit_memory_give_the_same_total() {
    #[derive(Clone, Copy)]
    struct Limit(usize);
    impl WithSimd for Limit {
        type Output = ();
        fn with<S: Simd>(self, simd: S) {
            for (n, expected) in [(11, 2680), (12, 14_200)] {
                let (plan, mut counter) =
                    (Plan::new(n, Ranking::Ascending), TileCounter::new(simd, n, self.0));
                let units = (0..plan.units()).map(|unit| plan.unit(unit));
                let sixths: u128 = units
                    .map(|(class, tile)| counter.count(class, &tile, &Stop::default()).unwrap())
                    .sum();
                assert_eq!(sixths, 6 * expected);
            }
        }
    }
    on_every_kernel(Limit(0));
    on_every_kernel(Limit(40));
}
