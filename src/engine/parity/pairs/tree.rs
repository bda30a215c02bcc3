//! Entries sorted into a tree of cuts, with [blocks](super::blocks) at its leaves.
//!
//! Every entry under a *cut* takes the cut's resource, so a query that takes it too can skip them
//! all. The more entries a tree holds, the more cuts lie above each block, and the fewer queries
//! reach it.
//!
//! The tree is built greedily. It cuts at the resource that many entries and many queries take,
//! builds the subtree of those entries, and goes on with the others. Entries that are too few to
//! fill a block go back up, for another cut to take. Each choice of a cut costs a pass over the
//! entries that are left. The choices affect only the speed: every tree gives the same counts.
//!
//! The tree is stored as a list of steps, in the order in which they are walked:
//!
//! ```text
//! step  depth                          its entries take   the queries that reach it do not take
//!   0     0    cut 12, until step 4
//!   1     1      cut 30, until step 3
//!   2     2        block               12 and 30          12 or 30
//!   3     1      block                 12                 12
//!   4     0    block                   anything
//! ```

use super::blocks::{BlockAt, Blocks};
use super::entries::{Entries, Pile, Takers, count_takers};
use super::stacks::Stacker;
use super::tally::Tally;
use crate::simd::Simd;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// For each resource, the chance that a query takes it.
type Odds = [f32; 64];

/// The odds that are assumed before any sample query has been seen.
const FIRST_ODDS: f32 = 0.25;
/// Deep in the tree few sample queries are left, so the odds from above count as so many more.
const PRIOR_WEIGHT: f32 = 16.0;
/// Filtering is not free: a cut must remove at least this share of the queries.
const LEAST_ODDS: f32 = 0.12;

/// `depth` is the number of cuts above a step.
#[derive(Clone, Copy)]
pub(super) enum TreeStep {
    /// The steps before `end` lie under this cut.
    Cut { depth: u8, resource: u8, end: u32 },
    /// `cuts` is the set of resources that were cut above the block.
    EntryBlock { depth: u8, at: BlockAt, cuts: u64 },
}

pub(crate) struct Tree<S: Simd> {
    simd: S,
    tally: Tally,
    steps: Vec<TreeStep>,
    blocks: Blocks<S>,
}

impl<S: Simd> Tree<S> {
    pub(crate) fn new(simd: S, resources: usize) -> Self {
        Tree { simd, tally: Tally::Hits, steps: Vec::new(), blocks: Blocks::new(simd, resources) }
    }

    /// Rebuilds the tree from these entries, in stacks of the height that suits `tally`.
    ///
    /// `sample` holds the resource sets of some typical queries. It guides the cuts, and cannot
    /// change a result. Both lists are left in disorder. Once `abandon` is set it returns early,
    /// and the tree means nothing.
    pub(crate) fn build(
        &mut self,
        entries: &mut Entries<S>,
        tally: Tally,
        sample: &mut [u64],
        abandon: &AtomicBool,
    ) {
        self.tally = tally;
        match tally {
            Tally::Hits | Tally::Singles => self.build_stacked::<1>(entries, sample, abandon),
            Tally::Twos => self.build_stacked::<2>(entries, sample, abandon),
            Tally::Fours => self.build_stacked::<4>(entries, sample, abandon),
        }
    }

    fn build_stacked<const HEIGHT: usize>(
        &mut self,
        entries: &mut Entries<S>,
        sample: &mut [u64],
        abandon: &AtomicBool,
    ) {
        let stacker = Stacker::<HEIGHT>::new(entries.groups(), S::BITS);
        let pile = entries.pile(HEIGHT);
        self.steps.clear();
        let most_blocks = pile.len() / HEIGHT / fewest_stacks::<S>() + 1;
        self.blocks.reset(most_blocks, HEIGHT);
        let root = Path { cuts: 0, tried: 0, odds: [FIRST_ODDS; 64] };
        Builder { tree: self, stacker, abandon }.grow(pile, sample, root);
    }

    pub(super) fn tally(&self) -> Tally {
        self.tally
    }

    pub(crate) fn bytes(&self) -> usize {
        self.blocks.bytes() + self.steps.capacity() * size_of::<TreeStep>()
    }

    pub(super) fn steps(&self) -> &[TreeStep] {
        &self.steps
    }

    pub(super) fn blocks(&self) -> &Blocks<S> {
        &self.blocks
    }
}

struct Builder<'a, S: Simd, const HEIGHT: usize> {
    tree: &'a mut Tree<S>,
    stacker: Stacker<HEIGHT>,
    abandon: &'a AtomicBool,
}

/// What the way from the root says about a subtree.
#[derive(Clone, Copy)]
struct Path {
    /// The resources that were cut above it.
    cuts: u64,
    /// Those, and the earlier cuts beside them. Too few of their takers are left to try them again.
    tried: u64,
    /// Among the queries that have passed those cuts.
    odds: Odds,
}

impl<S: Simd, const HEIGHT: usize> Builder<'_, S, HEIGHT> {
    /// Makes a subtree of as many of the pile's entries as fill blocks, and returns how many that
    /// is. The others are left at the back of the pile, after that many places, for another cut to
    /// take. The root leaves none.
    fn grow(&mut self, mut pile: Pile, sample: &mut [u64], mut path: Path) -> usize {
        let simd = self.tree.simd;
        let takers = simd.run(
            #[inline(always)]
            || count_takers(sample),
        );
        for (odds, takers) in path.odds.iter_mut().zip(takers) {
            *odds = (takers as f32 + PRIOR_WEIGHT * *odds) / (sample.len() as f32 + PRIOR_WEIGHT);
        }
        let mut placed = 0;
        while !self.abandon.load(Relaxed) {
            let rest = &mut pile.skip(placed);
            let cut = simd.run(
                #[inline(always)]
                || best_cut::<S>(&self.stacker.count_stacks(rest), &path.odds, path.tried),
            );
            let Some(resource) = cut else {
                return placed + self.make_blocks(rest, &path);
            };
            path.tried |= 1 << resource;
            let takers = simd.run(
                #[inline(always)]
                move || rest.gather_takers(resource),
            );
            placed += self.grow_cut(resource, takers, sample, &path);
        }
        placed
    }

    /// As [`Self::grow`], under a new cut whose resource all of `takers` take.
    fn grow_cut(&mut self, resource: u8, takers: Pile, sample: &mut [u64], path: &Path) -> usize {
        let (at, depth) = (self.tree.steps.len(), path.cuts.count_ones() as u8);
        self.tree.steps.push(TreeStep::Cut { depth, resource, end: 0 });
        let below = Path { cuts: path.cuts | 1 << resource, ..*path };
        let placed = self.grow(takers, keep_those_without(sample, resource), below);
        self.tree.steps[at] = TreeStep::Cut { depth, resource, end: self.tree.steps.len() as u32 };
        placed
    }

    /// As [`Self::grow`], without any further cut.
    fn make_blocks(&mut self, pile: &mut Pile, path: &Path) -> usize {
        // At the root there is nowhere to hand entries back to.
        let fewest = if path.cuts == 0 { 1 } else { fewest_stacks::<S>() };
        let (depth, cuts) = (path.cuts.count_ones() as u8, path.cuts);
        self.stacker.make_blocks(pile, fewest, |stacks, groups| {
            let at = self.tree.blocks.push(stacks, groups);
            self.tree.steps.push(TreeStep::EntryBlock { depth, at, cuts });
        })
    }
}

/// The fewest stacks in a block under a cut. A block that is seven eighths full wastes less than
/// its entries would lose by going back up.
fn fewest_stacks<S: Simd>() -> usize {
    S::BITS - S::BITS / 8
}

/// The resource whose cut promises to save the most pairs, if any is worth it. `stacks` has, for
/// each resource, how many stacks could lie under its cut.
#[inline(always)]
fn best_cut<S: Simd>(stacks: &Takers, odds: &Odds, tried: u64) -> Option<u8> {
    let (mut best, mut best_gain) = (None, 0.0);
    for resource in (0..64).filter(|resource| (tried >> resource) & 1 == 0) {
        let (stacks, odds) = (stacks[resource], odds[resource]);
        // Entries that miss this cut can still join a weaker one, so strong cuts count for more.
        let gain = stacks as f32 * odds * odds;
        if gain > best_gain && odds >= LEAST_ODDS && stacks as usize >= fewest_stacks::<S>() {
            (best, best_gain) = (Some(resource as u8), gain);
        }
    }
    best
}

/// Moves the sets that do not take `resource` to the front, and returns them.
fn keep_those_without(sets: &mut [u64], resource: u8) -> &mut [u64] {
    let mut front = 0;
    for i in 0..sets.len() {
        let is_without = (!sets[i] >> resource) & 1;
        sets.swap(i, front);
        front += is_without as usize;
    }
    &mut sets[..front]
}
