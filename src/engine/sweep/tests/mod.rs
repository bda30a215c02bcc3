mod guards;
mod projections;
mod slices;
mod sums;
mod table;
mod units;

use super::activity::Activity;
use super::cells::Cells;
use super::memory::Room;
use super::sum::UnitCounter;
use crate::engine::sweep::loops::Toolkit;
use crate::engine::sweep::loops::tests::{Tooling, toolkit};
use crate::simd::{Backend, Kernel};
use crate::work::{Halt, Stop};
use fastrand::Rng;

const MEMORY: usize = 128 << 20;

fn backend() -> Backend {
    Backend::new(Kernel::Auto).unwrap()
}

/// The subtotal of some cells, by the sweep.
fn subtotal_by(toolkit: Toolkit, cells: &Cells, room: Room) -> Result<u128, Halt> {
    UnitCounter::new(toolkit, room)?.count(cells, Rng::with_seed(1), &Stop::default())
}

fn subtotal(cells: &Cells, room: Room) -> u128 {
    subtotal_by(toolkit(Kernel::Auto), cells, room).unwrap()
}
