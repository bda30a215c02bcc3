//! Checkpoints that nobody named. Whatever becomes of their files, the count is right.

use crate::journals::{falsify, subtotals};
use queens::{Counter, Engine, Error, Report};
use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::tempdir;

fn counter<'a>(n: usize, folder: &Path) -> Counter<'a> {
    Counter::new(n).engine(Engine::Backtrack).automatic_checkpoint(folder, Duration::ZERO)
}

/// The report of a count, and all its notes.
fn run(counter: Counter<'_>) -> (Report, String) {
    let (sender, receiver) = std::sync::mpsc::channel();
    let counter = counter.on_progress(move |progress| {
        sender.send(progress.notes().join("\n")).unwrap();
        ControlFlow::Continue(())
    });
    (counter.run().unwrap(), receiver.iter().last().unwrap())
}

fn file_of_a_finished_count(n: usize, folder: &Path) -> PathBuf {
    counter(n, folder).run().unwrap().automatic_checkpoint().unwrap().into()
}

#[test]
fn a_short_count_and_the_reference_engine_write_nothing() {
    let folder = tempdir().unwrap();
    let short = Counter::new(12).automatic_checkpoint(folder.path().join("state"), Duration::MAX);
    for counter in [short, counter(12, folder.path()).engine(Engine::Reference)] {
        let report = counter.run().unwrap();
        assert_eq!((report.total(), report.automatic_checkpoint()), (Some(14_200), None));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn only_the_same_count_resumes_and_it_counts_each_unit_once() {
    let folder = tempdir().unwrap();
    let path = file_of_a_finished_count(12, folder.path());
    let (text, units) = (fs::read_to_string(&path).unwrap(), subtotals(&path).len());
    fs::write(&path, text.split_inclusive('\n').take(units / 2).collect::<String>()).unwrap();

    let (other, notes) = run(counter(12, folder.path()).double_check(true));
    assert!(other.automatic_checkpoint() != Some(&path) && notes.is_empty());
    let (resumed, notes) = run(counter(12, folder.path()));
    assert!(notes.starts_with("resuming from"), "{notes}");
    assert_eq!((resumed.total(), subtotals(&path).len()), (Some(14_200), units));
}

#[test]
fn a_file_that_is_damaged_foreign_or_in_dispute_is_set_aside() {
    let folder = tempdir().unwrap();
    let foreign = fs::read_to_string(file_of_a_finished_count(11, folder.path())).unwrap();
    let path = file_of_a_finished_count(12, folder.path());
    let honest = fs::read_to_string(&path).unwrap();
    falsify(&path, subtotals(&path)[0].0, 8);
    let disputed = honest.clone() + &fs::read_to_string(&path).unwrap();
    for text in ["a shopping list".into(), honest.replace("n=12", "n=1x"), foreign, disputed] {
        fs::write(&path, &text).unwrap();
        let (report, notes) = run(counter(12, folder.path()));
        assert!(report.total() == Some(14_200) && notes.contains("starts afresh"), "{notes}");
        assert_eq!(fs::read_to_string(path.with_extension("bad")).unwrap(), text);
    }
}

#[test]
fn a_count_that_fails_its_check_starts_afresh_the_next_time() {
    let folder = tempdir().unwrap();
    let count = || counter(12, folder.path()).double_check(true).run();
    let path = count().unwrap().automatic_checkpoint().unwrap().to_owned();
    falsify(&path, subtotals(&path)[0].0, 8);
    assert!(matches!(count(), Err(Error::CheckFailed(text)) if text.ends_with(".bad")));
    assert_eq!(count().unwrap().total(), Some(14_200));
}

#[test]
fn a_file_that_another_process_has_is_left_alone() {
    let folder = tempdir().unwrap();
    let other_process = File::open(file_of_a_finished_count(12, folder.path())).unwrap();
    other_process.lock().unwrap();
    let (report, notes) = run(counter(12, folder.path()));
    assert_eq!((report.total(), report.automatic_checkpoint()), (Some(14_200), None));
    assert!(notes.contains("without a checkpoint") && notes.contains("another process"), "{notes}");
}

#[test]
fn a_folder_that_cannot_be_made_costs_only_a_note() {
    let folder = tempdir().unwrap();
    let not_a_folder = crate::file(&folder, "file", "");
    // The count must last until its progress is reported again.
    let slow = counter(12, &not_a_folder.join("state"))
        .on_thread_start(|_| std::thread::sleep(Duration::from_millis(500)));
    let (report, notes) = run(slow);
    assert_eq!((report.total(), report.automatic_checkpoint()), (Some(14_200), None));
    assert!(notes.contains("without a checkpoint"), "{notes}");
}
