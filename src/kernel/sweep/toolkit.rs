//! Choosing the tools for a processor.

use super::narrow::Narrow;
use super::tools::Tools;
use crate::simd::{Backend, Sieve, WithSieve};

pub(crate) struct Toolkit(pub(super) Box<dyn Tools>);

impl Toolkit {
    pub(crate) fn new(backend: Backend) -> Self {
        struct AnySieve;
        impl WithSieve for AnySieve {
            type Output = Toolkit;
            fn with<S: Sieve>(self, sieve: S) -> Toolkit {
                Toolkit(Box::new(Narrow::new(sieve)))
            }
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = backend.icelake() {
            return Toolkit(Box::new(super::wide::Wide::new(simd)));
        }
        backend.dispatch_sieve(AnySieve)
    }
}
