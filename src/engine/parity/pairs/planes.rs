//! Tallying a block when many pairs are disjoint.
//!
//! Adding each pair to the table would then take most of the time. Instead the queries of one group
//! are summed in registers, in a [vertical counter](super::counters) for each stack. That costs a
//! few operations for each query, however many entries it spares. The counters of a whole *band* of
//! groups are kept, and then [flushed](super::flush) to the table together.
//!
//! Only four bits of a counter are flushed. The rare *excess* goes to the table one stack at a
//! time.

use super::counters::{Counters, PLANES};
use super::flush::Flush;
use super::lookup::QueryReader;
use super::query::group_of;
use super::table::PairTable;
use crate::simd::{CACHE_LINE, Simd, Upcoming, unroll};

pub(super) struct Planes<S: Simd> {
    simd: S,
    /// The counters of one band. Plane `k` of a group is at `k * BAND + group % BAND`.
    planes: Vec<S::Vector>,
    flush: Flush<S>,
}

impl<S: Simd> Planes<S> {
    pub(super) fn new(simd: S) -> Self {
        Planes { simd, planes: vec![simd.zero(); PLANES * S::BAND], flush: Flush::new(simd) }
    }

    /// Adds the pairs of these queries with one block, and meanwhile prefetches the next block. The
    /// queries must be sorted by group.
    #[inline(always)]
    pub(super) fn tally<const PAIRS: usize, const HEIGHT: usize>(
        &mut self,
        lookup: QueryReader<S, PAIRS, HEIGHT>,
        mut queries: &[u64],
        entry_groups: &[u16],
        table: &mut PairTable<S>,
        mut next_block: Upcoming,
    ) {
        let simd = self.simd;
        while let Some(first) = queries.first() {
            let band = usize::from(group_of(first)) / S::BAND;
            let last = usize::from(group_of(&queries[queries.len() - 1]));
            // The stripes of this band, up to the one that has the last group of all.
            let stripes = ((last - band * S::BAND) / S::BYTES + 1).min(S::STRIPES);
            (queries, next_block) = simd.run(
                #[inline(always)]
                || {
                    let (planes, mut queries) = (&mut self.planes[..PLANES * S::BAND], queries);
                    let mut next_block = next_block;
                    for offset in 0..stripes * S::BYTES {
                        next_block.fetch((HEIGHT * S::BYTES).div_ceil(CACHE_LINE));
                        let group = (band * S::BAND + offset) as u8;
                        let counters = sum_group(
                            simd,
                            lookup,
                            &mut queries,
                            group,
                            #[inline(always)]
                            |stacks, amount| {
                                if !simd.is_zero(stacks) {
                                    add_excess(simd, stacks, amount, entry_groups, group, table)
                                }
                            },
                        );
                        unroll!(k in [0, 1, 2, 3] {
                            planes[k * S::BAND + offset % S::BAND] = counters.planes[k];
                        });
                    }
                    (queries, next_block)
                },
            );
            self.flush.add(&self.planes, band, stripes, entry_groups, table);
        }
        next_block.fetch_rest();
    }
}

/// Adds `amount` to the table for each of `stacks`. It is out of line and cold, so that the
/// counters stay in registers around the call.
#[cold]
#[inline(never)]
fn add_excess<S: Simd>(
    simd: S,
    stacks: S::Vector,
    amount: u8,
    entry_groups: &[u16],
    group: u8,
    table: &mut PairTable<S>,
) {
    simd.run(
        #[inline(always)]
        || table.add_for_stacks(stacks, entry_groups, group, amount),
    );
}

/// Takes the queries of `group` from the front, and sums them.
///
/// What the flushed planes cannot hold is passed to `excess`, as a set of stacks and the amount
/// that each is owed. That set is almost always empty.
#[inline(always)]
fn sum_group<S: Simd, const PAIRS: usize, const HEIGHT: usize>(
    simd: S,
    lookup: QueryReader<S, PAIRS, HEIGHT>,
    queries: &mut &[u64],
    group: u8,
    mut excess: impl FnMut(S::Vector, u8),
) -> Counters<S> {
    // The top plane puts off wrapping. Stacks of four are chosen only where that is rare anyway.
    let mut counters = Counters::new(simd, HEIGHT < 4);
    let modulus = counters.modulus();
    // A query gives a term for each level, so this many queries make four terms.
    let step = 4 / HEIGHT;
    while let Some(some) = take(queries, 2 * step, group) {
        let wrapped = counters.add_eight(
            #[inline(always)]
            |half| four_terms(simd, lookup, &some[half * step..]),
        );
        excess(wrapped, modulus);
    }
    if let Some(some) = take(queries, step, group) {
        excess(counters.add_four(four_terms(simd, lookup, some)), modulus);
    }
    // Up to `step - 1` queries of the group are left, but how many is unpredictable. So that many
    // are looked up anyway, and those of a later group are masked out.
    if step > 1 {
        let (mut terms, mut taken) = ([simd.zero(); 4], 0);
        unroll!(i in [0, 1, 2] {
            if i + 1 < step && let Some(query) = queries.get(i) {
                let belongs = group_of(query) == group;
                let mask = simd.splat(u64::from(belongs).wrapping_neg());
                for (level, entries) in lookup.entries_spared(query).into_iter().enumerate() {
                    terms[i * HEIGHT + level] = simd.and(entries, mask);
                }
                taken += usize::from(belongs);
            }
        });
        excess(counters.add_four(terms), modulus);
        *queries = &queries[taken..];
    }
    excess(counters.planes[PLANES], 1 << PLANES);
    counters
}

/// Takes `count` queries from the front, if they are all of `group`. They are sorted, so it is
/// enough to look at the last.
#[inline(always)]
fn take<'a>(queries: &mut &'a [u64], count: usize, group: u8) -> Option<&'a [u64]> {
    let (some, rest) = queries.split_at_checked(count)?;
    if group_of(&some[count - 1]) != group {
        return None;
    }
    *queries = rest;
    Some(some)
}

/// The entries that the first `4 / HEIGHT` queries spare, with a term for each level of each.
#[inline(always)]
fn four_terms<S: Simd, const PAIRS: usize, const HEIGHT: usize>(
    simd: S,
    lookup: QueryReader<S, PAIRS, HEIGHT>,
    queries: &[u64],
) -> [S::Vector; 4] {
    let mut terms = [simd.zero(); 4];
    unroll!(i in [0, 1, 2, 3] {
        terms[i] = lookup.entries_spared(&queries[i / HEIGHT])[i % HEIGHT];
    });
    terms
}
