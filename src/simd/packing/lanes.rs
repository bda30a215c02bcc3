//! The trait of the backtracker's vector operations.

use crate::simd::bitwise::Bitwise;
use bytemuck::Pod;

/// An instruction set and a width of lanes.
pub(crate) trait Lanes: Bitwise {
    /// One lane: `u32` or `u64`.
    type Word: Pod + Into<u64>;
    /// A choice of some of the lanes.
    type Chosen: Copy;
    /// A number of bits to shift by, in the form that the instructions take.
    type Distance: Copy;

    const LANES: usize = size_of::<Self::Vector>() / size_of::<Self::Word>();

    /// `word` in every lane. Half words take the low half of `word`.
    fn splat(self, word: u64) -> Self::Vector;
    /// Wraps within each lane.
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Zero in the lanes where `a` or `b` is zero, and anything but zero in the others.
    fn zero_if_either(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// `bits` must be less than the width of a lane.
    fn distance(self, bits: u32) -> Self::Distance;
    fn shift_left(self, a: Self::Vector, by: Self::Distance) -> Self::Vector;
    fn shift_right(self, a: Self::Vector, by: Self::Distance) -> Self::Vector;

    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Chosen;
    fn count(self, chosen: Self::Chosen) -> usize;
    /// `a` in the chosen lanes, and zero in the others.
    fn only(self, chosen: Self::Chosen, a: Self::Vector) -> Self::Vector;
    /// Moves the lanes that are not chosen to the front, in order. The rest is unspecified.
    fn remove(self, chosen: Self::Chosen, a: Self::Vector) -> Self::Vector;
    /// Replaces the chosen lanes of `old` by the first lanes of `new`, in order.
    fn refill(self, chosen: Self::Chosen, old: Self::Vector, new: Self::Vector) -> Self::Vector;

    #[inline(always)]
    fn is_zero(self, a: Self::Vector) -> Self::Chosen {
        self.equal(a, self.splat(0))
    }

    /// `a & (a - 1)`: each lane less its lowest set bit.
    #[inline(always)]
    fn without_lowest_bit(self, a: Self::Vector) -> Self::Vector {
        self.and(a, self.add(a, self.splat(u64::MAX)))
    }

    /// The vector that starts at `words[at]`.
    #[inline(always)]
    fn load(self, words: &[Self::Word], at: usize) -> Self::Vector {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[at..at + Self::LANES]))
    }

    /// Overwrites a whole vector's words, from `words[at]` on.
    #[inline(always)]
    fn store(self, words: &mut [Self::Word], at: usize, a: Self::Vector) {
        bytemuck::cast_slice_mut(&mut words[at..at + Self::LANES])
            .copy_from_slice(bytemuck::bytes_of(&a));
    }
}

/// An instruction set with lanes of 32 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfWords<S>(pub S);

/// An instruction set with lanes of 64 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Words<S>(pub S);
