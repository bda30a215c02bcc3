//! What `merge` and `status` say of how far a run is: its passes, its double check and its shards.

use crate::human::{plural, ranges};
use queens::Report;
use serde_json::{Map, Value, json};

/// Labelled lines: each pass if there are several, the double check, and a total that is not final.
pub fn lines(report: &Report) -> Vec<(&'static str, String)> {
    let passes = report.pass_progress();
    let mut lines = Vec::new();
    if passes.len() > 1 {
        lines.extend(passes.iter().map(|pass| {
            ("pass", format!("{}, {}", pass.name(), units_of(pass.units_done(), pass.units())))
        }));
    }
    if !super::faults(report).is_empty() {
        return lines;
    }
    lines.push(("check", double_check(report).into()));
    if let Some(total) = report.unconfirmed_total() {
        let waits_for =
            if is_waiting_for_recount(report) { "the double check" } else { "the other passes" };
        lines.push(("so far", format!("the first pass gave {total}, unconfirmed by {waits_for}")));
    }
    lines
}

/// What [`lines`] says, for JSON. A total is text, because it outgrows a double.
pub fn fields(report: &Report) -> Map<String, Value> {
    let passes = report.pass_progress().iter().map(
        |pass| json!({"name": pass.name(), "units": pass.units(), "units_done": pass.units_done()}),
    );
    let is_sound = super::faults(report).is_empty();
    let unconfirmed_total =
        report.unconfirmed_total().filter(|_| is_sound).map(|total| total.to_string());
    Map::from_iter([
        ("pass_progress".into(), passes.collect()),
        ("double_checked".into(), report.is_double_checked().into()),
        ("unconfirmed_total".into(), unconfirmed_total.into()),
    ])
}

fn double_check(report: &Report) -> &'static str {
    if report.is_double_checked() {
        "the double check passed: the count and the recount agree"
    } else if is_waiting_for_recount(report) {
        "the double check is not finished"
    } else {
        "no double check was asked for"
    }
}

fn is_waiting_for_recount(report: &Report) -> bool {
    !report.is_double_checked() && report.passes().any(|name| name == "recount")
}

/// `3 of 8 units (37.5%)`. The share is rounded down, so that 100% means finished.
pub fn units_of(done: u64, units: u64) -> String {
    let tenths = (1000 * u128::from(done)).checked_div(units.into()).unwrap_or(1000);
    format!("{done} of {} ({}.{}%)", plural(units, "unit"), tenths / 10, tenths % 10)
}

/// `1,3-5`, or `none`.
pub fn shard_list(shards: &[u32]) -> String {
    if shards.is_empty() { "none".into() } else { ranges(shards) }
}
