//! Cutting a line into cells, and reading a cell as a number.

pub fn is_separator(c: char) -> bool {
    is_padding(c) || matches!(c, ',' | ';' | '|')
}

/// What may surround a cell.
pub fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '"' | '\'')
}

/// The pieces of a text between its separators.
pub fn pieces(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|piece| !piece.is_empty())
}

/// The character between the cells of a line, unless spaces part them.
pub fn delimiter_of(text: &str) -> Option<char> {
    // Among spaces a tab is one more space, unless it could mark an empty cell.
    let has_spaces = || text.split('\t').any(|cell| cell.trim().contains(' '));
    let tabs_part_cells = || !has_spaces() || text.trim().contains("\t\t");
    let delimiter = ['|', ';', ',', '\t'].into_iter().find(|&it| text.contains(it))?;
    (delimiter != '\t' || tabs_part_cells()).then_some(delimiter)
}

/// The text between the bars of a frame, if it has one at each end.
pub fn inside_bars(text: &str) -> &str {
    let inside =
        text.trim_matches(is_padding).strip_prefix('|').and_then(|it| it.strip_suffix('|'));
    inside.unwrap_or(text)
}

/// The text without the `.` or `;` that ends a statement.
pub fn without_full_stop(text: &str) -> &str {
    let text = text.trim_end_matches(' ');
    let before = text.strip_suffix([';', '.']);
    before.filter(|before| !before.contains([';', '.'])).unwrap_or(text)
}

/// The cells of a line. Two delimiters in a row have an empty cell between them.
pub fn cells(text: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    match delimiter_of(text) {
        Some(delimiter) => Box::new(text.split(delimiter).map(|it| it.trim_matches(is_padding))),
        None => Box::new(pieces(text)),
    }
}

/// The cells of a table's line, in which quotes may hide a delimiter.
pub fn csv_cells(text: &str, delimiter: Option<char>) -> Vec<String> {
    let Some(delimiter) = delimiter else { return pieces(text).map(String::from).collect() };
    // A reader takes long to set up, and only quotes need one.
    if text.matches('"').count() < 2 {
        return text.split(delimiter).map(|cell| cell.trim_matches(is_padding).into()).collect();
    }
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter as u8)
        .buffer_capacity(text.len() + 1)
        .from_reader(text.as_bytes());
    let record = reader.headers().into_iter().flatten();
    record.map(|cell| cell.trim_matches(is_padding).into()).collect()
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `4`, or as numeric libraries print it: `4.`, `4.0`, `4.0e+00`, `-0.`. One that is too large for
/// any board becomes the largest.
pub fn whole_number(cell: &str) -> Option<u32> {
    if is_digits(cell) {
        return Some(cell.parse().unwrap_or(u32::MAX));
    }
    let has_digit_first = cell.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    let number: f64 = cell.parse().ok().filter(|_| has_digit_first)?;
    (number >= 0.0 && number.fract() == 0.0).then_some(number as u32)
}
