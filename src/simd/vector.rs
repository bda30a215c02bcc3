//! The vector operations that the inner loops are written in.
//!
//! A loop is written once, generic over [`Simd`], and compiled for each instruction set. A vector
//! is seen in four ways. With AVX2:
//!
//! ```text
//! |                                256 bits                               |
//! |  32 bytes, which are the cells of a table                             |
//! |     word 0      |     word 1      |     word 2      |     word 3      |   64 bits each
//! |              piece 0              |              piece 1              |   16 bytes each
//! ```
//!
//! An instruction set implements only the basic operations. The others are built from them here.

use super::bitwise::Bitwise;
use bytemuck::Pod;

/// Repeats a block for each value. Unlike a loop, this keeps arrays of vectors in registers.
macro_rules! unroll {
    ($name:ident in [$($value:expr),*] $body:block) => {$({
        let $name: usize = $value;
        $body
    })*};
}
pub(crate) use unroll;

/// Sixteen bytes of a vector. [`Simd::zip`] works within each piece.
pub(crate) type Piece = [u8; 16];

/// The operations of the pair kernel.
pub(crate) trait Simd: Bitwise {
    const BYTES: usize = size_of::<Self::Vector>();
    const WORDS: usize = Self::BYTES / 8;
    const BITS: usize = Self::BYTES * 8;
    /// How many query groups the pair kernel tallies together. Their four planes take 16 KiB, which
    /// is half of a first-level cache, and each row of the table has whole cache lines for them.
    const BAND: usize = 4096 / Self::BYTES;
    /// A band's vectors in one row of the table.
    const STRIPES: usize = Self::BAND / Self::BYTES;
    /// Whether one instruction can find any bitwise function of three vectors.
    const HAS_THREE_WAY_LOGIC: bool = false;
    /// One bit for each 64-bit word of a vector.
    const ALL_WORDS: u32 = (1 << Self::WORDS) - 1;

    /// A vector with `word` in each of its words.
    fn splat(self, word: u64) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    // Arithmetic and shifts work on 64-bit words, and wrap.
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shift_left(self, a: Self::Vector, bits: u32) -> Self::Vector;
    fn shift_right(self, a: Self::Vector, bits: u32) -> Self::Vector;

    fn is_zero(self, a: Self::Vector) -> bool;
    /// Whether any byte is 128 or more.
    fn has_high_byte(self, a: Self::Vector) -> bool;
    /// One bit for each word in which `a` and `b` have no bit in common.
    fn disjoint_words(self, a: Self::Vector, b: Self::Vector) -> u32;
    /// Moves the words whose bits are set in `keep` to the front. The others are left unspecified.
    ///
    /// ```text
    /// a b c d   with keep = 0b1010   ->   b d ? ?
    /// ```
    fn compress(self, a: Self::Vector, keep: u32) -> Self::Vector;

    /// Interleaves the bytes of `a` and `b`, within each piece:
    ///
    /// ```text
    /// a0 a1 ... a15        a0 b0 a1 b1 ... a7  b7
    /// b0 b1 ... b15   ->   a8 b8 a9 b9 ... a15 b15
    /// ```
    fn zip(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// A vector whose piece `i` is `pieces[i * stride]`.
    fn gather(self, pieces: &[Piece], stride: usize) -> Self::Vector;
    /// Multiplies the bytes of `a` and `b`, and adds each four neighbouring products into 32 bits.
    /// Every byte must be below 128.
    fn multiply_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The bits that are set in one or all of the three: the sum bit of an adder.
    #[inline(always)]
    fn odd(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector {
        self.xor(a, self.xor(b, c))
    }

    /// The bits that are set in at least two of the three: the carry bit of an adder.
    #[inline(always)]
    fn majority(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector {
        self.or(self.and(a, b), self.and(self.or(a, b), c))
    }

    /// Swaps the bits of `b` under `mask` with the bits of `a` that lie `shift` places higher. The
    /// mask and its shifted copy must together cover each bit once. With a shift of 2 and the mask
    /// `0011`:
    ///
    /// ```text
    /// a3 a2 a1 a0        b1 b0 a1 a0
    /// b3 b2 b1 b0   ->   b3 b2 a3 a2
    /// ```
    #[inline(always)]
    fn swap_bits(self, [a, b]: [Self::Vector; 2], shift: u32, mask: u64) -> [Self::Vector; 2] {
        let differ = self.and(self.xor(self.shift_right(a, shift), b), self.splat(mask));
        [self.xor(a, self.shift_left(differ, shift)), self.xor(b, differ)]
    }

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        self.splat(0)
    }

    /// The first `WORDS` words of `words`.
    #[inline(always)]
    fn load(self, words: &[u64]) -> Self::Vector {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..Self::WORDS]))
    }

    /// Writes the words whose bits are set in `keep` at `out[at..]`, and returns where they end. It
    /// may overwrite a whole vector's worth.
    #[inline(always)]
    fn append(self, out: &mut [u64], at: usize, a: Self::Vector, keep: u32) -> usize {
        out[at..at + Self::WORDS].copy_from_slice(words(&self.compress(a, keep)));
        at + keep.count_ones() as usize
    }

    /// Sixteen columns of a square matrix of bytes, each as a vector.
    ///
    /// The matrix has a vector for each row, and its rows lie `stride` vectors apart. The columns
    /// are those in one piece of each row; `piece` counts modulo the pieces in a vector.
    ///
    /// Zips work only within pieces. So the rows are first gathered into sixteen vectors, in which
    /// each piece position holds a 16 by 16 matrix of its own. With AVX2:
    ///
    /// ```text
    /// vector 0   | row 0  | row 16 |        | column 0, rows 0..16  | column 0, rows 16..32  |
    /// ...                              ->   ...
    /// vector 15  | row 15 | row 31 |        | column 15, rows 0..16 | column 15, rows 16..32 |
    /// ```
    #[inline(always)]
    fn transpose(self, matrix: &[Self::Vector], stride: usize, piece: usize) -> [Self::Vector; 16] {
        let pieces: &[Piece] = bytemuck::cast_slice(&matrix[..(Self::BYTES - 1) * stride + 1]);
        let per_row = stride * Self::BYTES / 16;
        let pieces = &pieces[piece % (Self::BYTES / 16)..];
        let mut rows = [self.zero(); 16];
        unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
            rows[i] = self.gather(&pieces[i * per_row..], 16 * per_row);
        });
        // Rotating a byte's place by four bits exchanges its row and its column.
        self.shuffle(self.shuffle(self.shuffle(self.shuffle(rows))))
    }

    /// A perfect shuffle of the 256 bytes in each piece position. A byte's place has four bits of
    /// row and four of column, and this rotates those eight bits by one.
    #[inline(always)]
    fn shuffle(self, rows: [Self::Vector; 16]) -> [Self::Vector; 16] {
        let mut out = rows;
        unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7] {
            [out[2 * i], out[2 * i + 1]] = self.zip(rows[i], rows[i + 8]);
        });
        out
    }
}

/// A vector as its 64-bit words.
#[inline(always)]
pub(crate) fn words<V: Pod>(vector: &V) -> &[u64] {
    bytemuck::cast_slice(std::slice::from_ref(vector))
}

/// Implements methods by intrinsics that need nothing but the instruction set.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
macro_rules! intrinsics {
    ($(
        $(#[$doc:meta])*
        $vis:vis fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block
    )*) => {$(
        $(#[$doc])*
        #[inline(always)]
        $vis fn $name(self, $($argument: $type),*) -> $result {
            // SAFETY: `self` comes only from `detect`, which found every feature that these
            // intrinsics need. None of them takes a pointer.
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
pub(super) use intrinsics;
