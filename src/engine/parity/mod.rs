//! The parity split.
//!
//! A diagonal has one colour, so a queen on a light square and one on a dark square can clash only
//! in a row or a column. Fix the rows `R` and columns `C` that hold the light queens, and the two
//! colours are independent:
//!
//! ```text
//! Q(n) = sum over (R, C) of  light(R, C) * dark(not R, not C)
//! ```
//!
//! Each colour is in turn two lattices, on even and on odd rows, that share only diagonals. So
//! `light(R, C)` is a count of disjoint pairs, which is what the kernel finds.

mod colour;
mod placements;
mod plan;
mod sum;
#[cfg(test)]
mod tests;
mod tile;

use crate::engine::split::class::{Ranking, SIXTHS};
use crate::simd::{Backend, Kernel, Simd, WithSimd};
use crate::work::{Halt, Job, Stop, Worker};
use plan::Plan;
use std::time::Duration;
use sum::{TileCounter, lane_limit};

pub(crate) struct Parity {
    n: usize,
    plan: Plan,
    backend: Backend,
}

impl Parity {
    pub(crate) fn new(n: usize, ranking: Ranking, backend: Backend) -> Self {
        Parity { n, plan: Plan::new(n, ranking), backend }
    }
}

impl Job for Parity {
    fn units(&self) -> u64 {
        self.plan.units()
    }

    fn denominator(&self) -> u32 {
        SIXTHS
    }

    fn nominal_seconds(&self, unit: u64) -> f64 {
        let slowdown = match self.backend.kernel() {
            Kernel::Avx512 => 1.0,
            Kernel::Avx2 => 1.4,
            _ => 3.0,
        };
        let (class, tile) = self.plan.unit(unit);
        tile.cells() as f64 * plan::cell_cost(class) as f64 * 1e-9 * slowdown
    }

    fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
        self.backend.dispatch(self)
    }
}

impl<'a> WithSimd for &'a Parity {
    type Output = Box<dyn Worker + 'a>;

    fn with<S: Simd>(self, simd: S) -> Self::Output {
        Box::new(ParityWorker {
            plan: &self.plan,
            tiles: TileCounter::new(simd, self.n, lane_limit(self.n)),
        })
    }
}

struct ParityWorker<'a, S: Simd> {
    plan: &'a Plan,
    tiles: TileCounter<S>,
}

impl<S: Simd> Worker for ParityWorker<'_, S> {
    fn run(&mut self, unit: u64, stop: &Stop) -> Result<u128, Halt> {
        let (class, tile) = self.plan.unit(unit);
        self.tiles.count(class, &tile, stop)
    }

    fn project(&mut self, unit: u64, stop: &Stop) -> Result<Duration, Halt> {
        let (class, tile) = self.plan.unit(unit);
        self.tiles.project(class, &tile, stop)
    }

    fn bytes(&self) -> usize {
        self.tiles.bytes()
    }
}
