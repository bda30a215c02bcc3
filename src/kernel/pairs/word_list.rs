//! A list of words that is filled a vector at a time.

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

    /// The words, and at least a vector's worth of others after them.
    #[inline(always)]
    pub(crate) fn padded(&self) -> &[u64] {
        bytemuck::cast_slice(&self.storage)
    }

    /// All the storage, with room for `more` words.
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

    #[inline(always)]
    pub(crate) fn push_if(&mut self, word: u64, wanted: bool) {
        let len = self.len;
        self.room_for(1)[len] = word;
        self.len += usize::from(wanted);
    }

    pub(crate) fn as_mut_slice(&mut self) -> &mut [u64] {
        &mut bytemuck::cast_slice_mut(&mut self.storage)[..self.len]
    }

    /// For each pair of a left and a right item whose sets are disjoint, appends the union of
    /// their labels and `tag`. `right` has `right_len` items, and padding as [`Self::padded`] has.
    #[inline(always)]
    pub(crate) fn join(
        &mut self,
        [left_sets, left_labels]: [&[u64]; 2],
        [right_sets, right_labels]: [&[u64]; 2],
        right_len: usize,
        tag: u64,
    ) {
        let (simd, mut len) = (self.simd, self.len);
        let out = self.room_for(left_sets.len() * right_len);
        for start in (0..right_len).step_by(S::WORDS) {
            let present = first_words::<S>(right_len - start);
            let sets = simd.load(&right_sets[start..]);
            let labels = simd.or(simd.load(&right_labels[start..]), simd.splat(tag));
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
        // Loads wait for earlier stores whose addresses come late, so do several loads first.
        let (fours, others) = source.storage[..whole].as_chunks::<4>();
        for &four in fours {
            let mut keep = [0; 4];
            unroll!(i in [0, 1, 2, 3] { keep[i] = sparing(simd, four[i], probe); });
            let (out, mut kept) = (&mut out[len..len + 4 * S::WORDS], 0);
            unroll!(i in [0, 1, 2, 3] { kept = simd.append(out, kept, four[i], keep[i] & S::ALL_WORDS); });
            len += kept;
        }
        for &queries in others {
            len = simd.append(out, len, queries, sparing(simd, queries, probe));
        }
        let (last, present) = (source.storage[whole], first_words::<S>(source.len % S::WORDS));
        self.len = simd.append(out, len, last, sparing(simd, last, probe) & present);
    }
}

#[inline(always)]
fn first_words<S: Simd>(count: usize) -> u32 {
    (1 << count.min(S::WORDS)) - 1
}

/// One bit for each query that does not take the resource.
#[inline(always)]
fn sparing<S: Simd>(simd: S, queries: S::Vector, probe: Probe) -> u32 {
    // A field that takes it becomes zero, and only a zero gains its top bit by losing one.
    let difference = simd.xor(queries, simd.splat(probe.choices));
    let gained = simd.not_and(difference, simd.sub(difference, simd.splat(probe.low_bits)));
    simd.disjoint_words(gained, simd.splat(probe.high_bits))
}
