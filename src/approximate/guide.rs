//! The mean-field guide: how promising a placement on some of the rows is.
//!
//! It treats the lines as independent. The chance of a queen on a square is then the product of a
//! factor for its row, a factor for its column, and the chances that its two diagonals are empty.
//! Those factors depend on the chances in turn, and are found by iteration, in about n² steps a
//! round.
//!
//! A placement's *promise* is a product over the lines that it takes, and is roughly proportional
//! to the number of ways to complete it. No result is biased by a poor guide: it only costs time.

use super::lines::LinePlaces;
use super::puzzle::Puzzle;

/// The rounds of iteration. More make the sampler no more efficient.
const ROUNDS: usize = 40;
/// Factors and loads are kept above this, so that every promise is positive and finite even where
/// the board has no solution.
const LEAST: f32 = 1e-4;

/// The guide at some point of the filling.
pub(super) struct Guide<'a> {
    puzzle: &'a Puzzle,
    lines: LinePlaces,
    /// For a diagonal, the chance that it stays empty. For a column, the factor that makes the
    /// chances of its squares add up to 1.
    factors: Vec<f32>,
    /// For each line, the chance that one of the rows still to fill puts a queen on it.
    loads: Vec<f32>,
}

impl<'a> Guide<'a> {
    /// The guide before any row is filled.
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        let lines = LinePlaces::new(puzzle.size());
        let (factors, loads) = (vec![1.0; lines.length()], vec![0.0; lines.length()]);
        let mut guide = Guide { puzzle, lines, factors, loads };
        let rows = puzzle.rows_to_fill();
        guide.measure_loads(&rows);
        for _ in 0..ROUNDS {
            guide.adjust_factors();
            guide.measure_loads(&rows);
        }
        guide
    }

    fn measure_loads(&mut self, rows: &[usize]) {
        self.loads.fill(0.0);
        for &row in rows {
            self.add_load(row, 1.0);
        }
    }

    fn adjust_factors(&mut self) {
        for (line, (factor, &load)) in self.factors.iter_mut().zip(&self.loads).enumerate() {
            let is_column = line < self.lines.width();
            let wanted = match is_column {
                true if load == 0.0 => *factor,
                true => *factor / load,
                false => *factor / (*factor + load),
            };
            // Half a step, since whole steps overshoot.
            *factor = (*factor * wanted).sqrt().clamp(LEAST, 1.0 / LEAST);
        }
    }

    /// Adds `sign` times the chance of each square of a row to the loads of its lines.
    fn add_load(&mut self, row: usize, sign: f32) {
        let chances = self.products(row, &self.factors);
        let sum: f32 = chances.iter().sum();
        if sum > 0.0 {
            let scale = sign / sum;
            for first in self.lines.through(row, 0) {
                for (load, chance) in self.loads[first..].iter_mut().zip(&chances) {
                    *load += scale * chance;
                }
            }
        }
    }

    /// For each square of a row, the product of its three lines' values, or 0 if it is not open.
    pub(super) fn products(&self, row: usize, values: &[f32]) -> Vec<f32> {
        let [columns, rising, falling] = self.lines.through(row, 0).map(|first| &values[first..]);
        let open = self.puzzle.open_squares(row);
        let squares = open.iter().zip(columns).zip(rising).zip(falling);
        squares.map(|(((&open, a), b), c)| f32::from(open) * a * b * c).collect()
    }

    /// Moves on to the point at which this row is filled too.
    pub(super) fn pass(&mut self, row: usize) {
        self.add_load(row, -1.0);
    }

    /// How many of a row's squares a placement can expect to find free at this point.
    pub(super) fn expected_choices(&self, row: usize) -> f32 {
        let chances_free = self.for_each_line(|_, load| load, |empty, load| empty + load);
        self.products(row, &chances_free).iter().sum()
    }

    /// For each line, the factor by which taking it changes a placement's promise. A diagonal's is
    /// the chance that the rows to come do not need it. A column's is higher the less they want it.
    pub(super) fn promise_factors(&self) -> Vec<f32> {
        self.for_each_line(|factor, load| factor / load, |empty, load| empty / (empty + load))
    }

    /// A value for each line, from its factor and its load.
    fn for_each_line(
        &self,
        of_column: impl Fn(f32, f32) -> f32,
        of_diagonal: impl Fn(f32, f32) -> f32,
    ) -> Vec<f32> {
        let lines = self.factors.iter().zip(&self.loads).map(|(&f, &load)| (f, load.max(LEAST)));
        let columns = lines.clone().take(self.lines.width());
        let diagonals = lines.skip(self.lines.width());
        columns
            .map(|(factor, load)| of_column(factor, load))
            .chain(diagonals.map(|(factor, load)| of_diagonal(factor, load)))
            .collect()
    }
}
