//! What the sweeps of many seeds have in common: the rows that they fill, with their tree of stems,
//! and the columns, with their schedule. Both take milliseconds to make, and serve for minutes.

use super::cost::{Costs, Outlook};
use super::cover::Cover;
use super::group::SLOTS;
use super::lattice::SweptLattice;
use super::schedule::Schedule;
use super::stems::Stems;
use crate::bits::set_bits;
use fastrand::Rng;

/// The sets of rows that a sweep fills.
pub(crate) struct SweptRows {
    pub(super) lattice: SweptLattice,
    /// How many rows each set has.
    pub(super) queens: usize,
    pub(super) row_sets: Vec<u16>,
    pub(super) stems: Stems,
}

impl SweptRows {
    /// For adding a queen to each row of each of `row_sets`, which are of one size. It counts two
    /// queens or three, whichever has the cheaper tree.
    pub(crate) fn new(lattice: SweptLattice, row_sets: Vec<u16>, outlook: Outlook) -> Self {
        let queens = row_sets[0].count_ones() as usize;
        let models: Vec<Costs> = (2..=outlook.most_counted.min(queens))
            .map(|counted| Costs::new(lattice, outlook, queens, counted))
            .collect();
        // A few attempts show which is cheaper, and only that one gets the rest.
        let (random, few) = (&mut Rng::with_seed(0), outlook.attempts / 8);
        let covers =
            models.iter().map(|costs| Cover::new(&row_sets, costs, random).improved(few, random));
        let stems = if let Some(cover) = covers.min_by(|a, b| a.cost().total_cmp(&b.cost())) {
            Stems::new(&cover.improved(outlook.attempts - few, random), &row_sets)
        } else {
            // There is no tree, and each row set has a slot.
            let mut slots: Vec<usize> = (0..row_sets.len()).collect();
            slots.resize(slots.len().next_multiple_of(SLOTS), 0);
            Stems { slots, ..Stems::default() }
        };
        SweptRows { lattice, queens, row_sets, stems }
    }

    /// For each of the counts that a sweep gives for one target, the index of its row set. The
    /// counts of one row set add up.
    pub(crate) fn slots(&self) -> &[usize] {
        &self.stems.slots
    }

    /// Whether the last three queens are counted, and not only the last two.
    pub(crate) fn counts_three(&self) -> bool {
        self.stems.counted == 3
    }

    /// How many leaves the tree of stems has.
    pub(crate) fn leaves(&self) -> usize {
        self.stems.leaves().count()
    }
}

/// The rows and the columns that a sweep fills.
pub(crate) struct SweepRoute<'a> {
    pub(super) rows: &'a SweptRows,
    targets: usize,
    pub(super) steps: Steps,
}

pub(super) enum Steps {
    /// Two queens or more are to be added.
    Sweep(Schedule),
    /// Fewer, on tiny boards: every way to place them, with the index of the count that it adds to.
    Direct(Vec<(u64, usize)>),
}

impl<'a> SweepRoute<'a> {
    /// A queen that takes line `i` may stand in any column of `lines[i]`. `targets` are the wanted
    /// sets of lines.
    pub(crate) fn new(rows: &'a SweptRows, lines: &[u16], targets: &[u16]) -> Self {
        let steps = if rows.queens >= 2 {
            let (columns, groups) = (rows.lattice.columns, rows.stems.groups.len());
            Steps::Sweep(Schedule::new(
                lines,
                columns,
                targets,
                rows.queens,
                rows.stems.counted,
                groups,
            ))
        } else {
            Steps::Direct(direct_placements(rows, lines, targets))
        };
        SweepRoute { rows, targets: targets.len(), steps }
    }

    /// Whether seeds can be pooled. Only the finishers for two queens keep a pool's counts apart.
    pub(crate) fn can_pool(&self) -> bool {
        self.rows.stems.counted == 2 && self.rows.lattice.has_bits_for_seats()
    }

    /// How many counts a sweep gives.
    pub(crate) fn len(&self) -> usize {
        self.targets * self.rows.slots().len()
    }
}

/// The placements of one queen, or of none, for each target and row set.
fn direct_placements(rows: &SweptRows, lines: &[u16], targets: &[u16]) -> Vec<(u64, usize)> {
    let mut placements = Vec::new();
    for (target_index, &target) in targets.iter().enumerate() {
        for (slot, &row_set) in rows.row_sets.iter().enumerate() {
            let index = target_index * rows.slots().len() + slot;
            let Some((row, line)) = set_bits(row_set).zip(set_bits(target)).next() else {
                placements.push((0, index));
                continue;
            };
            let queens = set_bits(lines[line]).map(|column| rows.lattice.queen(row, column));
            placements.extend(queens.map(|queen| (queen, index)));
        }
    }
    placements
}
