//! Turning a *chunk* of placements into a vector for each diagonal, with a bit for each placement.
//!
//! A chunk is four packets on AVX2, where only the low four bits of a byte can be counted, and eight
//! packets elsewhere. Each packet's half words are first split into four planes of bytes. The same
//! plane of all the packets then swaps bits, so that the number of the packet and the number of the
//! diagonal change places. For one byte of each vector, with four packets:
//!
//! ```text
//! before                                     after
//! packet a    a7 a6 a5 a4 a3 a2 a1 a0         diagonals 4 and 0    d4 c4 b4 a4 d0 c0 b0 a0
//! packet b    b7 b6 b5 b4 b3 b2 b1 b0         diagonals 5 and 1    d5 c5 b5 a5 d1 c1 b1 a1
//! packet c    c7 c6 c5 c4 c3 c2 c1 c0         diagonals 6 and 2    d6 c6 b6 a6 d2 c2 b2 a2
//! packet d    d7 d6 d5 d4 d3 d2 d1 d0         diagonals 7 and 3    d7 c7 b7 a7 d3 c3 b3 a3
//! ```
//!
//! That costs about three operations for each placement.

use super::layout::ROUND;
use crate::engine::sweep::loops::lattice::MAX_LINES;
use crate::simd::{Bitwise, Packet, Sieve, unroll};
use bytemuck::cast;

/// For each diagonal of one direction, a vector for each chunk of a round. The spare diagonals prove
/// to the compiler that a whole row's, from any first one on, are within bounds.
pub(super) type Diagonals<S> = [[<S as Bitwise>::Vector; ROUND]; 32 + MAX_LINES];

/// The lower bit of every two, the lower two of every four, and the lower four of every eight.
const LOW_ONES: u64 = 0x5555_5555_5555_5555;
const LOW_TWOS: u64 = 0x3333_3333_3333_3333;
const LOW_FOURS: u64 = 0x0f0f_0f0f_0f0f_0f0f;

/// Fills in one chunk of `diagonals`, from that half of its placements.
///
/// `IN_ORDER` keeps each placement at its own byte of the vector, which only a pool needs. `CLEAN`
/// clears the bits that cannot be counted. A square is the AND of two diagonals, so it is enough to
/// do that in one direction.
#[inline(always)]
pub(super) fn transpose<S: Sieve, const IN_ORDER: bool, const CLEAN: bool>(
    sieve: S,
    packets: &[Packet],
    diagonals: &mut Diagonals<S>,
    chunk: usize,
) {
    let mut planes = [[sieve.zero(); 8]; 4];
    for (index, &packet) in packets[..S::BITS_A_BYTE].iter().enumerate() {
        let of_packet = sieve.byte_planes(cast(packet));
        unroll!(byte in [0, 1, 2, 3] {
            let plane = of_packet[byte];
            planes[byte][index] = if IN_ORDER { sieve.in_order(plane) } else { plane };
        });
    }
    unroll!(byte in [0, 1, 2, 3] {
        let of_byte = exchange_bits::<S, CLEAN>(sieve, planes[byte]);
        unroll!(bit in [0, 1, 2, 3, 4, 5, 6, 7] {
            diagonals[8 * byte + bit][chunk] = of_byte[bit];
        });
    });
}

/// Takes a vector for each packet of a chunk, and returns one for each bit of their bytes.
#[inline(always)]
fn exchange_bits<S: Sieve, const CLEAN: bool>(
    sieve: S,
    mut vectors: [S::Vector; 8],
) -> [S::Vector; 8] {
    unroll!(i in [0, 2] { swap(sieve, &mut vectors, i, 1, LOW_ONES) });
    unroll!(i in [0, 1] { swap(sieve, &mut vectors, i, 2, LOW_TWOS) });
    if S::BITS_A_BYTE == 8 {
        unroll!(i in [4, 6] { swap(sieve, &mut vectors, i, 1, LOW_ONES) });
        unroll!(i in [4, 5] { swap(sieve, &mut vectors, i, 2, LOW_TWOS) });
        unroll!(i in [0, 1, 2, 3] { swap(sieve, &mut vectors, i, 4, LOW_FOURS) });
    } else {
        let countable = sieve.splat(if CLEAN { LOW_FOURS } else { u64::MAX });
        unroll!(i in [0, 1, 2, 3] {
            vectors[i + 4] = sieve.and(sieve.shift_right(vectors[i], 4), countable);
            vectors[i] = sieve.and(vectors[i], countable);
        });
    }
    vectors
}

/// Swaps fields of `width` bits between vector `i` and the one that is `width` further on.
#[inline(always)]
fn swap<S: Sieve>(sieve: S, vectors: &mut [S::Vector; 8], i: usize, width: usize, mask: u64) {
    [vectors[i], vectors[i + width]] =
        sieve.swap_bits([vectors[i], vectors[i + width]], width as u32, mask);
}
