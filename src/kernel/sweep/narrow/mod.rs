//! The tools for vectors of 256 bits, which cannot permute bytes at will: AVX2, NEON and portable.

mod finish;
mod list;
mod lookahead;
mod sift;
mod sums;

use super::pool::Dealer;
use super::queue::{Overfull, Queues};
use super::stems::Stem;
use super::tools::{Choices, Sums, Tools};
use crate::simd::Sieve;
use finish::Finisher;
use list::List;
use lookahead::Lookahead;
use sift::Sifter;

pub(super) struct Narrow<S: Sieve> {
    sieve: S,
    list: List,
    ahead: Lookahead,
    sifter: Sifter,
    dealer: Dealer,
    finisher: Finisher<S>,
}

impl<S: Sieve> Narrow<S> {
    pub(super) fn new(sieve: S) -> Self {
        let (list, ahead, sifter) = (List::new(), Lookahead::new(), Sifter::new());
        Narrow { sieve, list, ahead, sifter, dealer: Dealer::new(), finisher: Finisher::new() }
    }
}

impl<S: Sieve> Tools for Narrow<S> {
    fn set(&mut self, placements: &mut dyn Iterator<Item = u64>) -> Result<usize, Overfull> {
        self.list.set(placements)
    }

    fn gather(&mut self, choices: &Choices, queues: &mut Queues) -> Result<usize, Overfull> {
        let Narrow { sieve, list, ahead, .. } = self;
        sieve.run(
            #[inline(always)]
            || {
                ahead.note(
                    #[inline(always)]
                    |notes| list.gather(*sieve, choices, queues, notes),
                )
            },
        )
    }

    fn sift(
        &mut self,
        choices: &Choices,
        children: &[Stem],
        queues: &mut Queues,
    ) -> Result<(), Overfull> {
        self.sifter.sift(self.sieve, &mut self.list, (choices, children), queues, &mut self.ahead)
    }

    fn finish(&mut self, choices: &Choices, sums: &mut Sums) -> Result<(), Overfull> {
        let Narrow { sieve, list, ahead, dealer, finisher, .. } = self;
        let chunk = Finisher::<S>::CHUNK;
        match sums {
            Sums::Single(sums) => {
                let placements = sieve.run(
                    #[inline(always)]
                    || list.padded(chunk),
                );
                finisher.finish(*sieve, placements.as_chunks().0, choices, sums, ahead);
            }
            Sums::Pooled(sums) => {
                let dealt = sieve.run(
                    #[inline(always)]
                    || dealer.deal(list.words_from(0)[..list.len()].iter().copied(), chunk),
                )?;
                finisher.finish(*sieve, dealt.as_chunks().0, choices, sums, ahead);
            }
        }
        Ok(())
    }
}
