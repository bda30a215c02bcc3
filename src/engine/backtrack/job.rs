//! Backtracking as a job: a unit's subtotals are the solutions that begin with its prefix.
//!
//! A total needs only their number. A count by square visits each, and takes about twice as long.

use super::method::Method;
use super::prefixes::Prefixes;
use super::rows::Rows;
use super::search::Search;
use super::tight::for_each_solution;
use super::tree_size::{QUICK_SAMPLE, textbook_levels};
use crate::board::Board;
use crate::engine::Breakdown;
use crate::engine::reference::Solver;
use crate::simd::Backend;
use crate::work::{Budget, Expense, Halt, Job, Stop, Witness, Worker};
use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// How many times as long the search from the top takes if it visits each solution, from
/// `--by-square` on the empty board of n = 15.
const VISITING: f64 = 1.7;
/// The time of a whole count, in units, over that of one search of as many nodes. It is the
/// median of 15 boards of n = 15 to 26, with up to nine given queens or a third of the squares
/// blocked.
const IN_UNITS: f64 = 1.4;

/// How many times as fast the tight search must seem. The samples are rough, and the search from
/// the top is the safer.
const MARGIN: f64 = 1.2;
/// A tight search that is longer than this is measured again, unit by unit.
const LONG_SECONDS: f64 = 0.05;

/// About how long one core takes to count a board. `auto` weighs it against the parity engine.
pub(crate) fn expected_seconds(board: &Board, breakdown: Breakdown) -> f64 {
    let share = if board.is_empty() { 0.5 } else { 1.0 };
    let (method, seconds) =
        match Method::choose(&[Rows::new(board).settled()], QUICK_SAMPLE, MARGIN) {
            (Method::TightestFirst, LONG_SECONDS..) => {
                let job = Backtrack::new(board, false, Backend::Portable);
                (job.method, job.seconds)
            }
            (method, seconds) => (method, share * seconds),
        };
    let visits_each = (method, breakdown) == (Method::TopDown, Breakdown::Square);
    IN_UNITS * seconds * if visits_each { VISITING } else { 1.0 }
}

/// The method for all units, and its seconds. The tight search would not have begun with the first
/// rows, so the units can take it many times as long as the whole board would.
fn choose_method(prefixes: &Prefixes, rows: &Rows) -> (Method, f64) {
    const SAMPLED_UNITS: usize = 256;
    match Method::choose(std::slice::from_ref(rows), QUICK_SAMPLE, MARGIN) {
        (Method::TightestFirst, LONG_SECONDS..) => {
            let all = (0..prefixes.units()).map(|unit| prefixes.of(unit));
            let allowed = all.filter(|prefix| rows.allows(prefix));
            let sampled = allowed.clone().take(SAMPLED_UNITS);
            let units: Vec<Rows> = sampled.map(|prefix| rows.below(prefix)).collect();
            let (method, seconds) = Method::choose(&units, 8 * QUICK_SAMPLE, MARGIN);
            (method, seconds * allowed.count() as f64 / units.len().max(1) as f64)
        }
        choice => choice,
    }
}

pub(crate) struct Backtrack {
    pub(super) board: Board,
    pub(super) prefixes: Prefixes,
    pub(super) breakdown: Breakdown,
    /// The board as it is searched, less what its forced queens attack.
    rows: Rows,
    backend: Backend,
    pub(super) method: Method,
    /// The expected time of all units.
    pub(super) seconds: f64,
}

impl Backtrack {
    pub(crate) fn new(board: &Board, second_plan: bool, backend: Backend) -> Self {
        let prefixes = Prefixes::new(board, second_plan);
        let rows = prefixes.rows.clone().settled();
        let (method, seconds) = choose_method(&prefixes, &rows);
        let (board, breakdown) = (board.clone(), Breakdown::Total);
        Backtrack { board, prefixes, breakdown, rows, backend, method, seconds }
    }

    /// Gives each unit a subtotal for each column of the first row, or for each square.
    pub(crate) fn with(self, breakdown: Breakdown) -> Self {
        Backtrack { breakdown, ..self }
    }

    /// Adds a unit's mirror image to its subtotals, if it stands for that too.
    pub(super) fn with_image(&self, unit: u64, subtotals: Vec<u128>) -> Vec<u128> {
        if !self.prefixes.has_image(unit) {
            return subtotals;
        }
        let rows = subtotals.chunks(self.rows.size());
        rows.flat_map(|row| row.iter().zip(row.iter().rev()).map(|(own, image)| own + image))
            .collect()
    }

    /// The board with the unit's queens on it.
    fn board_of(&self, unit: u64) -> Rows {
        self.rows.below(self.prefixes.of(unit))
    }

    /// The one subtotal that all of a unit's solutions add to, if there is such a one.
    fn only_subtotal(&self, unit: u64) -> Option<usize> {
        match self.breakdown {
            Breakdown::Total => Some(0),
            Breakdown::FirstRow if !self.prefixes.rows_reversed => {
                self.prefixes.queens(unit).next().map(|(_, column)| column)
            }
            _ => None,
        }
    }
}

/// The reference engine does not look ahead, so a sparse board can take it for ever. An audit uses
/// it only up to so many of its nodes for each second of the count, which is 2000 times as long.
const MOST_REFERENCE_NODES: f64 = 1.5e10;

/// Completes each unit by the reference engine, for audits. That shares only the list of prefixes.
struct ByReference<'a>(&'a Backtrack);

impl Worker for ByReference<'_> {
    fn run(&mut self, unit: u64, stop: &Stop) -> Result<u128, Halt> {
        Ok(self.subtotals(unit, stop)?.iter().sum())
    }

    fn subtotals(&mut self, unit: u64, stop: &Stop) -> Result<Vec<u128>, Halt> {
        let mut board = self.0.board.clone();
        for (row, column) in self.0.prefixes.queens(unit) {
            board.place(row, column)?;
        }
        Ok(self.0.with_image(unit, Solver::new(&board).count(self.0.breakdown, stop)?))
    }
}

impl Job for Backtrack {
    fn units(&self) -> u64 {
        self.prefixes.units()
    }

    fn width(&self) -> usize {
        self.breakdown.width(self.rows.size())
    }

    /// On an empty board, how far the first row's queen is from the nearer side, from 1.
    fn class(&self, unit: u64) -> Option<usize> {
        let column = usize::from(*self.prefixes.of(unit).first()?);
        self.board.is_empty().then(|| column.min(self.rows.size() - 1 - column) + 1)
    }

    fn describe(&self, unit: u64) -> String {
        let queens = self.prefixes.queens(unit);
        let queens: Vec<String> =
            queens.map(|(row, column)| format!("{}:{}", row + 1, column + 1)).collect();
        let images = if self.prefixes.has_image(unit) { ", and their mirror images" } else { "" };
        match &queens[..] {
            [] => "all solutions".into(),
            _ => format!("the solutions with queens on {}{images}", queens.join(",")),
        }
    }

    fn witness(&self) -> Option<Witness<'_>> {
        let nodes: f64 = textbook_levels(&self.prefixes.rows, 4 * QUICK_SAMPLE).iter().sum();
        (nodes <= MOST_REFERENCE_NODES * self.seconds.max(5e-4)).then(|| Witness {
            original: self,
            means: "the reference engine",
            slowdown: 200.0,
            least_memory: 0,
            worker: Box::new(move |_| Box::new(ByReference(self))),
        })
    }

    fn nominal_seconds(&self, _unit: u64) -> f64 {
        self.seconds / self.units() as f64
    }

    fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
        Box::new(Searcher { job: self, search: Search::new(self.backend), nodes: 0 })
    }
}

/// One thread's search.
struct Searcher<'a> {
    job: &'a Backtrack,
    search: Search,
    /// How many nodes the latest unit visited.
    nodes: u64,
}

impl Searcher<'_> {
    /// A unit's subtotals without its image. They are short if `give_up` says so first.
    fn own_subtotals(&mut self, unit: u64, give_up: &dyn Fn() -> bool) -> Vec<u128> {
        let (job, n) = (self.job, self.job.rows.size());
        let mut subtotals = vec![0; job.width()];
        // The prefixes ignore what forced queens attack, so these may rule out nearly all of them.
        if !job.rows.allows(job.prefixes.of(unit)) {
            return subtotals;
        }
        let board = job.board_of(unit);
        if let Some(only) = job.only_subtotal(unit) {
            subtotals[only] = self.count(&board, give_up);
            return subtotals;
        }
        // These grow by one at a time, so no machine could make them overflow.
        let mut by_square = vec![[0u64; 64]; n];
        self.for_each(&board, give_up, |columns| {
            for (row, &column) in by_square.iter_mut().zip(columns) {
                row[usize::from(column) % 64] += 1;
            }
        });
        for (row, counts) in by_square.iter().enumerate() {
            for (column, &count) in counts[..n].iter().enumerate() {
                let (row, column) = job.prefixes.given_square(row, column);
                // A count by first row has no subtotals for the other rows.
                if let Some(subtotal) = subtotals.get_mut(row * n + column) {
                    *subtotal = count.into();
                }
            }
        }
        subtotals
    }

    fn count(&mut self, board: &Rows, give_up: &dyn Fn() -> bool) -> u128 {
        let mut count = 0;
        if self.job.method == Method::TopDown {
            count = self.search.count(board, give_up);
            self.nodes = self.search.nodes();
        } else {
            self.for_each(board, give_up, |_| count += 1);
        }
        count
    }

    fn for_each(&mut self, board: &Rows, give_up: &dyn Fn() -> bool, mut visit: impl FnMut(&[u8])) {
        let mut visit = |columns: &[u8]| {
            visit(columns);
            ControlFlow::Continue(())
        };
        // A search breaks only if it gives up, which the caller can see for itself.
        if self.job.method == Method::TopDown {
            let _ = self.search.for_each(board, give_up, &mut visit);
            self.nodes = self.search.nodes();
        } else {
            self.nodes = 0;
            let at_each_node = || {
                self.nodes += 1;
                give_up()
            };
            let _ = for_each_solution(board, at_each_node, visit);
        }
    }
}

impl Worker for Searcher<'_> {
    fn run(&mut self, unit: u64, stop: &Stop) -> Result<u128, Halt> {
        Ok(self.subtotals(unit, stop)?.iter().sum())
    }

    fn subtotals(&mut self, unit: u64, stop: &Stop) -> Result<Vec<u128>, Halt> {
        let subtotals = self.own_subtotals(unit, &|| stop.is_set());
        stop.check().map(|()| self.job.with_image(unit, subtotals))
    }

    /// Times the start of the search, and measures the whole tree by a sample.
    fn project(&mut self, unit: u64, _: &Budget, stop: &Stop) -> Result<Expense, Halt> {
        const ENOUGH: Duration = Duration::from_millis(100);
        const LARGE_SAMPLE: usize = 4096;
        let (start, asked, timed_out) = (Instant::now(), Cell::new(0u32), Cell::new(false));
        self.own_subtotals(unit, &|| {
            // The clock is slow beside a node of the tight search.
            asked.set(asked.get().wrapping_add(1));
            if asked.get().is_multiple_of(256) && start.elapsed() > ENOUGH {
                timed_out.set(true);
            }
            timed_out.get() || stop.is_set()
        });
        let cost = Expense::from(start.elapsed());
        stop.check()?;
        if !timed_out.get() {
            return Ok(cost);
        }
        let all_nodes = self.job.method.nodes(&[self.job.board_of(unit)], LARGE_SAMPLE);
        let factor = (all_nodes / self.nodes as f64).max(1.0);
        Ok(cost * factor)
    }
}
