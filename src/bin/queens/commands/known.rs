//! `queens known`

use super::totals::Printer;
use crate::failure::{Failure, Outcome};
use crate::options::TableFormat;
use crate::output::Output;
use crate::published::{ALL, HALF_TURN, QUARTER_TURN, Sequence, UNIQUE};
use crate::sizes::Sizes;
use crate::stderr::note;
use serde_json::{Value, json};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  queens known 27\n  queens known 1..29 --unique --format csv")]
pub struct KnownArgs {
    /// The size of the board, or an inclusive range A..B
    #[arg(value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = |text: &str| Sizes::parse_up_to(text, queens::Approximator::MAX_SIZE))]
    sizes: Sizes,

    /// Give the counts up to rotation and reflection
    #[arg(long)]
    unique: bool,

    /// How to print the values
    #[arg(long, value_enum, default_value = "plain")]
    format: TableFormat,
}

pub fn run(args: &KnownArgs, quiet: bool, out: &Output) -> Outcome {
    let sequence = if args.unique { &UNIQUE } else { &ALL };
    let mut printer = Printer::new(out, args.format);
    for (n, count) in args.sizes.all().filter_map(|n| Some((n, sequence.get(n)?))) {
        let is_range = matches!(args.sizes, Sizes::Range(_));
        let plain = if is_range { format!("{n} {count}") } else { count.to_string() };
        printer.row(&plain, &fields(sequence, n, args.unique))?;
        // Only the plain format has no room for a source.
        let source = sequence.source(n);
        if args.format == TableFormat::Plain && !source.starts_with("OEIS") && !quiet {
            note(format!("note: the count for n = {n} is from {source}"));
        }
    }
    match args.sizes.all().find(|&n| sequence.get(n).is_none()) {
        None => Ok(()),
        Some(0) => Err(Failure::Check(format!("{} starts at n = 1", sequence.id))),
        Some(n) => Err(Failure::Check(format!(
            "we know of no count for n = {n}; `queens approximate {n}` gives its first digits"
        ))),
    }
}

/// The fields of `count`, of which those that describe a run are null.
fn fields(sequence: &Sequence, n: usize, unique: bool) -> Value {
    let text = |sequence: &Sequence| sequence.get(n).map(|count| count.to_string());
    let mut fields = json!({
        "n": n,
        "count": text(sequence),
        "engine": null,
        "threads": null,
        "seconds": null,
        "matches_published": true,
        "kernel": null,
        "core_seconds": null,
        "unique": unique,
        "double_checked": null,
    });
    if unique {
        for (key, sequence) in
            [("total", &ALL), ("half_turn", &HALF_TURN), ("quarter_turn", &QUARTER_TURN)]
        {
            fields[key] = text(sequence).into();
        }
    }
    fields["source"] = sequence.source(n).into();
    fields
}
