//! Lanes sorted into a tree of cuts, with bit-sliced blocks at its leaves.
//!
//! Every lane under a cut takes the cut's resource, so a query that takes it too can skip them
//! all. The more lanes a tree holds, the more cuts lie above each block.

use super::lanes::{Lanes, NO_LANE, Pile, Users, users};
use super::simd::{Simd, prefetch};
use super::stacks::Stacker;
use super::tally::{Height, Tally};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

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

/// `Simd::BITS` stacks, transposed.
#[derive(Clone, Copy)]
pub(super) struct Block<'a, S: Simd, const HEIGHT: usize> {
    /// For each resource, the lanes that leave it free.
    pub free: &'a [[S::Vector; HEIGHT]],
    /// The lanes that exist.
    pub present: &'a [S::Vector; HEIGHT],
    /// The group of each stack.
    pub groups: &'a [u16],
}

pub(crate) struct Tree<S: Simd> {
    simd: S,
    resources: usize,
    tally: Tally,
    steps: Vec<Step>,
    /// For each block, its `free` vectors and then `present`, each for every level.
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
        Tree {
            simd,
            resources,
            tally: Tally::Hits,
            steps: Vec::new(),
            slices: Vec::new(),
            groups: Vec::new(),
        }
    }

    /// Takes new lanes, arranged to suit `tally`. `sample` holds the resource sets of some typical
    /// queries; it guides the cuts and cannot change a result. Both are used up.
    /// Once `abandon` is set it returns early, and the tree means nothing.
    pub(crate) fn build(
        &mut self,
        lanes: &mut Lanes<S>,
        tally: Tally,
        sample: &mut [u64],
        abandon: &AtomicBool,
    ) {
        self.tally = tally;
        match tally {
            Tally::Hits | Tally::Planes(Height::One) => {
                self.build_stacked::<1>(lanes, sample, abandon)
            }
            Tally::Planes(Height::Two) => self.build_stacked::<2>(lanes, sample, abandon),
            Tally::Planes(Height::Four) => self.build_stacked::<4>(lanes, sample, abandon),
        }
    }

    fn build_stacked<const HEIGHT: usize>(
        &mut self,
        lanes: &mut Lanes<S>,
        sample: &mut [u64],
        abandon: &AtomicBool,
    ) {
        let mut stacker = Stacker::<HEIGHT>::new(lanes.groups(), S::BITS);
        let pile = lanes.pile(HEIGHT);
        self.steps.clear();
        self.slices.clear();
        self.groups.clear();
        let blocks = pile.len() / HEIGHT / fewest_stacks::<S>() + 1;
        let vectors = blocks * (self.resources + 1) * HEIGHT;
        if self.slices.capacity() < vectors {
            // Growing in place would hold the old memory and the new at once.
            self.slices = Vec::new();
        }
        self.slices.reserve_exact(vectors);
        self.groups.reserve_exact(blocks * S::BITS);
        self.grow(pile, &mut stacker, sample, Path { cuts: 0, odds: [0.25; 64] }, abandon);
    }

    pub(super) fn tally(&self) -> Tally {
        self.tally
    }

    pub(crate) fn bytes(&self) -> usize {
        self.slices.capacity() * S::BYTES + self.groups.capacity() * size_of::<u16>()
    }

    pub(super) fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// `HEIGHT` must be the tree's.
    #[inline(always)]
    pub(super) fn block<const HEIGHT: usize>(&self, index: u32) -> Block<'_, S, HEIGHT> {
        let slices = &self.slices.as_chunks().0[index as usize * (self.resources + 1)..];
        Block {
            free: &slices[..self.resources],
            present: &slices[self.resources],
            groups: &self.groups[index as usize * S::BITS..][..S::BITS],
        }
    }

    /// Starts to fetch a block, if there is one. A large tree does not fit in the cache.
    #[inline(always)]
    pub(super) fn prefetch<const HEIGHT: usize>(&self, index: u32) {
        if (index as usize) < self.groups.len() / S::BITS {
            let block = self.block::<HEIGHT>(index);
            prefetch(bytemuck::cast_slice(block.free));
            prefetch(bytemuck::cast_slice(block.groups));
        }
    }

    /// Makes a subtree, and returns how many lanes it holds. Those that would leave a block too
    /// empty stay at the end of the pile, for another cut to take. The root leaves none.
    fn grow<const HEIGHT: usize>(
        &mut self,
        mut pile: Pile,
        stacker: &mut Stacker<HEIGHT>,
        sample: &mut [u64],
        mut path: Path,
        abandon: &AtomicBool,
    ) -> usize {
        // Deep in the tree few sample queries are left, so lean on the odds from above.
        const PRIOR_WEIGHT: f32 = 16.0;
        let (simd, depth) = (self.simd, path.cuts.count_ones() as u8);
        let takers = simd.run(
            #[inline(always)]
            || users(sample),
        );
        for (odds, takers) in path.odds.iter_mut().zip(takers) {
            *odds = (takers as f32 + PRIOR_WEIGHT * *odds) / (sample.len() as f32 + PRIOR_WEIGHT);
        }
        let mut placed = 0;
        while !abandon.load(Relaxed) {
            let mut rest = pile.skip(placed);
            let cut = simd.run(
                #[inline(always)]
                || best_cut::<S>(&stacker.users(&rest), &path),
            );
            let Some(resource) = cut else {
                let fewest = if depth == 0 { 1 } else { fewest_stacks::<S>() };
                return placed
                    + stacker.make_blocks(&mut rest, fewest, |stacks, groups| {
                        self.push_block(stacks, groups, path.cuts)
                    });
            };
            let rest = &mut rest;
            let takers = simd.run(
                #[inline(always)]
                move || rest.takers(resource),
            );
            let at = self.steps.len();
            self.steps.push(Step::Cut { depth, resource, end: 0 });
            let inner_path = Path { cuts: path.cuts | 1 << resource, ..path };
            placed +=
                self.grow(takers, stacker, keep_sparing(sample, resource), inner_path, abandon);
            self.steps[at] = Step::Cut { depth, resource, end: self.steps.len() as u32 };
        }
        placed
    }

    fn push_block<const HEIGHT: usize>(
        &mut self,
        stacks: &[[u64; HEIGHT]],
        groups: &[u16],
        cuts: u64,
    ) {
        let simd = self.simd;
        let index = (self.groups.len() / S::BITS) as u32;
        self.steps.push(Step::Block { depth: cuts.count_ones() as u8, index, cuts });
        self.groups.extend_from_slice(groups);
        self.groups.resize((index as usize + 1) * S::BITS, 0);

        let start = self.slices.len();
        self.slices.resize(start + (self.resources + 1) * HEIGHT, simd.zero());
        let slices = self.slices[start..].as_chunks_mut::<HEIGHT>().0;
        simd.run(
            #[inline(always)]
            || {
                for level in 0..HEIGHT {
                    // Word `w` of vector `i` is stack `64 * w + i`.
                    let mut free = [simd.zero(); 64];
                    for (i, stack) in stacks.iter().enumerate() {
                        bytemuck::cast_slice_mut(&mut free)[i % 64 * S::WORDS + i / 64] =
                            stack[level] ^ NO_LANE;
                    }
                    transpose_bits(simd, &mut free);
                    let mut present = simd.zero();
                    for (slice, free) in slices.iter_mut().zip(&free[..self.resources]) {
                        slice[level] = *free;
                    }
                    // Every real lane leaves something free.
                    for free in free {
                        present = simd.or(present, free);
                    }
                    slices[self.resources][level] = present;
                }
            },
        );
    }
}

/// A block may stay this empty, if that keeps its stacks under a cut.
fn fewest_stacks<S: Simd>() -> usize {
    S::BITS - S::BITS / 8
}

/// The resource whose cut promises to save the most pairs.
#[inline(always)]
fn best_cut<S: Simd>(users: &Users, path: &Path) -> Option<u8> {
    // Filtering is not free: it must remove at least this share of the queries.
    const LEAST_ODDS: f32 = 0.12;
    let (mut best, mut best_gain) = (None, 0.0);
    for resource in (0..64).filter(|resource| path.cuts >> resource & 1 == 0) {
        let (users, odds) = (users[resource], path.odds[resource]);
        // Lanes that miss this cut can still join a weaker one, so strong cuts count for more.
        let gain = users as f32 * odds * odds;
        if gain > best_gain && odds >= LEAST_ODDS && users as usize >= fewest_stacks::<S>() {
            (best, best_gain) = (Some(resource as u8), gain);
        }
    }
    best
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
