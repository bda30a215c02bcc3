//! What `scripts/fit.py` holds a model of time against: the seconds of some units of one job.
//!
//! `QUESTION` is an engine and a size, and then any of these words. `WANTED` is `predicted` or
//! `measured`.
//!
//! | Word | The job is |
//! |---|---|
//! | `queens` | On a board with a queen given in every fifth row |
//! | `blocked` | On a board with about a fifth of its squares blocked |
//! | `by-first-row`, `by-square` | That count |
//! | `half-turn`, `quarter-turn` | That pass of `--unique` |
//! | `audit` | The one that an audit recounts the units by |
//! | `portable`, `avx2` | On that kernel, in place of the fastest |

use crate::board::Board;
use crate::engine::{Breakdown, Engine};
use crate::plan::{Pass, Plan, Question};
use crate::simd::{Backend, Kernel};
use crate::work::{Budget, Stop, THREAD_MEMORY, scramble};

const UNITS: u64 = 24;

fn board(n: usize, has: impl Fn(&str) -> bool) -> Board {
    let mut board = Board::new(n).unwrap();
    for row in 0..n {
        // Queens on a knight's path attack no other.
        if has("queens") && row % 5 == 0 {
            board.place(row, 2 * row % (n | 1) % n).unwrap();
        }
        for column in 0..n {
            if has("blocked") && scramble((row * n + column) as u64).is_multiple_of(5) {
                board.block(row, column).unwrap();
            }
        }
    }
    board
}

#[test]
#[ignore = "scripts/fit.py runs it"]
fn print_the_seconds_of_some_units() {
    let question = std::env::var("QUESTION").unwrap_or("parity 16".into());
    let is_measured = std::env::var("WANTED").is_ok_and(|wanted| wanted == "measured");
    let words: Vec<&str> = question.split(' ').collect();
    let has = |word: &str| words.contains(&word);

    let engine = *Engine::ALL.iter().find(|engine| has(engine.name())).expect("an engine");
    let breakdown = match (has("by-first-row"), has("by-square")) {
        (true, _) => Breakdown::FirstRow,
        (_, true) => Breakdown::Square,
        _ => Breakdown::Total,
    };
    let kernel = Kernel::available().into_iter().find(|kernel| has(&kernel.to_string()));
    let backend = Backend::new(kernel.unwrap_or(Kernel::Auto)).unwrap();
    let board = board(words[1].parse().expect("a size"), has);
    let plan = Plan::new(Question { board, engine, breakdown }, backend);
    let job = plan.job(Pass::ALL.into_iter().find(|pass| has(pass.name())).unwrap_or(Pass::Count));
    let witness = job.witness().filter(|_| has("audit"));
    let job = witness.as_ref().map_or(job, |witness| &*witness.job);

    assert!(job.units() > 0, "{question} has no units");
    let mut worker = job.worker(THREAD_MEMORY);
    let budget = Budget::new(1, None, 0).unwrap();
    let sampled = UNITS.min(job.units());
    for unit in (0..sampled).map(|index| (2 * index + 1) * job.units() / (2 * sampled)) {
        let seconds = match is_measured {
            true => worker.project(unit, &budget, &Stop::default()).unwrap().seconds,
            false => job.nominal_seconds(unit),
        };
        println!("seconds {seconds:e}");
    }
}
