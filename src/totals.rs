//! The results of a run's passes, and the checks that they must pass together.

use crate::engine::Breakdown;
use crate::journal::Ledger;
use crate::plan::{Pass, Plan};

#[derive(Clone, Debug, Default)]
pub(crate) struct Totals {
    pub all: Option<u128>,
    /// One count for each column or square, if the run tells those apart.
    pub parts: Option<(Breakdown, Vec<u128>)>,
    pub symmetry: Option<Symmetry>,
    pub double_checked: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Symmetry {
    pub half_turn: u128,
    pub quarter_turn: u128,
    pub unique: u128,
}

const NEXT_STEP: &str = "with checkpoints, `queens audit` finds the unit that is wrong";

impl Totals {
    /// The totals of the passes that are finished, or what is wrong with them.
    pub(crate) fn of(plan: &Plan, ledger: &Ledger) -> Result<Self, String> {
        if ledger.sums.overflowed {
            return Err(format!("the subtotals add up to more than any count; {NEXT_STEP}"));
        }
        let is_finished = |pass: Pass| {
            ledger.passes.iter().any(|known| known == pass)
                && ledger.sums.units_done(pass) == plan.job(pass).units()
        };
        if !is_finished(Pass::Count) {
            return Ok(Totals::default());
        }
        let double_checked = is_finished(Pass::Recount);
        if double_checked {
            double_check(plan, ledger)?;
        }

        let (n, breakdown) = (plan.question.board.size(), plan.question.breakdown);
        let parts = whole_numbers(plan, ledger, Pass::Count)?;
        let all = total(n, breakdown, &parts)?;
        let mut symmetry = None;
        if is_finished(Pass::HalfTurn) && is_finished(Pass::QuarterTurn) {
            let half_turn = whole_numbers(plan, ledger, Pass::HalfTurn)?[0];
            let quarter_turn = whole_numbers(plan, ledger, Pass::QuarterTurn)?[0];
            let unique = orbits(n, all, half_turn, quarter_turn)?;
            symmetry = Some(Symmetry { half_turn, quarter_turn, unique });
        }
        Ok(Totals { all: Some(all), parts: Some((breakdown, parts)), symmetry, double_checked })
    }
}

fn double_check(plan: &Plan, ledger: &Ledger) -> Result<(), String> {
    let differing = ledger.sums.classes_that_differ();
    if differing.is_empty() {
        return Ok(());
    }
    let [first, second] = [Pass::Count, Pass::Recount].map(|pass| {
        let (job, breakdown) = (plan.job(pass), plan.question.breakdown);
        let row = if breakdown == Breakdown::Total { 1 } else { plan.question.board.size() };
        let sum = saturating_sum(ledger.sums.of(pass, job.width()).into_iter().take(row));
        match u128::from(job.denominator()) {
            denominator if sum.is_multiple_of(denominator) => (sum / denominator).to_string(),
            denominator => format!("{sum}/{denominator}"),
        }
    });
    let classes: Vec<String> = differing.iter().flatten().map(usize::to_string).collect();
    let next_step = match &classes[..] {
        [] => NEXT_STEP.into(),
        [first, others @ ..] => format!(
            "they differ only in class{} {}; with checkpoints, `queens audit --class {first} \
             --sample all` finds the unit that is wrong",
            if others.is_empty() { "" } else { "es" },
            classes.join(", ")
        ),
    };
    Err(format!("the double check failed: one plan gave {first}, the other {second}; {next_step}"))
}

fn whole_numbers(plan: &Plan, ledger: &Ledger, pass: Pass) -> Result<Vec<u128>, String> {
    let job = plan.job(pass);
    let denominator = u128::from(job.denominator());
    let divide = |sum: u128| {
        sum.is_multiple_of(denominator).then_some(sum / denominator).ok_or_else(|| {
            format!(
                "the subtotals add up to {sum}/{denominator}, which is no whole number; {NEXT_STEP}"
            )
        })
    };
    ledger.sums.of(pass, job.width()).into_iter().map(divide).collect()
}

/// Every solution has one queen in each row and in each column.
fn total(n: usize, breakdown: Breakdown, parts: &[u128]) -> Result<u128, String> {
    if breakdown != Breakdown::Square {
        return Ok(saturating_sum(parts.iter().copied()));
    }
    let rows = parts.chunks(n).map(|row| saturating_sum(row.iter().copied()));
    let columns = (0..n).map(|column| saturating_sum(parts[column..].iter().step_by(n).copied()));
    let sums: Vec<u128> = rows.chain(columns).collect();
    match sums.iter().find(|&&sum| sum != sums[0]) {
        None => Ok(sums[0]),
        Some(other) => Err(format!(
            "the first row's squares add up to {}, and another line's to {other}; {NEXT_STEP}",
            sums[0]
        )),
    }
}

fn saturating_sum(numbers: impl Iterator<Item = u128>) -> u128 {
    numbers.fold(0, u128::saturating_add)
}

/// Burnside's lemma. Only on boards of size 0 and 1 is a solution its own mirror image.
fn orbits(n: usize, all: u128, half_turn: u128, quarter_turn: u128) -> Result<u128, String> {
    let mirrors = if n < 2 { [all; 4] } else { [0; 4] };
    let mut fixed = [all, half_turn, quarter_turn, quarter_turn].into_iter().chain(mirrors);
    let sum = fixed.try_fold(0u128, u128::checked_add).filter(|sum| sum.is_multiple_of(8));
    sum.map(|sum| sum / 8).ok_or_else(|| {
        format!(
            "{all} solutions, {half_turn} fixed by a half turn and {quarter_turn} by a quarter \
             turn, do not make a whole number of solutions up to symmetry; {NEXT_STEP}"
        )
    })
}
