//! The end of `verify`: parts of boards that are too large to count.
//!
//! The sizes before it vouch for little of the code that a long run would spend its time in. The
//! sweep works differently once its lists are long, and the backtracker has other loops for boards
//! of more than 32 columns.

use super::trials::{Trial, kernels_to_try};
use crate::failure::{Failure, Outcome};
use crate::meter::interruption;
use crate::options::ReportFormat;
use crate::output::Output;
use crate::signals;
use queens::{Board, Counter, Engine, Error, Kernel, Slices};
use serde_json::{Map, Value, json};

/// These checks take a few seconds, so a range that ends below this size, and is over at once, goes
/// without them.
const FROM_SIZE: usize = 18;

/// The sweep pools its seeds at the first size, and cannot at the second.
const SLICE_SIZES: [usize; 2] = [28, 30];

/// The size of the backtracker's board.
const WIDE_BOARD: usize = 40;

/// What one part of one board showed.
struct BoardPart {
    n: usize,
    name: &'static str,
    /// What the results were compared with.
    checked_by: &'static str,
    /// The name of each trial, and what went wrong in it, if anything.
    trials: Vec<(String, Option<String>)>,
}

impl BoardPart {
    fn faults(&self) -> Vec<String> {
        let fault = |(name, fault): &(String, Option<String>)| {
            Some(format!("{name} failed: {}", fault.as_ref()?))
        };
        self.trials.iter().filter_map(fault).collect()
    }

    fn to_plain(&self) -> String {
        let mark = |(name, fault): &(String, Option<String>)| {
            format!("{name} {}", if fault.is_none() { "ok" } else { "WRONG" })
        };
        let marks: Vec<String> = self.trials.iter().map(mark).collect();
        format!("n = {}, {} against {}: {}", self.n, self.name, self.checked_by, marks.join(", "))
    }

    /// It has the fields of a size's object, so that one program can read both, and also `part`.
    fn to_json(&self) -> Value {
        let checks: Map<String, Value> = self
            .trials
            .iter()
            .map(|(name, fault)| (name.clone(), fault.is_none().into()))
            .collect();
        let faults = self.faults();
        json!({
            "n": self.n,
            "part": self.name,
            "count": null,
            "expected": null,
            "result": if faults.is_empty() { "pass" } else { "fail" },
            "checks": checks,
            "faults": faults,
        })
    }
}

/// Runs and prints the checks that go with a range up to `largest`, and with the engine and kernel
/// that were named. Returns a line for each fault.
pub fn run(
    largest: usize,
    (engine, kernel): (Engine, Kernel),
    format: ReportFormat,
    out: &Output,
) -> Outcome<Vec<String>> {
    let mut faults = Vec::new();
    if largest < FROM_SIZE {
        return Ok(faults);
    }
    let mut report = |part: BoardPart| {
        faults.extend(part.faults().iter().map(|fault| format!("n = {}: {fault}", part.n)));
        let is_plain = format == ReportFormat::Plain;
        out.line(if is_plain { part.to_plain() } else { part.to_json().to_string() })
    };
    let kernels = kernels_to_try(kernel);
    if matches!(engine, Engine::Auto | Engine::Backtrack) {
        report(check_completions(&kernels)?)?;
    }
    if matches!(engine, Engine::Auto | Engine::Sweep) {
        for n in SLICE_SIZES {
            report(check_slices(n, &kernels)?)?;
        }
    }
    Ok(faults)
}

fn check_slices(n: usize, kernels: &[Kernel]) -> Outcome<BoardPart> {
    let slices = Slices::new(n)?;
    let mut trials = Vec::new();
    for &kernel in kernels {
        trials.push((Trial::Sweep(kernel).name(), fault_of(slices.check(kernel))?));
    }
    Ok(BoardPart { n, name: "slices", checked_by: "the pair kernel", trials })
}

fn check_completions(kernels: &[Kernel]) -> Outcome<BoardPart> {
    // Giving the rows the odd columns and then the even ones solves this board. With three in five
    // of those queens given, it has some thousands of completions.
    let mut board = Board::new(WIDE_BOARD)?;
    for row in (0..WIDE_BOARD).filter(|row| matches!(row % 5, 0 | 1 | 3)) {
        board.place(row, (2 * row + 1) % (WIDE_BOARD + 1))?;
    }
    let count = |engine: Engine, kernel: Kernel| {
        let counter = Counter::for_board(board.clone()).engine(engine).kernel(kernel).threads(1);
        counter.run().map(|report| report.total().unwrap_or_default())
    };
    let expected = count(Engine::Reference, Kernel::Auto)?;
    let mut trials = Vec::new();
    for (index, &kernel) in kernels.iter().enumerate() {
        let outcome = count(Engine::Backtrack, kernel).and_then(|found| match found == expected {
            true => Ok(()),
            false => {
                Err(Error::CheckFailed(format!("it counted {found}, and reference {expected}")))
            }
        });
        let name = Trial::Backtrack { kernel, is_first: index == 0 }.name();
        trials.push((name, fault_of(outcome)?));
    }
    Ok(BoardPart { n: WIDE_BOARD, name: "completions", checked_by: "reference", trials })
}

/// A failed check is a finding, and the others go on. Any other error, or a signal, ends them.
fn fault_of(outcome: Result<(), Error>) -> Outcome<Option<String>> {
    if signals::arrived().is_some() {
        return Err(interruption("interrupted".into()));
    }
    match outcome.map_err(Failure::from) {
        Err(Failure::Check(fault)) => Ok(Some(fault)),
        outcome => outcome.map(|()| None),
    }
}

#[test]
fn a_kernel_that_fails_a_slice_is_named_and_a_lack_of_memory_is_no_finding() {
    let fault = fault_of(Err(Error::CheckFailed("the sums differ".into()))).unwrap();
    let trials = vec![("sweep-avx2".to_owned(), fault), ("sweep-portable".to_owned(), None)];
    let part = BoardPart { n: 28, name: "slices", checked_by: "the pair kernel", trials };
    assert_eq!(part.faults(), ["sweep-avx2 failed: the sums differ"]);
    assert!(part.to_plain().ends_with("sweep-avx2 WRONG, sweep-portable ok"));
    assert_eq!(part.to_json()["result"], "fail");
    assert_eq!(fault_of(Err(Error::Resources("none".into()))), Err(Failure::Input("none".into())));
}

#[test]
fn every_kernel_completes_the_wide_board_as_the_reference_does() {
    let part = check_completions(&Kernel::available()).unwrap();
    assert_eq!((part.trials.len(), part.faults()), (Kernel::available().len(), vec![]));
}
