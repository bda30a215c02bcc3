//! Curves as SVG, against threads. Every scale is logarithmic.

use super::curve::Curve;
use crate::human::plural;
use std::collections::BTreeSet;

/// The size of a panel, and of its margins.
const WIDTH: f64 = 530.0;
const HEIGHT: f64 = 300.0;
const LEFT: f64 = 76.0;
const RIGHT: f64 = 34.0;
const BELOW: f64 = 60.0;
/// The height of a curve's two lines of heading.
const HEADING: f64 = 42.0;
const MOST_TICKS: usize = 12;
/// Those of Okabe and Ito, which colour-blind readers can tell apart.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const CENTRED: &str = r#"text-anchor="middle""#;
const DASHED: &str = r##"stroke="#999" stroke-dasharray="5 4""##;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Seconds,
    Speedup,
}

/// A panel for each measure, under the headings of the curves.
pub fn draw(curves: &[Curve], measures: &[Measure]) -> String {
    let top = 44.0 + HEADING * curves.len() as f64;
    let (width, height) = ((LEFT + WIDTH + RIGHT) * measures.len() as f64, top + HEIGHT + BELOW);
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">"#
        ),
        format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#),
    ];
    for (index, Curve { heading: [machine, work], .. }) in curves.iter().enumerate() {
        let y = 28.0 + HEADING * index as f64;
        parts.push(line([LEFT - 44.0, y - 5.0, LEFT - 10.0, y - 5.0], &stroke(index)));
        parts.push(text(LEFT, y, r#"font-size="15" font-weight="bold""#, machine));
        parts.push(text(LEFT, y + 18.0, r##"fill="#555""##, work));
    }
    for (index, &measure) in measures.iter().enumerate() {
        let left = LEFT + (LEFT + WIDTH + RIGHT) * index as f64;
        let panel = Panel::new(curves, measure);
        parts.push(format!(r#"<g transform="translate({left} {top})">"#));
        parts.extend(panel.axes().into_iter().chain(panel.curves()));
        parts.push("</g>".into());
    }
    parts.join("\n") + "\n</svg>\n"
}

struct Panel<'a> {
    curves: &'a [Curve],
    measure: Measure,
    threads: BTreeSet<usize>,
    /// The ends of each axis, as powers of two.
    across: [f64; 2],
    up: [f64; 2],
}

impl<'a> Panel<'a> {
    fn new(curves: &'a [Curve], measure: Measure) -> Self {
        let ends = |values: &mut dyn Iterator<Item = f64>| {
            let widen = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
            values.map(f64::log2).fold([f64::INFINITY, f64::NEG_INFINITY], widen)
        };
        let timings =
            || curves.iter().flat_map(|curve| curve.timings.iter().map(move |it| (curve, it)));
        let threads = BTreeSet::from_iter(timings().map(|(_, timing)| timing.threads));
        let across = ends(&mut threads.iter().map(|&threads| threads as f64));
        let mut values = timings().flat_map(|(curve, it)| {
            [it.fastest, it.median, it.slowest].map(|seconds| measure.of(curve, seconds))
        });
        let [low, high] = ends(&mut values);
        let up = match measure {
            Measure::Seconds => [(low - 0.05).floor() - 0.15, (high + 0.05).ceil() + 0.15],
            Measure::Speedup => [low - 0.15, high.max(across[1] - across[0]) + 0.25],
        };
        Panel { curves, measure, threads, across, up }
    }

    fn x(&self, threads: usize) -> f64 {
        let [low, high] = self.across;
        let along = if high > low { ((threads as f64).log2() - low) / (high - low) } else { 0.5 };
        25.0 + along * (WIDTH - 50.0)
    }

    fn y(&self, value: f64) -> f64 {
        let [low, high] = self.up;
        HEIGHT * (high - value.log2()) / (high - low)
    }

    fn axes(&self) -> Vec<String> {
        let (title, unit) = match self.measure {
            Measure::Seconds => ("seconds for one count (lower is faster)".into(), ""),
            Measure::Speedup => (format!("speed-up over {}", self.base()), "×"),
        };
        let mut parts = vec![
            line([0.0, HEIGHT, WIDTH, HEIGHT], r##"stroke="#555""##),
            text(WIDTH / 2.0, HEIGHT + 45.0, CENTRED, "threads"),
            text(-HEIGHT / 2.0, -58.0, &format!(r#"{CENTRED} transform="rotate(-90)""#), &title),
        ];
        let powers = Vec::from_iter(self.up[0].ceil() as i32..=self.up[1].floor() as i32);
        for &power in powers.iter().step_by(1 + powers.len() / MOST_TICKS) {
            let tick = 2f64.powi(power);
            let label = if power < -4 { format!("{tick:.1e}") } else { tick.to_string() };
            parts.push(line([0.0, self.y(tick), WIDTH, self.y(tick)], r##"stroke="#e2e2e2""##));
            parts.push(text(-8.0, self.y(tick) + 4.0, r#"text-anchor="end""#, &(label + unit)));
        }
        // From the right, so that of two labels that would collide the larger stays.
        let mut free_below = f64::INFINITY;
        for &threads in self.threads.iter().rev() {
            if self.x(threads) < free_below {
                parts.push(text(self.x(threads), HEIGHT + 20.0, CENTRED, &threads.to_string()));
                free_below = self.x(threads) - 26.0;
            }
        }
        if let (Measure::Speedup, Some(&fewest), Some(&most)) =
            (self.measure, self.threads.first(), self.threads.last())
        {
            parts.push(line(
                [self.x(fewest), self.y(1.0), self.x(most), self.y(most as f64 / fewest as f64)],
                DASHED,
            ));
            parts.push(line([12.0, -8.0, 42.0, -8.0], DASHED));
            parts.push(text(50.0, -4.0, "", "ideal; bars show the range of the runs"));
        }
        parts
    }

    fn base(&self) -> String {
        let fewest = self.curves[0].fewest_threads();
        let is_shared = self.curves.iter().all(|curve| curve.fewest_threads() == fewest);
        if is_shared { plural(fewest as u64, "thread") } else { "the fewest threads".into() }
    }

    fn curves(&self) -> Vec<String> {
        let mut parts = Vec::new();
        for (index, curve) in self.curves.iter().enumerate() {
            let (colour, mut previous) = (COLOURS[index % COLOURS.len()], None);
            for timing in &curve.timings {
                let values = [timing.median, timing.fastest, timing.slowest]
                    .map(|seconds| self.measure.of(curve, seconds));
                let (x, [y, fastest, slowest]) =
                    (self.x(timing.threads), values.map(|value| self.y(value)));
                if let Some((from_x, from_y)) = previous.replace((x, y)) {
                    parts.push(line([from_x, from_y, x, y], &stroke(index)));
                }
                parts.push(line([x, fastest, x, slowest], &format!(r#"stroke="{colour}""#)));
                parts.push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{colour}"/>"#));
                if self.curves.len() == 1 && self.measure == Measure::Speedup {
                    parts.push(text(x, fastest - 10.0, CENTRED, &format!("{:.2}×", values[0])));
                }
            }
        }
        parts
    }
}

impl Measure {
    fn of(self, curve: &Curve, seconds: f64) -> f64 {
        if self == Measure::Seconds { seconds } else { curve.speedup(seconds) }
    }
}

/// Dots tell a curve from an earlier one of its colour.
fn stroke(index: usize) -> String {
    let (colour, round) = (COLOURS[index % COLOURS.len()], index / COLOURS.len());
    let dots = if round == 0 { "none".into() } else { format!("3 {}", 2 * round) };
    format!(r#"stroke="{colour}" stroke-width="2" stroke-dasharray="{dots}""#)
}

fn line([x1, y1, x2, y2]: [f64; 4], style: &str) -> String {
    format!(r#"<line x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}" {style}/>"#)
}

fn text(x: f64, y: f64, style: &str, content: &str) -> String {
    let content = content
        .replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{content}</text>"#)
}

#[test]
fn a_processor_name_stays_text() {
    assert!(text(0.0, 0.0, "", "<b>R&D\u{1}").ends_with(">&lt;b&gt;R&amp;D </text>"));
}
