//! `--compare`: saved results side by side.

use super::curve::Curve;
use super::saved::{self, Saved};
use super::table::Table;
use crate::failure::Outcome;
use crate::stderr::note;
use serde_json::json;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Prints the table, and returns the curves with the numbers that it gave them.
pub fn run(paths: &[PathBuf], table: &mut Table) -> Outcome<Vec<Curve>> {
    let mut results = Vec::new();
    for path in paths {
        results.extend(saved::read(path)?);
    }
    for (number, Saved { file, curve, .. }) in (1..).zip(&mut results) {
        let [machine, work] = &curve.heading;
        let file = file.replace(char::is_control, " ");
        curve.heading = [format!("[{number}] {machine}"), format!("{file}: {work}")];
        table.text(&curve.heading.join("\n    "))?;
    }
    table.text(&side_by_side(&results))?;
    for Saved { file, fields, workload, curve } in &results {
        for timing in &curve.timings {
            table.data(&json!({
                "file": file,
                "processor": fields["processor"],
                "cores": fields["cores"],
                "version": fields["version"],
                "workload": workload,
                "kernel": fields["kernel"],
                "threads": timing.threads,
                "median_seconds": timing.median,
                "speedup": curve.speedup(timing.median),
                "single": fields["single"],
                "multi": fields["multi"],
            }))?;
        }
    }
    warn(&results);
    Ok(results.into_iter().map(|saved| saved.curve).collect())
}

/// Two columns for each result, and a row for each thread count.
fn side_by_side(results: &[Saved]) -> String {
    let row = |name: &str, cells: &dyn Fn(usize, &Saved) -> Option<[String; 2]>| {
        let cells = (1..).zip(results).map(|(number, saved)| {
            let [left, right] = cells(number, saved).unwrap_or(["-".into(), "-".into()]);
            format!("  {left:>12}  {right:>8}")
        });
        format!("\n{name:>7}{}", String::from_iter(cells))
    };
    let titles = |left: &'static str, right: &'static str| {
        move |number, _: &Saved| Some([format!("[{number}] {left}"), right.into()])
    };
    let mut text = row("threads", &titles("seconds", "speed-up"));
    let timings = results.iter().flat_map(|saved| &saved.curve.timings);
    for threads in BTreeSet::from_iter(timings.map(|timing| timing.threads)) {
        text += &row(&threads.to_string(), &|_, Saved { curve, .. }| {
            let seconds = curve.timings.iter().find(|timing| timing.threads == threads)?.median;
            let decimals = if seconds < 0.01 { 5 } else { 3 };
            Some([format!("{seconds:.decimals$}"), format!("{:.2}", curve.speedup(seconds))])
        });
    }
    if results.iter().any(|saved| saved.fields["single"].is_number()) {
        let figures = |_, saved: &Saved| {
            let figure =
                |key: &str| saved.fields[key].as_f64().map(|figure| format!("{figure:.1}"));
            Some([figure("single")?, figure("multi").unwrap_or("-".into())])
        };
        text = [text, "\n".into(), row("", &titles("single", "multi")), row("score", &figures)]
            .concat();
    }
    text
}

fn warn(results: &[Saved]) {
    let differ = |what: &str, property: &dyn Fn(&Saved) -> String| {
        let values = Vec::from_iter(BTreeSet::from_iter(results.iter().map(property)));
        if values.len() > 1 {
            note(format!("warning: {what}: {}", values.join("; ")));
        }
    };
    differ("the workloads differ, so the times cannot be compared", &|it| it.workload.clone());
    differ("the versions differ, and may differ in speed", &|it| it.fields["version"].to_string());
    differ("the speed-ups are over different numbers of threads", &|it| {
        it.curve.fewest_threads().to_string()
    });
    for saved in results.iter().filter(|saved| saved.fields["complete"] == false) {
        note(format!("warning: the run of {} was interrupted, or failed", saved.file));
    }
}
