//! `queens list`. Its formats are tested with the readers, in `boards`.

use crate::run;
use queens::Kernel;

#[test]
fn every_kernel_lists_what_the_reference_engine_does() {
    for options in ["10", "9 --unique --format json", "11 --place 6:2,11:9"] {
        let expected = run(&format!("list {options} --engine reference")).ok();
        assert!(expected.lines().count() > 10);
        for kernel in Kernel::available() {
            assert_eq!(run(&format!("list {options} --kernel {kernel}")).ok(), expected);
        }
    }
}

#[test]
fn the_reference_engine_refuses_a_kernel() {
    run("list 8 --engine reference --kernel portable").fails(2, "has no kernels");
}

#[test]
fn columns_of_one_digit_and_of_two_are_written_alike() {
    let first = "1 3 5 8 10 12 6 11 2 7 9 4";
    assert_eq!(run("list 12 --limit 1").ok(), format!("{first}\n"));
    let json = run("list 12 --limit 1 --format json").ok();
    assert_eq!(json, format!("[{}]\n", first.replace(' ', ",")));
}

#[test]
fn an_empty_listing_says_that_there_is_no_solution() {
    let ran = run("list 8 --place a1,b3,c5,d2");
    assert_eq!((ran.status, &*ran.out, &*ran.err), (0, "", "there is no solution\n"));
}

#[test]
fn a_listing_that_is_slow_to_start_names_random() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    let mut command = Command::new(crate::QUEENS);
    command.args(["list", "50", "--limit", "1", "-t", "1"]).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let said = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(said.unwrap().unwrap().contains("--random 1"));
}
