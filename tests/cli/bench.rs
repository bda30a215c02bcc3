use crate::{feed, run, run_in};
use serde_json::json;
use std::fs;

/// What `queens bench 17 -t 1,2 --format json` printed in release 0.1.
const OLD_RESULT: &str = include_str!("../data/bench/release-0.1.json");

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
    assert!(plot.matches("<circle").count() == 2 && !plot.contains("NaN"));
    assert_eq!(run("bench 2 -t 1 --format json").json()[0]["speedup"], 1.0);
    assert!(run("bench 8 -t 1 --format csv").out.starts_with("n,threads,median_seconds,speedup,"));
}

#[test]
fn the_record_is_full_and_keeps_the_columns_of_release_0_1_first() {
    let row = &run("bench 8 -t 1 --runs 2 --format json").json()[0];
    let old: serde_json::Value = serde_json::from_str(OLD_RESULT.lines().next().unwrap()).unwrap();
    let [keys, old_keys] = [row, &old].map(|row| Vec::from_iter(row.as_object().unwrap().keys()));
    assert!(keys.starts_with(&old_keys), "{keys:?}");
    assert_eq!(row["run_seconds"].as_array().unwrap().len(), 2);
    assert!(row["compiler"].as_str().unwrap().starts_with("rustc 1."));
    assert!(row["date"].as_str().unwrap().ends_with('Z') && row["os"].is_string());
    assert!(
        row["memory_bytes"].as_u64() > Some(0) && keys.iter().any(|key| *key == "physical_cores")
    );
}

#[test]
fn a_burn_in_shows_its_rate_and_ends_with_its_tally() {
    let ran = run("bench 10 --duration 1200ms -t 2 --format json");
    let rows = ran.json();
    let [first, .., last] = &rows[..] else { panic!("{ran:?}") };
    assert!(ran.status == 0 && first["counts_per_minute"].as_f64() > Some(0.0));
    assert!(last["runs"].as_u64() > Some(1) && last["failures"] == 0 && last["complete"] == true);
    assert!(feed("bench --compare -", &ran.out).ok().contains("burn-in of n = 10"));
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

    let twice = feed("bench --compare -", &OLD_RESULT.repeat(2)).ok();
    assert!(twice.contains("[2] seconds") && !twice.contains("[3]"));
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
