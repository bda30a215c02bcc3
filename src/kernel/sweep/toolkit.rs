//! Choosing the tools for a processor.

use super::narrow::Narrow;
use super::tools::Tools;
use crate::simd::{Backend, LaneTotals, Sieve, Totals, WithSieve};

/// The tools for one seed, and for a pool.
pub(crate) struct Toolkit {
    pub(super) single: Box<dyn Tools<Totals>>,
    pub(super) pooled: Box<dyn Tools<LaneTotals>>,
}

impl Toolkit {
    pub(crate) fn new(backend: Backend) -> Self {
        struct AnySieve;
        impl WithSieve for AnySieve {
            type Output = Toolkit;
            fn with<S: Sieve>(self, sieve: S) -> Toolkit {
                let narrow = || Box::new(Narrow::new(sieve));
                Toolkit { single: narrow(), pooled: narrow() }
            }
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = backend.icelake() {
            let wide = || Box::new(super::wide::Wide::new(simd));
            return Toolkit { single: wide(), pooled: wide() };
        }
        backend.dispatch_sieve(AnySieve)
    }
}
