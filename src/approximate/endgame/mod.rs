//! The endgame: the last rows, where most placements die and luck would matter most.
//!
//! Here a placement is a *position*: the free squares of every row that is left. Each position
//! moves in its tightest line, in every way that it can. The moves are then thinned: each is kept
//! with a chance proportional to its weight times its promise, and its weight is divided by that
//! chance. A position's promise comes from looking ahead at the free squares of all its rows.
//!
//! While there is room for every move, none is dropped, so on a small board the search is
//! exhaustive. A move costs a pass over the rows that are left.

mod any_rows;
mod edge_rows;
mod layout;

pub(super) use any_rows::AnyRows;
pub(super) use edge_rows::EdgeRows;
pub(super) use layout::PositionLayout;

use super::opening::Opening;
use super::route::EDGE_ROWS;
use crate::simd::sampling::Sampling;
use fastrand::Rng;

/// Fitted to error² × seconds on empty boards of size 30 to 1000. The room for positions grows
/// by this factor with each row, since their number of moves falls.
const GROWTH: f64 = 1.05;

#[derive(Clone, Copy, Default)]
struct Move {
    /// The index of the position that it is made in.
    from: u32,
    slot: u8,
    bit: u8,
}

/// One thread's endgame. It keeps its memory from run to run.
pub(super) struct Endgame<L: PositionLayout> {
    layout: L,
    rows: usize,
    positions: Vec<L::Position>,
    weights: Vec<f64>,
    next_positions: Vec<L::Position>,
    moves: Vec<Move>,
    candidates: Candidates,
}

impl<L: PositionLayout> Endgame<L> {
    pub(super) fn new(layout: L, rows: usize) -> Self {
        Endgame {
            layout,
            rows,
            positions: Vec::new(),
            weights: Vec::new(),
            next_positions: Vec::new(),
            moves: Vec::new(),
            candidates: Candidates::default(),
        }
    }

    /// Completes the opening's placements, with room for `room` positions at first. Returns
    /// whether it followed every move that could lead to a solution.
    #[inline(always)]
    pub(super) fn play<S: Sampling>(
        &mut self,
        simd: S,
        opening: &Opening,
        room: usize,
        rng: &mut Rng,
    ) -> bool {
        let mut room = room as f64;
        let mut is_exhaustive = self.start(simd, opening, room, rng);
        for rows_left in (0..self.rows).rev() {
            if rows_left < EDGE_ROWS {
                room *= GROWTH;
            }
            is_exhaustive &= self.fill_a_row(simd, room, rng);
        }
        is_exhaustive
    }

    /// The weight of each solution that was reached.
    pub(super) fn weights(&self) -> &[f64] {
        &self.weights
    }

    pub(super) fn solution(&self, index: usize, opening: &Opening) -> Vec<u16> {
        self.layout.solution(&self.positions[index], opening)
    }

    #[inline(always)]
    fn start<S: Sampling>(&mut self, simd: S, opening: &Opening, room: f64, rng: &mut Rng) -> bool {
        self.layout.clear(opening.placements().len());
        self.next_positions.clear();
        self.candidates.weights.clear();
        self.candidates.scores.clear();
        for (origin, (lines, weight)) in (0..).zip(opening.placements()) {
            let position = self.layout.position(simd, lines, origin);
            self.next_positions.push(position);
            self.candidates.weights.push(weight);
            self.candidates.scores.push(self.layout.freedom(simd, &position));
        }
        let kept_all = self.candidates.thin(room, &mut self.weights, rng);
        self.positions.clear();
        let kept = self.candidates.kept.iter();
        self.positions.extend(kept.map(|&index| self.next_positions[index as usize]));
        kept_all
    }

    #[inline(always)]
    fn fill_a_row<S: Sampling>(&mut self, simd: S, room: f64, rng: &mut Rng) -> bool {
        let count = self.list_moves(simd);
        let moves = &self.moves[..count];
        let Candidates { weights, scores, .. } = &mut self.candidates;
        weights.resize(count, 0.0);
        scores.resize(count, 0.0);
        for ((&Move { from, slot, bit }, weight), score) in moves.iter().zip(weights).zip(scores) {
            let after =
                self.layout.after(simd, &self.positions[from as usize], slot.into(), bit.into());
            *score = self.layout.freedom(simd, &after);
            *weight = self.weights[from as usize];
        }
        let kept_all = self.candidates.thin(room, &mut self.weights, rng);

        // Making the kept moves again is cheaper than storing the outcome of every move.
        self.next_positions.clear();
        for &index in &self.candidates.kept {
            let Move { from, slot, bit } = moves[index as usize];
            let after =
                self.layout.after(simd, &self.positions[from as usize], slot.into(), bit.into());
            self.next_positions.push(after);
        }
        std::mem::swap(&mut self.positions, &mut self.next_positions);
        kept_all
    }

    /// Writes the moves of all positions at the start of `self.moves`, and returns their number.
    #[inline(always)]
    fn list_moves<S: Sampling>(&mut self, simd: S) -> usize {
        // Moves are written this many at a time, needed or not, which spares an unpredictable
        // branch. The next position's overwrite those that were not.
        const AT_A_TIME: usize = 4;
        let mut count = 0;
        for (from, position) in (0..).zip(&self.positions) {
            if self.moves.len() < count + u64::BITS as usize {
                self.moves.resize(count + 1024, Move::default());
            }
            let (slot, mut bits) = self.layout.moves(simd, position);
            let mut next = count;
            count += bits.count_ones() as usize;
            loop {
                for place in &mut self.moves[next..next + AT_A_TIME] {
                    *place = Move { from, slot: slot as u8, bit: bits.trailing_zeros() as u8 };
                    bits &= bits.wrapping_sub(1);
                }
                next += AT_A_TIME;
                if bits == 0 {
                    break;
                }
            }
        }
        count
    }
}

/// The positions that compete for room.
#[derive(Default)]
struct Candidates {
    weights: Vec<f64>,
    /// Each one's freedom, which [`thin`](Self::thin) turns into its weight times its promise.
    scores: Vec<f64>,
    /// The indices of those that were kept.
    kept: Vec<u32>,
}

impl Candidates {
    /// Keeps at most about `room`, and writes their new weights to `kept_weights`. Returns whether
    /// it kept all that have any promise.
    #[inline(always)]
    fn thin(&mut self, room: f64, kept_weights: &mut Vec<f64>, rng: &mut Rng) -> bool {
        // Chances are whole numbers, out of this many, so that they are exactly what they seem.
        const CERTAIN: u64 = 1 << 30;
        let mut alive = 0;
        for (score, weight) in self.scores.iter_mut().zip(&self.weights) {
            // Freedom overrates a position, since the queens to come attack each other. Its power
            // of 3/4 is a better promise.
            let root = score.sqrt();
            *score = weight * root * root.sqrt();
            alive += usize::from(*score > 0.0);
        }
        let keeps_all = alive as f64 <= room;
        let total: f64 = self.scores.iter().sum();
        let scale = if keeps_all { f64::MAX } else { room * CERTAIN as f64 / total };
        let chance = |score: f64| {
            let rounded_up = (score * scale).min((CERTAIN - 1) as f64) as i64 as u64 + 1;
            if score > 0.0 { rounded_up } else { 0 }
        };

        // One is kept each time that the running sum of the chances passes a whole number.
        self.kept.resize(self.scores.len(), 0);
        let mut running_sum = rng.u64(..CERTAIN);
        for (index, &score) in (0..).zip(&self.scores) {
            self.kept[(running_sum / CERTAIN) as usize] = index;
            running_sum += chance(score);
        }
        self.kept.truncate((running_sum / CERTAIN) as usize);

        kept_weights.clear();
        kept_weights.extend(self.kept.iter().map(|&index| {
            let index = index as usize;
            self.weights[index] * CERTAIN as f64 / chance(self.scores[index]) as i64 as f64
        }));
        keeps_all
    }
}
