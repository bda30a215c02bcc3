//! Tallying a block when many pairs are disjoint.
//!
//! The queries of one group are summed in registers, in vertical counters: bit `i` of plane `k` is
//! bit `k` of stack `i`'s count. The planes are flushed to the table a band of groups at a time.

use super::flush::{Flush, PLANES};
use super::lookup::Reader;
use super::query::group_of;
use super::simd::{Simd, unroll};
use super::table::Table;

type Counters<S> = [<S as Simd>::Vector; PLANES];

pub(super) struct Planes<S: Simd> {
    simd: S,
    /// Plane `k` of a group is at `k * BAND + group % BAND`.
    planes: Vec<S::Vector>,
    flush: Flush<S>,
}

impl<S: Simd> Planes<S> {
    pub(super) fn new(simd: S) -> Self {
        Planes { simd, planes: vec![simd.zero(); PLANES * S::BAND], flush: Flush::new(simd) }
    }

    /// `queries` is sorted by group.
    #[inline(always)]
    pub(super) fn tally<const PAIRS: usize, const HEIGHT: usize>(
        &mut self,
        lookup: Reader<S, PAIRS, HEIGHT>,
        mut queries: &[u64],
        lane_groups: &[u16],
        table: &mut Table<S>,
    ) {
        let simd = self.simd;
        while let Some(first) = queries.first() {
            let band = usize::from(group_of(first)) / S::BAND;
            let last = usize::from(group_of(&queries[queries.len() - 1]));
            let stripes = ((last - band * S::BAND) / S::BYTES + 1).min(S::STRIPES);
            queries = simd.run(
                #[inline(always)]
                || {
                    let (planes, mut queries) = (&mut self.planes[..PLANES * S::BAND], queries);
                    for offset in 0..stripes * S::BYTES {
                        let group = (band * S::BAND + offset) as u8;
                        let counters = sum_group(
                            simd,
                            lookup,
                            &mut queries,
                            group,
                            #[inline(always)]
                            |wrapped| add_wrapped(simd, wrapped, lane_groups, group, table),
                        );
                        unroll!(k in [0, 1, 2, 3] {
                            planes[k * S::BAND + offset % S::BAND] = counters[k];
                        });
                    }
                    queries
                },
            );
            self.flush.add(&self.planes, band, stripes, lane_groups, table);
        }
    }
}

/// Out of line and cold, so that the counters stay in registers around the call.
#[cold]
#[inline(never)]
fn add_wrapped<S: Simd>(
    simd: S,
    stacks: S::Vector,
    lane_groups: &[u16],
    group: u8,
    table: &mut Table<S>,
) {
    simd.run(
        #[inline(always)]
        || table.add_to_lanes(stacks, lane_groups, group, 1 << PLANES),
    );
}

/// Takes the queries of `group` from the front, and sums them. Reports the counters that wrap.
#[inline(always)]
fn sum_group<S: Simd, const PAIRS: usize, const HEIGHT: usize>(
    simd: S,
    lookup: Reader<S, PAIRS, HEIGHT>,
    queries: &mut &[u64],
    group: u8,
    mut on_wrap: impl FnMut(S::Vector),
) -> Counters<S> {
    let mut counters = [simd.zero(); PLANES];
    // Carry-save adders are cheapest on four terms at a time.
    let step = 4 / HEIGHT;
    while let Some((some, rest)) = queries.split_at_checked(step)
        && group_of(&some[step - 1]) == group
    {
        let mut terms = [simd.zero(); 4];
        unroll!(i in [0, 1, 2, 3] {
            terms[i] = lookup.lanes_spared(&some[i / HEIGHT])[i % HEIGHT];
        });
        let wrapped = add_four(simd, &mut counters, terms);
        if !simd.is_zero(wrapped) {
            on_wrap(wrapped);
        }
        *queries = rest;
    }
    // Taking the last few queries or not by a mask saves an unpredictable branch.
    if step > 1 && !queries.is_empty() {
        let (mut terms, mut taken) = ([simd.zero(); 4], 0);
        unroll!(i in [0, 1, 2] {
            if i + 1 < step && let Some(query) = queries.get(i) {
                let belongs = group_of(query) == group;
                let mask = simd.splat(u64::from(belongs).wrapping_neg());
                for (layer, lanes) in lookup.lanes_spared(query).into_iter().enumerate() {
                    terms[i * HEIGHT + layer] = simd.and(lanes, mask);
                }
                taken += usize::from(belongs);
            }
        });
        let wrapped = add_four(simd, &mut counters, terms);
        if !simd.is_zero(wrapped) {
            on_wrap(wrapped);
        }
        *queries = &queries[taken..];
    }
    counters
}

/// Returns the counters that wrapped.
#[inline(always)]
fn add_four<S: Simd>(simd: S, counters: &mut Counters<S>, terms: [S::Vector; 4]) -> S::Vector {
    let [ones, twos, fours, eights] = *counters;
    let [ones, first_two] = simd.full_add(ones, terms[0], terms[1]);
    let [ones, second_two] = simd.full_add(ones, terms[2], terms[3]);
    let [twos, four] = simd.full_add(twos, first_two, second_two);
    let eight = simd.and(fours, four);
    *counters = [ones, twos, simd.xor(fours, four), simd.xor(eights, eight)];
    simd.and(eights, eight)
}
