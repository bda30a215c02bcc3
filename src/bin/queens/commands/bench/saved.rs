//! Reading the JSON that `queens bench` wrote, in this release or an earlier one.

use super::curve::{Curve, Timing};
use crate::failure::{Failure, Outcome, bad_input};
use crate::notation::Input;
use serde_json::{Deserializer, Value};
use std::path::Path;

const MAX_BYTES: usize = 64 << 20;
const ADVICE: &str = "save one with `queens bench --format json > FILE`";

/// One benchmark of one machine. A score or a burn-in is timed in seconds for each count.
pub struct Saved {
    pub file: String,
    /// Its first row.
    pub fields: Value,
    /// What was timed, without the kernel, which belongs to the machine.
    pub workload: String,
    pub curve: Curve,
}

/// The benchmarks in a file, which holds several if they were appended.
pub fn read(path: &Path) -> Outcome<Vec<Saved>> {
    let (mut input, mut text) = (Input::open(path)?, String::new());
    while let Some(line) = input.next_line()? {
        text.extend([line.trim_start_matches('\u{feff}'), "\n"]);
        if text.len() > MAX_BYTES {
            return Err(input.fault(format!("this is too long for a result; {ADVICE}")));
        }
    }
    let file = input.name;
    let mut all: Vec<Saved> = Vec::new();
    for value in Deserializer::from_str(&text).into_iter() {
        let rows = match value {
            Ok(Value::Array(rows)) => rows,
            Ok(row) => vec![row],
            Err(error) => return bad_input(format!("{file} is not JSON ({error}); {ADVICE}")),
        };
        // A burn-in's lines of progress say nothing that its last one does not.
        let is_progress = |row: &Value| row["counts_per_minute"].is_number() && row["n"].is_null();
        for row in rows.into_iter().filter(|row| !is_progress(row)) {
            let saved = parse(&file, row).map_err(|field| {
                Failure::Input(format!(
                    "{file} is no benchmark's result: it has no usable `{field}`; {ADVICE}"
                ))
            })?;
            match all.last_mut().filter(|last| continues(last, &saved)) {
                Some(last) => last.curve.timings.extend(saved.curve.timings),
                None => all.push(saved),
            }
        }
    }
    if all.is_empty() { bad_input(format!("{file} holds no result; {ADVICE}")) } else { Ok(all) }
}

fn continues(last: &Saved, next: &Saved) -> bool {
    let is_same = |key: &str| last.fields[key] == next.fields[key];
    ["processor", "cores", "version", "kernel", "date"].into_iter().all(is_same)
        && last.workload == next.workload
        && last.curve.timings.iter().all(|timing| timing.threads < next.curve.fewest_threads())
}

/// The error is the name of a field.
fn parse(file: &str, fields: Value) -> Result<Saved, &'static str> {
    let text = |key| fields[key].as_str().map(|it| it.replace(char::is_control, " ")).ok_or(key);
    let amount = |key| fields[key].as_f64().filter(|it| (1e-9..1e12).contains(it)).ok_or(key);
    let whole =
        |key, least| fields[key].as_u64().filter(|it| (least..1 << 20).contains(it)).ok_or(key);
    let (processor, threads) = (text("processor")?, whole("threads", 1)? as usize);
    let at_rate = |threads, key| Timing::new(threads, &[60.0 / amount(key)?]).ok_or(key);
    let count = || Ok::<_, &str>(format!("n = {}, {} engine", whole("n", 0)?, text("engine")?));
    let (workload, timings) = if let Ok(name) = text("workload") {
        let multi = (threads > 1 && !fields["multi"].is_null()).then(|| at_rate(threads, "multi"));
        let timings = [at_rate(1, "single")].into_iter().chain(multi);
        (format!("score {name}"), timings.collect::<Result<_, _>>()?)
    } else if fields["failures"].is_number() {
        (format!("burn-in of {}", count()?), vec![at_rate(threads, "counts_per_minute")?])
    } else {
        let median = amount("median_seconds")?;
        let [fastest, slowest] =
            ["min_seconds", "max_seconds"].map(|key| amount(key).unwrap_or(median));
        (count()?, vec![Timing { threads, median, fastest, slowest }])
    };
    let cores =
        whole("cores", 1).map(|cores| format!(", {}", crate::human::plural(cores, "logical core")));
    let kernel = text("kernel").map(|kernel| format!(", {kernel} kernel"));
    let heading = [
        processor + &cores.unwrap_or_default(),
        format!("queens {}, {workload}{}", text("version")?, kernel.unwrap_or_default()),
    ];
    Ok(Saved { file: file.into(), fields, workload, curve: Curve { heading, timings } })
}
