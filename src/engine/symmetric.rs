//! Solutions that a half or a quarter turn leaves unchanged.
//!
//! No solution is its own mirror image for n > 1, so by Burnside's lemma there are
//! `(all + half-turn + 2 * quarter-turn) / 8` classes. The search places a whole orbit of two or
//! four queens at a time. The board stays symmetric, so if one of them is safe, all are.

use crate::work::{Halt, Job, Stop, Worker, scramble};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    Half,
    Quarter,
}

/// The lines that some queens take.
#[derive(Clone, Copy, Debug, Default)]
struct Taken {
    rows: u64,
    columns: u64,
    /// Bit `row + column`.
    rising: u64,
    /// Bit `column - row + n - 1`.
    falling: u64,
}

impl Taken {
    fn with(self, other: Taken) -> Taken {
        Taken {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            rising: self.rising | other.rising,
            falling: self.falling | other.falling,
        }
    }
}

/// Counting as a job. A unit is a placement of the first orbit or two.
/// Checkpoints name units by number, so their order is part of the journal format.
pub(crate) struct Symmetric {
    n: usize,
    turn: Turn,
    /// The orbit of each square in the top half of the board, row by row.
    orbits: Vec<Taken>,
    /// For each of those rows, the squares whose orbit does not attack itself.
    peaceful: Vec<u64>,
    starts: Vec<Taken>,
}

impl Symmetric {
    pub(crate) fn new(n: usize, turn: Turn) -> Self {
        let queen = |row: usize, column: usize| Taken {
            rows: 1 << row,
            columns: 1 << column,
            rising: 1 << (row + column),
            falling: 1 << (column + n - 1 - row),
        };
        let mut job =
            Symmetric { n, turn, orbits: vec![], peaceful: vec![0; n / 2], starts: vec![] };
        for (r, c) in (0..n / 2).flat_map(|row| (0..n).map(move |column| (row, column))) {
            let images = [(r, c), (n - 1 - r, n - 1 - c), (c, n - 1 - r), (n - 1 - c, r)];
            let images = &images[..if turn == Turn::Half { 2 } else { 4 }];
            let orbit = images.iter().fold(Taken::default(), |all, &(r, c)| all.with(queen(r, c)));
            let lines = [orbit.rows, orbit.columns, orbit.rising, orbit.falling];
            if lines.iter().all(|taken| taken.count_ones() as usize == images.len()) {
                job.peaceful[r] |= 1 << c;
            }
            job.orbits.push(orbit);
        }
        // The first orbit keeps to the left half; the mirror images double the count.
        if let Some(first_row) = job.peaceful.last_mut() {
            *first_row &= (1 << (n / 2)) - 1;
        }

        // Only the centre is its own image, and an odd board needs one such queen.
        let mut starts = vec![if n % 2 == 1 { queen(n / 2, n / 2) } else { Taken::default() }];
        let orbits_in_a_unit = match n {
            0..=11 => 0,
            12..=25 => 2,
            _ => 3,
        };
        for _ in 0..orbits_in_a_unit {
            starts = starts.into_iter().flat_map(|taken| job.children(taken)).collect();
        }
        let mut numbered: Vec<(u64, Taken)> = (0..).map(scramble).zip(starts).collect();
        numbered.sort_by_key(|&(order, _)| order);
        job.starts = numbered.into_iter().map(|(_, taken)| taken).collect();
        job
    }

    fn free_rows(&self, taken: Taken) -> u64 {
        !taken.rows & ((1 << (self.n / 2)) - 1)
    }

    /// Every safe orbit through the free row nearest the middle, where diagonals bind most.
    #[inline(always)]
    fn children(&self, taken: Taken) -> impl Iterator<Item = Taken> {
        let row = self.free_rows(taken).ilog2() as usize;
        let attacked = taken.columns | taken.rising >> row | taken.falling >> (self.n - 1 - row);
        let mut free = self.peaceful[row] & !attacked;
        std::iter::from_fn(move || {
            let column = (free != 0).then(|| free.trailing_zeros() as usize)?;
            free &= free - 1;
            Some(taken.with(self.orbits[row * self.n + column]))
        })
    }

    fn count(&self, taken: Taken, stop: &Stop) -> u64 {
        if self.free_rows(taken) == 0 {
            1
        } else if stop.is_set() {
            0
        } else {
            self.children(taken).map(|child| self.count(child, stop)).sum()
        }
    }
}

impl Job for Symmetric {
    fn units(&self) -> u64 {
        self.starts.len() as u64
    }

    fn nominal_seconds(&self, _unit: u64) -> f64 {
        let (at_twenty, growth) = if self.turn == Turn::Half { (0.1, 3.1) } else { (1e-4, 1.7) };
        at_twenty * f64::powi(growth, self.n as i32 - 20) / self.units() as f64
    }

    fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
        Box::new(|unit: u64, stop: &Stop| -> Result<u128, Halt> {
            let count = u128::from(self.count(self.starts[unit as usize], stop));
            stop.check().map(|()| if self.n > 1 { 2 * count } else { count })
        })
    }
}
