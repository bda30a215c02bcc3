//! A model of the time that a tile takes: for the time left, for drawing samples, and for choosing
//! an engine. No unit depends on it, so it is free to change.
//!
//! A tile's time is that of listing its entries and queries, plus a cost for each of its cells. Both
//! follow from the expected lengths of the lists, so a prediction takes only microseconds.
//!
//! The times are nanoseconds of a Zen 3 core with AVX2, fitted to the recorded units of n = 19 to 22
//! and of some boards.

use super::family::{Family, Lattice, LatticeRole};
use super::tile::{COLOURS, Tile};
use crate::bits::binomial;
use crate::simd::Kernel;

/// The real time of a board's total over the sum of this model for its tiles. It is the median
/// of 15 boards of n = 15 to 26, with up to nine given queens or a third of the squares
/// blocked.
pub(super) const BOARD_TOTAL: f64 = 0.6;
/// Clearing and multiplying a cell of one table.
const CELL: f64 = 0.15;
/// Flushing a cell, for each square root of its entries.
const FLUSH: f64 = 0.22;
/// Matching a cell, for each of its pairs to the power of 3/4. The power is less than 1 because
/// the trees rule out many pairs at once.
const MATCH: f64 = 0.0055;
/// The trees rule out more on a crowded colour. Matching costs half where the colour's share of
/// the queens is this much above a half, and falls with the cube of that excess.
const CROWDING: f64 = 0.125;
/// How many times as much a folded cell costs as a plain one.
const FOLD: f64 = 2.2;
/// How many times as much a colour costs with a tag, which makes its groups small and its table
/// large.
const TAG: f64 = 1.5;
/// Starting a list, for each way to deal its columns to its halves.
const DEAL: f64 = 12.0;
/// Listing an entry and putting it in a tree.
const ENTRY: f64 = 40.0;
/// Listing a query and filtering it.
const QUERY: f64 = 4.0;
/// Turning to another set of rows.
const ROWS: f64 = 4000.0;
/// Two squares of a lattice share a diagonal with about this chance, divided by n.
const CLASH: f64 = 2.8;
/// Fitted to whole counts with `--kernel`. How many times as long AVX-512 takes as AVX2.
const AVX512_SLOWDOWN: f64 = 0.9;
/// How many times as long the portable kernel takes. NEON has not been timed, and is taken to be as
/// slow.
const PORTABLE_SLOWDOWN: f64 = 2.5;

/// How many times as long a kernel takes as AVX2.
pub(super) fn slowdown(kernel: Kernel) -> f64 {
    match kernel {
        Kernel::Avx512 => AVX512_SLOWDOWN,
        Kernel::Avx2 => 1.0,
        _ => PORTABLE_SLOWDOWN,
    }
}

/// The nanoseconds of one family.
#[derive(Default)]
pub(super) struct Cost {
    /// For one cell of both colours.
    cell: f64,
    /// For each colour, to list the entries and the queries on one set of rows and of columns.
    entries: [f64; 2],
    queries: [f64; 2],
}

impl Cost {
    pub(super) fn of(family: &Family) -> Self {
        let mut cost = Cost::default();
        let all_queens = (family.squares.n - family.squares.settled().count()).max(1) as f64;
        for colour in COLOURS {
            let lattices = [LatticeRole::Entries, LatticeRole::Queries]
                .map(|role| family.lattice(colour, role));
            let [entries, queries] = lattices.each_ref().map(placements);
            let [entry_deals, query_deals] = lattices.each_ref().map(deals);
            let tags = family.tags.iter().filter(|tag| tag.colour == colour).count() as f64;
            let (passes, layers) = (tags.max(1.0), 1.0 + tags * lattices[0].queens() as f64);
            let factor = passes
                * if tags > 0.0 { TAG } else { 1.0 }
                * if family.squares.folded { FOLD } else { 1.0 };

            // Square roots, unlike powers, come out the same on every machine.
            let root = (entries * queries).sqrt();
            let flush = FLUSH * entries.sqrt().min(entries) * queries.min(1.0);
            let share = lattices.iter().map(Lattice::queens).sum::<usize>() as f64 / all_queens;
            let excess = (share - 0.5).max(0.0) / CROWDING;
            let matching = MATCH * root * root.sqrt() / (1.0 + excess * excess * excess);
            cost.cell += CELL * layers + factor * (flush + matching);
            cost.entries[colour as usize] = factor * (DEAL * entry_deals + ENTRY * entries);
            cost.queries[colour as usize] = factor * (DEAL * query_deals + QUERY * queries);
        }
        cost
    }

    pub(super) fn seconds(&self, tile: &Tile) -> f64 {
        let [u, v, p, q] = [&tile.u, &tile.v, &tile.p, &tile.q].map(|ranks| ranks.len() as f64);
        let planting = u * (p * self.entries[0] + q * self.entries[1] + 2.0 * ROWS);
        let listing = v * (q * self.queries[0] + p * self.queries[1] + 2.0 * ROWS);
        // A table is padded to whole vectors, of at least 32 cells each way.
        let padding = u * v * 2.0 * CELL * (p.max(32.0) * q.max(32.0) - p * q);
        (planting + listing + padding + u * v * p * q * self.cell) * 1e-9
    }
}

/// Roughly the length of a list: every order of the columns, times the chance that each queen in
/// turn has an open square that the earlier ones spare.
fn placements(lattice: &Lattice) -> f64 {
    let spared = (1.0 - CLASH / lattice.family.squares.n as f64).max(0.5);
    let (mut count, mut chance) = (1.0, density(lattice));
    for queen in 1..=lattice.queens() {
        count *= queen as f64 * chance;
        chance *= spared;
    }
    count
}

/// The share of squares that are open, in the lines of the lattice that have a choice in it.
fn density(lattice: &Lattice) -> f64 {
    let squares = &lattice.family.squares;
    let (mut rows, mut columns, mut open) = (0, 0, 0);
    for row in (lattice.row_parity..squares.n).step_by(2) {
        let choices = squares.row(row) & 0x5555_5555 << lattice.column_parity;
        if choices != 0 && !squares.row(row).is_power_of_two() {
            (rows, columns, open) = (rows + 1, columns | choices, open + choices.count_ones());
        }
    }
    if open == 0 { 1.0 } else { f64::from(open) / f64::from(rows * columns.count_ones()) }
}

/// The ways to choose half of a lattice's columns.
fn deals(lattice: &Lattice) -> f64 {
    let queens = lattice.queens();
    binomial(queens, queens / 2) as f64
}
