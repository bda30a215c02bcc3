//! Tallying a block when many pairs are disjoint.
//!
//! The queries of one group are summed in registers, in vertical counters: bit `i` of plane `k` is
//! bit `k` of lane `i`'s count. The counters of `Simd::BYTES` groups are then transposed, so that
//! each lane adds one vector of bytes to its row of the table.

use super::lookup::Reader;
use super::query::group_of;
use super::simd::{Simd, unroll};
use super::table::{Stripe, Table};

const MAX_PLANES: usize = 4;

pub(super) struct Planes<S: Simd> {
    simd: S,
    /// With `P` planes, vector `f * BYTES + g` holds the `P`-bit counts of group `g` for lanes
    /// `f`, `f + P`, `f + 2P` and so on.
    fields: Vec<S::Vector>,
}

impl<S: Simd> Planes<S> {
    pub(super) fn new(simd: S) -> Self {
        Planes { simd, fields: vec![simd.zero(); MAX_PLANES * S::BYTES] }
    }

    /// Tallies with `P` planes, 2 or 4. `queries` is sorted by group.
    #[inline(always)]
    pub(super) fn tally<const P: usize, const PAIRS: usize>(
        &mut self,
        lookup: Reader<S, PAIRS>,
        mut queries: &[u64],
        lane_groups: &[u16],
        table: &mut Table<S>,
    ) {
        let simd = self.simd;
        while let Some(first) = queries.first() {
            let stripe = usize::from(group_of(first)) / S::BYTES;
            let fields = &mut self.fields[..];
            queries = simd.run(
                #[inline(always)]
                || sum_stripe::<S, P, PAIRS>(simd, lookup, queries, fields, lane_groups, table),
            );
            simd.run(
                #[inline(always)]
                || {
                    table.add_to_stripe(
                        stripe,
                        #[inline(always)]
                        |rows| flush::<S, P>(simd, fields, lane_groups, rows),
                    )
                },
            );
        }
    }
}

/// Sums the queries in the first query's stripe of groups, and returns the others.
#[inline(always)]
fn sum_stripe<'a, S: Simd, const P: usize, const PAIRS: usize>(
    simd: S,
    lookup: Reader<S, PAIRS>,
    mut queries: &'a [u64],
    fields: &mut [S::Vector],
    lane_groups: &[u16],
    table: &mut Table<S>,
) -> &'a [u64] {
    let fields = &mut fields[..P * S::BYTES];
    let first_group = usize::from(group_of(&queries[0])) / S::BYTES * S::BYTES;
    for offset in 0..S::BYTES {
        let (group, start) = ((first_group + offset) as u8, queries);
        // One plane more than the fields hold: its few bits go to the table one by one.
        let (mut planes, mut wrapped) = ([simd.zero(); MAX_PLANES + 1], simd.zero());
        while let [first, second, rest @ ..] = queries
            && group_of(second) == group
        {
            let (first, second) = (lookup.lanes_spared(first), lookup.lanes_spared(second));
            let carry;
            [planes[0], carry] = simd.full_add(planes[0], first, second);
            wrapped = simd.or(wrapped, ripple(simd, &mut planes[1..=P], carry));
            queries = rest;
        }
        // One query may be left. Taking it or not by a mask saves an unpredictable branch.
        if let Some(next) = queries.first() {
            let belongs = group_of(next) == group;
            let mask = simd.splat(u64::from(belongs).wrapping_neg());
            let last = simd.and(lookup.lanes_spared(next), mask);
            wrapped = simd.or(wrapped, ripple(simd, &mut planes[..=P], last));
            queries = &queries[usize::from(belongs)..];
        }

        let packed = to_fields::<S, P>(simd, std::array::from_fn(|i| planes[i]));
        for (f, field) in packed.into_iter().enumerate() {
            fields[f * S::BYTES + offset] = field;
        }
        if !simd.is_zero(simd.or(planes[P], wrapped)) {
            let summed =
                if simd.is_zero(wrapped) { &[] } else { &start[..start.len() - queries.len()] };
            let top = planes[P];
            let table = &mut *table;
            simd.run(
                #[inline(always)]
                move || {
                    add_overflow::<S, P, PAIRS>(
                        simd,
                        lookup,
                        top,
                        group,
                        summed,
                        lane_groups,
                        table,
                    )
                },
            );
        }
    }
    queries
}

/// Adds one to the counters of the lanes in `carry`, and returns the lanes that wrapped.
#[inline(always)]
fn ripple<S: Simd>(simd: S, planes: &mut [S::Vector], mut carry: S::Vector) -> S::Vector {
    for plane in planes {
        (*plane, carry) = (simd.xor(*plane, carry), simd.and(*plane, carry));
    }
    carry
}

/// Adds to the table what the fields cannot hold: the `top` plane, and what the counters lost each
/// time they wrapped, which is found by summing `queries` again.
#[inline(always)]
fn add_overflow<S: Simd, const P: usize, const PAIRS: usize>(
    simd: S,
    lookup: Reader<S, PAIRS>,
    top: S::Vector,
    group: u8,
    queries: &[u64],
    lane_groups: &[u16],
    table: &mut Table<S>,
) {
    table.add_to_lanes(top, lane_groups, group, 1 << P);
    let mut planes = [simd.zero(); MAX_PLANES + 1];
    for query in queries {
        let wrapped = ripple(simd, &mut planes[..=P], lookup.lanes_spared(query));
        table.add_to_lanes(wrapped, lane_groups, group, 2 << P);
    }
}

/// Brings the `P` bits of each lane's count together.
#[inline(always)]
fn to_fields<S: Simd, const P: usize>(simd: S, mut planes: [S::Vector; P]) -> [S::Vector; P] {
    for (span, low_halves) in [(1, 0x5555_5555_5555_5555), (2, 0x3333_3333_3333_3333)] {
        for i in 0..P {
            if i & span == 0 && i + span < P {
                [planes[i], planes[i + span]] =
                    simd.swap_bits([planes[i], planes[i + span]], span as u32, low_halves);
            }
        }
    }
    planes
}

#[inline(always)]
fn flush<S: Simd, const P: usize>(
    simd: S,
    fields: &[S::Vector],
    lane_groups: &[u16],
    rows: &mut Stripe<S>,
) {
    let low_field = simd.splat(0x0101_0101_0101_0101 * ((1 << P) - 1));
    for piece in 0..S::BYTES / 16 {
        for f in 0..P {
            // `columns[i]` holds byte `i` of this piece: `8 / P` lanes, for every group.
            let columns = simd.transpose(&fields[f * S::BYTES..], piece);
            let lane_groups = &lane_groups[128 * piece + f..][..128 - (P - 1)];
            unroll!(eight in [0, 1, 2, 3, 4, 5, 6, 7] {
                if eight * P < 16 {
                    let mut counts = [simd.zero(); 8];
                    unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
                        let bit = (8 * eight + i) * P;
                        let shifted = simd.shift_right(columns[bit / 8 % 16], bit as u32 % 8);
                        counts[i] = simd.and(shifted, low_field);
                    });
                    rows.add(&lane_groups[8 * eight * P..], P, counts);
                }
            });
        }
    }
}
