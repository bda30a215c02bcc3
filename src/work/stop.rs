//! Telling workers to give up.

use crate::error::Error;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Why a unit has no subtotal.
#[derive(Debug)]
pub(crate) enum Halt {
    Stopped,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Halt::Failed(error)
    }
}

/// Tells workers to give up. It is never unset. So an inner loop may return a partial sum when it
/// sees the flag, provided that its caller checks the flag before it uses that sum.
#[derive(Debug, Default)]
pub struct Stop(AtomicBool);

impl Stop {
    /// Tells them.
    pub fn set(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether they have been told.
    #[inline]
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }

    pub(crate) fn check(&self) -> Result<(), Halt> {
        if self.is_set() { Err(Halt::Stopped) } else { Ok(()) }
    }

    pub(crate) fn flag(&self) -> &AtomicBool {
        &self.0
    }
}
