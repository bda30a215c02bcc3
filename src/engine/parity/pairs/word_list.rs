//! A list of 64-bit words that is filled a vector at a time, and the two loops that do so.
//!
//! Both loops keep some words and drop others, in a way that no branch predictor could learn. So
//! they test a whole vector, move the words to keep to its front, and store all of it. The next
//! store overwrites what was not wanted:
//!
//! ```text
//! list  | x x x |            vector  | a b c d |   keep a and d
//! list  | x x x a d | ? ?
//! ```

use super::query::Probe;
use crate::simd::{Simd, unroll};

/// Keeps spare room after its words, so that whole vectors can be read and written there.
pub(crate) struct WordList<S: Simd> {
    simd: S,
    storage: Vec<S::Vector>,
    len: usize,
}

impl<S: Simd> WordList<S> {
    pub(crate) fn new(simd: S) -> Self {
        WordList { simd, storage: vec![simd.zero(); 2], len: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn bytes(&self) -> usize {
        self.storage.len() * S::BYTES
    }

    /// Takes room for this many words in all, without touching it.
    pub(super) fn reserve(&mut self, words: usize) {
        self.storage.reserve_exact((words / S::WORDS).saturating_sub(self.storage.len()));
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub(crate) fn as_slice(&self) -> &[u64] {
        &self.padded()[..self.len]
    }

    /// The words, followed by at least a vector's worth of words that mean nothing.
    #[inline(always)]
    pub(crate) fn padded(&self) -> &[u64] {
        bytemuck::cast_slice(&self.storage)
    }

    /// All the storage, grown if need be to hold `more` words beyond the present ones.
    #[inline(always)]
    fn room_for(&mut self, more: usize) -> &mut [u64] {
        let vectors = (self.len + more) / S::WORDS + 2;
        if vectors > self.storage.len() {
            self.grow(vectors);
        }
        bytemuck::cast_slice_mut(&mut self.storage)
    }

    #[cold]
    fn grow(&mut self, vectors: usize) {
        self.storage.resize(vectors + vectors / 16, self.simd.zero());
    }

    /// Appends the word if it is wanted, without a branch on that.
    #[inline(always)]
    pub(crate) fn push_if(&mut self, word: u64, wanted: bool) {
        let len = self.len;
        self.room_for(1)[len] = word;
        self.len += usize::from(wanted);
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [u64] {
        &mut bytemuck::cast_slice_mut(&mut self.storage)[..self.len]
    }

    /// Each side is a list of sets, with a parallel list of labels. For each left and right set
    /// that are disjoint, appends the OR of their labels and `extra_bits`.
    ///
    /// The right side has `right_len` sets, and must be followed by padding as in [`Self::padded`].
    #[inline(always)]
    pub(crate) fn join(
        &mut self,
        [left_sets, left_labels]: [&[u64]; 2],
        [right_sets, right_labels]: [&[u64]; 2],
        right_len: usize,
        extra_bits: u64,
    ) {
        let (simd, mut len) = (self.simd, self.len);
        let out = self.room_for(left_sets.len() * right_len);
        for start in (0..right_len).step_by(S::WORDS) {
            let present = first_words::<S>(right_len - start);
            let sets = simd.load(&right_sets[start..]);
            let labels = simd.or(simd.load(&right_labels[start..]), simd.splat(extra_bits));
            for (&set, &label) in left_sets.iter().zip(left_labels) {
                let keep = simd.disjoint_words(sets, simd.splat(set)) & present;
                len = simd.append(out, len, simd.or(labels, simd.splat(label)), keep);
            }
        }
        self.len = len;
    }

    /// Becomes the queries of `source` that do not take the resource that `probe` looks for.
    #[inline(always)]
    pub(super) fn filter(&mut self, source: &Self, probe: Probe) {
        let simd = self.simd;
        self.clear();
        let (out, mut len) = (self.room_for(source.len), 0);
        let whole = source.len / S::WORDS;
        // A load waits for earlier stores whose addresses are not known yet, as these are not. So
        // four vectors are loaded and tested before any is stored.
        let (fours, others) = source.storage[..whole].as_chunks::<4>();
        for &four in fours {
            let mut keep = [0; 4];
            unroll!(i in [0, 1, 2, 3] { keep[i] = passing(simd, four[i], probe); });
            let (out, mut kept) = (&mut out[len..len + 4 * S::WORDS], 0);
            unroll!(i in [0, 1, 2, 3] { kept = simd.append(out, kept, four[i], keep[i] & S::ALL_WORDS); });
            len += kept;
        }
        for &queries in others {
            len = simd.append(out, len, queries, passing(simd, queries, probe));
        }
        let (last, present) = (source.storage[whole], first_words::<S>(source.len % S::WORDS));
        self.len = simd.append(out, len, last, passing(simd, last, probe) & present);
    }
}

/// A bit for each of the first `count` words of a vector.
#[inline(always)]
fn first_words<S: Simd>(count: usize) -> u32 {
    (1 << count.min(S::WORDS)) - 1
}

/// One bit for each query that does not take the probe's resource.
///
/// XOR with the probe makes a field zero just if its choice takes the resource. Then 1 is
/// subtracted from each probed field. Only a zero gains its top bit by that:
///
/// ```text
/// query     0110 0011 1001
/// probe     0010 0011 0001
/// XOR       0100 0000 1000
/// less 1    0010 1111 0111     the zero also borrows from its neighbour, which does no harm
/// top bits  0    1    0        that were gained
/// ```
#[inline(always)]
fn passing<S: Simd>(simd: S, queries: S::Vector, probe: Probe) -> u32 {
    let difference = simd.xor(queries, simd.splat(probe.choices));
    let gained = simd.not_and(difference, simd.sub(difference, simd.splat(probe.low_bits)));
    simd.disjoint_words(gained, simd.splat(probe.high_bits))
}
