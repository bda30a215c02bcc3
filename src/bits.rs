//! Masks as sets: their members, and how many sets there are of one size.

/// The positions of the set bits of `mask`, lowest first: `0b1010` gives 1 and 3.
#[inline(always)]
pub(crate) fn set_bits<M: Into<u64>>(mask: M) -> impl Iterator<Item = usize> + Clone {
    let mut left: u64 = mask.into();
    std::iter::from_fn(move || {
        // The remainder changes nothing. It tells the compiler that a position is less than the
        // mask's width, which spares the bounds checks of inner loops.
        let lowest = (left != 0).then(|| left.trailing_zeros() as usize % (8 * size_of::<M>()));
        left &= left.wrapping_sub(1);
        lowest
    })
}

/// How many masks of `bits` bits have just `set` of them set.
pub(crate) fn binomial(bits: usize, set: usize) -> usize {
    (0..set).fold(1, |ways, i| ways * bits.saturating_sub(i) / (i + 1))
}
