//! A burn-in as speed over time. Throttling shows as a line that sinks.
//!
//! The scale of speed starts at zero, so that a fall looks as large as it is.

use super::chart::{Chart, ChartAxis, Frame, REFERENCE};
use super::page::{Page, stroke};
use crate::commands::bench::benchmark::{Benchmark, BenchmarkKind};
use crate::commands::bench::records::BurnInLine;
use crate::human::plural;
use crate::picture::{Anchor, Canvas, Font, Point};

/// A line with more points than this is drawn without dots, which would run together.
const MOST_DOTS: usize = 60;
/// The scale of speed reaches this many times the highest, to leave room for a label.
const HEADROOM: f64 = 1.12;

#[derive(Clone, Copy)]
enum BurnInMeasure {
    CountsPerMinute,
    /// This lets a small machine's throttling be compared with a large one's.
    PercentOfFirst,
}

pub fn draw(benchmarks: &[Benchmark]) -> String {
    let runs: Vec<&[BurnInLine]> = benchmarks.iter().map(lines).collect();
    let subtitle = "Speed under full load. A line that sinks shows throttling.";
    let mut page = Page::new("N-Queens burn-in", subtitle, benchmarks);
    page.key(benchmarks);
    if let [benchmark] = benchmarks {
        let [frame] = page.frames();
        let threads = plural(benchmark.curve.most_threads() as u64, "thread");
        let title = format!("Counts a minute on {threads}");
        let chart =
            draw_chart(&mut page.canvas, frame, &title, &runs, BurnInMeasure::CountsPerMinute);
        mark_change(&mut page.canvas, &chart, runs[0]);
    } else {
        let [left, right] = page.frames();
        let canvas = &mut page.canvas;
        draw_chart(canvas, left, "Counts a minute", &runs, BurnInMeasure::CountsPerMinute);
        draw_chart(canvas, right, "Share of the first rate", &runs, BurnInMeasure::PercentOfFirst);
    }
    page.finish()
}

fn lines(benchmark: &Benchmark) -> &[BurnInLine] {
    match &benchmark.kind {
        BenchmarkKind::BurnIn { lines } => lines,
        _ => &[],
    }
}

/// Draws a line for each run, against the time.
fn draw_chart(
    canvas: &mut Canvas,
    frame: Frame,
    title: &str,
    runs: &[&[BurnInLine]],
    measure: BurnInMeasure,
) -> Chart {
    let longest = runs.iter().copied().flatten().map(|line| line.seconds).fold(0.0, f64::max);
    let (unit_seconds, unit_name) = time_unit(longest);
    let values = |lines: &&[BurnInLine]| -> Vec<[f64; 2]> {
        let speed = |line: &BurnInLine| match measure {
            BurnInMeasure::CountsPerMinute => line.counts_per_minute,
            BurnInMeasure::PercentOfFirst => {
                100.0 * line.counts_per_minute / lines[0].counts_per_minute
            }
        };
        lines.iter().map(|line| [line.seconds / unit_seconds, speed(line)]).collect()
    };
    let series: Vec<Vec<[f64; 2]>> = runs.iter().map(values).collect();
    let fastest = series.iter().flatten().map(|&[_, speed]| speed).fold(0.0, f64::max);
    let speed_unit = match measure {
        BurnInMeasure::CountsPerMinute => "",
        BurnInMeasure::PercentOfFirst => "%",
    };
    let chart = Chart {
        frame,
        across: ChartAxis::from_zero(longest / unit_seconds, ""),
        up: ChartAxis::from_zero(HEADROOM * fastest, speed_unit),
    };
    chart.draw_axes(canvas, title, unit_name);
    for (index, values) in series.iter().enumerate() {
        let points: Vec<Point> =
            values.iter().map(|&[time, speed]| chart.point(time, speed)).collect();
        canvas.line(&points, stroke(index));
        if points.len() <= MOST_DOTS {
            points.iter().for_each(|&point| canvas.dot(point, 2.6, stroke(index).colour));
        }
    }
    chart
}

/// The length in seconds and the name of the unit that suits an axis of so many seconds.
fn time_unit(seconds: f64) -> (f64, &'static str) {
    const UNITS: [(f64, &str); 3] = [(86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    UNITS.into_iter().find(|(length, _)| seconds >= 3.0 * length).unwrap_or((1.0, "seconds"))
}

/// Draws the first rate across the chart, and says how the last one compares.
fn mark_change(canvas: &mut Canvas, chart: &Chart, lines: &[BurnInLine]) {
    let [first, .., last] = lines else { return };
    let level = chart.across.ends.map(|time| chart.point(time, first.counts_per_minute));
    canvas.line(&level, REFERENCE);
    let (from, to) = (first.counts_per_minute, last.counts_per_minute);
    let change = format!("first {from:.1} (dashed), last {to:.1}: {:.0}%", 100.0 * to / from);
    let corner = [chart.frame.left + chart.frame.width, chart.frame.top - 16.0];
    canvas.text(corner, Font::DETAIL.anchored(Anchor::End), &change);
}
