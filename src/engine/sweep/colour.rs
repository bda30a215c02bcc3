//! One colour's two lattices, in the kernel's terms. All sets here are given as their light lines.
//!
//! | Colour | Seeds | Swept |
//! |---|---|---|
//! | light | rows `u`, columns `p` | rows `v`, columns `q` |
//! | dark | rows not `u`, columns not `q` | rows not `v`, columns not `p` |

use super::cells::Cells;
use crate::engine::split::lines::{EVEN, Lines, ODD};
use crate::kernel::sweep::{Lattice, Route, RowPlan};

#[derive(Clone, Copy)]
pub(super) struct Colour {
    n: usize,
    /// The parity of its columns on even rows: `EVEN` for light.
    seed_parity: usize,
    u: u16,
}

/// A colour's plan for some sets `v`.
pub(super) struct Rows {
    plan: RowPlan,
    /// For each count that a sweep gives a target, the index of its `v`. A folded `v` has two.
    pub slots: Vec<u16>,
}

impl Colour {
    pub(super) fn new(n: usize, seed_parity: usize, u: u16) -> Self {
        Colour { n, seed_parity, u }
    }

    /// A unit's crowded colour, and its sparse one.
    pub(super) fn both(cells: &Cells) -> [Self; 2] {
        [0, 1].map(|other| Colour::new(cells.n, cells.crowded_parity ^ other, cells.u))
    }

    /// `EVEN` for light, and `ODD` for dark.
    pub(super) fn index(self) -> usize {
        self.seed_parity
    }

    /// Orders seeds by their likely size: folded ones last, and then by their spread.
    pub(super) fn seed_order(self, columns: u16) -> (usize, u32) {
        let (lines, set) = (self.seed_columns(), self.share(self.seed_parity, columns));
        let spread: f64 = lines.unfold(set).map(|set| lines.spread(set)).sum();
        (lines.unfold(set).count(), (1024.0 * spread) as u32)
    }

    pub(super) fn seed_columns(self) -> Lines {
        Lines::new(self.n, self.seed_parity)
    }

    /// This colour's lines of one parity, given the light ones.
    pub(super) fn share(self, parity: usize, light: u16) -> u16 {
        if self.seed_parity == EVEN { light } else { Lines::new(self.n, parity).complement(light) }
    }

    pub(super) fn seed_rows(self) -> u16 {
        self.share(EVEN, self.u)
    }

    fn lattice(self, row_parity: usize) -> Lattice {
        let rows = Lines::new(self.n, row_parity);
        let columns = Lines::new(self.n, row_parity ^ self.seed_parity);
        let (row, column) = (rows.position(0), columns.position(0));
        let corner = [(row + rows.extent()).saturating_sub(column + 1) / 2, (row + column) / 2];
        Lattice { corner, diagonals: rows.extent(), rows: rows.width(), columns: columns.width() }
    }

    /// Visits the placements of the seed on `columns`, until `visit` fails.
    pub(super) fn seed<E>(
        self,
        columns: u16,
        visit: &mut impl FnMut(u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut unfolded = self.seed_columns().unfold(self.share(self.seed_parity, columns));
        unfolded
            .try_for_each(|columns| self.lattice(EVEN).placements(self.seed_rows(), columns, visit))
    }

    /// `attempts` is how often to try for a cheaper tree of stems.
    pub(super) fn rows(self, v: impl Iterator<Item = u16>, attempts: usize) -> Rows {
        let unfold = |(index, v): (u16, u16)| {
            Lines::new(self.n, ODD).unfold(self.share(ODD, v)).map(move |set| (index, set))
        };
        let (owners, sets): (Vec<u16>, Vec<u16>) = (0..).zip(v).flat_map(unfold).unzip();
        let seeded = self.seed_rows().count_ones() as usize;
        let plan = RowPlan::new(self.lattice(ODD), seeded, sets, attempts);
        Rows { slots: plan.slots().iter().map(|&set| owners[set]).collect(), plan }
    }

    pub(super) fn route(self, rows: &Rows, targets: impl Iterator<Item = u16>) -> Route<'_> {
        let (parity, lines) = (ODD ^ self.seed_parity, Lines::new(self.n, ODD ^ self.seed_parity));
        let columns: Vec<u16> =
            (0..lines.count()).map(|line| lines.unfold(1 << line).sum()).collect();
        let targets: Vec<u16> = targets.map(|set| self.share(parity, set)).collect();
        Route::new(&rows.plan, &columns, &targets)
    }
}
