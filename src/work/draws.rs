//! Drawing a few units to stand for many, for estimates and for the time left. The draws are the
//! same every time.

/// A longer list is summed from a sample of this many units, so that a run can start at once.
pub(super) const MOST_SAMPLED: u64 = 1 << 14;

/// Multiples of this, less their whole parts, are evenly spread however many are taken.
const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;

/// A fixed one-to-one mixing of numbers (SplitMix64). It is part of the journal format.
pub(crate) fn scramble(number: u64) -> u64 {
    let mixed = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

/// Cuts `count` items into at most [`MOST_SAMPLED`] blocks, and gives one item of each with the
/// block's length. It is picked by a hash, so that no pattern in the list lines up with the blocks.
pub(crate) fn one_of_each_block<T>(
    mut items: impl Iterator<Item = T>,
    count: u64,
) -> impl Iterator<Item = (T, u64)> {
    let stride = count.div_ceil(MOST_SAMPLED).max(1);
    let mut passed = 0;
    (0..count).step_by(stride as usize).map_while(move |first| {
        let len = stride.min(count - first);
        let picked = first + scramble(first) % len;
        let item = items.nth((picked - passed) as usize)?;
        passed = picked + 1;
        Some((item, len))
    })
}

/// Draws from a list in proportion to the weights of its items.
pub(super) struct WeightedDraws {
    running_totals: Vec<f64>,
}

impl WeightedDraws {
    pub(super) fn new(weights: impl Iterator<Item = f64>) -> Self {
        let add = |total: &mut f64, weight: f64| {
            *total += weight;
            Some(*total)
        };
        WeightedDraws { running_totals: weights.scan(0.0, add).collect() }
    }

    pub(super) fn total(&self) -> f64 {
        self.running_totals.last().copied().unwrap_or(0.0)
    }

    /// The place in the list of the draw with this number. The list must not be empty.
    pub(super) fn draw(&self, number: usize) -> usize {
        let position = ((number + 1) as f64 * GOLDEN_RATIO).fract() * self.total();
        self.running_totals.partition_point(|&total| total < position)
    }
}

#[test]
fn trillions_of_units_are_summed_closely_from_a_bounded_sample() {
    let (half, exact) = (1u64 << 40, 3.0 * 2f64.powi(80));
    let sample: Vec<_> = one_of_each_block((0..half).chain(2 * half..3 * half), 2 * half).collect();
    let sum: f64 = sample.iter().map(|&(unit, len)| unit as f64 * len as f64).sum();
    assert!((sum / exact - 1.0).abs() < 1e-5 && sample.len() as u64 == MOST_SAMPLED, "{sum}");
    assert!(one_of_each_block(5..8, 3).eq([(5, 1), (6, 1), (7, 1)]));
}
