mod guards;
mod sums;
mod units;

use super::cells::Cells;
use super::memory::Room;
use super::sum::UnitCounter;
use crate::simd::{Backend, Kernel, Sieve, WithSieve};
use crate::work::{Halt, Stop};
use fastrand::Rng;

const MEMORY: usize = 128 << 20;

fn backend() -> Backend {
    Backend::new(Kernel::Auto).unwrap()
}

/// The subtotal of some cells, by the sweep.
struct Subtotal<'a>(&'a Cells, Room);

impl WithSieve for Subtotal<'_> {
    type Output = Result<u128, Halt>;

    fn with<S: Sieve>(self, sieve: S) -> Self::Output {
        UnitCounter::new(sieve, self.1)?.count(self.0, Rng::with_seed(1), &Stop::default())
    }
}

fn subtotal(cells: &Cells, room: Room) -> u128 {
    backend().dispatch_sieve(Subtotal(cells, room)).unwrap()
}
