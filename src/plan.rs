//! What a run counts, and the jobs that count it.
//!
//! A [`Question`] says what is counted and by which engine. Its [`Plan`] has a job for each
//! [`Pass`], and each job is a sum of numbered units. The plan follows from the question alone, so a
//! journal's header only has to give the question, and is refused if its numbers are not the plan's.

use crate::board::Board;
use crate::engine::backtrack::Backtrack;
use crate::engine::bitmask::job::Bitmask;
use crate::engine::parity::{BoardParity, Parity, beats_backtracking};
use crate::engine::reference::Reference;
use crate::engine::split::Ranking;
use crate::engine::sweep::Sweep;
use crate::engine::symmetric::{Symmetric, Turn};
use crate::engine::{Breakdown, Engine, MAX_EMPTY_SIZE};
use crate::simd::{Backend, Kernel};
use crate::work::Job;
use std::sync::OnceLock;

/// The smallest empty board on which the sweep is faster than the parity engine, on a Zen 5.
const SWEEP_FROM: usize = 24;

/// One of the sums that a run computes. Their order is part of the journal format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Pass {
    Count,
    /// The same total by other partial sums, for the double check.
    Recount,
    /// The solutions that a half turn leaves unchanged, for the count up to symmetry.
    HalfTurn,
    /// The solutions that a quarter turn leaves unchanged.
    QuarterTurn,
}

impl Pass {
    pub(crate) const ALL: [Pass; 4] =
        [Pass::Count, Pass::Recount, Pass::HalfTurn, Pass::QuarterTurn];

    pub(crate) fn name(self) -> &'static str {
        ["count", "recount", "half-turn", "quarter-turn"][self as usize]
    }
}

/// Which passes a run has beside the first. They can be added at any time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Passes {
    pub double_check: bool,
    pub unique: bool,
}

impl Passes {
    pub(crate) fn iter(self) -> impl Iterator<Item = Pass> {
        Pass::ALL.into_iter().filter(move |pass| match pass {
            Pass::Count => true,
            Pass::Recount => self.double_check,
            Pass::HalfTurn | Pass::QuarterTurn => self.unique,
        })
    }

    pub(crate) fn union(self, other: Passes) -> Passes {
        Passes {
            double_check: self.double_check || other.double_check,
            unique: self.unique || other.unique,
        }
    }
}

/// What is counted, and by which engine. All the journals of a run have the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Question {
    pub board: Board,
    /// Never `Auto`.
    pub engine: Engine,
    pub breakdown: Breakdown,
}

impl Question {
    /// Why it cannot be counted with these passes, if it cannot.
    pub(crate) fn obstacle(&self, passes: Passes) -> Option<String> {
        let (n, empty) = (self.board.size(), self.board.is_empty());
        let (engine, is_total) = (self.engine, self.breakdown == Breakdown::Total);
        Some(if empty && n > MAX_EMPTY_SIZE {
            too_large(n)
        } else if n > engine.largest_size() {
            let largest = engine.largest_size();
            format!("the {engine} engine stops at n = {largest}; use the backtrack engine")
        } else if (!empty && !engine.takes_boards()) || (!is_total && !engine.has_breakdowns()) {
            format!(
                "the {engine} engine counts only the total of an empty board; use the parity engine"
            )
        } else if !empty && passes.unique {
            "a board with given or blocked squares has no count up to symmetry; drop one or the other"
                .into()
        } else if !is_total && passes.unique {
            "a count by first row or by square has none up to symmetry; drop one or the other"
                .into()
        } else if !is_total && n == 0 {
            format!("a count by first row or by square needs a size from 1 to {MAX_EMPTY_SIZE}")
        } else {
            return None;
        })
    }
}

pub(crate) fn too_large(n: usize) -> String {
    format!("n = {n} is too large to count: use 0 to {MAX_EMPTY_SIZE}, or approximate the count")
}

/// What `Auto` means. It depends on the question alone, never on the machine.
pub(crate) fn fastest_engine(board: &Board, breakdown: Breakdown) -> Engine {
    if is_plain(board, breakdown) && board.size() >= SWEEP_FROM {
        Engine::Sweep
    } else if is_plain(board, breakdown) || beats_backtracking(board, breakdown) {
        Engine::Parity
    } else {
        Engine::Backtrack
    }
}

/// Whether the question is Q(n) itself.
fn is_plain(board: &Board, breakdown: Breakdown) -> bool {
    board.is_empty() && breakdown == Breakdown::Total
}

/// The jobs of a question that has no [obstacle](Question::obstacle). Each is made when first needed.
pub(crate) struct Plan {
    pub question: Question,
    backend: Backend,
    jobs: [OnceLock<Box<dyn Job>>; Pass::ALL.len()],
}

impl Plan {
    pub(crate) fn new(question: Question, backend: Backend) -> Self {
        Plan { question, backend, jobs: Default::default() }
    }

    pub(crate) fn job(&self, pass: Pass) -> &dyn Job {
        &**self.jobs[pass as usize].get_or_init(|| self.build(pass))
    }

    fn build(&self, pass: Pass) -> Box<dyn Job> {
        let &Question { ref board, engine, breakdown } = &self.question;
        let (n, second_plan) = (board.size(), pass == Pass::Recount);
        let ranking = if second_plan { Ranking::Descending } else { Ranking::Ascending };
        match (pass, engine) {
            (Pass::HalfTurn, _) => Box::new(Symmetric::new(n, Turn::Half)),
            (Pass::QuarterTurn, _) => Box::new(Symmetric::new(n, Turn::Quarter)),
            (_, Engine::Backtrack) => {
                Box::new(Backtrack::new(board, second_plan, self.backend).with(breakdown))
            }
            (_, Engine::Bitmask) => Box::new(Bitmask::new(board, breakdown, second_plan)),
            (_, Engine::Reference) => Box::new(Reference::new(board, breakdown)),
            (_, Engine::Sweep) => Box::new(Sweep::new(n, ranking, self.backend)),
            _ if is_plain(board, breakdown) => Box::new(Parity::new(n, ranking, self.backend)),
            _ => Box::new(BoardParity::new(board, breakdown, ranking, self.backend)),
        }
    }

    /// The kernel that really runs, if the engine has any.
    pub(crate) fn kernel(&self) -> Option<Kernel> {
        self.question.engine.running_kernel(self.backend)
    }

    pub(crate) fn numbering(&self, passes: Passes) -> Numbering {
        Numbering(passes.iter().map(|pass| (pass, self.job(pass).units())).collect())
    }
}

/// A unit of one pass, by its number in that pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Unit {
    pub pass: Pass,
    pub index: u64,
}

/// The numbers that journals and shards give to units: from 0, through some passes in turn.
#[derive(Clone, Debug)]
pub(crate) struct Numbering(Vec<(Pass, u64)>);

impl Numbering {
    pub(crate) fn len(&self) -> u64 {
        self.0.iter().map(|&(_, units)| units).sum()
    }

    pub(crate) fn unit(&self, mut number: u64) -> Option<Unit> {
        for &(pass, units) in &self.0 {
            if number < units {
                return Some(Unit { pass, index: number });
            }
            number -= units;
        }
        None
    }

    /// The number of a unit that is in one of these passes.
    pub(crate) fn number(&self, unit: Unit) -> u64 {
        let earlier = self.0.iter().filter(|&&(pass, _)| pass < unit.pass);
        earlier.map(|&(_, units)| units).sum::<u64>() + unit.index
    }
}
