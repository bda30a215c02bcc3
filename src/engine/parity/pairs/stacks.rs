//! Putting entries in stacks.
//!
//! A *stack* is one, two or four entries of the same group; that number is its *height*. It takes
//! one lane of a block, so its entries share a counter and reach the table in one addition. The
//! price is fewer cuts, since a whole stack must take a cut's resource. To keep that price low,
//! entries stay loose while the cuts are chosen, and are stacked only when they reach their block.

use super::entries::{CHUNK, Pile, Takers, add_takers, count_takers};

/// Finds the stacks in a pile. Between calls, every counter is zero and no stack is open.
pub(super) struct Stacker<const HEIGHT: usize> {
    /// For each group, a two-bit [vertical counter](super::counters) for each resource: how many of
    /// the group's entries so far take it, modulo the height.
    counters: Vec<[u64; 2]>,
    /// For each group, the stack that it is filling, and how many entries that has.
    open: Vec<([u64; HEIGHT], u8)>,
    /// The stacks of the block that is being filled, and their groups.
    stacks: Vec<[u64; HEIGHT]>,
    groups: Vec<u16>,
}

impl<const HEIGHT: usize> Stacker<HEIGHT> {
    pub(super) fn new(groups: usize, block_size: usize) -> Self {
        Stacker {
            counters: vec![[0; 2]; groups],
            open: vec![([0; HEIGHT], 0); groups],
            stacks: vec![[0; HEIGHT]; block_size],
            groups: vec![0; block_size],
        }
    }

    /// For each resource, how many stacks could be made of entries that take it.
    #[inline(always)]
    pub(super) fn count_stacks(&mut self, pile: &Pile) -> Takers {
        if HEIGHT == 1 {
            return count_takers(pile.sets);
        }
        let (mut stacks, counters) = ([0; 64], &mut self.counters[..]);
        // For each entry, the resources whose counters it wraps. For those it completes a stack.
        let mut completed = [0; CHUNK];
        for (sets, groups) in pile.sets.chunks(CHUNK).zip(pile.groups.chunks(CHUNK)) {
            for ((&set, &group), carry) in sets.iter().zip(groups).zip(&mut completed) {
                *carry = set;
                for bit in &mut counters[usize::from(group)][..HEIGHT.ilog2() as usize] {
                    (*bit, *carry) = (*bit ^ *carry, *bit & *carry);
                }
            }
            add_takers(&mut stacks, &completed[..sets.len()]);
        }
        // Clear the counters in whichever way is shorter.
        if counters.len() < pile.len() {
            counters.fill([0; 2]);
        } else {
            pile.groups.iter().for_each(|&group| counters[usize::from(group)] = [0; 2]);
        }
        stacks
    }

    /// Passes the pile's stacks and their groups to `take`, a block at a time. The last block is
    /// passed only if it has at least `fewest` stacks.
    ///
    /// Returns how many entries were taken. Those that were not are left at the back of the pile,
    /// after that many places.
    pub(super) fn make_blocks(
        &mut self,
        pile: &mut Pile,
        fewest: usize,
        mut take: impl FnMut(&[[u64; HEIGHT]], &[u16]),
    ) -> usize {
        let (mut len, mut taken) = (0, 0);
        for (&set, &group) in pile.sets.iter().zip(&*pile.groups) {
            let (stack, height) = &mut self.open[usize::from(group)];
            stack[usize::from(*height) % HEIGHT] = set;
            *height = (*height + 1) % HEIGHT as u8;
            // Always written, and kept only if the stack is full: that needs no branch.
            (self.stacks[len], self.groups[len]) = (*stack, group);
            len += usize::from(*height == 0);
            if len == self.stacks.len() {
                take(&self.stacks, &self.groups);
                (taken, len) = (taken + len, 0);
            }
        }
        if len >= fewest {
            take(&self.stacks[..len], &self.groups[..len]);
            (taken, len) = (taken + len, 0);
        }
        let left_from = self.give_back(pile, len);
        assert_eq!(left_from, taken * HEIGHT, "every entry is either taken or given back");
        left_from
    }

    /// Refills the pile from the back, with the entries of the open stacks and of the first `whole`
    /// stacks of the unfinished block. Returns where they start.
    fn give_back(&mut self, pile: &mut Pile, whole: usize) -> usize {
        let mut start = pile.len();
        if HEIGHT > 1 {
            // Each place in the pile gives back one open entry of its group, if that has any left.
            // A group has at least as many places as open entries, so all are given back.
            for place in (0..pile.len()).rev() {
                let group = pile.groups[place];
                let (stack, height) = &mut self.open[usize::from(group)];
                let is_open = *height != 0;
                *height -= u8::from(is_open);
                pile.sets[start - 1] = stack[usize::from(*height) % HEIGHT];
                pile.groups[start - 1] = group;
                start -= usize::from(is_open);
            }
        }
        for (stack, &group) in self.stacks[..whole].iter().zip(&self.groups) {
            start -= HEIGHT;
            pile.sets[start..start + HEIGHT].copy_from_slice(stack);
            pile.groups[start..start + HEIGHT].fill(group);
        }
        start
    }
}
