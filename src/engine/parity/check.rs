//! The spot check: one cell of a tile's tables, counted again by plain backtracking.
//!
//! Every unit has one. It catches faults that spoil many cells, such as a damaged tree or a bug in
//! one instruction set, at the price of one cell among the tile's many. The unit's number is the
//! seed that picks the cell, so that a failure can be repeated, and different units look at
//! different places.

use super::family::{Family, LatticeRole};
use super::squares::Squares;
use super::tables::Tables;
use super::tile::{COLOURS, Cell, Colour, Tile};
use crate::bits::set_bits;
use crate::engine::split::cell::count_cell;
use crate::error::Error;
use crate::simd::Simd;
use crate::work::{Halt, Stop, scramble};

/// Checks a cell with this `v` in which neither count is zero, if there is one. The search for it
/// starts at a cell that `seed` picks.
pub(super) fn check_a_nonzero_cell<S: Simd>(
    tables: &Tables<S>,
    family: &Family,
    tile: &Tile,
    v: usize,
    seed: u64,
    stop: &Stop,
) -> Result<(), Halt> {
    let rotated = |ranks: &std::ops::Range<usize>, salt: u64| {
        let first = ranks.start + pick(seed, salt, ranks.len());
        (first..ranks.end).chain(ranks.start..first)
    };
    let cell = rotated(&tile.u, 0)
        .flat_map(|u| rotated(&tile.p, 1).map(move |p| (u, p)))
        .flat_map(|(u, p)| rotated(&tile.q, 2).map(move |q| Cell { u, v, p, q }))
        .find(|&cell| !tables.counts(tile, cell).contains(&0));
    cell.map_or(Ok(()), |cell| check_cell(tables, family, tile, cell, stop))
}

/// Checks a cell with this `v` that `seed` picks, whatever its counts. This catches tables that are
/// wrongly all zero. Returns false if symmetry leaves out every cell of the tile.
pub(super) fn check_any_cell<S: Simd>(
    tables: &Tables<S>,
    family: &Family,
    tile: &Tile,
    v: usize,
    seed: u64,
    stop: &Stop,
) -> Result<bool, Halt> {
    // The last `u` needs the most cells.
    let u = tile.u.end - 1;
    let [p, q] =
        COLOURS.map(|colour| family.lattice(colour, LatticeRole::Entries).needed_ranks(tile, u));
    if p.is_empty() || q.is_empty() {
        return Ok(false);
    }
    let (p, q) = (p.start + pick(seed, 1, p.len()), q.start + pick(seed, 2, q.len()));
    check_cell(tables, family, tile, Cell { u, v, p, q }, stop).map(|()| true)
}

/// A number below `len` that looks random, but depends only on the arguments. Each `salt` gives an
/// independent draw from the same seed.
pub(super) fn pick(seed: u64, salt: u64, len: usize) -> usize {
    (scramble(scramble(seed) ^ salt) % len as u64) as usize
}

/// Fails unless the tables hold the right counts for this cell, in the layers of each tag too.
pub(super) fn check_cell<S: Simd>(
    tables: &Tables<S>,
    family: &Family,
    tile: &Tile,
    cell: Cell,
    stop: &Stop,
) -> Result<(), Halt> {
    let [rows, columns] = family.sets(cell);
    let (squares, n) = (&family.squares, family.squares.n);
    let mut found = tables.counts(tile, cell).to_vec();
    let mut expected = plain_counts(family, cell, stop).to_vec();
    for (tag, table) in family.tags.iter().zip(&tables.tagged) {
        let entries = family.lattice(tag.colour, LatticeRole::Entries);
        let (p, q) = (cell.p - tile.p.start, cell.q - tile.q.start);
        let (rank, row, column) =
            if tag.colour == Colour::Light { (cell.p, p, q) } else { (cell.q, q, p) };
        let first_layer = (cell.u - tile.u.start) * entries.queens();
        // Each layer counts the placements with the tagged row's queen in one column.
        for (layer, member) in (first_layer..).zip(set_bits(entries.columns(rank))) {
            found.push(table.cell(layer, row, column));
            let queen = 2 * member + entries.column_parity;
            let placed =
                Squares::from_fn(n, |r, c| squares.is_open(r, c) && (r != tag.row || c == queen));
            expected.push(count_colour(&placed, tag.colour, [rows, columns], stop));
        }
    }
    stop.check()?;
    if found == expected {
        return Ok(());
    }
    Err(Halt::Failed(Error::CheckFailed(format!(
        "a spot check failed at n = {n}, rows {rows:?}, columns {columns:?}: the pair kernel found \
         {found:?} light and dark placements and plain backtracking {expected:?}; test this \
         machine's memory, or try another kernel"
    ))))
}

/// The light and the dark count of a cell, by backtracking. They mean nothing once `stop` is set.
pub(super) fn plain_counts(family: &Family, cell: Cell, stop: &Stop) -> [u64; 2] {
    let ([rows, columns], squares) = (family.sets(cell), &family.squares);
    if squares.folded {
        return count_cell(squares.n, rows, columns, stop);
    }
    COLOURS.map(|colour| count_colour(squares, colour, [rows, columns], stop))
}

/// One colour's placements on open squares, given the even and odd light rows and columns.
fn count_colour(squares: &Squares, colour: Colour, light: [[u16; 2]; 2], stop: &Stop) -> u64 {
    const EVEN_COLUMNS: u32 = 0x5555_5555;
    let [rows, columns] = light.map(|sets| {
        let is_light = move |line: usize| (sets[line % 2] >> (line / 2)) & 1 == 1;
        (0..squares.n).filter(move |&line| is_light(line) == (colour == Colour::Light))
    });
    let columns: u32 = columns.map(|column| 1 << column).sum();
    let of_colour = |row: usize| EVEN_COLUMNS << ((row + colour as usize) % 2);
    let rows: Vec<(usize, u32)> =
        rows.map(|row| (row, squares.row(row) & columns & of_colour(row))).collect();
    fill_rows(&rows, TakenLines::default(), stop)
}

/// The lines that the queens so far take.
#[derive(Clone, Copy, Default)]
struct TakenLines {
    columns: u64,
    /// Bit `column + row`.
    rising: u64,
    /// Bit `column + 31 - row`.
    falling: u64,
}

/// The ways to put a queen in each of `rows`, which come with the columns that they offer.
fn fill_rows(rows: &[(usize, u32)], taken: TakenLines, stop: &Stop) -> u64 {
    let Some((&(row, open), below)) = rows.split_first() else { return 1 };
    if stop.is_set() {
        return 0;
    }
    let attacked = taken.columns | (taken.rising >> row) | (taken.falling >> (31 - row));
    let mut count = 0;
    for column in set_bits(u64::from(open) & !attacked) {
        let queen = 1 << column;
        let taken = TakenLines {
            columns: taken.columns | queen,
            rising: taken.rising | (queen << row),
            falling: taken.falling | (queen << (31 - row)),
        };
        count += fill_rows(below, taken, stop);
    }
    count
}
