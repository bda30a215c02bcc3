//! Small parts of large boards, summed by both the sweep and the pair kernel.
//!
//! Boards that can be counted in full hardly reach the code that a record run spends its time in:
//! branching stems, pools, long lists, and the cuts for want of memory. A *slice* is a few thousand
//! neighbouring cells of a large board, which do reach it. It takes about a tenth of a second, where
//! a unit of that board takes minutes.
//!
//! The sweep sums each slice twice: with room to spare, and with so little that it must cut the
//! slice in every way that it has. The wide tools count two queens the first time, and three the
//! second.

use super::activity::Activity;
use super::cells::{Cells, ColumnSet};
use super::loops::Toolkit;
use super::memory::Room;
use super::sum::UnitCounter;
use super::units::{SweepUnit, inner_rows};
use super::witness::sum_by_pairs;
use crate::engine::parity::CellBox;
use crate::engine::split::class::{Class, Ranked, Ranking};
use crate::error::Error;
use crate::settings::backend;
use crate::simd::{Backend, Kernel};
use crate::work::{Halt, Stop};
use fastrand::Rng;
use std::fmt;
use std::ops::RangeInclusive;

/// A test of the sweep on a board that is far too large to count.
///
/// It holds a few small parts of the board's count, with the sums that the pair kernel found for
/// them. They are chosen to reach the code that only the largest boards use, so they vouch for a
/// machine in a way that counting a small board cannot. Each call takes about a second at most, on
/// the calling thread.
///
/// ```
/// use queens::{Kernel, Slices};
///
/// let slices = Slices::new(24)?;
/// for kernel in Kernel::available() {
///     slices.check(kernel)?;
/// }
/// # Ok::<(), queens::Error>(())
/// ```
pub struct Slices {
    n: usize,
    pub(super) slices: Vec<Slice>,
}

impl Slices {
    /// The sizes of board that have slices.
    pub const SIZES: RangeInclusive<usize> = 24..=32;

    /// Chooses the slices of an n×n board, which are the same every time, and sums them by the pair
    /// kernel.
    pub fn new(n: usize) -> Result<Self, Error> {
        if !Self::SIZES.contains(&n) {
            let (first, last) = Self::SIZES.into_inner();
            return Err(Error::Invalid(format!(
                "there are no slices of n = {n}: their sizes go from {first} to {last}"
            )));
        }
        let backend = backend(Kernel::Auto)?;
        let centres = CENTRES.iter().filter(|centre| centre.n() == n);
        let slices = centres.map(|centre| Slice::new(centre, backend)).collect::<Result<_, _>>()?;
        Ok(Slices { n, slices })
    }

    /// The size of the board.
    pub fn n(&self) -> usize {
        self.n
    }

    /// Sums the slices by the sweep, with this kernel. If a sum is not that of the pair kernel, the
    /// error is [`Error::CheckFailed`].
    pub fn check(&self, kernel: Kernel) -> Result<(), Error> {
        let backend = backend(kernel)?;
        for slice in &self.slices {
            for room in [AMPLE_ROOM, slice.cramped_room()] {
                slice.check(Toolkit::new(backend), room)?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Slices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slices").field("n", &self.n).finish_non_exhaustive()
    }
}

/// The cell in the middle of a slice. Each line that has a light queen is marked with a `Q`.
struct Centre {
    rows: &'static str,
    columns: &'static str,
}

/// All but the last are typical cells of the classes that take the most time, drawn at random.
const CENTRES: [Centre; 10] = [
    Centre { rows: "...QQQ..Q.Q..QQ..Q.QQ.QQ", columns: "QQQQ.Q..QQ..Q..QQQ..Q..." },
    Centre { rows: "Q.Q..QQ.QQ...QQQQ..Q.Q..Q", columns: ".QQQQ.Q.....QQQQQ..Q.QQ.." },
    Centre { rows: ".Q..QQQQQ.Q...Q..Q...Q.QQ.", columns: ".QQ...QQ...QQQ..Q.Q.Q..Q.Q" },
    Centre { rows: ".Q...QQ.Q..QQQQ......QQQQ.Q", columns: "..Q.Q....QQ.Q..QQ..QQQ.Q.QQ" },
    Centre { rows: "..QQQ....QQ..QQ.Q.QQ...QQQ.Q", columns: ".Q.QQ...Q.Q...QQQQ.Q..Q.QQ.Q" },
    Centre { rows: ".QQQ....Q..QQ..Q..Q.Q.QQ.Q..", columns: "QQQ..Q...QQ...QQQQ.Q......Q." },
    Centre { rows: "Q..QQ.Q.....QQ.QQ.QQ.QQQ..QQ.", columns: "..QQ.QQ.Q....QQQQ.Q..Q.QQ.QQ." },
    Centre { rows: "..Q.QQQQQQ..Q....Q.Q....QQQQ..", columns: "..QQ...Q.Q.Q.Q.QQ.Q...Q.Q.Q.QQ" },
    Centre { rows: "..Q...Q..QQQ.Q..Q...QQ..QQQQQQ.", columns: "Q...Q.Q.QQQ.Q....Q.QQ..Q.QQQ.Q." },
    // Found by hill climbing: it has 70,903 light placements, too many for 16 bits, and one dark.
    // Such cells are very rare, and the same search found none on a smaller board.
    Centre {
        rows: "QQQQQQQ...Q.......Q...QQ.Q.Q.QQQ",
        columns: "QQQ.Q.Q....Q.QQ..Q.QQ....Q.QQ.QQ",
    },
];

/// How many sets `v` a slice has, and how many seeds of each colour. Eight seeds fill a pool.
const ROW_SETS: usize = 24;
const SEEDS: usize = 8;

/// Room for any slice to be one block, and for most of its seeds to be swept whole or in pools.
pub(super) const AMPLE_ROOM: Room = Room {
    queue_bytes: 48 << 20,
    cached_bytes: 48 << 20,
    table_bytes: 1 << 20,
    table_cells: 1 << 16,
    rows: ROW_SETS,
    most_counted: 2,
};

pub(super) struct Slice {
    pub cells: Cells,
    /// The pair kernel's subtotal, in sixths.
    pub expected: u128,
}

impl Slice {
    fn new(centre: &Centre, backend: Backend) -> Result<Self, Error> {
        let cells = centre.cells();
        let memory = CellBox::least_memory(cells.n);
        let expected = sum_by_pairs(&cells, backend, memory, &Stop::default()).map_err(failure)?;
        Ok(Slice { cells, expected })
    }

    /// Room for half of the row sets in a batch, and for a quarter of the seeds in a block. The
    /// queues are too short for most seeds, and are streamed. Tools that can, count three queens.
    pub(super) fn cramped_room(&self) -> Room {
        let rows = ROW_SETS / 2;
        // Each seed of the block has two lines in each of the slabs.
        let table_cells = (SEEDS / 4) * 2 * SEEDS * rows;
        let queue_bytes = (512 << 10) << ((self.cells.n - 24) / 2);
        Room {
            queue_bytes,
            cached_bytes: queue_bytes / 16,
            table_cells,
            rows,
            most_counted: 3,
            ..AMPLE_ROOM
        }
    }

    /// Sums the slice by the sweep, and returns what that took if the sum is right.
    pub(super) fn check(&self, toolkit: Toolkit, room: Room) -> Result<Activity, Error> {
        let (n, expected) = (self.cells.n, self.expected);
        let mut counter = UnitCounter::new(toolkit, room)?;
        let picks = Rng::with_seed(n as u64);
        let found = counter.count(&self.cells, picks, &Stop::default()).map_err(failure)?;
        let activity = counter.activity();
        if found != expected {
            return Err(Error::CheckFailed(format!(
                "a slice of n = {n} adds up to {found} by the sweep ({activity}) and to {expected} \
                 by the pair kernel; test this machine's memory, or try another kernel"
            )));
        }
        Ok(activity)
    }
}

fn failure(halt: Halt) -> Error {
    match halt {
        Halt::Failed(error) => error,
        Halt::Stopped => unreachable!("nothing can stop a slice"),
    }
}

impl Centre {
    fn n(&self) -> usize {
        self.rows.len()
    }

    /// The cells with the centre's `u`, and on each other axis the sets that differ least from the
    /// centre's. Like the sets of a whole unit, those have many stems and lists in common.
    fn cells(&self) -> Cells {
        let (n, ranking) = (self.n(), Ranking::Ascending);
        let ([u, v], columns) = (by_parity(self.rows), by_parity(self.columns));
        let light_queens = (u.count_ones() + v.count_ones()) as usize;
        let mut classes = Class::all(n, ranking).into_iter();
        let mut class = classes
            .find(|class| class.light_queens == light_queens)
            .expect("every centre is in a class of its board");
        // With the highest key there is, `u` leaves none of the other sets to a symmetry.
        class.u = vec![Ranked { key: u16::MAX, set: u, symmetric: false }];
        let pattern = v & inner_rows(n);
        let mut cells = Cells::new(SweepUnit { class: &class, ranking, u: 0, pattern });

        cells.rows.sort_by_key(|row| (row.set ^ v).count_ones());
        cells.rows.truncate(ROW_SETS);
        let crowded = cells.seeds(&cells.rows).collect();
        cells.crowded = nearest_seeds(crowded, columns[cells.crowded_parity]);
        cells.sparse = nearest_seeds(cells.sparse, columns[cells.crowded_parity ^ 1]);
        cells
    }
}

/// The marked lines, as a set of even ones and a set of odd ones.
fn by_parity(marks: &str) -> [u16; 2] {
    let mut sets = [0; 2];
    for (line, _) in marks.match_indices('Q') {
        sets[line % 2] |= 1 << (line / 2);
    }
    sets
}

fn nearest_seeds(mut seeds: Vec<ColumnSet>, centre: u16) -> Vec<ColumnSet> {
    seeds.sort_by_key(|seed| seed.both().map(|set| (set ^ centre).count_ones()).min());
    seeds.truncate(SEEDS);
    seeds
}
