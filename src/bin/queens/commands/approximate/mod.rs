//! `queens approximate`

mod quantities;

use super::constraints::Constraints;
use super::random::constrained_board;
use super::totals::Printer;
use crate::failure::{Failure, Outcome, bad_input};
use crate::human::{self, plural};
use crate::meter::{Meter, interruption};
use crate::options::{TableFormat, Threads, duration};
use crate::output::Output;
use crate::signals;
use crate::sizes::Sizes;
use crate::stderr::note;
use queens::{Approximation, Approximator, Board, NoApproximation};
use serde_json::json;
use std::time::Duration;

/// A count that is more margins than this from the estimate fails `--expect`. That is four standard
/// errors, which a right count is off by about once in ten thousand times.
const MOST_MARGINS: f64 = 2.0;

#[derive(clap::Args)]
#[command(after_help = "\
The result is an estimate and not a count. Its margin is two standard errors, so the count lies
within it about 95 times in 100. With neither --error nor --duration, it runs until the margin is 1%,
or for a minute. Ctrl-C prints what it has.

Examples:
  queens approximate 100
  queens approximate 30 --error 0.1% --seed 1
  queens approximate 30..40 --format csv
  queens approximate 40 --place 1:1,2:3
  queens approximate 27 --error 0.2% --expect 234907967154122528")]
pub struct ApproximateArgs {
    /// The size of the board, from 0 to 3000, or an inclusive range A..B
    #[arg(value_name = "N", required_unless_present = "board", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| Sizes::parse_up_to(text, Approximator::MAX_SIZE))]
    sizes: Option<Sizes>,

    #[command(flatten)]
    constraints: Constraints,

    /// Run until the margin is at most this, such as 0.5%
    #[arg(long, value_name = "E", value_parser = quantities::margin, allow_hyphen_values = true)]
    error: Option<f64>,

    /// Run for at most so long on each size, such as 90s or 10m
    #[arg(long, value_name = "TIME", value_parser = duration)]
    duration: Option<Duration>,

    /// With --error, the same seed gives the same result on any threads [default: a random one]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Exit with 1 if this count is more than two margins away
    #[arg(long = "expect", value_name = "COUNT", value_parser = quantities::log10_of_count)]
    #[arg(allow_negative_numbers = true)]
    expected_log10: Option<f64>,

    /// How to print the estimate
    #[arg(long, value_enum, default_value = "plain")]
    format: TableFormat,

    #[command(flatten)]
    threads: Threads,

    /// Print a line of progress on standard error now and then
    #[arg(long)]
    progress: bool,
}

impl ApproximateArgs {
    fn is_range(&self) -> bool {
        matches!(self.sizes, Some(Sizes::Range(_)))
    }
}

pub fn run(args: &ApproximateArgs, quiet: bool, out: &Output) -> Outcome {
    let approximators = approximators(args)?;
    let meter = Meter::with_lines(quiet, args.progress)?;
    let mut printer = Printer::new(out, args.format);
    let mut sizes_without_result = 0;
    for (n, approximator) in approximators {
        let mut gauge = meter.gauge(&format!("n = {n}"));
        let approximation = approximator
            .on_progress(move |so_far| gauge.show(so_far.fraction(), &state(so_far)))
            .run()?;
        let missing = print(args, &approximation, &mut printer)?;
        if signals::arrived().is_some() {
            let so_far = missing.map_or(String::new(), |reason| format!(": {reason}"));
            let runs = plural(approximation.runs(), "run");
            return Err(interruption(format!("interrupted after {runs}{so_far}")));
        }
        match missing {
            None => judge(args, &approximation)?,
            Some(reason) if args.is_range() => {
                note(format!("n = {n}: {}", explain(reason, &approximation)));
                sizes_without_result += u64::from(reason != NoApproximation::NoSolution);
            }
            Some(reason) => return Err(Failure::Check(explain(reason, &approximation))),
        }
    }
    match sizes_without_result {
        0 => Ok(()),
        sizes => Err(Failure::Check(format!("no estimate for {}", plural(sizes, "size")))),
    }
}

/// Each size, with its approximator. All are made first, so that bad input is refused at once.
fn approximators(args: &ApproximateArgs) -> Outcome<Vec<(usize, Approximator<'static>)>> {
    if args.is_range() && (args.constraints.has_file() || args.expected_log10.is_some()) {
        return bad_input("--board and --expect are for one size, not a range");
    }
    let of_board = |board: Board| (board.size(), Approximator::for_board(board));
    let of_size = |n: Option<usize>| match n {
        Some(n) if !args.constraints.is_given() => Ok((n, Approximator::new(n))),
        n => constrained_board(&args.constraints, n).map(of_board),
    };
    let sizes = args.sizes.as_ref().map_or(vec![None], |sizes| sizes.all().map(Some).collect());
    let with_options = |(n, mut approximator)| {
        approximator = args.error.into_iter().fold(approximator, Approximator::error);
        approximator = args.duration.into_iter().fold(approximator, Approximator::duration);
        approximator = args.seed.into_iter().fold(approximator, Approximator::seed);
        (n, args.threads.count.into_iter().fold(approximator, Approximator::threads))
    };
    sizes.into_iter().map(|n| of_size(n).map(with_options)).collect()
}

/// A few words for the progress bar.
fn state(so_far: &Approximation) -> String {
    match so_far.margin() {
        Ok(_) => format!("so far {so_far}"),
        Err(_) => format!("no margin yet after {}", plural(so_far.runs(), "run")),
    }
}

/// Prints the estimate, or returns why there is none.
fn print(
    args: &ApproximateArgs,
    approximation: &Approximation,
    printer: &mut Printer,
) -> Outcome<Option<NoApproximation>> {
    let (log10, margin) = match (approximation.log10(), approximation.margin()) {
        (Ok(log10), Ok(margin)) => (log10, margin),
        (Err(reason), _) | (_, Err(reason)) => return Ok(Some(reason)),
    };
    let n = approximation.n();
    let fields = json!({
        "n": n,
        "approximation": approximation.to_string(),
        "log10": log10,
        "margin": margin,
        "seed": approximation.seed(),
        "runs": approximation.runs(),
        "threads": approximation.threads(),
        "seconds": approximation.elapsed().as_secs_f64(),
    });
    let size = if args.is_range() { format!("{n} ") } else { String::new() };
    printer.row(&format!("{size}{approximation}"), &fields)?;
    Ok(None)
}

/// Holds an estimate against `--error` and `--expect`.
fn judge(args: &ApproximateArgs, approximation: &Approximation) -> Outcome {
    if args.error.is_some_and(|wanted| approximation.margin().is_ok_and(|margin| margin > wanted)) {
        let n = approximation.n();
        note(format!("note: n = {n}: the time was up before the margin reached --error"));
    }
    let margins = args.expected_log10.and_then(|count| approximation.margins_to(count).ok());
    match margins {
        Some(margins) if margins.abs() > MOST_MARGINS => {
            let side = if margins > 0.0 { "above" } else { "below" };
            let distance = match margins.abs() {
                distance if distance < 1000.0 => format!("{distance:.1}"),
                _ => "over 1000".into(),
            };
            Err(Failure::Check(format!(
                "the expected count is {distance} margins {side} the estimate (seed {})",
                approximation.seed()
            )))
        }
        _ => Ok(()),
    }
}

/// Why there is no estimate, and what to do about it.
fn explain(reason: NoApproximation, approximation: &Approximation) -> String {
    let advice = match reason {
        NoApproximation::NoSolution => return reason.to_string(),
        NoApproximation::NoneReached => "`queens count` or `queens list` can settle it",
        NoApproximation::Disagreement => "give queens in its tightest lines, and add up the cases",
        _ => "give it a longer --duration",
    };
    let (runs, time) = (plural(approximation.runs(), "run"), approximation.elapsed());
    format!("{reason} ({runs} in {}); {advice}", human::duration(time))
}
