//! The tools that tests run the sweep with.

use crate::engine::sweep::loops::Toolkit;
use crate::engine::sweep::loops::queue::{Overfull, Queues};
use crate::engine::sweep::loops::stems::{Stem, Stems};
use crate::engine::sweep::loops::tools::{Choices, TargetSums, Tools};
use crate::simd::{Backend, Kernel};
use std::cell::Cell;
use std::rc::Rc;

pub(crate) fn toolkit(kernel: Kernel) -> Toolkit {
    Toolkit::new(Backend::new(kernel).unwrap())
}

/// One of the sets of tools that can run on this processor.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Tooling {
    Kernel(Kernel),
    /// The wide tools on the model of their routines, in place of AVX-512.
    #[cfg(target_arch = "x86_64")]
    WideModel,
}

impl Tooling {
    /// The model takes about forty times as long as AVX2.
    pub(crate) fn all() -> Vec<Tooling> {
        let kernels = Kernel::available().into_iter().map(Tooling::Kernel);
        #[cfg(target_arch = "x86_64")]
        let kernels = kernels.chain([Tooling::WideModel]);
        kernels.collect()
    }

    pub(crate) fn toolkit(self) -> Toolkit {
        match self {
            Tooling::Kernel(kernel) => toolkit(kernel),
            #[cfg(target_arch = "x86_64")]
            Tooling::WideModel => Toolkit(Box::new(crate::engine::sweep::loops::wide::Wide::new(
                crate::simd::WideModel,
            ))),
        }
    }
}

/// A processor that counts everything twice.
pub(crate) fn faulty_toolkit() -> Toolkit {
    let tools = toolkit(Kernel::Auto).0;
    Toolkit(Box::new(Wrapped { tools, finishes: 2, work: Rc::default() }))
}

/// Sound tools, and the work that they have done: the placements in all their lists, and some more
/// for each list. It includes the sweeps that end overfull.
pub(crate) fn counting_toolkit() -> (Toolkit, Rc<Cell<u64>>) {
    let (tools, work) = (toolkit(Kernel::Auto).0, Rc::<Cell<u64>>::default());
    (Toolkit(Box::new(Wrapped { tools, finishes: 1, work: work.clone() })), work)
}

struct Wrapped {
    tools: Box<dyn Tools>,
    /// How often it finishes each list.
    finishes: usize,
    work: Rc<Cell<u64>>,
}

impl Wrapped {
    fn count_list(&self, len: usize) {
        // Even an empty list takes time, about as much as a batch of placements.
        self.work.update(|work| work + 64 + len as u64);
    }
}

impl Tools for Wrapped {
    fn most_counted(&self) -> usize {
        self.tools.most_counted()
    }

    fn start_sweep(&mut self, stems: &Stems) {
        self.tools.start_sweep(stems);
    }

    fn set(&mut self, placements: &mut dyn Iterator<Item = u64>) -> Result<usize, Overfull> {
        self.tools.set(placements).inspect(|&len| self.count_list(len))
    }

    fn gather(&mut self, choices: &Choices, queues: &mut Queues) -> Result<usize, Overfull> {
        self.tools.gather(choices, queues).inspect(|&len| self.count_list(len))
    }

    fn sift(&mut self, at: &Choices, children: &[Stem], to: &mut Queues) -> Result<(), Overfull> {
        self.tools.sift(at, children, to)
    }

    fn finish(&mut self, choices: &Choices, sums: &mut TargetSums) -> Result<(), Overfull> {
        (0..self.finishes).try_for_each(|_| self.tools.finish(choices, sums))
    }
}
