//! The weighted sum of `light * dark` over one tile.

use super::colour::{Colour, Side, View, Workspace};
use super::tile::Tile;
use crate::engine::split::cell::count_cell;
use crate::engine::split::class::Class;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Halt, Stop};
use std::time::{Duration, Instant};

/// The most lanes in one tree. Each takes about 10 bytes there, and 10 more while it is built.
/// Small boards have larger trees only in classes that take little of their time.
pub(super) fn lane_limit(n: usize) -> usize {
    (3_000_000 << n.saturating_sub(22).min(2)).min(9_000_000)
}

/// A cell of a tile: the ranks of its four sets.
#[derive(Clone, Copy, Debug)]
struct Cell {
    u: usize,
    v: usize,
    p: usize,
    q: usize,
}

/// Sums tiles on one thread, and keeps its buffers between them.
pub(super) struct TileCounter<S: Simd> {
    lane_limit: usize,
    workspace: Workspace<S>,
    /// `light[u][p][q]` and `dark[u][q][p]`, for the present `v`.
    light: Side<S>,
    dark: Side<S>,
    /// The class and the tile that the trees were built for. They serve any `v`.
    planted: Option<(usize, Tile)>,
    row_sums: Vec<u128>,
}

impl<S: Simd> TileCounter<S> {
    pub(super) fn new(simd: S, n: usize, lane_limit: usize) -> Self {
        TileCounter {
            lane_limit,
            workspace: Workspace::new(simd),
            light: Side::new(simd, n),
            dark: Side::new(simd, n),
            planted: None,
            row_sums: Vec::new(),
        }
    }

    /// The memory that its buffers have grown to.
    pub(super) fn bytes(&self) -> usize {
        self.workspace.bytes() + self.light.bytes() + self.dark.bytes()
    }

    /// The tile's share of the count, in sixths of a solution.
    pub(super) fn count(&mut self, class: &Class, tile: &Tile, stop: &Stop) -> Result<u128, Halt> {
        if let Some([first, second]) = self.plant(class, tile, stop)? {
            return Ok(self.count(class, &first, stop)? + self.count(class, &second, stop)?);
        }
        let mut sixths = 0;
        for v in tile.v.clone() {
            let layers = self.sum_layers(class, tile, v, stop)?;
            // Check the first cell that adds to the count, or else any cell.
            if sixths == 0 {
                if let Some(layer) = layers.iter().position(|&sum| sum != 0) {
                    self.spot_check(class, tile, tile.u.start + layer, v, stop)?;
                } else if v + 1 == tile.v.end {
                    self.spot_check(class, tile, tile.u.end - 1, v, stop)?;
                }
            }
            sixths += layers.iter().sum::<u128>();
        }
        Ok(sixths)
    }

    /// How long [`Self::count`] would take, from timing a part of the work.
    pub(super) fn project(
        &mut self,
        class: &Class,
        tile: &Tile,
        stop: &Stop,
    ) -> Result<Duration, Halt> {
        const ENOUGH: Duration = Duration::from_millis(250);
        // On many cores, nearly every tile needs trees of its own.
        self.planted = None;
        let start = Instant::now();
        if let Some([first, _]) = self.plant(class, tile, stop)? {
            return Ok(start.elapsed() + 2 * self.project(class, &first, stop)?);
        }
        let (planting, start, mut timed) = (start.elapsed(), Instant::now(), 0);
        while timed == 0 || (timed < tile.v.len() && start.elapsed() < ENOUGH) {
            // Neighbouring ranks are alike, so step by a prime.
            self.sum_layers(class, tile, tile.v.start + timed * 7919 % tile.v.len(), stop)?;
            timed += 1;
        }
        Ok(planting + start.elapsed().mul_f64(tile.v.len() as f64 / timed as f64))
    }

    /// Builds both trees if need be, or returns the halves of a tile that has too many lanes.
    fn plant(
        &mut self,
        class: &Class,
        tile: &Tile,
        stop: &Stop,
    ) -> Result<Option<[Tile; 2]>, Halt> {
        let wanted = (class.light_queens, Tile { v: 0..0, ..tile.clone() });
        if self.planted.as_ref() == Some(&wanted) {
            return Ok(None);
        }
        self.planted = None;
        let mut sides = [(Colour::Light, &mut self.light), (Colour::Dark, &mut self.dark)];
        // The colour with more queens has more lanes, so it is the one to fail.
        if 2 * class.light_queens <= class.n {
            sides.reverse();
        }
        for (colour, side) in sides {
            let halves = tile.halves(colour);
            let limit = if halves.is_some() { self.lane_limit } else { usize::MAX };
            if !self.workspace.plant(View { colour, class, tile }, limit, side, stop)? {
                return Ok(halves);
            }
        }
        self.planted = Some(wanted);
        Ok(None)
    }

    /// Fills both tables for one `v`, and returns the weighted sum for each `u`.
    fn sum_layers(
        &mut self,
        class: &Class,
        tile: &Tile,
        v: usize,
        stop: &Stop,
    ) -> Result<Vec<u128>, Halt> {
        for (colour, side) in [(Colour::Light, &mut self.light), (Colour::Dark, &mut self.dark)] {
            self.workspace.fill(View { colour, class, tile }, v, side, stop)?;
        }
        Ok(tile.u.clone().map(|u| self.sum_layer(class, tile, u, v)).collect())
    }

    /// The weighted sum over `p` and `q`. Cells that symmetry leaves out have no lanes, so are 0.
    fn sum_layer(&mut self, class: &Class, tile: &Tile, u: usize, v: usize) -> u128 {
        let ties = class.odd_ties(u);
        if v >= ties.end {
            return 0;
        }
        let column = |q: usize| q.clamp(tile.q.start, tile.q.end) - tile.q.start;
        let mut sixths = 0;
        self.row_sums.resize(tile.p.len(), 0);
        for (q_ties, ranks) in [0..ties.start, ties.clone()].into_iter().enumerate() {
            let columns = column(ranks.start)..column(ranks.end);
            self.light.table.multiply_rows(
                &self.dark.table,
                u - tile.u.start,
                columns,
                &mut self.row_sums,
            );
            let odd_ties = q_ties + usize::from(ties.contains(&v));
            for (p, &sum) in tile.p.clone().zip(&self.row_sums) {
                sixths += sum * u128::from(class.weight(u, p, odd_ties));
            }
        }
        sixths
    }

    /// The light and the dark count.
    fn counts(&self, tile: &Tile, cell: Cell) -> [u64; 2] {
        let (layer, p, q) = (cell.u - tile.u.start, cell.p - tile.p.start, cell.q - tile.q.start);
        [self.light.table.cell(layer, p, q), self.dark.table.cell(layer, q, p)]
    }

    /// Counts one cell of each colour again by plain backtracking: a non-zero one, if there is any.
    fn spot_check(
        &self,
        class: &Class,
        tile: &Tile,
        u: usize,
        v: usize,
        stop: &Stop,
    ) -> Result<(), Halt> {
        let cell = (tile.p.clone())
            .flat_map(|p| tile.q.clone().map(move |q| Cell { u, v, p, q }))
            .find(|&cell| !self.counts(tile, cell).contains(&0));
        // The tile's first `p` and `q` can be beyond the limit of a `u`, and then have no lanes.
        let first = Cell { u, v, p: tile.p.start, q: tile.q.start };
        let has_lanes = first.p < class.even_ties(u).end && first.q < class.odd_ties(u).end;
        cell.or(has_lanes.then_some(first))
            .map_or(Ok(()), |cell| self.check_cell(class, tile, cell, stop))
    }

    fn check_cell(&self, class: &Class, tile: &Tile, cell: Cell, stop: &Stop) -> Result<(), Halt> {
        let rows = [class.u[cell.u].set, class.odd[cell.v].set];
        let columns = [class.even[cell.p].set, class.odd[cell.q].set];
        let expected = count_cell(class.n, rows, columns, stop);
        stop.check()?;
        let found = self.counts(tile, cell);
        if found == expected {
            return Ok(());
        }
        Err(Halt::Failed(Error::CheckFailed(format!(
            "a spot check failed at n = {}, rows {rows:?}, columns {columns:?}: the kernel found \
             {found:?} light and dark placements and plain backtracking {expected:?}; test this \
             machine's memory, or try another kernel",
            class.n
        ))))
    }
}

#[cfg(test)]
mod tests;
