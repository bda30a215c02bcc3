//! The units that one sitting is to count.

use super::job::Job;
use super::memory::Budget;
use super::progress::Remarks;

/// A unit of one of a run's jobs.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub job: usize,
    pub unit: u64,
    pub done_before: bool,
}

/// A list of units, and what it may use to count them.
pub(crate) struct TaskList<'a> {
    pub jobs: &'a [&'a dyn Job],
    /// The list: the task in each of so many places, of which `pending` were not done before.
    pub task: &'a (dyn Fn(u64) -> Task + Sync),
    pub places: u64,
    pub pending: u64,
    pub budget: &'a Budget,
    pub on_thread_start: &'a (dyn Fn(usize) + Sync),
    pub remarks: Remarks,
}
