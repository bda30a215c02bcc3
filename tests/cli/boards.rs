use crate::{QUEENS, feed, run, run_in};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

#[test]
fn the_92_solutions_come_in_order() {
    let text = run("list 8").ok();
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!((lines.len(), lines[0], lines[91]), (92, "1 5 8 6 3 7 2 4", "8 4 1 3 6 2 7 5"));
    assert!(lines.is_sorted_by(|a, b| a < b));
    assert_eq!(run("list 8 --engine reference").ok(), text);
    assert_eq!(run("list 8 --unique").ok().lines().count(), 12);
    assert_eq!(run("list 8 --limit 0").ok() + &run("list 3").ok(), "");
}

#[test]
fn the_formats_are_as_documented() {
    assert_eq!(run("list 4 --format numbered").ok(), include_str!("../data/layout-numbered.txt"));
    assert_eq!(run("list 8 --limit 1 --format bars").ok(), include_str!("../data/layout-bars.txt"));
    assert_eq!(run("list 8 --limit 1 --format json").ok(), "[1,5,8,6,3,7,2,4]\n");
    assert_eq!(run("list 8 --limit 1 --format fen").ok(), "Q7/4Q3/7Q/5Q2/2Q5/6Q1/1Q6/3Q4\n");
    let grids = ". Q . .\n. . . Q\nQ . . .\n. . Q .\n\n. . Q .\nQ . . .\n. . . Q\n. Q . .\n";
    assert_eq!(run("list 4 --format grid").ok(), grids);
    assert!(run("list 20 --limit 3 --format numbered").ok().starts_with("3 solutions:\n"));
    let picture = run("list 8 --format svg").ok();
    assert!(picture.matches("<use ").count() == 92 * 8 && picture.ends_with("</svg>\n"));
}

#[test]
fn check_accepts_what_list_and_construct_write() {
    for format in ["columns", "grid", "numbered", "bars", "json", "fen"] {
        assert_eq!(
            feed("check", &run(&format!("list 10 --format {format}")).ok()).ok(),
            "valid: 10 queens\n".repeat(724)
        );
        assert_eq!(
            feed("check", &run(&format!("construct 123 --format {format}")).ok()).ok(),
            "valid: 123 queens\n"
        );
    }
    assert_eq!(feed("check", &run("construct 100002").ok()).ok(), "valid: 100002 queens\n");
    assert_eq!(feed("check", &run("list 0 --format json").ok()).ok(), "valid: 0 queens\n");
    run("construct 3").fails(1, "no solution");
}

#[test]
fn check_names_two_queens_that_clash() {
    let ran = feed("check", "2 4 1 3\n1 2 3 4\n");
    assert_eq!(ran.status, 1);
    assert_eq!(
        ran.out,
        "valid: 4 queens\ninvalid: rows 1 and 2 share a diagonal (columns 1 and 2); at line 2\n"
    );

    let row = |queen: usize| {
        (1..=8).map(|c| if c == queen { "Q| " } else { "*| " }).collect::<String>() + "\n"
    };
    let ran =
        feed("check", &([1, 3, 5, 7, 2, 4, 6, 1].map(row).concat() + "-----------------------\n"));
    assert!(ran.status == 1 && ran.out.starts_with("invalid: rows 1 and 8 share a column"));
}

#[test]
fn check_refuses_input_without_a_board_or_past_its_limit() {
    feed("check", "\n").fails(2, "holds no board");
    feed("check", &"2 ".repeat(10_000_001)).fails(2, "at most 10000000 queens");
}

#[test]
fn files_that_people_bring_give_the_listed_results() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/boards");
    for case in include_str!("../data/boards/cases.tsv").lines().filter(|l| !l.starts_with('#')) {
        let (line, expected) = case.split_once('\t').unwrap();
        let (kind, value) = expected.split_once(' ').unwrap_or((expected, ""));
        let ran = run_in(&folder, line, "");
        let verdicts = Vec::from_iter(ran.out.lines().map(|line| line.starts_with("valid: ")));
        let holds = match kind {
            "prints" => ran.status == 0 && ran.out.trim() == value,
            "noted" => ran.status == 0 && ran.out.trim() == value && ran.err.contains("--base"),
            "valid" => ran.status == 0 && verdicts == vec![true; value.parse().unwrap()],
            "refused" => ran.status == 2 && ran.out.is_empty() && ran.err.contains(value),
            _ => kind == "fails" && matches!(ran.status, 1 | 2),
        };
        assert!(holds, "{case}: {ran:?}");
    }
}

#[test]
fn one_note_counts_the_skipped_lines_that_hold_digits() {
    let ran =
        feed("check", "Results\nn = 4\nSolution 1: 2 4 1 3\n# 2 more\nTime: 0.1 s (2 runs)\n");
    assert_eq!((ran.status, &*ran.out), (0, "valid: 4 queens\n"));
    assert_eq!(ran.err, "note: skipped 3 lines of titles, comments or statistics with digits\n");
}

#[test]
fn a_legend_must_make_sense() {
    run("check --queen x --blocked x").fails(2, "different characters");
    run("check --queen xy").fails(2, "one character");
    run("check --base 2").fails(2, "--base");
    run("8 --place 1:1 --base 0").fails(2, "--board");
}

#[test]
fn a_closed_pipe_ends_a_listing_silently() {
    let mut child = Command::new(QUEENS)
        .args(["list", "22"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut first = String::new();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut first).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(141), &[][..]));
    assert_eq!(feed("check", &first).ok(), "valid: 22 queens\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_device_is_an_error() {
    for line in ["list 8", "8", "construct 9", "verify 4", "completions bash", "man", "--help"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = Command::new(QUEENS).args(line.split(' ')).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert_eq!(
            String::from_utf8(output.stderr).unwrap().matches("No space left").count(),
            1,
            "{line}"
        );
    }
}
