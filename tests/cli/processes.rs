//! Counts as processes: killed, signalled, and held to limits.

use crate::journals::{made_up, subtotals};
use crate::{QUEENS, Ran, run_in};
use rustix::process::{Pid, Signal, kill_process};
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;
use tempfile::tempdir;

/// Runs `queens` after some shell commands. The shell's own signals are the defaults.
fn command(folder: &Path, setup: &str, line: &str) -> Command {
    let mut command = Command::new("env");
    command.args(["--default-signal", "sh", "-c", &format!("{setup}\nexec \"$0\" {line}"), QUEENS]);
    command.env("XDG_STATE_HOME", folder);
    command.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn start(folder: &Path, line: &str) -> Child {
    command(folder, "", line).spawn().unwrap()
}

fn finish(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

/// Waits for the condition, for half a minute at most, and says whether it came true.
fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(5));
        condition()
    })
}

fn await_sitting(folder: &Path) {
    assert!(eventually(
        || fs::read_to_string(folder.join("j")).is_ok_and(|j| j.contains("sitting"))
    ));
}

fn end_by(signal: Signal, child: &mut Child) -> ExitStatus {
    kill_process(Pid::from_child(child), signal).unwrap();
    if !eventually(|| child.try_wait().unwrap().is_some()) {
        child.kill().unwrap();
    }
    child.wait().unwrap()
}

#[test]
fn a_count_that_is_killed_again_and_again_resumes_and_ends_right() {
    let folder = tempdir().unwrap();
    let (journal, line) = (folder.path().join("j"), "16 --engine backtrack --checkpoint j");
    for round in 0..6 {
        let before = subtotals(&journal).len();
        let mut child = start(folder.path(), &format!("{line} -t {}", 1 + round % 2));
        assert!(eventually(
            || subtotals(&journal).len() > before || child.try_wait().unwrap().is_some()
        ));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(run_in(folder.path(), line, "").out, "14772512\n");
    // Every unit was counted once, and not all in one sitting.
    let status = &run_in(folder.path(), "status j --format json", "").json()[0];
    assert_eq!(status["units"], subtotals(&journal).len());
    assert!(status["machines"][0]["sittings"].as_u64() > Some(1), "{status}");
}

#[test]
fn a_signal_stops_a_long_unit_and_a_second_writer_is_refused() {
    for (signal, status, line) in [
        (Signal::INT, 130, "28 --checkpoint j -t 1"),
        (Signal::TERM, 143, "30 --engine backtrack --checkpoint j"),
    ] {
        let folder = tempdir().unwrap();
        let mut child = start(folder.path(), line);
        await_sitting(folder.path());
        run_in(folder.path(), line, "").fails(2, "another process");
        end_by(signal, &mut child);
        let ran = finish(child);
        assert_eq!((ran.status, &*ran.out), (status, ""));
        assert!(ran.err.contains("same command to resume"), "{ran:?}");
    }
}

#[test]
fn on_a_terminal_a_count_saves_and_then_dies_by_the_signal() {
    let folder = tempdir().unwrap();
    let terminal = File::options().read(true).write(true).open("/dev/ptmx").unwrap();
    let mut command = command(folder.path(), "", "24 --engine backtrack --checkpoint j");
    let mut child = command.stderr(terminal).spawn().unwrap();
    await_sitting(folder.path());
    assert_eq!(end_by(Signal::INT, &mut child).signal(), Some(2));
    assert!(fs::read_to_string(folder.path().join("j")).unwrap().contains("\nclock "));
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let folder = tempdir().unwrap();
    let line = "24 --engine backtrack -t 1 --checkpoint j";
    let mut child = command(folder.path(), "trap '' INT", line).spawn().unwrap();
    await_sitting(folder.path());
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    std::thread::sleep(Duration::from_millis(700));
    assert_eq!(end_by(Signal::TERM, &mut child).code(), Some(143));
}

#[test]
fn a_full_pipe_does_not_hold_up_a_signal() {
    for line in ["8 --checkpoint j", "24 --engine backtrack --progress --checkpoint j"] {
        let (folder, (_reader, mut pipe)) = (tempdir().unwrap(), std::io::pipe().unwrap());
        pipe.write_all(&[0; 1 << 16]).unwrap();
        let mut command = command(folder.path(), "", line);
        let mut child = command.stdout(pipe.try_clone().unwrap()).stderr(pipe).spawn().unwrap();
        await_sitting(folder.path());
        assert_eq!(end_by(Signal::TERM, &mut child).code(), Some(143), "{line}");
    }
}

#[test]
fn thousands_of_threads_are_not_started_on_a_few_cores() {
    let folder = tempdir().unwrap();
    let mut child = start(folder.path(), "20 --engine backtrack -t 4096 --checkpoint j");
    await_sitting(folder.path());
    std::thread::sleep(Duration::from_millis(300));
    let threads = fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count();
    assert_eq!(end_by(Signal::TERM, &mut child).code(), Some(143));
    assert!(threads <= 40 + 4 * std::thread::available_parallelism().unwrap().get());
}

#[test]
fn a_full_disk_stops_the_run_and_what_was_saved_resumes() {
    let (folder, line) = (tempdir().unwrap(), "14 --engine backtrack --checkpoint j");
    let limited = command(folder.path(), "ulimit -f 2", line).spawn().unwrap();
    finish(limited).fails(2, "what was saved is safe, so make room");
    assert!(subtotals(&folder.path().join("j")).len() > 10);
    assert_eq!(run_in(folder.path(), line, "").out, "365596\n");
}

#[test]
fn a_merge_takes_a_few_bytes_a_unit() {
    let folder = tempdir().unwrap();
    let journal = made_up("n=32 engine=backtrack board=empty passes=count:292420:1", &[8]);
    fs::write(folder.path().join("j"), journal).unwrap();
    let child = command(folder.path(), "ulimit -d 24000", "merge j").spawn().unwrap();
    assert_eq!(finish(child).out, "8\n");
}
