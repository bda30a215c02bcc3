//! One class of solutions: its sets of rows and columns, their ranks, and the weights that let
//! one cell stand for its images under the board's symmetries.
//!
//! `u` and `v` are the even and odd rows that hold light queens, `p` and `q` the columns. Each
//! set has a key that no symmetry in use can change, and ranks go by key.
//!
//! - **Odd n.** The two mirrors reverse the sets, so `u` and `p` are each the lower of a set and
//!   its reversal. The transposition swaps them, so `p`'s key is at most `u`'s.
//! - **Even n.** The half turn and the transpositions bring any of the four sets to `u`'s place,
//!   so `u` has the highest key. A mirror swaps the colours: only classes with at most as many
//!   light queens as dark are counted. The fold (see `lines`) then spares the reversals of `u` and
//!   `p`. It reflects the odd lines in another axis than the half turn does, and two reflections
//!   make a rotation, so the key is the set's bracelet.

use super::lines::{EVEN, Lines, ODD, is_folded};
use std::ops::Range;

/// Weights of 8/3 and 1/2 occur, so weights and subtotals count sixths of a solution.
pub(crate) const SIXTHS: u32 = 6;

/// The order of the keys. Each gives the same total through different partial sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ranking {
    Ascending,
    Descending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ranked {
    pub key: u16,
    pub set: u16,
    /// Whether the set is its own image, and so stands for half as many as the others.
    pub symmetric: bool,
}

/// The solutions with a given number of light queens, and on an even board their mirror images.
pub(crate) struct Class {
    pub n: usize,
    pub light_queens: usize,
    /// What `u` can be, by rank.
    pub u: Vec<Ranked>,
    /// What `p` can be.
    pub even: Vec<Ranked>,
    /// What `v` and `q` can be.
    pub odd: Vec<Ranked>,
}

impl Class {
    /// Every class that can hold a solution.
    pub(crate) fn all(n: usize, ranking: Ranking) -> Vec<Class> {
        let most = if n % 2 == 1 { n } else { n / 2 };
        (0..=most)
            .filter(|&light| light % 2 == n % 2)
            .filter(|&light| colour_can_hold(n, light) && colour_can_hold(n, n - light))
            .map(|light| Class::new(n, light, ranking))
            .collect()
    }

    fn new(n: usize, light_queens: usize, ranking: Ranking) -> Self {
        let (evens, odds) = (Lines::new(n, EVEN), Lines::new(n, ODD));
        let reversible = n % 2 == 1 || is_folded(n);
        // A mirror takes this class to itself, and each set to its complement.
        let balanced = 2 * light_queens == n;
        let key = |set: u16| {
            let key = match n % 2 {
                1 => set,
                _ if balanced => evens.bracelet(set).min(evens.bracelet(evens.complement(set))),
                _ => evens.bracelet(set),
            };
            if ranking == Ranking::Descending { !key } else { key }
        };
        let rank = |lines: Lines, size: usize, reverse: bool, complement: bool| {
            let mut ranked: Vec<Ranked> = Vec::new();
            for set in lines.sets(size) {
                let images = [
                    reverse.then(|| lines.reverse(set)),
                    complement.then(|| lines.complement(set)),
                    (reverse && complement).then(|| lines.reverse(lines.complement(set))),
                ];
                if images.iter().flatten().all(|&image| set <= image) {
                    ranked.push(Ranked {
                        key: key(set),
                        set,
                        symmetric: images.contains(&Some(set)),
                    });
                }
            }
            ranked.sort_unstable();
            ranked
        };
        Class {
            n,
            light_queens,
            u: rank(evens, light_queens.div_ceil(2), reversible, balanced),
            even: rank(evens, light_queens.div_ceil(2), reversible, false),
            odd: rank(odds, light_queens / 2, false, false),
        }
    }

    /// The ranks of `p` that tie with `u`. Higher ones are left to a symmetry.
    pub(crate) fn even_ties(&self, u: usize) -> Range<usize> {
        ranks_with_key(&self.even, self.u[u].key)
    }

    /// The same for `v` and `q`. On an odd board they have neither ties nor a limit.
    pub(crate) fn odd_ties(&self, u: usize) -> Range<usize> {
        match self.n % 2 {
            1 => self.odd.len()..self.odd.len(),
            _ => ranks_with_key(&self.odd, self.u[u].key),
        }
    }

    /// The sixths of a solution that each placement in a cell stands for: 8, shared among the sets
    /// that tie for the highest key. `odd_ties` is how many of `v` and `q` do.
    #[inline]
    pub(crate) fn weight(&self, u: usize, p: usize, odd_ties: usize) -> u32 {
        const BY_TIES: [u32; 4] = [8 * SIXTHS, 8 * SIXTHS / 2, 8 * SIXTHS / 3, 8 * SIXTHS / 4];
        let (u, p) = (self.u[u], self.even[p]);
        BY_TIES[usize::from(p.key == u.key) + odd_ties]
            >> (u32::from(u.symmetric) + u32::from(p.symmetric))
    }
}

fn ranks_with_key(sets: &[Ranked], key: u16) -> Range<usize> {
    sets.partition_point(|set| set.key < key)..sets.partition_point(|set| set.key <= key)
}

/// In centred coordinates, the squares of the diagonal numbers add up to twice the squares of the
/// rows and columns. Distinct diagonals cannot all lie near the centre, which bounds the queens.
fn colour_can_hold(n: usize, queens: usize) -> bool {
    let spread = |count: usize| count.pow(3) - count;
    2 * spread(queens) <= spread(n) - spread(n - queens)
}
