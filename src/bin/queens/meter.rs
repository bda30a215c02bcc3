//! Running a count while showing its progress, and stopping it on a signal.

use crate::failure::{Failure, Outcome};
use crate::stderr::note;
use crate::{human, signals};
use indicatif::{ProgressBar, ProgressStyle};
use queens::{Counter, Progress, Report};
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// A count that ends sooner than this shows no bar.
const SHOW_AFTER: Duration = Duration::from_millis(500);
/// A count that is longer than this takes "days", and an approximation may serve its user better.
const APPROXIMATE_OVER: Duration = Duration::from_secs(2 * 86_400);
/// A count that is longer than this is worth a hint that its result is published.
const KNOWN_OVER: Duration = Duration::from_secs(300);
/// The positions of the bar.
const STEPS: u64 = 1000;
/// Each line of progress comes after as long again as the run has lasted, within these bounds.
const LINE_GAPS: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(300)];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Silent,
    Bar,
    Lines,
}

/// What to tell the user of a count that looks long.
#[derive(Clone, Copy)]
pub enum Advice {
    /// The count of this size is published.
    Known(usize),
    Approximate,
}

impl Advice {
    /// The text, if the count is long enough for it.
    fn for_count_of(self, length: Duration) -> Option<String> {
        match self {
            Advice::Known(n) if length > KNOWN_OVER => {
                Some(format!("is a long count, and is published; `queens known {n}` prints it"))
            }
            Advice::Approximate if length > APPROXIMATE_OVER => Some(
                "is a very long count; `queens approximate` gives the first digits of the total in a minute".into(),
            ),
            _ => None,
        }
    }
}

/// How a command shows the progress of its counts.
pub struct Meter {
    style: Style,
    quiet: bool,
    advice: Option<Advice>,
}

impl Meter {
    pub fn new(quiet: bool) -> Outcome<Self> {
        Self::with_lines(quiet, false)
    }

    /// With `lines`, progress is a line now and then, on a terminal or off.
    pub fn with_lines(quiet: bool, lines: bool) -> Outcome<Self> {
        signals::catch()?;
        let style = match (quiet, lines) {
            (false, true) => Style::Lines,
            (false, false) if std::io::stderr().is_terminal() => Style::Bar,
            _ => Style::Silent,
        };
        Ok(Meter { style, quiet, advice: None })
    }

    /// The advice is given once, on a terminal or off.
    pub fn advising(&self, advice: Option<Advice>) -> Self {
        Meter { advice: advice.filter(|_| !self.quiet), ..*self }
    }

    /// The report of a count or shard that ran to its end.
    pub fn run(&self, label: &str, counter: Counter<'_>) -> Outcome<Report> {
        self.run_or_else(label, counter, |_| "interrupted".into())
    }

    /// As [`Self::run`], with the message to give if a signal stops it.
    pub fn run_or_else(
        &self,
        label: &str,
        counter: Counter<'_>,
        interrupted: impl FnOnce(&Report) -> String,
    ) -> Outcome<Report> {
        let mut gauge = self.gauge(label);
        let report = counter.on_progress(move |progress| gauge.update(progress)).run()?;
        if report.units_done() == report.units() {
            return Ok(report);
        }
        Err(interruption(interrupted(&report)))
    }

    pub fn gauge(&self, label: &str) -> Gauge {
        Gauge {
            style: self.style,
            advice: self.advice,
            notes_shown: 0,
            label: label.into(),
            start: None,
            bar: None,
            next_line: Duration::ZERO,
        }
    }
}

pub fn interruption(message: String) -> Failure {
    Failure::Interrupted { signal: signals::arrived().unwrap_or_default(), message }
}

/// The progress of one count or audit, from its first report until it is dropped.
pub struct Gauge {
    style: Style,
    /// What is still to be said, if the count looks long.
    advice: Option<Advice>,
    notes_shown: usize,
    label: String,
    start: Option<Instant>,
    bar: Option<ProgressBar>,
    next_line: Duration,
}

impl Gauge {
    pub fn update(&mut self, progress: &Progress) -> ControlFlow<()> {
        // A write to standard error may block for ever, and must not hold up a signal.
        signals::set_must_save(false);
        let start = self.start.get_or_insert_with(|| {
            note_damage(progress.damaged_records());
            Instant::now()
        });
        let elapsed = start.elapsed();
        if let Some(new_notes @ [_, ..]) = progress.notes().get(self.notes_shown..) {
            self.make_way(|| note_all(new_notes));
            self.notes_shown = progress.notes().len();
        }
        let length = elapsed.saturating_add(progress.time_left());
        if let Some(text) = self.advice.and_then(|advice| advice.for_count_of(length)) {
            self.advice = None;
            self.make_way(|| note(format!("note: {} {text}", self.label)));
        }
        self.show_at(elapsed, progress.fraction(), &time_left(progress))
    }

    /// Shows how far some work is, with a few words on its state. Breaks on a signal.
    pub fn show(&mut self, fraction: f64, state: &str) -> ControlFlow<()> {
        signals::set_must_save(false);
        let elapsed = self.start.get_or_insert_with(Instant::now).elapsed();
        self.show_at(elapsed, fraction, state)
    }

    fn show_at(&mut self, elapsed: Duration, fraction: f64, state: &str) -> ControlFlow<()> {
        match self.style {
            Style::Bar if elapsed >= SHOW_AFTER => {
                let bar = self.bar.get_or_insert_with(|| new_bar(&self.label));
                bar.set_position((fraction * STEPS as f64) as u64);
                bar.set_message(state.to_owned());
            }
            Style::Lines if elapsed >= self.next_line => {
                self.next_line = elapsed + elapsed.clamp(LINE_GAPS[0], LINE_GAPS[1]);
                let percent = (1000.0 * fraction).floor() / 10.0;
                note(format!("{}: {percent:.1}% done, {state}", self.label));
            }
            _ => {}
        }
        signals::set_must_save(true);
        signals::arrived().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    }

    /// Lets `print` write to the terminal without running into the bar.
    pub fn make_way<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Gauge {
    fn drop(&mut self) {
        signals::set_must_save(false);
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

pub fn note_all(notes: &[String]) {
    for text in notes {
        note(format!("note: {text}"));
    }
}

pub fn note_damage(records: u64) {
    if records > 0 {
        let records = human::plural(records, "torn or damaged record");
        note(format!(
            "warning: ignoring {records}; work that was recorded only there counts as not done"
        ));
    }
}

fn new_bar(label: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}% {msg:<24}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(STEPS).with_style(style).with_prefix(label.to_owned())
}

/// Until enough units have been timed there is only a model's guess, which can be far off.
fn time_left(progress: &Progress) -> String {
    if !progress.is_measured() {
        return "time left not yet known".into();
    }
    format!("{} left", human::duration(progress.time_left().max(Duration::from_secs(1))))
}
