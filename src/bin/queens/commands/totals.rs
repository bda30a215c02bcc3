//! Printing counts, and comparing them with the published values afterwards.

use crate::csv_table;
use crate::failure::{Failure, Outcome};
use crate::options::TableFormat;
use crate::output::Output;
use crate::published::{self, Sequence};
use crate::stderr::note;
use queens::Report;
use serde_json::{Map, Value, json};

/// Prints results in one format, and remembers those that differ from the published values.
pub struct Printer<'a> {
    out: &'a Output,
    format: TableFormat,
    json_fields: Map<String, Value>,
    /// How many rows have been printed. CSV has its heading before the first.
    rows: usize,
    mismatches: Vec<String>,
}

impl<'a> Printer<'a> {
    pub fn new(out: &'a Output, format: TableFormat) -> Self {
        Printer { out, format, json_fields: Map::new(), rows: 0, mismatches: Vec::new() }
    }

    /// Adds these to a total in JSON.
    pub fn with_json_fields(self, json_fields: Map<String, Value>) -> Self {
        Printer { json_fields, ..self }
    }

    /// Prints a finished count; as `n count` in plain text if it is one of a range.
    pub fn total(&mut self, report: &Report, in_range: bool) -> Outcome {
        let (n, Some(all)) = (report.n(), report.total()) else {
            return Err(Failure::Check("the count ended with work left undone".into()));
        };
        if let Some(fault) = exceeds_empty_board(report) {
            return Err(Failure::Check(fault));
        }
        let matches = report.is_for_empty_board().then(|| self.judge(report, all)).flatten();
        if let Some(counts) = report.by_first_row() {
            return self.by_first_row(report, counts, in_range);
        }
        if let Some(counts) = report.by_square() {
            return self.by_square(report, counts);
        }
        let count = report.unique().unwrap_or(all);
        let mut fields = fields(report, Some(count), matches);
        if let (Some(half), Some(quarter)) = (report.half_turn(), report.quarter_turn()) {
            for (key, value) in [("total", all), ("half_turn", half), ("quarter_turn", quarter)] {
                fields[key] = value.to_string().into();
            }
        }
        for (key, value) in self.json_fields.iter().filter(|_| self.format == TableFormat::Json) {
            fields[key] = value.clone();
        }
        let plain = if in_range { format!("{n} {count}") } else { count.to_string() };
        self.row(&plain, &fields)
    }

    fn by_first_row(&mut self, report: &Report, counts: &[u128], in_range: bool) -> Outcome {
        let size = if in_range { format!("{} ", report.n()) } else { String::new() };
        for (column, &count) in (1..).zip(counts) {
            let mut fields = fields(report, Some(count), None);
            fields["column"] = column.into();
            self.row(&format!("{size}{column} {count}"), &fields)?;
        }
        Ok(())
    }

    /// In plain text a line for each row, with an empty line between the boards of a range.
    fn by_square(&mut self, report: &Report, counts: &[u128]) -> Outcome {
        if self.format == TableFormat::Plain && self.rows > 0 {
            self.out.line("")?;
        }
        for (row, counts) in (1..).zip(counts.chunks(report.n())) {
            if self.format == TableFormat::Plain {
                let counts: Vec<String> = counts.iter().map(u128::to_string).collect();
                self.row(&counts.join(" "), &Value::Null)?;
                continue;
            }
            for (column, &count) in (1..).zip(counts) {
                let mut fields = fields(report, Some(count), None);
                (fields["row"], fields["column"]) = (row.into(), column.into());
                self.row("", &fields)?;
            }
        }
        Ok(())
    }

    /// Compares the counts of an empty board with all that is published. Says whether they match,
    /// or `None` if Q(n) itself has not been published.
    fn judge(&mut self, report: &Report, all: u128) -> Option<bool> {
        let (n, mismatches) = (report.n(), mismatches(report));
        let (is_published, fits) = (published::ALL.get(n).is_some(), fits_symmetric_counts(n, all));
        if !is_published {
            let test = match fits {
                Some(true) => "; it passes the test (Q + P + 2R) mod 8 = 0",
                _ => "",
            };
            note(format!("note: there is no published value of Q({n}) to compare with{test}"));
        }
        let matches = is_published.then_some(mismatches.is_empty());
        self.mismatches.extend(mismatches);
        matches
    }

    /// Prints one result: as this text, or as these fields in JSON and CSV.
    pub fn row(&mut self, plain: &str, fields: &Value) -> Outcome {
        self.rows += 1;
        match self.format {
            TableFormat::Plain => self.out.line(plain),
            TableFormat::Json => self.out.line(fields),
            TableFormat::Csv => csv_table::write_row(self.out, fields, self.rows == 1),
        }
    }

    /// Fails if any count differed from a published value.
    pub fn finish(self) -> Outcome {
        if self.mismatches.is_empty() {
            return Ok(());
        }
        Err(Failure::Check(format!(
            "{}; run `queens verify` to test this machine, and `queens audit` on any checkpoints",
            self.mismatches.join("; ")
        )))
    }
}

/// Each way in which a finished count of an empty board differs from what is published.
pub fn mismatches(report: &Report) -> Vec<String> {
    let (n, Some(all), true) = (report.n(), report.total(), report.is_for_empty_board()) else {
        return Vec::new();
    };
    let counts = [
        (&published::ALL, Some(all)),
        (&published::UNIQUE, report.unique()),
        (&published::HALF_TURN, report.half_turn()),
        (&published::QUARTER_TURN, report.quarter_turn()),
    ];
    let mut mismatches: Vec<String> =
        counts.into_iter().filter_map(|(sequence, count)| mismatch(sequence, n, count?)).collect();
    if fits_symmetric_counts(n, all) == Some(false) {
        mismatches.push(format!(
            "n = {n} gave {all}, which fails the test (Q + P + 2R) mod 8 = 0 with the published P \
             ({}) and R ({})",
            published::HALF_TURN.id,
            published::QUARTER_TURN.id
        ));
    }
    mismatches
}

fn mismatch(sequence: &Sequence, n: usize, count: u128) -> Option<String> {
    let published = sequence.get(n).filter(|&published| published != count)?;
    Some(format!("n = {n} gave {count}, but {}", sequence.cite(n, published)))
}

/// A fault, if a board with given queens or blocked squares has more solutions than the empty one.
/// The library has coarser bounds of its own, since it knows no published value.
pub fn exceeds_empty_board(report: &Report) -> Option<String> {
    let (n, total) = (report.n(), report.total().or(report.unconfirmed_total())?);
    let most = published::ALL.get(n)?;
    (total > most && !report.is_for_empty_board()).then(|| {
        format!(
            "the subtotals add up to {total}, which cannot be: even the empty board of size {n} has \
             only {most} solutions; with checkpoints, `queens audit --quick --sample all` finds the \
             unit that is wrong"
        )
    })
}

/// By Burnside's lemma, Q + P + 2R is eight times the count up to symmetry, from n = 2 on.
fn fits_symmetric_counts(n: usize, all: u128) -> Option<bool> {
    let (half, quarter) = (published::HALF_TURN.get(n)?, published::QUARTER_TURN.get(n)?);
    (n >= 2).then_some((all % 8 + half + 2 * quarter).is_multiple_of(8))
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
fn a_count_that_is_not_the_published_one_names_both() {
    assert_eq!((mismatch(&published::ALL, 32, 5), mismatch(&published::ALL, 8, 92)), (None, None));
    let message = mismatch(&published::ALL, 8, 93).unwrap();
    assert!(message.starts_with("n = 8 gave 93, but OEIS A000170 has 92"));
}

#[test]
fn a_mismatch_beyond_the_oeis_says_how_firm_the_published_value_is() {
    let message = |n: usize| mismatch(&published::ALL, n, 1).unwrap();
    assert!(message(28).contains("two published computations"));
    assert!(message(29).ends_with("28898919943828158328, which rests on one computation"));
    assert!(
        (2..=29).all(|n| fits_symmetric_counts(n, published::ALL.get(n).unwrap()) == Some(true))
    );
}
