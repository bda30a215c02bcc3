//! The tools for AVX-512 with its byte permutations, which move and count 16 to 64 placements in an
//! instruction.
//!
//! Lists and queues keep the falling and the rising diagonals of their placements apart, so that a
//! vector holds one half of each of 16 placements. The tools are generic over [`WideSimd`] only so
//! that tests can run them on its model; a release has the one instance for AVX-512.

mod deal;
mod finish_three;
mod finish_two;
mod layout;
mod list;
mod sift;
mod sums;

use super::queue::{Overfull, Queues};
use super::stems::{Stem, Stems};
use super::tools::{Choices, TargetSums, Tools};
use crate::simd::WideSimd;
use bytemuck::Zeroable;
use deal::WideDealer;
use finish_three::ThreeFinisher;
use finish_two::TwoFinisher;
use layout::{Pairs, Triples};
use list::{PACKET, WideList};
use sift::WideSifter;

pub(super) struct Wide<S> {
    simd: S,
    list: WideList,
    sifter: WideSifter,
    dealer: WideDealer,
    two: Box<TwoFinisher>,
    three: Box<ThreeFinisher>,
    /// The groups of the sweep. `pairs` is empty if three queens are counted, and else `triples` is.
    pairs: Vec<Pairs>,
    triples: Vec<Triples>,
}

impl<S: WideSimd> Wide<S> {
    pub(super) fn new(simd: S) -> Self {
        Wide {
            simd,
            list: WideList::new(),
            sifter: WideSifter::default(),
            dealer: WideDealer::new(),
            two: bytemuck::zeroed_box(),
            three: bytemuck::zeroed_box(),
            pairs: Vec::new(),
            triples: Vec::new(),
        }
    }
}

impl<S: WideSimd> Tools for Wide<S> {
    fn most_counted(&self) -> usize {
        3
    }

    fn start_sweep(&mut self, stems: &Stems) {
        self.pairs.clear();
        self.triples.clear();
        if stems.counted == 2 {
            return self.pairs.extend(stems.groups.iter().map(Pairs::new));
        }
        self.triples.resize(stems.groups.len(), Triples::zeroed());
        for groups in stems.leaves().map(|leaf| leaf.groups.clone()) {
            for first in groups.clone().step_by(2) {
                let second = (first + 1).min(groups.end - 1);
                self.triples[first] = Triples::new([&stems.groups[first], &stems.groups[second]]);
            }
        }
    }

    fn set(&mut self, placements: &mut dyn Iterator<Item = u64>) -> Result<usize, Overfull> {
        self.list.set(placements)
    }

    fn gather(&mut self, choices: &Choices, queues: &mut Queues) -> Result<usize, Overfull> {
        self.simd.run(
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
        self.simd.run(
            #[inline(always)]
            move || self.sifter.sift(self.simd, &self.list, choices, children, queues),
        )
    }

    fn finish(&mut self, choices: &Choices, sums: &mut TargetSums) -> Result<(), Overfull> {
        let Wide { simd, list, dealer, two, three, pairs, triples, .. } = self;
        let counts_three = !triples.is_empty();
        match sums {
            TargetSums::Single(sums) if counts_three => simd.run(
                #[inline(always)]
                || three.finish(*simd, list, choices, triples, sums),
            ),
            TargetSums::Single(sums) => two.finish(*simd, list, choices, pairs, sums),
            TargetSums::Pooled(sums) => {
                let dealt = simd.run(
                    #[inline(always)]
                    || dealer.deal(list.placements(), PACKET),
                )?;
                two.finish_pool(*simd, dealt.as_chunks().0, choices, pairs, sums);
            }
        }
        Ok(())
    }
}
