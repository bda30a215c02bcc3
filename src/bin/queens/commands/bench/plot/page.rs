//! What all the pictures have in common: a title, a key to the machines, and room for charts.
//! A page is filled from the top down.

use super::chart::Frame;
use crate::commands::bench::benchmark::{Benchmark, BenchmarkEnding, workload_warning};
use crate::picture::{Canvas, Font, Stroke};
use std::path::Path;

pub const MARGIN: f64 = 28.0;
const WIDTH: f64 = 960.0;
const LINE_HEIGHT: f64 = 18.0;
const WARNING: Font = Font { colour: "#b3261e", ..Font::BODY };
/// Those of Okabe and Ito, which colour-blind readers can tell apart.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/// The line of the benchmark with this index. Dashes tell it from an earlier one of its colour.
pub fn stroke(index: usize) -> Stroke {
    let earlier_of_its_colour = index / COLOURS.len();
    let dash = 3.0 * earlier_of_its_colour as f64;
    Stroke { colour: COLOURS[index % COLOURS.len()], width: 2.2, dash }
}

pub struct Page {
    pub canvas: Canvas,
    /// How far down the page has been filled.
    pub y: f64,
}

impl Page {
    pub fn new(title: &str, subtitle: &str, benchmarks: &[Benchmark]) -> Self {
        let mut page = Page { canvas: Canvas::new(WIDTH), y: MARGIN - 6.0 };
        page.write(MARGIN, Font::TITLE, title);
        page.y += 5.0;
        page.write(MARGIN, Font::DETAIL, subtitle);
        if let Some(warning) = workload_warning(benchmarks) {
            page.write(MARGIN, WARNING, &format!("Note that {warning}."));
        }
        page.y += 10.0;
        page
    }

    /// The width between the margins.
    pub fn room(&self) -> f64 {
        self.canvas.width() - 2.0 * MARGIN
    }

    /// Adds a line of text that starts at `x`.
    fn write(&mut self, x: f64, font: Font, text: &str) {
        self.y += LINE_HEIGHT;
        let text = font.fit(text, self.canvas.width() - MARGIN - x);
        self.canvas.text([x, self.y], font, &text);
    }

    /// Says which machine ran what, and gives any reason not to trust the figures.
    pub fn introduce(&mut self, x: f64, benchmark: &Benchmark) {
        self.y += 6.0;
        self.write(x, Font::HEADING, &benchmark.machine.heading());
        let mut details = vec![benchmark.description()];
        details.extend(benchmark.machine.day().map(String::from));
        // The file's name tells two runs on one machine apart. Its folders are nobody's business.
        let file_name = benchmark.file.as_ref().and_then(|file| Path::new(file).file_name());
        details.extend(file_name.map(|name| name.display().to_string()));
        self.write(x, Font::DETAIL, &details.join(", "));
        match benchmark.ending {
            BenchmarkEnding::Complete => {}
            BenchmarkEnding::Interrupted => self.write(x, WARNING, "This run was interrupted."),
            BenchmarkEnding::WrongResult => {
                self.write(x, WARNING, "This run ended with a WRONG result.")
            }
        }
        if let Some(reason) = benchmark.noise.first() {
            self.write(x, WARNING, &format!("Too noisy to quote: {reason}."));
        }
    }

    /// Introduces each benchmark beside a piece of its line.
    pub fn key(&mut self, benchmarks: &[Benchmark]) {
        const SAMPLE_LENGTH: f64 = 30.0;
        for (index, benchmark) in benchmarks.iter().enumerate() {
            let y = self.y + LINE_HEIGHT + 1.0;
            self.canvas.line(&[[MARGIN, y], [MARGIN + SAMPLE_LENGTH, y]], stroke(index));
            self.introduce(MARGIN + SAMPLE_LENGTH + 10.0, benchmark);
        }
    }

    /// Takes room for charts side by side, with space around each for its title and its axes.
    pub fn frames<const COUNT: usize>(&mut self) -> [Frame; COUNT] {
        const HEIGHT: f64 = 320.0;
        const ABOVE: f64 = 58.0;
        const BELOW: f64 = 46.0;
        const BEFORE: f64 = 56.0;
        const BETWEEN: f64 = 36.0;
        let pitch = (self.room() + BETWEEN) / COUNT as f64;
        let top = self.y + ABOVE;
        self.y = top + HEIGHT + BELOW;
        std::array::from_fn(|index| Frame {
            left: MARGIN + BEFORE + pitch * index as f64,
            top,
            width: pitch - BEFORE - BETWEEN,
            height: HEIGHT,
        })
    }

    pub fn finish(self) -> String {
        self.canvas.finish(self.y + MARGIN - 6.0)
    }
}
