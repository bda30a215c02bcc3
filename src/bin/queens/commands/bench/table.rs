//! Printing a benchmark's figures in the format that was asked for.

use crate::csv_table;
use crate::failure::Outcome;
use crate::options::TableFormat;
use crate::output::{Output, write_failure};
use serde::Serialize;

pub struct TextTable<'a> {
    out: &'a Output,
    format: TableFormat,
    has_rows: bool,
}

impl<'a> TextTable<'a> {
    pub fn new(out: &'a Output, format: TableFormat) -> Self {
        TextTable { out, format, has_rows: false }
    }

    /// Text that only the plain format has.
    pub fn text(&self, plain: &str) -> Outcome {
        if self.format == TableFormat::Plain { self.out.line(plain) } else { Ok(()) }
    }

    /// A row that only JSON and CSV have.
    pub fn data(&mut self, record: &impl Serialize) -> Outcome {
        let mut fields =
            serde_json::to_value(record).map_err(|error| write_failure(error.into()))?;
        // It is newer than the fields that follow the machine's, and those keep their columns in CSV.
        if let Some(label) = fields.as_object_mut().and_then(|it| it.shift_remove("label")) {
            fields["label"] = label;
        }
        let is_first = !self.has_rows;
        self.has_rows = true;
        match self.format {
            TableFormat::Plain => Ok(()),
            TableFormat::Json => self.out.line(fields),
            TableFormat::Csv => csv_table::write_row(self.out, &fields, is_first),
        }
    }

    /// A row that every format has.
    pub fn row(&mut self, plain: &str, record: &impl Serialize) -> Outcome {
        self.text(plain)?;
        self.data(record)
    }

    /// A last row with other fields than the rest, which CSV has no place for.
    pub fn summary(&mut self, plain: &str, record: &impl Serialize) -> Outcome {
        if self.format == TableFormat::Csv { Ok(()) } else { self.row(plain, record) }
    }
}
