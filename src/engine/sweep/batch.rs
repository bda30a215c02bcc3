//! Cutting a unit into parts whose tables fit the memory. The subtotal does not depend on the cuts.
//!
//! A unit's table would have a count for each row set, each seed of the crowded colour and each
//! seed of the sparse one: at n = 30, billions. So it is cut along two of those axes:
//!
//! | Part | Holds | A smaller one costs |
//! |---|---|---|
//! | *batch* | Some of the unit's row sets | Fewer row sets share each stem. |
//! | *block* | Some of a batch's seeds of the crowded colour | The sparse colour is swept again for each block. |

use super::cells::{Cells, ColumnSet, RowSet, from_the_middle, middle_first};
use super::colour::{RowSets, SweptColour};
use super::memory::Room;

/// Fitted to the time of the search for stems against that of the sweep, so that the search
/// takes well under a hundredth of a batch's time. It gets one attempt for so many cells up to
/// n = 25, and twice as many attempts for every two sizes after that.
const CELLS_FOR_AN_ATTEMPT: usize = 500_000;
const MOST_ATTEMPTS: usize = 1200;

/// The row sets of each of a unit's batches.
pub(super) fn batches(cells: &Cells, room: Room) -> Vec<Vec<RowSet>> {
    // The fewer queens the sparse colour has, the cheaper it is to sweep it again, and so the more
    // blocks we accept before we cut the batch instead.
    let [crowded, sparse] = SweptColour::both(cells).map(|colour| colour.seed_rows().count_ones());
    let most_blocks = 2 << crowded.saturating_sub(sparse).min(4);
    let fits = |rows: &[RowSet]| {
        let table_cells =
            (2 * rows.len() * cells.sparse.len()).saturating_mul(cells.seeds(rows).count());
        rows.len() <= room.rows && table_cells / most_blocks <= room.table_cells
    };

    // A batch that is too large is split by whether its sets have one more row. Sets that agree on
    // the inner rows share the most stems, so those rows are used first. The last odd row comes
    // last: on a folded board it lies at both edges.
    let last_odd_row = (cells.n / 2).checked_sub(1);
    let splitting_rows = middle_first(cells.n.saturating_sub(1) / 2).chain(last_odd_row);
    let mut batches = Vec::new();
    let mut too_large = vec![cells.rows.clone()];
    for splitting_row in splitting_rows {
        for rows in std::mem::take(&mut too_large) {
            if fits(&rows) {
                batches.push(rows);
            } else {
                let (with, without) =
                    rows.iter().partition(|row| row.set >> splitting_row & 1 == 1);
                too_large.extend([with, without]);
            }
        }
    }
    // What is left has one row set each, and cannot be cut further.
    batches.extend(too_large);
    batches.retain(|rows| cells.seeds(rows).next().is_some());
    batches
}

/// Some row sets of a unit, with what all their blocks have in common.
pub(super) struct Batch<'a> {
    pub cells: &'a Cells,
    pub rows: &'a [RowSet],
    /// Each colour's stems for those row sets.
    pub crowded: RowSets,
    pub sparse: RowSets,
    /// The seeds of the crowded colour, block by block.
    pub blocks: Vec<Vec<ColumnSet>>,
    /// The seeds of the sparse colour. Each fills one slab of the table.
    pub slabs: Vec<ColumnSet>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(cells: &'a Cells, rows: &'a [RowSet], room: Room) -> Self {
        let [crowded, sparse] = SweptColour::both(cells);
        let mut seeds: Vec<ColumnSet> = cells.seeds(rows).collect();
        let mut slabs = cells.sparse.clone();

        // A block's seeds are the sparse colour's targets. If they agree on the inner columns, many
        // sets of columns lead to none of them, and the sparse colour skips those lists.
        seeds.sort_by_cached_key(|seed| from_the_middle(crowded.seed_columns(), seed.set));
        // A seed and its mirror image each have a line in every slab.
        let most_seeds = (room.table_cells / (2 * slabs.len() * rows.len())).max(1);
        let block_len = seeds.len().div_ceil(seeds.len().div_ceil(most_seeds));
        let mut blocks: Vec<Vec<ColumnSet>> = seeds.chunks(block_len).map(Vec::from).collect();

        // Seeds of like size pool well, and each is a good guide to the length of the next.
        for block in &mut blocks {
            block.sort_by_cached_key(|seed| crowded.seed_order(seed.set));
        }
        slabs.sort_by_cached_key(|seed| sparse.seed_order(seed.set));

        let attempts = attempts(cells.n, rows.len() * seeds.len() * slabs.len());
        // Each colour's targets are the other's seeds, with their mirror images.
        let stems = |colour: SweptColour, other_seeds: &[ColumnSet]| {
            let targets = other_seeds.iter().flat_map(|seed| seed.both()).count();
            colour.rows(rows.iter().map(|row| row.set), targets, attempts, room.most_counted)
        };
        let (crowded, sparse) = (stems(crowded, &slabs), stems(sparse, &blocks[0]));
        Batch { cells, rows, crowded, sparse, blocks, slabs }
    }
}

/// How often to try for a cheaper tree of stems, for a batch of this many cells.
fn attempts(n: usize, cells: usize) -> usize {
    let cells_for_an_attempt = CELLS_FOR_AN_ATTEMPT >> (n.saturating_sub(24) / 2);
    (cells / cells_for_an_attempt).min(MOST_ATTEMPTS)
}
