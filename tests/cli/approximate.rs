//! `queens approximate` and `queens list --random`.

use crate::{feed, run};

/// OEIS A000170.
const Q20: u64 = 39_029_188_884;

#[test]
fn an_estimate_does_not_look_like_a_count_in_any_format() {
    let line = "approximate 20 --error 3% --seed 1 -t 1";
    let plain = run(line).ok();
    assert!(
        plain.starts_with("3.") && plain.contains("e10 ± ") && plain.ends_with("%\n"),
        "{plain}"
    );

    let json = run(&format!("{line} --format json")).json().remove(0);
    let (log10, margin) = (json["log10"].as_f64().unwrap(), json["margin"].as_f64().unwrap());
    assert!(
        margin <= 0.03 && (10f64.powf(log10) / Q20 as f64 - 1.0).abs() < 2.0 * margin,
        "{json}"
    );
    assert!(json["n"] == 20 && json["seed"] == 1 && json["seconds"].is_f64(), "{json}");
    assert!(json["approximation"] == plain.trim() && json.get("count").is_none(), "{json}");

    let csv = run(&format!("{line} --format csv")).ok();
    let start =
        format!("n,approximation,log10,margin,seed,runs,threads,seconds\n20,{}", plain.trim());
    assert!(csv.starts_with(&start), "{csv}");
}

#[test]
fn a_range_passes_over_sizes_that_have_no_solution() {
    let ran = run("approximate 1..4");
    assert_eq!((ran.status, &*ran.out), (0, "1 1.000000e0 ± 0.0001%\n4 2.000000e0 ± 0.0001%\n"));
    assert_eq!(ran.err, "n = 2: there is no solution\nn = 3: there is no solution\n");
    assert_eq!(run("approximate 33..35 --error 10%").ok().lines().count(), 3);
}

#[test]
fn given_queens_count() {
    // Nauck's puzzle has two solutions.
    assert_eq!(run("approximate 8 --place b4,d5").ok(), "2.000000e0 ± 0.0001%\n");
    assert!(
        feed("approximate --board -", ". Q . .\n. . . .\n. . . .\n. . . .\n")
            .out
            .starts_with("1.0")
    );
}

#[test]
fn a_count_that_is_far_from_the_estimate_fails() {
    let expecting = |count| run(&format!("approximate 20 --error 3% --seed 1 --expect {count}"));
    assert_eq!(expecting(Q20).status, 0);
    for (count, side) in [(Q20 / 10 * 11, "above"), (Q20 / 10 * 9, "below"), (0, "below")] {
        let ran = expecting(count);
        assert!(ran.status == 1 && ran.out.contains('±') && ran.err.contains(side), "{ran:?}");
    }
}

#[test]
fn without_a_margin_nothing_is_printed() {
    run("approximate 500 --duration 1ms -t 1").fails(1, "too few runs");
    run("approximate 3").fails(1, "there is no solution");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (line, cause) in [
        ("approximate 3001", "0 to 3000"),
        ("approximate 9..5", "backwards"),
        ("approximate 65 --place 1:1", "limit is 64"),
        ("approximate 8..9 --expect 92", "one size"),
        ("approximate 30 --error 1", "did you mean 1%"),
        ("approximate 30 --error -1%", "expected a margin"),
        ("approximate 30 --duration 5", "unit"),
        ("approximate 30 --expect many", "expected a count"),
        ("list 65", "--random"),
        ("list 3001 --random 1", "3000"),
        ("list 65 --random 1 --place 1:1", "limit is 64"),
        ("list 8 --random 0", "from 1"),
        ("list 8 --random 1 --unique", "cannot be used with"),
        ("list 8 --random 1001 --format svg", "1000 boards"),
        ("list 8 --seed 1", "--random"),
    ] {
        run(line).fails(2, cause);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_there_is() {
    use rustix::process::{Pid, Signal, kill_process};
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let mut command = Command::new(crate::QUEENS);
    command.args("approximate 30 --duration 10m --progress -t 1".split(' '));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(progress.any(|line| line.contains("so far 3.")));
    // A shell starts background jobs with SIGINT ignored, and SIGTERM does the same.
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert!(progress.any(|line| line.starts_with("interrupted after")));
    let ran = crate::Ran::from(child.wait_with_output().unwrap());
    assert!(ran.status == 143 && ran.out.contains("e20 ± "), "{ran:?}");
}

#[test]
fn random_solutions_are_valid_and_follow_their_seed() {
    let drawn = run("list 100 --random 3 --seed 1").ok();
    assert_eq!(drawn.lines().count(), 3);
    assert_eq!(feed("check", &drawn).status, 0);
    assert_eq!(drawn, run("list 100 --random 3 --seed 1 -t 1").ok());
    assert_ne!(drawn, run("list 100 --random 3").ok());
}

#[test]
fn random_solutions_take_given_queens_and_every_format() {
    for format in ["columns", "grid", "numbered", "bars", "json", "fen", "svg"] {
        let line = format!("list 6 --place 1:2 --format {format}");
        assert_eq!(run(&format!("{line} --random 1")).ok(), run(&line).ok());
        run(&format!("list 3 --random 1 --format {format}")).fails(1, "there is no solution");
    }
}

/// Most solutions of this board need one of two settings of a few rows, which the middle rows tend
/// to close. Its count is from a plain estimator that always fills the tightest row: 9.1e32 ± 2%.
const TWO_REGIONS: &str = include_str!("../data/two-regions.txt");

#[test]
fn a_rich_region_behind_tight_rows_or_columns_is_found() {
    let rows: Vec<&[u8]> = TWO_REGIONS.lines().map(str::as_bytes).collect();
    let column = |column: usize| rows.iter().map(move |row| char::from(row[column])).chain(['\n']);
    let transposed: String = (0..rows.len()).flat_map(column).collect();
    for board in [TWO_REGIONS, &transposed] {
        let line = "approximate --board - --error 5% --seed 1 --expect 9.1e32";
        assert_eq!(feed(line, board).status, 0);
    }
}

#[test]
fn random_solutions_come_from_the_rich_region() {
    let is_switch = |row: &&str| row.matches('.').count() == 2;
    let switch = TWO_REGIONS.lines().position(|row| is_switch(&row)).unwrap();
    let drawn = feed("list --board - --random 20 --seed 1", TWO_REGIONS).out;
    let mut columns: Vec<_> = drawn.lines().map(|line| line.split(' ').nth(switch)).collect();
    columns.dedup();
    let [Some(column)] = columns[..] else { panic!("the draws have both settings") };
    // With that queen given, all but a ten-millionth of the solutions must be left.
    let line = format!("approximate --board - --place {}:{column} --error 5% --seed 1", switch + 1);
    assert_eq!(feed(&format!("{line} --expect 9.1e32"), TWO_REGIONS).status, 0);
}
