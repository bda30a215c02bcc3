//! The values of `--against` whose sizes are not counted. They are held against the published ones,
//! since the large sizes are where a program of one's own goes wrong, as by an overflow.

use crate::human::plural;
use crate::published;
use std::collections::BTreeMap;

/// For each size its count, and the line of the file that gives it.
pub type Expected = BTreeMap<usize, (u128, Option<usize>)>;

#[derive(Default)]
pub struct Uncounted {
    agreeing: usize,
    unpublished: usize,
    faults: Vec<String>,
}

impl Uncounted {
    pub fn compare(file: &Expected, counted_sizes: &[usize]) -> Self {
        let mut found = Uncounted::default();
        for (&n, &(value, line)) in file.iter().filter(|(n, _)| !counted_sizes.contains(n)) {
            match published::ALL.get(n) {
                None => found.unpublished += 1,
                Some(known) if known == value => found.agreeing += 1,
                Some(known) => {
                    let source = published::ALL.cite(n, known);
                    let line = line.unwrap_or_default();
                    found.faults.push(format!(
                        "n = {n}: line {line} of the file has {value}, but {source}"
                    ));
                }
            }
        }
        found
    }

    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// `None` if every size of the file was counted.
    pub fn summary(&self) -> Option<String> {
        let (agreeing, differing, unpublished) =
            (self.agreeing, self.faults.len(), self.unpublished);
        let all = agreeing + differing + unpublished;
        (all > 0).then(|| {
            format!(
                "Not counted, being too slow or outside the range: {} of the file. Against the \
                 published values: {agreeing} pass, {differing} fail, {unpublished} have none.",
                plural(all as u64, "value")
            )
        })
    }
}
