//! Choosing a cheap tree of stems for some row sets. Any tree gives the same counts.
//!
//! Leaves are added greedily, by the row sets that they serve for what they add to the cost of the
//! whole tree. Then a few at a time are torn out and chosen again, and the change is kept if it
//! is no dearer.

use super::cost::Costs;
use super::lattice::bits;
use super::stems::SLOTS;

/// How far a leaf's cost is blurred, so that attempts differ.
const NOISE: f64 = 0.15;

#[derive(Clone, Copy)]
struct Node {
    rows: u16,
    parent: u16,
}

#[derive(Clone)]
pub(super) struct Cover<'a> {
    costs: &'a Costs,
    row_sets: &'a [u16],
    /// Every stem but the empty one. Parents come before their children.
    nodes: Vec<Node>,
    /// Each leaf's rows, and the indices of the row sets that it serves.
    leaves: Vec<(u16, Vec<usize>)>,
}

impl<'a> Cover<'a> {
    /// `row_sets` all have the same size, at least two.
    pub(super) fn new(row_sets: &'a [u16], costs: &'a Costs, attempts: usize) -> Self {
        let mut best = Cover { costs, row_sets, nodes: Vec::new(), leaves: Vec::new() };
        let mut random = fastrand::Rng::with_seed(0);
        best.serve((0..row_sets.len()).collect(), &mut random);
        let mut lowest = best.cost();
        for _ in 0..attempts {
            let mut trial = best.clone();
            let homeless = trial.tear_out(&mut random);
            trial.serve(homeless, &mut random);
            let cost = trial.cost();
            if cost <= lowest {
                (best, lowest) = (trial, cost);
            }
        }
        best
    }

    pub(super) fn children(&self, rows: u16) -> impl Iterator<Item = u16> {
        self.nodes.iter().filter(move |node| node.parent == rows).map(|node| node.rows)
    }

    pub(super) fn served(&self, rows: u16) -> impl Iterator<Item = usize> {
        self.leaves.iter().filter(move |leaf| leaf.0 == rows).flat_map(|leaf| leaf.1.clone())
    }

    pub(super) fn cost(&self) -> f64 {
        let sifting = self.nodes.iter().map(|node| self.costs.sifting(node.parent, node.rows));
        let finishing =
            self.leaves.iter().map(|(rows, sets)| self.costs.finishing(*rows, sets.len()));
        sifting.chain(finishing).sum()
    }

    /// Removes a few leaves, and the stems that only they needed. Returns their row sets.
    fn tear_out(&mut self, random: &mut fastrand::Rng) -> Vec<usize> {
        let mut homeless = Vec::new();
        // Leaves that differ in few rows can stand in for each other.
        let centre = self.leaves[random.usize(..self.leaves.len())].0;
        self.leaves.sort_by_cached_key(|leaf| (leaf.0 ^ centre).count_ones() + random.u32(..5));
        for (_, sets) in self.leaves.drain(..random.usize(1..=3).min(self.leaves.len())) {
            homeless.extend(sets);
        }
        let mut needed: Vec<u16> = self.leaves.iter().map(|leaf| leaf.0).collect();
        for node in self.nodes.iter().rev() {
            if needed.contains(&node.rows) {
                needed.push(node.parent);
            }
        }
        self.nodes.retain(|node| needed.contains(&node.rows));
        homeless
    }

    fn serve(&mut self, mut homeless: Vec<usize>, random: &mut fastrand::Rng) {
        homeless.retain(|&index| !self.move_in(index));
        while !homeless.is_empty() {
            let leaf = self.best_leaf(&homeless, random);
            self.grow(leaf);
            let served;
            (served, homeless) = homeless.iter().partition(|&&i| self.row_sets[i] & leaf == leaf);
            match self.leaves.iter_mut().find(|known| known.0 == leaf) {
                Some((_, sets)) => sets.extend::<Vec<usize>>(served),
                None => self.leaves.push((leaf, served)),
            }
        }
        self.close_groups();
    }

    /// Gives a row set to a leaf that it fits and that has an unused slot, if there is one.
    fn move_in(&mut self, index: usize) -> bool {
        let set = self.row_sets[index];
        let fits = |leaf: &&mut (u16, Vec<usize>)| {
            set & leaf.0 == leaf.0 && !leaf.1.len().is_multiple_of(SLOTS)
        };
        self.leaves.iter_mut().find(fits).map(|leaf| leaf.1.push(index)).is_some()
    }

    /// Empties groups that are partly used into the unused slots of other leaves.
    fn close_groups(&mut self) {
        self.leaves.sort_by_key(|leaf| leaf.1.len() % SLOTS);
        for leaf in 0..self.leaves.len() {
            let mut sets = std::mem::take(&mut self.leaves[leaf].1);
            // The last of a leaf's sets stay: `tear_out` alone removes leaves.
            let mut spare = if sets.len() > SLOTS { sets.len() % SLOTS } else { 0 };
            sets.retain(|&index| {
                let moved = spare > 0 && self.move_in(index);
                spare -= usize::from(moved);
                !moved
            });
            self.leaves[leaf].1 = sets;
        }
    }

    /// The leaf, new or old, that serves some of `homeless` for the least cost each.
    fn best_leaf(&self, homeless: &[usize], random: &mut fastrand::Rng) -> u16 {
        let mut candidates = Vec::new();
        for set in homeless.iter().map(|&index| self.row_sets[index]) {
            for lower in bits(set) {
                let upper = bits(set).take_while(|&upper| upper < lower);
                candidates.extend(upper.map(|upper| set ^ 1 << upper ^ 1 << lower));
            }
        }
        candidates.sort_unstable();
        let (mut best, mut lowest) = (0, f64::INFINITY);
        for run in candidates.chunk_by(|a, b| a == b) {
            let (leaf, scale) = (run[0], (1.0 + NOISE * random.f64()) / run.len() as f64);
            let old = self.leaves.iter().find(|old| old.0 == leaf).map_or(0, |old| old.1.len());
            let mut cost =
                self.costs.finishing(leaf, old + run.len()) - self.costs.finishing(leaf, old);
            if cost * scale < lowest {
                cost += self.cheapest_ancestor(leaf).1;
            }
            if cost * scale < lowest {
                (best, lowest) = (leaf, cost * scale);
            }
        }
        best
    }

    /// The stem from which `leaf` is cheapest to reach, and what that costs.
    fn cheapest_ancestor(&self, leaf: u16) -> (u16, f64) {
        let ancestors = self.nodes.iter().map(|node| node.rows).filter(|rows| rows & !leaf == 0);
        let nearest = ancestors.max_by_key(|rows| rows.count_ones()).unwrap_or(0);
        let steps = self.path(nearest, leaf);
        (nearest, steps.map(|node| self.costs.sifting(node.parent, node.rows)).sum())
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

    fn grow(&mut self, leaf: u16) {
        self.nodes.extend(self.path(self.cheapest_ancestor(leaf).0, leaf));
    }
}
