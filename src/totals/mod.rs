//! The arithmetic of a run: from the sums of its passes to its totals, with every check on the way.
//!
//! A pass's result is the sum of its units' subtotals, divided by its denominator. The `recount`
//! must give what the `count` gave, and the two symmetric passes turn the count into one up to
//! symmetry. A check that fails is a *fault*: a text that says what is wrong, and what to do next.

mod bounds;
mod sums;

pub(crate) use sums::Sums;

use crate::engine::Breakdown;
use crate::plan::{Pass, Passes, Plan};

/// What the finished passes of a run come to. It is empty until the first pass is finished.
#[derive(Clone, Debug, Default)]
pub(crate) struct Totals {
    pub all: Option<u128>,
    /// One count for each column or square, if the run tells those apart.
    pub parts: Option<(Breakdown, Vec<u128>)>,
    pub symmetry: Option<Symmetry>,
    pub double_checked: bool,
}

/// The solutions that each turn leaves unchanged, and the count up to symmetry that follows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symmetry {
    pub half_turn: u128,
    pub quarter_turn: u128,
    pub unique: u128,
}

type TotalsFault = String;

const NEXT_STEP: &str = "with checkpoints, a quick audit of all units finds the unit that is wrong";

impl Totals {
    /// The totals of those of the `passes` that are finished, or what is wrong with the sums.
    pub(crate) fn of(plan: &Plan, passes: Passes, sums: &Sums) -> Result<Self, TotalsFault> {
        if sums.overflowed {
            return Err(format!("the subtotals add up to more than any count; {NEXT_STEP}"));
        }
        let is_finished = |pass: Pass| {
            passes.iter().any(|known| known == pass)
                && sums.units_done(pass) == plan.job(pass).units()
        };
        let double_checked = is_finished(Pass::Count) && is_finished(Pass::Recount);
        if double_checked {
            double_check(plan, sums)?;
        }
        // Sums only grow, so one that is too large is a fault before its pass is finished.
        for pass in passes.iter() {
            check_bounds(plan, sums, pass)?;
        }
        if !is_finished(Pass::Count) {
            return Ok(Totals::default());
        }

        let (n, breakdown) = (plan.question.board.size(), plan.question.breakdown);
        let parts = whole_numbers(plan, sums, Pass::Count)?;
        let all = total_of_parts(n, breakdown, &parts)?;
        let mut symmetry = None;
        if is_finished(Pass::HalfTurn) && is_finished(Pass::QuarterTurn) {
            let half_turn = whole_numbers(plan, sums, Pass::HalfTurn)?[0];
            let quarter_turn = whole_numbers(plan, sums, Pass::QuarterTurn)?[0];
            let unique = orbits(n, all, half_turn, quarter_turn)?;
            symmetry = Some(Symmetry { half_turn, quarter_turn, unique });
        }
        Ok(Totals { all: Some(all), parts: Some((breakdown, parts)), symmetry, double_checked })
    }
}

/// The solutions that a pass has found so far, times its denominator. Where they are told apart by
/// column or square, each is in just one of the sums of the first row.
fn solutions_so_far(plan: &Plan, sums: &Sums, pass: Pass) -> u128 {
    let first_row = plan.question.board.size().max(1);
    saturating_sum(sums.of(pass, plan.job(pass).width()).into_iter().take(first_row))
}

/// The count and the recount must agree in every class, so that two errors cannot cancel.
fn double_check(plan: &Plan, sums: &Sums) -> Result<(), TotalsFault> {
    let differing = sums.classes_that_differ();
    if differing.is_empty() {
        return Ok(());
    }
    let [first, second] = [Pass::Count, Pass::Recount].map(|pass| {
        let sum = solutions_so_far(plan, sums, pass);
        match u128::from(plan.job(pass).denominator()) {
            denominator if sum.is_multiple_of(denominator) => (sum / denominator).to_string(),
            denominator => format!("{sum}/{denominator}"),
        }
    });
    let classes: Vec<String> = differing.iter().flatten().map(usize::to_string).collect();
    let next_step = match &classes[..] {
        [] => NEXT_STEP.into(),
        [first, others @ ..] => format!(
            "they differ only in class{} {}; with checkpoints, a quick audit of all units of \
             class {first} finds the unit that is wrong, at the cost of counting that class",
            if others.is_empty() { "" } else { "es" },
            classes.join(", ")
        ),
    };
    Err(format!("the double check failed: one plan gave {first}, the other {second}; {next_step}"))
}

/// Refuses more solutions than the board allows, and any with a queen where none can stand.
fn check_bounds(plan: &Plan, sums: &Sums, pass: Pass) -> Result<(), TotalsFault> {
    let (job, usable) = (plan.job(pass), bounds::usable_squares(&plan.question.board));
    let found = solutions_so_far(plan, sums, pass) / u128::from(job.denominator());
    let most = bounds::most_solutions(&usable);
    if found > most {
        return Err(format!(
            "the subtotals add up to {found}, which cannot be: this board has at most {most} \
             solutions; {NEXT_STEP}"
        ));
    }
    if plan.question.breakdown == Breakdown::Total {
        return Ok(());
    }
    for (square, sum) in sums.of(pass, job.width()).into_iter().enumerate() {
        let (row, column) = (square / usable.len(), square % usable.len());
        if sum > 0 && usable[row] >> column & 1 == 0 {
            return Err(format!(
                "the subtotals have solutions with a queen at {}:{}, which cannot be: that square \
                 is blocked or attacked; {NEXT_STEP}",
                row + 1,
                column + 1
            ));
        }
    }
    Ok(())
}

/// The sums of a finished pass, each divided by its denominator.
fn whole_numbers(plan: &Plan, sums: &Sums, pass: Pass) -> Result<Vec<u128>, TotalsFault> {
    let job = plan.job(pass);
    let denominator = u128::from(job.denominator());
    let divide = |sum: u128| {
        sum.is_multiple_of(denominator).then_some(sum / denominator).ok_or_else(|| {
            format!(
                "the subtotals add up to {sum}/{denominator}, which is no whole number; {NEXT_STEP}"
            )
        })
    };
    sums.of(pass, job.width()).into_iter().map(divide).collect()
}

/// The number of solutions. Each has one queen in every row and every column, so in a count by
/// square all those lines must add up to it.
fn total_of_parts(n: usize, breakdown: Breakdown, parts: &[u128]) -> Result<u128, TotalsFault> {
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

/// The number of solutions up to symmetry. By Burnside's lemma it is the mean, over the eight
/// symmetries of the square, of the number of solutions that each leaves unchanged.
fn orbits(n: usize, all: u128, half_turn: u128, quarter_turn: u128) -> Result<u128, TotalsFault> {
    let counts = format!(
        "{all} solutions, {half_turn} fixed by a half turn and {quarter_turn} by a quarter turn"
    );
    if quarter_turn > half_turn || half_turn > all {
        return Err(format!("{counts}, cannot be: each is a part of the one before; {NEXT_STEP}"));
    }
    // Only on boards of size 0 and 1 is a solution its own mirror image.
    let mirrors = if n < 2 { [all; 4] } else { [0; 4] };
    let mut fixed = [all, half_turn, quarter_turn, quarter_turn].into_iter().chain(mirrors);
    let sum = fixed.try_fold(0u128, u128::checked_add).filter(|sum| sum.is_multiple_of(8));
    sum.map(|sum| sum / 8).ok_or_else(|| {
        format!("{counts}, do not make a whole number of solutions up to symmetry; {NEXT_STEP}")
    })
}
