//! The tools for vectors of 256 bits: AVX2, NEON and portable code. They share one body, which is
//! generic over [`Sieve`].
//!
//! | Step | File | Share of the time on AVX2 |
//! |---|---|---|
//! | Gathering a list | `list` | A tenth |
//! | Sifting it | `sift` | Two fifths |
//! | Dealing out a pool's | `deal` | Little, on large boards |
//! | Finishing it | `finish`, with `transpose`, `layout` and `sums` | Half |

mod deal;
mod finish;
mod layout;
mod list;
mod sift;
mod sums;
mod transpose;

use super::queue::{Overfull, Queues};
use super::stems::{Stem, Stems};
use super::tools::{Choices, TargetSums, Tools};
use crate::simd::Sieve;
use deal::Dealer;
use finish::Finisher;
use layout::NarrowGroup;
use list::List;
use sift::Sifter;

pub(super) struct Narrow<S: Sieve> {
    sieve: S,
    groups: Vec<NarrowGroup>,
    list: Box<List>,
    sifter: Sifter<S>,
    dealer: Box<Dealer>,
    finisher: Finisher<S>,
}

impl<S: Sieve> Narrow<S> {
    pub(super) fn new(sieve: S) -> Self {
        Narrow {
            sieve,
            groups: Vec::new(),
            list: bytemuck::zeroed_box(),
            sifter: Sifter::new(),
            dealer: bytemuck::zeroed_box(),
            finisher: Finisher::new(),
        }
    }
}

impl<S: Sieve> Tools for Narrow<S> {
    fn start_sweep(&mut self, stems: &Stems) {
        self.groups.clear();
        self.groups.extend(stems.groups.iter().map(NarrowGroup::new));
    }

    fn set(&mut self, placements: &mut dyn Iterator<Item = u64>) -> Result<usize, Overfull> {
        self.list.set(placements)
    }

    fn gather(&mut self, choices: &Choices, queues: &mut Queues) -> Result<usize, Overfull> {
        self.sieve.run(
            #[inline(always)]
            move || self.list.gather(self.sieve, choices, queues),
        )
    }

    fn sift(
        &mut self,
        choices: &Choices,
        children: &[Stem],
        queues: &mut Queues,
    ) -> Result<(), Overfull> {
        self.sieve.run(
            #[inline(always)]
            move || self.sifter.sift(self.sieve, self.list.packets(1), choices, children, queues),
        )
    }

    fn finish(&mut self, choices: &Choices, sums: &mut TargetSums) -> Result<(), Overfull> {
        self.sieve.run(
            #[inline(always)]
            move || {
                let Narrow { sieve, groups, list, dealer, finisher, .. } = self;
                // A chunk has a packet for each bit that a byte can count.
                let packets_in_chunk = S::BITS_A_BYTE;
                match sums {
                    TargetSums::Single(sums) => finisher.finish(
                        *sieve,
                        list.packets(packets_in_chunk),
                        choices,
                        groups,
                        sums,
                    ),
                    TargetSums::Pooled(sums) => {
                        let dealt = dealer.deal(list, packets_in_chunk)?;
                        finisher.finish(*sieve, dealt, choices, groups, sums)
                    }
                }
                Ok(())
            },
        )
    }
}
