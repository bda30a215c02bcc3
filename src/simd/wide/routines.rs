//! The trait of the wide routines, and the shuffles that are built from them.

use crate::simd::bitwise::Bitwise;
use crate::simd::sieve::{SeatTotals, VectorTotals};
use crate::simd::vector::unroll;
use bytemuck::{cast, must_cast};

/// Any x86-64 processor can keep and copy one. Only computing with it needs AVX-512.
pub(crate) type WideVector = std::arch::x86_64::__m512i;
type V = WideVector;

/// A vector whose byte `i` is the given function of `i`.
macro_rules! bytes {
    (|$i:ident| $byte:expr) => {{
        let (mut bytes, mut $i) = ([0u8; 64], 0);
        while $i < 64 {
            bytes[$i] = ($byte) as u8;
            $i += 1;
        }
        must_cast::<_, V>(bytes)
    }};
}

/// A vector whose half word `i` is the given function of `i`, which must be below 256.
macro_rules! half_words {
    (|$i:ident| $half:expr) => {
        bytes!(|byte| {
            let $i = byte / 4;
            if byte % 4 == 0 { $half } else { 0 }
        })
    };
}

/// Which of 32 numbers bit `i` of a transposed half word stands for.
///
/// ```text
/// byte     0                | 1                | 2                 | 3
/// number   0 4 8 12 .. 28   | 1 5 9 13 .. 29   | 2 6 10 14 .. 30   | 3 7 11 15 .. 31
/// ```
///
/// A pool's seats alternate along a list, so in this order each byte belongs to one seat.
const fn number_of_bit(i: usize) -> usize {
    i % 8 * 4 + i / 8
}

/// Gathers squares of 8 by 8 bits from 32 numbers: each word gets the same byte of eight of them.
/// The first order takes bytes 0 and 1, and the second bytes 2 and 3. The numbers go in backwards,
/// because the instruction that transposes a square also turns it over.
///
/// ```text
/// word     0          1          ..   3           4          ..   7
/// byte     0          0               0           1               1
/// of       28 .. 4 0  29 .. 5 1       31 .. 7 3   28 .. 4 0       31 .. 7 3
/// ```
const INTO_SQUARES: [V; 2] = [
    bytes!(|i| 4 * number_of_bit((i % 32) ^ 7) + i / 32),
    bytes!(|i| 4 * number_of_bit((i % 32) ^ 7) + i / 32 + 2),
];

/// The identity matrix in every word. Multiplying it by a square of bits transposes the square.
const ONE_BIT_EACH: V = bytes!(|i| 1 << (i % 8));

/// Byte `k` of a transposed square has bit `k` of its eight numbers. This joins those bytes of four
/// squares into one half word.
///
/// ```text
/// before   a0 a1 .. a7 | b0 b1 .. b7 | c0 c1 .. c7 | d0 d1 .. d7 | four more squares
/// after    a0 b0 c0 d0 | a1 b1 c1 d1 | ..          | a7 b7 c7 d7 | likewise
/// ```
const OUT_OF_SQUARES: V = bytes!(|i| i / 32 * 32 + i % 4 * 8 + i / 4 % 8);

/// Takes half words from two vectors in turn: `a0 b0 a1 b1 .. a7 b7`, and `a8 b8 .. a15 b15`.
const INTERLEAVE: [V; 2] =
    [half_words!(|i| i / 2 + i % 2 * 16), half_words!(|i| i / 2 + i % 2 * 16 + 8)];

/// For each bit of a transposed word, where its number is: the place among 32 numbers, with the
/// sign bit set if they are the second 32.
const PLACES: V = bytes!(|i| number_of_bit(i % 32) + i / 32 * 128);

/// From two vectors of eight words, takes the first four words of each, or the last four. Their low
/// halves come first, and then their high halves.
///
/// ```text
/// low halves                 high halves
/// a0 a1 a2 a3 b0 b1 b2 b3  | a0 a1 a2 a3 b0 b1 b2 b3
/// ```
const FOUR_SEATS: [V; 2] = [
    half_words!(|i| i % 4 * 2 + i / 4 % 2 * 16 + i / 8),
    half_words!(|i| i % 4 * 2 + i / 4 % 2 * 16 + i / 8 + 8),
];

/// An instruction set with vectors of 512 bits, whose bytes it can permute at will.
pub(crate) trait WideSimd: Bitwise<Vector = V> {
    fn zero(self) -> V;
    /// Adds word to word, and wraps.
    fn add(self, a: V, b: V) -> V;
    /// Adds only the words of `b` that `keep` names. The others stay as they are in `a`.
    fn add_some(self, a: V, b: V, keep: u8) -> V;
    /// The first eight of `words`.
    fn load(self, words: &[u64]) -> V;

    /// A vector with this in every half word.
    fn splat_halves(self, half: u32) -> V;
    /// Adds half word to half word, and wraps.
    fn add_halves(self, a: V, b: V) -> V;
    /// A bit for each half word that is above `bound`.
    fn above(self, numbers: V, bound: u32) -> u16;

    /// Looks up each byte of `indices`, modulo 64, among the bytes of `table`.
    fn select_bytes(self, table: V, indices: V) -> V;
    /// Looks up each byte of `indices`, modulo 128, among the bytes of two vectors.
    fn select_bytes_of_pair(self, table: [V; 2], indices: V) -> V;
    /// Looks up each half word of `indices`, modulo 32, among the half words of two vectors.
    fn select(self, table: [V; 2], indices: V) -> V;
    /// As [`Self::select`], in the first table for the first eight indices, and in the second for the others.
    fn select_from_two(self, tables: [[V; 2]; 2], indices: V) -> V;

    /// Multiplies each byte by the square of bits in the same word of `squares`, and inverts it: bit
    /// `i` of the result is set if the byte and the square's byte `7 - i` have an even number of bits
    /// in common.
    fn multiply_and_invert(self, bytes: V, squares: V) -> V;
    /// Moves the bytes that `keep` names to the front. Past them, the vector stays as it was.
    fn compress_bytes(self, bytes: V, keep: u64) -> V;
    /// Moves the half words that `keep` names to the front. Past them, the vector stays as it was.
    fn compress_halves(self, halves: V, keep: u16) -> V;

    /// The first four words of `a` and of `b`, and then the last four of each.
    fn exchange_sides(self, a: V, b: V) -> [V; 2];
    /// Swaps the first four words with the last four.
    fn swap_sides(self, words: V) -> V;
    /// Swaps the halves of each word.
    fn swap_halves(self, words: V) -> V;

    /// The numbers at the first 16 of some [places](Self::places_of), among 64 numbers.
    fn pick(self, numbers: &[V; 4], places: V) -> [u32; 16];
    /// Turns the bytes by 16, so that the next 16 places come first.
    fn later_places(self, places: V) -> V;

    /// The number of set bits in each word.
    fn count_in_words(self, bits: V) -> V;
    /// The number of set bits in each half word of two vectors together, or zero where `keep` does
    /// not name it.
    fn count_in_halves(self, bits: [V; 2], keep: u16) -> V;
    /// The number of set bits in each byte.
    fn count_in_bytes(self, bits: V) -> V;

    /// Adds each word that `keep` names to a sum of its own.
    fn add_to_two(self, counts: V, keep: u8, sums: &mut [VectorTotals; 2]);
    /// As [`Self::add_to_two`], with words `i` and `i + 4` going to the same sum.
    fn add_to_one(self, counts: V, keep: u8, sums: &mut VectorTotals);

    /// Adds the two halves of each word, byte by byte, and joins the sums of two vectors into one
    /// word. Words that `keep` does not name are zero. No sum of two bytes may reach 256.
    ///
    /// ```text
    /// first    a0 a1 a2 a3 | A0 A1 A2 A3
    /// second   a4 a5 a6 a7 | A4 A5 A6 A7
    /// result   a0+A0 .. a3+A3 | a4+A4 .. a7+A7        a byte for each seat of a pool
    /// ```
    fn join_seats(self, counts: [V; 2], keep: u8) -> [[u64; 4]; 2];
    /// Adds each byte to a sum of its own, which saturates.
    fn add_by_seat(self, counts: [u64; 4], sums: &mut SeatTotals);

    /// Adds `by` to every half word.
    #[inline(always)]
    fn raise(self, numbers: V, by: usize) -> V {
        self.add_halves(numbers, self.splat_halves(by as u32))
    }

    /// Transposes 32 half words, and inverts them: half word `k` of the result tells which of the
    /// numbers have bit `k` clear, in the order of [`number_of_bit`].
    #[inline(always)]
    fn clear_bits_of_32(self, numbers: [V; 2]) -> [V; 2] {
        [transpose(self, numbers, INTO_SQUARES[0]), transpose(self, numbers, INTO_SQUARES[1])]
    }

    /// Joins two vectors into 16 words: word `k` has half word `k` of the first in its low half, and
    /// that of the second in its high half.
    #[inline(always)]
    fn interleave(self, halves: [V; 2]) -> [V; 2] {
        [self.select(halves, INTERLEAVE[0]), self.select(halves, INTERLEAVE[1])]
    }

    /// Where, among 64 numbers, those are that the set bits stand for, one in each byte. The halves
    /// of `bits` come from [`Self::clear_bits_of_32`], for the first 32 numbers and for the others.
    #[inline(always)]
    fn places_of(self, bits: u64) -> V {
        self.compress_bytes(PLACES, bits)
    }

    /// Splits 64 words that belong to seats 0 to 7 in turn. `[side][half]` of the result is the low
    /// or the high halves of the 32 words of seats 0 to 3, or of seats 4 to 7, still in their order.
    #[inline(always)]
    fn unzip(self, words: &[u64; 64]) -> [[[V; 2]; 2]; 2] {
        let rows: [[[V; 2]; 2]; 2] = cast(*words);
        let mut parts = rows;
        unroll!(side in [0, 1] {
            unroll!(i in [0, 1] {
                let [a, b] = rows[i];
                let (a, b) = (self.select(a, FOUR_SEATS[side]), self.select(b, FOUR_SEATS[side]));
                [parts[side][0][i], parts[side][1][i]] = self.exchange_sides(a, b);
            });
        });
        parts
    }
}

/// One vector of [`WideSimd::clear_bits_of_32`]: the one for the two bytes that `order` gathers.
#[inline(always)]
fn transpose(simd: impl WideSimd, numbers: [V; 2], order: V) -> V {
    let squares = simd.select_bytes_of_pair(numbers, order);
    simd.select_bytes(simd.multiply_and_invert(ONE_BIT_EACH, squares), OUT_OF_SQUARES)
}
