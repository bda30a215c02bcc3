//! The sweep's units, summed by the pair kernel: the method by which an audit recounts them.
//!
//! The two share the list of a unit's cells and their weights, and no counting code. So a bug in
//! the sweep shows as a difference.
//!
//! It takes several times as long as the sweep, and more on larger boards. A sweep unit has only
//! one `u`, so the pair kernel cannot share the listing of its queries among many, as the parity
//! engine's own units do. And where its trees outgrow the memory, it sums the cells in pieces and
//! lists the queries again for each.

use super::cells::Cells;
use super::units::{SweepUnit, SweepUnits};
use crate::engine::parity::CellBox;
use crate::engine::split::lines::EVEN;
use crate::simd::Backend;
use crate::work::{Halt, Job, Stop, Worker};

/// The pair kernel's seconds for each nominal second of the sweep, at n = 28, for a unit that
/// has as many light queens as dark ones and allows every `p`. If the sweep's nominal times are
/// scaled, scale this by the inverse.
const SLOWDOWN_AT_28: f64 = 1.61;
/// Its factor for each size more.
const GROWTH_WITH_SIZE: f64 = 1.143;
/// Its factor at n = 28 for each queen that one colour has more than the other. The crowded
/// colour's trees are the ones that outgrow the memory.
const GROWTH_WITH_IMBALANCE: f64 = 1.182;
/// On an even board, the power with which it follows the share of the `p` that are allowed.
const POWER_OF_COLUMN_SHARE: f64 = 0.47;
/// Its factor on an odd board.
const ON_ODD_BOARDS: f64 = 0.79;

/// Up to this size everything fits in memory, and the imbalance makes no difference.
const SMALLEST_FITTED_SIZE: usize = 20;

/// A job with the units of `sweep`, which `units` lists.
pub(super) struct ByPairs<'a> {
    pub sweep: &'a dyn Job,
    pub units: &'a SweepUnits,
    pub n: usize,
    pub backend: Backend,
}

impl Job for ByPairs<'_> {
    fn units(&self) -> u64 {
        self.sweep.units()
    }

    fn denominator(&self) -> u32 {
        self.sweep.denominator()
    }

    fn nominal_seconds(&self, unit: u64) -> f64 {
        self.sweep.nominal_seconds(unit) * slowdown(self.n, self.units.unit(unit))
    }

    fn least_memory(&self) -> usize {
        CellBox::least_memory(self.n)
    }

    fn worker(&self, memory: usize) -> Box<dyn Worker + '_> {
        Box::new(move |unit: u64, stop: &Stop| {
            sum_by_pairs(&Cells::new(self.units.unit(unit)), self.backend, memory, stop)
        })
    }
}

/// The pair kernel's seconds for a unit, over the sweep's nominal seconds.
fn slowdown(n: usize, SweepUnit { class, u, .. }: SweepUnit) -> f64 {
    let size = n.max(SMALLEST_FITTED_SIZE) as f64;
    let imbalance = (2 * class.light_queens).abs_diff(n) as f64;
    // The imbalance counts for nothing at the smallest size, and in full at n = 28.
    let smallest = SMALLEST_FITTED_SIZE as f64;
    let effective_imbalance = imbalance * (size - smallest) / (28.0 - smallest);
    let of_shape = if n.is_multiple_of(2) {
        let column_share = class.even_ties(u).end as f64 / class.even.len().max(1) as f64;
        column_share.powf(POWER_OF_COLUMN_SHARE)
    } else {
        ON_ODD_BOARDS
    };
    SLOWDOWN_AT_28
        * GROWTH_WITH_SIZE.powf(size - 28.0)
        * GROWTH_WITH_IMBALANCE.powf(effective_imbalance)
        * of_shape
}

/// The subtotal of these cells, in sixths.
pub(super) fn sum_by_pairs(
    cells: &Cells,
    backend: Backend,
    memory: usize,
    stop: &Stop,
) -> Result<u128, Halt> {
    let v: Vec<u16> = cells.rows.iter().map(|row| row.set).collect();
    // The sweep has a crowded and a sparse axis of column sets, where the pair kernel has `p` and
    // `q`. On the sparse axis, each set stands for its mirror image too.
    let seeds: Vec<_> = cells.seeds(&cells.rows).collect();
    let crowded: Vec<u16> = seeds.iter().map(|seed| seed.set).collect();
    let (sparse, ties): (Vec<u16>, Vec<bool>) = cells
        .sparse
        .iter()
        .flat_map(|&set| set.both().map(move |image| (image, cells.ties(set))))
        .unzip();
    let light_is_crowded = cells.crowded_parity == EVEN;
    let (p, q) = if light_is_crowded { (&crowded, &sparse) } else { (&sparse, &crowded) };
    let weight = |v: usize, p: usize, q: usize| {
        let (seed, target) = if light_is_crowded { (p, q) } else { (q, p) };
        cells.weight(cells.rows[v], seeds[seed], ties[target])
    };
    CellBox { n: cells.n, u: cells.u, v: &v, p, q }.sum(weight, backend, memory, stop)
}
