//! Cutting a count into numbered units, as `docs/internals/sweep-units.md` defines them.
//!
//! Checkpoints name units by number, so **this file, `cells` and `split::class` are part of the
//! journal format**. They depend on nothing but n and the ranking. How a unit is then summed is
//! free to change.
//!
//! The list takes six bytes a unit, and n = 30 has 490,806 of them.

use crate::engine::split::class::{Class, Ranking};

/// The solutions with one set `u` of even light rows, and any set `v` of odd light rows that has a
/// given pattern on the [inner rows](inner_rows).
#[derive(Clone, Copy)]
pub(super) struct SweepUnit<'a> {
    pub class: &'a Class,
    pub ranking: Ranking,
    /// The rank of `u` in its class.
    pub u: usize,
    pub pattern: u16,
}

/// All the units of one pass, by number.
pub(super) struct SweepUnits {
    classes: Vec<Class>,
    ranking: Ranking,
    /// For each unit: the index of its class, the rank of its `u`, and its pattern.
    units: Vec<[u16; 3]>,
}

/// The odd rows on which all the sets `v` of a unit agree: a few in the middle of the board.
pub(super) fn inner_rows(n: usize) -> u16 {
    if n < 4 {
        return 0;
    }
    let outer_rows = if n < 30 { 10 } else { 9 };
    let count = (n / 2).saturating_sub(outer_rows).max(1);
    let first = ((n - 1) / 2 - count) / 2;
    ((1 << count) - 1) << first
}

impl SweepUnits {
    pub(super) fn new(n: usize, ranking: Ranking) -> Self {
        let classes = Class::all(n, ranking);
        let inner = inner_rows(n);
        let mut units = Vec::new();
        for (index, class) in (0..).zip(&classes) {
            // Each pattern, with the lowest rank of a `v` that has it.
            let mut patterns: Vec<(u16, usize)> =
                class.odd.iter().enumerate().map(|(rank, v)| (v.set & inner, rank)).collect();
            patterns.sort_unstable();
            patterns.dedup_by_key(|&mut (pattern, _)| pattern);
            // On an even board a `u` of high rank allows the most cells. Starting with those leaves
            // the short units for the end of a run, when threads would otherwise wait for each other.
            for u in (0..class.u.len()).rev() {
                let allowed_ranks = class.odd_ties(u).end;
                let allowed = patterns.iter().filter(|&&(_, lowest)| lowest < allowed_ranks);
                units.extend(allowed.map(|&(pattern, _)| [index, u as u16, pattern]));
            }
        }
        SweepUnits { classes, ranking, units }
    }

    pub(super) fn len(&self) -> u64 {
        self.units.len() as u64
    }

    pub(super) fn unit(&self, number: u64) -> SweepUnit<'_> {
        let [class, u, pattern] = self.units[number as usize];
        SweepUnit {
            class: &self.classes[usize::from(class)],
            ranking: self.ranking,
            u: u.into(),
            pattern,
        }
    }
}
