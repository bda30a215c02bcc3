//! OEIS b-files: a line `n value` for each term, and comments after `#`.

use super::input::Input;
use super::squares::is_separator;
use crate::failure::{Outcome, bad_input};
use crate::human::excerpt;
use std::collections::BTreeMap;

pub fn read_b_file(mut input: Input) -> Outcome<BTreeMap<usize, u128>> {
    let mut values = BTreeMap::new();
    while let Some(line) = input.next_line()? {
        let text = line.split('#').next().unwrap_or_default();
        let words: Vec<&str> = text
            .split(is_separator)
            .filter(|word| !word.is_empty())
            .map(|word| word.strip_suffix(".0").unwrap_or(word))
            .take(4)
            .collect();
        let Some(first) = words.first() else { continue };
        // Above the first value a title or a header may stand, but not a term with a damaged size.
        let ends_in_number = words[words.len() - 1].bytes().all(|byte| byte.is_ascii_digit());
        let is_title =
            first.starts_with(char::is_alphabetic) && (words.len() > 3 || !ends_in_number);
        if (values.is_empty() && is_title) || first.starts_with("```") {
            continue;
        }
        let term = match words[..] {
            [n, value] => n.parse::<usize>().ok().zip(value.parse::<u128>().ok()),
            _ => None,
        };
        let Some((n, value)) = term else {
            let found = excerpt(text.trim());
            return Err(input.fault(format!(
                "expected a size and a count in plain digits, such as `8 92`, but found {found}"
            )));
        };
        if let Some(earlier) = values.insert(n, value)
            && earlier != value
        {
            return Err(
                input.fault(format!("n = {n} is given as both {earlier} and {value}; remove one"))
            );
        }
    }
    if values.is_empty() {
        return bad_input(format!(
            "{} holds no values; a b-file has lines such as `8 92`",
            input.name
        ));
    }
    Ok(values)
}
