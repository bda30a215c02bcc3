//! A model of what a stem costs, in operations for each placement of a seed.
//!
//! It only steers the choice of stems, so no count depends on it. A stem's cost goes with the
//! number of its placements. That grows with each row by the row's free squares, and an outer row
//! has more of those than an inner one, because it crosses short diagonals, which fill last.

use super::group::SLOTS;
use super::lattice::{SweptLattice, distance_from_middle};
use crate::bits::{binomial, set_bits};

/// Operations to test one placement against one square, from a profile at n = 28 and 30.
const TEST: f64 = 1.1;
/// Operations to move a survivor into its next list, from the same profile.
const MOVE: f64 = 7.0;
/// Operations to transpose one placement of a leaf, from the same profile.
const TRANSPOSE: f64 = 7.0;
/// Operations to count one placement for one group and one ending of two columns, from the same
/// profile.
const COUNT_TWO: f64 = 0.23;
/// As `COUNT_TWO` for three columns, by timing samples of n = 30 and 31 both ways on a Zen 5. It errs
/// low, so that three queens win a close race and spare the memory bus.
const COUNT_THREE: f64 = 0.39;
/// `COUNT_THREE` at n = 27 to 29, where lists are shorter, and counting three means giving up pools.
const COUNT_THREE_UP_TO_29: f64 = 0.58;
/// What a group that has a vector to itself costs beyond its share, in groups, from the same times.
const LONE_GROUP: f64 = 0.3;
/// How much faster than the diagonals fill up a middle row loses each of its own.
const CROWDING: f64 = 1.4;
/// How many more placements an edge row leaves, over the square of the share of taken
/// diagonals.
const EDGE_GAIN: f64 = 4.0;

/// However crowded the board, the model leaves a diagonal this chance to be free.
const LEAST_FREE: f64 = 0.1;

/// What the choice of stems needs to know of the sweeps that will use them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlook {
    /// How many queens a seed has.
    pub seeded: usize,
    /// The share of all sets of columns that are targets.
    pub target_share: f64,
    /// How often to try for a cheaper tree.
    pub attempts: usize,
    /// The most queens that may be counted and not placed: two or three.
    pub most_counted: usize,
}

pub(super) struct Costs {
    /// How many rows a leaf lacks.
    pub counted: usize,
    /// The cost of counting one placement of a leaf, for one group and all its endings.
    counting: f64,
    columns: usize,
    /// `sizes[k]` is how many placements a stem of k middle rows has.
    sizes: Vec<f64>,
    /// How many times more a set of rows leaves than as many middle rows. That is a product over
    /// the rows, so it is looked up for the low byte of the set and for the high byte.
    gains: [[f64; 256]; 2],
    inside_out: Vec<usize>,
}

impl Costs {
    /// For adding `queens` to a seed, of which the last two or three are `counted`.
    pub(super) fn new(
        lattice: SweptLattice,
        outlook: Outlook,
        queens: usize,
        counted: usize,
    ) -> Self {
        let Outlook { seeded, target_share, .. } = outlook;
        let taken_share = |queens: usize| queens as f64 / (lattice.rows + lattice.columns) as f64;
        let mut sizes = vec![1.0];
        for depth in 0..queens {
            let free = (1.0 - CROWDING * taken_share(seeded + depth)).max(LEAST_FREE);
            sizes.push(sizes[depth] * (lattice.columns - depth) as f64 * free * free);
        }
        let edge_gain = EDGE_GAIN * taken_share(seeded + queens).powi(2);
        let gain = |row: usize| 1.0 + edge_gain * distance_from_middle(row, lattice.rows).powi(2);
        let gains = [0, 8].map(|first_row| {
            let of_byte = |byte: usize| set_bits(byte as u8).map(|bit| gain(first_row + bit));
            std::array::from_fn(|byte| of_byte(byte).product())
        });
        let mut inside_out: Vec<usize> = (0..lattice.rows).collect();
        inside_out.sort_by(|&a, &b| gain(a).total_cmp(&gain(b)));

        let columns_left = lattice.columns + counted - queens;
        let endings = binomial(columns_left, counted) as f64 * target_share;
        let counting = endings
            * match counted {
                2 => COUNT_TWO,
                // That is so up to n = 29.
                _ if lattice.has_bits_for_seats() => COUNT_THREE_UP_TO_29,
                _ => COUNT_THREE,
            };
        Costs { counted, counting, columns: lattice.columns, sizes, gains, inside_out }
    }

    /// The rows, starting with those that leave the fewest placements.
    pub(super) fn inside_out(&self) -> &[usize] {
        &self.inside_out
    }

    /// How many placements a stem has, on all sets of columns together.
    pub(super) fn size(&self, stem: u16) -> f64 {
        let [low, high] = stem.to_le_bytes().map(usize::from);
        self.sizes[stem.count_ones() as usize] * self.gains[0][low] * self.gains[1][high]
    }

    /// The cost of making a child's lists from its parent's.
    pub(super) fn sifting(&self, parent: u16, child: u16) -> f64 {
        let columns_left = (self.columns - parent.count_ones() as usize) as f64;
        TEST * self.size(parent) * columns_left + MOVE * self.size(child)
    }

    /// The cost of finishing a leaf's lists for so many row sets.
    pub(super) fn finishing(&self, leaf: u16, row_sets: usize) -> f64 {
        let groups = row_sets.div_ceil(SLOTS);
        let transposing = if groups == 0 { 0.0 } else { TRANSPOSE };
        let for_lone_group = if self.counted == 3 && groups % 2 == 1 { LONE_GROUP } else { 0.0 };
        self.size(leaf) * (transposing + self.counting * (groups as f64 + for_lone_group))
    }
}
