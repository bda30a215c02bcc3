//! Audits and counts that are too long to wait for: what they say early, and how they stop.

use crate::journals::{falsify, subtotals};
use crate::{QUEENS, Ran, run_in};
use rustix::process::{Pid, Signal, kill_process};
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use tempfile::{TempDir, tempdir};

/// Starts `queens` with the default signals, even if the tests run in the background.
fn start(folder: &Path, line: &str) -> Child {
    let mut command = Command::new("env");
    command.args(["--default-signal", QUEENS]).args(line.split(' ')).current_dir(folder);
    command.env("XDG_STATE_HOME", folder);
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Sends a signal to a command as soon as it has printed so many lines.
fn stop_after(lines: usize, signal: Signal, folder: &Path, line: &str) -> Ran {
    let mut child = start(folder, line);
    let (mut stdout, mut out) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    for _ in 0..lines {
        assert_ne!(stdout.read_line(&mut out).unwrap(), 0, "{out}");
    }
    kill_process(Pid::from_child(&child), signal).unwrap();
    stdout.read_to_string(&mut out).unwrap();
    Ran { out, ..child.wait_with_output().unwrap().into() }
}

/// A folder with the checkpoint `j`. Its units take a hundredth of a second each to audit.
fn run_to_audit() -> TempDir {
    let folder = tempdir().unwrap();
    run_in(folder.path(), "15 --engine backtrack --shard 1/4 --checkpoint j", "").ok();
    folder
}

#[test]
fn an_interrupted_audit_has_looked_all_over_the_run_and_claims_only_that() {
    let folder = run_to_audit();
    let (journal, audit) = (folder.path().join("j"), "audit j --sample all --seed 1 -t 1");
    let honest = stop_after(5, Signal::INT, folder.path(), audit);
    let compared = honest.out.matches(" agrees: ").count();
    assert!(honest.status == 130 && honest.err.contains("with --checkpoint FILE"), "{honest:?}");
    assert!(honest.out.contains(&format!("sample, which is {compared} units,")), "{honest:?}");

    let units = subtotals(&journal);
    units[units.len() / 2..].iter().for_each(|&(unit, _)| falsify(&journal, unit, 8));
    let forged = stop_after(10, Signal::INT, folder.path(), audit);
    assert!(forged.status == 1 && forged.out.contains("DIFFERS"), "{forged:?}");
    assert!(forged.out.lines().count() < units.len() / 2, "{forged:?}");
}

#[test]
fn an_audit_that_was_killed_twice_ends_as_an_unbroken_one_does() {
    let folder = run_to_audit();
    let journal = folder.path().join("j");
    subtotals(&journal).iter().step_by(5).for_each(|&(unit, _)| falsify(&journal, unit, 8));
    let audit = "audit j --sample 40 -t 1";
    let resumable = format!("{audit} --checkpoint a");
    // Only the first command names the seed. The others have it from the checkpoint.
    for (lines, line) in [(3, format!("{resumable} --seed 9")), (12, resumable.clone())] {
        assert_eq!(stop_after(lines, Signal::KILL, folder.path(), &line).status, -1);
    }
    let resumed = run_in(folder.path(), &resumable, "");
    let unbroken = run_in(folder.path(), &format!("{audit} --seed 9"), "");
    assert_eq!((resumed.status, &resumed.out), (1, &unbroken.out));
    assert!(resumed.err.contains("the checkpoint holds the results of "), "{resumed:?}");
    let checkpoint = fs::read_to_string(folder.path().join("a")).unwrap();
    assert_eq!(checkpoint.matches("\nresult ").count(), 40);
}

#[test]
fn a_long_count_names_known_or_approximate_and_gives_no_time_that_it_has_not_measured() {
    let folder = tempdir().unwrap();
    let first_line = |line: &str| {
        let mut child = start(folder.path(), &format!("{line} -t 1 --progress"));
        let said = BufReader::new(child.stderr.take().unwrap()).lines().next();
        child.kill().unwrap();
        child.wait().unwrap();
        said.unwrap().unwrap()
    };
    assert!(first_line("27").ends_with("is published; `queens known 27` prints it"));
    for (line, n) in [("30", 30), ("30 --checkpoint whole", 30), ("40 --place 1:1", 40)] {
        let start = format!("note: n = {n} is a very long count; `queens approximate`");
        assert!(first_line(line).starts_with(&start), "{line}");
    }
    for line in ["21", "27 --shard 1/2 --checkpoint half"] {
        assert!(first_line(line).ends_with("0.0% done, time left not yet known"), "{line}");
    }
}

#[test]
fn a_long_count_keeps_a_checkpoint_unasked_and_deletes_it_when_it_ends() {
    let folder = tempdir().unwrap();
    let (state, line) = (folder.path().join("queens"), "13..17 --engine backtrack -t 1");
    assert_eq!(run_in(folder.path(), "12", "").ok(), "14200\n");
    assert!(!state.exists(), "a short count touches no disk");

    // Pausing the last count makes it a long one, however fast the machine is.
    let mut child = start(folder.path(), &format!("{line} --kernel portable --progress"));
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    said.find(|line| line.starts_with("n = 17")).unwrap();
    std::thread::sleep(Duration::from_millis(200));
    kill_process(Pid::from_child(&child), Signal::STOP).unwrap();
    std::thread::sleep(Duration::from_secs(10));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    kill_process(Pid::from_child(&child), Signal::CONT).unwrap();
    assert!(said.any(|line| line.contains("run the same command to resume")));
    assert_eq!(child.wait().unwrap().code(), Some(130));

    let listed = run_in(folder.path(), "status --format json", "").json();
    assert!(listed.len() == 1 && listed[0]["n"] == 17 && listed[0]["finished"] == false);
    let unkept = run_in(folder.path(), "17 --engine backtrack --no-checkpoint", "");
    assert_eq!(unkept.ok(), "95815104\n");
    let journal = Path::new(listed[0]["file"].as_str().unwrap());
    let saved = fs::read(journal).unwrap();
    let resumed = run_in(folder.path(), line, "");
    assert!(resumed.out.ends_with("17 95815104\n") && resumed.err.contains("resuming from"));
    assert_eq!((resumed.status, state.read_dir().unwrap().count()), (0, 0));

    // The records of a wrong answer are kept for an audit, but not to be resumed.
    fs::write(journal, saved).unwrap();
    falsify(journal, subtotals(journal)[0].0, 8);
    assert_eq!(run_in(folder.path(), "17 --engine backtrack", "").status, 1);
    assert!(!journal.exists() && journal.with_extension("bad").exists());
}
