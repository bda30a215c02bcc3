//! Choosing a cheap tree of stems for some row sets. Any tree gives the same counts.
//!
//! Every row set needs a leaf that lacks just the counted rows, so this is a covering problem.
//! Leaves are added greedily, by the row sets that they serve for what they add to the cost of the
//! whole tree. Then come the *attempts*: a few leaves are torn out and chosen again, and the change
//! is kept if it costs no more. An attempt takes some tens of microseconds.

use super::cost::Costs;
use super::group::SLOTS;
use crate::bits::set_bits;
use fastrand::Rng;

/// A new bough is started where the placements that it must make again are at most this share
/// of the last bough's. Times at n = 30 are level from 0.015 to 0.05, and traffic is least here.
const MOST_REPEATED: f64 = 0.05;

/// A leaf's cost is raised by up to this share at random, so that attempts differ.
const NOISE: f64 = 0.15;
/// The most leaves that one attempt tears out.
const MOST_TORN_OUT: usize = 3;
/// How far, in rows, the distance between two leaves is blurred when choosing those.
const BLUR: u32 = 5;

/// A stem and its parent, each as a set of rows.
#[derive(Clone, Copy)]
struct Node {
    rows: u16,
    parent: u16,
}

#[derive(Clone)]
struct Leaf {
    rows: u16,
    /// The indices of the row sets that it serves.
    served: Vec<usize>,
}

impl Leaf {
    /// How many slots its last group uses, if that group is not full.
    fn odd_slots(&self) -> usize {
        self.served.len() % SLOTS
    }
}

#[derive(Clone)]
pub(super) struct Cover<'a> {
    costs: &'a Costs,
    row_sets: &'a [u16],
    /// Every stem but the empty one, leaves included. Parents come before their children.
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
}

impl<'a> Cover<'a> {
    /// `row_sets` all have the same size, and at least the rows that are counted.
    pub(super) fn new(row_sets: &'a [u16], costs: &'a Costs, random: &mut Rng) -> Self {
        let mut cover = Cover { costs, row_sets, nodes: Vec::new(), leaves: Vec::new() };
        cover.serve((0..row_sets.len()).collect(), random);
        cover
    }

    /// The cheapest tree that so many attempts find, starting from this one.
    pub(super) fn improved(mut self, attempts: usize, random: &mut Rng) -> Self {
        let mut lowest = self.cost();
        for _ in 0..attempts {
            let mut trial = self.clone();
            let unserved = trial.tear_out(random);
            trial.serve(unserved, random);
            let cost = trial.cost();
            if cost <= lowest {
                (self, lowest) = (trial, cost);
            }
        }
        self
    }

    /// Cuts the tree into *boughs*, and returns the stems of each. A bough has some of the leaves,
    /// with all the stems that lead to them, so those near the root are in several.
    pub(super) fn boughs(&self) -> Vec<Vec<u16>> {
        // So a bough never ends between a stem and its first child: it holds all their ancestors.
        const { assert!(MOST_REPEATED < 1.0) };
        let size = |stems: &[u16]| stems.iter().map(|&stem| self.costs.size(stem)).sum::<f64>();
        let (mut boughs, mut bough) = (Vec::new(), Vec::new());
        let (mut ancestors, mut waiting) = (Vec::new(), vec![0u16]);
        while let Some(stem) = waiting.pop() {
            ancestors.truncate(stem.count_ones() as usize);
            if size(&ancestors) < MOST_REPEATED * size(&bough) {
                boughs.push(std::mem::replace(&mut bough, ancestors.clone()));
            }
            bough.push(stem);
            ancestors.push(stem);
            waiting.extend(self.children(stem));
        }
        boughs.push(bough);
        boughs
    }

    /// How many rows a leaf lacks.
    pub(super) fn counted(&self) -> usize {
        self.costs.counted
    }

    /// The children of the stem with these rows.
    pub(super) fn children(&self, rows: u16) -> impl Iterator<Item = u16> {
        self.nodes.iter().filter(move |node| node.parent == rows).map(|node| node.rows)
    }

    /// The indices of the row sets that the stem with these rows serves: none, unless it is a leaf.
    pub(super) fn served(&self, rows: u16) -> impl Iterator<Item = usize> {
        self.leaf(rows).into_iter().flat_map(|leaf| leaf.served.iter().copied())
    }

    fn leaf(&self, rows: u16) -> Option<&Leaf> {
        self.leaves.iter().find(|leaf| leaf.rows == rows)
    }

    pub(super) fn cost(&self) -> f64 {
        let sifting = self.nodes.iter().map(|node| self.costs.sifting(node.parent, node.rows));
        let finishing =
            self.leaves.iter().map(|leaf| self.costs.finishing(leaf.rows, leaf.served.len()));
        sifting.chain(finishing).sum()
    }

    /// Removes a few leaves, and the stems that only they needed. Returns their row sets.
    fn tear_out(&mut self, random: &mut Rng) -> Vec<usize> {
        // Leaves that differ in few rows can stand in for each other, so take some of those.
        let centre = self.leaves[random.usize(..self.leaves.len())].rows;
        let distance = |leaf: &Leaf| (leaf.rows ^ centre).count_ones();
        self.leaves.sort_by_cached_key(|leaf| distance(leaf) + random.u32(..BLUR));
        let torn_out = random.usize(1..=MOST_TORN_OUT).min(self.leaves.len());
        let unserved = self.leaves.drain(..torn_out).flat_map(|leaf| leaf.served).collect();

        let mut needed: Vec<u16> = self.leaves.iter().map(|leaf| leaf.rows).collect();
        for node in self.nodes.iter().rev() {
            if needed.contains(&node.rows) {
                needed.push(node.parent);
            }
        }
        self.nodes.retain(|node| needed.contains(&node.rows));
        unserved
    }

    /// Finds a leaf, new or old, for each of these row sets.
    fn serve(&mut self, mut unserved: Vec<usize>, random: &mut Rng) {
        unserved.retain(|&row_set| !self.take_unused_slot(row_set));
        while !unserved.is_empty() {
            let rows = self.best_leaf(&unserved, random);
            self.nodes.extend(self.path(self.nearest_ancestor(rows), rows));
            let served = unserved.extract_if(.., |&mut index| self.row_sets[index] & rows == rows);
            match self.leaves.iter_mut().find(|leaf| leaf.rows == rows) {
                Some(leaf) => leaf.served.extend(served),
                None => self.leaves.push(Leaf { rows, served: served.collect() }),
            }
        }
        self.close_groups();
    }

    /// Gives a row set to a leaf that it fits and that has an unused slot, if there is one. Such a
    /// slot is counted anyway, so this is free.
    fn take_unused_slot(&mut self, row_set: usize) -> bool {
        let rows = self.row_sets[row_set];
        let fits = |leaf: &&mut Leaf| rows & leaf.rows == leaf.rows && leaf.odd_slots() > 0;
        self.leaves.iter_mut().find(fits).map(|leaf| leaf.served.push(row_set)).is_some()
    }

    /// Empties groups that are partly used into the unused slots of other leaves.
    fn close_groups(&mut self) {
        self.leaves.sort_by_key(Leaf::odd_slots);
        for index in 0..self.leaves.len() {
            let mut served = std::mem::take(&mut self.leaves[index].served);
            // A leaf keeps its only group, because only `tear_out` can remove a leaf.
            let mut to_move = if served.len() > SLOTS { served.len() % SLOTS } else { 0 };
            served.retain(|&row_set| {
                let moved = to_move > 0 && self.take_unused_slot(row_set);
                to_move -= usize::from(moved);
                !moved
            });
            self.leaves[index].served = served;
        }
    }

    /// The leaf, new or old, that serves some of `unserved` for the least cost each.
    fn best_leaf(&self, unserved: &[usize], random: &mut Rng) -> u16 {
        // Each row set names every leaf that could serve it, so a leaf occurs once for each of its.
        let mut candidates = Vec::new();
        for set in unserved.iter().map(|&index| self.row_sets[index]) {
            push_subsets(&mut candidates, set, set, self.costs.counted);
        }
        candidates.sort_unstable();
        let (mut best, mut lowest) = (0, f64::INFINITY);
        for copies in candidates.chunk_by(|a, b| a == b) {
            let (rows, newly_served) = (copies[0], copies.len());
            let share = (1.0 + NOISE * random.f64()) / newly_served as f64;
            let served = self.leaf(rows).map_or(0, |leaf| leaf.served.len());
            let finishing = self.costs.finishing(rows, served + newly_served)
                - self.costs.finishing(rows, served);
            // The path is slow to find, and most candidates lose even without it.
            if finishing * share < lowest {
                let path = self.path(self.nearest_ancestor(rows), rows);
                let sifting: f64 =
                    path.map(|node| self.costs.sifting(node.parent, node.rows)).sum();
                if (finishing + sifting) * share < lowest {
                    (best, lowest) = (rows, (finishing + sifting) * share);
                }
            }
        }
        best
    }

    /// The largest stem so far from which a leaf with these rows can be reached.
    fn nearest_ancestor(&self, leaf: u16) -> u16 {
        let ancestors = self.nodes.iter().map(|node| node.rows).filter(|rows| rows & !leaf == 0);
        ancestors.max_by_key(|rows| rows.count_ones()).unwrap_or(0)
    }

    /// The stems from `ancestor` down to `leaf`. Inner rows come first: they leave few survivors.
    fn path(&self, mut ancestor: u16, leaf: u16) -> impl Iterator<Item = Node> + use<'a> {
        let missing = leaf ^ ancestor;
        let rows = self.costs.inside_out().iter().filter(move |&row| missing >> row & 1 == 1);
        rows.map(move |row| {
            let node = Node { rows: ancestor | 1 << row, parent: ancestor };
            ancestor = node.rows;
            node
        })
    }
}

/// Adds every set that is left of `rows` when `to_drop` of the `droppable` ones are taken out.
fn push_subsets(subsets: &mut Vec<u16>, rows: u16, droppable: u16, to_drop: usize) {
    if to_drop == 0 {
        return subsets.push(rows);
    }
    for row in set_bits(droppable) {
        push_subsets(subsets, rows ^ 1 << row, droppable & ((1 << row) - 1), to_drop - 1);
    }
}
