//! The route that every run on a board follows: the order of the rows, the odds of their squares,
//! and where the population is resampled. It is made once, from the guide, and takes n² bytes.

use super::guide::Guide;
use super::lines::{BLOCK, LinePlaces};
use super::promise::Rating;
use super::puzzle::Puzzle;
use super::squares::HIGHEST_ODDS;

/// Fitted to error² × seconds on boards of size 40 to 64 with given queens or blocked squares.
/// Once any line has fewer free squares than this to expect, the endgame takes over, since it
/// looks ahead.
const FEWEST_CHOICES: f32 = 6.0;
/// Fitted to error² × seconds on empty boards of size 30 to 1000. A row with k free squares
/// adds about 1/k to the variance of a weight's logarithm. A stage ends when its rows have
/// added this.
const STAGE_VARIANCE: f32 = 0.7;
/// Fitted as `STAGE_VARIANCE`. A stage's population is proportional to its free squares to this power.
const GROWTH_POWER: f32 = -0.8;
/// Fitted as `STAGE_VARIANCE`. Placements are rated by their free squares once only this part of
/// the rows is left.
const PART_RATED_BY_SQUARES: f32 = 0.55;

/// The rows of a position.
pub(super) const EDGE_ROWS: usize = 16;

/// A row of the opening.
#[derive(Debug)]
pub(super) struct OpeningRow {
    pub row: usize,
    /// How likely each square is to be drawn, if it is free: from 1 to [`HIGHEST_ODDS`], or 0 for
    /// a square that is not open.
    pub odds: Vec<[u8; BLOCK]>,
}

/// Rows that are filled between two resamplings.
#[derive(Debug)]
pub(super) struct Stage {
    /// How the placements that it starts from are rated.
    pub rating: Rating,
    /// Its population, as a fraction of the last stage's.
    pub share: f32,
    pub steps: Vec<OpeningRow>,
}

#[derive(Debug)]
pub(super) struct Route {
    pub puzzle: Puzzle,
    pub lines: LinePlaces,
    /// The opening.
    pub stages: Vec<Stage>,
    /// The rows that are left for the endgame.
    pub last_rows: Vec<usize>,
}

impl Route {
    /// The routes of a run. Sampling errs low where it misses a region, and its own spread cannot
    /// show that. So a board that is not empty is filled twice: by rows, and by columns.
    pub(super) fn all(puzzle: Puzzle) -> Vec<Self> {
        let transposed = puzzle.transposed();
        std::iter::once(puzzle).chain(transposed).map(Route::new).collect()
    }

    pub(super) fn new(puzzle: Puzzle) -> Self {
        let lines = LinePlaces::new(puzzle.size());
        let mut guide = Guide::new(&puzzle);
        let mut last_rows = puzzle.rows_to_fill();
        let mut stages: Vec<Stage> = Vec::new();
        let mut variance = f32::INFINITY;
        // A tight line has few settings, and the other lines must not close them unseen. Only the
        // endgame looks ahead, so it gets all of a board that has a tight column.
        let has_tight_column = puzzle
            .transposed()
            .is_some_and(|columns| (columns.fewest_open_squares() as f32) < FEWEST_CHOICES);
        while last_rows.len() > EDGE_ROWS && !has_tight_column {
            let is_tight = |&row: &usize| guide.expected_choices(row) < FEWEST_CHOICES;
            if !puzzle.is_empty() && last_rows.iter().any(is_tight) {
                break;
            }
            let row = last_rows[0];
            let choices = guide.expected_choices(row);
            if variance >= STAGE_VARIANCE {
                let most_rows = (puzzle.size() as f32 * PART_RATED_BY_SQUARES) as usize;
                let has_few_rows = last_rows.len() <= most_rows.min(Rating::MOST_ROWS);
                let rating = if puzzle.is_empty() && has_few_rows {
                    Rating::by_squares(&last_rows, lines)
                } else {
                    Rating::by_lines(&guide.promise_factors(), lines)
                };
                stages.push(Stage { rating, share: 0.0, steps: Vec::new() });
                variance = 0.0;
            }
            last_rows.remove(0);
            guide.pass(row);
            variance += 1.0 / choices;
            let odds = whole_odds(&guide.products(row, &guide.promise_factors()), lines);
            if let Some(stage) = stages.last_mut() {
                stage.steps.push(OpeningRow { row, odds });
                stage.share = choices.powf(GROWTH_POWER);
            }
        }
        let largest = stages.iter().map(|stage| stage.share).fold(0.0, f32::max);
        stages.iter_mut().for_each(|stage| stage.share /= largest);
        Route { puzzle, lines, stages, last_rows }
    }
}

/// Rounds the promises of a row's squares to small whole numbers. Only 0 becomes 0, since every
/// solution must keep a chance of being drawn.
fn whole_odds(promises: &[f32], lines: LinePlaces) -> Vec<[u8; BLOCK]> {
    let scale = f32::from(HIGHEST_ODDS) / promises.iter().copied().fold(0.0, f32::max);
    let mut odds = vec![[0; BLOCK]; lines.width() / BLOCK];
    for (odds, &promise) in odds.as_flattened_mut().iter_mut().zip(promises) {
        if promise > 0.0 {
            *odds = ((promise * scale + 0.5) as u8).clamp(1, HIGHEST_ODDS);
        }
    }
    odds
}
