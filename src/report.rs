//! What a count, or the checkpoints of one, came to.

use crate::engine::Engine;
use crate::error::Error;
use crate::simd::Kernel;
use crate::work::{Ledger, read_journals};
use std::path::{Path, PathBuf};
use std::time::Duration;

// The names of the passes, as journals hold them.
pub(crate) const COUNT: &str = "count";
pub(crate) const RECOUNT: &str = "recount";
pub(crate) const HALF_TURN: &str = "half-turn";
pub(crate) const QUARTER_TURN: &str = "quarter-turn";

/// Adds up the checkpoints of one run. They may be unfinished, or still being written.
/// Work that appears twice is counted once.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// let files = [1, 2, 3].map(|k| folder.path().join(format!("part-{k}")));
/// for (k, file) in (1..).zip(&files) {
///     queens::Counter::new(12).shard(k, 3).checkpoint(file).run()?;
/// }
/// assert_eq!(queens::merge(&files)?.total(), Some(14_200));
/// assert_eq!(queens::merge(&files[..1])?.total(), None);
/// # Ok::<(), queens::Error>(())
/// ```
///
/// # Errors
/// If a file cannot be read, is no checkpoint or is from another run, or if two results disagree.
pub fn merge<P: AsRef<Path>>(checkpoints: impl IntoIterator<Item = P>) -> Result<Report, Error> {
    let paths: Vec<PathBuf> = checkpoints.into_iter().map(|path| path.as_ref().into()).collect();
    let ledger = read_journals(&paths)?;
    Ok(Report { unfinished_shards: ledger.unfinished_shards(), ..Report::new(&ledger, true)? })
}

/// The outcome of [`Counter::run`](crate::Counter::run) or [`merge`].
#[derive(Clone, Debug)]
pub struct Report {
    n: usize,
    empty_board: bool,
    engine: Engine,
    kernel: Option<Kernel>,
    threads: Option<usize>,
    totals: Totals,
    elapsed: Duration,
    core_time: Duration,
    units: u64,
    units_done: u64,
    shards: u32,
    unfinished_shards: Vec<u32>,
    damaged_records: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    all: Option<u128>,
    half_turn: Option<u128>,
    quarter_turn: Option<u128>,
    unique: Option<u128>,
    double_checked: bool,
}

impl Totals {
    fn of(ledger: &Ledger) -> Result<Self, Error> {
        let (all, recount) = (ledger.total(COUNT)?, ledger.total(RECOUNT)?);
        if let (Some(first), Some(second)) = (all, recount)
            && first != second
        {
            let message =
                format!("the double check failed: one plan gave {first}, the other {second}");
            return Err(Error::CheckFailed(message));
        }
        let (half_turn, quarter_turn) = (ledger.total(HALF_TURN)?, ledger.total(QUARTER_TURN)?);
        let unique = match (all, half_turn, quarter_turn) {
            (Some(all), Some(half), Some(quarter)) => {
                Some(classes(ledger.header.n, all, half, quarter)?)
            }
            _ => None,
        };
        Ok(Totals { all, half_turn, quarter_turn, unique, double_checked: recount.is_some() })
    }
}

/// Burnside's lemma. Only on boards of size 0 and 1 is a solution its own mirror image.
fn classes(n: usize, all: u128, half_turn: u128, quarter_turn: u128) -> Result<u128, Error> {
    let mirrors = if n < 2 { [all; 4] } else { [0; 4] };
    let mut fixed = [all, half_turn, quarter_turn, quarter_turn].into_iter().chain(mirrors);
    let sum = fixed.try_fold(0u128, u128::checked_add).filter(|sum| sum.is_multiple_of(8));
    sum.map(|sum| sum / 8).ok_or_else(|| {
        Error::CheckFailed(format!(
            "{all} solutions, {half_turn} fixed by a half turn and {quarter_turn} by a quarter \
             turn, do not make a whole number of classes"
        ))
    })
}

impl Report {
    fn new(ledger: &Ledger, may_have_total: bool) -> Result<Self, Error> {
        let header = &ledger.header;
        let engine = [Engine::Parity, Engine::Backtrack, Engine::Reference]
            .into_iter()
            .find(|engine| engine.to_string() == header.engine)
            .filter(|_| header.passes.iter().any(|pass| pass.name == COUNT))
            .ok_or_else(|| {
                Error::Checkpoint(
                    "the checkpoint is of a kind of run that this version does not know".into(),
                )
            })?;
        let finished = may_have_total && ledger.units_done() == header.units();
        Ok(Report {
            n: header.n,
            empty_board: header.board == "empty",
            engine,
            kernel: None,
            threads: None,
            totals: if finished { Totals::of(ledger)? } else { Totals::default() },
            elapsed: ledger.clock,
            core_time: ledger.core_time,
            units: header.units(),
            units_done: ledger.units_done(),
            shards: header.shard.count(),
            unfinished_shards: Vec::new(),
            damaged_records: ledger.damaged_records,
        })
    }

    pub(crate) fn of_sitting(
        ledger: &Ledger,
        threads: usize,
        kernel: Option<Kernel>,
        sharded: bool,
    ) -> Result<Self, Error> {
        let shard = ledger.header.shard;
        let units = shard.len(ledger.header.units());
        let unfinished_shards =
            Vec::from_iter((ledger.units_done() < units).then_some(shard.index()));
        Ok(Report {
            kernel,
            threads: Some(threads),
            units,
            unfinished_shards,
            ..Report::new(ledger, !sharded)?
        })
    }

    /// The size of the board.
    pub fn n(&self) -> usize {
        self.n
    }

    /// Whether the board had neither given queens nor blocked squares.
    pub fn is_for_empty_board(&self) -> bool {
        self.empty_board
    }

    /// The number of solutions. A shard, a cancelled count and an unfinished merge have none.
    pub fn total(&self) -> Option<u128> {
        self.totals.all
    }

    /// The number of solutions up to rotation and reflection, if that was asked for.
    pub fn unique(&self) -> Option<u128> {
        self.totals.unique
    }

    /// The solutions that a half turn leaves unchanged. It comes with [`unique`](Self::unique).
    pub fn half_turn(&self) -> Option<u128> {
        self.totals.half_turn
    }

    /// The solutions that a quarter turn leaves unchanged. It comes with [`unique`](Self::unique).
    pub fn quarter_turn(&self) -> Option<u128> {
        self.totals.quarter_turn
    }

    /// Whether a second plan gave the same total.
    pub fn is_double_checked(&self) -> bool {
        self.totals.double_checked
    }

    /// The engine that counted. It is never `Auto`.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The kernel of this sitting, for the parity engine. It is never `Auto`. A merge has none.
    pub fn kernel(&self) -> Option<Kernel> {
        self.kernel
    }

    /// The threads that this sitting could use. A merge has none.
    pub fn threads(&self) -> Option<usize> {
        self.threads
    }

    /// The wall time of all sittings together; for a merge, summed over the checkpoints.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The time that threads spent on the finished units.
    pub fn core_time(&self) -> Duration {
        self.core_time
    }

    /// The units of work in the run, or in the shard that was counted.
    pub fn units(&self) -> u64 {
        self.units
    }

    /// How many of them are finished.
    pub fn units_done(&self) -> u64 {
        self.units_done
    }

    /// How many shards the run is dealt into.
    pub fn shards(&self) -> u32 {
        self.shards
    }

    /// The shards that are known to have work left, from 1, in order.
    pub fn unfinished_shards(&self) -> &[u32] {
        &self.unfinished_shards
    }

    /// How many records in the checkpoints were unreadable, and so were ignored.
    pub fn damaged_records(&self) -> u64 {
        self.damaged_records
    }
}
