//! Fetching the next lists from memory while the present one is worked on.
//!
//! A list is gathered in one burst, too fast for memory to follow. So gathering only notes what
//! lies ahead in the queues, and the loops that come after it fetch that a little at a time.

use crate::simd::prefetch_two_lines;

const CAPACITY: usize = 256;

/// The addresses of pairs of cache lines.
pub(super) struct Lookahead {
    addresses: [usize; CAPACITY],
    noted: usize,
    fetched: usize,
}

pub(super) struct Notes<'a> {
    addresses: &'a mut [usize; CAPACITY],
    len: usize,
}

impl Notes<'_> {
    #[inline(always)]
    pub(super) fn push(&mut self, words: *const u64) {
        self.addresses[self.len % CAPACITY] = words.addr();
        self.len += 1;
    }
}

/// A part of the addresses.
pub(super) struct Errands<'a>(std::slice::Iter<'a, usize>);

impl Lookahead {
    pub(super) fn new() -> Self {
        Lookahead { addresses: [0; _], noted: 0, fetched: 0 }
    }

    /// Starts again, with the addresses that `walk` notes.
    #[inline(always)]
    pub(super) fn note<R>(&mut self, walk: impl FnOnce(&mut Notes) -> R) -> R {
        let mut notes = Notes { addresses: &mut self.addresses, len: 0 };
        let result = walk(&mut notes);
        (self.noted, self.fetched) = (notes.len.min(CAPACITY), 0);
        result
    }

    /// Up to `most` of those that are not fetched yet.
    #[inline(always)]
    pub(super) fn take(&mut self, most: usize) -> Errands<'_> {
        let first = self.fetched;
        self.fetched = self.noted.min(first + most);
        Errands(self.addresses[first..self.fetched].iter())
    }
}

impl Errands<'_> {
    #[inline(always)]
    pub(super) fn fetch_all(mut self) {
        while self.0.len() > 0 {
            self.fetch();
        }
    }

    #[inline(always)]
    pub(super) fn fetch(&mut self) {
        if let Some(&address) = self.0.next() {
            prefetch_two_lines(std::ptr::without_provenance(address));
        }
    }
}
