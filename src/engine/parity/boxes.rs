//! The weighted sum over any box of an empty board's cells.
//!
//! An audit of the sweep uses this to count the sweep's units by the pair kernel. A box has only
//! one `u`, so its trees are small, and a cell costs more than it does in this engine's own tiles.

use super::family::{Ends, Family};
use super::limits::{TileLimits, least_memory};
use super::squares::Squares;
use super::sum::{Sum, TileCounter, Weights};
use super::tables::Tables;
use super::tile::{Cell, Tile};
use crate::engine::split::lines::EVEN;
use crate::simd::{Backend, Simd, WithSimd};
use crate::work::{Halt, Stop};

/// The cells with one `u`, and any `v`, `p` and `q` from these lists. They are folded if n is.
/// The sets must have the sizes of one class, or of its mirror image.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellBox<'a> {
    pub n: usize,
    pub u: u16,
    pub v: &'a [u16],
    pub p: &'a [u16],
    pub q: &'a [u16],
}

impl CellBox<'_> {
    /// The fewest bytes that [`Self::sum`] can do with.
    pub(crate) fn least_memory(n: usize) -> usize {
        least_memory(n)
    }

    /// The sum of `weight(v, p, q) * light * dark`, with `weight` given indices into the lists. One
    /// cell is spot-checked, as in any tile. Work is saved where whole ranges of `p` and `q` weigh
    /// nothing.
    pub(crate) fn sum(
        self,
        weight: impl Fn(usize, usize, usize) -> u32 + Sync,
        backend: Backend,
        memory: usize,
        stop: &Stop,
    ) -> Result<u128, Halt> {
        let ends = Ends { v: self.v.len(), p: self.p.len(), q: self.q.len() };
        let family = Family {
            squares: Squares::empty(self.n),
            entry_parity: EVEN,
            u: vec![self.u],
            v: self.v.to_vec(),
            p: self.p.to_vec(),
            q: self.q.to_vec(),
            ends: vec![ends],
            tags: Vec::new(),
        };
        let counter =
            TileCounter { family: &family, weights: &WeightsByIndex(&weight), seed: self.u.into() };
        backend.dispatch(SumOfBox { counter, limits: TileLimits::new(self.n, memory), stop })
    }
}

/// The part of [`CellBox::sum`] that is compiled for each instruction set.
struct SumOfBox<'a> {
    counter: TileCounter<'a, WeightsByIndex<'a>>,
    limits: TileLimits,
    stop: &'a Stop,
}

impl WithSimd for SumOfBox<'_> {
    type Output = Result<u128, Halt>;

    fn with<S: Simd>(self, simd: S) -> Self::Output {
        let family = self.counter.family;
        let mut sum = [0];
        let tile =
            Tile { u: 0..1, v: 0..family.v.len(), p: 0..family.p.len(), q: 0..family.q.len() };
        let mut tables = Tables::new(simd, family.squares.n, self.limits);
        self.counter.count(&mut tables, &tile, &mut sum, self.stop)?;
        Ok(sum[0])
    }
}

/// The caller's weights, as a function of the ranks of `v`, `p` and `q`.
#[derive(Clone, Copy)]
struct WeightsByIndex<'a>(&'a (dyn Fn(usize, usize, usize) -> u32 + Sync));

impl Weights for WeightsByIndex<'_> {
    fn of_cell(&self, _: &Family, Cell { v, p, q, .. }: Cell) -> u32 {
        self.0(v, p, q)
    }

    fn start_sum<'a>(&'a self, _: &'a Family, tile: &'a Tile) -> impl Sum + 'a {
        BoxSum { weight: *self, tile, sum: 0 }
    }
}

struct BoxSum<'a> {
    weight: WeightsByIndex<'a>,
    tile: &'a Tile,
    sum: u128,
}

impl Sum for BoxSum<'_> {
    fn needs(&self, v: usize) -> bool {
        self.tile.p.clone().any(|p| self.tile.q.clone().any(|q| self.weight.0(v, p, q) != 0))
    }

    fn add<S: Simd>(&mut self, tables: &Tables<S>, v: usize) -> bool {
        let before = self.sum;
        for p in self.tile.p.clone() {
            for q in self.tile.q.clone() {
                let [light, dark] =
                    tables.counts(self.tile, Cell { u: 0, v, p, q }).map(u128::from);
                if light * dark != 0 {
                    self.sum += light * dark * u128::from(self.weight.0(v, p, q));
                }
            }
        }
        self.sum != before
    }

    fn finish(self, subtotals: &mut [u128]) {
        subtotals[0] += self.sum;
    }
}
