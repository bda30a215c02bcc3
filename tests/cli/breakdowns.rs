//! `--by-first-row`, `--by-square` and `--plot`. The rows are those of OEIS A059963.

use crate::journals::made_up;
use crate::{run, run_in};
use std::fs;
use tempfile::tempdir;

/// The two solutions, `2 4 1 3` and `3 1 4 2`.
const FOUR: &str = "0 1 1 0\n1 0 0 1\n1 0 0 1\n0 1 1 0\n";

#[test]
fn a_range_takes_given_queens_and_breakdowns() {
    assert_eq!(run("4..8 --place 1:1").ok(), "4 0\n5 2\n6 0\n7 4\n8 4\n");
    assert_eq!(run("0..2 --by-first-row").ok(), "1 1 1\n2 1 0\n2 2 0\n");
    assert_eq!(run("3..4 --by-square").ok(), format!("{}\n{FOUR}", "0 0 0\n".repeat(3)));
}

#[test]
fn squares_are_rows_from_the_top_in_every_format() {
    assert_eq!(run("4 --by-square --place 1:2").ok(), "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n");
    let rows = run("4 --by-square --place 1:2 --format json").json();
    let taken = rows.iter().filter(|square| square["count"] == "1");
    let taken: Vec<_> =
        taken.map(|square| format!("{}:{}", square["row"], square["column"])).collect();
    assert_eq!((rows.len(), taken.join(" ")), (16, "1:2 2:4 3:1 4:3".into()));
    let csv = run("4 --by-square --format csv").ok();
    assert!(csv.lines().count() == 17 && csv.contains(",row,column\n") && csv.ends_with(",4,4\n"));
}

#[test]
fn merge_prints_and_draws_what_the_shards_counted() {
    let folder = tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line, "");
    for k in 1..=2 {
        assert_eq!(run(&format!("8 --by-first-row --shard {k}/2 --checkpoint row-{k}")).status, 0);
        assert_eq!(run(&format!("4 --by-square --shard {k}/2 --checkpoint square-{k}")).status, 0);
    }
    assert_eq!(run("merge -q row-1 row-2").ok(), "1 4\n2 8\n3 16\n4 18\n5 18\n6 16\n7 8\n8 4\n");
    assert_eq!(run("merge -q square-1 square-2 --plot merged.svg").ok(), FOUR);
    run("4 --by-square --plot whole.svg").ok();
    let [merged, whole] = ["merged.svg", "whole.svg"]
        .map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert!(
        merged == whole && whole.matches("<title>").count() == 16 && whole.contains("1:2 has 1<")
    );

    run("merge row-1 square-2").fails(2, "another run");
    run("merge row-1 row-2 --plot row.svg").fails(2, "--by-square");
    run("merge --plot square-1 square-2").fails(2, "square-1 is not a picture");
    run("4 --by-square --plot j --checkpoint j").fails(2, "file of their own");
}

#[test]
fn a_first_row_must_add_up_to_the_published_total() {
    let folder = tempdir().unwrap();
    run_in(folder.path(), "6 --by-first-row --engine backtrack --checkpoint j", "").ok();
    crate::journals::falsify(&folder.path().join("j"), 0, 8);
    let ran = run_in(folder.path(), "merge j", "");
    assert!(ran.status == 1 && ran.err.contains("gave 12, but OEIS A000170 has 4"), "{ran:?}");

    // A plain count's records have too few subtotals to stand for it.
    let journal = fs::read_to_string(folder.path().join("j")).unwrap();
    fs::write(folder.path().join("j"), made_up(crate::journals::identity(&journal), &[4])).unwrap();
    run_in(folder.path(), "merge j", "").fails(1, "work is missing");
}

#[test]
fn every_question_has_an_estimate() {
    for (question, engine) in [
        ("16 --place a1", "parity"),
        ("14 --by-square --engine parity", "parity"),
        ("14 --engine backtrack", "backtrack"),
    ] {
        let estimate = &run(&format!("estimate {question} --format json")).json()[0];
        assert!(
            estimate["engine"] == engine && estimate["core_seconds"].as_f64() > Some(0.0),
            "{estimate}"
        );
    }
}
