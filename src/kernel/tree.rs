//! Lanes sorted into a tree of cuts, with bit-sliced blocks at its leaves.
//!
//! Every lane under a cut takes the cut's resource, so a query that takes it too can skip them
//! all. The more lanes a tree holds, the more cuts lie above each block.

use super::simd::{Simd, prefetch};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// For each resource, how many of some sets take it.
type Users = [u32; 64];
/// For each resource, the chance that a query takes it.
type Odds = [f32; 64];

/// The tree in the order in which it is walked. `depth` is the number of cuts above a step.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// The steps before `end` lie under this cut.
    Cut { depth: u8, resource: u8, end: u32 },
    /// `cuts` is the set of resources that were cut above the block.
    Block { depth: u8, index: u32, cuts: u64 },
}

/// `Simd::BITS` lanes, transposed.
#[derive(Clone, Copy)]
pub(super) struct Block<'a, S: Simd> {
    /// For each resource, the lanes that leave it free.
    pub free: &'a [S::Vector],
    /// The lanes that exist. Only the last block of a tree lacks any.
    pub present: S::Vector,
    pub groups: &'a [u16],
}

pub(crate) struct Tree<S: Simd> {
    simd: S,
    resources: usize,
    steps: Vec<Step>,
    /// For each block, its `free` vectors and then `present`.
    slices: Vec<S::Vector>,
    groups: Vec<u16>,
}

/// The position of a subtree.
#[derive(Clone, Copy)]
struct Path {
    cuts: u64,
    odds: Odds,
}

impl<S: Simd> Tree<S> {
    pub(crate) fn new(simd: S, resources: usize) -> Self {
        Tree { simd, resources, steps: Vec::new(), slices: Vec::new(), groups: Vec::new() }
    }

    /// Takes new lanes, each with its group. `sample` holds the resource sets of some typical
    /// queries; it guides the cuts and cannot change a result. All three are left in another order.
    /// Once `abandon` is set it returns early, and the tree means nothing.
    pub(crate) fn build(
        &mut self,
        lanes: &mut [u64],
        groups: &mut [u16],
        sample: &mut [u64],
        abandon: &AtomicBool,
    ) {
        self.steps.clear();
        self.slices.clear();
        self.groups.clear();
        let blocks = lanes.len().div_ceil(S::BITS);
        if self.groups.capacity() < blocks * S::BITS {
            // Growing in place would hold the old memory and the new at once.
            (self.slices, self.groups) = (Vec::new(), Vec::new());
        }
        self.slices.reserve_exact(blocks * (self.resources + 1));
        self.groups.reserve_exact(blocks * S::BITS);
        let users = self.users(lanes);
        self.grow(lanes, groups, users, sample, Path { cuts: 0, odds: [0.25; 64] }, abandon);
    }

    pub(crate) fn bytes(&self) -> usize {
        self.slices.capacity() * S::BYTES + self.groups.capacity() * size_of::<u16>()
    }

    pub(super) fn steps(&self) -> &[Step] {
        &self.steps
    }

    #[inline(always)]
    pub(super) fn block(&self, index: u32) -> Block<'_, S> {
        let slices = &self.slices[index as usize * (self.resources + 1)..];
        Block {
            free: &slices[..self.resources],
            present: slices[self.resources],
            groups: &self.groups[index as usize * S::BITS..][..S::BITS],
        }
    }

    /// Starts to fetch a block, if there is one. A large tree does not fit in the cache.
    #[inline(always)]
    pub(super) fn prefetch(&self, index: u32) {
        if (index as usize) < self.groups.len() / S::BITS {
            let block = self.block(index);
            prefetch(bytemuck::cast_slice(block.free));
            prefetch(bytemuck::cast_slice(block.groups));
        }
    }

    fn grow(
        &mut self,
        mut lanes: &mut [u64],
        mut groups: &mut [u16],
        mut users: Users,
        sample: &mut [u64],
        mut path: Path,
        abandon: &AtomicBool,
    ) {
        // Deep in the tree few sample queries are left, so lean on the odds from above.
        const PRIOR_WEIGHT: f32 = 16.0;
        for (odds, takers) in path.odds.iter_mut().zip(self.users(sample)) {
            *odds = (takers as f32 + PRIOR_WEIGHT * *odds) / (sample.len() as f32 + PRIOR_WEIGHT);
        }
        while !lanes.is_empty() && !abandon.load(Relaxed) {
            let cut = best_cut::<S>(&users, lanes.len(), &path);
            let count = match cut {
                Some((resource, count)) => {
                    partition(lanes, groups, resource);
                    count
                }
                None => lanes.len().min(S::BITS),
            };
            let (inner_lanes, inner_groups);
            (inner_lanes, lanes) = lanes.split_at_mut(count);
            (inner_groups, groups) = groups.split_at_mut(count);
            let inner_users = if lanes.is_empty() { users } else { self.users(inner_lanes) };
            users = std::array::from_fn(|resource| users[resource] - inner_users[resource]);

            let depth = path.cuts.count_ones() as u8;
            let Some((resource, _)) = cut else {
                self.push_block(inner_lanes, inner_groups, path.cuts);
                continue;
            };
            let at = self.steps.len();
            self.steps.push(Step::Cut { depth, resource, end: 0 });
            let survivors = keep_sparing(sample, resource);
            let inner_path = Path { cuts: path.cuts | 1 << resource, ..path };
            self.grow(inner_lanes, inner_groups, inner_users, survivors, inner_path, abandon);
            self.steps[at] = Step::Cut { depth, resource, end: self.steps.len() as u32 };
        }
    }

    fn push_block(&mut self, lanes: &[u64], groups: &[u16], cuts: u64) {
        let simd = self.simd;
        let index = (self.groups.len() / S::BITS) as u32;
        self.steps.push(Step::Block { depth: cuts.count_ones() as u8, index, cuts });
        self.groups.extend_from_slice(groups);
        self.groups.resize((index as usize + 1) * S::BITS, 0);

        // Word `w` of vector `i` is lane `64 * w + i`. An absent lane leaves nothing free.
        let (mut free, mut present) = ([simd.zero(); 64], [simd.zero()]);
        for (word, lanes) in lanes.chunks(64).enumerate() {
            bytemuck::cast_slice_mut(&mut present)[word] = u64::MAX >> (64 - lanes.len());
            for (i, lane) in lanes.iter().enumerate() {
                bytemuck::cast_slice_mut(&mut free)[i * S::WORDS + word] = !lane;
            }
        }
        simd.run(
            #[inline(always)]
            || transpose_bits(simd, &mut free),
        );
        self.slices.extend_from_slice(&free[..self.resources]);
        self.slices.extend(present);
    }

    fn users(&self, sets: &[u64]) -> Users {
        self.simd.run(
            #[inline(always)]
            || {
                let mut users = [0; 64];
                // Byte-wide counters, eight to a word, hold up to 255.
                for sets in sets.chunks(224) {
                    for bit in 0..8 {
                        let mut counters = 0u64;
                        for set in sets {
                            counters += set >> bit & 0x0101_0101_0101_0101;
                        }
                        for (byte, count) in counters.to_le_bytes().into_iter().enumerate() {
                            users[8 * byte + bit] += u32::from(count);
                        }
                    }
                }
                users
            },
        )
    }
}

/// The resource whose cut saves the most pairs, and how many lanes go under it.
/// That is a number of whole blocks, or else every lane.
fn best_cut<S: Simd>(users: &Users, lanes: usize, path: &Path) -> Option<(u8, usize)> {
    // Filtering is not free: it must remove at least this share of the queries.
    const LEAST_ODDS: f32 = 0.12;
    let (mut best, mut best_gain) = (None, 0.0);
    for resource in (0..64).filter(|resource| path.cuts >> resource & 1 == 0) {
        let users = users[resource] as usize;
        let count = if users == lanes { lanes } else { users - users % S::BITS };
        let gain = count as f32 * path.odds[resource];
        if gain > best_gain && path.odds[resource] >= LEAST_ODDS {
            (best, best_gain) = (Some((resource as u8, count)), gain);
        }
    }
    best
}

/// Moves the lanes that take `resource` to the front, without a branch to mispredict.
fn partition(lanes: &mut [u64], groups: &mut [u16], resource: u8) {
    let (groups, mut front) = (&mut groups[..lanes.len()], 0);
    for i in 0..lanes.len() {
        let takes = lanes[i] >> resource & 1;
        lanes.swap(i, front);
        groups.swap(i, front);
        front += takes as usize;
    }
}

/// Moves the sets that spare `resource` to the front, and returns them.
fn keep_sparing(sets: &mut [u64], resource: u8) -> &mut [u64] {
    let mut front = 0;
    for i in 0..sets.len() {
        let spares = !sets[i] >> resource & 1;
        sets.swap(i, front);
        front += spares as usize;
    }
    &mut sets[..front]
}

/// Transposes the 64 by 64 matrix of bits that lies in each word position.
#[inline(always)]
fn transpose_bits<S: Simd>(simd: S, rows: &mut [S::Vector; 64]) {
    for span in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << span) + 1);
        for i in (0..64).filter(|i| i & span == 0) {
            [rows[i], rows[i + span]] =
                simd.swap_bits([rows[i], rows[i + span]], span as u32, low_halves);
        }
    }
}
