//! A model of what a stem costs, in operations for each placement of a seed.
//!
//! It only steers the choice of stems. To fit it again, count the placements at each depth of a
//! sweep at n = 28 and 30, and take the shares from a profile of the same runs.

use super::lattice::{Lattice, bits, offset};
use super::stems::SLOTS;

/// Operations to test one placement against one square, and to move a survivor on.
const TEST: f64 = 1.1;
const MOVE: f64 = 7.0;
/// Operations to transpose one placement, and to count it for one group of slots and one ending.
const TRANSPOSE: f64 = 7.0;
const COUNT: f64 = 0.23;
/// A square in the middle row loses each diagonal this much faster than the diagonals fill up.
const CROWDING: f64 = 1.4;
/// How many more placements an edge row leaves, over the square of the share of taken diagonals.
const EDGE_GAIN: f64 = 4.0;

pub(super) struct Costs {
    columns: usize,
    /// By the number of rows: how many placements a stem of middle rows has.
    sizes: Vec<f64>,
    /// For each byte of a set of rows, how many times more its rows leave.
    gains: [[f64; 256]; 2],
    inside_out: Vec<usize>,
}

impl Costs {
    /// For adding `queens` to a seed of `seeded` queens.
    pub(super) fn new(lattice: Lattice, seeded: usize, queens: usize) -> Self {
        let filled = |queens: usize| queens as f64 / (lattice.rows + lattice.columns) as f64;
        let mut sizes = vec![1.0];
        for depth in 0..queens {
            let free = (1.0 - CROWDING * filled(seeded + depth)).max(0.1);
            sizes.push(sizes[depth] * (lattice.columns - depth) as f64 * free * free);
        }
        // An outer row crosses short diagonals, which are the last to fill.
        let edge_gain = EDGE_GAIN * filled(seeded + queens).powi(2);
        let gain = |row: usize| 1.0 + edge_gain * offset(row, lattice.rows).powi(2);
        let gains = [0, 8].map(|first| {
            std::array::from_fn(|byte| bits(byte as u16).map(|row| gain(first + row)).product())
        });
        let mut inside_out: Vec<usize> = (0..lattice.rows).collect();
        inside_out.sort_by(|&a, &b| gain(a).total_cmp(&gain(b)));
        Costs { columns: lattice.columns, sizes, gains, inside_out }
    }

    pub(super) fn inside_out(&self) -> &[usize] {
        &self.inside_out
    }

    fn size(&self, stem: u16) -> f64 {
        let [low, high] = stem.to_le_bytes().map(usize::from);
        self.sizes[stem.count_ones() as usize] * self.gains[0][low] * self.gains[1][high]
    }

    fn columns_left(&self, stem: u16) -> f64 {
        (self.columns - stem.count_ones() as usize) as f64
    }

    pub(super) fn sifting(&self, parent: u16, child: u16) -> f64 {
        TEST * self.size(parent) * self.columns_left(parent) + MOVE * self.size(child)
    }

    pub(super) fn finishing(&self, leaf: u16, row_sets: usize) -> f64 {
        let endings = self.columns_left(leaf) * (self.columns_left(leaf) - 1.0) / 2.0;
        let transposing = if row_sets == 0 { 0.0 } else { TRANSPOSE };
        self.size(leaf) * (transposing + COUNT * endings * row_sets.div_ceil(SLOTS) as f64)
    }
}
