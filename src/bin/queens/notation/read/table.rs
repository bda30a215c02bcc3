//! A table under a heading that names its columns. Other columns are left out.
//!
//! ```text
//! heading = ... row ... col ...        a square on each line; `column` is `col`
//!         | ... V1 V2 V3 ...           a list on each line; any name with a number, in any order
//!         | ,0,1,2 ...                 the same from pandas, whose first column numbers the lines
//! ```

use super::cells::{csv_cells, delimiter_of, is_digits, whole_number};
use super::text::role_named;

/// No heading is longer, so a long list is not cut into cells twice.
const MAX_HEADING_BYTES: usize = 1 << 16;

#[derive(PartialEq, Eq)]
pub struct Heading {
    delimiter: Option<char>,
    width: usize,
    /// The cells that hold the data, in the data's order.
    wanted: Vec<usize>,
    /// The name of a column such as `blocked`, whose cells could turn the meaning round.
    role_column: Option<String>,
}

/// One line of a table.
pub struct TableLine {
    /// The wanted cells, with commas between them.
    pub data: String,
    /// What another cell says that the square is.
    pub label: String,
}

impl Heading {
    pub fn parse(text: &str) -> Option<Self> {
        let has_name = text.starts_with([',', ';', '"']) || text.contains(char::is_alphabetic);
        if text.len() > MAX_HEADING_BYTES || !has_name {
            return None;
        }
        let delimiter = delimiter_of(text);
        let names = csv_cells(&text.to_lowercase(), delimiter);
        let wanted = row_and_column(&names, delimiter).or_else(|| numbered(&names, delimiter))?;
        let role_column = names.iter().find(|name| role_named(name).is_some());
        let role_column = role_column.map(|name| format!("the column {name}"));
        Some(Heading { delimiter, width: names.len(), wanted, role_column })
    }

    /// Gives `None` for a line that has no number where the data should be.
    pub fn record(&self, text: &str) -> Result<Option<TableLine>, String> {
        let cells = csv_cells(text, self.delimiter);
        let wanted =
            || self.wanted.iter().filter_map(|&index| cells.get(index).map(String::as_str));
        if cells.len() < 2 || wanted().all(|cell| whole_number(cell).is_none()) {
            return Ok(None);
        }
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        if filled > self.width || wanted().count() < self.wanted.len() {
            return Err(format!(
                "this line has {filled} cells, but the heading has {}",
                self.width
            ));
        }
        if self.wanted.len() == 2 && wanted().any(|cell| whole_number(cell).is_none()) {
            return Err("a square needs a whole number for its row and for its column".into());
        }
        let data: Vec<&str> =
            wanted().map(|cell| if cell.is_empty() { "-" } else { cell }).collect();
        let is_label =
            |cell: &&String| role_named(cell).is_some() || ["Q", "#", "X"].contains(&cell.as_str());
        let label = cells
            .iter()
            .find(is_label)
            .filter(|_| self.wanted.len() == 2)
            .or(self.role_column.as_ref());
        Ok(Some(TableLine { data: data.join(","), label: label.cloned().unwrap_or_default() }))
    }
}

fn row_and_column(names: &[String], delimiter: Option<char>) -> Option<Vec<usize>> {
    let row = names.iter().position(|name| name == "row")?;
    let column = names.iter().position(|name| name == "col" || name == "column")?;
    // With only spaces between them, more words are a sentence.
    let is_heading = delimiter.is_some() || names.len() == 2;
    (is_heading && !names.iter().any(|name| is_digits(name))).then(|| vec![row, column])
}

fn numbered(names: &[String], delimiter: Option<char>) -> Option<Vec<usize>> {
    let stem_and_number = |name: &String| {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((stem.to_owned(), name[stem.len()..].parse::<usize>().ok()?))
    };
    let numbered =
        names.iter().enumerate().filter_map(|(at, name)| Some((stem_and_number(name)?, at)));
    let mut numbered: Vec<((String, usize), usize)> = numbered.collect();
    numbered.sort();
    let ((stem, first), _) = numbered.first().filter(|((_, first), _)| *first <= 1)?;
    let counts_up = numbered
        .iter()
        .zip(*first..)
        .all(|(((it, number), _), next)| it == stem && *number == next);
    let is_heading = if stem.is_empty() {
        matches!(delimiter, Some(',' | ';'))
            && names[0].is_empty()
            && *first == 0
            && numbered.is_sorted_by_key(|it| it.1)
            && numbered.len() + 1 == names.len()
            && numbered.len() >= 2
    } else {
        stem.chars().all(|c| c.is_alphabetic() || c == '_') && numbered.len() >= 3
    };
    (counts_up && is_heading).then(|| numbered.iter().map(|&(_, at)| at).collect())
}
