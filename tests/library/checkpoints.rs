use crate::{all_solutions, known};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use queens::{Board, Counter, Engine, Error, Kernel, merge};
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use tempfile::{TempDir, tempdir};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1").join(name)
}

fn file(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, content).unwrap();
    path
}

/// A journal as docs/journal.md describes one, written without the library's help.
fn handmade(passes: &str, units: &[(u64, u128)]) -> String {
    let identity = format!("n=30 engine=backtrack board=empty passes={passes}");
    let line = |seed: &str, text: String| {
        format!("{text} {:08x}\n", crc32fast::hash(format!("{seed}{text}").as_bytes()))
    };
    let records =
        units.iter().map(|(unit, subtotal)| line(&identity, format!("unit {unit} {subtotal} 1")));
    format!(
        "queens-journal 1\n{}{}",
        line("", format!("run {identity} shard=1/1")),
        records.collect::<String>()
    )
}

/// The unit and the subtotal of each record.
fn subtotals(path: &Path) -> Vec<(u64, u128)> {
    let text = fs::read_to_string(path).unwrap();
    let records = text
        .lines()
        .filter_map(|line| line.strip_prefix("unit "))
        .map(|rest| rest.split(' ').collect::<Vec<_>>());
    let mut subtotals: Vec<_> =
        records.map(|words| (words[0].parse().unwrap(), words[1].parse().unwrap())).collect();
    subtotals.sort_unstable();
    subtotals
}

#[test]
fn journals_of_format_1_resume() {
    let mut board = Board::new(13).unwrap();
    board.place(0, 6).unwrap();
    let by_reference =
        Counter::for_board(board.clone()).engine(Engine::Reference).run().unwrap().total();
    let folder = tempdir().unwrap();
    for (name, counter, expected) in [
        ("parity-18-half", Counter::new(18), all_solutions(18)),
        (
            "parity-17-all-passes",
            Counter::new(17).unique(true).double_check(true),
            all_solutions(17),
        ),
        (
            "parity-16-all-passes",
            Counter::new(16).unique(true).double_check(true),
            all_solutions(16),
        ),
        (
            "backtrack-12",
            Counter::new(12).engine(Engine::Backtrack).double_check(true),
            all_solutions(12),
        ),
        ("backtrack-13-placed", Counter::for_board(board).double_check(true), by_reference),
    ] {
        // Without every other record, old subtotals must add up with new ones.
        let original = fixture(&format!("{name}.journal"));
        let text = fs::read_to_string(&original).unwrap();
        let kept = text
            .lines()
            .enumerate()
            .filter(|(i, _)| *i < 2 || i % 2 == 0 || name.ends_with("half"));
        let path =
            file(&folder, name, kept.map(|(_, line)| format!("{line}\n")).collect::<String>());
        let report = counter.checkpoint(&path).run().unwrap();
        assert_eq!((report.total(), report.damaged_records()), (expected, 0), "{name}");
        assert_eq!(subtotals(&path).len() as u64, report.units(), "{name}: no unit is done twice");
        assert_eq!(merge([&path, &original]).unwrap().total(), expected, "{name}");
    }
}

#[test]
fn the_recorded_shards_of_24_are_finished_and_merge_to_the_published_count() {
    let names = (1..=8).map(|k| format!("q24/shard-{k}.journal"));
    assert_eq!(merge(names.map(|name| fixture(&name))).unwrap().total(), all_solutions(24));
    let folder = tempdir().unwrap();
    let path = file(&folder, "shard", fs::read(fixture("q24/shard-3.journal")).unwrap());
    let report = Counter::new(24)
        .shard(3, 8)
        .checkpoint(path)
        .on_progress(|_| ControlFlow::Break(()))
        .run()
        .unwrap();
    assert_eq!((report.units_done(), report.damaged_records()), (report.units(), 0));
}

#[test]
fn shards_by_different_kernels_merge_and_no_part_has_a_total() {
    let (folder, kernels) = (tempdir().unwrap(), Kernel::available());
    for (n, shards) in [(17, 5), (6, 40), (12, 1)] {
        let paths: Vec<PathBuf> =
            (1..=shards).map(|k| folder.path().join(format!("{n}-{k}"))).collect();
        for (k, path) in (1..).zip(&paths) {
            let counter = Counter::new(n)
                .kernel(kernels[k as usize % kernels.len()])
                .unique(true)
                .double_check(true);
            assert_eq!(counter.shard(k, shards).checkpoint(path).run().unwrap().total(), None);
        }
        let report = merge(paths.iter().chain(&paths)).unwrap();
        assert_eq!(
            (report.total(), report.unique(), report.is_double_checked()),
            (all_solutions(n), known(2, n), true)
        );
    }
    let report = merge([1, 4].map(|k| folder.path().join(format!("17-{k}")))).unwrap();
    assert_eq!((report.total(), report.unfinished_shards()), (None, &[2, 3, 5][..]));
}

#[test]
fn the_second_plan_has_other_subtotals() {
    let folder = tempdir().unwrap();
    for (n, engine) in [(16, Engine::Parity), (17, Engine::Parity), (13, Engine::Backtrack)] {
        let path = folder.path().join(n.to_string());
        let first_units = Counter::new(n).engine(engine).run().unwrap().units() as usize;
        Counter::new(n).engine(engine).double_check(true).checkpoint(&path).run().unwrap();
        let subtotals: Vec<u128> =
            subtotals(&path).into_iter().map(|(_, subtotal)| subtotal).collect();
        let (first, second) = subtotals.split_at(first_units);
        assert!(
            second.iter().filter(|subtotal| !first.contains(subtotal)).count() > second.len() / 2
        );
    }
}

#[test]
fn sums_are_exact_past_32_and_64_bits() {
    let folder = tempdir().unwrap();
    for large in [u32::MAX.into(), u64::MAX.into(), 1 << 100] {
        let first = file(&folder, "a", handmade("count:2:1", &[(0, large)]));
        let second = file(&folder, "b", handmade("count:2:1", &[(1, 1)]));
        assert_eq!(merge([first, second]).unwrap().total(), Some(large + 1));
    }
}

#[test]
fn results_that_contradict_each_other_fail() {
    let folder = tempdir().unwrap();
    for journal in [
        handmade("count:2:1", &[(0, 5), (1, 1), (0, 6)]),
        handmade("count:1:1,recount:1:1", &[(0, 5), (1, 6)]),
        handmade("count:1:6", &[(0, 7)]),
        handmade("count:2:1", &[(0, u128::MAX), (1, 1)]),
        handmade("count:1:1,half-turn:1:1,quarter-turn:1:1", &[(0, 92), (1, 2), (2, 0)]),
    ] {
        assert!(
            matches!(merge([file(&folder, "a", &journal)]), Err(Error::CheckFailed(_))),
            "{journal}"
        );
    }
}

#[test]
fn other_files_are_refused_and_left_untouched() {
    let folder = tempdir().unwrap();
    let own = folder.path().join("own");
    Counter::new(9).checkpoint(&own).run().unwrap();
    let journal = fs::read_to_string(&own).unwrap();
    for (content, counter) in [
        (journal.clone(), Counter::new(10)),
        (journal.clone(), Counter::new(9).engine(Engine::Backtrack)),
        (journal.clone(), Counter::new(9).shard(1, 2)),
        (journal.clone(), Counter::new(9).double_check(true)),
        (journal.replace("journal 1", "journal 2"), Counter::new(9)),
        (journal.replace("n=9", "n=8"), Counter::new(8)),
        ("my thesis\n".into(), Counter::new(9)),
        ("\n".into(), Counter::new(9)),
    ] {
        let path = file(&folder, "other", &content);
        assert!(matches!(counter.checkpoint(&path).run(), Err(Error::Checkpoint(_))), "{content}");
        assert_eq!(fs::read_to_string(path).unwrap(), content);
    }
    assert!(matches!(merge([own, fixture("backtrack-12.journal")]), Err(Error::Checkpoint(_))));
}

#[test]
fn a_journal_in_use_is_refused_but_can_be_read() {
    let folder = tempdir().unwrap();
    let (path, mut seen) = (folder.path().join("journal"), None);
    let counter = Counter::new(12).checkpoint(&path).on_progress(|_| {
        seen = Some((Counter::new(12).checkpoint(&path).run(), merge([&path])));
        ControlFlow::Break(())
    });
    counter.run().unwrap();
    let (second_writer, status) = seen.unwrap();
    assert!(
        matches!(second_writer, Err(Error::Checkpoint(text)) if text.contains("another process"))
    );
    assert!(cfg!(windows) || status.unwrap().units_done() == 0);
}

#[test]
fn a_journal_cut_off_at_any_byte_resumes() {
    let folder = tempdir().unwrap();
    let whole = folder.path().join("whole");
    let before = Counter::new(10).checkpoint(&whole).run().unwrap().elapsed();
    let bytes = fs::read(&whole).unwrap();
    for len in 0..=bytes.len() {
        let path = file(&folder, "cut", &bytes[..len]);
        assert_eq!(
            Counter::new(10).checkpoint(&path).run().unwrap().total(),
            Some(724),
            "{len} bytes"
        );
        assert_eq!(merge([&path]).unwrap().total(), Some(724), "{len} bytes");
        assert!(fs::read(&path).unwrap().starts_with(&bytes[..len]), "a journal only grows");
    }
    let again = Counter::new(10).checkpoint(&whole).run().unwrap();
    assert_eq!(again.elapsed().as_micros(), before.as_micros());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_record_is_reported_and_never_changes_the_count(at: proptest::sample::Index, byte in 33..=255u8) {
        let mut bytes = fs::read(fixture("backtrack-12.journal")).unwrap();
        let header: usize = bytes.split_inclusive(|&byte| byte == b'\n').take(2).map(<[u8]>::len).sum();
        let at = header + at.index(bytes.len() - header);
        prop_assume!(bytes[at] != byte);
        bytes[at] = byte;
        let folder = tempdir().unwrap();
        let counter = Counter::new(12).engine(Engine::Backtrack).double_check(true);
        let report = counter.checkpoint(file(&folder, "damaged", bytes)).run().unwrap();
        prop_assert_eq!((report.total(), report.damaged_records()), (Some(14_200), 1));
    }
}
