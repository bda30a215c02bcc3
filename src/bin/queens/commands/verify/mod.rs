//! `queens verify`

mod large_boards;
mod trials;
mod uncounted;

use crate::failure::{Failure, Outcome, bad_input};
use crate::human::plural;
use crate::meter::Meter;
use crate::notation::{Counts, Input, read_counts};
use crate::options::{EngineChoice, KernelChoice, ReportFormat, Threads};
use crate::output::Output;
use crate::published;
use crate::sizes::{MAX_COUNT, Sizes};
use crate::stderr::note;
use serde_json::{Map, Value, json};
use std::path::PathBuf;
use trials::{Finding, Trials};
use uncounted::{Expected, Uncounted};

/// The largest size that is counted when no range is given.
const QUICK: usize = 18;
/// The largest size that is counted for a file of `--against` that has no size up to [`QUICK`].
const BEARABLE: usize = 20;

#[derive(clap::Args)]
#[command(mut_arg("engine", |arg| arg.help("The only engine to test, at every size; auto is all of them")))]
#[command(mut_arg("kernel", |arg| arg.help("The only kernel to test; auto is all that this processor has")))]
#[command(after_help = "\
Examples:
  queens verify
  queens verify 0..21
  queens verify 0..19 --engine sweep
  queens verify --against b000170.txt")]
pub struct VerifyArgs {
    /// The sizes to test [default: 0..18, or the quick ones of --against]
    #[arg(value_name = "A..B", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| Sizes::parse(text, MAX_COUNT))]
    sizes: Option<Sizes>,

    /// Take the expected counts from an OEIS b-file of A000170, or a table with a heading
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,

    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    engine: EngineChoice,
    #[command(flatten)]
    kernel: KernelChoice,

    /// How to print the results
    #[arg(long, value_enum, default_value = "plain")]
    format: ReportFormat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Pass,
    Fail,
    /// The engines agree, but nothing says what they should agree on.
    Unknown,
}

/// What was found at one size.
struct SizeRow {
    n: usize,
    /// The value that the user asked to compare with, and its line if it is from a file.
    expected: Option<(u128, Option<usize>)>,
    published: Option<u128>,
    /// One for each trial; `None` where it dropped out.
    findings: Vec<Option<Finding>>,
}

impl SizeRow {
    fn counts(&self) -> impl Iterator<Item = u128> {
        self.findings.iter().filter_map(|finding| match finding {
            Some(Finding::Count(count)) => Some(*count),
            _ => None,
        })
    }

    /// What is wrong with a finding, if anything. A value in a file never puts an engine in the wrong.
    fn fault(&self, finding: &Finding) -> Option<String> {
        match (finding, self.published, self.counts().next()) {
            (Finding::Fault(fault), _, _) => Some(fault.clone()),
            (Finding::Count(count), Some(expected), _) if *count != expected => {
                Some(format!("counted {count}, but {expected} is published"))
            }
            (Finding::Count(count), None, Some(first)) if *count != first => {
                Some(format!("counted {count}, but another engine counted {first}"))
            }
            _ => None,
        }
    }

    fn faults(&self, names: &[String]) -> Vec<String> {
        let fault = |(name, finding): (&String, &Option<Finding>)| {
            Some(format!("{name} {}", self.fault(finding.as_ref()?)?))
        };
        names.iter().zip(&self.findings).filter_map(fault).chain(self.fault_of_file()).collect()
    }

    fn fault_of_file(&self) -> Option<String> {
        let (value, line) = self.expected?;
        let right = self.published.or(self.counts().next()).filter(|&right| right != value)?;
        let source = match self.published {
            Some(_) => published::ALL.cite(self.n, right),
            None => format!("the count is {right}"),
        };
        Some(format!("line {} of the file has {value}, but {source}", line?))
    }

    fn has_faulty_engine(&self) -> bool {
        self.findings.iter().flatten().any(|finding| self.fault(finding).is_some())
    }

    fn verdict(&self) -> Verdict {
        if self.has_faulty_engine() || self.fault_of_file().is_some() {
            Verdict::Fail
        } else if self.expected.is_some() {
            Verdict::Pass
        } else {
            Verdict::Unknown
        }
    }

    fn marks(&self) -> impl Iterator<Item = Option<bool>> {
        self.findings
            .iter()
            .map(|finding| finding.as_ref().map(|finding| self.fault(finding).is_none()))
    }

    fn to_plain(&self, names: &[String]) -> String {
        let marks = self.marks().map(|mark| mark.map_or("-", |ok| if ok { "ok" } else { "WRONG" }));
        let verdict = match self.verdict() {
            Verdict::Pass => "pass",
            Verdict::Fail if self.has_faulty_engine() => "FAIL",
            Verdict::Fail => "FAIL: the file differs",
            Verdict::Unknown => "no expected value",
        };
        let count = self.counts().next().map_or("-".into(), |count| count.to_string());
        table_line(&self.n.to_string(), &count, names, marks, verdict)
    }

    fn to_json(&self, names: &[String]) -> Value {
        let checks: Map<String, Value> =
            names.iter().cloned().zip(self.marks().map(Value::from)).collect();
        json!({
            "n": self.n,
            "count": self.counts().next().map(|count| count.to_string()),
            "expected": self.expected.map(|(count, _)| count.to_string()),
            "result": format!("{:?}", self.verdict()).to_lowercase(),
            "checks": checks,
            "faults": self.faults(names),
        })
    }
}

fn table_line<'a>(
    n: &str,
    count: &str,
    names: &[String],
    cells: impl Iterator<Item = &'a str>,
    verdict: &str,
) -> String {
    let cells =
        names.iter().zip(cells).map(|(name, cell)| format!("{cell:<0$}  ", name.len().max(5)));
    format!("{n:>2}  {count:>15}  {}{verdict}", cells.collect::<String>())
}

pub fn run(args: &VerifyArgs, quiet: bool, out: &Output) -> Outcome {
    let expected: Expected = match &args.against {
        Some(path) => {
            let Counts { values, lines_passed_over } = read_counts(Input::open(path)?)?;
            if lines_passed_over > 0 {
                let lines = plural(lines_passed_over, "line");
                note(format!("note: passed over {lines} without a size and a count"));
            }
            values.into_iter().map(|(n, (count, line))| (n, (count, Some(line)))).collect()
        }
        None => (0..=MAX_COUNT).filter_map(|n| Some((n, (published::ALL.get(n)?, None)))).collect(),
    };
    let sizes = choose_sizes(args, &expected);
    let uncounted = match args.against {
        Some(_) => Uncounted::compare(&expected, &sizes),
        None => Uncounted::default(),
    };
    if args.against.is_some() {
        require_comparison(&expected, &sizes)?;
    }
    let (engine, kernel) = (args.engine.engine, args.kernel.kernel);
    queens::Counter::new(0).engine(engine).kernel(kernel).validate()?;
    let largest = sizes.last().copied().unwrap_or(0);
    let trials =
        Trials::new(largest, (engine, kernel), args.threads.resolve()?, Meter::new(quiet)?);
    let (names, plain) = (trials.names(), args.format == ReportFormat::Plain);
    if plain {
        out.line(table_line("n", "count", &names, names.iter().map(String::as_str), "result"))?;
    }
    let mut rows = Vec::new();
    for &n in &sizes {
        let row = SizeRow {
            n,
            expected: expected.get(&n).copied(),
            published: published::ALL.get(n),
            findings: trials.run(n)?,
        };
        out.line(if plain { row.to_plain(&names) } else { row.to_json(&names).to_string() })?;
        rows.push(row);
    }
    if plain {
        let tally = |verdict: Verdict| rows.iter().filter(|row| row.verdict() == verdict).count();
        let (passed, failed, unknown) =
            (tally(Verdict::Pass), tally(Verdict::Fail), tally(Verdict::Unknown));
        out.line(format!(
            "\n{}Sizes: {passed} pass, {failed} fail, {unknown} have no expected value.",
            trials.legend(&sizes)
        ))?;
    }
    // JSON has objects only for what was counted, so there the rest is a note.
    match uncounted.summary() {
        Some(summary) if plain => out.line(summary)?,
        Some(summary) => note(summary),
        None => {}
    }
    let mut other_faults = uncounted.faults().to_vec();
    other_faults.extend(large_boards::run(largest, (engine, kernel), args.format, out)?);
    conclude(&rows, &names, &other_faults)
}

/// The sizes to count, in ascending order.
fn choose_sizes(args: &VerifyArgs, expected: &Expected) -> Vec<usize> {
    let up_to = |most| Vec::from_iter(expected.range(..=most).map(|(&n, _)| n));
    match &args.sizes {
        Some(sizes) => sizes.all().collect(),
        None if up_to(QUICK).is_empty() => up_to(BEARABLE),
        None => up_to(QUICK),
    }
}

/// A file must not pass if none of its values was compared with anything.
fn require_comparison(expected: &Expected, sizes: &[usize]) -> Outcome {
    if expected.keys().any(|n| sizes.contains(n) || published::ALL.get(*n).is_some()) {
        return Ok(());
    }
    let first = expected.keys().next().copied().unwrap_or_default();
    bad_input(format!(
        "nothing to compare: the file starts at n = {first}, and none of its sizes is counted here \
         or has a published value"
    ))
}

/// Fails with the first fault of each size, and then those of the sizes that were not counted.
fn conclude(rows: &[SizeRow], names: &[String], other_faults: &[String]) -> Outcome {
    let first_fault =
        |row: &SizeRow| Some(format!("n = {}: {}", row.n, row.faults(names).first()?));
    let mut faults: Vec<String> = rows.iter().filter_map(first_fault).collect();
    faults.extend_from_slice(other_faults);
    if faults.is_empty() { Ok(()) } else { Err(Failure::Check(faults.join("; "))) }
}

#[test]
fn a_faulty_engine_fails_and_is_named_with_or_without_an_expected_value() {
    let names = ["good".to_owned(), "faulty".to_owned()];
    let row = |published: Option<u128>, second| SizeRow {
        n: 8,
        published,
        expected: published.map(|it| (it, None)),
        findings: vec![Some(Finding::Count(92)), second],
    };
    for (expected, finding) in [
        (Some(92), Finding::Count(91)),
        (None, Finding::Count(91)),
        (Some(92), Finding::Fault("failed a spot check".into())),
    ] {
        let failure = conclude(&[row(expected, Some(finding))], &names, &[]).unwrap_err();
        assert!(matches!(&failure, Failure::Check(text) if text.starts_with("n = 8: faulty ")));
        assert_eq!(failure.report(), 1);
    }
    assert_eq!(row(Some(92), None).verdict(), Verdict::Pass);
    assert_eq!(row(None, Some(Finding::Count(92))).verdict(), Verdict::Unknown);
}
