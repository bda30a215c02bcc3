//! Entries on their way into a tree: listing them, counting the takers of each resource, and
//! sorting.
//!
//! While a tree is built, each entry is a word and a 16-bit group, in two parallel lists. They are
//! sorted in place, so building needs no memory beyond these ten bytes an entry and the tree
//! itself.

use super::word_list::WordList;
use crate::simd::Simd;

/// Padding, which fills up a group's last stack. It takes every resource, so it can lie under any
/// cut, and is never counted.
pub(super) const NO_ENTRY: u64 = u64::MAX;

/// For each resource, how many of some sets take it.
pub(super) type Takers = [u32; 64];

/// The entries that a tree is built from.
pub(crate) struct Entries<S: Simd> {
    sets: WordList<S>,
    groups: Vec<u16>,
    group_count: usize,
}

impl<S: Simd> Entries<S> {
    pub(crate) fn new(simd: S) -> Self {
        Entries { sets: WordList::new(simd), groups: Vec::new(), group_count: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.sets.clear();
        self.groups.clear();
        self.group_count = 0;
    }

    /// Lets `append` add entries, which all get this group. None may take all 64 resources, since
    /// that would make it padding.
    pub(crate) fn add(&mut self, group: u16, append: impl FnOnce(&mut WordList<S>)) {
        append(&mut self.sets);
        self.groups.resize(self.sets.len(), group);
        self.group_count = self.group_count.max(usize::from(group) + 1);
    }

    /// Once there are many entries, takes room for about `most` in one step. Pages cost nothing
    /// until they are used, whereas each list that was outgrown would stay with the allocator.
    pub(crate) fn reserve_if_many(&mut self, most: usize) {
        const MANY: usize = 1 << 16;
        if self.groups.len() > MANY && self.groups.capacity() < most {
            let room = most + most / 8;
            self.sets.reserve(room);
            self.groups.reserve_exact(room - self.groups.len());
        }
    }

    pub(crate) fn as_slice(&self) -> &[u64] {
        self.sets.as_slice()
    }

    /// One more than the highest group.
    pub(super) fn groups(&self) -> usize {
        self.group_count
    }

    pub(crate) fn bytes(&self) -> usize {
        self.sets.bytes() / size_of::<u64>() * (size_of::<u64>() + size_of::<u16>())
    }

    /// All the entries, with each group padded to whole stacks.
    pub(super) fn pile(&mut self, height: usize) -> Pile<'_> {
        let mut sizes = vec![0usize; self.group_count];
        self.groups.iter().for_each(|&group| sizes[usize::from(group)] += 1);
        for (group, size) in (0..=u16::MAX).zip(sizes) {
            for _ in size..size.next_multiple_of(height) {
                self.add(group, |sets| sets.push_if(NO_ENTRY, true));
            }
        }
        Pile { sets: self.sets.as_mut_slice(), groups: &mut self.groups }
    }
}

/// Some entries, in no order, each with its group.
pub(super) struct Pile<'a> {
    pub sets: &'a mut [u64],
    pub groups: &'a mut [u16],
}

impl Pile<'_> {
    pub(super) fn len(&self) -> usize {
        self.sets.len()
    }

    /// The pile without its first few entries.
    pub(super) fn skip(&mut self, entries: usize) -> Pile<'_> {
        Pile { sets: &mut self.sets[entries..], groups: &mut self.groups[entries..] }
    }

    /// Moves to the front the entries that take `resource`, and returns them.
    ///
    /// Counting them first says where the front ends. Each entry on the wrong side is then swapped
    /// with one that is on the wrong side of the other:
    ///
    /// ```text
    /// front   | back            T takes the resource
    /// T . T . | . T . . T  ->  T T T T | . . . . .
    ///   `---|-----'     |
    ///       `-----------'
    /// ```
    #[inline(always)]
    pub(super) fn gather_takers(&mut self, resource: u8) -> Pile<'_> {
        /// How many entries are looked at in one go.
        const STEP: usize = 256;
        let (sets, groups) = (&mut *self.sets, &mut *self.groups);
        let takes = |set: &u64| ((set >> resource) & 1) as usize;
        let count = sets.iter().map(takes).sum();
        // Side 0 is the front, and side 1 the back. For each, the places of misplaced entries are
        // listed a step at a time, without a branch to mispredict.
        let mut unread = [0..count, count..sets.len()];
        let (mut misplaced, mut lens) = ([[0u32; STEP]; 2], [0, 0]);
        loop {
            for (side, unread) in unread.iter_mut().enumerate() {
                while lens[side] == 0 {
                    let (step, mut len) = (unread.start..unread.end.min(unread.start + STEP), 0);
                    // Both sides have equally many to give away, so one that runs out ends it.
                    if step.is_empty() {
                        return Pile { sets: &mut sets[..count], groups: &mut groups[..count] };
                    }
                    for (place, set) in step.clone().zip(&sets[step.clone()]) {
                        misplaced[side][len % STEP] = place as u32;
                        len += usize::from(takes(set) == side);
                    }
                    (unread.start, lens[side]) = (step.end, len);
                }
            }
            let swaps = lens[0].min(lens[1]);
            lens = lens.map(|len| len - swaps);
            for (&i, &j) in misplaced[0][lens[0]..][..swaps].iter().zip(&misplaced[1][lens[1]..]) {
                sets.swap(i as usize, j as usize);
                groups.swap(i as usize, j as usize);
            }
        }
    }
}

/// This many sets can be counted in byte-wide counters. It is a whole number of vectors.
pub(super) const CHUNK: usize = 224;

/// For each resource, how many of `sets` take it.
#[inline(always)]
pub(super) fn count_takers(sets: &[u64]) -> Takers {
    let mut takers = [0; 64];
    for sets in sets.chunks(CHUNK) {
        add_takers(&mut takers, sets);
    }
    takers
}

/// Counts at most [`CHUNK`] more sets. Each pass counts eight resources, one in each byte of a
/// word.
#[inline(always)]
pub(super) fn add_takers(takers: &mut Takers, sets: &[u64]) {
    for bit in 0..8 {
        let counters: u64 = sets.iter().map(|set| (set >> bit) & 0x0101_0101_0101_0101).sum();
        for (byte, count) in counters.to_le_bytes().into_iter().enumerate() {
            takers[8 * byte + bit] += u32::from(count);
        }
    }
}
