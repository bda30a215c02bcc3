//! Listing the ways to put queens on some rows and columns of one lattice, with no two on a
//! diagonal.
//!
//! One set of rows is listed with many sets of columns, and a search for each would repeat most of
//! its work. So the rows are cut in two halves, and a half's placements on each set of columns are
//! made once and kept. A full list then comes from each *deal*, a way to share the columns between
//! the halves: it is the pairs of half placements that have no diagonal in common. That costs one
//! test for each pair, and a vector tests several pairs at once.
//!
//! A colour's diagonals are the bits of one word. With e for the [extent](Lines::extent) of the
//! lines:
//!
//! ```text
//!  2e-1                   e e-1                            0
//! +------------------------+--------------------------------+
//! | rising: (row+column)/2 | falling: (row-column+e-1)/2    |
//! +------------------------+--------------------------------+
//! ```
//!
//! The pair kernel knows rows and columns as the *slots* and *choices* of a [`Menu`]. Slots run
//! from the last row up, and choices through the unfolded columns. Only the last row can be folded.
//! Its slot, 0, has room for a second round of choices, which are the same columns with the row at
//! -1.

use super::family::Lattice;
use super::pairs::{MAX_SLOTS, Menu, WordList};
use crate::bits::set_bits;
use crate::engine::split::lines::Lines;
use crate::simd::Simd;

/// What to write down for each placement.
#[derive(Clone, Copy)]
pub(super) enum Label {
    /// The set of its diagonals, as an entry needs.
    Diagonals,
    /// The column in each row, as a query needs.
    Choices,
}

/// Where in a half's lists the placements on one set of columns lie.
#[derive(Clone, Copy)]
struct Span {
    start: u32,
    len: u32,
}

/// The placements on one half of the slots, made when first asked for.
///
/// A set of k columns stands for the placements on the half's first k slots. The smaller sets are
/// kept too, since the larger ones are made from them.
struct Half<S: Simd> {
    first_slot: usize,
    /// How many unfolded columns there are.
    width: usize,
    /// For each slot, a bit for each choice that is an open square.
    open: [u32; MAX_SLOTS],
    /// Indexed by the set of columns. `None` until that set is needed.
    spans: Vec<Option<Span>>,
    /// Each placement has the same index in both of these lists.
    diagonals: WordList<S>,
    choices: WordList<S>,
}

impl<S: Simd> Half<S> {
    fn new(simd: S) -> Self {
        let (diagonals, choices) = (WordList::new(simd), WordList::new(simd));
        Half { first_slot: 0, width: 0, open: [0; _], spans: Vec::new(), diagonals, choices }
    }

    /// Forgets all placements but the empty one.
    fn reset(&mut self, first_slot: usize, width: usize, open: [u32; MAX_SLOTS]) {
        self.first_slot = first_slot;
        self.open = open;
        self.width = width;
        self.spans.clear();
        self.spans.resize(1 << width, None);
        self.spans[0] = Some(Span { start: 0, len: 1 });
        for list in [&mut self.diagonals, &mut self.choices] {
            list.clear();
            list.push_if(0, true);
        }
    }

    /// The placements on these columns, which are made if they are not there yet.
    #[inline(always)]
    fn span(&mut self, menu: &Menu, columns: u16) -> Span {
        self.spans[usize::from(columns)].unwrap_or_else(|| self.make(menu, columns))
    }

    /// Makes the placements on these columns. The queen of the last slot stands in one of them, and
    /// the others are a placement on the rest.
    #[inline(never)]
    fn make(&mut self, menu: &Menu, columns: u16) -> Span {
        // Make the shorter lists first, so that the new one lies in one piece after them.
        for column in set_bits(columns) {
            self.span(menu, columns ^ (1 << column));
        }
        let slot = self.first_slot + columns.count_ones() as usize - 1;
        let start = self.diagonals.len();
        for column in set_bits(columns) {
            let shorter = self.span(menu, columns ^ (1 << column));
            // A folded row offers each column twice, once at each edge.
            for choice in [column, column + self.width] {
                if (self.open[slot] >> choice) & 1 == 0 {
                    continue;
                }
                let (square, bits) = (menu.taken_by(slot, choice), menu.choice_bits(slot, choice));
                for i in shorter.start as usize..(shorter.start + shorter.len) as usize {
                    let (diagonals, choices) =
                        (self.diagonals.padded()[i], self.choices.padded()[i]);
                    let is_safe = diagonals & square == 0;
                    self.diagonals.push_if(diagonals | square, is_safe);
                    self.choices.push_if(choices | bits, is_safe);
                }
            }
        }
        let span = Span { start: start as u32, len: (self.diagonals.len() - start) as u32 };
        self.spans[usize::from(columns)] = Some(span);
        span
    }

    /// The diagonals and the labels from the start of `span` on, with padding after the last.
    #[inline(always)]
    fn starting_at(&self, span: Span, label: Label) -> [&[u64]; 2] {
        let labels = match label {
            Label::Diagonals => &self.diagonals,
            Label::Choices => &self.choices,
        };
        [&self.diagonals.padded()[span.start as usize..], &labels.padded()[span.start as usize..]]
    }
}

/// Lists placements on one set of rows at a time.
pub(super) struct Placements<S: Simd> {
    simd: S,
    menu: Menu,
    rows: u16,
    columns: Lines,
    /// At how many edges the last column may lie.
    edges: usize,
    first_half: Half<S>,
    second_half: Half<S>,
    /// The ways to give half of the columns to the first half, as indices into `subsets`.
    deals: Vec<u16>,
    /// The subsets of the columns that are being listed. Bit `i` of the index says whether a subset
    /// has the `i`th of those columns.
    subsets: Vec<u16>,
}

impl<S: Simd> Placements<S> {
    pub(super) fn new(simd: S) -> Self {
        Placements {
            simd,
            menu: Menu::new(0),
            rows: 0,
            columns: Lines::default(),
            edges: 1,
            first_half: Half::new(simd),
            second_half: Half::new(simd),
            deals: Vec::new(),
            subsets: Vec::new(),
        }
    }

    /// Turns to a lattice, and to its set of rows with this rank. The menu gets a slot for each row
    /// and a choice for each column, which takes that square's two diagonals.
    pub(super) fn set_rows(&mut self, lattice: &Lattice, rank: usize) {
        let [rows, columns] = lattice.lines();
        let squares = &lattice.family.squares;
        (self.rows, self.columns, self.edges) = (lattice.rows(rank), columns, squares.edges());
        let slots = self.rows.count_ones() as usize;
        let mut open = [0; MAX_SLOTS];
        self.menu = Menu::new(slots);
        for (slot, member) in (0..slots).rev().zip(set_bits(self.rows)) {
            // One place, or two for a folded row.
            let places = rows.unfold(1 << member).take(self.edges).flat_map(set_bits);
            for row in places.map(|i| rows.position(i)) {
                for column in (0..columns.width()).map(|i| columns.position(i)) {
                    let falling = (row + rows.extent() - 1 - column) / 2;
                    let rising = rows.extent() + (row + column) / 2;
                    let choice = self.menu.choices(slot);
                    open[slot] |= u32::from(squares.offers(row, column)) << choice;
                    self.menu.offer(slot, [falling as u8, rising as u8]);
                }
            }
        }
        self.first_half.reset(0, columns.width(), open);
        self.second_half.reset(slots / 2, columns.width(), open);
        self.subsets.resize(1 << slots, 0);
        self.deals.clear();
        self.deals
            .extend((0..1u16 << slots).filter(|deal| deal.count_ones() as usize == slots / 2));
    }

    pub(super) fn bytes(&self) -> usize {
        [&self.first_half, &self.second_half]
            .iter()
            .map(|half| {
                half.diagonals.bytes() + half.choices.bytes() + size_of_val(&half.spans[..])
            })
            .sum()
    }

    pub(super) fn menu(&self) -> &Menu {
        &self.menu
    }

    /// For telling placements apart by their queen in one row of the board, which must not be
    /// folded. Returns the mask of that row's bits in a [`Label::Choices`], and the value that
    /// those bits have for each column in `set`.
    pub(super) fn places_in_row(&self, row: usize, set: u16) -> (u64, impl Iterator<Item = u64>) {
        /// Without a fold, no choice has more than these bits.
        const ANY_CHOICE: usize = 0b1111;
        let later_rows = self.rows >> (row / 2) >> 1;
        let slot = later_rows.count_ones() as usize;
        let columns = self.columns.unfold(set).take(1).flat_map(set_bits);
        (
            self.menu.choice_bits(slot, ANY_CHOICE),
            columns.map(move |c| self.menu.choice_bits(slot, c)),
        )
    }

    /// Appends a word for each placement on exactly the columns in `set`: its label, with
    /// `extra_bits` set too.
    pub(super) fn list(&mut self, set: u16, label: Label, extra_bits: u64, out: &mut WordList<S>) {
        for columns in self.columns.unfold(set).take(self.edges) {
            self.list_unfolded(columns, label, extra_bits, out);
        }
    }

    fn list_unfolded(
        &mut self,
        columns: u16,
        label: Label,
        extra_bits: u64,
        out: &mut WordList<S>,
    ) {
        self.simd.run(
            #[inline(always)]
            || {
                // Each column doubles the subsets: there are those without it, and those with it.
                for (i, column) in set_bits(columns).enumerate() {
                    let (without, with) = self.subsets.split_at_mut(1 << i);
                    for (larger, smaller) in with.iter_mut().zip(without) {
                        *larger = *smaller | (1 << column);
                    }
                }
                for &deal in &self.deals {
                    let first_columns = self.subsets[usize::from(deal)];
                    let first = self.first_half.span(&self.menu, first_columns);
                    let second = self.second_half.span(&self.menu, columns ^ first_columns);
                    let [diagonals, labels] = self.first_half.starting_at(first, label);
                    let firsts = [&diagonals[..first.len as usize], labels];
                    let seconds = self.second_half.starting_at(second, label);
                    out.join(firsts, seconds, second.len as usize, extra_bits);
                }
            },
        );
    }
}
