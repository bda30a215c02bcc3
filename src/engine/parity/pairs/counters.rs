//! Vertical counters: a small count in each one-bit lane of a vector.
//!
//! A count's bits lie in different vectors, called *planes*: lane `i` of plane `k` is bit `k` of
//! count `i`. Adding is then bitwise logic, as in a hardware adder, and serves a whole block at
//! once.
//!
//! ```text
//! count      5  0  3  12 ...
//! plane 0    1  0  1  0
//! plane 1    0  0  1  0
//! plane 2    1  0  0  1
//! plane 3    0  0  0  1
//! ```
//!
//! A *term* is a vector that adds 1 in each lane where it is set. Carrying each term through every
//! plane would be slow, so terms are added four or eight together. Each plane halves their number,
//! which comes to about five operations a term, or two with three-way logic:
//!
//! ```text
//! 8 terms -> plane 0 -> 4 twos -> plane 1 -> 2 fours -> plane 2 -> 1 eight -> plane 3 -> wrapped
//! ```

use crate::simd::Simd;

/// How many planes are flushed to the table.
pub(super) const PLANES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Counters<S: Simd> {
    simd: S,
    has_top: bool,
    /// One more than are flushed. The last is the *top* plane, which puts off wrapping. It stays 0
    /// unless `has_top`.
    pub planes: [S::Vector; PLANES + 1],
}

impl<S: Simd> Counters<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, has_top: bool) -> Self {
        Counters { simd, has_top, planes: [simd.zero(); PLANES + 1] }
    }

    /// What a counter loses when it wraps.
    #[inline(always)]
    pub(super) fn modulus(&self) -> u8 {
        1 << (PLANES + usize::from(self.has_top))
    }

    /// Adds four terms, and returns the lanes whose counters wrapped.
    #[inline(always)]
    pub(super) fn add_four(&mut self, [a, b, c, d]: [S::Vector; 4]) -> S::Vector {
        let twos = self.add_two_pairs(0, self.pair(a, b), self.pair(c, d));
        let fours = self.add_pair(1, twos);
        let eights = self.add_one(2, fours);
        self.add_eights(eights)
    }

    /// Adds eight terms, and returns the lanes whose counters wrapped. `four(0)` and `four(1)` give
    /// them four at a time, so that all stay in registers.
    #[inline(always)]
    pub(super) fn add_eight(&mut self, four: impl Fn(usize) -> [S::Vector; 4]) -> S::Vector {
        let [a, b, c, d] = four(0);
        let first_twos = self.add_two_pairs(0, self.pair(a, b), self.pair(c, d));
        let [a, b, c, d] = four(1);
        let second_twos = self.add_two_pairs(0, self.pair(a, b), self.pair(c, d));
        let fours = self.add_two_pairs(1, first_twos, second_twos);
        let eights = self.add_pair(2, fours);
        self.add_eights(eights)
    }

    /// Adds 8 in each lane that is set, and returns the lanes that wrapped.
    #[inline(always)]
    fn add_eights(&mut self, eights: S::Vector) -> S::Vector {
        let sixteens = self.add_one(3, eights);
        if self.has_top { self.add_one(PLANES, sixteens) } else { sixteens }
    }

    /// Two terms for the same plane. Without three-way logic they are kept as `a` and `a ^ b`, in
    /// which form two pairs are added in 8 operations, not 10 (Demenkov, Kojevnikov, Kulikov and
    /// Yaroslavtsev, 2010).
    #[inline(always)]
    fn pair(&self, a: S::Vector, b: S::Vector) -> [S::Vector; 2] {
        if S::HAS_THREE_WAY_LOGIC { [a, b] } else { [a, self.simd.xor(a, b)] }
    }

    /// Adds a term to a plane, and returns the carry.
    #[inline(always)]
    fn add_one(&mut self, plane: usize, term: S::Vector) -> S::Vector {
        let (simd, before) = (self.simd, self.planes[plane]);
        self.planes[plane] = simd.xor(before, term);
        simd.and(before, term)
    }

    /// Adds a [pair](Self::pair) to a plane, and returns the carry.
    #[inline(always)]
    fn add_pair(&mut self, plane: usize, [a, other]: [S::Vector; 2]) -> S::Vector {
        let (simd, before) = (self.simd, self.planes[plane]);
        if S::HAS_THREE_WAY_LOGIC {
            self.planes[plane] = simd.odd(before, a, other);
            return simd.majority(before, a, other);
        }
        // `other` is `a ^ b`. Where the terms differ, the carry is the old bit. Elsewhere it is
        // `a`.
        self.planes[plane] = simd.xor(before, other);
        simd.xor(self.planes[plane], simd.or(other, simd.xor(a, before)))
    }

    /// Adds two pairs to a plane, and returns their carries as a pair.
    #[inline(always)]
    fn add_two_pairs(
        &mut self,
        plane: usize,
        first: [S::Vector; 2],
        second: [S::Vector; 2],
    ) -> [S::Vector; 2] {
        if S::HAS_THREE_WAY_LOGIC {
            return [self.add_pair(plane, first), self.add_pair(plane, second)];
        }
        let (simd, before) = (self.simd, self.planes[plane]);
        let ([a, a_xor_b], [c, c_xor_d]) = (first, second);
        // The plane after the first pair.
        let between = simd.xor(before, a_xor_b);
        self.planes[plane] = simd.xor(between, c_xor_d);
        // Where each of the two carries differs from `between`.
        let first_differs = simd.or(a_xor_b, simd.xor(a, before));
        let second_differs = simd.not_and(c_xor_d, simd.xor(c, between));
        [simd.xor(first_differs, between), simd.xor(first_differs, second_differs)]
    }
}
