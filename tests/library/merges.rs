use crate::journals::{falsify, made_up};
use crate::{file, fixture};
use queens::{Counter, Engine, Error, inspect, merge};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::{TempDir, tempdir};

const BACKTRACK_4: &str = "n=4 engine=backtrack board=empty passes=count:2:1";
const BACKTRACK_30: &str = "n=30 engine=backtrack board=empty passes=count:216960:1";

fn shard(path: &Path, k: u32) -> Result<queens::Report, Error> {
    Counter::new(12).engine(Engine::Backtrack).shard(k, 3).checkpoint(path).run()
}

fn three_shards(folder: &TempDir) -> [PathBuf; 3] {
    [1, 2, 3].map(|k| {
        let path = file(folder, &format!("shard-{k}.journal"), "");
        shard(&path, k).unwrap();
        path
    })
}

#[test]
fn sums_are_exact_past_32_and_64_bits() {
    let folder = tempdir().unwrap();
    // The board must be large enough to have so many solutions: 30! is about 2^107.
    for large in [u32::MAX.into(), u64::MAX.into(), 1 << 100] {
        let path = file(&folder, "a", made_up(BACKTRACK_30, &[large, 1]));
        assert_eq!(merge([path]).unwrap().total(), Some(large + 1));
    }
}

#[test]
fn results_that_contradict_each_other_fail_but_can_be_inspected() {
    let folder = tempdir().unwrap();
    let with = |passes: &str, subtotals| made_up(&format!("{BACKTRACK_4},{passes}"), subtotals);
    for (journal, cause) in [
        (made_up(BACKTRACK_4, &[5]) + &made_up(BACKTRACK_4, &[6]), "unit 0 is 5 in "),
        (with("recount:2:1", &[2, 0, 4]), "one plan gave 2, the other 4"),
        (made_up("n=18 engine=parity board=empty passes=count:90:6", &[7]), "7/6"),
        (made_up(BACKTRACK_4, &[u128::MAX, 1]), "more than any count"),
        (with("half-turn:1:1,quarter-turn:1:1", &[2, 0, 2, 0]), "up to symmetry"),
        (made_up(BACKTRACK_4, &[25]), "this board has at most 24 solutions"),
        (with("half-turn:1:1,quarter-turn:1:1", &[2, 0, 6, 0]), "a part of the one before"),
    ] {
        let path = file(&folder, "a", &journal);
        assert!(
            matches!(merge([&path]), Err(Error::CheckFailed(text)) if text.contains(cause)),
            "{cause}"
        );
        let report = inspect([&path]).unwrap();
        assert!(report.total().is_none() && report.faults()[0].contains(cause), "{cause}");
    }
}

#[test]
fn errors_that_cancel_in_the_total_still_fail_the_double_check() {
    let folder = tempdir().unwrap();
    let path =
        file(&folder, "a", fs::read(fixture("format-1/parity-17-all-passes.journal")).unwrap());
    let audit = queens::Auditor::new([&path]).sample(u64::MAX).describe().unwrap();
    let class =
        |unit: &&queens::AuditedUnit| unit.description().split(';').next().map(str::to_owned);
    let first = &audit.units()[0];
    let other =
        audit.units().iter().find(|unit| unit.pass() == "recount" && class(unit) != class(&first));
    for unit in [first, other.unwrap()] {
        falsify(&path, unit.unit(), 48);
    }
    assert!(inspect([&path]).unwrap().faults()[0].contains("differ only in classes "));
}

#[test]
fn a_header_must_be_the_real_plan() {
    let folder = tempdir().unwrap();
    for (identity, cause) in [
        ("n=28 engine=parity board=empty passes=count:0:6", "not passes=count:803308:6"),
        ("n=4 engine=backtrack board=empty passes=count:2:2", "not the real plan"),
        ("n=4 engine=backtrack board=empty passes=recount:2:1", "not the real plan"),
        ("n=4 engine=backtrack board=empty passes=count:2:1,half-turn:1:1", "not the real plan"),
        ("n=4 engine=backtrack board=0:0 passes=count:2:1", "not the real plan"),
        ("n=4 engine=backtrack board=ff:0 passes=count:2:1", "does not know"),
        ("n=4 engine=reference board=empty passes=count:4:1", "does not know"),
        ("n=33 engine=parity board=empty passes=count:0:6", "does not know"),
        ("n=99999999999 engine=backtrack board=empty passes=count:0:1", "does not know"),
    ] {
        let outcome = merge([file(&folder, "a", made_up(identity, &[]))]);
        assert!(
            matches!(&outcome, Err(Error::Checkpoint(text)) if text.contains(cause)),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_file_with_a_torn_header_or_all_zeros_is_an_unfinished_shard() {
    let folder = tempdir().unwrap();
    let paths = three_shards(&folder);
    let bytes = fs::read(&paths[0]).unwrap();
    let zeros = vec![0; 300_000];
    for torn in
        [&[], &bytes[..9], &bytes[..17], &bytes[..50], &zeros, &[&bytes[..50], &zeros].concat()[..]]
    {
        fs::write(&paths[0], torn).unwrap();
        let report = merge([folder.path()]).unwrap();
        assert_eq!(
            (report.unfinished_shards(), report.files_without_work()),
            (&[1][..], &paths[..1])
        );
        shard(&paths[0], 1).unwrap();
        let report = merge(&paths).unwrap();
        assert_eq!((report.total(), report.damaged_records()), (Some(14_200), 0));
    }
    // Records under a damaged header hold up no other shard, and are not overwritten.
    fs::write(&paths[0], [&zeros[..60], &bytes[60..]].concat()).unwrap();
    assert_eq!(merge(&paths).unwrap().unfinished_shards(), [1]);
    assert!(shard(&paths[0], 1).unwrap_err().to_string().contains("damaged header"));
}

#[test]
fn journals_of_both_formats_can_be_joined_end_to_end() {
    let folder = tempdir().unwrap();
    let [first, second, third] =
        three_shards(&folder).map(|path| fs::read_to_string(path).unwrap());
    let old = fs::read_to_string(fixture("format-1/backtrack-12.journal")).unwrap();
    let second = format!("\u{feff}{}", second.replace('\n', "\r\n"));
    let joined = [first.trim_end(), &second, "queens-jou", &third, &old].concat();
    let report = merge([file(&folder, "joined", joined)]).unwrap();
    assert_eq!((report.total(), report.is_double_checked()), (Some(14_200), true));
    assert_eq!((report.units_confirmed(), report.sittings().len()), (378, 3));
    // Only the torn header is damage.
    assert_eq!(report.damaged_records(), 1);
}

#[test]
fn shards_of_both_formats_make_one_run() {
    let folder = tempdir().unwrap();
    let new = file(&folder, "new", "");
    Counter::new(13).unique(true).shard(2, 2).checkpoint(&new).run().unwrap();
    let old = fixture("format-1/parity-13-unique-shard-1.journal");
    let report = merge([&old, &new, &old]).unwrap();
    assert_eq!((report.unique(), report.units_confirmed()), (Some(9233), 0));
    assert_eq!(report.copied_records(), merge([old]).unwrap().units_done());
}

#[test]
fn a_folder_stands_for_the_journals_in_it() {
    let folder = tempdir().unwrap();
    assert!(merge([folder.path()]).unwrap_err().to_string().contains("no work has been recorded"));
    let paths = three_shards(&folder);
    fs::rename(&paths[2], folder.path().join("third")).unwrap();
    for other in ["task-1.log", "._shard-1.journal"] {
        file(&folder, other, "finished");
    }
    assert_eq!(merge([folder.path()]).unwrap().total(), Some(14_200));
}

#[test]
fn the_time_left_follows_the_time_so_far() {
    // Seven of the eight shards of Q(24), which come out even, take seven times as long as one.
    let one = merge([fixture("format-1/q24/shard-2.journal")]).unwrap();
    let ratio = one.core_time_left().unwrap().div_duration_f64(one.core_time());
    assert!((6.0..8.0).contains(&ratio), "{ratio}");
}

#[test]
fn subfolders_count_but_hidden_ones_and_an_audits_checkpoint_do_not() {
    let folder = tempdir().unwrap();
    let inside = |name: &str| folder.path().join(name);
    let paths = three_shards(&folder);
    for name in ["hosts/a/deep", "empty", ".snapshot"] {
        fs::create_dir_all(inside(name)).unwrap();
    }
    fs::rename(&paths[0], inside("hosts/1.journal")).unwrap();
    fs::rename(&paths[1], inside("hosts/a/deep/2")).unwrap();
    file(&folder, ".snapshot/other.journal", made_up(BACKTRACK_4, &[1, 1]));
    file(&folder, "hosts/audit.journal", "queens-audit 1\n");
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), inside("hosts/a/circle")).unwrap();

    let report = merge([folder.path()]).unwrap();
    assert_eq!((report.total(), report.copied_records()), (Some(14_200), 0));
    let audit = queens::Auditor::new([folder.path()]).sample(u64::MAX).describe().unwrap();
    assert_eq!(audit.units().len() as u64, report.units());
}

#[test]
fn a_first_pass_has_an_unconfirmed_total_until_the_second_agrees() {
    let folder = tempdir().unwrap();
    let whole = made_up(&format!("{BACKTRACK_4},recount:2:1"), &[2, 0, 0, 2]);
    let without = |unit: &str| -> String {
        whole.split_inclusive('\n').filter(|line| !line.starts_with(unit)).collect()
    };
    for (journal, total, unconfirmed, done) in [
        (without("unit 0"), None, None, [1, 2]),
        (without("unit 3"), None, Some(2), [2, 1]),
        (whole.clone(), Some(2), None, [2, 2]),
    ] {
        let report = merge([file(&folder, "a", journal)]).unwrap();
        assert_eq!((report.total(), report.unconfirmed_total()), (total, unconfirmed));
        assert_eq!(report.is_double_checked(), total.is_some());
        let passes = report.pass_progress().iter();
        let passes: Vec<_> =
            passes.map(|pass| (pass.name(), pass.units_done(), pass.units())).collect();
        assert_eq!(passes, [("count", done[0], 2), ("recount", done[1], 2)]);
    }
}

#[test]
fn no_solution_can_have_a_queen_on_a_blocked_square() {
    let folder = tempdir().unwrap();
    let (path, mut board) = (folder.path().join("a"), queens::Board::new(8).unwrap());
    board.block(0, 0).unwrap();
    Counter::for_board(board).by_first_row(true).checkpoint(&path).run().unwrap();
    falsify(&path, 0, 6);
    assert!(merge([&path]).unwrap_err().to_string().contains("queen at 1:1, which cannot be"));
}

#[test]
fn a_journal_is_found_behind_a_greeting_or_a_damaged_one_but_is_not_appended_to() {
    let folder = tempdir().unwrap();
    let journal = fs::read_to_string(fixture("format-1/backtrack-12.journal")).unwrap();
    let damaged = journal.replace("n=12", "n=1");
    for (before, damaged_records) in [("Welcome to node7\nYou have mail.\n", 0), (&damaged, 1)] {
        let path = file(&folder, "a", format!("{before}{journal}"));
        let report = merge([&path]).unwrap();
        assert_eq!((report.total(), report.damaged_records()), (Some(14_200), damaged_records));
        assert!(matches!(Counter::new(12).checkpoint(&path).run(), Err(Error::Checkpoint(_))));
    }
}

#[test]
fn a_file_that_is_no_journal_is_refused_with_the_cause() {
    let folder = tempdir().unwrap();
    let journal = format!("\u{feff}{}", made_up(BACKTRACK_4, &[2]));
    let utf_16: Vec<u8> = journal.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (content, cause) in [(&utf_16[..], "UTF-16"), (b"my thesis\n", "not a queens checkpoint")] {
        let path = file(&folder, "a", content);
        for outcome in [merge([&path]), Counter::new(4).skip(&path).run()] {
            assert!(outcome.unwrap_err().to_string().contains(cause), "{cause}");
        }
    }
}

#[test]
fn any_cut_of_the_missing_units_adds_up_to_the_total() {
    let mut rng = fastrand::Rng::with_seed(31);
    for engine in [Engine::Backtrack, Engine::Bitmask, Engine::Parity, Engine::Sweep] {
        let folder = tempdir().unwrap();
        let counter = || Counter::new(12).engine(engine).unique(true).threads(1);
        for part in 0.. {
            let dry_run = counter().skip(folder.path()).dry_run().unwrap();
            let missing: Vec<u64> = dry_run.missing_units().map(|(number, _)| number).collect();
            assert_eq!(missing.len() as u64, dry_run.units_left());
            if missing.is_empty() {
                break;
            }
            let chosen = rng.choose_multiple(missing.iter().copied(), missing.len().div_ceil(2));
            let path = folder.path().join(format!("{part}.journal"));
            assert_eq!(counter().units(chosen).checkpoint(path).run().unwrap().total(), None);
        }
        let merged = merge([folder.path()]).unwrap();
        assert_eq!((merged.total(), merged.unique()), (Some(14_200), Some(1787)), "{engine}");
    }
}
