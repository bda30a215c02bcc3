//! The tools for AVX-512 with its byte permutations. They work on *batches* of 64 placements.
//! Fetching later lists bit by bit gains nothing here, so they have no use for the lookahead.

mod finish;
mod sift;
mod sums;

use super::lattice::Lattice;
use super::list::List;
use super::lookahead::Lookahead;
use super::pool::Dealer;
use super::queue::{Overfull, Queues};
use super::tools::{Choices, NextSquares, Tools};
use crate::simd::{Icelake, prefetch_two_lines};
use finish::Finisher;
use sift::Sifter;
use sums::Sums;

pub(super) struct Wide {
    simd: Icelake,
    sifter: Sifter,
    dealer: Dealer,
    finisher: Finisher,
}

impl Wide {
    pub(super) fn new(simd: Icelake) -> Self {
        Wide { simd, sifter: Sifter::default(), dealer: Dealer::new(), finisher: Finisher::new() }
    }
}

impl<T: Sums> Tools<T> for Wide {
    fn gather(
        &mut self,
        list: &mut List,
        squares: (Lattice, usize, u16),
        queues: &mut Queues,
        _: &mut Lookahead,
    ) -> Result<(), Overfull> {
        let simd = self.simd.base();
        self.simd.compile(
            #[inline(always)]
            move || list.gather(simd, squares, queues, prefetch_two_lines),
        )
    }

    fn sift(
        &mut self,
        list: &mut List,
        squares: NextSquares,
        queues: &mut Queues,
        _: &mut Lookahead,
    ) -> Result<(), Overfull> {
        self.simd.compile(
            #[inline(always)]
            move || self.sifter.sift(self.simd, list.batches(), squares, queues),
        )
    }

    fn finish(
        &mut self,
        list: &mut List,
        choices: Choices,
        sums: &mut [T],
        _: &mut Lookahead,
    ) -> Result<(), Overfull> {
        self.simd.compile(
            #[inline(always)]
            move || {
                let batches = match T::POOLED {
                    true => self.dealer.deal(list, 64)?.as_chunks().0,
                    false => list.batches(),
                };
                self.finisher.finish(self.simd, batches, choices, sums);
                Ok(())
            },
        )
    }
}
