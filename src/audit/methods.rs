//! The method by which each pass of a run is counted again.
//!
//! A job may have a *witness*: another job with the same units, that shares little of its code. A
//! pass without one is recounted by its own engine, on another kernel if there is one. A quick audit
//! takes the run's own jobs.

use super::findings::Audit;
use crate::error::Error;
use crate::plan::{Pass, Plan};
use crate::settings::backend;
use crate::simd::Kernel;
use crate::work::{Job, Witness};
use std::sync::Arc;

/// The methods for the passes that an audit's sample has units of. They are numbered from 0.
pub(super) struct Methods<'a> {
    passes: Vec<(Pass, Option<Witness<'a>>)>,
    /// The run's own engine, for the passes without a witness, and its name as a method.
    own_engine: Plan,
    own_name: String,
}

impl<'a> Methods<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        audit: &Audit,
        kernel: Kernel,
        quick: bool,
    ) -> Result<Self, Error> {
        let mut passes: Vec<Pass> = audit.records.iter().map(|record| record.unit.pass).collect();
        passes.dedup();
        let witness = |pass: Pass| if quick { None } else { plan.job(pass).witness() };

        let kernel = if quick || kernel != Kernel::Auto { kernel } else { unused_kernel(audit) };
        let own_engine = Plan::new(plan.question.clone(), backend(kernel)?);
        let own_name = match own_engine.kernel() {
            _ if quick => "the engine that counted them".into(),
            None => "the same engine".into(),
            Some(kernel) if counted_none(kernel, audit) => {
                format!("the same engine with another kernel, {kernel}")
            }
            Some(kernel) => {
                format!("the same engine with a kernel that may have counted them too, {kernel}")
            }
        };
        let passes = passes.into_iter().map(|pass| (pass, witness(pass))).collect();
        Ok(Methods { passes, own_engine, own_name })
    }

    /// The number of the method for a pass.
    pub(super) fn number(&self, pass: Pass) -> usize {
        self.passes.partition_point(|&(earlier, _)| earlier < pass)
    }

    /// Roughly how many times as long a unit of this pass takes as it took to count.
    pub(super) fn slowdown(&self, pass: Pass) -> f64 {
        self.passes[self.number(pass)].1.as_ref().map_or(1.0, |witness| witness.slowdown)
    }

    /// Each method's job.
    pub(super) fn jobs(&self) -> Vec<&dyn Job> {
        let jobs = self.passes.iter().map(|(pass, witness)| match witness {
            Some(witness) => witness,
            None => self.own_engine.job(*pass),
        });
        jobs.collect()
    }

    /// Each method's name, which completes "recounted by".
    pub(super) fn names(&self) -> Vec<Arc<str>> {
        let names = self.passes.iter().map(|(_, witness)| match witness {
            Some(witness) => witness.means,
            None => self.own_name.as_str(),
        });
        names.map(Arc::from).collect()
    }
}

/// The fastest kernel that counted none of the units, or else the portable one.
fn unused_kernel(audit: &Audit) -> Kernel {
    let mut kernels = Kernel::available().into_iter();
    kernels.find(|&kernel| counted_none(kernel, audit)).unwrap_or(Kernel::Portable)
}

/// Whether a kernel is known to have counted none of the units. The passes of the symmetric
/// solutions use no kernel.
fn counted_none(kernel: Kernel, audit: &Audit) -> bool {
    let mut counts = audit.records.iter().filter(|record| record.unit.pass <= Pass::Recount);
    counts.all(|record| record.avoided(kernel))
}
