//! `--plot`: the counts by square as an SVG heat map.

use crate::failure::{Failure, Outcome, bad_input};
use queens::Report;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

const LEFT: f64 = 44.0;
const TOP: f64 = 84.0;
const SIDE: f64 = 640.0;
const LEGEND: f64 = LEFT + SIDE + 24.0;
/// Smaller squares have no room for a number.
const MOST_LABELLED: usize = 20;
/// From the fewest solutions to the most; lightness falls evenly, so it reads in grey too.
const RAMP: [[u8; 3]; 5] =
    [[255, 247, 200], [254, 204, 102], [245, 130, 50], [200, 45, 40], [110, 10, 50]];
const NEVER: &str = "#d5d9de";
const ALWAYS: &str = "#1f3a5f";

/// Fails now, and not after a long count, if the picture could not be saved or would destroy
/// something else.
pub fn check_path(path: &Path) -> Outcome {
    let existed = path.exists();
    let opened = File::options().read(true).append(true).create(true).open(path);
    let file = opened.map_err(|error| failure(path, &error))?;
    if !existed {
        return fs::remove_file(path).map_err(|error| failure(path, &error));
    }
    let mut start = Vec::new();
    if path.is_file() {
        file.take(512).read_to_end(&mut start).map_err(|error| failure(path, &error))?;
    }
    if start.is_empty() || String::from_utf8_lossy(&start).contains("<svg") {
        return Ok(());
    }
    bad_input(format!("{} is not a picture; name another file for the plot", path.display()))
}

pub fn save(path: &Path, report: &Report) -> Outcome {
    let (Some(counts), Some(total)) = (report.by_square(), report.total()) else {
        return bad_input("--plot needs a count with --by-square");
    };
    check_path(path)?;
    fs::write(path, draw(report.n(), counts, total)).map_err(|error| failure(path, &error))
}

fn failure(path: &Path, error: &io::Error) -> Failure {
    Failure::Input(format!("cannot write the plot to {}: {error}", path.display()))
}

/// Squares that never or always hold a queen are kept off the scale, which they would flatten.
struct Scale {
    total: u128,
    /// The fewest and the most solutions on any other square.
    range: Option<[u128; 2]>,
}

impl Scale {
    fn new(counts: &[u128], total: u128) -> Self {
        let others = || counts.iter().copied().filter(|&count| count != 0 && count != total);
        Scale { total, range: others().min().zip(others().max()).map(Into::into) }
    }

    /// The colours of a square and of its label.
    fn colours(&self, count: u128) -> (String, &'static str) {
        match self.range {
            _ if count == 0 => (NEVER.into(), "#555"),
            Some([least, most]) if count != self.total => {
                let along = (count - least) as f64 / (most - least).max(1) as f64;
                (ramp(along), if along > 0.6 { "white" } else { "black" })
            }
            _ => (ALWAYS.into(), "white"),
        }
    }

    /// The count itself while all are short, or else its share of the solutions.
    fn label(&self, count: u128) -> String {
        match count {
            _ if self.total < 100_000 || count == 0 => count.to_string(),
            _ if count == self.total => "all".into(),
            _ => format!("{:.1}%", 100.0 * count as f64 / self.total as f64),
        }
    }
}

fn ramp(along: f64) -> String {
    let position = along * (RAMP.len() - 1) as f64;
    let step = (position as usize).min(RAMP.len() - 2);
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let [from, to] = [step, step + 1].map(|step| f64::from(RAMP[step][channel]));
        (from + (to - from) * (position - step as f64)).round() as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn draw(n: usize, counts: &[u128], total: u128) -> String {
    let (scale, cell) = (Scale::new(counts, total), SIDE / n as f64);
    let (width, height) = (LEGEND + 96.0, TOP + SIDE + 20.0);
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">"#
        ),
        format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#),
        format!(
            r#"<text x="{LEFT}" y="28" font-size="17" font-weight="bold">Solutions with a queen on each square</text>"#
        ),
        format!(r##"<text x="{LEFT}" y="48" fill="#555">n = {n}, {total} in all</text>"##),
    ];
    let centre = |index: usize| (index as f64 + 0.5) * cell;
    for index in (0..n).filter(|index| n <= 32 || index % 2 == 1) {
        parts.push(centred(LEFT + centre(index), TOP - 12.0, 11.0, "#555", index + 1));
        parts.push(centred(LEFT - 14.0, TOP + centre(index), 11.0, "#555", index + 1));
    }
    for (index, &count) in counts.iter().enumerate() {
        let ((row, column), (fill, ink)) = ((index / n, index % n), scale.colours(count));
        let (x, y) = (LEFT + column as f64 * cell, TOP + row as f64 * cell);
        parts.push(format!(
            r#"<rect x="{x:.2}" y="{y:.2}" width="{cell:.2}" height="{cell:.2}" fill="{fill}" stroke="white" stroke-width="0.5"><title>{}:{} has {count}</title></rect>"#,
            row + 1,
            column + 1
        ));
        if n <= MOST_LABELLED {
            let (size, label) = ((cell / 3.5).min(18.0), scale.label(count));
            parts.push(centred(x + cell / 2.0, y + cell / 2.0, size, ink, label));
        }
    }
    parts.extend(legend(&scale, counts));
    parts.join("\n") + "\n</svg>\n"
}

fn legend(scale: &Scale, counts: &[u128]) -> Vec<String> {
    const BAR: f64 = 300.0;
    let swatch = |y: f64, height: f64, fill: &str| {
        format!(r#"<rect x="{LEGEND}" y="{y}" width="18" height="{height}" fill="{fill}"/>"#)
    };
    let caption =
        |y: f64, text: &str| format!(r#"<text x="{}" y="{y}">{text}</text>"#, LEGEND + 24.0);
    let (mut parts, mut y) = (Vec::new(), TOP);
    if let Some([least, most]) = scale.range {
        let stops = (0..RAMP.len()).map(|step| step as f64 / (RAMP.len() - 1) as f64);
        let stops = stops.map(|at| format!(r#"<stop offset="{at}" stop-color="{}"/>"#, ramp(at)));
        let stops: String = stops.collect();
        parts.push(format!(
            r#"<linearGradient id="ramp" x2="0" y1="1" y2="0">{stops}</linearGradient>"#
        ));
        parts.push(swatch(y, BAR, "url(#ramp)"));
        parts
            .extend([caption(y + 10.0, &scale.label(most)), caption(y + BAR, &scale.label(least))]);
        y += BAR + 20.0;
    }
    let always = scale.total > 0 && counts.contains(&scale.total);
    for (shown, fill, text) in [(always, ALWAYS, "always"), (counts.contains(&0), NEVER, "never")] {
        if shown {
            parts.extend([swatch(y, 18.0, fill), caption(y + 13.0, text)]);
            y += 26.0;
        }
    }
    parts
}

fn centred(x: f64, y: f64, size: f64, fill: &str, text: impl std::fmt::Display) -> String {
    let baseline = y + 0.35 * size;
    format!(
        r#"<text x="{x:.1}" y="{baseline:.1}" font-size="{size:.1}" fill="{fill}" text-anchor="middle">{text}</text>"#
    )
}
