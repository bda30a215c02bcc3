//! Every usable kernel and every way of tallying, against a naive count of pairs.

use super::*;
use crate::simd::tests::on_every_kernel;
use crate::simd::{Simd, WithSimd};
use crate::work::scramble;
use std::sync::atomic::AtomicBool;

const TALLIES: [Tally; 4] = [Tally::Hits, Tally::Singles, Tally::Twos, Tally::Fours];

#[derive(Clone, Copy, Debug)]
struct Case {
    entries: usize,
    /// How many resources each entry draws. Fewer make more pairs disjoint.
    entry_size: usize,
    rows: usize,
    slots: usize,
    queries: usize,
    columns: usize,
}

const USUAL: Case =
    Case { entries: 700, entry_size: 6, rows: 20, slots: 4, queries: 300, columns: 40 };

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 += 1;
        (scramble(self.0) % limit as u64) as usize
    }

    /// Skewed, so that trees get cuts.
    fn resource(&mut self) -> u8 {
        63 - self.below(64).min(self.below(64)).min(self.below(64)) as u8
    }
}

/// The pair kernel's table for a random case, and the naive one.
fn tables<S: Simd>(simd: S, case: Case, tally: Tally, seed: u64) -> (PairTable<S>, Vec<Vec<u64>>) {
    let mut random = Random(seed << 32);
    let mut menu = Menu::new(case.slots);
    for slot in 0..case.slots {
        for _ in 0..if slot == 0 { 32 } else { 16 } {
            menu.offer(slot, [random.resource(), random.resource()]);
        }
    }
    let entries: Vec<u64> = (0..case.entries)
        .map(|_| (0..case.entry_size).fold(0, |set, _| set | 1 << random.resource()))
        .collect();
    let rows: Vec<u16> = (0..case.entries).map(|_| random.below(case.rows) as u16).collect();
    let mut columns: Vec<u8> =
        (0..case.queries).map(|_| random.below(case.columns) as u8).collect();
    columns.sort_unstable();

    let (mut matcher, mut sample) = (Matcher::new(simd), Vec::new());
    let mut expected = vec![vec![0; case.columns]; case.rows];
    for column in columns {
        let (mut query, mut set) = (group_bits(column), 0);
        for slot in 0..case.slots {
            let choice = random.below(menu.choices(slot));
            query |= menu.choice_bits(slot, choice);
            set |= menu.taken_by(slot, choice);
        }
        matcher.queries().push_if(query, true);
        sample.push(set);
        for (entry, &row) in entries.iter().zip(&rows) {
            expected[usize::from(row)][usize::from(column)] += u64::from(entry & set == 0);
        }
    }

    let (mut tree, mut table, never) =
        (Tree::new(simd, 64), PairTable::new(simd), AtomicBool::new(false));
    let mut grouped = Entries::new(simd);
    for (entry, row) in entries.into_iter().zip(rows) {
        grouped.add(row, |sets| sets.push_if(entry, true));
    }
    tree.build(&mut grouped, tally, &mut sample, &never);
    table.reset(1, case.rows, case.columns);
    matcher.run(&tree, &menu, &mut table, &never);
    (table, expected)
}

impl WithSimd for Case {
    type Output = ();

    fn with<S: Simd>(self, simd: S) {
        for (seed, tally) in (1..).zip(TALLIES) {
            let (table, expected) = tables(simd, self, tally, seed);
            for (row, expected) in expected.iter().enumerate() {
                let found: Vec<u64> =
                    (0..self.columns).map(|column| table.cell(0, row, column)).collect();
                assert_eq!(&found, expected, "{self:?}, {tally:?}, {} lanes, row {row}", S::BITS);
            }
        }
    }
}

#[test]
fn entries_around_block_boundaries() {
    for entries in [0, 1, 63, 64, 65, 255, 256, 257, 511, 512, 513, 1023, 1024, 1025, 5000] {
        on_every_kernel(Case { entries, ..USUAL });
    }
}

/// Deep enough that stacks of four get cuts, and that entries are handed back from them.
#[test]
fn deep_trees_of_small_and_of_large_groups() {
    for rows in [30, 1500] {
        on_every_kernel(Case {
            entries: 20_000,
            entry_size: 12,
            rows,
            queries: 40,
            columns: 5,
            ..USUAL
        });
    }
}

#[test]
fn seeded_cases_of_every_shape() {
    let mut random = Random(7);
    for _ in 0..12 {
        on_every_kernel(Case {
            entries: random.below(3000),
            entry_size: random.below(12),
            rows: 1 + random.below(300),
            slots: random.below(8),
            queries: random.below(300),
            columns: 1 + random.below(256),
        });
    }
}

#[test]
fn queries_around_vector_and_batch_boundaries() {
    for queries in [0, 1, 2, 3, 4, 5, 7, 8, 9, 63, 64, 65, 127, 128, 129, 255, 256, 257] {
        on_every_kernel(Case { queries, ..USUAL });
    }
}

#[test]
fn groups_around_stripe_boundaries() {
    for size in [1, 31, 32, 33, 63, 64, 65, 255, 256] {
        on_every_kernel(Case { rows: size, columns: size, ..USUAL });
    }
}

#[test]
fn every_number_of_slots() {
    for slots in 0..=12 {
        on_every_kernel(Case { slots, entry_size: 2, ..USUAL });
    }
}

#[test]
fn counters_at_each_of_their_limits() {
    for queries in [3, 4, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257] {
        for entries in [1, 2, 3, 4, 600] {
            on_every_kernel(Case { entries, entry_size: 0, rows: 1, queries, columns: 1, ..USUAL });
        }
    }
}

#[test]
fn a_cell_and_a_product_outgrow_32_and_64_bits() {
    #[derive(Clone, Copy)]
    struct Huge;
    impl WithSimd for Huge {
        type Output = ();
        fn with<S: Simd>(self, simd: S) {
            let mut table = PairTable::new(simd);
            table.reset(1, 1, 1);
            table.set_wide(0, 0, u32::MAX.into());
            for _ in 0..3 {
                table.add_to_cells(&[0], 127);
            }
            let (cell, mut sums) = (u64::from(u32::MAX) + 381, [0]);
            table.multiply_rows(0, &table, 0, 0..1, &mut sums);
            assert_eq!((table.cell(0, 0, 0), sums[0]), (cell, u128::from(cell).pow(2)));
        }
    }
    on_every_kernel(Huge);
}

#[test]
fn rows_multiply_as_plain_sums_do() {
    #[derive(Clone, Copy)]
    struct Product(usize);
    impl WithSimd for Product {
        type Output = ();
        fn with<S: Simd>(self, simd: S) {
            let case = Case { rows: 70, columns: 130, queries: self.0, entry_size: 2, ..USUAL };
            let (left, a) = tables(simd, case, Tally::Twos, 1);
            let (right, b) = tables(simd, Case { rows: 130, columns: 70, ..case }, Tally::Twos, 2);
            for columns in [0..130, 0..0, 31..65, 64..128, 129..130] {
                let mut sums = vec![1; 70];
                left.multiply_rows(0, &right, 0, columns.clone(), &mut sums);
                let plain = |i: usize| columns.clone().map(|j| u128::from(a[i][j] * b[j][i])).sum();
                assert_eq!(sums, (0..70).map(plain).collect::<Vec<u128>>());
            }
        }
    }
    // All cells narrow, and then some wide.
    on_every_kernel(Product(200));
    on_every_kernel(Product(2000));
}

#[test]
fn layers_add_up_whether_their_cells_are_narrow_or_wide() {
    #[derive(Clone, Copy)]
    struct Layers;
    impl WithSimd for Layers {
        type Output = ();
        fn with<S: Simd>(self, simd: S) {
            let (mut parts, mut sums, mut random) =
                (PairTable::new(simd), PairTable::new(simd), Random(1));
            let mut expected = vec![[[0; 300]; 5]; 2];
            parts.reset(6, 5, 300);
            for _ in 0..4000 {
                let [layer, row, column, amount] = [6, 5, 300, 129].map(|end| random.below(end));
                parts.set_first_column(column / 256 * 256);
                let cell = parts.locate(PairTable::<S>::entry_group(layer, 5, row), column as u8);
                parts.add_to_cells(&[cell], amount as u8);
                expected[layer / 3][row][column] += amount as u64;
            }
            sums.set_to_sums(&parts, 3);
            for (layer, row) in (0..2).flat_map(|layer| (0..5).map(move |row| (layer, row))) {
                let found: Vec<u64> =
                    (0..300).map(|column| sums.cell(layer, row, column)).collect();
                assert_eq!(found, expected[layer][row]);
            }
        }
    }
    on_every_kernel(Layers);
}
