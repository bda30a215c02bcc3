//! The sweeper against a plain search, with every set of tools, on a lattice that is no board's.

mod toolkits;

pub(crate) use toolkits::{Tooling, counting_toolkit, faulty_toolkit, toolkit};

use super::*;
use crate::bits::set_bits;
use crate::simd::CAN_STREAM;
use fastrand::Rng;
use std::sync::atomic::AtomicBool;

const LATTICE: SweptLattice =
    SweptLattice { corner: [20, 11], diagonals: 29, rows: 9, columns: 10 };
/// The last line may lie at either edge, as a folded one does.
const LINES: [u16; 9] = [2, 4, 8, 16, 32, 64, 128, 256, 513];
const CACHED_BYTES: usize = 10_000;
static GO_ON: AtomicBool = AtomicBool::new(false);

/// So few targets make counting all but free, so as many queens are counted as may be.
fn outlook(attempts: usize, most_counted: usize) -> Outlook {
    Outlook { seeded: 5, target_share: 0.01, attempts, most_counted }
}

fn some_sets(random: &mut Rng, size: u32, most: usize) -> Vec<u16> {
    let all: Vec<u16> = (0..512u16).filter(|set| set.count_ones() == size).collect();
    let amount = random.usize(1..=most);
    random.choose_multiple(all, amount)
}

/// Each diagonal is taken with a chance of one in `2^thinning`.
fn some_placements(random: &mut Rng, len: usize, thinning: u32) -> Vec<u64> {
    let thin = |_| (0..thinning).fold((1 << 61) - 1, |placement, _| placement & random.u64(..));
    (0..len).map(thin).collect()
}

fn completions(placement: u64, rows: u16, lines: u16) -> u64 {
    let Some(row) = set_bits(rows).next() else { return 1 };
    let squares =
        set_bits(lines).flat_map(|line| set_bits(LINES[line]).map(move |column| (line, column)));
    let count = |(line, column): (usize, usize)| {
        let queen = 1 << (20 + row - column) | 1 << (43 + row + column);
        if placement & queen != 0 {
            return 0;
        }
        completions(placement | queen, rows ^ 1 << row, lines ^ 1 << line)
    };
    squares.map(count).sum()
}

fn assert_counts(rows: &SweptRows, targets: &[u16], seed: &[u64], counts: &[u32]) {
    for (&target, counts) in targets.iter().zip(counts.chunks(rows.slots().len())) {
        let mut found = vec![0; rows.row_sets.len()];
        rows.slots().iter().zip(counts).for_each(|(&set, &count)| found[set] += u64::from(count));
        let expected = |&set: &u16| seed.iter().map(|&p| completions(p, set, target)).sum();
        assert_eq!(found, rows.row_sets.iter().map(expected).collect::<Vec<u64>>());
    }
    assert_eq!(counts.len(), targets.len() * rows.slots().len());
}

#[test]
fn random_sweeps_match_a_plain_search() {
    for tooling in Tooling::all() {
        let mut sweeper = Sweeper::new(tooling.toolkit(), 8 << 20, CACHED_BYTES).unwrap();
        for case in 0..48 {
            let (mut random, queens) = (Rng::with_seed(case), case as u32 % 6);
            let rows = SweptRows::new(
                LATTICE,
                some_sets(&mut random, queens, 24),
                outlook(case as usize, 2),
            );
            let targets = some_sets(&mut random, queens, 6);
            let route = SweepRoute::new(&rows, &LINES, &targets);
            // Lists from empty to longer than a span and a round, and from sparse to dense.
            let longest = if queens <= 3 { 1400 } else { 60 };
            let (len, thinning) = (random.usize(..longest), random.u32(1..=3));
            let seed = some_placements(&mut random, len, thinning);
            sweeper.sweep(&route, &seed, 0.0, &GO_ON).unwrap();
            assert_counts(&rows, &targets, &seed, sweeper.counts());

            if route.can_pool() {
                let lengths: Vec<usize> =
                    (0..random.usize(1..=SEATS)).map(|_| random.usize(..longest / 8)).collect();
                let pool: Vec<_> = lengths
                    .iter()
                    .map(|&len| some_placements(&mut random, len, thinning))
                    .collect();
                sweeper.sweep_pool(&route, &pool, 0.0, &GO_ON).unwrap();
                for (seat, seed) in pool.iter().enumerate() {
                    assert_counts(&rows, &targets, seed, sweeper.counts_of_seat(seat));
                }
            }
        }
    }
}

#[test]
fn counts_are_exact_when_every_square_is_free_or_else_the_sweep_is_overfull() {
    for tooling in Tooling::all() {
        let mut sweeper = Sweeper::new(tooling.toolkit(), 16 << 20, CACHED_BYTES).unwrap();
        let (rows, targets) =
            (SweptRows::new(LATTICE, vec![0b1_0001_0010], outlook(0, 2)), [0b1_0100_0001]);
        let (route, each) =
            (SweepRoute::new(&rows, &LINES, &targets), completions(0, 0b1_0001_0010, targets[0]));
        let fitting = usize::from(u16::MAX - 1) / each as usize;

        sweeper.sweep(&route, &vec![0; 3 * fitting], 0.0, &GO_ON).unwrap();
        assert_eq!(u64::from(sweeper.counts()[0]), 3 * fitting as u64 * each);
        let pool = |len: usize| [vec![], vec![0; len]];
        let outcome = sweeper.sweep_pool(&route, &pool(fitting + 1), 0.0, &GO_ON);
        assert_eq!(outcome.unwrap_err(), Unfinished::Overfull);
        sweeper.sweep_pool(&route, &pool(2000), 0.0, &GO_ON).unwrap();
        assert_eq!(u64::from(sweeper.counts_of_seat(1)[0]), 2000 * each);

        let mut cramped = Sweeper::new(tooling.toolkit(), 1 << 14, CACHED_BYTES).unwrap();
        assert_eq!(
            cramped.sweep(&route, &[0; 9000], 0.0, &GO_ON).unwrap_err(),
            Unfinished::Overfull
        );
        let stopped = cramped.sweep(&route, &[0], 0.0, &AtomicBool::new(true));
        assert_eq!(stopped.unwrap_err(), Unfinished::Stopped);
    }
}

fn toolings_that_count_three() -> impl Iterator<Item = Tooling> {
    Tooling::all().into_iter().filter(|tooling| tooling.toolkit().most_counted() == 3)
}

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "only the wide tools count three queens")]
fn random_sweeps_that_count_three_queens_match_a_plain_search() {
    for tooling in toolings_that_count_three() {
        let mut sweeper = Sweeper::new(tooling.toolkit(), 8 << 20, CACHED_BYTES).unwrap();
        for case in 0..36 {
            let (mut random, queens) = (Rng::with_seed(case), 3 + case as u32 % 3);
            let row_sets = some_sets(&mut random, queens, 24);
            let rows = SweptRows::new(LATTICE, row_sets, outlook(case as usize, 3));
            assert!(rows.counts_three());
            let targets = some_sets(&mut random, queens, 6);
            let route = SweepRoute::new(&rows, &LINES, &targets);
            assert!(!route.can_pool());
            // Lists from empty to longer than two rounds, and from sparse to dense.
            let longest = if queens == 3 { 2500 } else { 60 };
            let (len, thinning) = (random.usize(..longest), random.u32(1..=3));
            let seed = some_placements(&mut random, len, thinning);
            sweeper.sweep(&route, &seed, 0.0, &GO_ON).unwrap();
            assert_counts(&rows, &targets, &seed, sweeper.counts());
        }
    }
}

/// With every square free, only the masks keep the last queens from attacking each other.
#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "only the wide tools count three queens")]
fn any_three_rows_and_three_columns_have_only_their_safe_placements() {
    let all: Vec<u16> = (0..512u16).filter(|set| set.count_ones() == 3).collect();
    let rows = SweptRows::new(LATTICE, all.clone(), outlook(0, 3));
    assert!(rows.counts_three());
    for tooling in toolings_that_count_three() {
        let mut sweeper = Sweeper::new(tooling.toolkit(), 1 << 20, CACHED_BYTES).unwrap();
        sweeper.sweep(&SweepRoute::new(&rows, &LINES, &all), &[0], 0.0, &GO_ON).unwrap();
        assert_counts(&rows, &all, &[0], sweeper.counts());
    }
}

#[test]
fn boughs_and_streamed_queues_change_no_count() {
    for tooling in Tooling::all() {
        let mut sweeper = Sweeper::new(tooling.toolkit(), 8 << 20, CACHED_BYTES).unwrap();
        let mut most_boughs = 0;
        for case in 0..8 {
            let mut random = Rng::with_seed(case);
            let row_sets = some_sets(&mut random, 5, 80);
            let rows = SweptRows::new(LATTICE, row_sets, Outlook { seeded: 0, ..outlook(9, 2) });
            most_boughs = most_boughs.max(rows.stems.boughs.len());
            let targets = some_sets(&mut random, 5, 6);
            let seed = some_placements(&mut random, 100, 2);
            // The fuller the queues are expected to get, the more of them are streamed.
            let fullness = 0.5f64.powi(case as i32);
            sweeper.count_traffic(0);
            sweeper
                .sweep(&SweepRoute::new(&rows, &LINES, &targets), &seed, fullness, &GO_ON)
                .unwrap();
            assert_counts(&rows, &targets, &seed, sweeper.counts());
            assert_eq!(sweeper.traffic().streamed_bytes > 0, CAN_STREAM);
        }
        assert!(most_boughs > 2);
    }
}
