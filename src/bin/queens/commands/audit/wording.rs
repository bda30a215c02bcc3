//! What `queens audit` says in words: its cost, each result, and what the results prove.

use crate::human::{duration, plural, visible};
use queens::{Audit, AuditedUnit};
use std::collections::BTreeSet;
use std::time::Duration;

/// An audit that is longer than this should have a checkpoint.
const CHECKPOINT_OVER: Duration = Duration::from_secs(3600);

/// The options that an audit's summary speaks of.
pub struct Scope<'a> {
    pub quick: bool,
    pub shard: Option<(u32, u32)>,
    pub class: Option<usize>,
    pub host: Option<&'a str>,
}

/// What the units that are left will cost.
pub fn cost(audit: &Audit, threads: usize, has_checkpoint: bool) -> String {
    let (done, left) = (audit.compared(), audit.picked() - audit.compared());
    if left == 0 {
        return format!("audit: the checkpoint holds the results of all {}", plural(done, "unit"));
    }
    let wall_time = audit.wall_time_left(threads);
    let mut text = format!(
        "audit: recounting {} will take roughly {} of core time, or {} on {}",
        plural(left, "unit"),
        duration(audit.core_time_left()),
        duration(wall_time),
        plural(threads as u64, "thread")
    );
    if done > 0 {
        text += &format!("; the checkpoint holds the results of {done} more");
    }
    if wall_time > CHECKPOINT_OVER && !has_checkpoint {
        text += "; --checkpoint FILE would keep the results, and --shard would share out the work";
    }
    text
}

/// As a checkpoint has them.
pub fn subtotals(numbers: &[u128]) -> String {
    numbers.iter().map(u128::to_string).collect::<Vec<_>>().join(",")
}

/// One record: its result, or without a recount its description.
pub fn sentence(unit: &AuditedUnit) -> String {
    let (number, recorded) = (unit.unit(), subtotals(unit.recorded()));
    match unit.recounted() {
        None => format!("unit {number} ({}) = {recorded}: {}", unit.pass(), unit.description()),
        Some(recounted) if recounted == unit.recorded() => {
            format!("unit {number} agrees: {recorded}")
        }
        Some(recounted) => format!(
            "unit {number} DIFFERS: recorded {recorded}, recounted {}; line {} of {}{}",
            subtotals(recounted),
            unit.line(),
            visible(&unit.file().to_string_lossy()),
            unit.host().map_or(String::new(), |host| format!(", from host {host}"))
        ),
    }
}

/// The last lines of an audit: the methods, the result, and what it proves.
pub fn summary(audit: &Audit, scope: &Scope) -> Vec<String> {
    let methods: BTreeSet<(&str, &str)> =
        audit.units().iter().filter_map(|unit| Some((unit.pass(), unit.means()?))).collect();
    let mut lines: Vec<String> = (methods.iter())
        .map(|(pass, method)| format!("{pass} units were recounted by {method}"))
        .collect();
    if scope.quick {
        let limit = "a quick audit finds a bad machine or a changed record, but cannot find a bug";
        lines.push(limit.into());
    }
    lines.push(result(audit, scope));
    lines.extend(claim(audit));
    if let Some((index, count)) = scope.shard
        && let Some(share) = audit.detectable_share_of_whole_sample()
    {
        lines.push(format!(
            "this is part {index} of {count} of a sample of {}; once all parts are finished, \
             together they catch {}% or more",
            plural(audit.sample_size(), "unit"),
            percent(share)
        ));
    }
    lines
}

fn result(audit: &Audit, scope: &Scope) -> String {
    let (compared, population) = (audit.compared(), audit.population());
    let class = scope.class.map_or(String::new(), |class| format!(" of class {class}"));
    let host = scope.host.map_or(String::new(), |host| format!(" from host {host}"));
    let seed = audit.seed().filter(|_| compared < population);
    let seed = seed.map_or(String::new(), |seed| format!(" (seed {seed})"));
    let differing = match audit.differing() {
        0 => "none differs".into(),
        1 => "1 differs".into(),
        many => format!("{many} differ"),
    };
    let population = plural(population, "recorded unit");
    visible(&format!("compared {compared} of {population}{class}{host}{seed}: {differing}"))
}

/// What the compared units say about the others. Units that were named say nothing.
fn claim(audit: &Audit) -> Option<String> {
    if audit.compared() == audit.population() && !audit.records_changed() {
        return Some("these were all, so none is missed".into());
    }
    audit.seed()?;
    let Some(share) = audit.detectable_share() else {
        let cause = if audit.records_changed() {
            "records have changed or been added since this audit's checkpoint was begun"
        } else {
            "the first unit of the sample was not finished"
        };
        return Some(format!("{cause}, so it says nothing about the other units"));
    };
    let sample = match audit.compared_without_gaps() {
        units if units == audit.picked() => "a random sample of this size".into(),
        units => format!("the complete start of the sample, which is {},", plural(units, "unit")),
    };
    let percent = percent(share);
    Some(format!(
        "if {percent}% or more of the units are bad, {sample} catches one with 95% certainty"
    ))
}

/// A share in percent, to two significant figures. It is rounded up, so as never to claim too much.
fn percent(share: f64) -> String {
    let decimals = (-share.log10()).floor() as i32;
    let percent = (share * 10f64.powi(decimals + 2)).ceil() / 10f64.powi(decimals);
    format!("{percent:.*}", decimals as usize)
}

#[test]
fn shares_are_rounded_up() {
    assert_eq!([1.0, 0.1301, 0.00991, 0.0000201].map(percent), ["100", "14", "1.00", "0.0021"]);
}
