//! A number, or *mark*, for each recorded unit.
//!
//! A whole run marks nearly every unit, and a single shard marks a few among billions. So the units
//! are cut into pages. A page without marks takes no memory, one with a few keeps a list of them, and
//! one with many keeps an array, at four bytes a unit.

use crate::plan::{Pass, Unit};
use std::collections::HashMap;
use std::ops::Range;

/// The units on a page.
const PAGE: usize = 1024;
/// A page with more marks than this has a slot for every unit.
const MOST_SPARSE: usize = 32;

/// A mark of 0 means that the unit has none.
#[derive(Default)]
pub(crate) struct Marks {
    pages: HashMap<(Pass, u64), MarkPage>,
}

enum MarkPage {
    /// Pairs of a slot and its mark, in no order.
    Sparse(Vec<(usize, u32)>),
    Dense(Box<[u32; PAGE]>),
}

impl MarkPage {
    fn get(&self, slot: usize) -> u32 {
        match self {
            MarkPage::Sparse(marks) => {
                marks.iter().find(|mark| mark.0 == slot).map_or(0, |mark| mark.1)
            }
            MarkPage::Dense(marks) => marks[slot],
        }
    }

    fn get_mut(&mut self, slot: usize) -> &mut u32 {
        if matches!(self, MarkPage::Sparse(marks) if marks.len() == MOST_SPARSE) {
            *self = MarkPage::Dense(Box::new(std::array::from_fn(|slot| self.get(slot))));
        }
        match self {
            MarkPage::Sparse(marks) => {
                let at = marks.iter().position(|mark| mark.0 == slot).unwrap_or_else(|| {
                    marks.push((slot, 0));
                    marks.len() - 1
                });
                &mut marks[at].1
            }
            MarkPage::Dense(marks) => &mut marks[slot],
        }
    }

    /// In ascending order.
    fn marked_slots(&self) -> Vec<usize> {
        match self {
            MarkPage::Sparse(marks) => {
                let marked = marks.iter().filter(|&&(_, mark)| mark != 0);
                let mut slots: Vec<usize> = marked.map(|&(slot, _)| slot).collect();
                slots.sort_unstable();
                slots
            }
            MarkPage::Dense(marks) => (0..PAGE).filter(|&slot| marks[slot] != 0).collect(),
        }
    }
}

/// A unit's page, and its slot on that page.
fn locate(unit: Unit) -> ((Pass, u64), usize) {
    ((unit.pass, unit.index / PAGE as u64), (unit.index % PAGE as u64) as usize)
}

impl Marks {
    pub(crate) fn contains(&self, unit: Unit) -> bool {
        let (page, slot) = locate(unit);
        self.pages.get(&page).is_some_and(|page| page.get(slot) != 0)
    }

    pub(crate) fn get_mut(&mut self, unit: Unit) -> &mut u32 {
        let (page, slot) = locate(unit);
        self.pages.entry(page).or_insert(MarkPage::Sparse(Vec::new())).get_mut(slot)
    }

    /// The units that have a mark, in no order.
    pub(crate) fn units(&self) -> impl Iterator<Item = Unit> {
        self.pages.iter().flat_map(|(&(pass, number), page)| {
            let unit = move |slot: usize| Unit { pass, index: number * PAGE as u64 + slot as u64 };
            page.marked_slots().into_iter().map(unit)
        })
    }

    /// The stretches of consecutive units without a mark, among the first `units` of a pass, in
    /// order. It takes time for the pages that have marks, and none for the others.
    pub(crate) fn gaps(&self, pass: Pass, units: u64) -> impl Iterator<Item = Range<u64>> {
        let mut pages: Vec<_> = self.pages.iter().filter(|(key, _)| key.0 == pass).collect();
        pages.sort_unstable_by_key(|(key, _)| key.1);
        let marked = pages.into_iter().flat_map(|(&(_, number), page)| {
            page.marked_slots().into_iter().map(move |slot| number * PAGE as u64 + slot as u64)
        });
        let mut start = 0;
        let ends = marked.take_while(move |&index| index < units).chain([units]);
        ends.map(move |end| std::mem::replace(&mut start, end + 1)..end)
            .filter(|gap| !gap.is_empty())
    }
}

#[test]
fn marks_are_kept_on_sparse_and_dense_pages() {
    let (mut marks, unit) = (Marks::default(), |index| Unit { pass: Pass::Recount, index });
    let indices: Vec<u64> = (0..2000).step_by(7).chain([5000, 1 << 40]).collect();
    for &index in &indices {
        *marks.get_mut(unit(index)) = index as u32 + 1;
    }
    assert!(indices.iter().all(|&index| *marks.get_mut(unit(index)) == index as u32 + 1));
    assert!(!marks.contains(unit(1)) && !marks.contains(Unit { pass: Pass::Count, index: 0 }));
    let mut found: Vec<u64> = marks.units().map(|unit| unit.index).collect();
    found.sort_unstable();
    assert_eq!(found, indices);

    let missing: Vec<u64> = (0..6000).filter(|index| !indices.contains(index)).collect();
    assert_eq!(marks.gaps(Pass::Recount, 6000).flatten().collect::<Vec<_>>(), missing);
    assert_eq!(marks.gaps(Pass::Recount, 1 << 50).last(), Some((1 << 40) + 1..1 << 50));
}
