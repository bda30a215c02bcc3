//! The search from the top row, on vectors: one body for every kernel, for counting and for listing.
//!
//! It is a depth-first search over queues of nodes, in place of single nodes. Each row has a queue.
//! A `step` fills the next row's queue with children, that queue is searched to the end, and the step
//! goes on where it stopped. The `ending` takes the last four rows.
//!
//! ```text
//! queue 0   [root]
//! queue 1   [ its children ]                         each node knows its parent's place,
//! queue 2   [ some of their children ........ ]      so a solution can be traced back
//! queue 3   [ some of theirs ................ ] ---> the ending ---> solutions
//! ```
//!
//! A node costs about 2 ns on AVX2, and a queue 32 KiB, or twice that above n = 32. Solutions come
//! in no order, because lanes finish their parents at different times.

use super::ending::{Ending, Solved};
use super::queue::{Nodes, Queue};
use super::route::RowOrder;
use super::rows::Rows;
use super::step::{Cursor, Step};
use super::tight;
use super::trace::{Tracer, Visit};
use crate::simd::packing::Lanes;
use crate::simd::{Backend, InstructionSet, WithSimd};
use std::ops::ControlFlow;

/// Searches boards one after another, in the same memory.
#[derive(Clone, Debug)]
pub(crate) struct Search {
    backend: Backend,
    memory: Vec<u64>,
    nodes: u64,
}

impl Search {
    pub(crate) fn new(backend: Backend) -> Self {
        Search { backend, memory: Vec::new(), nodes: 0 }
    }

    /// The number of solutions. `give_up` is asked every few microseconds, and if it says so the
    /// count is short.
    pub(crate) fn count(&mut self, board: &Rows, give_up: &dyn Fn() -> bool) -> u128 {
        self.search(board, give_up, None).1
    }

    /// Visits every solution, in no order. It breaks if `visit` does, or `give_up` says so.
    pub(crate) fn for_each(
        &mut self,
        board: &Rows,
        give_up: &dyn Fn() -> bool,
        visit: Visit,
    ) -> ControlFlow<()> {
        self.search(board, give_up, Some(visit)).0
    }

    /// How many nodes the latest search put in its queues.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    fn search(
        &mut self,
        board: &Rows,
        give_up: &dyn Fn() -> bool,
        mut visit: Option<Visit>,
    ) -> (ControlFlow<()>, u128) {
        self.nodes = 1;
        if let Some(route) = RowOrder::new(board) {
            let visit = visit.map(|visit| visit as Visit);
            let task =
                PendingSearch { search: self, size: board.size(), route: &route, give_up, visit };
            return task.search.backend.dispatch(task);
        }
        // The board is tiny or hopeless, and the other search sees that at once.
        let mut solutions = 0;
        let flow = tight::for_each_solution(&board.clone().settled(), give_up, |columns| {
            solutions += 1;
            visit.as_mut().map_or(ControlFlow::Continue(()), |visit| visit(columns))
        });
        (flow, solutions)
    }
}

/// One search, waiting for its lanes.
struct PendingSearch<'a> {
    search: &'a mut Search,
    size: usize,
    route: &'a RowOrder,
    give_up: &'a dyn Fn() -> bool,
    visit: Option<Visit<'a>>,
}

impl WithSimd for PendingSearch<'_> {
    type Output = (ControlFlow<()>, u128);

    fn with<S: InstructionSet>(self, simd: S) -> Self::Output {
        if self.size <= 32 { self.run(simd.half_words()) } else { self.run(simd.words()) }
    }
}

impl PendingSearch<'_> {
    fn run<L: Lanes>(self, lanes: L) -> (ControlFlow<()>, u128) {
        let PendingSearch { search, route, give_up, visit, .. } = self;
        let words = (route.steps() + 1) * Queue::<L>::BYTES / size_of::<u64>();
        if search.memory.len() < words {
            search.memory = vec![0; words];
        }
        let mut queues: Vec<Queue<L>> = Queue::all_in(&mut search.memory[..words]).collect();
        let mut steps = Vec::with_capacity(route.steps());
        let ending = lanes.run(
            #[inline(always)]
            || {
                let root = Nodes::root(lanes, route.columns());
                let none_dead = lanes.is_zero(root.columns);
                queues[0].push(lanes, root, None, none_dead);
                queues[0].end_at(lanes, 1);
                for step in 0..route.steps() {
                    steps.push(Step::new(lanes, route, step));
                }
                Ending::new(lanes, route)
            },
        );
        let mut walk = Walk {
            lanes,
            steps,
            ending,
            queues,
            solved: Solved::new(),
            tracer: Tracer::new(route),
            give_up,
            visit,
            nodes: 1,
            solutions: 0,
        };
        let flow = walk.empty_queue(0);
        search.nodes = walk.nodes;
        (flow, walk.solutions)
    }
}

/// A search under way.
struct Walk<'a, L: Lanes> {
    lanes: L,
    steps: Vec<Step<L>>,
    ending: Ending<L>,
    /// One for each step, and one for the ending.
    queues: Vec<Queue<'a, L>>,
    solved: Solved<L>,
    tracer: Tracer<'a>,
    give_up: &'a dyn Fn() -> bool,
    /// Without it, solutions are only counted.
    visit: Option<Visit<'a>>,
    nodes: u64,
    solutions: u128,
}

impl<L: Lanes> Walk<'_, L> {
    /// Searches below every node of one queue.
    fn empty_queue(&mut self, depth: usize) -> ControlFlow<()> {
        if depth == self.steps.len() {
            return self.finish();
        }
        let mut cursor = Cursor::new(self.lanes);
        while !cursor.is_done {
            if (self.give_up)() {
                return ControlFlow::Break(());
            }
            let children = match self.visit {
                Some(_) => self.expand::<true>(depth, &mut cursor),
                None => self.expand::<false>(depth, &mut cursor),
            };
            if children > 0 {
                self.nodes += children as u64;
                self.empty_queue(depth + 1)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Fills the queue below this one, and returns its length.
    fn expand<const TRACED: bool>(&mut self, depth: usize, cursor: &mut Cursor<L>) -> usize {
        let (lanes, step) = (self.lanes, &self.steps[depth]);
        let (above, below) = self.queues.split_at_mut(depth + 1);
        let (queue, children) = (&mut above[depth], &mut below[0]);
        lanes.run(
            #[inline(always)]
            || step.expand::<TRACED>(lanes, queue, cursor, children),
        );
        children.len
    }

    /// Counts or visits the solutions of the nodes in the last queue.
    fn finish(&mut self) -> ControlFlow<()> {
        let Walk { lanes, ending, queues, solved, tracer, visit, .. } = self;
        let (lanes, last) = (*lanes, &queues[queues.len() - 1]);
        let solutions = lanes.run(
            #[inline(always)]
            || {
                ending.solve(lanes, last, solved);
                solved.solutions()
            },
        );
        self.solutions += u128::from(solutions);
        match visit {
            Some(visit) if solutions > 0 => lanes.run(
                #[inline(always)]
                || tracer.visit_all::<L>(queues, solved.pack(lanes), *visit),
            ),
            _ => ControlFlow::Continue(()),
        }
    }
}
