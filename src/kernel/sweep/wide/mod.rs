//! The tools for AVX-512 with its byte permutations. Lists and queues keep the falling and the
//! rising diagonals apart, so that a vector holds a half of each of 16 placements.

mod finish;
mod list;
mod sift;
mod sums;

use super::pool::Dealer;
use super::queue::{Overfull, Queues};
use super::stems::Stem;
use super::tools::{Choices, Sums, Tools};
use crate::simd::Icelake;
use finish::Finisher;
use list::List;
use sift::Sifter;

pub(super) struct Wide {
    simd: Icelake,
    list: List,
    sifter: Sifter,
    dealer: Dealer,
    finisher: Box<Finisher>,
}

impl Wide {
    pub(super) fn new(simd: Icelake) -> Self {
        let (list, sifter) = (List::new(), Sifter::default());
        Wide { simd, list, sifter, dealer: Dealer::new(), finisher: bytemuck::zeroed_box() }
    }
}

impl Tools for Wide {
    fn set(&mut self, placements: &mut dyn Iterator<Item = u64>) -> Result<usize, Overfull> {
        self.list.set(placements)
    }

    fn gather(&mut self, choices: &Choices, queues: &mut Queues) -> Result<usize, Overfull> {
        self.simd.compile(
            #[inline(always)]
            move || self.list.gather(self.simd, choices, queues),
        )
    }

    fn sift(
        &mut self,
        choices: &Choices,
        children: &[Stem],
        queues: &mut Queues,
    ) -> Result<(), Overfull> {
        self.simd.compile(
            #[inline(always)]
            move || self.sifter.sift(self.simd, &self.list, choices, children, queues),
        )
    }

    fn finish(&mut self, choices: &Choices, sums: &mut Sums) -> Result<(), Overfull> {
        let Wide { simd, list, dealer, finisher, .. } = self;
        match sums {
            Sums::Single(sums) => finisher.finish(*simd, list, choices, sums),
            Sums::Pooled(sums) => {
                let dealt = simd.compile(
                    #[inline(always)]
                    || dealer.deal(list.placements(), 64),
                )?;
                finisher.finish_pool(*simd, dealt.as_chunks().0, choices, sums);
            }
        }
        Ok(())
    }
}
