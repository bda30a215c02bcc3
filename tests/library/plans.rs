//! Units are part of the journal format. The numbers here are those of release 0.1.

use crate::file;
use crate::journals::{identity, subtotals};
use queens::{Counter, Engine};
use std::ops::ControlFlow;
use tempfile::tempdir;

const SHARDS: u32 = 1_000_000;

/// The shard of a million that holds one of the first million units.
pub fn shard_of(unit: u32) -> u32 {
    // The first output of SplitMix64 with seed 0 is 16294208416658607535.
    (unit + SHARDS - 607_535) % SHARDS + 1
}

#[test]
fn large_boards_have_as_many_units_as_ever() {
    let folder = tempdir().unwrap();
    for (n, passes) in [
        (19, "count:2179:1,recount:161:1,half-turn:90:1,quarter-turn:52:1"),
        (20, "count:30880:1,recount:2482:1,half-turn:116:1,quarter-turn:70:1"),
        (25, "count:95472:1,recount:5569:1,half-turn:186:1,quarter-turn:130:1"),
        (26, "count:110764:1,recount:6118:1,half-turn:3274:1,quarter-turn:1152:1"),
        (32, "count:292420:1,recount:12238:1,half-turn:7402:1,quarter-turn:3324:1"),
    ] {
        let path = file(&folder, "journal", "");
        let counter = Counter::new(n).engine(Engine::Backtrack).unique(true).double_check(true);
        counter.checkpoint(&path).on_progress(|_| ControlFlow::Break(())).run().unwrap();
        assert!(identity(&std::fs::read_to_string(path).unwrap()).ends_with(passes), "n = {n}");
    }
}

#[test]
fn units_of_large_boards_have_the_same_subtotals_as_ever() {
    let folder = tempdir().unwrap();
    let backtrack = [(20, 0, 462_388), (20, 7777, 775_594)];
    let half_turn = [
        (25, 95_477, 335_152),
        (25, 95_657, 100_404),
        (26, 110_769, 58_772),
        (26, 114_037, 67_434),
    ];
    let quarter_turn = [(28, 161_597, 32), (28, 163_292, 64), (29, 196_106, 32), (29, 197_909, 32)];
    for (n, unit, subtotal) in [&backtrack[..], &half_turn, &quarter_turn].concat() {
        let path = file(&folder, "journal", "");
        let counter = Counter::new(n).engine(Engine::Backtrack).unique(true);
        counter.shard(shard_of(unit), SHARDS).checkpoint(&path).run().unwrap();
        assert_eq!(subtotals(&path), [(unit.into(), subtotal)], "n = {n}");
    }
}
