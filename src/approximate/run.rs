//! One run: an opening and an endgame on each route, which give one unbiased estimate of the count.

use super::endgame::{AnyRows, EdgeRows, Endgame, PositionLayout};
use super::opening::Opening;
use super::route::{EDGE_ROWS, Route};
use super::statistics::log_of_mean;
use crate::simd::sampling::Sampling;
use crate::simd::{Backend, Bitwise, InstructionSet, WithSimd};
use fastrand::Rng;

/// Fitted to error² × seconds on empty boards of size 30 to 1000. The endgame's room for
/// positions, for each placement that the opening ends with.
const ENDGAME_SHARE: f64 = 0.4;

/// What a run found. Estimates are natural logarithms, and minus infinity if the population died out.
#[derive(Clone, Copy, Debug)]
pub(super) struct RunEstimate {
    /// The estimate by rows and that by columns. They are the same if only one route was needed.
    pub log_estimates: [f64; 2],
    /// Whether nothing was left to chance, so that it reached every solution.
    pub is_exhaustive: bool,
}

impl RunEstimate {
    /// The mean of the two estimates.
    pub(super) fn log_estimate(&self) -> f64 {
        log_of_mean(self.log_estimates)
    }
}

/// One thread's memory for runs, which also holds the solutions of its latest run.
pub(super) struct Runner<'a> {
    by_route: Vec<RouteRunner<'a>>,
    /// The routes that gave the latest run's two estimates.
    latest_routes: [usize; 2],
}

impl<'a> Runner<'a> {
    /// Solutions can be asked for only if it `records_queens`.
    pub(super) fn new(routes: &'a [Route], backend: Backend, records_queens: bool) -> Self {
        let by_route = routes.iter().map(|route| RouteRunner::new(route, backend, records_queens));
        Runner { by_route: by_route.collect(), latest_routes: [0, routes.len() - 1] }
    }

    /// Follows each route with a population of `size`. One that is exhaustive needs no other.
    pub(super) fn run(&mut self, size: usize, rng: &mut Rng) -> RunEstimate {
        let exhaustive = self.by_route.iter_mut().position(|runner| runner.run(size, rng));
        self.latest_routes = exhaustive.map_or([0, self.by_route.len() - 1], |route| [route; 2]);
        RunEstimate {
            log_estimates: self.latest_routes.map(|route| self.by_route[route].log_estimate),
            is_exhaustive: exhaustive.is_some(),
        }
    }

    /// Every solution, if the latest run was exhaustive.
    pub(super) fn all_solutions(&self) -> Vec<Vec<u16>> {
        let runner = &self.by_route[self.latest_routes[0]];
        (0..runner.weights().len()).map(|index| runner.solution(index)).collect()
    }

    /// Picks one of the latest run's solutions by its weight. The run must have reached one.
    pub(super) fn pick_solution(&self, rng: &mut Rng) -> Vec<u16> {
        let [first, second] = self.latest_routes.map(|route| &self.by_route[route]);
        let chance_of_first = 1.0 / (1.0 + (second.log_estimate - first.log_estimate).exp());
        let is_first = self.by_route.len() == 1 || rng.f64() < chance_of_first;
        let runner = if is_first { first } else { second };
        runner.solution(pick_by_weight(runner.weights(), rng))
    }
}

fn pick_by_weight(weights: &[f64], rng: &mut Rng) -> usize {
    let mut point = rng.f64() * weights.iter().sum::<f64>();
    let picked = weights.iter().position(|weight| {
        point -= weight;
        point < 0.0
    });
    picked.unwrap_or(weights.len() - 1)
}

/// The part of a [`Runner`] that follows one route.
struct RouteRunner<'a> {
    route: &'a Route,
    backend: Backend,
    opening: Opening<'a>,
    endgame: AnyEndgame<'a>,
    /// The estimate of its latest run.
    log_estimate: f64,
}

/// The endgame, in the fastest layout that suits the board.
enum AnyEndgame<'a> {
    Edges(Endgame<EdgeRows>),
    FewRows(Endgame<AnyRows<'a, EDGE_ROWS>>),
    ManyRows(Endgame<AnyRows<'a, 64>>),
}

impl<'a> RouteRunner<'a> {
    fn new(route: &'a Route, backend: Backend, records_queens: bool) -> Self {
        let rows = route.last_rows.len();
        let endgame = if route.puzzle.is_empty() && rows == EDGE_ROWS {
            AnyEndgame::Edges(Endgame::new(EdgeRows::new(route.puzzle.size()), rows))
        } else if rows <= EDGE_ROWS {
            AnyEndgame::FewRows(Endgame::new(AnyRows::new(route), rows))
        } else {
            AnyEndgame::ManyRows(Endgame::new(AnyRows::new(route), rows))
        };
        let opening = Opening::new(route, records_queens);
        RouteRunner { route, backend, opening, endgame, log_estimate: f64::NEG_INFINITY }
    }

    /// Makes a run with a population of `size`, and returns whether it was exhaustive.
    fn run(&mut self, size: usize, rng: &mut Rng) -> bool {
        let (log_scale, kept_all) = self.backend.dispatch(Play { runner: self, size, rng });
        self.log_estimate = log_scale + self.weights().iter().sum::<f64>().ln();
        kept_all && self.route.stages.is_empty()
    }

    /// The weight of each solution that the latest run reached, up to a common factor.
    fn weights(&self) -> &[f64] {
        match &self.endgame {
            AnyEndgame::Edges(endgame) => endgame.weights(),
            AnyEndgame::FewRows(endgame) => endgame.weights(),
            AnyEndgame::ManyRows(endgame) => endgame.weights(),
        }
    }

    /// The column of each row's queen in one of those solutions.
    fn solution(&self, index: usize) -> Vec<u16> {
        self.route.puzzle.on_the_board(match &self.endgame {
            AnyEndgame::Edges(endgame) => endgame.solution(index, &self.opening),
            AnyEndgame::FewRows(endgame) => endgame.solution(index, &self.opening),
            AnyEndgame::ManyRows(endgame) => endgame.solution(index, &self.opening),
        })
    }
}

/// A run that waits for its instruction set.
struct Play<'r, 'a> {
    runner: &'r mut RouteRunner<'a>,
    size: usize,
    rng: &'r mut Rng,
}

impl WithSimd for Play<'_, '_> {
    /// The opening's scale, and whether the endgame kept every move.
    type Output = (f64, bool);

    fn with<S: InstructionSet>(self, simd: S) -> (f64, bool) {
        let simd = simd.sampling();
        let Play { runner: RouteRunner { opening, endgame, .. }, size, rng } = self;
        let log_scale = simd.run(
            #[inline(always)]
            || opening.play(simd, size, rng),
        );
        let room = (size as f64 * ENDGAME_SHARE).ceil() as usize;
        let kept_all = match endgame {
            AnyEndgame::Edges(endgame) => play_endgame(simd, endgame, opening, room, rng),
            AnyEndgame::FewRows(endgame) => play_endgame(simd, endgame, opening, room, rng),
            AnyEndgame::ManyRows(endgame) => play_endgame(simd, endgame, opening, room, rng),
        };
        (log_scale, kept_all)
    }
}

fn play_endgame<S: Sampling, L: PositionLayout>(
    simd: S,
    endgame: &mut Endgame<L>,
    opening: &Opening,
    room: usize,
    rng: &mut Rng,
) -> bool {
    simd.run(
        #[inline(always)]
        || endgame.play(simd, opening, room, rng),
    )
}

#[test]
fn every_kernel_makes_the_same_run() {
    use crate::simd::Kernel;
    for n in [12, 33, 100] {
        let route = Route::new(super::puzzle::Puzzle::empty(n));
        let run = |kernel| {
            let mut runner = RouteRunner::new(&route, Backend::new(kernel).unwrap(), true);
            runner.run(100, &mut Rng::with_seed(1));
            (runner.log_estimate, runner.solution(0))
        };
        assert!(Kernel::available().into_iter().all(|kernel| run(kernel) == run(Kernel::Portable)));
    }
}
