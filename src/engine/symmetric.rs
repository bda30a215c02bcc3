//! Counts the solutions that a half or a quarter turn leaves unchanged, for counts up to symmetry.
//!
//! For n > 1, no solution is its own mirror image. So by Burnside's lemma, the number of solutions
//! that differ by more than a rotation or a reflection is
//!
//! ```text
//! (all + half-turn + 2 * quarter-turn) / 8
//! ```
//!
//! The search is a backtracker on bitmasks. It places a whole *orbit* at a time: a queen and her
//! one or three images under the turn. The board stays symmetric, so if one of them is safe, all
//! are. It is at most half as deep as a search for all solutions, and costs little beside the
//! count.

use crate::bits::set_bits;
use crate::work::{Halt, Job, Stop, Witness, Worker, scramble};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    Half,
    Quarter,
}

impl Turn {
    /// How many queens an orbit has, away from the centre.
    fn order(self) -> usize {
        match self {
            Turn::Half => 2,
            Turn::Quarter => 4,
        }
    }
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
    fn by_queen(n: usize, (row, column): RowAndColumn) -> Taken {
        Taken {
            rows: 1 << row,
            columns: 1 << column,
            rising: 1 << (row + column),
            falling: 1 << (column + n - 1 - row),
        }
    }

    /// Whether these are the lines of so many queens of which no two share one.
    fn are_distinct_for(self, queens: usize) -> bool {
        let lines = [self.rows, self.columns, self.rising, self.falling];
        lines.iter().all(|taken| taken.count_ones() as usize == queens)
    }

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
type RowAndColumn = (usize, usize);

/// Where a unit's search begins.
struct UnitStart {
    taken: Taken,
    /// One queen of each orbit that is placed, but for the centre.
    queens: Vec<RowAndColumn>,
}

/// Counting as a job. A unit is a placement of the first few orbits. Checkpoints name units by
/// number, so **their order is part of the journal format**.
pub(crate) struct Symmetric {
    n: usize,
    turn: Turn,
    /// The lines that the orbit of each square takes, for the top half of the board, row by row.
    /// Every orbit but the centre has a queen there.
    orbits: Vec<Taken>,
    /// For each of those rows, the squares whose orbit does not attack itself.
    peaceful: Vec<u64>,
    starts: Vec<UnitStart>,
}

impl Symmetric {
    pub(crate) fn new(n: usize, turn: Turn) -> Self {
        let mut orbits = Vec::new();
        let mut peaceful = vec![0; n / 2];
        for (r, peaceful) in peaceful.iter_mut().enumerate() {
            for c in 0..n {
                // The square, its image under the half turn, and those under the quarter turns.
                let images = [(r, c), (n - 1 - r, n - 1 - c), (c, n - 1 - r), (n - 1 - c, r)];
                let queens = images[..turn.order()].iter().map(|&at| Taken::by_queen(n, at));
                let orbit = queens.fold(Taken::default(), Taken::with);
                if orbit.are_distinct_for(turn.order()) {
                    *peaceful |= 1 << c;
                }
                orbits.push(orbit);
            }
        }
        // The search begins in the row nearest the middle. That queen keeps to the left half, and
        // the mirror images double the count.
        if let Some(first_searched) = peaceful.last_mut() {
            *first_searched &= (1 << (n / 2)) - 1;
        }
        let mut job = Symmetric { n, turn, orbits, peaceful, starts: Vec::new() };
        job.starts = job.make_starts();
        job
    }

    /// The start of each unit, in the order of their numbers.
    fn make_starts(&self) -> Vec<UnitStart> {
        let n = self.n;
        // Only the centre is its own image, and an odd board needs one such queen.
        let taken = if n % 2 == 1 { Taken::by_queen(n, (n / 2, n / 2)) } else { Taken::default() };
        let mut starts = vec![UnitStart { taken, queens: Vec::new() }];
        let orbits_in_a_unit = match n {
            0..=11 => 0,
            12..=25 => 2,
            _ => 3,
        };
        for _ in 0..orbits_in_a_unit {
            starts = starts.iter().flat_map(|start| self.extensions(start)).collect();
        }
        // Shuffled in a fixed way, so that the first units to finish are typical of the rest.
        let mut shuffled: Vec<(u64, UnitStart)> = (0..).map(scramble).zip(starts).collect();
        shuffled.sort_by_key(|&(order, _)| order);
        shuffled.into_iter().map(|(_, start)| start).collect()
    }

    /// Each way to add one orbit to a start.
    fn extensions(&self, start: &UnitStart) -> impl Iterator<Item = UnitStart> {
        self.children(start.taken).map(|(square, taken)| UnitStart {
            taken,
            queens: start.queens.iter().copied().chain([square]).collect(),
        })
    }

    fn queens(&self, unit: u64) -> impl Iterator<Item = RowAndColumn> {
        self.starts[unit as usize].queens.iter().copied()
    }

    /// The rows of the top half that have no queen yet.
    fn free_rows(&self, taken: Taken) -> u64 {
        !taken.rows & ((1 << (self.n / 2)) - 1)
    }

    /// Every safe orbit through the free row nearest the middle, where the diagonals rule out the
    /// most. Each comes as its square in that row, and with all the lines that are then taken.
    #[inline(always)]
    fn children(&self, taken: Taken) -> impl Iterator<Item = (RowAndColumn, Taken)> {
        let row = self.free_rows(taken).ilog2() as usize;
        let attacked = taken.columns | taken.rising >> row | taken.falling >> (self.n - 1 - row);
        set_bits(self.peaceful[row] & !attacked)
            .map(move |column| ((row, column), taken.with(self.orbits[row * self.n + column])))
    }

    /// The ways to complete a placement. It means nothing once `stop` is set.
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
        Some(Witness {
            original: self,
            means: "textbook backtracking on the coordinates of the queens",
            slowdown: 30.0,
            least_memory: 0,
            worker: Box::new(move |_| {
                Box::new(|unit, stop: &Stop| Textbook(self).subtotal(unit, stop))
            }),
        })
    }

    fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
        Box::new(|unit: u64, stop: &Stop| -> Result<u128, Halt> {
            let count = u128::from(self.count(self.starts[unit as usize].taken, stop));
            stop.check().map(|()| if self.n > 1 { 2 * count } else { count })
        })
    }
}

/// The witness for audits: it searches each unit from the top row down, without masks or a table
/// of orbits.
struct Textbook<'a>(&'a Symmetric);

impl Textbook<'_> {
    /// Adds the queen and its images, as far as they are safe, and says whether all were.
    fn add_orbit(&self, queens: &mut Vec<RowAndColumn>, first: RowAndColumn) -> bool {
        let (last, mut square) = (self.0.n - 1, first);
        loop {
            let (row, column) = square;
            let attacks = |&(r, c): &RowAndColumn| {
                r == row || c == column || r.abs_diff(row) == c.abs_diff(column)
            };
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

    /// The ways to complete `queens`, which is left as it was.
    fn complete(&self, queens: &mut Vec<RowAndColumn>, stop: &Stop) -> u128 {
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

    fn subtotal(&self, unit: u64, stop: &Stop) -> Result<u128, Halt> {
        let mut queens = Vec::new();
        let safe = self.0.queens(unit).all(|square| self.add_orbit(&mut queens, square));
        // A unit with given queens stands for its mirror image too.
        let weight = if queens.is_empty() { 1 } else { 2 };
        let count = if safe { weight * self.complete(&mut queens, stop) } else { 0 };
        stop.check().map(|()| count)
    }
}

#[test]
fn the_textbook_search_gives_every_unit_the_same_subtotal() {
    for (n, turn) in (0..=17).flat_map(|n| [(n, Turn::Half), (n, Turn::Quarter)]) {
        let (job, stop) = (Symmetric::new(n, turn), Stop::default());
        let witness = job.witness().unwrap();
        for unit in 0..job.units() {
            let [own, other] =
                [&job as &dyn Job, &witness].map(|job| job.worker(0).run(unit, &stop));
            assert_eq!(own.unwrap(), other.unwrap(), "n = {n}, {}", job.describe(unit));
        }
    }
}
