//! What `merge` and `status` say of how a run's records came about.

pub mod progress;

use super::totals::{exceeds_empty_board, mismatches};
use crate::human::plural;
use crate::meter::note_damage;
use crate::stderr::note;
use queens::{Report, Sitting};
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// Longer lists of names are cut short in plain text.
const MOST_NAMES: usize = 8;

/// Everything that is wrong with the run's results, each with its next step.
pub fn faults(report: &Report) -> Vec<String> {
    report.faults().iter().cloned().chain(exceeds_empty_board(report)).collect()
}

/// The [`faults`], and each difference from a published value.
pub fn faults_and_mismatches(report: &Report) -> Vec<String> {
    [faults(report), mismatches(report)].concat()
}

/// Warns of what was passed over in the files.
pub fn note_flaws(report: &Report) {
    note_damage(report.damaged_records());
    let files = report.files_without_work();
    if !files.is_empty() {
        note(format!(
            "warning: no whole header, and so no work, in {}",
            some_of(files.iter().map(|file| file.display().to_string()))
        ));
    }
}

/// Labelled lines: what was counted twice, and on which machines.
pub fn lines(report: &Report) -> Vec<(&'static str, String)> {
    let mut twice =
        format!("{} recorded twice and agreed", plural(report.units_confirmed(), "unit"));
    if report.copied_records() > 0 {
        twice += &format!(
            "; {} only copied, which checks nothing",
            plural(report.copied_records(), "record")
        );
    }
    let mut lines = vec![("recounted", twice)];

    let sittings: Vec<&Sitting> = report.sittings().iter().collect();
    lines.push((
        "started",
        match dates(&sittings) {
            Some([first, last]) => format!(
                "{} on {}, from {first:.19}Z to {last:.19}Z",
                plural(sittings.len() as u64, "time"),
                plural(hosts(&sittings).len() as u64, "host")
            ),
            None => "not recorded".into(),
        },
    ));
    let kinds =
        grouped(report, |sitting| (sitting.version(), sitting.processor(), sitting.kernel()));
    lines.extend(kinds.into_iter().map(|((version, processor, kernel), sittings)| {
        let kernel = kernel.map_or(String::new(), |kernel| format!(", {kernel} kernel"));
        let (units, hosts) =
            (plural(units(&sittings), "unit"), some_of(hosts(&sittings).into_iter()));
        ("machines", format!("{units} by queens {version}{kernel}, {processor}: {hosts}"))
    }));
    lines
}

/// What [`lines`] says, for JSON and with every host.
pub fn fields(report: &Report) -> Map<String, Value> {
    let machines = grouped(report, |sitting| {
        (sitting.host(), sitting.processor(), sitting.kernel(), sitting.version())
    });
    let machines = machines.into_iter().map(|((host, processor, kernel, version), sittings)| {
        let seconds: f64 = sittings.iter().map(|sitting| sitting.core_time().as_secs_f64()).sum();
        json!({
            "host": host,
            "processor": processor,
            "kernel": kernel,
            "version": version,
            "sittings": sittings.len(),
            "first_date": dates(&sittings).map(|[first, _]| first),
            "last_date": dates(&sittings).map(|[_, last]| last),
            "units": units(&sittings),
            "core_seconds": seconds,
        })
    });
    Map::from_iter([
        ("units_confirmed".into(), report.units_confirmed().into()),
        ("copied_records".into(), report.copied_records().into()),
        ("machines".into(), machines.collect()),
    ])
}

/// The sittings, in groups that have the same key.
fn grouped<'a, K: Ord>(
    report: &'a Report,
    key: impl Fn(&'a Sitting) -> K,
) -> BTreeMap<K, Vec<&'a Sitting>> {
    let mut groups: BTreeMap<K, Vec<_>> = BTreeMap::new();
    for sitting in report.sittings() {
        groups.entry(key(sitting)).or_default().push(sitting);
    }
    groups
}

fn units(sittings: &[&Sitting]) -> u64 {
    sittings.iter().map(|sitting| sitting.units()).sum()
}

fn hosts<'a>(sittings: &[&'a Sitting]) -> BTreeSet<&'a str> {
    sittings.iter().map(|sitting| sitting.host()).collect()
}

/// When the first and the last of them began.
fn dates<'a>(sittings: &[&'a Sitting]) -> Option<[&'a str; 2]> {
    let dates = || sittings.iter().map(|sitting| sitting.date());
    Some([dates().min()?, dates().max()?])
}

/// The first few names, and how many more there are.
fn some_of(names: impl ExactSizeIterator<Item = impl Into<String>>) -> String {
    let others = names.len().saturating_sub(MOST_NAMES);
    let shown = names.take(MOST_NAMES).map(Into::into).collect::<Vec<_>>().join(", ");
    if others == 0 { shown } else { format!("{shown} and {others} more") }
}
