use crate::{QUEENS, run_in};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use tempfile::tempdir;

fn start(folder: &Path, line: &str) -> Child {
    let mut command = Command::new(QUEENS);
    command.current_dir(folder).args(line.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

#[test]
fn a_count_that_is_killed_again_and_again_ends_right() {
    let folder = tempdir().unwrap();
    for round in 0..12 {
        let mut child = start(folder.path(), &format!("19 --checkpoint j -t {}", 1 + round % 3));
        std::thread::sleep(Duration::from_millis(round * 83 % 300));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(run_in(folder.path(), "19 --checkpoint j", "").out, "4968057848\n");
}

#[test]
fn a_signal_stops_a_long_unit_and_a_second_writer_is_refused() {
    for (signal, status, line) in [
        ("INT", 130, "28 --checkpoint j -t 1"),
        ("TERM", 143, "30 --engine backtrack --checkpoint j"),
    ] {
        let folder = tempdir().unwrap();
        let child = start(folder.path(), line);
        while run_in(folder.path(), "status j", "").status != 0 {
            std::thread::sleep(Duration::from_millis(10));
        }
        run_in(folder.path(), line, "").fails(2, "another process");
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{signal} {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(status), &[][..]));
        assert!(String::from_utf8(output.stderr).unwrap().contains("same command to resume"));
    }
}

#[test]
fn a_full_disk_stops_the_run_and_what_was_saved_resumes() {
    let (folder, line) = (tempdir().unwrap(), "14 --engine backtrack --checkpoint j");
    let limited = format!("ulimit -f 2; exec \"$0\" {line}");
    let output =
        Command::new("sh").args(["-c", &limited, QUEENS]).current_dir(&folder).output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &[][..]));
    assert!(String::from_utf8(output.stderr).unwrap().contains("what was saved is safe"));
    assert!(
        run_in(folder.path(), "status j --format json", "").json()[0]["units_done"].as_u64()
            > Some(10)
    );
    assert_eq!(run_in(folder.path(), line, "").out, "365596\n");
}

#[test]
fn merge_gives_no_number_until_every_shard_is_done() {
    let folder = tempdir().unwrap();
    let run = |line: &str| run_in(folder.path(), line, "");
    let shard = |k: u32| run(&format!("13 --engine backtrack --shard {k}/6 --checkpoint {k}")).ok();
    assert!(shard(2).starts_with("shard 2/6") && shard(6).starts_with("shard 6/6"));
    run("merge 2 6").fails(1, "unfinished: 1,3-5\n");
    assert!(run("status 2 6").ok().ends_with("unfinished: 1,3-5\n"));
    for k in [1, 3, 4, 5] {
        shard(k);
    }
    assert_eq!(run("merge 1 2 3 4 5 6 6").ok(), "73712\n");
    assert_eq!(run("merge 1 2 3 4 5 6 --format json").json()[0]["matches_published"], true);

    assert!(run("12 --shard 1/1 --checkpoint other --format json").json()[0]["count"].is_null());
    run("merge 1 other").fails(2, "another run");
    run("merge absent").fails(2, "absent");
    run("12 --checkpoint .").fails(2, "not a regular file");
}

#[test]
fn a_total_that_is_not_the_published_one_is_printed_and_fails() {
    let folder = tempdir().unwrap();
    let identity = "n=8 engine=backtrack board=empty passes=count:1:1";
    let (run, unit) = (format!("run {identity} shard=1/1"), "unit 0 93 1");
    let sums =
        [run.clone(), format!("{identity}{unit}")].map(|text| crc32fast::hash(text.as_bytes()));
    let journal = format!("queens-journal 1\n{run} {:08x}\n{unit} {:08x}\ntorn", sums[0], sums[1]);
    std::fs::write(folder.path().join("j"), journal).unwrap();
    let ran = run_in(folder.path(), "merge j", "");
    assert_eq!((ran.status, &*ran.out), (1, "93\n"));
    assert!(ran.err.contains("A000170 has 92") && ran.err.contains("1 torn or damaged record"));
}
