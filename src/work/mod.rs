//! Numbered units of work: running them on rayon within a budget, and dealing them to shards.
//! This module knows nothing of chess.

mod calibration;
mod draws;
mod expense;
mod forecast;
mod job;
mod limits;
mod memory;
mod progress;
#[cfg(test)]
mod replays;
mod runner;
mod sample;
mod shard;
mod stop;
mod task_list;
mod threads;
mod workers;

pub(crate) use calibration::Calibration;
pub(crate) use draws::{one_of_each_block, scramble};
pub(crate) use expense::Expense;
pub(crate) use job::{Job, Witness, Worker};
pub use limits::assume_few_arenas;
#[cfg(test)]
pub(crate) use memory::THREAD_MEMORY;
pub use memory::on_tight_memory;
pub(crate) use memory::{Budget, with_waste};
pub use progress::Progress;
pub(crate) use progress::Remarks;
pub(crate) use runner::{Collector, Finished, OnProgress, ignore_progress};
pub use sample::Estimate;
pub(crate) use sample::estimate;
pub(crate) use shard::Shard;
pub(crate) use stop::Halt;
pub use stop::Stop;
pub(crate) use task_list::{Task, TaskList};
pub(crate) use threads::{note_on_cores, thread_count};
pub use workers::Workers;
