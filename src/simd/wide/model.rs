//! Each wide routine in plain Rust, for tests. It gives the same bits as AVX-512, also those that no
//! caller reads, and `tests` compares the two where the processor has it.
//!
//! Nothing here is inlined. Unrolled into every loop of the tools, it would take minutes to compile.

use super::routines::{WideSimd, WideVector as V};
use crate::bits::set_bits;
use crate::simd::bitwise::Bitwise;
use crate::simd::sieve::{SeatTotals, VectorTotals};
use bytemuck::{Zeroable, cast};
use std::array::from_fn;

type Bytes = [u8; 64];
type SixteenHalves = [u32; 16];
type EightWords = [u64; 8];

#[derive(Clone, Copy, Debug)]
pub(crate) struct WideModel;

fn word_by_word(a: V, b: V, combine: impl Fn(u64, u64) -> u64) -> V {
    let (a, b): (EightWords, EightWords) = (cast(a), cast(b));
    cast::<EightWords, V>(from_fn(|i| combine(a[i], b[i])))
}

/// The words that `keep` names, and zeros for the others.
fn kept(words: V, keep: u8) -> EightWords {
    let words: EightWords = cast(words);
    from_fn(|i| if keep >> i & 1 == 1 { words[i] } else { 0 })
}

/// The items that `keep` names, and after them whatever was there.
fn compressed<T: Copy, const LEN: usize>(mut items: [T; LEN], keep: u64) -> [T; LEN] {
    for (to, from) in set_bits(keep).enumerate() {
        items[to] = items[from];
    }
    items
}

impl Bitwise for WideModel {
    type Vector = V;

    #[inline(never)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(never)]
    fn and(self, a: V, b: V) -> V {
        word_by_word(a, b, |a, b| a & b)
    }

    #[inline(never)]
    fn or(self, a: V, b: V) -> V {
        word_by_word(a, b, |a, b| a | b)
    }

    #[inline(never)]
    fn not_and(self, a: V, b: V) -> V {
        word_by_word(a, b, |a, b| !a & b)
    }
}

impl WideSimd for WideModel {
    fn zero(self) -> V {
        V::zeroed()
    }

    #[inline(never)]
    fn add(self, a: V, b: V) -> V {
        word_by_word(a, b, u64::wrapping_add)
    }

    #[inline(never)]
    fn add_some(self, a: V, b: V, keep: u8) -> V {
        self.add(a, cast(kept(b, keep)))
    }

    #[inline(never)]
    fn load(self, words: &[u64]) -> V {
        cast::<EightWords, V>(from_fn(|i| words[i]))
    }

    #[inline(never)]
    fn splat_halves(self, half: u32) -> V {
        cast([half; 16])
    }

    #[inline(never)]
    fn add_halves(self, a: V, b: V) -> V {
        let (a, b): (SixteenHalves, SixteenHalves) = (cast(a), cast(b));
        cast::<SixteenHalves, V>(from_fn(|i| a[i].wrapping_add(b[i])))
    }

    #[inline(never)]
    fn above(self, numbers: V, bound: u32) -> u16 {
        let numbers: SixteenHalves = cast(numbers);
        (0..16).map(|i| u16::from(numbers[i] > bound) << i).sum()
    }

    #[inline(never)]
    fn select_bytes(self, table: V, indices: V) -> V {
        let table: Bytes = cast(table);
        cast(cast::<V, Bytes>(indices).map(|index| table[usize::from(index) % 64]))
    }

    #[inline(never)]
    fn select_bytes_of_pair(self, table: [V; 2], indices: V) -> V {
        let table: [u8; 128] = cast(table);
        cast(cast::<V, Bytes>(indices).map(|index| table[usize::from(index) % 128]))
    }

    #[inline(never)]
    fn select(self, table: [V; 2], indices: V) -> V {
        let table: [u32; 32] = cast(table);
        cast(cast::<V, SixteenHalves>(indices).map(|index| table[index as usize % 32]))
    }

    #[inline(never)]
    fn select_from_two(self, tables: [[V; 2]; 2], indices: V) -> V {
        let (tables, indices): ([[u32; 32]; 2], SixteenHalves) = (cast(tables), cast(indices));
        cast::<SixteenHalves, V>(from_fn(|i| tables[i / 8][indices[i] as usize % 32]))
    }

    #[inline(never)]
    fn multiply_and_invert(self, bytes: V, squares: V) -> V {
        const EACH_BYTE: u64 = u64::MAX / 255;
        let (bytes, squares): (Bytes, EightWords) = (cast(bytes), cast(squares));
        cast::<Bytes, V>(from_fn(|i| {
            // The parities of all eight bytes of the square, each in its byte's lowest bit.
            let mut parities = squares[i / 8] & (u64::from(bytes[i]) * EACH_BYTE);
            for shift in [4, 2, 1] {
                parities ^= parities >> shift;
            }
            // This factor sends the lowest bit of byte `7 - i` to bit `56 + i`.
            !((parities & EACH_BYTE).wrapping_mul(0x8040_2010_0804_0201) >> 56) as u8
        }))
    }

    #[inline(never)]
    fn compress_bytes(self, bytes: V, keep: u64) -> V {
        cast(compressed::<u8, 64>(cast(bytes), keep))
    }

    #[inline(never)]
    fn compress_halves(self, halves: V, keep: u16) -> V {
        cast(compressed::<u32, 16>(cast(halves), keep.into()))
    }

    #[inline(never)]
    fn exchange_sides(self, a: V, b: V) -> [V; 2] {
        let [a, b]: [[[u64; 4]; 2]; 2] = cast([a, b]);
        cast([[a[0], b[0]], [a[1], b[1]]])
    }

    #[inline(never)]
    fn swap_sides(self, words: V) -> V {
        let [first, last]: [[u64; 4]; 2] = cast(words);
        cast([last, first])
    }

    #[inline(never)]
    fn swap_halves(self, words: V) -> V {
        cast(cast::<V, EightWords>(words).map(|word| word.rotate_left(32)))
    }

    #[inline(never)]
    fn pick(self, numbers: &[V; 4], places: V) -> [u32; 16] {
        let numbers: &[[u32; 32]; 2] = bytemuck::cast_ref(numbers);
        let places: Bytes = cast(places);
        from_fn(|i| numbers[usize::from(places[i] >> 7)][usize::from(places[i]) % 32])
    }

    #[inline(never)]
    fn later_places(self, places: V) -> V {
        let mut places: Bytes = cast(places);
        places.rotate_left(16);
        cast(places)
    }

    #[inline(never)]
    fn count_in_words(self, bits: V) -> V {
        cast(cast::<V, EightWords>(bits).map(|word| u64::from(word.count_ones())))
    }

    #[inline(never)]
    fn count_in_halves(self, bits: [V; 2], keep: u16) -> V {
        let [a, b]: [SixteenHalves; 2] = cast(bits);
        let count = |i: usize| a[i].count_ones() + b[i].count_ones();
        cast::<SixteenHalves, V>(from_fn(|i| if keep >> i & 1 == 1 { count(i) } else { 0 }))
    }

    #[inline(never)]
    fn count_in_bytes(self, bits: V) -> V {
        cast(cast::<V, Bytes>(bits).map(|byte| byte.count_ones() as u8))
    }

    #[inline(never)]
    fn add_to_two(self, counts: V, keep: u8, sums: &mut [VectorTotals; 2]) {
        for (sum, count) in sums.as_flattened_mut().iter_mut().zip(kept(counts, keep)) {
            *sum = sum.wrapping_add(count as u32);
        }
    }

    #[inline(never)]
    fn add_to_one(self, counts: V, keep: u8, sums: &mut VectorTotals) {
        for (i, count) in kept(counts, keep).into_iter().enumerate() {
            sums[i % 4] = sums[i % 4].wrapping_add(count as u32);
        }
    }

    #[inline(never)]
    fn join_seats(self, [first, second]: [V; 2], keep: u8) -> [[u64; 4]; 2] {
        let sum_of_halves = |word: u64| u64::from((word as u32).wrapping_add((word >> 32) as u32));
        let joined = word_by_word(first, second, |a, b| sum_of_halves(a) | sum_of_halves(b) << 32);
        cast(kept(joined, keep))
    }

    #[inline(never)]
    fn add_by_seat(self, counts: [u64; 4], sums: &mut SeatTotals) {
        for (sum, count) in sums.as_flattened_mut().iter_mut().zip(cast::<_, [u8; 32]>(counts)) {
            *sum = sum.saturating_add(count.into());
        }
    }
}
