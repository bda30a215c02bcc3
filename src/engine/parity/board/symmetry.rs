//! The symmetries of a square, and what they do to a board and to a cell's sets.
//!
//! A symmetry of the board takes a cell to another with the same count. The cells that are related
//! in this way are an *orbit*, and only one of them need be counted. To keep that choice cheap, it
//! looks at just two of a cell's sets: `u`, and one *partner*, which is `v` or `p`. The symmetries
//! that would bring a third set into play are left unused.
//!
//! **This file is part of the journal format**: see [`units`](super::units).

use crate::engine::parity::squares::Squares;
use crate::engine::split::lines::Lines;

/// A transposition if any, and then perhaps reversals of the rows (a *flip*) and of the columns (a
/// *mirror*).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BoardSymmetry {
    pub transpose: bool,
    pub flip: bool,
    pub mirror: bool,
}

/// The rows or the columns of one parity: where one of a cell's four sets lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Axis {
    pub columns: bool,
    pub parity: usize,
}

impl BoardSymmetry {
    pub(super) const MIRROR: Self = BoardSymmetry { transpose: false, flip: false, mirror: true };

    /// Those that leave the board as it is. The identity is the first.
    pub(super) fn all_of(squares: &Squares) -> Vec<Self> {
        let all = (0..8).map(|i| BoardSymmetry {
            transpose: i & 4 != 0,
            flip: i & 2 != 0,
            mirror: i & 1 != 0,
        });
        all.filter(|symmetry| symmetry.pull_back(squares) == *squares).collect()
    }

    /// Where it takes a square of an n×n board.
    pub(super) fn square(self, n: usize, (row, column): (usize, usize)) -> (usize, usize) {
        let (row, column) = if self.transpose { (column, row) } else { (row, column) };
        (
            if self.flip { n - 1 - row } else { row },
            if self.mirror { n - 1 - column } else { column },
        )
    }

    /// The board whose image is `squares`.
    pub(super) fn pull_back(self, squares: &Squares) -> Squares {
        Squares::from_fn(squares.n, |row, column| {
            let (row, column) = self.square(squares.n, (row, column));
            squares.is_open(row, column)
        })
    }

    /// The axis onto which it takes the lines of `axis`.
    pub(super) fn axis(self, n: usize, axis: Axis) -> Axis {
        let swaps_parities = self.reverses(axis) && n.is_multiple_of(2);
        Axis {
            columns: axis.columns ^ self.transpose,
            parity: axis.parity ^ usize::from(swaps_parities),
        }
    }

    /// The light lines in the image, given the light lines on `axis`. On an even board a single
    /// reflection swaps the colours, so they are then the images of the dark lines.
    pub(super) fn set(self, n: usize, axis: Axis, set: u16) -> u16 {
        let lines = Lines::new(n, axis.parity);
        let set = if self.reverses(axis) { lines.reverse(set) } else { set };
        let swaps_colours = self.flip != self.mirror && n.is_multiple_of(2);
        if swaps_colours { lines.complement(set) } else { set }
    }

    /// Whether it turns the order of the lines of `axis` round.
    fn reverses(self, axis: Axis) -> bool {
        if axis.columns ^ self.transpose { self.mirror } else { self.flip }
    }
}

/// The symmetries of a board that take the pair of `u` and its partner to such a pair. Of each
/// orbit, only the cells with the highest pair are counted, and they stand for the others. Pairs
/// are compared by their keys, first that of `u`.
#[derive(Clone, Debug)]
pub(super) struct Subgroup {
    n: usize,
    pub members: Vec<BoardSymmetry>,
    /// Where `u` lies.
    rows: Axis,
    pub partner: Axis,
    /// A set's key is the set XOR this: 0 for the ascending ranking, and all ones for the
    /// descending.
    order: u16,
}

impl Subgroup {
    /// Chooses the partner that lets more of `symmetries` be used. On a tie that is `v`, unless the
    /// board is odd.
    pub(super) fn new(
        n: usize,
        symmetries: &[BoardSymmetry],
        entry_parity: usize,
        order: u16,
    ) -> Self {
        let rows = Axis { columns: false, parity: entry_parity };
        let with = |partner: Axis| {
            let pair = [rows, partner];
            let keeps = |symmetry: &BoardSymmetry| {
                pair.iter().all(|&axis| pair.contains(&symmetry.axis(n, axis)))
            };
            Subgroup {
                n,
                members: symmetries.iter().copied().filter(keeps).collect(),
                rows,
                partner,
                order,
            }
        };
        let with_v = with(Axis { columns: false, parity: 1 - entry_parity });
        let with_p = with(Axis { columns: true, parity: entry_parity });
        // On an odd board a mirror moves neither `u` nor `v`, so it would spare nothing with `v`.
        if n % 2 == 1 || with_p.members.len() > with_v.members.len() { with_p } else { with_v }
    }

    pub(super) fn key(&self, set: u16) -> u16 {
        set ^ self.order
    }

    /// The keys of the images of `set`, which lies on `axis`, under the members that take it to
    /// `target`.
    fn images(&self, axis: Axis, set: u16, target: Axis) -> impl Iterator<Item = u16> {
        let onto_target =
            self.members.iter().filter(move |symmetry| symmetry.axis(self.n, axis) == target);
        onto_target.map(move |symmetry| self.key(symmetry.set(self.n, axis, set)))
    }

    /// Whether this `u` can be in a highest pair: none of its images on its own axis is higher.
    pub(super) fn needs_u(&self, u: u16) -> bool {
        self.images(self.rows, u, self.rows).all(|key| key <= self.key(u))
    }

    /// What partners are sorted by, or `None` if this one is in no highest pair, since its mirror
    /// image is higher.
    ///
    /// First comes the lowest key of a `u` that needs this partner, so that each `u` needs just the
    /// first few. Then comes whether the partner is its own mirror image, so that equal weights lie
    /// together.
    pub(super) fn rank_of_partner(&self, set: u16) -> Option<(u16, bool)> {
        // If a symmetry brings the partner to `u`'s place, `u` must be at least as high as that.
        let lowest_u = self.images(self.partner, set, self.rows).max().unwrap_or(0);
        if self.n.is_multiple_of(2) || !self.members.contains(&BoardSymmetry::MIRROR) {
            return Some((lowest_u, false));
        }
        let image = BoardSymmetry::MIRROR.set(self.n, self.partner, set);
        (self.key(image) <= self.key(set)).then_some((lowest_u, image == set))
    }

    /// How many pairs this one stands for: the size of its orbit if it is the highest in it, and
    /// else 0.
    pub(super) fn weight(&self, u: u16, partner: u16) -> u8 {
        let own = [self.key(u), self.key(partner)];
        // The orbit has as many pairs as there are members, over those that leave this one fixed.
        let mut fixed = 0;
        for symmetry in &self.members {
            let mut image =
                [symmetry.set(self.n, self.rows, u), symmetry.set(self.n, self.partner, partner)];
            let swaps_the_pair = symmetry.axis(self.n, self.rows) != self.rows;
            if swaps_the_pair {
                image.reverse();
            }
            let image = image.map(|set| self.key(set));
            if image > own {
                return 0;
            }
            fixed += u8::from(image == own);
        }
        self.members.len() as u8 / fixed
    }
}
