//! Why there is no estimate.

/// Why an [`Approximation`](crate::Approximation) has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum NoApproximation {
    /// It was stopped too early.
    #[error("too few runs to give a margin")]
    TooFewRuns,
    /// A few runs outweigh the others, so their spread says too little.
    #[error("a few runs outweigh all others, which leaves no honest margin")]
    HeavyTail,
    /// Filling the board by rows and by columns gave different estimates. So at least one way
    /// misses some solutions, and both may.
    #[error("sampling by rows and by columns disagree, which leaves no honest margin")]
    Disagreement,
    /// Every population died out. There may be solutions all the same.
    #[error("no run reached a solution, which does not prove that there is none")]
    NoneReached,
    /// The search left nothing to chance, and proved that there is no solution.
    #[error("there is no solution")]
    NoSolution,
}
