//! The units of a count: placements on the first few rows.
//!
//! Checkpoints name units by number, so **this file is part of the journal format**. How a unit is
//! then searched is free to change.

use super::rows::Rows;
use super::search::Search;
use crate::board::Board;
use crate::work::scramble;

pub(super) struct Plan {
    /// The board as it is searched.
    pub rows: Rows,
    /// Whether that has the given board's rows, and its columns, in reverse.
    pub reversed: [bool; 2],
    /// Whether only half of the first row is searched.
    halved: bool,
    depth: usize,
    /// The placements, `depth` columns each, and the order in which they are taken.
    prefixes: Vec<u8>,
    order: Vec<u32>,
}

impl Plan {
    /// The second plan turns the board half round, or takes an empty board's other half.
    pub(super) fn new(board: &Board, second_plan: bool) -> Self {
        let (n, halved) = (board.size(), board.is_empty() && board.size() > 1);
        let mut rows = Rows::new(board);
        if halved {
            rows.allowed[0] &= (1 << n.div_ceil(2)) - 1;
        }
        let reversed = [second_plan && !halved, second_plan];
        if reversed[0] {
            rows.allowed.reverse();
        }
        if reversed[1] {
            rows.allowed.iter_mut().for_each(|row| *row = row.reverse_bits() >> (64 - n));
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
        Plan { rows, reversed, halved, depth, prefixes, order }
    }

    pub(super) fn units(&self) -> u64 {
        self.order.len() as u64
    }

    pub(super) fn prefix(&self, unit: u64) -> &[u8] {
        &self.prefixes[self.order[unit as usize] as usize * self.depth..][..self.depth]
    }

    /// Whether the unit's solutions stand for their mirror images too. A queen in the middle
    /// column has its image there already.
    pub(super) fn has_image(&self, unit: u64) -> bool {
        self.halved && 2 * usize::from(self.prefix(unit)[0]) + 1 != self.rows.size()
    }

    /// Where queens of the searched board stand on the given one.
    pub(super) fn squares(&self, columns: &[u8]) -> impl Iterator<Item = (usize, usize)> {
        let turn = |axis: usize, line| {
            if self.reversed[axis] { self.rows.size() - 1 - line } else { line }
        };
        columns.iter().enumerate().map(move |(row, &column)| (turn(0, row), turn(1, column.into())))
    }
}
