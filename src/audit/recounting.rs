//! Counting the units of a sample again, and handing on each result as it comes.

use super::checkpoint::AuditCheckpoint;
use super::findings::{Audit, AuditedUnit, Recount};
use super::methods::Methods;
use crate::error::Error;
use crate::plan::Unit;
use crate::work::{Budget, Collector, Finished, OnProgress, Remarks, Task, TaskList};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

pub(super) type OnResult<'a> = dyn FnMut(&AuditedUnit) -> ControlFlow<()> + Send + 'a;

/// An audit under way.
pub(super) struct Recounting<'a, 'plan, 'callback> {
    pub audit: &'a mut Audit,
    pub methods: &'a Methods<'plan>,
    /// The sample's units, in the order in which to start them.
    pub order: &'a [Unit],
    pub checkpoint: Option<AuditCheckpoint>,
    pub on_result: &'a mut OnResult<'callback>,
}

impl Recounting<'_, '_, '_> {
    /// Hands on the results that the audit already has, and then counts the other units.
    pub(super) fn run(self, budget: &Budget, on_progress: &mut OnProgress) -> Result<(), Error> {
        let (units, methods) = (self.order, self.methods);
        let remarks = Remarks {
            damaged_records: self.audit.damaged_records,
            notes: budget.shortage().into_iter().collect(),
        };
        let must_stop = AtomicBool::new(false);
        let mut results = Recounts {
            method_names: methods.names(),
            recounting: self,
            must_stop: &must_stop,
            write_error: None,
        };
        let tasks: Vec<Task> = (units.iter())
            .map(|&unit| {
                let done_before = results.hand_on(unit);
                Task { job: methods.number(unit.pass), unit: unit.index, done_before }
            })
            .collect();
        let run = TaskList {
            jobs: &methods.jobs(),
            task: &|place| tasks[place as usize],
            places: tasks.len() as u64,
            pending: tasks.iter().filter(|task| !task.done_before).count() as u64,
            budget,
            on_thread_start: &drop,
            remarks,
        };
        let outcome = run.work_in_order(&mut results, &mut |progress| {
            on_progress(progress)?;
            if must_stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        outcome.and(results.recounting.checkpoint.as_mut().map_or(Ok(()), AuditCheckpoint::save))
    }
}

/// Takes each result from the workers to the checkpoint, the audit and the caller.
struct Recounts<'a, 'plan, 'callback> {
    recounting: Recounting<'a, 'plan, 'callback>,
    method_names: Vec<Arc<str>>,
    /// Set once the caller has answered a result with a break.
    must_stop: &'a AtomicBool,
    /// Kept until the runner next asks whether all is well.
    write_error: Option<Error>,
}

impl Recounts<'_, '_, '_> {
    /// Gives the caller a unit's records, if the unit has been recounted, and says whether it has.
    fn hand_on(&mut self, unit: Unit) -> bool {
        let Recounting { audit, on_result, .. } = &mut self.recounting;
        let records = audit.records_of(unit);
        let is_recounted = records.iter().all(|record| record.recount.is_some());
        for record in records.iter().filter(|_| is_recounted) {
            if on_result(record).is_break() {
                self.must_stop.store(true, Relaxed);
            }
        }
        is_recounted
    }
}

impl Collector for Recounts<'_, '_, '_> {
    fn collect(&mut self, Finished { place, subtotals, time }: Finished) {
        let Recounting { audit, methods, order, checkpoint, .. } = &mut self.recounting;
        let unit = order[place as usize];
        let method = Arc::clone(&self.method_names[methods.number(unit.pass)]);
        let recount = Recount { subtotals, time, method };
        // Saved first, since the caller may end the process when it sees the result.
        if let Some(checkpoint) = checkpoint
            && let Err(error) = checkpoint.add(unit, &recount)
        {
            self.write_error.get_or_insert(error);
        }
        audit.set_recount(unit, &recount);
        self.hand_on(unit);
    }

    fn keep_up(&mut self, _elapsed: Duration) -> Result<(), Error> {
        self.write_error.take().map_or(Ok(()), Err)?;
        self.recounting.checkpoint.as_mut().map_or(Ok(()), AuditCheckpoint::keep_up)
    }
}
