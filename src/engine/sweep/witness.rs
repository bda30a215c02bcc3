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
use super::units::SweepUnits;
use crate::engine::parity::CellBox;
use crate::engine::split::lines::EVEN;
use crate::simd::Backend;
use crate::work::{Halt, Job, Stop, Witness};

/// `units` are those of `sweep`.
pub(super) fn by_pairs<'a>(
    sweep: &'a dyn Job,
    units: &'a SweepUnits,
    n: usize,
    backend: Backend,
) -> Witness<'a> {
    Witness {
        original: sweep,
        means: "the pair kernel",
        // Twice was measured at n = 20 and 22. The growth is projected from parts of larger units.
        slowdown: 2.0 * 1.2f64.powi(n.saturating_sub(22) as i32),
        least_memory: CellBox::least_memory(n),
        worker: Box::new(move |memory| {
            Box::new(move |unit: u64, stop: &Stop| {
                sum_by_pairs(&Cells::new(units.unit(unit)), backend, memory, stop)
            })
        }),
    }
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
