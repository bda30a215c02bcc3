//! Printing counts, and comparing them with the published values afterwards.

use crate::csv_table;
use crate::failure::{Failure, Outcome};
use crate::options::TableFormat;
use crate::output::Output;
use crate::published::{self, Sequence};
use queens::Report;
use serde_json::{Value, json};

pub struct Printer<'a> {
    out: &'a Output,
    format: TableFormat,
    rows: usize,
    mismatches: Vec<String>,
}

impl<'a> Printer<'a> {
    pub fn new(out: &'a Output, format: TableFormat) -> Self {
        Printer { out, format, rows: 0, mismatches: Vec::new() }
    }

    /// Prints a finished count; as `n count` in plain text if it is one of a range.
    pub fn total(&mut self, report: &Report, in_range: bool) -> Outcome {
        let (n, Some(all)) = (report.n(), report.total()) else {
            return Err(Failure::Check("the count ended with work left undone".into()));
        };
        let mut matches = None;
        if report.is_for_empty_board() {
            matches = self.compare(&published::ALL, n, all);
            if let Some(unique) = report.unique() {
                let unique_matches = self.compare(&published::UNIQUE, n, unique);
                matches = if matches == Some(false) { matches } else { unique_matches };
            }
        }
        let count = report.unique().unwrap_or(all);
        let plain = if in_range { format!("{n} {count}") } else { count.to_string() };
        self.row(&plain, &fields(report, Some(count), matches))
    }

    pub fn row(&mut self, plain: &str, fields: &Value) -> Outcome {
        self.rows += 1;
        match self.format {
            TableFormat::Plain => self.out.line(plain),
            TableFormat::Json => self.out.line(fields),
            TableFormat::Csv => csv_table::write_row(self.out, fields, self.rows == 1),
        }
    }

    /// Whether the value is the published one, if there is one.
    pub fn compare(&mut self, sequence: &Sequence, n: usize, value: u128) -> Option<bool> {
        let published = sequence.get(n)?;
        if value != published {
            let id = sequence.id;
            self.mismatches.push(format!("n = {n} gave {value}, but OEIS {id} has {published}"));
        }
        Some(value == published)
    }

    /// Fails if any comparison did.
    pub fn finish(self) -> Outcome {
        if self.mismatches.is_empty() {
            return Ok(());
        }
        Err(Failure::Check(format!(
            "{}; run `queens verify` to test this machine",
            self.mismatches.join("; ")
        )))
    }
}

/// What JSON and CSV say of a report. Counts are text, because they outgrow a double.
pub fn fields(report: &Report, count: Option<u128>, matches_published: Option<bool>) -> Value {
    json!({
        "n": report.n(),
        "count": count.map(|count| count.to_string()),
        "engine": report.engine().to_string(),
        "threads": report.threads(),
        "seconds": report.elapsed().as_secs_f64(),
        "matches_published": matches_published,
        "kernel": report.kernel().map(|kernel| kernel.to_string()),
        "core_seconds": report.core_time().as_secs_f64(),
        "unique": report.unique().is_some(),
        "double_checked": report.is_double_checked(),
    })
}

#[test]
fn a_count_that_is_not_the_published_one_fails_and_names_both() {
    let out = Output::new();
    let mut printer = Printer::new(&out, TableFormat::Plain);
    assert_eq!(printer.compare(&published::ALL, 28, 5), None);
    assert_eq!(printer.compare(&published::ALL, 8, 93), Some(false));
    let Err(Failure::Check(message)) = printer.finish() else { panic!("no failure") };
    assert!(message.starts_with("n = 8 gave 93, but OEIS A000170 has 92"));
}
