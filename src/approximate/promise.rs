//! Rating the placements of the opening, when the population is resampled.
//!
//! A *promise* is roughly proportional to the number of ways to complete a placement. Early on, the
//! guide's product over the lines is good, and costs one pass over them. With few rows left, much
//! depends on how the free lines happen to cross, which only counting the free squares can tell.

use super::lines::{BLOCK, LinePlaces};
use super::squares::LaneSums;
use crate::simd::sampling::Sampling;
use bytemuck::{cast, pod_read_unaligned};

/// Fitted to error² × seconds on empty boards of size 100 to 1000. Promise is the product of
/// the rows' numbers of free squares to this power.
const POWER_OF_SQUARES: f32 = 0.9;

/// The guide's logarithms are kept as whole numbers, with this many steps to 1.
const STEPS: f32 = 64.0;
/// The rows of each edge that are counted together.
const ROWS_AT_A_TIME: usize = BLOCK / 2;

/// How promises are found at some point of the filling.
#[derive(Debug)]
pub(super) enum Rating {
    /// By what each line's being free adds to the logarithm.
    ByLines(Vec<u8>),
    /// By the free squares of the rows that are left at the top and the bottom of an empty board.
    BySquares {
        rows: [usize; 2],
        /// What a row adds to the logarithm, for each number of free squares.
        logs: Box<[f32; 256]>,
    },
}

impl Rating {
    /// The most rows that can be rated by their squares, since each count must fit in a byte.
    pub(super) const MOST_ROWS: usize = u8::MAX as usize;

    pub(super) fn by_lines(factors_if_taken: &[f32], lines: LinePlaces) -> Self {
        let logs = factors_if_taken.iter().map(|factor| -factor.ln() * STEPS);
        let (columns, diagonals) = (logs.clone().take(lines.width()), logs.skip(lines.width()));
        // All placements have equally many free columns, so the columns may be shifted to fit.
        let shift = f32::from(u8::MAX) - columns.clone().fold(f32::MIN, f32::max);
        let logs = columns.map(|log| log + shift).chain(diagonals);
        Rating::ByLines(logs.map(|log| log.round() as u8).collect())
    }

    pub(super) fn by_squares(rows_left: &[usize], lines: LinePlaces) -> Self {
        let top = rows_left.iter().filter(|&&row| 2 * row < lines.size()).count();
        let logs = std::array::from_fn(|squares| POWER_OF_SQUARES * (squares as f32).ln());
        Rating::BySquares { rows: [top, rows_left.len() - top], logs: Box::new(logs) }
    }

    /// The logarithm of a placement's promise, up to a constant. It may be minus infinity.
    #[inline(always)]
    pub(super) fn log_promise<S: Sampling>(
        &self,
        simd: S,
        lines: LinePlaces,
        placement: &[u8],
    ) -> f32 {
        match self {
            Rating::ByLines(logs) => sum_where_free(simd, logs, placement) as f32 / STEPS,
            Rating::BySquares { rows: [top, bottom], logs } => {
                let mut columns = [0; Self::MOST_ROWS];
                let columns = &mut columns[..top + bottom];
                lines.find_free_columns(simd, placement, columns);
                let mut sum = 0.0;
                for depth in (0..*top.max(bottom)).step_by(ROWS_AT_A_TIME) {
                    let [at_top, at_bottom] = free_squares(simd, lines, placement, columns, depth);
                    let log = |&squares: &u8| logs[usize::from(squares)];
                    sum += at_top.iter().take(top.saturating_sub(depth)).map(log).sum::<f32>();
                    let upwards = at_bottom.iter().rev();
                    sum += upwards.take(bottom.saturating_sub(depth)).map(log).sum::<f32>();
                }
                sum
            }
        }
    }
}

/// The sum of the values of the free lines.
#[inline(always)]
fn sum_where_free<S: Sampling>(simd: S, values: &[u8], placement: &[u8]) -> u32 {
    let mut sums = simd.splat(0);
    let blocks = values.as_chunks::<BLOCK>().0.iter().zip(placement.as_chunks::<BLOCK>().0);
    for (&values, &lines) in blocks {
        sums = simd.add_bytes(sums, simd.and(cast(values), cast(lines)));
    }
    cast::<_, LaneSums>(sums).iter().sum::<u64>() as u32
}

/// The numbers of free squares in sixteen rows at `depth` from the top edge, and in sixteen at that
/// depth from the bottom edge. Both are in the order of the board.
#[inline(always)]
fn free_squares<S: Sampling>(
    simd: S,
    lines: LinePlaces,
    placement: &[u8],
    columns: &[u16],
    depth: usize,
) -> [[u8; ROWS_AT_A_TIME]; 2] {
    // Down a column, the rising diagonals' places go up and the falling ones' go down.
    let first_rows = [depth, lines.size() - depth - ROWS_AT_A_TIME];
    let rising = first_rows.map(|row| lines.through(row, 0)[1]);
    let falling = first_rows.map(|row| lines.through(row + ROWS_AT_A_TIME - 1, 0)[2]);
    let sixteen = |first: usize| pod_read_unaligned(&placement[first..first + ROWS_AT_A_TIME]);

    let mut counts = simd.splat(0);
    for column in columns.iter().copied().map(usize::from) {
        let rising = simd.join(&sixteen(rising[0] + column), &sixteen(rising[1] + column));
        let falling = simd.join(&sixteen(falling[0] + column), &sixteen(falling[1] + column));
        counts = simd.count_set_bytes(counts, simd.and(rising, simd.reverse_bytes(falling)));
    }
    cast(counts)
}
