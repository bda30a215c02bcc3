//! A model of the time that the sweep takes. It weighs units for progress and estimates, and the
//! seeds of a unit for sampling. No result depends on it, and measurements correct its scale.
//!
//! A colour's time for one seed and one row set grows exponentially with the *spread* of its lines:
//! the sum of their squared distances from the middle. Outer lines cross short diagonals, so more
//! placements survive. The effects of `u`, the seed and the row set multiply:
//!
//! ```text
//! seconds = base * weight(u) * (sum of weight(seed)) * (sum of weight(v)) * (share of targets)^power
//! ```
//!
//! The sums are kept as running totals, so that a unit takes only a few lookups.
//!
//! The constants were fitted to some dozens of seeds of each class at n = 22 to 30, on a Zen 3 with
//! AVX2. A *step* is one size of board. A colour's *excess* is its queens less n / 2, and its
//! *crowding* is that over n.

use super::cells::from_the_middle;
use super::colour::SweptColour;
use super::units::{SweepUnit, SweepUnits, inner_rows};
use crate::engine::split::class::{Class, Ranked};
use crate::engine::split::lines::{EVEN, Lines, ODD};
use std::collections::HashMap;

/// The seconds for a seed and a row set of average spread at the base size, with no excess.
const BASE_SECONDS: f64 = 1.5e-5;
/// What the logarithm of those seconds gains for each step past the base size.
const PER_STEP: f64 = 0.55;
/// What that logarithm gains for the square of the steps.
const PER_STEP_SQUARED: f64 = 0.012;
/// What it loses for each queen of a negative excess.
const PER_MISSING_QUEEN: f64 = 0.75;
/// What it gains for each queen of a positive excess, up to `MOST_EXCESS`.
const PER_EXTRA_QUEEN: f64 = 0.15;
const MOST_EXCESS: f64 = 3.0;
/// The factor for an odd board.
const ODD_BOARD: f64 = 0.75;
/// What a seed's weight is divided by, if its columns are the folded ones.
const FOLDED_SEED: f64 = 1.5;
/// How the logarithm grows with the spread of a seed's lines: a constant, a term for the square
/// of the sizes past 20, and one for the crowding.
const SEED_GROWTH: f64 = 0.15;
const SEED_GROWTH_BY_SIZE: f64 = 0.008;
const SEED_GROWTH_BY_CROWDING: f64 = 1.3;
/// How it grows with the spread of the swept rows: a constant, a term for the steps, and one
/// for the crowding.
const ROW_GROWTH: f64 = 0.5;
const ROW_GROWTH_BY_SIZE: f64 = 0.04;
const ROW_GROWTH_BY_CROWDING: f64 = 3.8;
/// The power with which the time follows the share of targets that are wanted: a constant, a
/// term for the crowding, and a limit.
const TARGET_POWER: f64 = 0.55;
const TARGET_POWER_BY_CROWDING: f64 = -2.7;
const HIGHEST_TARGET_POWER: f64 = 0.9;
/// The share of seeds that a batch sweeps beyond those that one of its row sets needs.
const EXTRA_SEEDS: f64 = 0.1;
/// The seconds that even an all but empty unit takes.
const LEAST_SECONDS: f32 = 2e-4;

/// The size from which the model counts its steps.
const BASE_SIZE: f64 = 22.0;
/// The size up to which the spread of a seed's lines matters no more than on a tiny board.
const SEED_BASE_SIZE: f64 = 20.0;

/// The model for one colour of one class.
#[derive(Clone, Copy)]
pub(super) struct Rates {
    colour: SweptColour,
    n: usize,
    /// The seconds for a seed and a row set of average spread, with every target wanted.
    seconds: f64,
    /// The growth of the time's logarithm with the spread of the seed's lines, and of the swept rows.
    seeded: f64,
    swept: f64,
    /// The power with which the time follows the share of targets that are wanted.
    targets: f64,
}

impl Rates {
    pub(super) fn new(n: usize, light_queens: usize, colour: SweptColour) -> Self {
        let queens = if colour.index() == EVEN { light_queens } else { n - light_queens };
        let excess = queens as f64 - n as f64 / 2.0;
        let crowding = excess / n.max(1) as f64;
        let steps = n as f64 - BASE_SIZE;

        let of_size = PER_STEP * steps + PER_STEP_SQUARED * steps.max(0.0).powi(2);
        let of_class = if excess < 0.0 {
            PER_MISSING_QUEEN * excess
        } else {
            PER_EXTRA_QUEEN * excess.min(MOST_EXCESS)
        };
        let of_parity = if n % 2 == 1 { ODD_BOARD } else { 1.0 };
        let sizes_past = (n as f64 - SEED_BASE_SIZE).max(0.0);
        let seeded = SEED_GROWTH
            + SEED_GROWTH_BY_SIZE * sizes_past.powi(2)
            + SEED_GROWTH_BY_CROWDING * crowding;
        Rates {
            colour,
            n,
            seconds: BASE_SECONDS * (of_size + of_class).exp() * of_parity,
            seeded: seeded.max(0.0),
            swept: (ROW_GROWTH + ROW_GROWTH_BY_SIZE * steps + ROW_GROWTH_BY_CROWDING * crowding)
                .max(0.0),
            targets: (TARGET_POWER + TARGET_POWER_BY_CROWDING * crowding)
                .clamp(0.0, HIGHEST_TARGET_POWER),
        }
    }

    /// The time for this colour's part of a set of lines, relative to lines of average spread.
    fn weight(self, parity: usize, light: u16, growth: f64) -> f64 {
        let lines = Lines::new(self.n, parity);
        let set = self.colour.own_lines(parity, light);
        // The mean of the square of a distance that is anywhere from -1 to 1 is a third.
        let average_spread = f64::from(set.count_ones()) / 3.0;
        lines.unfold(set).map(|set| (growth * (lines.spread(set) - average_spread)).exp()).sum()
    }

    /// The relative time for the seed on these columns.
    pub(super) fn of_seed(self, columns: u16) -> f64 {
        let lines = self.colour.seed_columns();
        let has_folded_column = lines.width() > lines.count();
        let weight = self.weight(self.colour.index(), columns, self.seeded);
        if has_folded_column { weight / FOLDED_SEED } else { weight }
    }

    /// The relative time for one row set.
    pub(super) fn of_row(self, v: u16) -> f64 {
        self.weight(ODD, v, self.swept)
    }
}

/// The nominal seconds of each unit.
pub(super) fn nominal_seconds(units: &SweepUnits) -> Vec<f32> {
    let mut by_class: HashMap<usize, [ColourModel; 2]> = HashMap::new();
    let seconds = |unit: SweepUnit| {
        let colours = by_class
            .entry(unit.class.light_queens)
            .or_insert_with(|| [EVEN, ODD].map(|colour| ColourModel::new(unit.class, colour)));
        colours.iter().map(|colour| colour.seconds(unit)).sum::<f64>() as f32 + LEAST_SECONDS
    };
    (0..units.len()).map(|number| units.unit(number)).map(seconds).collect()
}

/// Running totals of one colour's weights in one class. A unit has the sets up to some rank.
struct ColourModel {
    rates: Rates,
    /// Entry `i` is the total weight of the seeds whose rank is below `i`.
    seeds: Vec<f64>,
    /// For each pattern: the rank of each of its `v`, with the total weight up to that one.
    rows: HashMap<u16, Vec<(usize, f64)>>,
}

impl ColourModel {
    fn new(class: &Class, colour: usize) -> Self {
        let (n, light_queens) = (class.n, class.light_queens);
        let rates = Rates::new(n, light_queens, SweptColour::new(n, colour, 0));
        // The class lists each `q` and its mirror image, but only one of them is a seed.
        let (sets, share) = if colour == EVEN { (&class.even, 1.0) } else { (&class.odd, 0.5) };
        let mut seeds = vec![0.0];
        for (rank, set) in sets.iter().enumerate() {
            seeds.push(seeds[rank] + share * rates.of_seed(set.set));
        }

        // On an odd board with dark crowded, each `v` allows only the sets `q` up to its own key.
        // Those are the dark colour's seeds, and the light colour's targets.
        let v_limits_q = n % 2 == 1 && 2 * light_queens < n;
        let power = match (v_limits_q, colour) {
            (false, _) => 0.0,
            (true, EVEN) => rates.targets,
            (true, _) => 1.0,
        };
        let key = |v: &Ranked| from_the_middle(Lines::new(n, ODD), v.set);
        let mut keys: Vec<u16> = class.odd.iter().map(key).collect();
        keys.sort_unstable();

        let mut rows: HashMap<u16, Vec<(usize, f64)>> = HashMap::new();
        for (rank, v) in class.odd.iter().enumerate() {
            let allowed_q = keys.partition_point(|&other| other <= key(v));
            let share_of_q = allowed_q as f64 / keys.len() as f64 + EXTRA_SEEDS;
            let totals = rows.entry(v.set & inner_rows(n)).or_default();
            let before = totals.last().map_or(0.0, |&(_, total)| total);
            totals.push((rank, before + rates.of_row(v.set) * share_of_q.powf(power)));
        }
        ColourModel { rates, seeds, rows }
    }

    fn seconds(&self, SweepUnit { class, u, pattern, .. }: SweepUnit) -> f64 {
        let rates = self.rates;
        // How many sets of odd lines, and of even columns, the unit's `u` allows.
        let odds = class.odd_ties(u).end;
        let u_limits_p = class.n.is_multiple_of(2) || 2 * class.light_queens > class.n;
        let evens = if u_limits_p { class.even_ties(u).end } else { class.even.len() };
        let (of_seeds, share_of_targets) = match rates.colour.index() {
            EVEN => (self.seeds[evens], odds as f64 / class.odd.len() as f64),
            _ => (self.seeds[odds], evens as f64 / class.even.len() as f64),
        };
        let totals = &self.rows[&pattern];
        let allowed = &totals[..totals.partition_point(|&(rank, _)| rank < odds)];
        let of_rows = allowed.last().map_or(0.0, |&(_, total)| total);
        let of_u = rates.weight(EVEN, class.u[u].set, rates.seeded);
        rates.seconds * of_u * of_seeds * of_rows * share_of_targets.powf(rates.targets)
    }
}
