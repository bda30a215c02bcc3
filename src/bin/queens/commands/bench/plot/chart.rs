//! A chart with two axes, which turns values into points on the canvas.

use crate::picture::{Anchor, Canvas, Font, GREY, Point, Stroke};

/// For a line that is there to be compared with, and is no measurement.
pub const REFERENCE: Stroke = Stroke { colour: "#999", width: 1.0, dash: 5.0 };
const GRID: Stroke = Stroke::solid("#e4e4e4", 1.0);
const BASELINE: Stroke = Stroke::solid(GREY, 1.0);

/// The rectangle that a chart's data lie in.
#[derive(Clone, Copy)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

pub struct ChartAxis {
    /// The values at its two ends, which must differ.
    pub ends: [f64; 2],
    pub is_logarithmic: bool,
    /// The values to mark, in ascending order, each with its label.
    pub ticks: Vec<(f64, String)>,
}

impl ChartAxis {
    /// A linear axis from 0 to `end`, with ticks at round numbers that `unit` follows.
    pub fn from_zero(end: f64, unit: &str) -> Self {
        const MOST_STEPS: f64 = 7.0;
        let power = (end / MOST_STEPS).log10().floor();
        let round_steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * 10f64.powf(power));
        let step = round_steps.into_iter().find(|step| end / step <= MOST_STEPS).unwrap_or(end);
        let decimals = (-step.log10()).ceil().max(0.0) as usize;
        let values = (0..=(end / step) as usize).map(|index| index as f64 * step);
        let ticks = values.map(|value| (value, format!("{value:.decimals$}{unit}"))).collect();
        ChartAxis { ends: [0.0, end], is_logarithmic: false, ticks }
    }

    /// How far along the axis a value lies, from 0 to 1.
    fn along(&self, value: f64) -> f64 {
        let position = |value: f64| if self.is_logarithmic { value.log2() } else { value };
        let [low, high] = self.ends.map(position);
        (position(value) - low) / (high - low)
    }
}

pub struct Chart {
    pub frame: Frame,
    pub across: ChartAxis,
    pub up: ChartAxis,
}

impl Chart {
    pub fn point(&self, across: f64, up: f64) -> Point {
        [self.x(across), self.y(up)]
    }

    fn x(&self, value: f64) -> f64 {
        self.frame.left + self.frame.width * self.across.along(value)
    }

    fn y(&self, value: f64) -> f64 {
        self.frame.top + self.frame.height * (1.0 - self.up.along(value))
    }

    /// Draws the grid and the labels. `title` says what is measured upwards.
    pub fn draw_axes(&self, canvas: &mut Canvas, title: &str, across_title: &str) {
        let Frame { left, top, width, height } = self.frame;
        let (right, bottom) = (left + width, top + height);
        let centred = Font::DETAIL.anchored(Anchor::Middle);
        canvas.text([left, top - 16.0], Font::HEADING, title);
        canvas.text([left.midpoint(right), bottom + 42.0], centred, across_title);

        for (value, label) in &self.up.ticks {
            let y = self.y(*value);
            canvas.line(&[[left, y], [right, y]], GRID);
            canvas.text([left - 8.0, y + 4.5], Font::DETAIL.anchored(Anchor::End), label);
        }
        canvas.line(&[[left, bottom], [right, bottom]], BASELINE);
        // From the right, so that of two labels that would collide, the larger value stays.
        let mut taken_from = f64::INFINITY;
        for (value, label) in self.across.ticks.iter().rev() {
            let (x, half_width) = (self.x(*value), centred.width(label) / 2.0 + 4.0);
            if x + half_width <= taken_from {
                canvas.line(&[[x, bottom], [x, bottom + 5.0]], BASELINE);
                canvas.text([x, bottom + 21.0], centred, label);
                taken_from = x - half_width;
            }
        }
    }
}

#[test]
fn ticks_fall_on_round_numbers() {
    let labels =
        |end| Vec::from_iter(ChartAxis::from_zero(end, "").ticks.into_iter().map(|it| it.1));
    assert_eq!(labels(547.0), ["0", "100", "200", "300", "400", "500"]);
    assert_eq!(labels(10.02), ["0", "2", "4", "6", "8", "10"]);
    assert_eq!(labels(0.16), ["0.00", "0.05", "0.10", "0.15"]);
}
