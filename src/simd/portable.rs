//! Vectors of 256 bits in plain Rust, for any processor.

use super::bitwise::plain_bitwise;
use super::sieve::{EACH_BYTE, Sieve, VectorTotals};
use super::vector::{Piece, Simd};
use bytemuck::cast;
use std::array::from_fn;

type V = [u64; 4];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

macro_rules! word_by_word {
    ($($name:ident: |$a:ident, $b:ident| $word:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, a: V, b: V) -> V {
            from_fn(|i| {
                let ($a, $b) = (a[i], b[i]);
                $word
            })
        }
    )*};
}

#[inline(always)]
pub(super) fn compress(words: V, keep: u32) -> V {
    let (mut out, mut kept) = (words, 0);
    for (i, word) in words.into_iter().enumerate() {
        out[kept % 4] = word;
        kept += (keep >> i & 1) as usize;
    }
    out
}

plain_bitwise!(Portable, [u64; 4]);

impl Simd for Portable {
    word_by_word! {
        xor: |a, b| a ^ b;
        add: |a, b| a.wrapping_add(b);
        sub: |a, b| a.wrapping_sub(b);
    }

    #[inline(always)]
    fn splat(self, word: u64) -> V {
        [word; 4]
    }

    #[inline(always)]
    fn shift_left(self, a: V, bits: u32) -> V {
        a.map(|word| word << bits)
    }

    #[inline(always)]
    fn shift_right(self, a: V, bits: u32) -> V {
        a.map(|word| word >> bits)
    }

    #[inline(always)]
    fn is_zero(self, a: V) -> bool {
        a[0] | a[1] | a[2] | a[3] == 0
    }

    #[inline(always)]
    fn has_high_byte(self, a: V) -> bool {
        (a[0] | a[1] | a[2] | a[3]) & 0x8080_8080_8080_8080 != 0
    }

    #[inline(always)]
    fn disjoint_words(self, a: V, b: V) -> u32 {
        (0..4).map(|i| u32::from(a[i] & b[i] == 0) << i).sum()
    }

    #[inline(always)]
    fn compress(self, a: V, keep: u32) -> V {
        compress(a, keep)
    }

    // Word by word, because a vector load of words just stored one by one would stall.
    #[inline(always)]
    fn append(self, out: &mut [u64], at: usize, a: V, keep: u32) -> usize {
        let (out, mut kept) = (&mut out[at..at + 4], 0);
        for (i, word) in a.into_iter().enumerate() {
            out[kept] = word;
            kept += (keep >> i & 1) as usize;
        }
        at + kept
    }

    #[inline(always)]
    fn zip(self, a: V, b: V) -> [V; 2] {
        let (a, b): ([Piece; 2], [Piece; 2]) = (cast(a), cast(b));
        let mut out = [[[0u8; 16]; 2]; 2];
        for piece in 0..2 {
            for byte in 0..16 {
                out[byte / 8][piece][byte % 8 * 2] = a[piece][byte];
                out[byte / 8][piece][byte % 8 * 2 + 1] = b[piece][byte];
            }
        }
        cast(out)
    }

    #[inline(always)]
    fn gather(self, pieces: &[Piece], stride: usize) -> V {
        cast([pieces[0], pieces[stride]])
    }

    #[inline(always)]
    fn multiply_bytes(self, a: V, b: V) -> V {
        let (a, b): ([u8; 32], [u8; 32]) = (cast(a), cast(b));
        let mut sums = [0u32; 8];
        for i in 0..32 {
            sums[i % 8] += u32::from(a[i]) * u32::from(b[i]);
        }
        cast(sums)
    }
}

impl Sieve for Portable {
    const BITS_A_BYTE: usize = 8;

    // These are not inlined: unrolled into every loop, they would take minutes to compile.
    #[inline(never)]
    fn byte_planes(self, halves: [V; 4]) -> [V; 4] {
        let halves: [u32; 32] = cast(halves);
        let planes: [[u8; 32]; 4] = from_fn(|byte| halves.map(|half| (half >> (8 * byte)) as u8));
        cast(planes)
    }

    #[inline(never)]
    fn count_in_bytes(self, bits: V) -> V {
        bits.map(|word| {
            let twos = word - (word >> 1 & (0x55 * EACH_BYTE));
            let fours = (twos & (0x33 * EACH_BYTE)) + (twos >> 2 & (0x33 * EACH_BYTE));
            (fours + (fours >> 4)) & (0x0f * EACH_BYTE)
        })
    }

    #[inline(never)]
    fn totals(self, counts: [V; 4]) -> VectorTotals {
        counts.map(|counts| cast::<V, [u8; 32]>(counts).into_iter().map(u32::from).sum())
    }
}
