//! Solutions that a half or a quarter turn leaves unchanged.
//!
//! No solution is its own mirror image for n > 1, so by Burnside's lemma there are
//! `(all + half-turn + 2 * quarter-turn) / 8` classes. The search places a whole orbit of two or
//! four queens at a time. The board stays symmetric, so if one of them is safe, all are.

use crate::work::{Halt, Job, Stop, Witness, Worker, scramble};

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

/// A row and a column.
type Square = (usize, usize);

/// Where a unit's search begins.
struct Start {
    taken: Taken,
    /// One queen of each orbit that is placed, but for the centre.
    queens: Vec<Square>,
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
    starts: Vec<Start>,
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
        let taken = if n % 2 == 1 { queen(n / 2, n / 2) } else { Taken::default() };
        let mut starts = vec![Start { taken, queens: Vec::new() }];
        let orbits_in_a_unit = match n {
            0..=11 => 0,
            12..=25 => 2,
            _ => 3,
        };
        for _ in 0..orbits_in_a_unit {
            starts = starts.iter().flat_map(|start| job.extensions(start)).collect();
        }
        let mut numbered: Vec<(u64, Start)> = (0..).map(scramble).zip(starts).collect();
        numbered.sort_by_key(|&(order, _)| order);
        job.starts = numbered.into_iter().map(|(_, start)| start).collect();
        job
    }

    fn extensions(&self, start: &Start) -> impl Iterator<Item = Start> {
        self.children(start.taken).map(|(square, taken)| Start {
            taken,
            queens: start.queens.iter().copied().chain([square]).collect(),
        })
    }

    fn queens(&self, unit: u64) -> impl Iterator<Item = Square> {
        self.starts[unit as usize].queens.iter().copied()
    }

    fn free_rows(&self, taken: Taken) -> u64 {
        !taken.rows & ((1 << (self.n / 2)) - 1)
    }

    /// Every safe orbit through the free row nearest the middle, where diagonals bind most.
    #[inline(always)]
    fn children(&self, taken: Taken) -> impl Iterator<Item = (Square, Taken)> {
        let row = self.free_rows(taken).ilog2() as usize;
        let attacked = taken.columns | taken.rising >> row | taken.falling >> (self.n - 1 - row);
        let mut free = self.peaceful[row] & !attacked;
        std::iter::from_fn(move || {
            let column = (free != 0).then(|| free.trailing_zeros() as usize)?;
            free &= free - 1;
            Some(((row, column), taken.with(self.orbits[row * self.n + column])))
        })
    }

    fn count(&self, taken: Taken, stop: &Stop) -> u64 {
        if self.free_rows(taken) == 0 {
            1
        } else if stop.is_set() {
            0
        } else {
            self.children(taken).map(|(_, child)| self.count(child, stop)).sum()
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

    fn describe(&self, unit: u64) -> String {
        let turn = if self.turn == Turn::Half { "half" } else { "quarter" };
        let squares = self.queens(unit).map(|(row, column)| format!("{}:{}", row + 1, column + 1));
        let squares = squares.collect::<Vec<_>>().join(",");
        match &*squares {
            "" => format!("all solutions that a {turn} turn fixes"),
            _ => format!("twice the solutions that a {turn} turn fixes, with queens on {squares}"),
        }
    }

    fn witness(&self) -> Option<Witness<'_>> {
        let means = "textbook backtracking on the coordinates of the queens".into();
        Some(Witness { job: Box::new(Textbook(self)), means })
    }

    fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
        Box::new(|unit: u64, stop: &Stop| -> Result<u128, Halt> {
            let count = u128::from(self.count(self.starts[unit as usize].taken, stop));
            stop.check().map(|()| if self.n > 1 { 2 * count } else { count })
        })
    }
}

/// The same units, searched from the top row down without masks or a table of orbits.
struct Textbook<'a>(&'a Symmetric);

impl Textbook<'_> {
    /// Adds the queen and its images, as far as they are safe, and says whether all were.
    fn add_orbit(&self, queens: &mut Vec<Square>, first: Square) -> bool {
        let (last, mut square) = (self.0.n - 1, first);
        loop {
            let (row, column) = square;
            let attacks =
                |&(r, c): &Square| r == row || c == column || r.abs_diff(row) == c.abs_diff(column);
            if queens.iter().any(attacks) {
                return false;
            }
            queens.push(square);
            square = match self.0.turn {
                Turn::Half => (last - row, last - column),
                Turn::Quarter => (column, last - row),
            };
            if square == first {
                return true;
            }
        }
    }

    fn complete(&self, queens: &mut Vec<Square>, stop: &Stop) -> u128 {
        let is_free = |row: &usize| queens.iter().all(|queen| queen.0 != *row);
        let Some(row) = (0..self.0.n).find(is_free) else { return 1 };
        let (before, mut count) = (queens.len(), 0);
        for column in (0..self.0.n).take_while(|_| !stop.is_set()) {
            if self.add_orbit(queens, (row, column)) {
                count += self.complete(queens, stop);
            }
            queens.truncate(before);
        }
        count
    }
}

impl Job for Textbook<'_> {
    fn units(&self) -> u64 {
        self.0.units()
    }

    fn nominal_seconds(&self, unit: u64) -> f64 {
        const SLOWDOWN: f64 = 30.0;
        SLOWDOWN * self.0.nominal_seconds(unit)
    }

    fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
        Box::new(|unit: u64, stop: &Stop| -> Result<u128, Halt> {
            let mut queens = Vec::new();
            let safe = self.0.queens(unit).all(|square| self.add_orbit(&mut queens, square));
            // A unit with given queens stands for its mirror image too.
            let weight = if queens.is_empty() { 1 } else { 2 };
            let count = if safe { weight * self.complete(&mut queens, stop) } else { 0 };
            stop.check().map(|()| count)
        })
    }
}

#[test]
fn the_textbook_search_gives_every_unit_the_same_subtotal() {
    for (n, turn) in (0..=17).flat_map(|n| [(n, Turn::Half), (n, Turn::Quarter)]) {
        let (job, stop) = (Symmetric::new(n, turn), Stop::default());
        let witness = job.witness().unwrap().job;
        for unit in 0..job.units() {
            let [own, other] =
                [&job, &*witness].map(|job: &dyn Job| job.worker(0).run(unit, &stop));
            assert_eq!(own.unwrap(), other.unwrap(), "n = {n}, {}", job.describe(unit));
        }
    }
}
