//! Summing a board's cells, each weighted by the size of its [orbit](super::symmetry).
//!
//! A total needs one sum. A count by square needs one for each column of each tagged row. Which
//! column a layer of a tagged table stands for depends on the table's row, so products are first
//! gathered in *bins*, by layer and row. Only when the tile is finished are the bins dealt out to
//! the subtotals.

use super::symmetry::Subgroup;
use crate::bits::set_bits;
use crate::engine::parity::family::{Family, LatticeRole};
use crate::engine::parity::sum::{Sum, Weights};
use crate::engine::parity::tables::Tables;
use crate::engine::parity::tile::{Cell, Colour, Tile};
use crate::simd::Simd;

/// The weights of one family of a board.
pub(crate) struct Orbits {
    pub(super) group: Subgroup,
    /// `parts[tag][column]` lists the subtotals that a queen on that square adds to.
    pub(super) parts: Vec<Vec<Vec<usize>>>,
}

impl Weights for Orbits {
    fn of_cell(&self, family: &Family, cell: Cell) -> u32 {
        let partner = if self.group.partner.columns { family.p[cell.p] } else { family.v[cell.v] };
        self.group.weight(family.u[cell.u], partner).into()
    }

    fn start_sum<'a>(&'a self, family: &'a Family, tile: &'a Tile) -> impl Sum + 'a {
        let partners = if self.group.partner.columns {
            &family.p[tile.p.clone()]
        } else {
            &family.v[tile.v.clone()]
        };
        let weights = |&u: &u16| partners.iter().map(|&set| self.group.weight(u, set)).collect();
        let bins = |colour: Colour, tagged: bool| {
            let entries = family.lattice(colour, LatticeRole::Entries);
            let depth = if tagged { entries.queens() } else { 1 };
            Bins { colour, sums: vec![vec![0; entries.ranks(tile).len()]; depth] }
        };
        let mut all_bins: Vec<Bins> =
            family.tags.iter().map(|tag| bins(tag.colour, true)).collect();
        if all_bins.is_empty() {
            all_bins.push(bins(Colour::Light, false));
        }
        OrbitSum {
            orbits: self,
            family,
            tile,
            weights: family.u[tile.u.clone()].iter().map(weights).collect(),
            bins: all_bins,
        }
    }
}

struct OrbitSum<'a> {
    orbits: &'a Orbits,
    family: &'a Family,
    tile: &'a Tile,
    /// For each `u` of the tile, the weight with each partner of the tile.
    weights: Vec<Vec<u8>>,
    /// One for each tag. Without tags there is one, for the light table.
    bins: Vec<Bins>,
}

/// The weighted products of one table's cells with the other colour's.
struct Bins {
    colour: Colour,
    /// `sums[place][row]`: by the place of the tagged queen among the entry's columns, and by the
    /// table's row. Without a tag there is just one place.
    sums: Vec<Vec<u128>>,
}

impl Sum for OrbitSum<'_> {
    fn add<S: Simd>(&mut self, tables: &Tables<S>, v: usize) -> bool {
        let tile = self.tile;
        let own_tables = if self.family.tags.is_empty() { &tables.colours } else { &tables.tagged };
        let mut products = vec![0; tile.p.len().max(tile.q.len())];
        let mut same_for_each_p = vec![0; tile.p.len()];
        let mut has_grown = false;
        for (u_index, weights) in self.weights.iter().enumerate() {
            let weight_by_p = if self.orbits.group.partner.columns {
                weights
            } else {
                same_for_each_p.fill(weights[v - tile.v.start]);
                &same_for_each_p
            };
            for (bins, table) in self.bins.iter_mut().zip(own_tables) {
                let other_colour = &tables.colours[1 - bins.colour as usize];
                let first_layer = u_index * bins.sums.len();
                for (layer, sums) in (first_layer..).zip(&mut bins.sums) {
                    let products = &mut products[..sums.len()];
                    // Adds some columns of the table to the bins, with a weight for each row.
                    let mut add = |columns, weight: &dyn Fn(usize) -> u8| {
                        table.multiply_rows(layer, other_colour, u_index, columns, products);
                        for (row, (sum, &product)) in sums.iter_mut().zip(&*products).enumerate() {
                            let term = product * u128::from(weight(row));
                            *sum += term;
                            has_grown |= term != 0;
                        }
                    };
                    if bins.colour == Colour::Light {
                        // Here `p` picks the row.
                        add(0..tile.q.len(), &|p| weight_by_p[p]);
                    } else {
                        // Here `p` picks the column, so take each run of equal weights by itself.
                        let mut start = 0;
                        for run in weight_by_p.chunk_by(u8::eq) {
                            add(start..start + run.len(), &|_| run[0]);
                            start += run.len();
                        }
                    }
                }
            }
        }
        has_grown
    }

    fn finish(self, subtotals: &mut [u128]) {
        if self.family.tags.is_empty() {
            subtotals[0] += self.bins[0].sums[0].iter().sum::<u128>();
        }
        for (bins, parts) in self.bins.iter().zip(&self.orbits.parts) {
            let entries = self.family.lattice(bins.colour, LatticeRole::Entries);
            for (row, rank) in entries.ranks(self.tile).enumerate() {
                for (member, sums) in set_bits(entries.columns(rank)).zip(&bins.sums) {
                    let column = 2 * member + entries.column_parity;
                    for &part in &parts[column] {
                        subtotals[part] += sums[row];
                    }
                }
            }
        }
    }
}
