//! The leaves of a tree: blocks of entries, stored sideways.
//!
//! An entry is a word with a bit for each resource. A block turns that round: each resource has a
//! vector, with a lane of one bit for each [stack](super::stacks) of entries. One AND then tests a
//! resource against the whole block. The entries of a stack lie in the same lane of different
//! vectors, its *levels*. An entry costs about one bit for each resource, and its stack 16 more.
//!
//! ```text
//!               stack 0  1  2 ... 255        a block of stacks of two, with AVX2
//! groups              7  7  9 ...            16 bits each, so 16 vectors
//! present   level 0   1  1  1 ...
//!           level 1   1  0  1 ...            stack 1 has only one entry
//! free[0]   level 0   1  0  1 ...            stack 1's entry takes resource 0
//!           level 1   0  0  1 ...
//! free[1]   ...
//! ```

use crate::simd::{Simd, Upcoming};

/// Up to `Simd::BITS` stacks. Each set of entries has a vector for each level.
#[derive(Clone, Copy)]
pub(super) struct EntryBlock<'a, S: Simd, const HEIGHT: usize> {
    /// For each resource, the entries that leave it free.
    pub free: &'a [[S::Vector; HEIGHT]],
    /// The entries that exist.
    pub present: &'a [S::Vector; HEIGHT],
    /// The group of each stack.
    pub groups: &'a [u16],
}

/// Where a block starts in [`Blocks`], in vectors.
#[derive(Clone, Copy)]
pub(super) struct BlockAt(u32);

/// All the blocks of a tree, in the order in which they are visited.
pub(super) struct Blocks<S: Simd> {
    simd: S,
    resources: usize,
    /// For each block, its `groups`, `present` and `free`.
    vectors: Vec<S::Vector>,
}

/// The vectors that a block's groups fill: 16 bits for each bit of a vector.
const GROUP_VECTORS: usize = u16::BITS as usize;

impl<S: Simd> Blocks<S> {
    pub(super) fn new(simd: S, resources: usize) -> Self {
        Blocks { simd, resources, vectors: Vec::new() }
    }

    /// Forgets the blocks, and makes room for this many.
    pub(super) fn reset(&mut self, blocks: usize, height: usize) {
        self.vectors.clear();
        if self.vectors.capacity() < blocks * self.size(height) {
            // Growing in place would hold the old memory and the new at once.
            self.vectors = Vec::new();
            self.vectors.reserve_exact(blocks * self.size(height));
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.vectors.capacity() * S::BYTES
    }

    /// The vectors in one block.
    #[inline(always)]
    fn size(&self, height: usize) -> usize {
        GROUP_VECTORS + (1 + self.resources) * height
    }

    /// `HEIGHT` must be the one that the block was made with.
    #[inline(always)]
    pub(super) fn get<const HEIGHT: usize>(&self, at: BlockAt) -> EntryBlock<'_, S, HEIGHT> {
        let (groups, masks) =
            self.vectors[at.0 as usize..][..self.size(HEIGHT)].split_at(GROUP_VECTORS);
        let masks = masks.as_chunks().0;
        EntryBlock { groups: bytemuck::cast_slice(groups), present: &masks[0], free: &masks[1..] }
    }

    /// The memory of the block after this one, to be prefetched: a large tree does not fit in the
    /// cache.
    #[inline(always)]
    pub(super) fn after<const HEIGHT: usize>(&self, at: BlockAt) -> Upcoming<'_> {
        let later = &self.vectors[at.0 as usize + self.size(HEIGHT)..];
        Upcoming::new(bytemuck::cast_slice(&later[..later.len().min(self.size(HEIGHT))]))
    }

    /// Makes a block of at most `Simd::BITS` stacks.
    pub(super) fn push<const HEIGHT: usize>(
        &mut self,
        stacks: &[[u64; HEIGHT]],
        groups: &[u16],
    ) -> BlockAt {
        let (simd, start) = (self.simd, self.vectors.len());
        self.vectors.resize(start + self.size(HEIGHT), simd.zero());
        let (stored_groups, masks) = self.vectors[start..].split_at_mut(GROUP_VECTORS);
        bytemuck::cast_slice_mut(stored_groups)[..groups.len()].copy_from_slice(groups);
        let masks = masks.as_chunks_mut::<HEIGHT>().0;
        simd.run(
            #[inline(always)]
            || {
                for level in 0..HEIGHT {
                    // Put stack `64 * w + i` in word `w` of vector `i`. The transposition then
                    // takes it to lane `64 * w + i` of each resource's vector.
                    let mut free = [simd.zero(); 64];
                    let words: &mut [u64] = bytemuck::cast_slice_mut(&mut free);
                    for (i, stack) in stacks.iter().enumerate() {
                        words[i % 64 * S::WORDS + i / 64] = !stack[level];
                    }
                    transpose_bits(simd, &mut free);
                    for free in free {
                        // Padding takes every resource, so only a real entry leaves any free.
                        masks[0][level] = simd.or(masks[0][level], free);
                    }
                    for (mask, free) in masks[1..].iter_mut().zip(free) {
                        mask[level] = free;
                    }
                }
            },
        );
        BlockAt(start as u32)
    }
}

/// Transposes the 64 by 64 matrix of bits that lies in each word position.
///
/// The first round swaps the two quarters that are off the diagonal. The next does the same within
/// each quarter, and so on down to single bits. For 4 by 4:
///
/// ```text
/// a b c d        a b i j        a e i m
/// e f g h   ->   e f m n   ->   b f j n
/// i j k l        c d k l        c g k o
/// m n o p        g h o p        d h l p
/// ```
#[inline(always)]
fn transpose_bits<S: Simd>(simd: S, rows: &mut [S::Vector; 64]) {
    for span in [32, 16, 8, 4, 2, 1] {
        // The low `span` bits of every `2 * span`.
        let low_halves = u64::MAX / ((1 << span) + 1);
        for i in (0..64).filter(|i| i & span == 0) {
            [rows[i], rows[i + span]] =
                simd.swap_bits([rows[i], rows[i + span]], span as u32, low_halves);
        }
    }
}
