//! Limits on memory: a count keeps within them, and any command that cannot says so.

use crate::{QUEENS, Ran};
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use tempfile::tempdir;

/// Runs a line of shell under a limit such as `-v 60000`. In it, `$0` is `queens`.
fn limited(folder: &Path, limit: &str, line: &str) -> Ran {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit {limit}; exec {line}"), QUEENS]).current_dir(folder);
    command.output().unwrap().into()
}

#[track_caller]
fn assert_ends_or_names_the_shortage(limit: &str, line: &str) -> i32 {
    let ran = limited(&std::env::temp_dir(), limit, &format!("\"$0\" {line}"));
    let names_it = ran.err.contains("too little memory") && !ran.err.contains("panicked");
    assert!(ran.status == 0 || (ran.status == 2 && names_it), "{line} under {limit}: {ran:?}");
    ran.status
}

#[test]
fn short_memory_is_exit_2_with_a_message_at_any_limit() {
    assert_ends_or_names_the_shortage("-v 60000", "verify 4..9 -t 1");
    assert_ends_or_names_the_shortage("-v 40000", "list 10 -t 8");
    // An odd step makes the limit fall in different places: a stack, a block, a signal handler's stack.
    for line in ["list 9 -t 8", "10 -t 8", "verify 5..6 -t 2"] {
        let limits = (3000..40_000).step_by(1531).chain([500_000]);
        let statuses: Vec<i32> = limits
            .map(|kib| assert_ends_or_names_the_shortage(&format!("-d {kib}"), line))
            .collect();
        assert_eq!((statuses[0], statuses[statuses.len() - 1]), (2, 0), "{line}");
    }
}

#[test]
fn a_board_too_large_for_the_limit_is_exit_2_with_a_message() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("board"), "1000000 ".repeat(2_000_000)).unwrap();
    limited(folder.path(), "-d 12000", "\"$0\" check board").fails(2, "too little memory");
}

#[test]
fn a_count_keeps_within_the_limits_of_its_process() {
    for limit in ["-v 120000", "-d 60000"] {
        let ran = limited(&std::env::temp_dir(), limit, "\"$0\" 17 -t 30");
        assert_eq!((ran.status, &*ran.out), (0, "95815104\n"), "{limit}: {ran:?}");
        let advice = format!("ulimit {}", &limit[..2]);
        assert!(ran.err.contains("memory allows only") && ran.err.contains(&advice), "{ran:?}");
    }
}

#[test]
fn one_count_after_another_does_not_use_up_the_limit() {
    let ran = limited(&std::env::temp_dir(), "-v 120000", "\"$0\" verify 0..13 -t 2");
    assert_eq!(ran.status, 0, "{ran:?}");
}

#[test]
#[cfg(all(target_arch = "x86_64", target_env = "gnu"))]
fn a_count_under_a_limit_can_be_run_through_the_dynamic_loader() {
    let line = "/lib64/ld-linux-x86-64.so.2 \"$0\" 8 -t 4";
    assert_eq!(limited(&std::env::temp_dir(), "-v 200000", line).ok(), "92\n");
}

#[test]
fn many_threads_keep_within_the_memory_that_was_asked_for() {
    let mut command = Command::new(QUEENS);
    command.args("19 -t 32 --memory 100M".split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // The kernel keeps the peak, so a late look sees all that came before.
    let mut peak_kib = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        if let Some(line) = status.lines().find(|line| line.starts_with("VmHWM:")) {
            peak_kib = line.split_whitespace().nth(1).unwrap().parse().unwrap();
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).out, "4968057848\n");
    assert!((10 << 10..=100 << 10).contains(&peak_kib), "{peak_kib} KiB");
}
