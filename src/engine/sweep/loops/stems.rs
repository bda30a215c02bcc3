//! The tree of stems, laid out level by level for a sweep.
//!
//! A *stem* is a set of rows, and each is its parent plus one row. Row sets that have a stem in
//! common share the work of filling its rows. A leaf lacks two rows of each of the row sets that it
//! serves, or in some trees three. Those get a slot each, in [groups](super::group) of four:
//!
//! ```text
//! {} -- {7} -- {7,5} --+-- {7,5,9}   slots: +{0,2} +{0,11} +{2,11} +{2,14} | +{0,14} ...
//!                      '-- {7,5,2}   slots: +{0,1} +{1,11} +{0,14}    -
//! ```
//!
//! The queues hold the lists of all the stems that are swept together. So the tree is cut into
//! *boughs*, which are swept one after another, and each makes the few lists near the root again.
//!
//! A batch of a hundred row sets has 10 to 25 leaves. Its tree is made once, for thousands of seeds.

use super::cover::Cover;
use super::group::{Group, Served, form_groups};
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(super) struct Stem {
    /// The row that it adds to its parent.
    pub row: usize,
    /// Where its children are in the next level.
    pub children: Range<usize>,
    /// For a leaf: every row that one of its slots adds.
    pub last_rows: u16,
    /// For a leaf: where its groups are in [`Stems::groups`].
    pub groups: Range<usize>,
}

#[derive(Default)]
pub(super) struct Stems {
    /// How many rows a leaf lacks: two or three. Their queens are counted, and never placed.
    pub counted: usize,
    pub boughs: Vec<Levels>,
    /// The groups of all leaves.
    pub groups: Vec<Group>,
    /// The index of each slot's row set. An unused slot has 0, and always counts 0.
    pub slots: Vec<usize>,
}

/// The stems of one bough. Level k has those of k rows.
pub(super) type Levels = Vec<Vec<Stem>>;

impl Stems {
    pub(super) fn new(cover: &Cover, row_sets: &[u16]) -> Self {
        let mut stems = Stems { counted: cover.counted(), ..Stems::default() };
        for bough in cover.boughs() {
            stems.add_bough(cover, &bough, row_sets);
        }
        stems.slots = stems.groups.iter().flat_map(|group| group.row_sets).collect();
        stems
    }

    pub(super) fn leaves(&self) -> impl Iterator<Item = &Stem> {
        self.boughs.iter().filter_map(|levels| levels.last()).flatten()
    }

    fn add_bough(&mut self, cover: &Cover, bough: &[u16], row_sets: &[u16]) {
        let mut levels = Levels::new();
        // Each stem of the level at hand: all its rows, and the one that its parent lacks.
        let mut level: Vec<(u16, usize)> = vec![(0, 0)];
        while !level.is_empty() {
            let (mut laid_out, mut next_level) = (Vec::new(), Vec::new());
            for (rows, row) in level {
                let first_child = next_level.len();
                let children = cover.children(rows).filter(|child| bough.contains(child));
                let with_added_row = |child: u16| (child, (child ^ rows).trailing_zeros() as usize);
                next_level.extend(children.map(with_added_row));

                let serve = |row_set| Served { row_set, last_rows: row_sets[row_set] ^ rows };
                let served: Vec<Served> = cover.served(rows).map(serve).collect();
                let first_group = self.groups.len();
                self.groups.extend(form_groups(&served));
                laid_out.push(Stem {
                    row,
                    children: first_child..next_level.len(),
                    last_rows: served.iter().fold(0, |all, served| all | served.last_rows),
                    groups: first_group..self.groups.len(),
                });
            }
            levels.push(laid_out);
            level = next_level;
        }
        self.boughs.push(levels);
    }
}
