//! Every constant that was fitted to timings, in a section for each thing that they steer.
//!
//! No exact count and no unit depends on them: only speed, forecasts, and what `auto` takes. They
//! are for an AMD Zen 3 with AVX2, unless they say otherwise. `scripts/fit.py SECTION` fits a section
//! again, by the judges that its comment lists, so keep to the form of those lines.

#[cfg(test)]
mod probe;

/// The operations that each step of the sweep costs, and how many placements a stem has. They steer
/// the choice of stems, and come from profiles and counts of placements at n = 28 and 30.
///
/// - time `estimate 28 --engine sweep -t 1`
/// - time `estimate 30 --engine sweep -t 1`
pub(crate) mod stems {
    /// Operations to test one placement against one square, from a profile at n = 28 and 30.
    pub(crate) const TEST: f64 = 1.1;
    /// Operations to move a survivor into its next list, from the same profile.
    pub(crate) const MOVE: f64 = 7.0;
    /// Operations to transpose one placement of a leaf, from the same profile.
    pub(crate) const TRANSPOSE: f64 = 7.0;
    /// Operations to count one placement for one group and one ending of two columns, from the same
    /// profile.
    pub(crate) const COUNT_TWO: f64 = 0.23;
    /// The same for three columns, by timing samples of n = 30 and 31 both ways on a Zen 5. It errs
    /// low, so that three queens win a close race and spare the memory bus.
    pub(crate) const COUNT_THREE: f64 = 0.39;
    /// The same at n = 27 to 29, where lists are shorter, and counting three means giving up pools.
    pub(crate) const COUNT_THREE_UP_TO_29: f64 = 0.58;
    /// What a group that has a vector to itself costs beyond its share, in groups, from the same times.
    pub(crate) const LONE_GROUP: f64 = 0.3;
    /// A new bough is started where the placements that it must make again are at most this share
    /// of the last bough's. Times at n = 30 are level from 0.015 to 0.05, and traffic is least here.
    pub(crate) const MOST_REPEATED: f64 = 0.05;
    /// How much faster than the diagonals fill up a middle row loses each of its own.
    pub(crate) const CROWDING: f64 = 1.4;
    /// How many more placements an edge row leaves, over the square of the share of taken
    /// diagonals.
    pub(crate) const EDGE_GAIN: f64 = 4.0;
}

/// How the sweep feeds its seeds through, and shares out its queues.
///
/// - time `estimate 26 --engine sweep -t 1`
/// - time `estimate 28 --engine sweep -t 1`
pub(crate) mod sweep_limits {
    /// Seeds are pooled if the lists that each would finish alone are shorter than this. Fitted to
    /// the times of `queens estimate` at n = 26 to 28.
    pub(crate) const SHORT_LIST: f64 = 70.0;
    /// The smallest board on which it pays to count three queens, by `queens estimate` on a Zen 5.
    /// Below it most lists are short, and the queues send little to memory anyway.
    pub(crate) const THREE_FROM: usize = 27;
    /// Queues are streamed to memory once they and those of lower rank are expected to hold so many
    /// bytes. The expectation errs high. With half of this, n = 30 takes 2% longer on a Zen 5.
    pub(crate) const MOST_CACHED_BYTES: usize = 12_000_000;
    /// Fitted to the time of the search for stems against that of the sweep, so that the search
    /// takes well under a hundredth of a batch's time. It gets one attempt for so many cells up to
    /// n = 25, and twice as many attempts for every two sizes after that.
    pub(crate) const CELLS_FOR_AN_ATTEMPT: usize = 500_000;
    pub(crate) const MOST_ATTEMPTS: usize = 1200;
    /// The MiB of queues with which most seeds go through whole, or in a pool. It doubles with every
    /// two sizes, up to `MOST_QUEUE_MIB`.
    pub(crate) const QUEUE_MIB_AT_18: usize = 12;
    /// The most MiB of queues. From n = 26 to 31 more is no faster, and leaves less for the table.
    pub(crate) const MOST_QUEUE_MIB: usize = 160;
    /// A column's queue needs this share of the room of the next higher rank, by the queues' peaks
    /// at n = 28. It waits half as long, but lies further out, and so has more survivors.
    pub(crate) const ROOM_OF_LOWER_RANK: f64 = 0.62;
}

/// The sweep's model of its time, from some dozens of seeds of each class at n = 22 to 30. A *step*
/// is one size of board. A colour's *excess* is its queens less n / 2, and its *crowding* is that
/// over n.
///
/// - model `sweep 22`
/// - model `sweep 25`
/// - model `sweep 26`
/// - model `sweep 28`
/// - model `sweep 29`
/// - model `sweep 30`
/// - model `sweep 22 portable`
pub(crate) mod sweep_time {
    /// The seconds for a seed and a row set of average spread at the base size, with no excess.
    pub(crate) const BASE_SECONDS: f64 = 1.5e-5;
    /// What the logarithm of those seconds gains for each step past the base size.
    pub(crate) const PER_STEP: f64 = 0.55;
    /// The same for the square of the steps.
    pub(crate) const PER_STEP_SQUARED: f64 = 0.012;
    /// What it loses for each queen of a negative excess.
    pub(crate) const PER_MISSING_QUEEN: f64 = 0.75;
    /// What it gains for each queen of a positive excess, up to `MOST_EXCESS`.
    pub(crate) const PER_EXTRA_QUEEN: f64 = 0.15;
    pub(crate) const MOST_EXCESS: f64 = 3.0;
    /// The factor for an odd board.
    pub(crate) const ODD_BOARD: f64 = 0.75;
    /// What a seed's weight is divided by, if its columns are the folded ones.
    pub(crate) const FOLDED_SEED: f64 = 1.5;
    /// How the logarithm grows with the spread of a seed's lines: a constant, a term for the square
    /// of the sizes past 20, and one for the crowding.
    pub(crate) const SEED_GROWTH: f64 = 0.15;
    pub(crate) const SEED_GROWTH_BY_SIZE: f64 = 0.008;
    pub(crate) const SEED_GROWTH_BY_CROWDING: f64 = 1.3;
    /// How it grows with the spread of the swept rows: a constant, a term for the steps, and one
    /// for the crowding.
    pub(crate) const ROW_GROWTH: f64 = 0.5;
    pub(crate) const ROW_GROWTH_BY_SIZE: f64 = 0.04;
    pub(crate) const ROW_GROWTH_BY_CROWDING: f64 = 3.8;
    /// The power with which the time follows the share of targets that are wanted: a constant, a
    /// term for the crowding, and a limit.
    pub(crate) const TARGET_POWER: f64 = 0.55;
    pub(crate) const TARGET_POWER_BY_CROWDING: f64 = -2.7;
    pub(crate) const HIGHEST_TARGET_POWER: f64 = 0.9;
    /// The share of seeds that a batch sweeps beyond those that one of its row sets needs.
    pub(crate) const EXTRA_SEEDS: f64 = 0.1;
    /// The seconds that even an all but empty unit takes.
    pub(crate) const LEAST_SECONDS: f32 = 2e-4;
    /// Fitted to the times of `queens estimate` with `--kernel portable` and with `--kernel avx2`.
    pub(crate) const PORTABLE_SLOWDOWN: f64 = 3.0;
}

/// How much longer the pair kernel takes than the sweep for the same unit. They come from a gamma
/// regression on 125 units of n = 20 to 30, drawn by their cost and each timed in part. Larger
/// sizes than these judges' take hours.
///
/// - model `sweep 22 audit`
/// - model `sweep 23 audit`
/// - model `sweep 24 audit`
/// - model `sweep 25 audit`
/// - model `sweep 26 audit`
pub(crate) mod sweep_audit {
    /// The pair kernel's seconds for each nominal second of the sweep, at n = 28, for a unit that
    /// has as many light queens as dark ones and allows every `p`. If the sweep's nominal times are
    /// scaled, scale this by the inverse.
    pub(crate) const SLOWDOWN_AT_28: f64 = 1.61;
    /// Its factor for each size more.
    pub(crate) const GROWTH_WITH_SIZE: f64 = 1.143;
    /// Its factor at n = 28 for each queen that one colour has more than the other. The crowded
    /// colour's trees are the ones that outgrow the memory.
    pub(crate) const GROWTH_WITH_IMBALANCE: f64 = 1.182;
    /// On an even board, the power with which it follows the share of the `p` that are allowed.
    pub(crate) const POWER_OF_COLUMN_SHARE: f64 = 0.47;
    /// Its factor on an odd board.
    pub(crate) const ON_ODD_BOARDS: f64 = 0.79;
}

/// Where the pair kernel changes from one way of adding up pairs to another.
///
/// - time `20 -t 1`
/// - time `estimate 24 --engine parity -t 1`
pub(crate) mod tallies {
    /// Fitted to timings of each way at n = 20 to 28. Hits win if an entry has fewer disjoint pairs
    /// than this with one group of queries.
    pub(crate) const MOST_PAIRS_FOR_HITS: f64 = 0.015;
    /// Fitted to the same timings. Above this risk of wrapping, single entries beat stacks of two.
    pub(crate) const MOST_RISK_FOR_TWOS: f64 = 5.5;
    /// Fitted to the same timings. Above this risk of wrapping, stacks of two beat stacks of four.
    pub(crate) const MOST_RISK_FOR_FOURS: f64 = 3.0;
    /// Fitted to the same timings. With more queries than this in a group, the cuts that stacks of
    /// two allow save more than stacks of four do.
    pub(crate) const LARGEST_GROUP_FOR_FOURS: f64 = 90.0;
}

/// The parity engine's model of its time, in nanoseconds unless it says otherwise. It comes from
/// the recorded units of n = 19 to 22 and of some boards.
///
/// - model `parity 19`
/// - model `parity 20`
/// - model `parity 21`
/// - model `parity 19 portable`
/// - model `parity 19 by-first-row`
/// - model `parity 19 blocked`
/// - model `parity 22 queens`
/// - model `parity 16 audit`
pub(crate) mod parity_time {
    /// Clearing and multiplying a cell of one table.
    pub(crate) const CELL: f64 = 0.15;
    /// Flushing a cell, for each square root of its entries.
    pub(crate) const FLUSH: f64 = 0.22;
    /// Matching a cell, for each of its pairs to the power of 3/4. The power is less than 1 because
    /// the trees rule out many pairs at once.
    pub(crate) const MATCH: f64 = 0.0055;
    /// The trees rule out more on a crowded colour. Matching costs half where the colour's share of
    /// the queens is this much above a half, and falls with the cube of that excess.
    pub(crate) const CROWDING: f64 = 0.125;
    /// How many times as much a folded cell costs as a plain one.
    pub(crate) const FOLD: f64 = 2.2;
    /// How many times as much a colour costs with a tag, which makes its groups small and its table
    /// large.
    pub(crate) const TAG: f64 = 1.5;
    /// Starting a list, for each way to deal its columns to its halves.
    pub(crate) const DEAL: f64 = 12.0;
    /// Listing an entry and putting it in a tree.
    pub(crate) const ENTRY: f64 = 40.0;
    /// Listing a query and filtering it.
    pub(crate) const QUERY: f64 = 4.0;
    /// Turning to another set of rows.
    pub(crate) const ROWS: f64 = 4000.0;
    /// Two squares of a lattice share a diagonal with about this chance, divided by n.
    pub(crate) const CLASH: f64 = 2.8;
    /// Fitted to whole counts with `--kernel`. How many times as long AVX-512 takes as AVX2.
    pub(crate) const AVX512_SLOWDOWN: f64 = 0.9;
    /// The same for the portable kernel. NEON has not been timed, and is taken to be as slow.
    pub(crate) const PORTABLE_SLOWDOWN: f64 = 2.5;
    /// The real time of a board's total over the sum of this model for its tiles. It is the median
    /// of 15 boards of n = 15 to 26, with up to nine given queens or a third of the squares
    /// blocked.
    pub(crate) const BOARD_TOTAL: f64 = 0.6;
    /// Roughly fitted to the time that plain backtracking takes for a cell, up to n = 17.
    pub(crate) const PLAIN_CELL_SECONDS: f64 = 1e-6;
}

/// The shape of the backtracker's search on vectors.
///
/// - time `17 --engine backtrack -t 1`
pub(crate) mod backtracking {
    /// The nodes that a queue holds, in counts of empty boards at n = 17 to 28. Fewer leave lanes
    /// idle at the end of each queue, and more gain little for their memory.
    pub(crate) const CAPACITY: usize = 2048;
    /// With so few rows left, a check of them all saves more nodes than it costs, in counts of
    /// empty boards at n = 17 to 28.
    pub(crate) const MOST_ROWS_AHEAD: usize = 6;
    /// Fitted as `MOST_ROWS_AHEAD`. With more rows left, only so many are checked.
    pub(crate) const FEW_ROWS_AHEAD: usize = 2;
    /// The vectors of parents that take turns, in counts of empty boards at n = 17 to 28. A
    /// vector's next turn must wait for its refill, and the others fill that time.
    pub(crate) const VECTORS: usize = 3;
}

/// The backtracker's model of its time. `auto` holds it against the parity engine's.
///
/// - model `backtrack 16`
/// - model `backtrack 15 by-square`
/// - model `backtrack 18 blocked`
/// - model `backtrack 22 queens`
/// - model `backtrack 14 audit`
pub(crate) mod backtrack_time {
    /// Nanoseconds for a node of `search` up to n = 32, on a Zen 3 core with AVX2. It is the time
    /// of a count divided by its nodes, on the boards of `print_the_fitted_constants`.
    pub(crate) const TOP_DOWN_NODE: f64 = 2.2;
    /// The same above n = 32, where a vector holds half as many nodes.
    pub(crate) const WIDE_TOP_DOWN_NODE: f64 = 3.6;
    /// The same for `tight`, divided also by the number of rows that have a choice.
    pub(crate) const TIGHT_NODE_FOR_EACH_OPEN_ROW: f64 = 3.0;
    /// How many times as long the search from the top takes if it visits each solution, from
    /// `--by-square` on the empty board of n = 15.
    pub(crate) const VISITING: f64 = 1.7;
    /// The time of a whole count, in units, over that of one search of as many nodes. It is the
    /// median of 15 boards of n = 15 to 26, with up to nine given queens or a third of the squares
    /// blocked.
    pub(crate) const IN_UNITS: f64 = 1.4;
    /// Nanoseconds for a node of the reference engine on a Zen 3 core. It is the time of a count
    /// divided by the sum of `textbook_levels`, on the empty board of n = 13.
    pub(crate) const REFERENCE_NODE: f64 = 135.0;
}

/// The rest of what `auto` goes by.
///
/// - time `estimate 25 -t 1`
/// - time `estimate 26 -t 1`
/// - time `16 --place a1,c2,e3 -t 1`
pub(crate) mod engine_choice {
    /// The smallest empty board on which the sweep is faster than the parity engine, on a Zen 5.
    pub(crate) const SWEEP_FROM: usize = 24;
    /// Fitted to the time that making a board's units and starting its workers takes on a small
    /// board.
    pub(crate) const PLANNING_SECONDS: f64 = 0.002;
    /// Fitted to how that time grows with the number of sets of the lines of one parity.
    pub(crate) const PLANNING_SECONDS_FOR_A_SET: f64 = 6e-7;
}

/// The time of the counts that `--unique` adds.
///
/// - model `parity 20 half-turn`
/// - model `parity 23 half-turn`
/// - model `parity 20 half-turn audit`
/// - model `parity 24 quarter-turn`
/// - model `parity 29 quarter-turn`
pub(crate) mod symmetric_time {
    /// Fitted to the core time of the half-turn count at n = 20.
    pub(crate) const HALF_TURN_SECONDS_AT_20: f64 = 0.1;
    /// Fitted to the factor by which that time grows with each size.
    pub(crate) const HALF_TURN_GROWTH: f64 = 3.1;
    /// Fitted to the core time of the quarter-turn count at n = 20.
    pub(crate) const QUARTER_TURN_SECONDS_AT_20: f64 = 1e-4;
    /// Fitted to the factor by which that time grows with each size.
    pub(crate) const QUARTER_TURN_GROWTH: f64 = 1.7;
    /// Roughly fitted to how many times longer the textbook search takes for the same units.
    pub(crate) const TEXTBOOK_SLOWDOWN: f64 = 30.0;
}

/// The time of the reference engine.
///
/// - model `reference 12`
/// - model `reference 13`
pub(crate) mod reference_time {
    /// Roughly fitted to the time of whole counts of empty boards, over their `search_nodes`.
    pub(crate) const NODE_SECONDS: f64 = 60e-9;
}

/// How quickly the time left follows the units that have finished.
///
/// - replays `time_left_is_within`
pub(crate) mod time_left {
    /// The rate of the level above counts for as much as this many finished units of average size.
    /// Classes differ more than the units of one class do, so a single unit outweighs it there.
    /// Fitted by trial, to the runs that `replays.rs` replays.
    pub(crate) const PRIOR_UNITS_OF_A_JOB: f64 = 1.0;
    pub(crate) const PRIOR_UNITS_OF_A_CLASS: f64 = 0.25;
    pub(crate) const PRIOR_UNITS_OF_A_STRETCH: f64 = 3.0;
}

/// How an approximate count spends its work. Any values give an unbiased result, but other
/// digits for a seed than the docs show.
///
/// - efficiency `approximate 30 --error 0.2% --seed 1 -t 1`
/// - efficiency `approximate 100 --error 1% --seed 1 -t 1`
pub(crate) mod approximation {
    /// Fitted to error² × seconds on empty boards of size 30 to 1000. The room for positions grows
    /// by this factor with each row, since their number of moves falls.
    pub(crate) const GROWTH: f64 = 1.05;
    /// Fitted to error² × seconds on empty boards of size 100 to 1000. Promise is the product of
    /// the rows' numbers of free squares to this power.
    pub(crate) const POWER_OF_SQUARES: f32 = 0.9;
    /// Fitted to error² × seconds on boards of size 40 to 64 with given queens or blocked squares.
    /// Once any line has fewer free squares than this to expect, the endgame takes over, since it
    /// looks ahead.
    pub(crate) const FEWEST_CHOICES: f32 = 6.0;
    /// Fitted to error² × seconds on empty boards of size 30 to 1000. A row with k free squares
    /// adds about 1/k to the variance of a weight's logarithm. A stage ends when its rows have
    /// added this.
    pub(crate) const STAGE_VARIANCE: f32 = 0.7;
    /// Fitted likewise. A stage's population is proportional to its free squares to this power.
    pub(crate) const GROWTH_POWER: f32 = -0.8;
    /// Fitted likewise. Placements are rated by their free squares once only this part of the rows
    /// is left.
    pub(crate) const PART_RATED_BY_SQUARES: f32 = 0.55;
    /// Fitted to error² × seconds on empty boards of size 30 to 1000. The endgame's room for
    /// positions, for each placement that the opening ends with.
    pub(crate) const ENDGAME_SHARE: f64 = 0.4;
}
