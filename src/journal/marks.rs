//! A number for each recorded unit, in four bytes a unit however many or few of them there are.

use crate::plan::{Pass, Unit};
use crate::work::scramble;
use std::collections::HashMap;

/// The units on a page.
const PAGE: usize = 1024;
/// A page with more marks than this has a slot for every unit.
const MOST_SPARSE: usize = 32;

/// A mark of 0 means that the unit has none.
#[derive(Default)]
pub(crate) struct Marks {
    pages: HashMap<(Pass, u64), Page>,
}

enum Page {
    Sparse(Vec<(usize, u32)>),
    Dense(Box<[u32; PAGE]>),
}

impl Page {
    fn get(&self, slot: usize) -> u32 {
        match self {
            Page::Sparse(marks) => {
                marks.iter().find(|mark| mark.0 == slot).map_or(0, |mark| mark.1)
            }
            Page::Dense(marks) => marks[slot],
        }
    }

    fn get_mut(&mut self, slot: usize) -> &mut u32 {
        if matches!(self, Page::Sparse(marks) if marks.len() == MOST_SPARSE) {
            *self = Page::Dense(Box::new(std::array::from_fn(|slot| self.get(slot))));
        }
        match self {
            Page::Sparse(marks) => {
                let at = marks.iter().position(|mark| mark.0 == slot).unwrap_or_else(|| {
                    marks.push((slot, 0));
                    marks.len() - 1
                });
                &mut marks[at].1
            }
            Page::Dense(marks) => &mut marks[slot],
        }
    }

    fn marked_slots(&self) -> Vec<usize> {
        match self {
            Page::Sparse(marks) => marks.iter().filter(|mark| mark.1 != 0).map(|m| m.0).collect(),
            Page::Dense(marks) => (0..PAGE).filter(|&slot| marks[slot] != 0).collect(),
        }
    }
}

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
        self.pages.entry(page).or_insert(Page::Sparse(Vec::new())).get_mut(slot)
    }

    /// The units that have a mark, in no order.
    pub(crate) fn units(&self) -> impl Iterator<Item = Unit> {
        self.pages.iter().flat_map(|(&(pass, number), page)| {
            let unit = move |slot: usize| Unit { pass, index: number * PAGE as u64 + slot as u64 };
            page.marked_slots().into_iter().map(unit)
        })
    }

    /// The sum of `cost` over those of a pass's `units` that have no mark. In a long pass, one
    /// unit stands for all that are missing from its page.
    pub(crate) fn cost_of_missing(&self, pass: Pass, units: u64, cost: impl Fn(u64) -> f64) -> f64 {
        let samples = if units <= 1 << 18 { PAGE } else { 1 };
        let pages = (0..units).step_by(PAGE).map(|first| {
            let len = (units - first).min(PAGE as u64) as usize;
            let page = self.pages.get(&(pass, first / PAGE as u64));
            let missing = len - page.map_or(0, |page| page.marked_slots().len());
            let (start, taken) = (scramble(first) as usize % len, samples.min(missing));
            let slots = (start..len).chain(0..start);
            let slots = slots.filter(|&slot| page.is_none_or(|page| page.get(slot) == 0));
            let sum: f64 = slots.take(taken).map(|slot| cost(first + slot as u64)).sum();
            sum * missing as f64 / taken.max(1) as f64
        });
        pages.sum()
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

    let missing: u64 = (0..6000).filter(|index| !indices.contains(index)).sum();
    assert_eq!(marks.cost_of_missing(Pass::Recount, 6000, |index| index as f64), missing as f64);
    assert_eq!(marks.cost_of_missing(Pass::Recount, 1 << 20, |_| 1.0), ((1 << 20) - 287) as f64);
}
