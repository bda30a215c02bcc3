//! Running a count with a progress bar, and stopping it on a signal.

use crate::failure::{Failure, Outcome};
use crate::human;
use crate::stderr::note;
use indicatif::{ProgressBar, ProgressStyle};
use queens::{Counter, Progress, Report};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

const SHOW_AFTER: Duration = Duration::from_millis(500);
const ANNOUNCE_OVER: Duration = Duration::from_secs(60);
const STEPS: u64 = 1000;

pub struct Meter {
    visible: bool,
    /// The signal that has arrived, or 0.
    signal: Arc<AtomicUsize>,
}

impl Meter {
    pub fn new(quiet: bool) -> Outcome<Self> {
        let signal = Arc::new(AtomicUsize::new(0));
        let failure = |error| Failure::Input(format!("cannot handle signals: {error}"));
        for number in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)
                .map_err(failure)?;
        }
        // Caught, a file size limit is an error of the write and not the end of the process.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())
            .map_err(failure)?;
        Ok(Meter { visible: !quiet && std::io::stderr().is_terminal(), signal })
    }

    /// The report of a count or shard that ran to its end.
    pub fn run(&self, label: &str, counter: Counter<'_>) -> Outcome<Report> {
        self.run_or_else(label, counter, |_| "interrupted".into())
    }

    /// The same, with the message to give if a signal stops it.
    pub fn run_or_else(
        &self,
        label: &str,
        counter: Counter<'_>,
        interrupted: impl FnOnce(&Report) -> String,
    ) -> Outcome<Report> {
        let (start, mut bar, mut first) = (Instant::now(), None, true);
        let result = counter
            .on_progress(|progress| {
                if std::mem::take(&mut first) {
                    note_damage(progress.damaged_records());
                }
                if self.visible && start.elapsed() >= SHOW_AFTER {
                    draw(bar.get_or_insert_with(|| new_bar(label, progress)), progress);
                }
                match self.signal.load(Relaxed) {
                    0 => ControlFlow::Continue(()),
                    _ => ControlFlow::Break(()),
                }
            })
            .run();
        if let Some(bar) = bar {
            bar.finish_and_clear();
        }
        let report = result?;
        if report.units_done() == report.units() {
            return Ok(report);
        }
        Err(Failure::Interrupted {
            signal: self.signal.load(Relaxed) as u8,
            message: interrupted(&report),
        })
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

fn new_bar(label: &str, progress: &Progress) -> ProgressBar {
    if progress.time_left() > ANNOUNCE_OVER {
        note(format!("{label} will take roughly {}.", human::duration(progress.time_left())));
    }
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}% {msg:<24}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(STEPS).with_style(style).with_prefix(label.to_owned())
}

fn draw(bar: &ProgressBar, progress: &Progress) {
    let hedge = if progress.is_measured() { "" } else { "roughly " };
    let left = progress.time_left().max(Duration::from_secs(1));
    bar.set_position((progress.fraction() * STEPS as f64) as u64);
    bar.set_message(format!("{hedge}{} left", human::duration(left)));
}
