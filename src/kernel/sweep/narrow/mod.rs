//! The tools for vectors of 256 bits, which cannot permute bytes at will: AVX2, NEON and portable.

mod finish;
mod sift;
mod sums;

use super::lattice::Lattice;
use super::list::List;
use super::lookahead::Lookahead;
use super::pool::Dealer;
use super::queue::{Overfull, Queues};
use super::tools::{Choices, NextSquares, Tools};
use crate::simd::Sieve;
use finish::Finisher;
use sift::Sifter;
use sums::Sums;

pub(super) struct Narrow<S: Sieve> {
    sieve: S,
    sifter: Sifter,
    dealer: Dealer,
    finisher: Finisher<S>,
}

impl<S: Sieve> Narrow<S> {
    pub(super) fn new(sieve: S) -> Self {
        Narrow { sieve, sifter: Sifter::new(), dealer: Dealer::new(), finisher: Finisher::new() }
    }
}

impl<S: Sieve, T: Sums> Tools<T> for Narrow<S> {
    fn gather(
        &mut self,
        list: &mut List,
        squares: (Lattice, usize, u16),
        queues: &mut Queues,
        ahead: &mut Lookahead,
    ) -> Result<(), Overfull> {
        self.sieve.run(
            #[inline(always)]
            || {
                ahead.note(
                    #[inline(always)]
                    |notes| list.gather(self.sieve, squares, queues, |words| notes.push(words)),
                )
            },
        )
    }

    fn sift(
        &mut self,
        list: &mut List,
        squares: NextSquares,
        queues: &mut Queues,
        ahead: &mut Lookahead,
    ) -> Result<(), Overfull> {
        self.sifter.sift(self.sieve, list, squares, queues, ahead)
    }

    fn finish(
        &mut self,
        list: &mut List,
        choices: Choices,
        sums: &mut [T],
        ahead: &mut Lookahead,
    ) -> Result<(), Overfull> {
        let chunk = Finisher::<S>::CHUNK;
        let placements = self.sieve.run(
            #[inline(always)]
            || match T::POOLED {
                true => self.dealer.deal(list, chunk),
                false => Ok(list.padded(chunk)),
            },
        )?;
        self.finisher.finish(self.sieve, placements.as_chunks().0, choices, sums, ahead);
        Ok(())
    }
}
