//! The light and the dark counts of a tile's cells, for one `v` at a time.
//!
//! This is all the memory of one worker: a tree and a table for each colour, and the buffers to
//! make them. It is kept from tile to tile, and so are the trees if the next tile differs only in
//! `v`.
//!
//! A count by square has one or two [tags](super::family::Tag). Each tag gets a tree and a table of
//! its own, in which the entries are parted by the tagged queen's column. Its colour's plain table
//! is then the sum of those parts, and needs no tree.

use super::colour::{View, Workspace};
use super::family::Family;
use super::limits::TileLimits;
use super::pairs::{MAX_ENTRY_GROUPS, PairTable, Tree};
use super::tile::{COLOURS, Cell, Colour, Tile};
use crate::engine::split::lines::{EVEN, Lines};
use crate::simd::Simd;
use crate::work::{Halt, Stop};

pub(super) struct Tables<'a, S: Simd> {
    limits: TileLimits,
    workspace: Workspace<S>,
    /// One for each of the [`views`]. Two tags of one colour and the other colour make three.
    pub trees: [Tree<S>; 3],
    /// What the trees were built for. They serve any `v`, so this tile has none.
    pub built_for: Option<(&'a Family, Tile)>,
    /// `light[u][p][q]` and `dark[u][q][p]`.
    pub colours: [PairTable<S>; 2],
    /// For each tag, its colour's table with a layer for each place of the tagged queen.
    pub tagged: [PairTable<S>; 2],
}

/// What must be counted: each tag, and each colour that has none. The crowded colour comes first,
/// since it is the one whose entries may not fit.
fn views<'a>(family: &'a Family, tile: &'a Tile) -> Vec<View<'a>> {
    let mut views: Vec<View> =
        family.tags.iter().map(|tag| View::new(family, tile, tag.colour, Some(tag.row))).collect();
    for colour in COLOURS {
        if family.tags.iter().all(|tag| tag.colour != colour) {
            views.push(View::new(family, tile, colour, None));
        }
    }
    views.sort_by_key(|view| view.colour != family.crowded());
    views
}

impl<'a, S: Simd> Tables<'a, S> {
    pub(super) fn new(simd: S, n: usize, limits: TileLimits) -> Self {
        let diagonals = 2 * Lines::new(n, EVEN).extent();
        Tables {
            limits,
            workspace: Workspace::new(simd, limits),
            trees: std::array::from_fn(|_| Tree::new(simd, diagonals)),
            built_for: None,
            colours: std::array::from_fn(|_| PairTable::new(simd)),
            tagged: std::array::from_fn(|_| PairTable::new(simd)),
        }
    }

    /// The memory that its buffers have grown to.
    pub(super) fn bytes(&self) -> usize {
        let tables: usize = self.colours.iter().chain(&self.tagged).map(PairTable::bytes).sum();
        self.workspace.bytes() + tables + self.trees.iter().map(Tree::bytes).sum::<usize>()
    }

    /// Makes sure that the trees are those of this tile, and returns `None`. If the tile is too
    /// large for the memory, returns its two halves instead. One that cannot be halved is built
    /// whatever its size.
    pub(super) fn build_trees(
        &mut self,
        family: &'a Family,
        tile: &Tile,
        stop: &Stop,
    ) -> Result<Option<[Tile; 2]>, Halt> {
        let any_v = Tile { v: 0..0, ..tile.clone() };
        if let Some((last_family, last_tile)) = &self.built_for
            && std::ptr::eq(*last_family, family)
            && *last_tile == any_v
        {
            return Ok(None);
        }
        self.built_for = None;
        let views = views(family, tile);
        let with_more_columns =
            if tile.p.len() > tile.q.len() { Colour::Light } else { Colour::Dark };
        if !self.tables_fit(&views)
            && let Some(halves) = tile.halves(with_more_columns)
        {
            return Ok(Some(halves));
        }
        // The limit allows for two trees, but two tags can take a third.
        let entries =
            if family.tags.len() > 1 { self.limits.entries / 4 * 3 } else { self.limits.entries };
        for (view, tree) in views.iter().zip(&mut self.trees) {
            let halves = tile.halves(view.colour);
            let limit = if halves.is_some() { entries } else { usize::MAX };
            if !self.workspace.build_tree(view, limit, tree, stop)? {
                return Ok(halves);
            }
        }
        self.built_for = Some((family, any_v));
        Ok(None)
    }

    /// Whether the tables stay within the memory, and their rows within what the pair kernel can
    /// number.
    fn tables_fit(&self, views: &[View]) -> bool {
        let mut cells = 0;
        for view in views {
            let [layers, rows, columns] = view.shape();
            let [rows, columns] = PairTable::<S>::padded(rows, columns);
            if layers * rows > MAX_ENTRY_GROUPS {
                return false;
            }
            // A tag also needs its colour's plain table, which has a layer for each `u`.
            let plain_layers = if view.tag.is_some() { layers / view.depth() } else { 0 };
            cells += (layers + plain_layers) * rows * columns;
        }
        cells <= self.limits.cells
    }

    /// Fills the tables for one `v` of the tile that the trees were built for.
    pub(super) fn fill(
        &mut self,
        family: &Family,
        tile: &Tile,
        v: usize,
        stop: &Stop,
    ) -> Result<(), Halt> {
        let mut filled = None;
        for (view, tree) in views(family, tile).iter().zip(&self.trees) {
            let whole = &mut self.colours[view.colour as usize];
            match family.tags.iter().position(|tag| Some(tag.row) == view.tag) {
                None => self.workspace.fill(view, v, tree, whole, stop)?,
                Some(tag) => {
                    self.workspace.fill(view, v, tree, &mut self.tagged[tag], stop)?;
                    // Either of two tags of one colour gives the same sums.
                    if filled != Some(view.colour) {
                        whole.set_to_sums(&self.tagged[tag], view.depth());
                    }
                }
            }
            filled = Some(view.colour);
        }
        Ok(())
    }

    /// The light and the dark count of a cell.
    #[inline]
    pub(super) fn counts(&self, tile: &Tile, cell: Cell) -> [u64; 2] {
        let (layer, p, q) = (cell.u - tile.u.start, cell.p - tile.p.start, cell.q - tile.q.start);
        let [light, dark] = &self.colours;
        [light.cell(layer, p, q), dark.cell(layer, q, p)]
    }
}
