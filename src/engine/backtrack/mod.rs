//! Backtracking with the columns and both diagonals as `u64` masks.
//!
//! The work is split by the first row's queen, and by the next few rows below it so that no core
//! idles. `search` does the searching; this file makes a count of it.

mod search;

pub(crate) use search::Search;

use crate::board::Board;
use crate::work::{Halt, Job, Stop, Worker, scramble};

/// The squares on which each row's queen may stand.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    allowed: Vec<u64>,
}

impl Rows {
    /// What the given queens attack is taken out of every row at once, above them too.
    pub(crate) fn new(board: &Board) -> Self {
        let n = board.size();
        let mut allowed: Vec<u64> = (0..n).map(|row| board.open_squares(row)).collect();
        for (queen_row, column) in board.queens() {
            let queen = 1u64 << column;
            for (row, allowed) in allowed.iter_mut().enumerate() {
                let distance = row.abs_diff(queen_row);
                *allowed &= match distance {
                    0 => queen,
                    _ => !(queen | queen << distance | queen >> distance),
                };
            }
        }
        let usable_columns = allowed.iter().fold(0, |all, row| all | row).count_ones() as usize;
        if allowed.contains(&0) || usable_columns < n {
            allowed.fill(0);
        }
        Rows { allowed }
    }

    /// The rows that have a choice to make, from the top.
    pub(crate) fn open(&self) -> Vec<usize> {
        (0..self.allowed.len()).filter(|&row| self.allowed[row].count_ones() > 1).collect()
    }

    pub(crate) fn size(&self) -> usize {
        self.allowed.len()
    }
}

/// Counting as a job. A unit is a placement on the first few rows.
/// Checkpoints name units by number, so their order is part of the journal format.
pub(crate) struct Backtrack {
    rows: Rows,
    depth: usize,
    /// The placements, `depth` columns each, and the order in which they are taken.
    prefixes: Vec<u8>,
    order: Vec<u32>,
    mirrored: bool,
}

impl Backtrack {
    /// The second plan turns the board half round, or takes an empty board's other half.
    pub(crate) fn new(board: &Board, second_plan: bool) -> Self {
        let (n, mirrored) = (board.size(), board.is_empty() && board.size() > 1);
        let mut rows = Rows::new(board);
        if mirrored {
            rows.allowed[0] &= (1 << n.div_ceil(2)) - 1;
        }
        if second_plan {
            rows.allowed.iter_mut().for_each(|row| *row = row.reverse_bits() >> (64 - n));
            if !mirrored {
                rows.allowed.reverse();
            }
        }

        // Three rows of n = 18 make 1,700 units. A fourth keeps those of larger boards short.
        let open = rows.open();
        let choices = match open.len() {
            0..=11 => 1,
            20..=32 => 4,
            _ => 3,
        } - usize::from(second_plan && open.len() > 11);
        let depth = open.get(choices - 1).map_or(n, |row| row + 1);
        let (mut search, mut prefixes, mut units) = (Search::new(&rows, depth), Vec::new(), 0);
        while let Some(prefix) = search.next_placement(|| false) {
            prefixes.extend_from_slice(prefix);
            units += 1;
        }
        // Neighbours take like times. Shuffled, the units done so far predict the rest.
        let mut order: Vec<u32> = (0..units).collect();
        order.sort_by_key(|&unit| scramble(unit.into()));
        Backtrack { rows, depth, prefixes, order, mirrored }
    }
}

impl Job for Backtrack {
    fn units(&self) -> u64 {
        self.order.len() as u64
    }

    fn nominal_seconds(&self, _unit: u64) -> f64 {
        let share = if self.mirrored { 0.5 } else { 1.0 };
        super::search_nodes(self.rows.open().len()) * share * 2.5e-9 / self.units() as f64
    }

    fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
        let n = self.rows.size();
        let mut search = Search::new(&self.rows, n);
        Box::new(move |unit: u64, stop: &Stop| -> Result<u128, Halt> {
            let prefix =
                &self.prefixes[self.order[unit as usize] as usize * self.depth..][..self.depth];
            search.start(prefix);
            let count = search.count(|| stop.is_set());
            // A queen in the middle column has its mirror image there too.
            let has_image = self.mirrored && 2 * usize::from(prefix[0]) + 1 != n;
            stop.check().map(|()| if has_image { 2 * count } else { count })
        })
    }
}
