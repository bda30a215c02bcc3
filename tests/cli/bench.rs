use crate::{Ran, feed, run, run_in};
use serde_json::{Value, json};
use std::fs;

/// What `queens bench 17 -t 1,2 --format json` printed in release 0.1.
const OLD_RESULT: &str = include_str!("../data/bench/release-0.1.json");
/// The three kinds of result, as release 0.2 printed them on a machine that was busy.
const SCALING: &str = include_str!("../data/bench/release-0.2-scaling.json");
const SCORE: &str = include_str!("../data/bench/release-0.2-score.json");
const BURN_IN: &str = include_str!("../data/bench/release-0.2-burn-in.json");

/// The names of the fields of a file's last record, in their order.
fn keys(json_lines: &str) -> Vec<String> {
    let last: Value = serde_json::from_str(json_lines.lines().last().unwrap()).unwrap();
    last.as_object().unwrap().keys().cloned().collect()
}

/// Compares the results in `text`, and returns how that went and the picture.
fn compare_and_plot(text: &str) -> (Ran, String) {
    let folder = tempfile::tempdir().unwrap();
    let ran = run_in(folder.path(), "bench --compare - --format json --plot plot.svg", text);
    assert_eq!(ran.status, 0, "{ran:?}");
    let plot = fs::read_to_string(folder.path().join("plot.svg")).unwrap();
    assert!(!plot.contains("NaN") && !plot.contains("inf"), "{plot}");
    (ran, plot)
}

#[test]
fn bench_reports_each_thread_count_and_warns_of_short_runs() {
    let folder = tempfile::tempdir().unwrap();
    let ran =
        run_in(folder.path(), "bench 8 --threads 3,1 --runs 1 --format json --plot plot.svg", "");
    let rows = ran.json();
    assert_eq!((ran.status, rows.len()), (0, 2));
    assert!(rows[0]["threads"] == 1 && rows[0]["speedup"] == 1.0 && rows[1]["threads"] == 3);
    assert!(
        rows[1]["count"] == "92"
            && rows[1]["median_seconds"].is_f64()
            && rows[1]["processor"].is_string()
    );
    assert!(
        ran.err.contains("fewer than 3 runs")
            && ran.err.contains("too few to keep every thread busy")
    );
    let plot = std::fs::read_to_string(folder.path().join("plot.svg")).unwrap();
    assert!(plot.matches("<circle").count() == 2 * 2 && !plot.contains("NaN"));
    assert_eq!(run("bench 2 -t 1 --format json").json()[0]["speedup"], 1.0);
    assert!(run("bench 8 -t 1 --format csv").out.starts_with("n,threads,median_seconds,speedup,"));
}

#[test]
fn the_record_is_full_and_keeps_the_columns_of_earlier_releases_first() {
    let ran = run("bench 8 -t 1 --runs 2 --format json");
    let (row, fields) = (&ran.json()[0], keys(&ran.out));
    assert!(fields.starts_with(&keys(OLD_RESULT)) && fields.starts_with(&keys(SCALING)));
    assert_eq!(row["run_seconds"].as_array().unwrap().len(), 2);
    assert!(row["compiler"].as_str().unwrap().starts_with("rustc 1."));
    assert!(row["date"].as_str().unwrap().ends_with('Z') && row["os"].is_string());
    assert!(row["memory_bytes"].as_u64() > Some(0));
}

#[test]
fn a_burn_in_shows_its_rate_and_ends_with_its_tally() {
    let folder = tempfile::tempdir().unwrap();
    let line = "bench 10 --duration 1200ms -t 2 --format json --plot plot.svg";
    let ran = run_in(folder.path(), line, "");
    let rows = ran.json();
    let [first, .., last] = &rows[..] else { panic!("{ran:?}") };
    assert!(ran.status == 0 && first["counts_per_minute"].as_f64() > Some(0.0));
    assert!(last["runs"].as_u64() > Some(1) && last["failures"] == 0 && last["complete"] == true);
    assert!(keys(&ran.out).starts_with(&keys(BURN_IN)));
    assert!(feed("bench --compare -", &ran.out).out.contains("burn-in of n = 10"));
    let plot = fs::read_to_string(folder.path().join("plot.svg")).unwrap();
    assert!(plot.contains("Counts a minute on 2 threads"));
}

#[test]
fn options_that_do_not_go_together_are_refused_at_once() {
    for (line, cause) in [
        ("--score 20", "cannot be used with"),
        ("--score --duration 1s", "cannot be used with"),
        ("--score -t 1,2", "not a list"),
        ("--duration 90", "with its unit"),
        ("--duration 0s", "with its unit"),
        ("--duration 10M", "with its unit"),
        ("32 --duration 1s", "published count"),
        ("--compare a.json --pin", "cannot be used with"),
        ("--compare no-such-file", "cannot read no-such-file"),
    ] {
        run(&format!("bench {line}")).fails(2, cause);
    }
}

#[test]
fn results_of_two_releases_are_compared_and_a_name_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let score = json!({
        "workload": "parity-18-v9", "single": 120.0, "multi": 480.0, "threads": 8,
        "processor": "=R&D <b>, \"8\"", "cores": 8, "version": "9.0.0",
    });
    fs::write(folder.path().join("old"), OLD_RESULT).unwrap();
    fs::write(folder.path().join("new"), format!("\u{feff}{score:#}")).unwrap();
    let compare =
        |rest: &str| run_in(folder.path(), &format!("bench --compare old new {rest}"), "");

    let ran = compare("--format json --plot both.svg");
    assert!(
        ran.status == 0
            && ran.err.contains("workloads differ")
            && ran.err.contains("versions differ")
    );
    let rows = ran.json();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["threads"])), [1, 2, 1, 8]);
    assert!(rows[3]["median_seconds"] == 0.125 && rows[3]["speedup"] == 4.0);
    let plot = fs::read_to_string(folder.path().join("both.svg")).unwrap();
    assert!(plot.contains("=R&amp;D &lt;b&gt;") && plot.matches("<circle").count() == 8);
    assert!(compare("--format csv").out.contains(",\"'=R&D <b>, \"\"8\"\"\","));
    assert!(compare("").out.contains("480.0"));
    compare("--plot old").fails(2, "would overwrite");

    let twice = feed("bench --compare -", &OLD_RESULT.repeat(2)).out;
    assert!(twice.contains("[2] seconds") && !twice.contains("[3]"));
}

#[test]
fn each_kind_that_release_0_2_saved_is_read_and_drawn_in_its_own_way() {
    let (ran, plot) = compare_and_plot(SCALING);
    assert_eq!(ran.json()[1]["median_seconds"], 0.012710293);
    assert!(plot.contains("N-Queens scaling") && plot.contains(">1.01×<"));

    let (ran, plot) = compare_and_plot(SCORE);
    assert!(ran.json().iter().all(|row| row["single"] == 168.0 && row["multi"] == 288.5));
    assert!(plot.contains("N-Queens score") && plot.contains(">288.5<"));

    let (ran, plot) = compare_and_plot(BURN_IN);
    assert_eq!(ran.json()[0]["workload"], "burn-in of n = 17, parity engine");
    assert!(plot.contains("first 373.9 (dashed), last 547.1: 146%"));
    assert_eq!(plot.matches("<circle").count(), 4);

    let (ran, plot) = compare_and_plot(&[OLD_RESULT, SCALING, SCORE, BURN_IN].concat());
    assert_eq!(ran.json().len(), 2 + 2 + 2 + 1);
    assert!(plot.contains("the workloads differ"));
}

#[test]
fn each_machine_has_bars_as_long_as_its_scores() {
    let score = |single: f64, multi: f64| {
        let fields = json!({
            "workload": "w", "single": single, "multi": multi, "threads": 8,
            "processor": "P", "cores": 8, "version": "9",
        });
        format!("{fields}\n")
    };
    let (ran, plot) = compare_and_plot(&(score(100.0, 800.0) + &score(400.0, 1600.0)));
    assert!(ran.err.is_empty() && !plot.contains("noisy"), "{ran:?}");
    let width = |bar: &str| bar.split("width=\"").nth(1)?.split('"').next()?.parse::<f64>().ok();
    let bars = plot.lines().filter(|line| line.contains(r#"height="22.0""#));
    let lengths: Vec<f64> = bars.filter_map(width).collect();
    // Lengths are rounded to a tenth of a pixel.
    let ratios = [lengths[2] / lengths[0], lengths[3] / lengths[1]];
    assert_eq!(ratios.map(|ratio| format!("{ratio:.1}")), ["4.0", "2.0"]);
}

#[test]
fn labelled_scores_are_compared_by_their_ratios_across_releases_and_kernels() {
    let score = |label: &str, release: &str, kernel: &str, factor: f64| {
        let fields = json!({
            "workload": format!("parity-18-v{release}"), "single": 100.0 * factor, "multi": 400.0 * factor,
            "threads": 4, "kernel": kernel, "processor": "P", "cores": 4, "version": format!("{release}.0"),
            "classic_workload": "bitmask-16-r1", "classic_single": 8.0 * factor,
            "classic_multi": 30.0 * factor, "label": label,
        });
        format!("{fields}\n")
    };
    let same = score("old <box>", "0.4", "avx2", 1.0) + &score("new", "0.4", "avx512", 1.5);
    let table = feed("bench --compare -", &same).ok();
    let last: Vec<&str> = table.lines().last().unwrap().split_whitespace().collect();
    assert_eq!(last.join(" "), "[2] new avx512 150.0 1.50 600.0 1.50 12.00 1.50 45.00 1.50");
    assert!(!table.contains("seconds"));

    let (ran, plot) = compare_and_plot(&(same + &score("later", "0.5", "neon", 2.0)));
    let row = ran.json().pop().unwrap();
    assert!(
        row["classic_multi_ratio"] == 2.0
            && row["multi_ratio"].is_null()
            && row["label"] == "later"
    );
    assert!(ran.err.contains("only the classic figures") && plot.contains("old &lt;box&gt;: P"));
}

#[test]
fn a_label_is_the_last_column_of_a_result() {
    let table = run("bench 8 -t 1 --runs 1 --label =rack7 --format csv").out;
    let lines: Vec<&str> = table.lines().collect();
    assert!(lines[0].ends_with(",noisy,label") && lines[1].ends_with(",'=rack7"), "{table}");
    run(&format!("bench 8 --label {}", "x".repeat(81))).fails(2, "1 to 80 characters");
    assert!(run("--help").ok().contains("Score this machine, burn it in"));
}

#[test]
fn a_noisy_score_is_called_so_on_stderr_in_its_row_and_in_its_picture() {
    let (ran, plot) = compare_and_plot(SCORE);
    assert!(ran.err.contains("too noisy to quote: typical runs on 1 thread differ"), "{ran:?}");
    assert!(ran.json()[0]["noisy"] == true && plot.contains("Too noisy to quote"));
}

#[test]
fn the_lines_of_a_burn_in_that_was_cut_off_do_not_join_the_next_one() {
    let cut_off = &BURN_IN[..BURN_IN.find("{\"runs\"").unwrap()];
    feed("bench --compare -", cut_off).fails(2, "cut off before its summary");
    let (ran, plot) = compare_and_plot(&[cut_off, BURN_IN].concat());
    assert!(ran.err.contains("which is left out"));
    assert_eq!(plot.matches("<circle").count(), 4);
}

#[test]
fn what_is_no_result_is_refused_with_its_cause() {
    let no_time = OLD_RESULT.replace("\"median_seconds\":", "\"median_seconds\":-");
    for (text, cause) in [
        ("", "holds no result"),
        ("n,threads\n8,1\n", "is not JSON"),
        (&OLD_RESULT[..50], "is not JSON"),
        ("{\"n\":8,\"count\":\"92\"}", "`processor`"),
        (&no_time, "`median_seconds`"),
        (&SCORE.replace("168.0", "null"), "`single`"),
        (&SCORE.replace("168.0", "\"fast\""), "no usable `single`"),
        (&SCORE.replace("\"0.2.0\"", "null"), "no usable `version`"),
        (
            &SCALING.replace("\"threads\":2", "\"threads\":0"),
            "record 2, there is no usable `threads`",
        ),
        (&BURN_IN.replace("373.87197062602576", "0"), "`counts_per_minute`"),
        (&compare_and_plot(SCORE).0.out, "--compare itself"),
    ] {
        feed("bench --compare -", text).fails(2, cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn pinned_threads_keep_to_one_core_each_and_an_interrupt_prints_what_finished() {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    let line = "bench 13 --engine backtrack -t 1,2 --runs 1000 --pin --format json";
    let mut command = Command::new(crate::QUEENS);
    command.args(line.split(' ')).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    // Each run has new threads, so that the eighth pinned one comes after some runs have finished.
    let mut pinned = std::collections::HashSet::new();
    while pinned.len() < 8 {
        assert!(child.try_wait().unwrap().is_none(), "no thread was pinned");
        for task in fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().flatten() {
            let status = fs::read_to_string(task.path().join("status")).unwrap_or_default();
            let cores = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"));
            if cores.is_some_and(|cores| cores.trim().parse::<usize>().is_ok()) {
                pinned.insert(task.file_name());
            }
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    let pid = rustix::process::Pid::from_child(&child);
    rustix::process::kill_process(pid, rustix::process::Signal::TERM).unwrap();
    let output = child.wait_with_output().unwrap();
    let first = String::from_utf8(output.stdout).unwrap().lines().next().unwrap().to_owned();
    let row: serde_json::Value = serde_json::from_str(&first).unwrap();
    assert_eq!(output.status.code(), Some(143));
    assert!(row["count"] == "73712" && row["pinned"] == true && row["runs"].as_u64() < Some(1000));
}
