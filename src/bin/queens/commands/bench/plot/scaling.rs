//! Seconds and speed-up against threads. Every scale is logarithmic, so that perfect scaling is a
//! straight line.

use super::chart::{Chart, ChartAxis, Frame, REFERENCE};
use super::page::{Page, stroke};
use crate::commands::bench::benchmark::Benchmark;
use crate::commands::bench::curve::{Curve, Timing};
use crate::human::plural;
use crate::picture::{Anchor, Canvas, Font, Stroke};
use std::collections::BTreeSet;

/// An upright axis has room for about this many labels.
const MOST_TICKS: usize = 12;
/// Each axis reaches this many times beyond its data, at both ends.
const PADDING: f64 = 1.2;

#[derive(Clone, Copy)]
enum Measure {
    Seconds,
    Speedup,
}

impl Measure {
    /// Its values for the median, the fastest and the slowest run.
    fn of(self, curve: &Curve, timing: &Timing) -> [f64; 3] {
        [timing.median, timing.fastest, timing.slowest].map(|seconds| match self {
            Measure::Seconds => seconds,
            Measure::Speedup => curve.speedup(seconds),
        })
    }
}

pub fn draw(benchmarks: &[Benchmark]) -> String {
    let curves: Vec<&Curve> = benchmarks.iter().map(|benchmark| &benchmark.curve).collect();
    let subtitle = "Dots are medians, and upright bars span the runs. The dashed line is ideal.";
    let mut page = Page::new("N-Queens scaling", subtitle, benchmarks);
    page.key(benchmarks);
    let [left, right] = page.frames();
    draw_seconds(&mut page.canvas, left, &curves);
    draw_speedup(&mut page.canvas, right, &curves);
    page.finish()
}

fn draw_seconds(canvas: &mut Canvas, frame: Frame, curves: &[&Curve]) {
    let [least, most] = range(curves, Measure::Seconds);
    // Out to whole powers of two, so that even a flat curve has a tick on either side.
    let ends = [least.log2().floor().exp2(), most.log2().ceil().exp2()];
    let chart = Chart { frame, across: threads_axis(curves), up: powers_of_two(ends, "") };
    chart.draw_axes(canvas, "Seconds for one count (lower is faster)", "threads");
    draw_curves(canvas, &chart, curves, Measure::Seconds);
}

fn draw_speedup(canvas: &mut Canvas, frame: Frame, curves: &[&Curve]) {
    let across = threads_axis(curves);
    let (fewest, most) = (across.ticks[0].0, across.ticks[across.ticks.len() - 1].0);
    let ideal = most / fewest;
    let [lowest, highest] = range(curves, Measure::Speedup);
    let chart = Chart { frame, across, up: powers_of_two([lowest, highest.max(ideal)], "×") };

    let base = curves[0].fewest_threads();
    let title = if curves.iter().all(|curve| curve.fewest_threads() == base) {
        format!("Speed-up over {}", plural(base as u64, "thread"))
    } else {
        "Speed-up over each one's fewest threads".into()
    };
    chart.draw_axes(canvas, &title, "threads");
    canvas.line(&[chart.point(fewest, 1.0), chart.point(most, ideal)], REFERENCE);
    draw_curves(canvas, &chart, curves, Measure::Speedup);
}

fn draw_curves(canvas: &mut Canvas, chart: &Chart, curves: &[&Curve], measure: Measure) {
    for (index, curve) in curves.iter().enumerate() {
        let stroke = stroke(index);
        let mut medians = Vec::new();
        for timing in &curve.timings {
            let [median, fastest, slowest] =
                measure.of(curve, timing).map(|value| chart.point(timing.threads as f64, value));
            canvas.line(&[fastest, slowest], Stroke::solid(stroke.colour, 1.2));
            canvas.dot(median, 4.0, stroke.colour);
            medians.push(median);
        }
        canvas.line(&medians, stroke);
    }
    // The labels of several curves would run into each other.
    if let [curve] = curves {
        label_points(canvas, chart, curve, measure);
    }
}

/// Writes each value beside its point, as far as there is room.
fn label_points(canvas: &mut Canvas, chart: &Chart, curve: &Curve, measure: Measure) {
    let font = Font { size: 12.0, anchor: Anchor::Middle, ..Font::BODY };
    let mut taken_from = f64::INFINITY;
    for timing in curve.timings.iter().rev() {
        let [median, _, slowest] = measure.of(curve, timing);
        let [x, y] = chart.point(timing.threads as f64, slowest);
        // Seconds go above their falling curve. Speed-ups go below theirs, clear of the ideal line.
        let (label, [right, down]) = match measure {
            Measure::Seconds => (three_figures(median), [10.0, -10.0]),
            Measure::Speedup => (three_figures(median) + "×", [12.0, 19.0]),
        };
        let half_width = font.width(&label) / 2.0;
        if x + half_width <= taken_from {
            canvas.text([x + right, y + down], font, &label);
            taken_from = x - half_width;
        }
    }
}

/// The lowest and the highest value of any run.
fn range(curves: &[&Curve], measure: Measure) -> [f64; 2] {
    let mut range = [f64::INFINITY, 0.0];
    for curve in curves {
        for value in curve.timings.iter().flat_map(|timing| measure.of(curve, timing)) {
            range = [range[0].min(value), range[1].max(value)];
        }
    }
    range
}

/// Has a tick at each number of threads that was timed.
fn threads_axis(curves: &[&Curve]) -> ChartAxis {
    let timings = curves.iter().flat_map(|curve| &curve.timings);
    let counts = BTreeSet::from_iter(timings.map(|timing| timing.threads));
    let ticks: Vec<(f64, String)> =
        counts.into_iter().map(|threads| (threads as f64, threads.to_string())).collect();
    logarithmic([ticks[0].0, ticks[ticks.len() - 1].0], ticks)
}

/// Has ticks at powers of two, which `unit` follows.
fn powers_of_two([low, high]: [f64; 2], unit: &str) -> ChartAxis {
    let powers = low.log2().ceil() as i32..=high.log2().floor() as i32;
    let step = 1 + powers.clone().count() / MOST_TICKS;
    let tick = |power: i32| {
        let value = 2f64.powi(power);
        let label = if power < -3 { three_figures(value) } else { value.to_string() };
        (value, label + unit)
    };
    logarithmic([low, high], powers.step_by(step).map(tick).collect())
}

fn logarithmic([low, high]: [f64; 2], ticks: Vec<(f64, String)>) -> ChartAxis {
    // A long axis needs a larger factor to gain the same few pixels.
    let padding = PADDING.max((high / low).powf(0.09));
    ChartAxis { ends: [low / padding, high * padding], is_logarithmic: true, ticks }
}

/// Such as `0.0312`, `1.97` or `118`.
fn three_figures(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).max(0.0) as usize;
    format!("{value:.decimals$}")
}
