//! Cutting a count into numbered units.
//!
//! Checkpoints name units by number, so **this file and the ranks and weights in `class` are part
//! of the journal format**. They use integers alone, and depend on nothing but n and the ranking.
//! How a unit's tile is then summed is free to change.

use super::tile::Tile;
use crate::engine::split::class::{Class, Ranking};
use std::cmp::Reverse;
use std::ops::Range;

/// A tile has at most this many ranks of `p` and of `q`, cut at multiples of `GRAIN`.
const SIDE: usize = 256;
const GRAIN: usize = 64;
/// Bounds on the nominal nanoseconds of the longest units.
const UNIT_COST: Range<u64> = 2_000_000..24_000_000_000;

/// A band of `u` with every `v`, `p` and `q` within its limits, cut into tiles of like size.
struct Strip {
    class: usize,
    u: Range<usize>,
    v: Cuts,
    p: Cuts,
    q: Cuts,
    first_unit: u64,
}

/// `0..len` in `parts` nearly equal parts, cut at multiples of `grain`.
#[derive(Clone, Copy)]
struct Cuts {
    len: usize,
    parts: usize,
    grain: usize,
}

impl Cuts {
    fn sides(len: usize) -> Self {
        Cuts { len, parts: len.div_ceil(SIDE), grain: GRAIN }
    }

    fn part(self, index: usize) -> Range<usize> {
        let grains = self.len.div_ceil(self.grain);
        let cut = |i: usize| ((grains * i).div_ceil(self.parts) * self.grain).min(self.len);
        cut(index)..cut(index + 1)
    }
}

impl Strip {
    fn units(&self) -> u64 {
        (self.v.parts * self.p.parts * self.q.parts) as u64
    }

    fn cells(&self) -> u64 {
        self.u.len() as u64 * self.v.len as u64 * self.p.len as u64 * self.q.len as u64
    }

    fn tile(&self, index: usize) -> Tile {
        Tile {
            u: self.u.clone(),
            v: self.v.part(index % self.v.parts),
            q: self.q.part(index / self.v.parts % self.q.parts),
            p: self.p.part(index / self.v.parts / self.q.parts),
        }
    }
}

pub(super) struct Plan {
    classes: Vec<Class>,
    /// Those with the longest units first, so that the cores finish together.
    strips: Vec<Strip>,
    units: u64,
}

impl Plan {
    pub(super) fn new(n: usize, ranking: Ranking) -> Self {
        let classes = Class::all(n, ranking);
        let mut strips = Vec::new();
        for (index, class) in classes.iter().enumerate() {
            strips.extend(bands(class).into_iter().map(|u| {
                let (evens, odds) = (class.even_ties(u.end - 1).end, class.odd_ties(u.end - 1).end);
                let v = Cuts { len: odds, parts: 1, grain: 1 };
                Strip {
                    class: index,
                    u,
                    v,
                    p: Cuts::sides(evens),
                    q: Cuts::sides(odds),
                    first_unit: 0,
                }
            }));
        }

        let cost = |strip: &Strip, cells: u64| {
            u128::from(cells) * u128::from(cell_cost(&classes[strip.class]))
        };
        let total: u128 = strips.iter().map(|strip| cost(strip, strip.cells())).sum();
        for strip in &mut strips {
            // Each unit builds its own trees, so units are only as many as the cores that n can
            // use. Balanced classes have the smallest trees: their units are cut finer, and come last.
            let shares: u128 = if imbalance(&classes[strip.class]) < 3 { 96 } else { 36 };
            let longest = (total / (shares << n.saturating_sub(20)))
                .clamp(UNIT_COST.start.into(), UNIT_COST.end.into());
            let parts = cost(strip, strip.tile(0).cells()).div_ceil(longest);
            strip.v.parts = parts.min(strip.v.len as u128) as usize;
        }

        strips.sort_by_key(|strip| Reverse(cost(strip, strip.cells()) / u128::from(strip.units())));
        let mut units = 0;
        for strip in &mut strips {
            strip.first_unit = units;
            units += strip.units();
        }
        Plan { classes, strips, units }
    }

    pub(super) fn units(&self) -> u64 {
        self.units
    }

    pub(super) fn unit(&self, unit: u64) -> (&Class, Tile) {
        let strip = &self.strips[self.strips.partition_point(|strip| strip.first_unit <= unit) - 1];
        (&self.classes[strip.class], strip.tile((unit - strip.first_unit) as usize))
    }
}

/// Runs of `u` with whole keys. A wide band makes deeper trees, but more of its cells lie beyond
/// the limits of its lower `u`. Depth matters most where one colour is crowded.
fn bands(class: &Class) -> Vec<Range<usize>> {
    // From n = 26 on, the lanes of a wider band would not fit in memory together.
    let widest = if class.n < 26 { 24 } else { 12 };
    let width = (class.u.len() * (2 + imbalance(class)) / 64).clamp(8, widest);
    let (mut bands, mut end) = (Vec::new(), class.u.len());
    for start in (0..class.u.len()).rev() {
        if start == 0 || (end - start >= width && class.u[start - 1].key != class.u[start].key) {
            bands.push(start..end);
            end = start;
        }
    }
    bands
}

/// How many more queens one colour has than the other.
fn imbalance(class: &Class) -> usize {
    (2 * class.light_queens).abs_diff(class.n)
}

/// The nominal nanoseconds for one cell: a rough fit to a 3.5 GHz core with AVX-512.
pub(super) fn cell_cost(class: &Class) -> u64 {
    let balanced = 7 * 3u64.pow((class.n / 2).saturating_sub(10) as u32);
    let (n, imbalance) = (class.n as u64, imbalance(class) as u64);
    // A crowded colour costs more, the more so on a large board.
    let moderate = imbalance.pow(2) * n.saturating_sub(18).pow(2).max(24) * 10;
    let extreme = imbalance.pow(4) * n.saturating_sub(24).pow(2);
    balanced + balanced * (moderate + extreme) / 16_000
}
