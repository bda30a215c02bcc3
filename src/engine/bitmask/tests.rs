//! The classic score is this engine at n = 16, so the work that it does there must never change.

use super::*;
use rayon::prelude::*;

/// The placements in the search below one, with itself.
fn nodes(rows: &[u64], attacks: Attacks) -> u64 {
    let Some((&open, rows_below)) = rows.split_first() else { return 1 };
    let queens = crate::bits::set_bits(attacks.free(open));
    1 + queens.map(|column| nodes(rows_below, attacks.below(1 << column))).sum::<u64>()
}

#[test]
fn the_search_visits_every_placement_of_the_first_rows() {
    // Knuth, The Art of Computer Programming, section 7.2.2: the levels of the tree for n = 8.
    let rows = open_squares(&Board::new(8).unwrap());
    let levels = Vec::from_iter((0..=8).map(|level| count(&rows[..level], Attacks::default())));
    assert_eq!(levels, [1, 8, 42, 140, 344, 568, 550, 312, 92]);
}

#[test]
fn the_classic_workload_has_its_nodes_and_divides_among_512_threads() {
    let rows = open_squares(&Board::new(16).unwrap());
    let units = split(&rows, job::FEWEST_UNITS);
    let depth = units[0].queens.len();
    let sizes: Vec<u64> =
        units.par_iter().map(|unit| nodes(&rows[depth..], unit.attacks)).collect();
    let above: u64 = (0..depth).map(|level| count(&rows[..level], Attacks::default())).sum();
    // The same section of Knuth gives the nodes of the tree for n = 16.
    assert_eq!((units.len(), above + sizes.iter().sum::<u64>()), (19_688, 1_141_190_303));

    // Each unit goes to the thread that is free first.
    let mut threads = [0; 512];
    sizes.iter().for_each(|size| *threads.iter_mut().min().unwrap() += size);
    let efficiency =
        threads.iter().sum::<u64>() as f64 / (512 * threads.iter().max().unwrap()) as f64;
    assert!(efficiency > 0.97, "{efficiency}");
}
