use crate::journals::{falsify, subtotals};
use crate::{file, fixture};
use queens::{Audit, Auditor, Board, Counter, Engine, Kernel};
use std::ops::ControlFlow;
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
