//! The scaling curve as SVG: speed-up against threads, both on scales of powers of two.

use super::results::Results;
use crate::human::plural;

const LEFT: f64 = 70.0;
const RIGHT: f64 = 600.0;
const TOP: f64 = 80.0;
const BOTTOM: f64 = 380.0;
const BLUE: &str = "#1f5fa8";

pub fn draw(results: &Results) -> String {
    let timings = &results.timings;
    let (fewest, most) = (timings[0].threads, timings[timings.len() - 1].threads);
    let speedups =
        timings.iter().flat_map(|t| [t.fastest, t.slowest]).map(|s| results.speedup(s).log2());
    let ideal = results.ideal_speedup(most).log2();
    let (low, high) = speedups.fold((0.0, ideal), |(low, high), s| (s.min(low), s.max(high)));
    let (low, high) = (low - 0.15, high + 0.25);
    let x = |threads: usize| {
        let along = if most > fewest { results.ideal_speedup(threads).log2() / ideal } else { 0.5 };
        LEFT + 25.0 + along * (RIGHT - LEFT - 50.0)
    };
    let y = |speedup: f64| BOTTOM - (speedup.log2() - low) / (high - low) * (BOTTOM - TOP);

    let [machine, run] = results.heading();
    let mut parts = vec![
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="640" height="440" viewBox="0 0 640 440" font-family="sans-serif" font-size="13">"#.to_owned(),
        r#"<rect width="640" height="440" fill="white"/>"#.to_owned(),
        text(LEFT, 30.0, r#"font-size="16" font-weight="bold""#, &machine),
        text(LEFT, 52.0, r##"fill="#555""##, &run),
        text((LEFT + RIGHT) / 2.0, 425.0, r#"text-anchor="middle""#, "threads"),
        text(-(TOP + BOTTOM) / 2.0, 24.0, r#"text-anchor="middle" transform="rotate(-90)""#, &format!("speed-up over {}", plural(fewest as u64, "thread"))),
    ];
    for tick in (low.ceil() as i32..=high.floor() as i32).map(|power| 2f64.powi(power)) {
        parts.push(line([LEFT, y(tick), RIGHT, y(tick)], r##"stroke="#e2e2e2""##));
        parts.push(text(LEFT - 8.0, y(tick) + 4.0, r#"text-anchor="end""#, &format!("{tick}×")));
    }
    let (dashed, solid) = (
        r##"stroke="#999" stroke-dasharray="5 4""##,
        format!(r#"stroke="{BLUE}" stroke-width="2""#),
    );
    parts.push(line([LEFT, BOTTOM, RIGHT, BOTTOM], r##"stroke="#555""##));
    parts.push(line([x(fewest), y(1.0), x(most), y(ideal.exp2())], dashed));
    for pair in timings.windows(2) {
        let [from, to] = [&pair[0], &pair[1]].map(|t| (x(t.threads), y(results.speedup(t.median))));
        parts.push(line([from.0, from.1, to.0, to.1], &solid));
    }
    for timing in timings {
        let (at, speedup) = (x(timing.threads), results.speedup(timing.median));
        let [top, bottom] = [timing.fastest, timing.slowest].map(|s| y(results.speedup(s)));
        parts.push(line([at, top, at, bottom], &format!(r#"stroke="{BLUE}""#)));
        parts.push(format!(r#"<circle cx="{at:.1}" cy="{:.1}" r="4" fill="{BLUE}"/>"#, y(speedup)));
        parts.push(text(at, top - 10.0, r#"text-anchor="middle""#, &format!("{speedup:.2}×")));
        parts.push(text(at, BOTTOM + 20.0, r#"text-anchor="middle""#, &timing.threads.to_string()));
    }
    for (row, style, label) in
        [(BOTTOM - 52.0, solid.as_str(), "median and range"), (BOTTOM - 34.0, dashed, "ideal")]
    {
        parts.push(line([RIGHT - 155.0, row, RIGHT - 125.0, row], style));
        parts.push(text(RIGHT - 118.0, row + 4.0, "", label));
    }
    parts.join("\n") + "\n</svg>\n"
}

fn line([x1, y1, x2, y2]: [f64; 4], style: &str) -> String {
    format!(r#"<line x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}" {style}/>"#)
}

fn text(x: f64, y: f64, style: &str, content: &str) -> String {
    let content = content
        .replace(char::is_control, " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    format!(r#"<text x="{x:.1}" y="{y:.1}" {style}>{content}</text>"#)
}

#[test]
fn a_processor_name_stays_text() {
    assert!(text(0.0, 0.0, "", "<b>R&D\u{1}").ends_with(">&lt;b&gt;R&amp;D </text>"));
}
