//! Turning a query into the lanes of one block that it does not clash with.

use super::query::{Choice, FIRST_PAIR_VALUES, MAX_CHOICES, MAX_PAIRS, Menu, pair_of};
use super::simd::Simd;
use super::tree::Block;

/// Where the table of a pair starts. The odd gap staggers the tables over the cache's sets.
const fn table_start(pair: usize) -> usize {
    if pair == 0 { 0 } else { FIRST_PAIR_VALUES + pair * (256 + 5) - 256 }
}
const ENTRIES: usize = table_start(MAX_PAIRS);

/// For each pair of fields and each two choices in them, the lanes that both choices spare.
pub(super) struct Lookup<S: Simd> {
    simd: S,
    tables: Box<[S::Vector; ENTRIES]>,
    offers: Box<[Offers<S>; 2]>,
}

/// The choices of one field that get past a block's cuts, and the lanes that each spares.
#[derive(Clone, Copy)]
struct Offers<S: Simd> {
    len: usize,
    choices: [u8; MAX_CHOICES],
    spared: [S::Vector; MAX_CHOICES],
}

impl<S: Simd> Offers<S> {
    #[inline(always)]
    fn fill(&mut self, simd: S, field: &[Choice], block: &Block<S>, cuts: u64) {
        // An unused field holds 0, and spares every lane.
        (self.choices[0], self.spared[0]) = (0, block.present);
        let mut len = usize::from(field.is_empty());
        for (index, choice) in field.iter().enumerate() {
            let [first, second] = choice.resources;
            self.choices[len % MAX_CHOICES] = index as u8;
            self.spared[len % MAX_CHOICES] =
                simd.and(block.free[usize::from(first)], block.free[usize::from(second)]);
            len += usize::from(choice.probed & cuts == 0);
        }
        self.len = len;
    }
}

impl<S: Simd> Lookup<S> {
    pub(super) fn new(simd: S) -> Self {
        let offers = Offers { len: 0, choices: [0; _], spared: [simd.zero(); _] };
        Lookup { simd, tables: bytemuck::zeroed_box(), offers: Box::new([offers; 2]) }
    }

    /// Fills the entries that a query can reach once it has passed `cuts`.
    #[inline(always)]
    pub(super) fn prepare(&mut self, menu: &Menu, block: &Block<S>, cuts: u64) {
        let (simd, [low, high]) = (self.simd, &mut *self.offers);
        for pair in 0..menu.pairs() {
            let [low_field, high_field] = menu.pair(pair);
            low.fill(simd, low_field, block, cuts);
            high.fill(simd, high_field, block, cuts);
            for (&high_choice, &high_spared) in high.choices[..high.len].iter().zip(&high.spared) {
                let start = table_start(pair) + 16 * usize::from(high_choice);
                let row = &mut self.tables[start..][..16];
                for (&low_choice, &low_spared) in low.choices[..low.len].iter().zip(&low.spared) {
                    row[usize::from(low_choice % 16)] = simd.and(low_spared, high_spared);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn reader<const PAIRS: usize>(&self) -> Reader<'_, S, PAIRS> {
        Reader { simd: self.simd, tables: &self.tables }
    }
}

/// Reads queries that have `PAIRS` pairs of fields.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a, S: Simd, const PAIRS: usize> {
    simd: S,
    tables: &'a [S::Vector; ENTRIES],
}

impl<S: Simd, const PAIRS: usize> Reader<'_, S, PAIRS> {
    #[inline(always)]
    pub(super) fn lanes_spared(self, query: &u64) -> S::Vector {
        let mut lanes = self.tables[pair_of(query, 0)];
        for pair in 1..PAIRS {
            lanes = self.simd.and(lanes, self.tables[table_start(pair) + pair_of(query, pair)]);
        }
        lanes
    }
}
