//! JSON objects. Each value is written out as a line under its keys, and scanned like any other:
//! `{"n": 4, "best": {"queens": [2,4,1,3]}}` becomes `n: 4` and `best queens: [2,4,1,3]`.
//!
//! ```text
//! {"row": 5, "col": 2}      a square, whatever else it holds
//! {"0": 1, "1": 3, ...}     a list of squares
//! ```

use super::cells::is_digits;
use super::line;
use super::rules::Rules;
use super::text::{is_size_name, role_named};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use serde_json::{Map, Value};

pub const MAX_OBJECT_BYTES: usize = 16 << 20;

/// Whether this text, after a `{`, starts with a key.
pub fn starts_with_key(text: &str) -> bool {
    let after_key = text.trim_start().strip_prefix('"').and_then(|rest| rest.split_once('"'));
    after_key.is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

/// The text of an object, which may come in many parts.
pub struct ObjectText {
    pub line: usize,
    pub text: String,
    depth: usize,
    is_quoted: bool,
    is_escaped: bool,
}

/// What an object holds.
pub enum ObjectContent {
    Square(String),
    Lines(Vec<String>),
}

impl ObjectText {
    pub fn after_brace(line: usize) -> Self {
        ObjectText { line, text: "{".into(), depth: 1, is_quoted: false, is_escaped: false }
    }

    /// Takes its part of a text. Once the object is whole, returns the rest.
    pub fn take<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let end = text.bytes().position(|byte| {
            match byte {
                b'"' if !self.is_escaped => self.is_quoted = !self.is_quoted,
                b'{' if !self.is_quoted => self.depth += 1,
                b'}' if !self.is_quoted => self.depth -= 1,
                _ => {}
            }
            self.is_escaped = byte == b'\\' && !self.is_escaped;
            self.depth == 0
        });
        let (own, rest) = text.split_at(end.map_or(text.len(), |end| end + 1));
        self.text.push_str(own);
        end.map(|_| rest)
    }

    pub fn content(&self, rules: &Rules) -> Result<ObjectContent, String> {
        let UniqueKeys(object) = serde_json::from_str(&self.text).map_err(|error| {
            format!("the JSON object that starts here is faulty: {error} of it")
        })?;
        if let Some(square) = square(&object) {
            return Ok(ObjectContent::Square(square));
        }
        let mut lines = Vec::new();
        write_object(&object, "", rules, &mut lines);
        Ok(ObjectContent::Lines(lines))
    }
}

fn square(object: &Map<String, Value>) -> Option<String> {
    let get = |names: &[&str]| {
        object.iter().find(|(key, _)| names.contains(&&*key.to_lowercase())).map(|(_, value)| value)
    };
    let (row, column) = (get(&["row"])?, get(&["col", "column"])?);
    let role = object.values().filter_map(Value::as_str).find(|word| role_named(word).is_some());
    (!row.is_array()).then(|| format!("{}({row},{column})", role.unwrap_or("")))
}

fn write_object(object: &Map<String, Value>, path: &str, rules: &Rules, lines: &mut Vec<String>) {
    if !object.is_empty() && object.iter().all(|(key, value)| is_digits(key) && value.is_number()) {
        let entries = object.iter().map(|(row, column)| format!("q[{row}]={column}"));
        return lines.push(format!("{path}: {}", entries.collect::<Vec<_>>().join(" ")));
    }
    // The size is for the boards of its object, wherever its key stands.
    let (sizes, others): (Vec<_>, Vec<_>) = object.iter().partition(|(key, _)| is_size_name(key));
    lines.extend(sizes.into_iter().map(|(_, size)| format!("n: {size}")));
    for (key, value) in others {
        let key = key.replace(|c: char| !c.is_alphanumeric(), " ");
        write_value(value, format!("{path} {key}").trim(), rules, lines);
    }
}

fn write_value(value: &Value, path: &str, rules: &Rules, lines: &mut Vec<String>) {
    let is_under_a_label = path.split(' ').any(|key| role_named(key).is_some());
    // A puzzle may have a name or a date, though a file of lines may not.
    let is_detail =
        |text: &str| rules.is_puzzle && !is_under_a_label && line::data(text, rules).is_none();
    match (value, list_text(value)) {
        (Value::Array(_), Some(list)) => lines.push(format!("{path}: {list}")),
        (Value::Array(values), None) => {
            values.iter().for_each(|it| write_value(it, path, rules, lines))
        }
        (Value::Object(_), Some(square)) => lines.push(format!("{path}: {square}")),
        (Value::Object(object), None) => write_object(object, path, rules, lines),
        (Value::String(text), _) if text.contains('\n') => {
            lines.extend(text.lines().map(String::from))
        }
        (Value::String(text), _) if !is_detail(text) => lines.push(format!("{path}: {text}")),
        (Value::Null, _) if !rules.is_puzzle => lines.push(format!("{path}: null")),
        (other, _) if is_under_a_label && rules.is_puzzle => lines.push(format!("{path}: {other}")),
        _ => {}
    }
}

/// A value as text, unless it holds an object that is not a square.
fn list_text(value: &Value) -> Option<String> {
    match value {
        Value::Object(object) => square(object),
        Value::Array(values) => {
            let texts: Option<Vec<String>> = values.iter().map(list_text).collect();
            Some(format!("[{}]", texts?.join(",")))
        }
        _ => Some(value.to_string()),
    }
}

/// An object whose keys all differ. Otherwise the last value would hide the others.
struct UniqueKeys(Map<String, Value>);

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(UniqueKeys(Map::new()))
    }
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = entries.next_entry::<String, Value>()? {
            if self.0.insert(key.clone(), value).is_some() {
                return Err(A::Error::custom(format!("the key {key:?} is repeated")));
            }
        }
        Ok(self)
    }
}
