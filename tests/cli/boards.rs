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
    assert_eq!(run("list 8 --limit 0").ok() + &run("list 3 --quiet").ok(), "");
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

/// The verdicts of a `check` that passed.
#[track_caller]
fn verdicts(input: &str) -> String {
    let ran = feed("check", input);
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.out
}

#[test]
fn check_accepts_what_list_and_construct_write() {
    for format in ["columns", "grid", "numbered", "bars", "json", "fen"] {
        assert_eq!(
            verdicts(&run(&format!("list 10 --format {format}")).ok()),
            "valid: 10 queens\n".repeat(724)
        );
        assert_eq!(
            verdicts(&run(&format!("construct 123 --format {format}")).ok()),
            "valid: 123 queens\n"
        );
    }
    assert_eq!(verdicts(&run("construct 100002").ok()), "valid: 100002 queens\n");
    assert_eq!(verdicts(&run("list 0 --format json").ok()), "valid: 0 queens\n");
    run("construct 3").fails(1, "no solution");
}

#[test]
fn check_names_two_queens_that_clash() {
    let ran = feed("check", "2 4 1 3\n1 2 3 4\n");
    assert_eq!(ran.status, 1);
    assert_eq!(
        ran.out,
        "valid: 4 queens\ninvalid: rows 1 and 2 share a diagonal (columns 1 and 2); at line 2, read as `1 2 3 4`\n"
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
        let prints = ran.status == 0 && ran.out.trim() == value;
        let is_valid = ran.status == 0 && value.parse().is_ok_and(|it| verdicts == vec![true; it]);
        let is_refused = ran.status == 2 && ran.err.contains(", line ");
        let holds = match kind {
            "prints" => prints,
            "valid" => is_valid,
            "refused" => is_refused,
            "exact" => prints || is_refused,
            "right" => is_valid || is_refused,
            "passes" => ran.status == 0,
            "wrong" => ran.status == 1,
            _ => kind == "fails" && matches!(ran.status, 1 | 2),
        };
        assert!(holds, "{case}: {ran:?}");
    }
}

#[test]
fn the_summary_counts_the_boards_and_the_lines_that_were_passed_over() {
    let ran = feed("check", "n = 4\n2 4 1 3\n# 2 more\n2 4 1 3\n2 4 1 1\nTime: 0.1 s (2 runs)\n");
    assert_eq!((ran.status, ran.out.lines().count()), (1, 3));
    let expected = "3 boards read, 2 valid, 1 distinct; passed over 1 line of text with digits\n";
    assert_eq!(ran.err, expected);
    let ran = feed("check", "2 4 1 3\n1 3 5 2 4\n");
    assert_eq!(ran.err, "2 boards read, 2 valid, 2 distinct, of sizes 4 to 5\n");
}

#[test]
fn a_board_of_another_size_is_invalid() {
    for board in ["2 4 1 3", "b4 d3 a2 c1", ".Q..\n...Q\nQ...\n..Q.", "1Q2/3Q/Q3/2Q1"] {
        let ran = feed("check --size 5", board);
        assert_eq!(ran.status, 1);
        assert!(ran.out.starts_with("invalid: the board has size 4, not 5; at line 1, read as `"));
        assert_eq!(feed("check --size 4", board).status, 0);
    }
}

#[test]
fn all_wants_every_solution_once_in_any_order() {
    let listing = run("list 8").ok();
    let mut lines: Vec<&str> = listing.lines().rev().collect();
    let ran = feed("check --all", &lines.join("\n"));
    assert_eq!((ran.status, &*ran.err), (0, "92 boards read, 92 valid, 92 distinct\n"));

    // The last two lines are the two lowest solutions.
    (lines[90], lines[91]) = (lines[5], lines[0]);
    let ran = feed("check --all --size 8", &lines.join("\n"));
    assert_eq!((ran.status, ran.out), (1, "valid: 8 queens\n".repeat(92)));
    assert!(ran.err.contains(&format!("2 boards came again, first `{}` at line 91", lines[5])));
    assert!(
        ran.err.contains("lacks 2 of the 92 solutions, first `1 5 8 6 3 7 2 4`"),
        "{}",
        ran.err
    );

    assert_eq!(feed("check --all", "2 4 1 3\n3 1 4 2\n1 1 1 1").status, 1);
    assert_eq!(feed("check --all", "2 4 1 3\n3 1 4 2\n1 3 5 2 4").status, 1);
    assert_eq!(feed("check --all --size 3", "[]").status, 0);
    feed("check --all --size 4", "").fails(2, "holds no board");
    run("check --all --size 17").fails(2, "up to size 16");
    feed("check --all", &run("construct 17").ok()).fails(2, "up to size 16");
}

#[test]
fn an_answer_must_keep_to_its_puzzle() {
    // Nauck's puzzle of 1850 has two solutions.
    let answers = run("list 8 --place b4,d5").ok();
    assert_eq!(feed("check --size 8 --place b4,d5 --all", &answers).status, 0);
    let one = feed("check --size 8 --place b4,d5 --all", answers.lines().next().unwrap());
    assert!(one.status == 1 && one.err.contains("lacks 1 of the 2 solutions"), "{one:?}");
    feed("check --place b4", "2 4 1 3").fails(2, "--size");
    feed("check --board -", "2 4 1 3").fails(2, "both");

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("puzzle"), ".#..\n....\n....\n....\n").unwrap();
    let rows =
        run_in(folder.path(), "check --board puzzle --format json", "2 4 1 3\n3 1 4 2\n").json();
    let fault = "the queen on row 1, column 2 is on a blocked square";
    assert_eq!(
        rows[0],
        serde_json::json!({"line": 1, "valid": false, "size": 4, "fault": fault, "read_as": "2 4 1 3"})
    );
    assert_eq!(rows[1]["valid"], true);
    assert!(
        feed("check --size 4 --place 1:3", "2 4 1 3").out.contains("row 1, column 3 is missing")
    );
}

#[test]
fn a_board_file_is_always_described_in_one_line() {
    let ran = feed("count --board -", ".#..\n....\n...Q\n....\n");
    let expected = "note: standard input has size 4, 1 queen (3:4) and 1 blocked square (1:2)\n";
    assert_eq!((ran.status, &*ran.out, &*ran.err), (0, "1\n", expected));
    let ran = feed("8 --board - --as queens --base 1", "5 2\n4 4\n");
    assert_eq!((&*ran.out, ran.err.lines().count()), ("2\n", 1));
    assert!(ran.err.contains("2 queens (4:4 5:2) and no blocked squares"));
}

#[test]
fn a_legend_must_make_sense() {
    run("check --queen x --blocked x").fails(2, "different characters");
    run("check --queen xy").fails(2, "one character");
    run("check --base 2").fails(2, "--base");
    run("8 --as queens").fails(2, "--board");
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
    assert_eq!(verdicts(&first), "valid: 22 queens\n");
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
