//! The two lines that say which run a journal holds. This file is part of the journal format.

use super::record::Seal;
use crate::board::Board;
use crate::engine::{Breakdown, Engine};
use crate::plan::{Pass, Passes, Plan, Question};
use crate::work::Shard;

pub(super) const MAGIC: &str = "queens-journal";
/// The format that is written. All before it are read too.
pub(super) const FORMAT: u32 = 2;

/// Each breakdown, with the field that it adds to a header.
const BREAKDOWNS: [(Breakdown, &str); 3] = [
    (Breakdown::Total, ""),
    (Breakdown::FirstRow, " by=first-row"),
    (Breakdown::Square, " by=square"),
];

/// A run, some of its passes, and one shard of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub question: Question,
    pub passes: Passes,
    pub shard: Shard,
    /// The fields before the shard, as written. The checksum of every record covers them.
    identity: String,
}

impl Header {
    pub(crate) fn new(plan: &Plan, passes: Passes, shard: Shard) -> Self {
        let question = plan.question.clone();
        let sums: Vec<String> = (passes.iter().map(|pass| (pass.name(), plan.job(pass))))
            .map(|(name, job)| format!("{name}:{}:{}", job.units(), job.denominator()))
            .collect();
        let identity = format!("{} passes={}", question_fields(&question), sums.join(","));
        Header { question, passes, shard, identity }
    }

    /// Reads what follows `run `. `None` if this version could not count such a run.
    /// It takes only the names of the passes; the reader checks their numbers against the plan.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (identity, shard) = text.rsplit_once(" shard=")?;
        let (index, count) = shard.split_once('/')?;
        let shard = Shard::new(index.parse().ok()?, count.parse().ok()?).ok()?;

        let (rest, sums) = identity.rsplit_once(" passes=")?;
        let has =
            |pass: Pass| sums.split(',').any(|sum| sum.split(':').next() == Some(pass.name()));
        let passes = Passes { double_check: has(Pass::Recount), unique: has(Pass::HalfTurn) };

        let (breakdown, rest) = (BREAKDOWNS.iter().rev())
            .find_map(|&(breakdown, field)| Some((breakdown, rest.strip_suffix(field)?)))?;
        let (n, rest) = rest.strip_prefix("n=")?.split_once(" engine=")?;
        let (engine, board) = rest.split_once(" board=")?;
        let question = Question {
            board: decode_board(n.parse().ok()?, board)?,
            engine: *Engine::ALL
                .iter()
                .find(|known| known.has_units() && known.name() == engine)?,
            breakdown,
        };
        let countable = question.obstacle(passes).is_none();
        countable.then(|| Header { question, passes, shard, identity: identity.into() })
    }

    /// The seal of the records under this header.
    pub(super) fn seal(&self) -> Seal {
        Seal::for_records(&self.identity)
    }

    pub(super) fn to_lines(&self) -> String {
        format!("{MAGIC} {FORMAT}\n{}", Seal::default().seal(format!("run {}", self.describe())))
    }

    fn describe(&self) -> String {
        format!("{} shard={}/{}", self.identity, self.shard.index(), self.shard.count())
    }

    /// The first field in which it differs from the other, as `n=8, not n=9`.
    pub(super) fn difference(&self, other: &Header) -> String {
        first_difference(&self.describe(), &other.describe()).unwrap_or_default()
    }

    /// The first field in which its question differs from another.
    pub(super) fn difference_in_question(&self, other: &Question) -> String {
        // A total has no `by` field, so it gets one to compare with.
        let [own, other] =
            [&self.question, other].map(|question| question_fields(question) + " by=total");
        first_difference(&own, &other).unwrap_or_default()
    }
}

/// The fields of a header that all the journals of a run have in common.
pub(crate) fn question_fields(question: &Question) -> String {
    let Question { board, engine, breakdown } = question;
    let by = BREAKDOWNS.iter().find(|(known, _)| known == breakdown).map_or("", |&(_, by)| by);
    format!("n={} engine={engine} board={}{by}", board.size(), board.encode())
}

/// The first field in which two lines differ, as `n=8, not n=9`.
pub(crate) fn first_difference(found: &str, wanted: &str) -> Option<String> {
    let mut pairs = found.split(' ').zip(wanted.split(' '));
    let (found, wanted) = pairs.find(|(found, wanted)| found != wanted).unwrap_or((found, wanted));
    (found != wanted).then(|| format!("{found:.80}, not {wanted:.80}"))
}

/// The inverse of [`Board::encode`].
fn decode_board(n: usize, text: &str) -> Option<Board> {
    let mut board = Board::new(n).ok()?;
    for (row, masks) in text.split(',').enumerate().filter(|_| text != "empty") {
        let (queens, blocked) = masks.split_once(':')?;
        let columns = |mask: &str| {
            let mask = u64::from_str_radix(mask, 16).ok()?;
            Some((0..64).filter(move |column| mask >> column & 1 == 1))
        };
        for column in columns(queens)? {
            board.place(row, column).ok()?;
        }
        for column in columns(blocked)? {
            board.block(row, column).ok()?;
        }
    }
    Some(board)
}
