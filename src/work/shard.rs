//! Dealing units to shards. The deal is part of the journal format.
//!
//! Units go out in rounds, like cards: round r gives each of the M shards one of the units from
//! r * M on. Neighbouring units take about the same time, so the shards come out even. Each round
//! starts at a shard that is picked by a hash of r, so that no pattern in the units lines up with M.

use super::draws::scramble;
use crate::error::Error;

const MAX_SHARDS: u32 = 1_000_000;

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { index: 1, count: 1 };

    pub(crate) fn new(index: u32, count: u32) -> Result<Self, Error> {
        if (1..=count).contains(&index) && count <= MAX_SHARDS {
            return Ok(Shard { index, count });
        }
        Err(Error::Invalid(format!(
            "there is no shard {index}/{count}: K/M needs K from 1 to M, and M at most {MAX_SHARDS}"
        )))
    }

    pub(crate) fn index(self) -> u32 {
        self.index
    }

    pub(crate) fn count(self) -> u32 {
        self.count
    }

    /// All the shards with the same count, this one included.
    pub(crate) fn siblings(self) -> impl Iterator<Item = Shard> {
        (1..=self.count).map(move |index| Shard { index, ..self })
    }

    /// Its unit in one round. In the last round that may be past the end.
    pub(crate) fn unit(self, round: u64) -> u64 {
        let count = u64::from(self.count);
        round * count + (u64::from(self.index - 1) + scramble(round) % count) % count
    }

    /// How many units it gets of a run that has `units`. That is also the number of its rounds.
    pub(crate) fn len(self, units: u64) -> u64 {
        let full_rounds = units / u64::from(self.count);
        full_rounds + u64::from(self.unit(full_rounds) < units)
    }

    /// Whether it gets the unit with this number.
    pub(crate) fn holds(self, unit: u64) -> bool {
        self.unit(unit / u64::from(self.count)) == unit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unit_goes_to_exactly_one_shard() {
        for (units, count) in [(0, 3), (1, 1), (5, 9), (64, 8), (1000, 7), (1001, 1000)] {
            let mut dealt = Vec::new();
            for shard in Shard::new(1, count).unwrap().siblings() {
                let own: Vec<u64> = (0..shard.len(units)).map(|round| shard.unit(round)).collect();
                assert_eq!(own, (0..units).filter(|&unit| shard.holds(unit)).collect::<Vec<_>>());
                dealt.extend(own);
            }
            dealt.sort_unstable();
            assert_eq!(dealt, (0..units).collect::<Vec<_>>());
        }
    }
}
