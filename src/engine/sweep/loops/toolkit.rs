//! Choosing the sweeper's tools for a processor.
//!
//! The choice is made once for each thread. After that it costs one indirect call for each list, and
//! spares the sweeper and the engine from being compiled again for every instruction set.

use super::narrow::Narrow;
use super::tools::Tools;
use crate::simd::{Backend, InstructionSet, WithSimd};

/// The tools for one instruction set, with their buffers.
pub(crate) struct Toolkit(pub(super) Box<dyn Tools>);

impl Toolkit {
    /// The wide tools if the backend has all the AVX-512 that they need, and else the narrow ones.
    pub(crate) fn new(backend: Backend) -> Self {
        struct NarrowTools;
        impl WithSimd for NarrowTools {
            type Output = Toolkit;
            fn with<S: InstructionSet>(self, simd: S) -> Toolkit {
                Toolkit(Box::new(Narrow::new(simd.sieve())))
            }
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = backend.icelake() {
            return Toolkit(Box::new(super::wide::Wide::new(simd)));
        }
        backend.dispatch(NarrowTools)
    }

    /// The most queens that the tools can count without placing them: two or three.
    pub(crate) fn most_counted(&self) -> usize {
        self.0.most_counted()
    }
}
