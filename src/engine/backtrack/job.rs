//! Backtracking as a job.

use super::method::{Method, QUICK_SAMPLE};
use super::plan::Plan;
use super::rows::Rows;
use super::search::Search;
use super::tight::for_each_solution;
use crate::board::Board;
use crate::engine::Breakdown;
use crate::engine::reference::Solver;
use crate::work::{Halt, Job, Stop, Witness, Worker};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// The samples that choose a method are rough, and the usual one is the safer.
const MARGIN: f64 = 1.2;
/// A search that is longer than this is worth a closer look.
const LONG_SECONDS: f64 = 0.3;

/// About how long one core takes to count a board.
pub(crate) fn expected_seconds(board: &Board) -> f64 {
    let share = if board.is_empty() { 0.5 } else { 1.0 };
    match Method::choose(&[Rows::new(board).settled()], QUICK_SAMPLE, MARGIN) {
        (Method::TightestFirst, LONG_SECONDS..) => Backtrack::new(board, false).seconds,
        (_, seconds) => share * seconds,
    }
}

/// The method for a plan, and its seconds. The tight search would not have begun with the first
/// rows, so the units can take it many times as long as the whole board.
fn choose_method(plan: &Plan, rows: &Rows) -> (Method, f64) {
    const UNITS: u64 = 256;
    match Method::choose(std::slice::from_ref(rows), QUICK_SAMPLE, MARGIN) {
        (Method::TightestFirst, LONG_SECONDS..) => {
            let sampled = 0..plan.units().min(UNITS);
            let units: Vec<Rows> = sampled.map(|unit| rows.below(plan.prefix(unit))).collect();
            let (method, seconds) = Method::choose(&units, 8 * QUICK_SAMPLE, MARGIN);
            (method, seconds * plan.units() as f64 / units.len().max(1) as f64)
        }
        choice => choice,
    }
}

pub(crate) struct Backtrack {
    board: Board,
    plan: Plan,
    breakdown: Breakdown,
    /// The plan's rows, less what their forced queens attack.
    rows: Rows,
    pub(super) method: Method,
    seconds: f64,
}

impl Backtrack {
    pub(crate) fn new(board: &Board, second_plan: bool) -> Self {
        let plan = Plan::new(board, second_plan);
        let rows = plan.rows.clone().settled();
        let (method, seconds) = choose_method(&plan, &rows);
        Backtrack { board: board.clone(), plan, breakdown: Breakdown::Total, rows, method, seconds }
    }

    /// The units stay the same.
    pub(crate) fn with(self, breakdown: Breakdown) -> Self {
        Backtrack { breakdown, ..self }
    }

    /// Adds a unit's mirror image to its subtotals, if it stands for that too.
    fn with_image(&self, unit: u64, subtotals: Vec<u128>) -> Vec<u128> {
        if !self.plan.has_image(unit) {
            return subtotals;
        }
        let rows = subtotals.chunks(self.rows.size());
        rows.flat_map(|row| row.iter().zip(row.iter().rev()).map(|(own, image)| own + image))
            .collect()
    }
}

impl Job for Backtrack {
    fn units(&self) -> u64 {
        self.plan.units()
    }

    fn width(&self) -> usize {
        self.breakdown.width(self.rows.size())
    }

    /// On an empty board, how far the first row's queen is from the nearer side, from 1.
    fn class(&self, unit: u64) -> Option<usize> {
        let column = usize::from(*self.plan.prefix(unit).first()?);
        self.board.is_empty().then(|| column.min(self.rows.size() - 1 - column) + 1)
    }

    fn describe(&self, unit: u64) -> String {
        let queens = self.plan.squares(self.plan.prefix(unit));
        let queens: Vec<String> =
            queens.map(|(row, column)| format!("{}:{}", row + 1, column + 1)).collect();
        let images = if self.plan.has_image(unit) { ", and their mirror images" } else { "" };
        match &queens[..] {
            [] => "all solutions".into(),
            _ => format!("the solutions with queens on {}{images}", queens.join(",")),
        }
    }

    fn witness(&self) -> Option<Witness<'_>> {
        // The reference engine goes from the top, where a sparse board would take it for ever.
        (self.method == Method::TopDown).then(|| Witness {
            job: Box::new(ByReference(self)),
            means: "the reference engine".into(),
        })
    }

    fn nominal_seconds(&self, _unit: u64) -> f64 {
        self.seconds / self.units() as f64
    }

    fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
        Box::new(Searcher { job: self, search: Search::new(&self.rows, self.rows.size()) })
    }
}

struct Searcher<'a> {
    job: &'a Backtrack,
    search: Search,
}

impl Searcher<'_> {
    /// A unit's subtotals without its image, and the nodes visited, unless `give_up` says so first.
    fn search(&mut self, unit: u64, give_up: impl Fn() -> bool) -> (Vec<u128>, u64) {
        let (job, plan, mut subtotals) = (self.job, &self.job.plan, vec![0; self.job.width()]);
        let (n, prefix) = (job.rows.size(), plan.prefix(unit));
        let mut add = |columns: &[u8], count: u128| match job.breakdown {
            Breakdown::Total => subtotals[0] += count,
            _ => plan.squares(columns).for_each(|(row, column)| {
                subtotals.get_mut(row * n + column).into_iter().for_each(|sum| *sum += count)
            }),
        };
        if job.method == Method::TightestFirst {
            let mut nodes = 0;
            let give_up = || {
                nodes += 1;
                give_up()
            };
            let _ = for_each_solution(&job.rows.below(prefix), give_up, |columns| {
                add(columns, 1);
                ControlFlow::Continue(())
            });
            return (subtotals, nodes);
        }
        self.search.start(prefix);
        let prefix_tells = job.breakdown == Breakdown::FirstRow && !plan.reversed[0];
        if job.breakdown == Breakdown::Total || prefix_tells {
            add(prefix, self.search.count(give_up));
        } else {
            while let Some(columns) = self.search.next_placement(&give_up) {
                add(columns, 1);
            }
        }
        (subtotals, self.search.nodes())
    }
}

impl Worker for Searcher<'_> {
    fn run(&mut self, unit: u64, stop: &Stop) -> Result<u128, Halt> {
        Ok(self.subtotals(unit, stop)?.iter().sum())
    }

    fn subtotals(&mut self, unit: u64, stop: &Stop) -> Result<Vec<u128>, Halt> {
        let (subtotals, _) = self.search(unit, || stop.is_set());
        stop.check().map(|()| self.job.with_image(unit, subtotals))
    }

    /// Times the start of the search, and measures the whole tree by a sample.
    fn project(&mut self, unit: u64, _threads: usize, stop: &Stop) -> Result<Duration, Halt> {
        const ENOUGH: Duration = Duration::from_millis(100);
        let (start, asked, timed_out) =
            (Instant::now(), std::cell::Cell::new(0u32), std::cell::Cell::new(false));
        let (_, nodes) = self.search(unit, || {
            // The clock is slow beside a node.
            asked.set(asked.get().wrapping_add(1));
            timed_out.set(
                timed_out.get() || asked.get().is_multiple_of(256) && start.elapsed() > ENOUGH,
            );
            timed_out.get() || stop.is_set()
        });
        let time = start.elapsed();
        stop.check()?;
        if !timed_out.get() {
            return Ok(time);
        }
        let rows = self.job.rows.below(self.job.plan.prefix(unit));
        let factor = (self.job.method.nodes(&[rows], 4096) / nodes as f64).max(1.0);
        Ok(Duration::try_from_secs_f64(time.as_secs_f64() * factor).unwrap_or(Duration::MAX))
    }
}

/// The same units, each completed by the reference engine.
struct ByReference<'a>(&'a Backtrack);

impl Job for ByReference<'_> {
    fn units(&self) -> u64 {
        self.0.units()
    }

    fn width(&self) -> usize {
        self.0.width()
    }

    fn nominal_seconds(&self, unit: u64) -> f64 {
        25.0 * self.0.nominal_seconds(unit)
    }

    fn worker(&self, _memory: usize) -> Box<dyn Worker + '_> {
        Box::new(ByReference(self.0))
    }
}

impl Worker for ByReference<'_> {
    fn run(&mut self, unit: u64, stop: &Stop) -> Result<u128, Halt> {
        Ok(self.subtotals(unit, stop)?.iter().sum())
    }

    fn subtotals(&mut self, unit: u64, stop: &Stop) -> Result<Vec<u128>, Halt> {
        let (job, mut board) = (self.0, self.0.board.clone());
        for (row, column) in job.plan.squares(job.plan.prefix(unit)) {
            board.place(row, column)?;
        }
        Ok(job.with_image(unit, Solver::new(&board).count(job.breakdown, stop)?))
    }
}
