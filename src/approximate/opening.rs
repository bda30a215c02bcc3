//! The opening: a population of weighted placements fills all rows but the last few.
//!
//! In each row, a placement draws one of its free squares by the route's odds, and its weight is
//! divided by the chance of that draw. So the weights add up, on average, to the number of all
//! placements on those rows. Between stages the population is resampled: placements with a high
//! weight and promise are copied, and others dropped, which leaves that average as it is.
//!
//! A queen costs one pass over its row, 32 squares at a time.

use super::lines::{BLOCK, FREE, TAKEN};
use super::route::{OpeningRow, Route, Stage};
use super::squares::{Drawn, LaneSums, draw_square};
use crate::simd::sampling::Sampling;
use fastrand::Rng;

/// Weights are scaled back after this many rows, long before they could overflow.
const ROWS_BETWEEN_SCALINGS: usize = 32;
/// Placements take their turns in groups of about this many bytes. A group stays in the first-level
/// cache from row to row, and has enough independent work to keep the processor busy.
const GROUP_BYTES: usize = 16 << 10;
/// No stage has fewer placements than this.
const LEAST_POPULATION: usize = 2;

/// Weighted placements on the same rows.
#[derive(Default)]
struct Population {
    /// The lines of one placement after another.
    lines: Vec<u8>,
    weights: Vec<f64>,
    /// The column of each row's queen, for one placement after another, if they are recorded.
    queens: Vec<u16>,
}

/// One thread's opening. It keeps its memory from run to run.
pub(super) struct Opening<'a> {
    route: &'a Route,
    /// How many queens are recorded for each placement: n, or 0 if only weights are wanted.
    recorded: usize,
    current: Population,
    spare: Population,
    /// The logarithm of the factor that has been taken out of all weights.
    log_scale: f64,
    promises: Vec<f64>,
    sums_before: Vec<LaneSums>,
}

impl<'a> Opening<'a> {
    pub(super) fn new(route: &'a Route, records_queens: bool) -> Self {
        Opening {
            route,
            recorded: if records_queens { route.puzzle.size() } else { 0 },
            current: Population::default(),
            spare: Population::default(),
            log_scale: 0.0,
            promises: Vec::new(),
            sums_before: vec![LaneSums::default(); route.lines.width() / BLOCK],
        }
    }

    /// Fills the opening's rows, and ends with up to `size` placements. Returns the logarithm of
    /// the factor that their weights are short of.
    #[inline(always)]
    pub(super) fn play<S: Sampling>(&mut self, simd: S, size: usize, rng: &mut Rng) -> f64 {
        self.reserve(size);
        self.start();
        for stage in &self.route.stages {
            let population = (size as f32 * stage.share) as usize;
            self.resample(simd, stage, population.max(LEAST_POPULATION), rng);
            for steps in stage.steps.chunks(ROWS_BETWEEN_SCALINGS) {
                self.fill_rows(simd, steps, rng);
                self.scale_weights();
            }
        }
        self.log_scale
    }

    /// The lines and the weight of each placement.
    pub(super) fn placements(&self) -> impl ExactSizeIterator<Item = (&[u8], f64)> {
        let Population { lines, weights, .. } = &self.current;
        lines.chunks_exact(self.route.lines.length()).zip(weights.iter().copied())
    }

    /// The column of each row's queen in one placement. It has 0 for the rows of the endgame.
    pub(super) fn queens(&self, placement: usize) -> &[u16] {
        &self.current.queens[placement * self.recorded..][..self.recorded]
    }

    /// Takes all memory at once. Growing stage by stage would leave as much again behind.
    fn reserve(&mut self, size: usize) {
        // Rounding may give one placement more than was asked for.
        let most = size.max(LEAST_POPULATION) + 1;
        for population in [self.current.cleared(), self.spare.cleared()] {
            population.lines.reserve_exact(most * self.route.lines.length());
            population.queens.reserve_exact(most * self.recorded);
        }
    }

    /// Makes the population one placement, of the given queens.
    fn start(&mut self) {
        self.log_scale = 0.0;
        let Population { lines, weights, queens } = self.current.cleared();
        lines.resize(self.route.lines.length(), FREE);
        weights.push(1.0);
        queens.resize(self.recorded, 0);
        // Their lines need no marks: the squares that they attack are not open.
        for &(row, column) in self.route.puzzle.given() {
            if let Some(queen) = queens.get_mut(row) {
                *queen = column as u16;
            }
        }
    }

    /// Draws a new population, in proportion to weight times promise, at evenly spaced points.
    #[inline(always)]
    fn resample<S: Sampling>(&mut self, simd: S, stage: &Stage, population: usize, rng: &mut Rng) {
        let (old, new) = (&self.current, self.spare.cleared());
        let placements = old.lines.chunks_exact(self.route.lines.length());
        self.promises.clear();
        for lines in placements.clone() {
            self.promises.push(stage.rating.log_promise(simd, self.route.lines, lines).into());
        }
        let highest = self.promises.iter().copied().fold(f64::MIN, f64::max);
        let mut total = 0.0;
        for (promise, weight) in self.promises.iter_mut().zip(&old.weights) {
            let log_promise = (*promise - highest) as f32;
            // The lower bound keeps every promise positive.
            *promise = f64::from(log_promise.max(-60.0).exp());
            total += *promise * weight;
        }
        let spacing = total / population as f64;
        let mut to_next_point = rng.f64() * spacing;
        for (index, (lines, &promise)) in placements.zip(&self.promises).enumerate() {
            to_next_point -= old.weights[index] * promise;
            while to_next_point < 0.0 {
                to_next_point += spacing;
                new.lines.extend_from_slice(lines);
                new.weights.push(spacing / promise);
                new.queens.extend_from_slice(&old.queens[index * self.recorded..][..self.recorded]);
            }
        }
        std::mem::swap(&mut self.current, &mut self.spare);
    }

    #[inline(always)]
    fn fill_rows<S: Sampling>(&mut self, simd: S, steps: &[OpeningRow], rng: &mut Rng) {
        let Population { lines, weights, queens } = &mut self.current;
        let length = self.route.lines.length();
        let group = (GROUP_BYTES / length).max(4);
        let groups = lines.chunks_mut(group * length).zip(weights.chunks_mut(group));
        for (number, (lines, weights)) in groups.enumerate() {
            for step in steps {
                let firsts = self.route.lines.through(step.row, 0);
                let placements = lines.chunks_exact_mut(length).zip(weights.iter_mut());
                for (index, (lines, weight)) in (number * group..).zip(placements) {
                    let crossing = [&lines[firsts[0]..], &lines[firsts[1]..], &lines[firsts[2]..]];
                    let Drawn { column, weight: weight_of_draw } =
                        draw_square(simd, crossing, &step.odds, &mut self.sums_before, rng);
                    *weight *= weight_of_draw;
                    for first in firsts {
                        lines[first + column] = TAKEN;
                    }
                    if self.recorded > 0 {
                        queens[index * self.recorded + step.row] = column as u16;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn scale_weights(&mut self) {
        let total: f64 = self.current.weights.iter().sum();
        if total > 0.0 {
            self.log_scale += total.ln();
            self.current.weights.iter_mut().for_each(|weight| *weight /= total);
        }
    }
}

impl Population {
    fn cleared(&mut self) -> &mut Self {
        self.lines.clear();
        self.weights.clear();
        self.queens.clear();
        self
    }
}
