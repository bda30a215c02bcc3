use crate::journals::{falsify, sealed, subtotals};
use crate::{file, fixture};
use queens::{Audit, Auditor, Board, Counter, Engine, Error, Kernel};
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use tempfile::tempdir;

fn units(audit: &Audit) -> Vec<u64> {
    audit.units().iter().map(|unit| unit.unit()).collect()
}

#[test]
fn a_changed_subtotal_is_found_in_every_pass_of_every_engine() {
    let folder = tempdir().unwrap();
    let mut board = Board::new(12).unwrap();
    board.place(5, 2).unwrap().block(0, 3).unwrap();
    for counter in [
        Counter::new(13).engine(Engine::Parity).unique(true),
        Counter::new(14).engine(Engine::Sweep),
        Counter::new(12).engine(Engine::Backtrack).unique(true),
        Counter::for_board(board.clone()).engine(Engine::Backtrack).by_first_row(true),
        Counter::for_board(board.clone()).engine(Engine::Parity),
        Counter::for_board(board).engine(Engine::Parity).by_square(true),
    ] {
        let path = file(&folder, "journal", "");
        let total = counter.double_check(true).checkpoint(&path).run().unwrap().units();
        let audit = || Auditor::new([&path]).sample(u64::MAX).run().unwrap();
        let clean = audit();
        assert_eq!((clean.compared(), clean.differing()), (total, 0));

        let passes = clean.units().chunk_by(|first, second| first.pass() == second.pass());
        let changed: Vec<u64> = passes.map(|pass| pass[pass.len() / 2].unit()).collect();
        changed.iter().for_each(|&unit| falsify(&path, unit, 1));
        let audit = audit();
        let found = audit.units().iter().filter(|unit| unit.agrees() == Some(false));
        assert_eq!(found.map(|unit| unit.unit()).collect::<Vec<_>>(), changed);
    }
}

#[test]
fn a_seed_picks_the_same_units_from_the_same_records_in_any_order() {
    let mut files: Vec<_> =
        (1..=8).map(|k| fixture(&format!("format-1/q24/shard-{k}.journal"))).collect();
    let pick =
        |files: &[_], seed| units(&Auditor::new(files).sample(100).seed(seed).describe().unwrap());
    let first = pick(&files, 1);
    files.reverse();
    files.push(files[0].clone());
    assert!(first.len() == 100 && first == pick(&files, 1) && first != pick(&files, 2));
    // The run has 1303 units, and the sample is spread over them.
    assert!((35..=65).contains(&first.iter().filter(|&&unit| unit < 651).count()));
}

#[test]
fn a_unit_of_24_that_release_0_1_counted_is_counted_alike() {
    let audit = Auditor::new([fixture("format-1/q24")]).units([1300]).run().unwrap();
    assert_eq!(audit.units()[0].recounted(), Some(&[357_214_548][..]));
    assert_eq!((audit.compared(), audit.differing(), audit.population()), (1, 0, 1303));
}

#[test]
fn the_same_engine_recounts_with_another_kernel_if_it_can() {
    let folder = tempdir().unwrap();
    for kernel in Kernel::available() {
        let path = file(&folder, "journal", "");
        let counter = Counter::new(20).engine(Engine::Parity).kernel(kernel).checkpoint(&path);
        // This shard is the last unit, which is the lightest.
        counter.shard(crate::plans::shard_of(77), 1_000_000).run().unwrap();
        let audit = Auditor::new([&path]).run().unwrap();
        let means = audit.units()[0].means().unwrap();
        assert_eq!(means.ends_with(&kernel.to_string()), Kernel::available().len() == 1, "{means}");
    }
}

#[test]
fn an_audit_settles_a_conflict_and_finds_the_units_of_one_host() {
    let folder = tempdir().unwrap();
    let (old, new) = (fixture("format-1/backtrack-12.journal"), file(&folder, "new", ""));
    Counter::new(12).engine(Engine::Backtrack).shard(1, 9).checkpoint(&new).run().unwrap();
    let own = subtotals(&new);
    falsify(&new, own[0].0, 2);
    let audit = Auditor::new([&old, &new]).units([own[0].0]).run().unwrap();
    let verdicts: Vec<_> = audit.units().iter().map(|unit| (unit.file(), unit.agrees())).collect();
    assert_eq!(verdicts, [(&*old, Some(true)), (&*new, Some(false))]);

    let host = audit.units()[1].host().unwrap();
    let of_host = Auditor::new([&old, &new]).host(host).describe().unwrap();
    assert_eq!(units(&of_host), own.iter().map(|&(unit, _)| unit).collect::<Vec<_>>());
}

#[test]
fn a_cancelled_audit_has_compared_nothing() {
    let auditor = Auditor::new([fixture("format-1/q24")]).on_progress(|_| ControlFlow::Break(()));
    let audit = auditor.run().unwrap();
    assert_eq!((audit.units().len(), audit.compared(), audit.detectable_share()), (300, 0, None));
}

/// The units of an audit, in the order in which one thread gives their results.
fn results_in_order(auditor: Auditor) -> Vec<u64> {
    let (sender, receiver) = std::sync::mpsc::channel();
    let note = move |unit: &queens::AuditedUnit| {
        sender.send(unit.unit()).unwrap();
        ControlFlow::Continue(())
    };
    auditor.threads(1).on_result(note).run().unwrap();
    receiver.into_iter().collect()
}

fn audit_of_12() -> Auditor<'static> {
    Auditor::new([fixture("format-1/backtrack-12.journal")]).quick(true)
}

#[test]
fn every_start_of_an_audit_is_itself_the_sample_of_that_size() {
    for seed in 0..5 {
        let order = results_in_order(audit_of_12().seed(seed).sample(u64::MAX));
        assert!(order.len() == 433 && !order.is_sorted());
        for size in [1, 20, 200] {
            let mut start = order[..size].to_vec();
            start.sort_unstable();
            let sample = audit_of_12().seed(seed).sample(size as u64).describe().unwrap();
            assert_eq!(start, units(&sample));
        }
    }
}

#[test]
fn the_cost_comes_before_any_result() {
    let events = std::sync::Mutex::new(Vec::new());
    let log = |event: &'static str| events.lock().unwrap().push(event);
    let auditor = audit_of_12().sample(2).on_start(|audit| {
        assert!(audit.compared() == 0 && !audit.core_time_left().is_zero());
        log("cost");
    });
    let auditor = auditor.on_result(|_| {
        log("result");
        ControlFlow::Continue(())
    });
    assert!(auditor.run().unwrap().core_time_left().is_zero());
    assert_eq!(*events.lock().unwrap(), ["cost", "result", "result"]);
}

#[test]
fn a_checkpoint_that_is_cut_anywhere_ends_as_the_unbroken_audit_did() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("audit");
    let audit = || audit_of_12().sample(3).seed(5).checkpoint(&path);
    let unbroken = results_in_order(audit());
    let whole = fs::read_to_string(&path).unwrap();
    let as_edited = format!("\u{feff}{}\r\n", whole.replace('\n', " \r\n"));
    let cuts = (0..whole.len()).step_by(11).map(|len| &whole[..len]);
    for text in cuts.chain([&*whole.replace('\n', "\r"), &*as_edited]) {
        fs::write(&path, text).unwrap();
        assert_eq!(results_in_order(audit()), unbroken, "{text}");
        // Now it holds everything.
        let finished = fs::read(&path).unwrap();
        assert_eq!(audit().run().unwrap().compared_without_gaps(), 3);
        assert_eq!(fs::read(&path).unwrap(), finished);
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), as_edited);

    fs::write(&path, whole.replace("seed=5", "seed=6")).unwrap();
    assert!(matches!(audit().run(), Err(Error::Checkpoint(text)) if text.contains("damaged")));
}

#[test]
fn a_checkpoint_keeps_its_sample_but_claims_nothing_once_the_run_has_grown_or_is_mended() {
    let (run, elsewhere) = (tempdir().unwrap(), tempdir().unwrap());
    let count = |shard: u32| {
        let counter = Counter::new(12).engine(Engine::Backtrack).shard(shard, 2);
        counter.checkpoint(run.path().join(shard.to_string())).run().unwrap();
    };
    let auditor = || Auditor::new([run.path()]).sample(10).checkpoint(elsewhere.path().join("a"));
    count(1);
    let begun = auditor().on_progress(|_| ControlFlow::Break(())).run().unwrap();
    let resumed = auditor().run().unwrap();
    assert_eq!((resumed.population(), resumed.compared()), (189, 10));
    assert!(resumed.detectable_share().is_some());

    count(2);
    let grown = auditor().run().unwrap();
    assert_eq!((units(&grown), grown.seed()), (units(&begun), begun.seed()));
    assert!(grown.population() > 189 && grown.detectable_share().is_none());
    fs::remove_file(run.path().join("2")).unwrap();

    let file: &Path = resumed.units()[0].file();
    falsify(file, resumed.units()[0].unit(), 2);
    let changed = auditor().run().unwrap();
    assert!(changed.records_changed() && changed.differing() == 1);
    assert_eq!(changed.detectable_share(), None);

    count(2);
    fs::remove_file(file).unwrap();
    assert!(matches!(auditor().run(), Err(Error::Invalid(text)) if text.contains("no longer")));
}

#[test]
fn a_shard_of_a_sample_needs_a_seed() {
    assert!(matches!(audit_of_12().shard(1, 2).run(), Err(Error::Invalid(_))));
}

#[test]
fn the_search_of_a_whole_class_goes_in_the_order_of_the_count_and_a_sample_of_it_does_not() {
    let whole_class = results_in_order(audit_of_12().class(3).sample(u64::MAX));
    assert!(whole_class.len() > 20 && whole_class.is_sorted());
    assert!(!results_in_order(audit_of_12().class(3).sample(20).seed(1)).is_sorted());
}

#[test]
fn the_cost_of_an_audit_is_a_multiple_of_the_recorded_times() {
    let run = "n=28 engine=sweep board=empty passes=count:65038:6";
    let mut journal = format!("queens-journal 2\n{}", sealed("", &format!("run {run} shard=1/1")));
    for (unit, micros) in [(1857, 3_000_000), (7727, 7_000_000)] {
        journal += &sealed(run, &format!("unit {unit} 0 {micros}"));
    }
    let folder = tempdir().unwrap();
    let auditor = || Auditor::new([file(&folder, "journal", &journal)]);
    let cost = |auditor: Auditor| auditor.describe().unwrap().core_time_left().as_secs_f64();
    assert_eq!(cost(auditor().quick(true)), 10.0);
    assert!(cost(auditor()) > 20.0);
}
