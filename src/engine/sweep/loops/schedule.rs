//! The order in which a sweep visits the sets of columns.
//!
//! Each column gets a bit, its *rank*, and the sets are visited as binary numbers. So each comes
//! after all its subsets, which have by then sent it all its placements:
//!
//! ```text
//! visit      000   001   010   011   100   101   110
//! sends to   001   011   011   111   101   111   111
//!            010   101   110         110
//!            100
//! ```
//!
//! What is sent through the column of rank `i` waits in its queue for `2^i` visits. Outer columns
//! get the low ranks: they leave the most survivors, and those then stay in the cache. Only the sets
//! that some target contains are visited. A schedule is made once for each block of seeds.
//!
//! On an even board the last odd column may lie at either edge. So the sets are really sets of
//! *lines*, where a line is one column or those two.

use super::lattice::{MAX_LINES, distance_from_middle};
use crate::bits::set_bits;
use std::ops::Range;

/// The last columns, with which a visited set becomes a target.
#[derive(Clone, Copy, Debug)]
pub(super) struct LastColumns {
    /// Their places among the visit's `next` columns. If there are only two, `middle` is `left`.
    pub left: u8,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only for the wide tools"))]
    pub middle: u8,
    pub right: u8,
    /// How many columns lie from the middle one to the right one, plus 16 times as many as from the
    /// left one to the middle one.
    pub gaps: u8,
    /// Where the target's sums start.
    pub sums: u32,
}

/// A set of columns that some target contains.
#[derive(Clone, Debug)]
pub(super) struct VisitedSet {
    /// How many queens its placements have gained.
    pub depth: usize,
    /// The columns through which placements reach it.
    pub taken: u16,
    /// The columns through which they go on towards a target.
    pub next: u16,
    /// Where its endings are in [`Schedule::endings`]. They are sorted by right column.
    pub endings: Range<usize>,
}

pub(super) struct Schedule {
    pub visits: Vec<VisitedSet>,
    pub endings: Vec<LastColumns>,
    /// The rank of each column's line.
    pub ranks: [usize; MAX_LINES],
}

impl Schedule {
    /// A queen that takes line `i` may stand in any column of `lines[i]`. `targets` are the wanted
    /// sets of lines, each with `queens` members, of which the last `counted` make an ending. Each
    /// target has sums for so many `groups`.
    pub(super) fn new(
        lines: &[u16],
        columns: usize,
        targets: &[u16],
        queens: usize,
        counted: usize,
        groups: usize,
    ) -> Self {
        let distance = |line: usize| -> f64 {
            set_bits(lines[line]).map(|column| distance_from_middle(column, columns)).sum()
        };
        let mut by_rank: Vec<usize> = (0..lines.len()).collect();
        by_rank.sort_by(|&a, &b| distance(b).total_cmp(&distance(a)));
        let columns_of_rank = |rank: usize| lines[by_rank[rank]];
        let mut ranks = [0; MAX_LINES];
        for rank in 0..lines.len() {
            set_bits(columns_of_rank(rank)).for_each(|column| ranks[column] = rank);
        }

        // From here on, a set has a bit for each rank. This is where each target's sums start.
        let mut sums_of = vec![None; 1 << lines.len()];
        for (sums, &target) in (0..).step_by(groups).zip(targets) {
            let bits = by_rank.iter().enumerate().map(|(rank, line)| (target >> line & 1) << rank);
            sums_of[usize::from(bits.sum::<u16>())] = Some(sums);
        }
        // For each set, the columns that lead towards a target.
        let mut onward = vec![0u16; sums_of.len()];
        for set in (0..onward.len()).rev() {
            if sums_of[set].is_some() || onward[set] != 0 {
                for rank in set_bits(set as u16) {
                    onward[set ^ 1 << rank] |= columns_of_rank(rank);
                }
            }
        }

        let mut schedule = Schedule { visits: Vec::new(), endings: Vec::new(), ranks };
        for (set, &next) in onward.iter().enumerate() {
            let depth = set.count_ones() as usize;
            if next == 0 || depth + counted > queens {
                continue;
            }
            let first_ending = schedule.endings.len();
            if depth + counted == queens {
                let sums_with = |[a, b, c]: [usize; 3]| {
                    sums_of[set | 1 << ranks[a] | 1 << ranks[b] | 1 << ranks[c]]
                };
                schedule.add_endings(next, counted, sums_with);
            }
            let taken = set_bits(set as u16).map(columns_of_rank).sum();
            let endings = first_ending..schedule.endings.len();
            schedule.visits.push(VisitedSet { depth, taken, next, endings });
        }
        schedule.endings.shrink_to_fit();
        schedule
    }

    /// Adds each `counted` of the columns `next` for which `sums_with` knows a target.
    fn add_endings(
        &mut self,
        next: u16,
        counted: usize,
        sums_with: impl Fn([usize; 3]) -> Option<u32>,
    ) {
        let columns: Vec<usize> = set_bits(next).collect();
        for right in 0..columns.len() {
            for middle in 0..right {
                let lefts = if counted == 3 { 0..middle } else { middle..middle + 1 };
                for left in lefts {
                    let [a, b, c] = [left, middle, right].map(|place| columns[place]);
                    if let Some(sums) = sums_with([a, b, c]) {
                        let [left, middle, right] = [left, middle, right].map(|place| place as u8);
                        let gaps = (c - b + MAX_LINES * (b - a)) as u8;
                        self.endings.push(LastColumns { left, middle, right, gaps, sums });
                    }
                }
            }
        }
    }
}
