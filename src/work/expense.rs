//! What some work takes of a core, and of the memory bus that all cores share.

use std::ops::{Add, Mul, Sub};
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Expense {
    pub seconds: f64,
    /// The bytes that go between the cache and memory. Only the sweep counts them.
    pub bus_bytes: f64,
}

impl From<Duration> for Expense {
    fn from(time: Duration) -> Self {
        Expense { seconds: time.as_secs_f64(), bus_bytes: 0.0 }
    }
}

impl Add for Expense {
    type Output = Expense;

    fn add(self, other: Expense) -> Expense {
        Expense {
            seconds: self.seconds + other.seconds,
            bus_bytes: self.bus_bytes + other.bus_bytes,
        }
    }
}

impl Sub for Expense {
    type Output = Expense;

    fn sub(self, other: Expense) -> Expense {
        Expense {
            seconds: self.seconds - other.seconds,
            bus_bytes: self.bus_bytes - other.bus_bytes,
        }
    }
}

impl Mul<f64> for Expense {
    type Output = Expense;

    fn mul(self, factor: f64) -> Expense {
        Expense { seconds: self.seconds * factor, bus_bytes: self.bus_bytes * factor }
    }
}
