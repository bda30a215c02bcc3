//! Scores as bars, which all start at zero.

use super::page::{MARGIN, Page, stroke};
use crate::commands::bench::benchmark::{Benchmark, BenchmarkKind};
use crate::human::plural;
use crate::picture::{Font, Point};

const BAR_HEIGHT: f64 = 22.0;
/// The room before the bars, for the workload's name.
const NAME_ROOM: f64 = 185.0;
/// The room after the longest bar, for its figure and its number of threads.
const LABEL_ROOM: f64 = 170.0;
/// The decimals of the vector workload's figures, and of the classic one's.
const DECIMALS: [usize; 2] = [1, 2];

/// For each machine a row for each workload, with a column for `single` and one for `multi`.
pub fn draw(benchmarks: &[Benchmark]) -> String {
    let subtitle = "Counts a minute; higher is faster. Classic is one count divided among the \
                    threads, and vector is a count on each.";
    let mut page = Page::new("N-Queens score", subtitle, benchmarks);
    let column_width = (page.room() - NAME_ROOM) / 2.0;
    let lefts = [0.0, column_width].map(|offset| MARGIN + NAME_ROOM + offset);
    page.y += 24.0;
    for (left, title) in lefts.into_iter().zip(["single: one thread", "multi: all threads"]) {
        page.canvas.text([left, page.y], Font { is_bold: true, ..Font::DETAIL }, title);
    }
    for (index, benchmark) in benchmarks.iter().enumerate() {
        let BenchmarkKind::Score { threads, .. } = benchmark.kind else { continue };
        page.y += 12.0;
        page.canvas.rectangle([MARGIN, page.y], [page.room(), 1.0], "#e4e4e4");
        page.introduce(MARGIN, benchmark);
        page.y += 4.0;
        for (workload, name) in [(1, "classic"), (0, "vector")] {
            let Some(figures) = benchmark.scores()[workload] else { continue };
            page.y += 6.0;
            let name =
                if workload == 1 { format!("{name} {}", figures.workload) } else { name.into() };
            page.canvas.text(
                [MARGIN, baseline(page.y)],
                Font::DETAIL,
                &Font::DETAIL.fit(&name, NAME_ROOM),
            );
            for (column, rate) in figures.rates.into_iter().enumerate() {
                let Some(rate) = rate else { continue };
                let length =
                    (column_width - LABEL_ROOM) * rate / full_scale(benchmarks, workload, column);
                let corner = [lefts[column], page.y];
                page.canvas.rectangle(corner, [length.max(1.0), BAR_HEIGHT], stroke(index).colour);
                let figure = format!("{rate:.*}", DECIMALS[workload]);
                write_figure(
                    &mut page,
                    [corner[0] + length, corner[1]],
                    &figure,
                    [1, threads][column],
                );
            }
            page.y += BAR_HEIGHT;
        }
    }
    page.finish()
}

/// The rate of the longest bar. One machine has both columns on one scale, which shows what its other
/// threads add. Among several, a large machine's `multi` would shrink every `single` to nothing.
fn full_scale(benchmarks: &[Benchmark], workload: usize, column: usize) -> f64 {
    let columns = if benchmarks.len() == 1 { 0..2 } else { column..column + 1 };
    let figures = benchmarks.iter().filter_map(|benchmark| benchmark.scores()[workload]);
    figures.flat_map(|it| &it.rates[columns.clone()]).flatten().copied().fold(0.0, f64::max)
}

fn write_figure(page: &mut Page, [bar_end, top]: Point, figure: &str, threads: usize) {
    page.canvas.text([bar_end + 8.0, baseline(top)], Font::HEADING, figure);
    let threads_left = bar_end + 16.0 + Font::HEADING.width(figure);
    page.canvas.text(
        [threads_left, baseline(top)],
        Font::DETAIL,
        &plural(threads as u64, "thread"),
    );
}

/// Where to write beside a bar whose top is at `top`.
fn baseline(top: f64) -> f64 {
    top + BAR_HEIGHT / 2.0 + 5.0
}
