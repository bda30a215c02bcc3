//! Cutting a unit into parts whose tables fit the memory. The subtotal does not depend on the cuts.
//!
//! A *batch* is some of the unit's row sets. Smaller batches share fewer stems. A *block* is some of
//! the crowded colour's seeds, and the sparse colour is sifted again for each block.

use super::cells::{Cells, ColumnSet, RowSet, from_the_middle, middle_first};
use super::colour::{Colour, Rows};
use super::memory::Room;

/// The row sets of each of a unit's batches.
pub(super) fn batches(cells: &Cells, room: Room) -> Vec<Vec<RowSet>> {
    let [crowded, sparse] = Colour::both(cells).map(|colour| colour.seed_rows().count_ones());
    // The cheaper the sparse colour, the more often it pays to repeat it.
    let blocks = 2 << crowded.saturating_sub(sparse).min(4);
    let fits = |rows: &[RowSet]| {
        let table_cells =
            (2 * rows.len() * cells.sparse.len()).saturating_mul(cells.seeds(rows).count());
        rows.len() <= room.rows && table_cells / blocks <= room.table_cells
    };
    // Row sets that agree on the inner rows share the most. A folded row lies at the edges.
    let (lines, n) = (cells.n / 2, cells.n);
    let order = middle_first(n.saturating_sub(1) / 2).chain(lines.checked_sub(1));
    let (mut batches, mut large) = (Vec::new(), vec![cells.rows.clone()]);
    for line in order {
        for rows in std::mem::take(&mut large) {
            if fits(&rows) {
                batches.push(rows);
            } else {
                let (with, without) = rows.iter().partition(|row| row.set >> line & 1 == 1);
                large.extend([with, without]);
            }
        }
    }
    batches.extend(large);
    batches.retain(|rows| cells.seeds(rows).next().is_some());
    batches
}

pub(super) struct Batch<'a> {
    pub cells: &'a Cells,
    pub rows: &'a [RowSet],
    pub crowded: Rows,
    pub sparse: Rows,
    /// The seeds of each colour. Neighbours cost alike, and so pool well.
    pub blocks: Vec<Vec<ColumnSet>>,
    pub slabs: Vec<ColumnSet>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(cells: &'a Cells, rows: &'a [RowSet], room: Room) -> Self {
        let [crowded, sparse] = Colour::both(cells);
        let (mut seeds, mut slabs): (Vec<ColumnSet>, _) =
            (cells.seeds(rows).collect(), cells.sparse.clone());
        // A block whose sets agree on the inner columns lets the sparse colour skip many lists.
        seeds.sort_by_cached_key(|seed| from_the_middle(crowded.seed_columns(), seed.set));
        let most = (room.table_cells / (2 * slabs.len() * rows.len())).max(1);
        let block_len = seeds.len().div_ceil(seeds.len().div_ceil(most));
        let mut blocks: Vec<Vec<ColumnSet>> = seeds.chunks(block_len).map(Vec::from).collect();
        for block in &mut blocks {
            block.sort_by_cached_key(|seed| crowded.seed_order(seed.set));
        }
        slabs.sort_by_cached_key(|seed| sparse.seed_order(seed.set));

        let attempts = attempts(cells.n, rows.len() * seeds.len() * slabs.len());
        let [crowded, sparse] =
            [crowded, sparse].map(|colour| colour.rows(rows.iter().map(|row| row.set), attempts));
        Batch { cells, rows, crowded, sparse, blocks, slabs }
    }
}

/// How often to try for cheaper stems: for well under a hundredth of the time of these cells.
fn attempts(n: usize, cells: usize) -> usize {
    let cells_an_attempt = 500_000 >> (n.saturating_sub(24) / 2);
    (cells / cells_an_attempt).min(300)
}
