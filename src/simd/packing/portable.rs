//! Plain Rust, for any processor: four half words in an array, or a single word.

use super::lanes::{HalfWords, Lanes};
use super::orders::{Shuffle, table};
use crate::simd::bitwise::{Bitwise, plain_bitwise};
use crate::simd::portable::Portable;
use std::array::from_fn;
use std::hint::select_unpredictable;

/// Defines methods that are always inlined, one on a line.
macro_rules! inlined {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $type),*) -> $result $body
    )*};
}

/// One lane of 64 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar;

impl Bitwise for Scalar {
    type Vector = u64;

    #[inline(never)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    inlined! {
        fn and(a: u64, b: u64) -> u64 { a & b }
        fn or(a: u64, b: u64) -> u64 { a | b }
        fn not_and(a: u64, b: u64) -> u64 { !a & b }
    }
}

impl Lanes for Scalar {
    type Word = u64;
    type Chosen = bool;
    type Distance = u32;

    inlined! {
        fn splat(word: u64) -> u64 { word }
        fn add(a: u64, b: u64) -> u64 { a.wrapping_add(b) }
        fn zero_if_either(a: u64, b: u64) -> u64 { select_unpredictable(b == 0, b, a) }
        fn distance(bits: u32) -> u32 { bits }
        fn shift_left(a: u64, by: u32) -> u64 { a.wrapping_shl(by) }
        fn shift_right(a: u64, by: u32) -> u64 { a.wrapping_shr(by) }
        fn equal(a: u64, b: u64) -> bool { a == b }
        fn count(chosen: bool) -> usize { chosen.into() }
        fn only(chosen: bool, a: u64) -> u64 { select_unpredictable(chosen, a, 0) }
        fn remove(_chosen: bool, a: u64) -> u64 { a }
        fn refill(chosen: bool, old: u64, new: u64) -> u64 { select_unpredictable(chosen, new, old) }
    }
}

/// Compilers keep this in a register of 128 bits, which nearly every processor has. A chosen lane
/// is one with all of its bits set.
type V = [u32; 4];

static REMOVE: [[u8; 4]; 16] = table(Shuffle::Remove);
static REFILL: [[u8; 4]; 16] = table(Shuffle::Refill);
static ONES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// One bit for each chosen lane.
#[inline(always)]
fn bits(chosen: V) -> usize {
    (chosen[0] & 1 | chosen[1] & 2 | chosen[2] & 4 | chosen[3] & 8) as usize
}

#[inline(always)]
fn permute(a: V, order: &[u8; 4]) -> V {
    from_fn(|i| a[usize::from(order[i]) % 4])
}

plain_bitwise!(HalfWords<Portable>, [u32; 4]);

impl Lanes for HalfWords<Portable> {
    type Word = u32;
    type Chosen = V;
    type Distance = u32;

    inlined! {
        fn splat(word: u64) -> V { [word as u32; 4] }
        fn add(a: V, b: V) -> V { from_fn(|i| a[i].wrapping_add(b[i])) }
        fn zero_if_either(a: V, b: V) -> V { from_fn(|i| if b[i] == 0 { 0 } else { a[i] }) }
        fn distance(bits: u32) -> u32 { bits }
        fn shift_left(a: V, by: u32) -> V { from_fn(|i| a[i].wrapping_shl(by)) }
        fn shift_right(a: V, by: u32) -> V { from_fn(|i| a[i].wrapping_shr(by)) }
        fn equal(a: V, b: V) -> V { from_fn(|i| if a[i] == b[i] { u32::MAX } else { 0 }) }
        fn count(chosen: V) -> usize { ONES[bits(chosen)].into() }
        fn only(chosen: V, a: V) -> V { from_fn(|i| chosen[i] & a[i]) }
        fn remove(chosen: V, a: V) -> V { permute(a, &REMOVE[bits(chosen)]) }
        fn refill(chosen: V, old: V, new: V) -> V {
            let new = permute(new, &REFILL[bits(chosen)]);
            from_fn(|i| chosen[i] & new[i] | !chosen[i] & old[i])
        }
    }
}
