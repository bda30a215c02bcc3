//! The solutions themselves, in lexicographic order.
//!
//! The backtracker finds solutions in no order. So a board is cut into `parts` that are in order, and
//! a `finder` searches each part and sorts what it found. `parallel` deals the parts to threads.

mod batch;
mod finder;
mod parallel;
mod parts;
mod plain;
mod symmetry;

use crate::board::Board;
use crate::engine::Engine;
use crate::engine::backtrack::Rows;
use crate::engine::reference::Solver;
use crate::error::Error;
use crate::settings::backend;
use crate::simd::Kernel;
use crate::solution::Solution;
use crate::work::thread_count;
use finder::Finder;
use plain::LatePlacements;
use std::iter::FusedIterator;
use std::ops::ControlFlow;
use symmetry::is_lowest_of_orbit;

/// The solutions for `n` queens, from 0 to 64, found lazily on the calling thread.
///
/// ```
/// let first = queens::solutions(8)?.next().unwrap();
/// assert_eq!(first.columns(), [0, 4, 7, 5, 2, 6, 1, 3]);
/// # Ok::<(), queens::Error>(())
/// ```
///
/// # Errors
/// If `n` is more than 64.
pub fn solutions(n: usize) -> Result<Solutions, Error> {
    Lister::new(n).solutions()
}

/// A listing with options. Every way to run it gives the same solutions in the same order.
///
/// ```
/// let lowest = queens::Lister::new(8).unique(true).threads(2).collect(100)?;
/// assert_eq!(lowest.len(), 12);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a lister does nothing until it is run"]
pub struct Lister {
    n: usize,
    board: Option<Board>,
    engine: Engine,
    kernel: Kernel,
    threads: Option<usize>,
    unique: bool,
}

impl Lister {
    /// Lists an empty board of size `n`, from 0 to 64.
    pub fn new(n: usize) -> Self {
        Lister {
            n,
            board: None,
            engine: Engine::Auto,
            kernel: Kernel::Auto,
            threads: None,
            unique: false,
        }
    }

    /// Lists the ways to complete a board.
    pub fn for_board(board: Board) -> Self {
        Lister { n: board.size(), board: Some(board), ..Self::new(0) }
    }

    /// Chooses the method. It must be one that [can list](Engine::can_list).
    pub fn engine(self, engine: Engine) -> Self {
        Lister { engine, ..self }
    }

    /// Chooses the instruction set, for an engine that [has kernels](Engine::has_kernels).
    pub fn kernel(self, kernel: Kernel) -> Self {
        Lister { kernel, ..self }
    }

    /// Uses 1 to 4096 threads. The default is `RAYON_NUM_THREADS`, or else every core.
    pub fn threads(self, threads: usize) -> Self {
        Lister { threads: Some(threads), ..self }
    }

    /// Keeps only the lowest solution of each orbit under rotation and reflection.
    pub fn unique(self, unique: bool) -> Self {
        Lister { unique, ..self }
    }

    /// A lazy iterator that searches on the calling thread.
    ///
    /// # Errors
    /// If an option is out of range, or the engine cannot honour it.
    pub fn solutions(&self) -> Result<Solutions, Error> {
        let board = self.checked_board()?;
        let source = match self.engine {
            Engine::Reference => SolutionSource::Reference(Solver::new(&board)),
            Engine::Bitmask => SolutionSource::Bitmask {
                placements: LatePlacements::new(&board),
                found: Vec::new(),
            },
            _ => SolutionSource::Backtrack(self.finder(&board)?),
        };
        Ok(Solutions { source, unique: self.unique })
    }

    fn finder(&self, board: &Board) -> Result<Finder, Error> {
        let mut rows = Rows::new(board);
        if self.unique {
            // Any other solution comes after its mirror image.
            rows.keep_left_half_of_first_row();
        }
        Ok(Finder::new(rows, self.unique, backend(self.kernel)?))
    }

    /// Searches in parallel, and gives `visit` the columns of each solution in order, on the
    /// calling thread, until it breaks. Memory stays bounded however slow `visit` is.
    ///
    /// # Errors
    /// If an option is out of range, or the engine cannot honour it.
    pub fn for_each<B>(
        &self,
        mut visit: impl FnMut(&[u8]) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Error> {
        let board = self.checked_board()?;
        if self.engine == Engine::Reference || self.n == 0 {
            let mut solutions = self.solutions()?;
            return Ok(
                std::iter::from_fn(|| solutions.next_columns()).try_for_each(|it| visit(&it))
            );
        }
        let threads = thread_count(self.threads)?;
        if self.engine == Engine::Bitmask {
            return LatePlacements::new(&board).visit_solutions(threads, |columns| {
                let is_wanted = !self.unique || is_lowest_of_orbit(columns);
                if is_wanted { visit(columns) } else { ControlFlow::Continue(()) }
            });
        }
        parallel::for_each(self.finder(&board)?, self.n, threads, visit)
    }

    /// Collects the first `count` solutions in parallel, or all if there are fewer.
    ///
    /// # Errors
    /// As [`for_each`](Self::for_each).
    pub fn collect(&self, count: usize) -> Result<Vec<Solution>, Error> {
        let mut all = Vec::new();
        let _ = self.for_each(|columns| {
            if all.len() < count {
                all.push(Solution::of_bytes(columns));
            }
            if all.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(all)
    }

    fn checked_board(&self) -> Result<Board, Error> {
        let board = self.board.clone().map_or_else(|| Board::new(self.n), Ok)?;
        let engine = self.engine;
        let conflict = if !engine.can_list() {
            format!("the {engine} engine only counts; list with the backtrack engine")
        } else if !engine.has_units() && self.threads.is_some_and(|threads| threads != 1) {
            format!("the {engine} engine runs on one thread; use the backtrack engine for more")
        } else if !engine.has_kernels() && self.kernel != Kernel::Auto {
            format!(
                "the {engine} engine has no kernels; use backtrack, or leave the kernel on auto"
            )
        } else if self.unique && !board.is_empty() {
            "a board with given or blocked squares has no solutions up to symmetry; drop one or the other"
                .into()
        } else {
            return Ok(board);
        };
        Err(Error::Invalid(conflict))
    }
}

/// An iterator over solutions, in lexicographic order.
#[derive(Clone, Debug)]
pub struct Solutions {
    source: SolutionSource,
    unique: bool,
}

#[derive(Clone, Debug)]
enum SolutionSource {
    Backtrack(Finder),
    /// `found` is what is left of the latest placement's solutions. The next is the last.
    Bitmask {
        placements: LatePlacements,
        found: Vec<Vec<u8>>,
    },
    Reference(Solver),
}

impl SolutionSource {
    fn next(&mut self) -> Option<Box<[u8]>> {
        Some(match self {
            SolutionSource::Backtrack(finder) => finder.next_solution(&|| false)?.into(),
            SolutionSource::Bitmask { placements, found } => {
                while found.is_empty() {
                    let placement = placements.next()?;
                    found.extend(placements.solutions_of(placement).into_iter().rev());
                }
                found.pop()?.into()
            }
            SolutionSource::Reference(solver) => {
                solver.next_solution(|| false)?.iter().map(|&column| column as u8).collect()
            }
        })
    }
}

impl Solutions {
    fn next_columns(&mut self) -> Option<Box<[u8]>> {
        let mut all = std::iter::from_fn(|| self.source.next());
        all.find(|columns| !self.unique || is_lowest_of_orbit(columns))
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        self.next_columns().map(|columns| Solution::of_bytes(&columns))
    }
}

impl FusedIterator for Solutions {}
