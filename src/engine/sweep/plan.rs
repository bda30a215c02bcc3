//! Cutting a count into numbered units, as `docs/sweep-units.md` defines them.
//!
//! Checkpoints name units by number, so **this file, `cells` and `split::class` are part of the
//! journal format**. They depend on nothing but n and the ranking. How a unit is then summed is
//! free to change.

use crate::engine::split::class::{Class, Ranking};

/// One `u`, and every `v` that has a given pattern on the inner odd rows.
#[derive(Clone, Copy)]
pub(super) struct Unit<'a> {
    pub class: &'a Class,
    pub ranking: Ranking,
    /// The rank of `u`.
    pub u: usize,
    pub pattern: u16,
}

pub(super) struct Plan {
    classes: Vec<Class>,
    ranking: Ranking,
    /// The class, the rank of `u` and the pattern.
    units: Vec<[u16; 3]>,
}

/// The odd rows on which the row sets of a unit agree.
pub(super) fn inner_rows(n: usize) -> u16 {
    if n < 4 {
        return 0;
    }
    let count = (n / 2).saturating_sub(if n < 30 { 10 } else { 9 }).max(1);
    ((1 << count) - 1) << (((n - 1) / 2 - count) / 2)
}

impl Plan {
    pub(super) fn new(n: usize, ranking: Ranking) -> Self {
        let (classes, inner, mut units) = (Class::all(n, ranking), inner_rows(n), Vec::new());
        for (index, class) in (0..).zip(&classes) {
            // Each pattern, with the lowest rank of a `v` that has it.
            let mut patterns: Vec<(u16, usize)> =
                class.odd.iter().enumerate().map(|(rank, v)| (v.set & inner, rank)).collect();
            patterns.sort_unstable();
            patterns.dedup_by_key(|&mut (pattern, _)| pattern);
            // On an even board a high key allows the most cells, so the short units come last.
            for u in (0..class.u.len()).rev() {
                let limit = class.odd_ties(u).end;
                let held = patterns.iter().filter(|&&(_, lowest)| lowest < limit);
                units.extend(held.map(|&(pattern, _)| [index, u as u16, pattern]));
            }
        }
        Plan { classes, ranking, units }
    }

    pub(super) fn units(&self) -> u64 {
        self.units.len() as u64
    }

    pub(super) fn unit(&self, number: u64) -> Unit<'_> {
        let [class, u, pattern] = self.units[number as usize];
        Unit {
            class: &self.classes[usize::from(class)],
            ranking: self.ranking,
            u: u.into(),
            pattern,
        }
    }
}
