//! Scores as bars, which all start at zero.

use super::page::{MARGIN, Page, stroke};
use crate::commands::bench::benchmark::{Benchmark, BenchmarkKind};
use crate::human::plural;
use crate::picture::{Font, Point};

const BAR_HEIGHT: f64 = 24.0;
/// The room after the longest bar, for its figure and its number of threads.
const LABEL_ROOM: f64 = 180.0;

/// One figure of one score.
struct Bar {
    counts_per_minute: f64,
    threads: usize,
}

pub fn draw(benchmarks: &[Benchmark]) -> String {
    let subtitle = "Counts of one board a minute, with each thread on its own. Higher is faster.";
    let mut page = Page::new("N-Queens score", subtitle, benchmarks);
    match benchmarks {
        [benchmark] => one_machine(&mut page, benchmark),
        _ => several_machines(&mut page, benchmarks),
    }
    page.finish()
}

/// Both bars on one scale, which shows what the other threads add.
fn one_machine(page: &mut Page, benchmark: &Benchmark) {
    const NAME_ROOM: f64 = 64.0;
    page.introduce(MARGIN, benchmark);
    page.y += 8.0;
    let bars = bars(benchmark);
    let scale = (page.room() - NAME_ROOM - LABEL_ROOM) / highest(bars.iter().flatten());
    for (name, bar) in ["single", "multi"].into_iter().zip(&bars) {
        let Some(bar) = bar else { continue };
        page.y += 10.0;
        page.canvas.text([MARGIN, baseline(page.y)], Font::BODY, name);
        draw_bar(page, [MARGIN + NAME_ROOM, page.y], bar, scale, 0);
        page.y += BAR_HEIGHT;
    }
}

/// A row for each machine, and a column for `single` and one for `multi`. Each column has its own
/// scale, since a large machine's `multi` would shrink every `single` to nothing.
fn several_machines(page: &mut Page, benchmarks: &[Benchmark]) {
    let rows: Vec<[Option<Bar>; 2]> = benchmarks.iter().map(bars).collect();
    let column_width = page.room() / 2.0;
    let lefts = [MARGIN, MARGIN + column_width];
    let scales = [0, 1].map(|column| {
        (column_width - LABEL_ROOM) / highest(rows.iter().flat_map(|row| &row[column]))
    });

    page.y += 24.0;
    for (left, title) in lefts.into_iter().zip(["single: one thread", "multi: all threads"]) {
        page.canvas.text([left, page.y], Font { is_bold: true, ..Font::DETAIL }, title);
    }
    for (index, (benchmark, row)) in benchmarks.iter().zip(&rows).enumerate() {
        page.y += 12.0;
        page.canvas.rectangle([MARGIN, page.y], [page.room(), 1.0], "#e4e4e4");
        page.introduce(MARGIN, benchmark);
        page.y += 10.0;
        for (column, bar) in row.iter().enumerate() {
            if let Some(bar) = bar {
                draw_bar(page, [lefts[column], page.y], bar, scales[column], index);
            }
        }
        page.y += BAR_HEIGHT;
    }
}

/// The bars for `single` and for `multi`, as far as the benchmark has them.
fn bars(benchmark: &Benchmark) -> [Option<Bar>; 2] {
    let BenchmarkKind::Score { single, multi, threads } = benchmark.kind else {
        return [None, None];
    };
    [
        Some(Bar { counts_per_minute: single, threads: 1 }),
        multi.map(|counts_per_minute| Bar { counts_per_minute, threads }),
    ]
}

fn highest<'a>(bars: impl Iterator<Item = &'a Bar>) -> f64 {
    bars.map(|bar| bar.counts_per_minute).fold(0.0, f64::max)
}

/// `scale` is in pixels for each count a minute, and `index` is the machine's.
fn draw_bar(page: &mut Page, [left, top]: Point, bar: &Bar, scale: f64, index: usize) {
    let length = (bar.counts_per_minute * scale).max(1.0);
    page.canvas.rectangle([left, top], [length, BAR_HEIGHT], stroke(index).colour);

    let figure = format!("{:.1}", bar.counts_per_minute);
    let figure_left = left + length + 8.0;
    page.canvas.text([figure_left, baseline(top)], Font::HEADING, &figure);
    let threads_left = figure_left + Font::HEADING.width(&figure) + 8.0;
    let threads = plural(bar.threads as u64, "thread");
    page.canvas.text([threads_left, baseline(top)], Font::DETAIL, &threads);
}

/// Where to write beside a bar whose top is at `top`.
fn baseline(top: f64) -> f64 {
    top + BAR_HEIGHT / 2.0 + 5.0
}
