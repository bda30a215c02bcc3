//! `merge` and `status`.

use crate::journals::{falsify, made_up, subtotals};
use crate::{Ran, run_in};
use std::fs;
use tempfile::{TempDir, tempdir};

fn run(folder: &TempDir, line: &str) -> Ran {
    run_in(folder.path(), line, "")
}

#[test]
fn merge_gives_no_number_until_every_shard_is_done() {
    let folder = tempdir().unwrap();
    let run = |line: &str| run(&folder, line);
    let shard = |k: u32| run(&format!("13 --engine backtrack --shard {k}/6 --checkpoint {k}")).ok();
    assert!(shard(2).starts_with("shard 2/6") && shard(6).starts_with("shard 6/6"));
    run("merge 2 6").fails(1, "unfinished: 1,3-5\n");
    let status = run("status 2 6").ok();
    assert!(status.ends_with("unfinished: 1,3-5\n") && status.contains("time left:  about "));
    for k in [1, 3, 4, 5] {
        shard(k);
    }
    assert_eq!(run("merge 1 2 3 4 5 6 6 --quiet").ok(), "73712\n");
    assert_eq!(run("merge . --format json").json()[0]["matches_published"], true);
    run("13 --shard 1/6 --checkpoint 1 --double-check").ok();
    run("merge .").fails(1, "of 6 shards with --double-check, these are unfinished: 2-6\n");

    assert!(run("12 --shard 1/1 --checkpoint other --format json").json()[0]["count"].is_null());
    run("merge 1 other").fails(2, "another run (n=12, not n=13)");
    run("merge absent").fails(2, "absent");
    run("12 --checkpoint .").fails(2, "not a regular file");
}

#[test]
fn a_recount_a_copy_and_an_empty_file_are_told_apart() {
    let folder = tempdir().unwrap();
    for name in ["first", "recount"] {
        run(&folder, &format!("8 --engine backtrack --unique --checkpoint {name}")).ok();
    }
    fs::copy(folder.path().join("first"), folder.path().join("copy")).unwrap();
    fs::write(folder.path().join("empty"), "").unwrap();
    for (extra, remark) in [
        ("recount", "6 units recorded twice and agreed\n"),
        ("copy", "0 units recorded twice and agreed; 6 records only copied"),
        ("empty", "no work, in empty"),
    ] {
        let ran = run(&folder, &format!("merge first {extra}"));
        assert!(
            ran.out == "12\n" && ran.err.contains(remark) && ran.err.contains("total: 92;"),
            "{ran:?}"
        );
    }
    assert_eq!(run(&folder, "merge . --format json").json()[0]["total"], "92");
}

#[test]
fn the_machines_are_summed_up() {
    let folder = tempdir().unwrap();
    run(&folder, "12 --kernel portable --checkpoint j").ok();
    let status = &run(&folder, "status j --format json").json()[0];
    let host = status["machines"][0]["host"].as_str().unwrap();
    let kind = format!("by queens {}, portable kernel, ", env!("CARGO_PKG_VERSION"));
    for text in [run(&folder, "status j").ok(), run(&folder, "merge j").err] {
        assert!(
            text.contains(&kind) && text.contains(host) && text.contains("1 time on 1 host"),
            "{text}"
        );
    }
    assert!(run(&folder, "status j").ok().contains(&format!("this host:  {host}\n")));
    assert_eq!(status["machines"][0]["units"], status["units"]);
    assert_eq!(status["core_seconds_left"], 0.0);
}

#[test]
fn every_conflict_is_reported_with_both_files() {
    let folder = tempdir().unwrap();
    for name in ["good", "bad"] {
        run(&folder, &format!("10 --engine backtrack --checkpoint {name}")).ok();
    }
    let right = subtotals(&folder.path().join("good"));
    for unit in [1, 3] {
        falsify(&folder.path().join("bad"), unit, 8);
    }
    let (merged, status) = (run(&folder, "merge good bad"), run(&folder, "status good bad"));
    for (unit, subtotal) in [right[1], right[3]] {
        for part in
            [format!("unit {unit} is {subtotal} in good"), format!("and {} in bad", subtotal + 8)]
        {
            merged.fails(1, &part);
            assert!(status.status == 1 && status.out.contains(&part), "{status:?}");
        }
    }
}

#[test]
fn a_total_that_is_not_the_published_one_is_printed_and_fails() {
    let folder = tempdir().unwrap();
    let journal = made_up("n=8 engine=backtrack board=empty passes=count:4:1", &[93]) + "torn";
    fs::write(folder.path().join("j"), journal).unwrap();
    let ran = run(&folder, "merge j");
    assert_eq!((ran.status, &*ran.out), (1, "93\n"));
    assert!(ran.err.contains("A000170 has 92") && ran.err.contains("1 torn or damaged record"));
}

#[test]
fn a_new_total_says_that_it_is_new_and_must_fit_the_symmetric_counts() {
    let folder = tempdir().unwrap();
    // P + 2R is a multiple of 8 at n = 30.
    for (total, status, remark) in [(80, 0, "it passes the test"), (84, 1, "fails the test")] {
        let journal = made_up("n=30 engine=backtrack board=empty passes=count:216960:1", &[total]);
        fs::write(folder.path().join("j"), journal).unwrap();
        let ran = run(&folder, "merge j");
        assert_eq!((ran.status, &ran.out), (status, &format!("{total}\n")));
        assert!(
            ran.err.contains("no published value of Q(30)") && ran.err.contains(remark),
            "{ran:?}"
        );
    }
}

#[test]
fn each_pass_is_shown_and_a_total_is_unconfirmed_until_the_double_check_has_passed() {
    let folder = tempdir().unwrap();
    let run = |line: &str| run(&folder, line);
    run("12 --engine backtrack --checkpoint first").ok();
    assert!(run("merge first").err.contains("check: no double check was asked for\n"));

    run("12 --double-check --skip first --shard 1/2 --checkpoint second").ok();
    let (merged, status) = (run("merge ."), run("status .").ok());
    merged.fails(1, "work is missing");
    for text in [&merged.err, &status] {
        let lines =
            [" units (100.0%)\n", " recount, ", "gave 14200, unconfirmed by the double check\n"];
        assert!(lines.iter().all(|line| text.contains(line)) && !text.contains("passed"), "{text}");
    }
    let fields = &run("status . --format json").json()[0];
    assert!(fields["unconfirmed_total"] == "14200" && fields["double_checked"] == false);
    assert_eq!(fields["pass_progress"][0]["units_done"], fields["pass_progress"][0]["units"]);

    run("12 --double-check --skip . --checkpoint third").ok();
    let (merged, status) = (run("merge ."), run("status .").ok());
    assert_eq!(merged.out, "14200\n");
    for text in [&merged.err, &status] {
        assert!(
            text.contains("the double check passed") && !text.contains("unconfirmed"),
            "{text}"
        );
    }
}

#[test]
fn two_engines_in_one_run_are_refused() {
    let folder = tempdir().unwrap();
    let run = |line: &str| run(&folder, line);
    for (board, old, new) in [("", "parity", "sweep"), ("--place a1", "backtrack", "parity")] {
        for (k, engine) in [(1, old), (2, new)] {
            fs::write(folder.path().join(k.to_string()), "").unwrap();
            run(&format!("12 {board} --engine {engine} --shard {k}/2 --checkpoint {k}")).ok();
        }
        for line in ["merge 1 2", "merge 2 1", "status ."] {
            run(line).fails(2, "the units of two engines do not add up");
        }
    }
}

#[test]
fn a_board_cannot_have_more_solutions_than_the_empty_one() {
    let folder = tempdir().unwrap();
    let run = |line: &str| run(&folder, line);
    let count = "8 --place a1 --engine backtrack --checkpoint j";
    assert_eq!(run(count).out, "4\n");
    // Q(8) is 92. The second forgery is more than there are ways to place eight rooks.
    for (excess, bound) in [(89, "only 92 solutions"), (40_320, "this board has at most")] {
        falsify(&folder.path().join("j"), 0, excess);
        run("merge j").fails(1, bound);
        run(count).fails(1, bound);
        assert!(run("status j").out.contains("which cannot be"));
    }
}

#[test]
fn status_shows_a_total_that_is_not_the_published_one_as_a_fault() {
    let folder = tempdir().unwrap();
    let (run, journal) = (|line| run_in(folder.path(), line, ""), folder.path().join("j"));
    run("12 --engine backtrack --checkpoint j").ok();
    assert!(!run("status j").ok().contains("fault"));
    falsify(&journal, subtotals(&journal)[0].0, 8);
    assert!(run("status j").ok().contains("gave 14208, but OEIS A000170 has 14200"));
    assert_eq!(run("merge j").status, 1);
}

#[test]
fn the_units_that_are_left_can_be_listed_and_counted_by_their_numbers() {
    let folder = tempdir().unwrap();
    let run = |line: &str| run(&folder, &format!("{line} --engine backtrack --double-check"));
    run("12 --shard 2/3 --checkpoint shard").ok();
    let listing = run("estimate 12 --dry-run --skip . --list-units").ok();
    let left: Vec<&str> = listing.lines().map(|line| line.split(' ').next().unwrap()).collect();
    // Out of order, and with one unit twice.
    let first = format!("{},{}", left[5], left[..9].join(","));
    let said = run(&format!("12 --unit {first} --checkpoint first")).ok();
    assert!(said.starts_with("finished 9 units"), "{said}");
    self::run(&folder, "merge .").fails(1, "unfinished");

    let rest = run(&format!("12 --unit {} --checkpoint rest --format json", left[9..].join(",")));
    assert!(rest.json()[0]["count"].is_null());
    let merged = &self::run(&folder, "merge . --format json").json()[0];
    assert!(merged["count"] == "14200" && merged["units_confirmed"] == 0, "{merged}");
    assert_eq!(run("estimate 12 --dry-run --skip . --list-units").ok(), "");

    run("12 --unit 99999 --checkpoint other").fails(2, "there is no unit 99999");
    run("12 --unit 1").fails(2, "--checkpoint");
    assert!(!folder.path().join("other").exists());
}

#[test]
fn a_run_that_has_just_begun_has_a_status_and_no_total() {
    let folder = tempdir().unwrap();
    for _ in ["with no journal", "with an empty one"] {
        assert!(run(&folder, "status .").ok().contains("has just begun"));
        assert_eq!(run(&folder, "status . --format json").json()[0]["finished"], false);
        run(&folder, "merge .").fails(2, "no work has been recorded");
        fs::write(folder.path().join("first.journal"), "").unwrap();
    }
    run(&folder, "status absent").fails(2, "absent");
}
