//! Adding [vertical counters](super::counters) to the table.
//!
//! The two lie across each other. A plane has a vector for each query group, with a bit for each
//! stack. The table has a row for each stack's group, with a byte for each query group. So the
//! planes' bytes are transposed, and their bits then spread out into counts. After that, one vector
//! addition serves a whole stripe of a row. The cost is the same however many pairs were counted.
//!
//! ```text
//! a plane                    transposed                      spread, with the other three planes
//!          stacks 0..8 8..16              group 0 1 2 ...             group 0 1 2 ...
//! group 0       [byte] [byte]   stacks 0..8  [byte] ...       stack 0  [count] ...  -> its row
//! group 1       [byte] [byte]   stacks 8..16 [byte] ...       stack 1  [count] ...  -> its row
//! ```

use super::counters::PLANES;
use super::table::PairTable;
use crate::simd::{Simd, unroll};

/// Stacks are taken 128 at a time, which is one 16-byte piece of a vector.
const PIECE_STACKS: usize = 128;
/// How many eights of stacks ahead the table's rows are prefetched.
const PREFETCH_AHEAD: usize = 2;

pub(super) struct Flush<S: Simd> {
    simd: S,
    /// The counters of 128 stacks: for each stripe and plane, a vector for each eight stacks.
    transposed: Vec<[S::Vector; 16]>,
}

impl<S: Simd> Flush<S> {
    pub(super) fn new(simd: S) -> Self {
        Flush { simd, transposed: vec![[simd.zero(); 16]; S::STRIPES * PLANES] }
    }

    /// Adds the first `stripes` stripes of a band. Plane `k` starts at `planes[k * BAND]`, and
    /// `entry_groups` has the group of each stack.
    pub(super) fn add(
        &mut self,
        planes: &[S::Vector],
        band: usize,
        stripes: usize,
        entry_groups: &[u16],
        table: &mut PairTable<S>,
    ) {
        let simd = self.simd;
        let rows_by_eight = entry_groups[..S::BITS].as_chunks().0;
        for piece in 0..S::BITS / PIECE_STACKS {
            simd.run(
                #[inline(always)]
                || {
                    for (i, out) in self.transposed[..stripes * PLANES].iter_mut().enumerate() {
                        let (stripe, plane) = (i / PLANES, i % PLANES);
                        let groups = &planes[plane * S::BAND + stripe * S::BYTES..];
                        *out = simd.transpose(groups, 1, piece);
                    }
                },
            );
            simd.run(
                #[inline(always)]
                || {
                    let transposed = &self.transposed.as_chunks::<PLANES>().0[..stripes];
                    let mut band = table.band(band);
                    for eight in 0..16 {
                        // The rows are scattered over a table that outgrows the nearer caches.
                        let at = 16 * piece + eight;
                        band.prefetch(
                            &rows_by_eight[(at + PREFETCH_AHEAD) % (S::BITS / 8)],
                            stripes,
                        );
                        band.add(
                            &rows_by_eight[at],
                            stripes,
                            #[inline(always)]
                            |stripe| {
                                spread(
                                    simd,
                                    transposed[stripe].each_ref().map(|plane| plane[eight]),
                                )
                            },
                        );
                    }
                },
            );
        }
    }
}

/// Turns four planes of eight stacks into the counts of those stacks, within each byte.
///
/// Below, a digit is the stack that a bit belongs to, from bit 7 down to bit 0:
///
/// ```text
/// ones    76543210    even_low   66442200    first   44440000    counts[0]  ....0000
/// twos    76543210 -> odd_low    77553311 -> second  55551111 -> counts[4]  ....4444
/// fours   76543210    even_high  66442200    third   66662222    counts[1]  ....1111
/// eights  76543210    odd_high   77553311    fourth  77773333    and so on
/// ```
#[inline(always)]
fn spread<S: Simd>(simd: S, [ones, twos, fours, eights]: [S::Vector; PLANES]) -> [S::Vector; 8] {
    const EVEN_BITS: u64 = 0x5555_5555_5555_5555;
    const EVEN_PAIRS: u64 = 0x3333_3333_3333_3333;
    // Bring the four bits of each count together in half a byte.
    let [even_low, odd_low] = simd.swap_bits([ones, twos], 1, EVEN_BITS);
    let [even_high, odd_high] = simd.swap_bits([fours, eights], 1, EVEN_BITS);
    let [first, third] = simd.swap_bits([even_low, even_high], 2, EVEN_PAIRS);
    let [second, fourth] = simd.swap_bits([odd_low, odd_high], 2, EVEN_PAIRS);
    let halves = [first, second, third, fourth];
    let low_half = simd.splat(0x0f0f_0f0f_0f0f_0f0f);
    let mut counts = [simd.zero(); 8];
    unroll!(bit in [0, 1, 2, 3] {
        counts[bit] = simd.and(halves[bit], low_half);
        counts[bit + 4] = simd.and(simd.shift_right(halves[bit], 4), low_half);
    });
    counts
}
