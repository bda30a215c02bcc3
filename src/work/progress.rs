//! What a running count or audit tells its caller.

use std::time::Duration;

/// How a running count stands.
#[derive(Clone, Debug)]
pub struct Progress {
    pub(super) fraction: f64,
    pub(super) time_left: Duration,
    pub(super) measured: bool,
    pub(super) remarks: Remarks,
}

/// What is known when a run starts, and is worth telling at once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Remarks {
    pub damaged_records: u64,
    pub notes: Vec<String>,
}

impl Progress {
    pub(super) fn with_notes(mut self, notes: &[String]) -> Self {
        self.remarks.notes.extend_from_slice(notes);
        self
    }

    /// The share of the work that is done, from 0 to 1, with what the checkpoint already held.
    pub fn fraction(&self) -> f64 {
        self.fraction
    }

    /// The expected wall time until the end.
    pub fn time_left(&self) -> Duration {
        self.time_left
    }

    /// Whether [`time_left`](Self::time_left) rests on work timed here, not just on a guess.
    pub fn is_measured(&self) -> bool {
        self.measured
    }

    /// How many records of the checkpoint were unreadable. Their work is done again.
    pub fn damaged_records(&self) -> u64 {
        self.remarks.damaged_records
    }

    /// What a user should be told once, such as why there are fewer threads. It is not for parsing.
    /// A later report may have more notes at the end.
    pub fn notes(&self) -> &[String] {
        &self.remarks.notes
    }
}
