//! The units of a count on any board, in total or square by square.
//!
//! The board is first turned the way in which it is fastest to count. Then only the sets that it
//! allows are listed, and only the symmetries that it keeps are used. There is no fold. A count by
//! square has families of its own for each row, or for a row and its image.
//!
//! **This file, `symmetry`, `squares` and `strips` are part of the journal format.** They depend on
//! nothing but the board, the breakdown and the ranking.

use super::orbits::Orbits;
use super::symmetry::{Axis, BoardSymmetry, Subgroup};
use crate::board::Board;
use crate::engine::Breakdown;
use crate::engine::parity::family::{Ends, Family, Tag};
use crate::engine::parity::squares::Squares;
use crate::engine::parity::strips::{Crowding, Strip, Tiles};
use crate::engine::parity::tile::Colour;
use crate::engine::split::class::{Class, Ranking};
use crate::engine::split::lines::{EVEN, Lines, ODD};

/// A board's families and strips, as they are gathered.
pub(super) struct BoardUnits {
    n: usize,
    breakdown: Breakdown,
    /// The board as it is counted.
    squares: Squares,
    /// What takes that back to the board that was given.
    turn_back: BoardSymmetry,
    /// Those of the board as it is counted.
    symmetries: Vec<BoardSymmetry>,
    /// Each number of light queens that a solution can have.
    classes: Vec<usize>,
    /// A set's key is the set XOR this.
    order: u16,
    families: Vec<(Family, Orbits)>,
    strips: Vec<Strip>,
    /// How many times the subtotals count each solution.
    pub denominator: u32,
}

impl BoardUnits {
    /// The descending ranking is for the double check, and shares as few partial sums with the
    /// ascending one as it can. It counts the mirror image, by the lowest pair of each orbit. For a
    /// total, it also takes its entries from the odd rows.
    pub(super) fn new(board: &Board, breakdown: Breakdown, ranking: Ranking) -> Self {
        let (n, descending) = (board.size(), ranking == Ranking::Descending);
        let given = Squares::of(board);
        let turn_back = orientation(&given, breakdown, descending);
        let squares = turn_back.pull_back(&given);
        let mut classes: Vec<usize> =
            Class::all(n, ranking).iter().map(|c| c.light_queens).collect();
        // An empty even board leaves half of its classes to a mirror. Here all are needed.
        if n.is_multiple_of(2) {
            classes = (0..=n).filter(|&light| classes.contains(&light.min(n - light))).collect();
        }
        let mut units = BoardUnits {
            n,
            breakdown,
            squares,
            turn_back,
            symmetries: BoardSymmetry::all_of(&squares),
            classes,
            order: if descending { u16::MAX } else { 0 },
            families: Vec::new(),
            strips: Vec::new(),
            denominator: 1,
        };
        match breakdown {
            Breakdown::Total => {
                let entry_parity = if descending { ODD } else { EVEN };
                units.add_families(
                    &Subgroup::new(n, &units.symmetries, entry_parity, units.order),
                    entry_parity,
                    &[],
                );
            }
            Breakdown::FirstRow => units.add_rows(n.min(1)),
            Breakdown::Square => units.add_rows(n),
        }
        units
    }

    pub(super) fn into_tiles(self) -> (Vec<(Family, Orbits)>, Tiles) {
        (self.families, Tiles::new(self.strips))
    }

    /// Counts each of the first `rows` rows by column, except those that are the image of an
    /// earlier one.
    ///
    /// When one cell stands for its whole orbit, a queen in it stands for a queen on each image of
    /// her square. So it adds to the subtotals of all those images, and each solution is counted
    /// once for each symmetry in use. The images of a tagged row must then be tagged too, and so be
    /// rows of entries. That rules out transpositions, and the flip of an even board, which swaps
    /// even and odd rows.
    fn add_rows(&mut self, rows: usize) {
        self.symmetries.retain(|symmetry| !symmetry.transpose);
        let keeps_parity = |symmetry: &BoardSymmetry| !symmetry.flip || self.n % 2 == 1;
        let used: Vec<BoardSymmetry> =
            self.symmetries.iter().copied().filter(keeps_parity).collect();
        self.denominator = used.len() as u32;
        for row in 0..rows {
            let image = self.n - 1 - row;
            if image < row && self.symmetries.iter().any(|symmetry| symmetry.flip) {
                continue;
            }
            let tags_image = image != row && used.iter().any(|symmetry| symmetry.flip);
            let tagged_rows: &[usize] = if tags_image { &[row, image] } else { &[row] };
            let group = Subgroup::new(self.n, &used, row % 2, self.order);
            self.add_families(&group, row % 2, tagged_rows);
        }
    }

    /// Adds a family for each class, and for each choice of colours in the tagged rows.
    fn add_families(&mut self, group: &Subgroup, entry_parity: usize, tagged_rows: &[usize]) {
        // Where `u`, `v`, `p` and `q` lie.
        let axes = [
            Axis { columns: false, parity: entry_parity },
            Axis { columns: false, parity: 1 - entry_parity },
            Axis { columns: true, parity: entry_parity },
            Axis { columns: true, parity: 1 - entry_parity },
        ];
        let allowed = axes.map(|axis| self.allowed_sets(axis));
        for light in self.classes.clone() {
            let sets = std::array::from_fn(|i| {
                // Of an odd number of light queens, the even lines hold one more.
                let size = (light + 1 - axes[i].parity) / 2;
                allowed[i].iter().copied().filter(|set| set.count_ones() as usize == size).collect()
            });
            for family in self.families_of_class(group, entry_parity, tagged_rows, sets) {
                self.add_strips(&family, light);
                let parts = tagged_rows.iter().map(|&row| self.parts_of_row(row)).collect();
                self.families.push((family, Orbits { group: group.clone(), parts }));
            }
        }
    }

    /// Ranks the allowed sets of one class, and drops those that symmetry makes needless.
    fn families_of_class(
        &self,
        group: &Subgroup,
        entry_parity: usize,
        tagged_rows: &[usize],
        [mut u, mut v, mut p, q]: [Vec<u16>; 4],
    ) -> Vec<Family> {
        let partners = if group.partner.columns { &mut p } else { &mut v };
        partners.retain(|&set| group.rank_of_partner(set).is_some());
        partners.sort_by_cached_key(|&set| group.rank_of_partner(set));

        // A `u` needs the first few partners, and every set of the other two lists.
        let ends = |u: u16| {
            let highest_rank = Some((group.key(u), true));
            let needed = |sets: &[u16]| {
                sets.partition_point(|&set| group.rank_of_partner(set) <= highest_rank)
            };
            let all = Ends { v: v.len(), p: p.len(), q: q.len() };
            if group.partner.columns {
                Ends { p: needed(&p), ..all }
            } else {
                Ends { v: needed(&v), ..all }
            }
        };
        let has_cells = |u: u16| matches!(ends(u), Ends { v: 1.., p: 1.., q: 1.. });
        u.retain(|&u| group.needs_u(u) && has_cells(u));

        // A tag has one colour throughout a family, so the `u` are sorted by those colours first.
        let tags = |u: u16| {
            tagged_rows.iter().map(move |&row| {
                let is_light = (u >> (row / 2)) & 1 == 1;
                Tag { row, colour: if is_light { Colour::Light } else { Colour::Dark } }
            })
        };
        let colours = |u: u16| tags(u).fold(0, |digits, tag| 2 * digits + tag.colour as u8);
        u.sort_by_key(|&u| (colours(u), group.key(u)));
        let family = |u: &[u16]| Family {
            squares: self.squares,
            entry_parity,
            u: u.to_vec(),
            v: v.clone(),
            p: p.clone(),
            q: q.clone(),
            ends: u.iter().map(|&u| ends(u)).collect(),
            tags: tags(u[0]).collect(),
        };
        u.chunk_by(|&a, &b| colours(a) == colours(b)).map(family).collect()
    }

    /// The sets of light lines that the board allows on an axis, in ascending order. Each line in
    /// the set must have an open light square, and each other line a dark one.
    fn allowed_sets(&self, axis: Axis) -> Vec<u16> {
        let [light, dark] = lines_with_each_colour(&self.squares, axis);
        let lines = Lines::new(self.n, axis.parity);
        let allows = |&set: &u16| set & !light == 0 && lines.complement(set) & !dark == 0;
        (0..=lines.complement(0)).filter(allows).collect()
    }

    /// Cuts the family that is about to be added into strips.
    fn add_strips(&mut self, family: &Family, light: usize) {
        // Queens that have no choice make no work.
        let is_light = |(row, column): &(usize, usize)| (row + column) % 2 == 0;
        let free_light = light - self.squares.settled().filter(is_light).count();
        let queens = self.n - self.squares.settled().count();
        let crowding = Crowding { queens, imbalance: (2 * free_light).abs_diff(queens) };

        let len = family.u.len();
        let (first, last) = (family.ends[0], family.ends[len - 1]);
        let widest = crowding.widest_strip();
        let width = if !family.tags.is_empty() {
            // Tags multiply the tables. More `u` with fewer columns keep those small, and still
            // make as deep a tree.
            2 * widest
        } else if (first.v, first.p) == (last.v, last.p) {
            // Every `u` needs the same cells, so a wide strip wastes none.
            widest
        } else {
            crowding.strip_width(len)
        };
        let strips = len.div_ceil(width);
        for strip in 0..strips {
            let u = len * strip / strips..len * (strip + 1) / strips;
            // The fewer the `u`, the more columns a tile needs to fill its trees.
            let side = match u.len() {
                1 => 1024,
                2..=4 => 512,
                width if width <= widest => 256,
                _ => 128,
            };
            let ends = family.ends[u.end - 1];
            self.strips.push(Strip::new(self.families.len(), crowding, u, ends, side));
        }
    }

    /// For each column, the subtotals that a queen there adds to: one for each image of her square,
    /// as it lies on the board that was given.
    fn parts_of_row(&self, row: usize) -> Vec<Vec<usize>> {
        let n = self.n;
        let parts = |column: usize| {
            let images = self.symmetries.iter().map(|symmetry| symmetry.square(n, (row, column)));
            let given = images.map(|square| self.turn_back.square(n, square));
            given.map(|(r, c)| r * n + c).filter(|&part| part < self.breakdown.width(n)).collect()
        };
        (0..n).map(parts).collect()
    }
}

/// The lines of an axis that have an open light square, and those that have a dark one.
fn lines_with_each_colour(squares: &Squares, axis: Axis) -> [u16; 2] {
    const EVEN_POSITIONS: u32 = 0x5555_5555;
    [0, 1].map(|colour| {
        let lines = (axis.parity..squares.n).step_by(2);
        let open =
            lines.map(|line| if axis.columns { squares.column(line) } else { squares.row(line) });
        let of_colour = EVEN_POSITIONS << (axis.parity ^ colour);
        open.enumerate().map(|(i, open)| u16::from(open & of_colour != 0) << i).sum()
    })
}

/// The symmetry that takes the board as it is best counted to the given one. With `mirror`, it is
/// the mirror image that is counted.
fn orientation(squares: &Squares, breakdown: Breakdown, mirror: bool) -> BoardSymmetry {
    // How many lines could hold a queen of either colour. Each of those doubles the sets.
    let undecided = |columns: bool| -> u32 {
        let colours =
            [EVEN, ODD].map(|parity| lines_with_each_colour(squares, Axis { columns, parity }));
        colours.iter().map(|[light, dark]| (light & dark).count_ones()).sum()
    };
    // The pair kernel needs many sets of columns to fill its vectors, and can do with few of rows.
    // But a count by first row has to keep that row.
    let transpose = breakdown != Breakdown::FirstRow && undecided(true) < undecided(false);
    let turn = BoardSymmetry { transpose, flip: transpose && mirror, mirror: !transpose && mirror };
    // On an even board, the reflection in the main diagonal swaps `u` and `p`, but that in the
    // other diagonal is of no use. A mirror turns a board that has only the second into one with
    // the first.
    let symmetries = BoardSymmetry::all_of(&turn.pull_back(squares));
    let other_diagonal = BoardSymmetry { transpose: true, flip: true, mirror: true };
    if breakdown == Breakdown::Total
        && squares.n.is_multiple_of(2)
        && symmetries[1..] == [other_diagonal]
    {
        return BoardSymmetry { mirror: !turn.mirror, ..turn };
    }
    turn
}
