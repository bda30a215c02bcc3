//! Files of counts by size, for `verify --against`: an OEIS b-file, a table, or a solver's printout.
//!
//! Under a heading that names them, the size and the count are those columns. Otherwise they are the
//! first two whole numbers of each line that has two.

use super::input::Input;
use super::read::{csv_cells, delimiter_of, tidy, without_comment};
use crate::failure::{Outcome, bad_input};
use crate::human::excerpt;
use std::collections::BTreeMap;

/// The names of columns, in lower case and with only their letters: `a(n)` is `an`.
const SIZE_NAMES: &[&str] = &["n", "size", "boardsize", "queens"];
/// The first that a heading has is used: our CSV of `--unique` has both `total` and `count`.
const COUNT_NAMES: &[&str] = &[
    "total",
    "totalsolutions",
    "all",
    "allsolutions",
    "solutions",
    "numberofsolutions",
    "numsolutions",
    "solutioncount",
    "count",
    "an",
    "qn",
];
const MAX_LINE_BYTES: usize = 1 << 16;
const MAX_VALUES: usize = 100_000;

#[derive(Debug, Default)]
pub struct Counts {
    /// The count for each size, and its line. There is at least one.
    pub values: BTreeMap<usize, (u128, usize)>,
    pub lines_passed_over: u64,
}

/// Where the size and the count stand in each line.
struct CountHeading {
    delimiter: Option<char>,
    width: usize,
    columns: [usize; 2],
}

pub fn read_counts(mut input: Input) -> Outcome<Counts> {
    let (mut counts, mut heading, mut line) = (Counts::default(), None, 0);
    while let Some(text) = input.next_line()? {
        line += 1;
        if text.len() > MAX_LINE_BYTES || counts.values.len() > MAX_VALUES {
            return Err(input.fault("this is too long for a table of sizes and counts"));
        }
        let text = tidy(&text);
        // A Markdown table has a bar at each end of a line.
        let text = without_comment(&text).trim_matches([' ', '|']);
        if !text.contains(char::is_alphanumeric) {
            continue;
        }
        if let Some(found) = CountHeading::parse(text).map_err(|cause| input.fault(cause))? {
            // What stands above the first heading is its title.
            if heading.replace(found).is_none() {
                counts.lines_passed_over += std::mem::take(&mut counts.values).len() as u64;
            }
            continue;
        }
        let fitting = heading.as_ref().filter(|heading| heading.fits(text));
        let row = fitting.map_or_else(|| first_two_numbers(text), |it| it.row(text));
        let Some([n, count]) = row.map_err(|cause| input.fault(cause))? else {
            counts.lines_passed_over += 1;
            continue;
        };
        let n = usize::try_from(n).map_err(|_| input.fault("the size is too large"))?;
        let &mut (earlier, _) = counts.values.entry(n).or_insert((count, line));
        if earlier != count {
            let cause = format!("n = {n} is given as both {earlier} and {count}; remove one");
            return Err(input.fault(cause));
        }
    }
    if counts.values.is_empty() {
        let name = input.name;
        return bad_input(format!("{name} holds no values; a b-file has lines such as `8 92`"));
    }
    Ok(counts)
}

impl CountHeading {
    fn parse(text: &str) -> Result<Option<Self>, String> {
        let delimiter = delimiter_of(text).or(text.contains('\t').then_some('\t'));
        // Where names have spaces in them, more spaces part the names.
        let cells = match delimiter {
            None if text.contains("  ") => {
                text.split("  ").filter(|name| !name.trim().is_empty()).map(String::from).collect()
            }
            _ => csv_cells(text, delimiter),
        };
        if cells.iter().any(|cell| cell.split([' ', '=', ':']).any(|it| whole_number(it).is_some()))
        {
            return Ok(None);
        }
        let letters = |cell: &String| cell.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
        let names: Vec<String> = cells.iter().map(letters).collect();
        let find =
            |known: &[&str]| known.iter().find_map(|it| names.iter().position(|name| name == it));
        let (Some(size), Some(count)) = (find(SIZE_NAMES), find(COUNT_NAMES)) else {
            return Ok(None);
        };
        for column in [size, count] {
            if names.iter().filter(|name| **name == names[column]).count() > 1 {
                return Err(format!(
                    "two columns are called {}; rename one",
                    excerpt(&cells[column])
                ));
            }
        }
        Ok(Some(CountHeading { delimiter, width: cells.len(), columns: [size, count] }))
    }

    fn fits(&self, text: &str) -> bool {
        match self.delimiter {
            Some(delimiter) => text.contains(delimiter),
            None => text.split_whitespace().count() == self.width,
        }
    }

    /// A line that has neither a size nor a count is no row.
    fn row(&self, text: &str) -> Result<Option<[u128; 2]>, String> {
        let cells = csv_cells(text, self.delimiter);
        // Some solvers print a size as `8:`.
        let wanted = self.columns.map(|at| cells.get(at).map_or("", |it| it.trim_end_matches(':')));
        // Spreadsheets pad lines with empty cells.
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        match wanted.map(whole_number) {
            [None, None] if !text.starts_with(|c: char| c.is_ascii_digit()) => Ok(None),
            _ if filled > self.width => {
                Err(format!("this line has {filled} cells, but the heading has {}", self.width))
            }
            [Some(n), Some(count)] => Ok(Some([n, count])),
            [Some(_), None] => Err(not_plain("count", wanted[1])),
            [None, _] => Err(not_plain("size", wanted[0])),
        }
    }
}

fn first_two_numbers(text: &str) -> Result<Option<[u128; 2]>, String> {
    // A comma parts two numbers only where nothing else does, since `14,200` is one.
    for separators in [" \t|;=()[]\"", " \t|;=()[]\","] {
        let words = text
            .split(|c| separators.contains(c))
            .map(|it| it.trim_end_matches([':', ',', '.', '}']).trim_end_matches("-queens"));
        let mut numbers = words.filter(|word| whole_number(word).is_some() || is_rounded(word));
        if let (Some(n), Some(count)) = (numbers.next().and_then(whole_number), numbers.next()) {
            return Ok(Some([n, whole_number(count).ok_or_else(|| not_plain("count", count))?]));
        }
    }
    Ok(None)
}

/// Whether a number is written as `3.9E+10`, so that its last digits are lost.
fn is_rounded(word: &str) -> bool {
    word.contains(['e', 'E']) && word.parse::<f64>().is_ok_and(|number| number >= 1.0)
}

fn not_plain(what: &str, cell: &str) -> String {
    format!("expected a {what} in plain digits, as in `8 92`, but found {}", excerpt(cell))
}

/// `14200`, a spreadsheet's `14200.0`, or groups of three digits as in `14,200` and `14 200`.
fn whole_number(cell: &str) -> Option<u128> {
    let digits = cell.strip_suffix(".0").or(cell.strip_suffix(".00")).unwrap_or(cell);
    let groups: Vec<&str> = digits.split([',', '_', '\'', ' ']).collect();
    let is_grouped = match groups[..] {
        [_] => true,
        // Where the comma is the decimal mark, `92,000` is 92.
        [_, "000"] => false,
        _ => (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|it| it.len() == 3),
    };
    groups.concat().parse().ok().filter(|_| is_grouped)
}
