//! The vector operations that the kernel body is written in.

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

/// An instruction set. Holding a value proves that the processor supports it.
pub(crate) trait Simd: Copy + Send + Sync + 'static {
    type Vector: Pod + Send + Sync;

    const BYTES: usize = size_of::<Self::Vector>();
    const WORDS: usize = Self::BYTES / 8;
    const BITS: usize = Self::BYTES * 8;
    /// The query groups that are tallied together. Their four planes fill half of a first-level
    /// cache, and each row of the table has whole cache lines for them.
    const BAND: usize = 4096 / Self::BYTES;
    /// A band's vectors in one row of the table.
    const STRIPES: usize = Self::BAND / Self::BYTES;
    /// Whether one instruction can find any bitwise function of three vectors.
    const HAS_THREE_WAY_LOGIC: bool = false;
    /// One bit for each 64-bit word of a vector.
    const ALL_WORDS: u32 = (1 << Self::WORDS) - 1;

    /// Compiles `body` with this instruction set. What it calls must be `#[inline(always)]`.
    fn run<R>(self, body: impl FnOnce() -> R) -> R;

    fn splat(self, word: u64) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `!a & b`.
    fn not_and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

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
    /// Moves the words that `keep` names to the front. The others are left unspecified.
    fn compress(self, a: Self::Vector, keep: u32) -> Self::Vector;

    /// Interleaves the bytes of each piece: first the low halves, then the high halves.
    fn zip(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// A vector whose piece `i` is `pieces[i * stride]`.
    fn gather(self, pieces: &[Piece], stride: usize) -> Self::Vector;
    /// 32-bit sums, each of four products of bytes. Every byte must be below 128.
    fn multiply_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The bits that are set in one or all of the three.
    #[inline(always)]
    fn odd(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector {
        self.xor(a, self.xor(b, c))
    }

    /// The bits that are set in at least two of the three.
    #[inline(always)]
    fn majority(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector {
        self.or(self.and(a, b), self.and(self.or(a, b), c))
    }

    /// Swaps the bits of `b` under `mask` with the bits of `a` that lie `shift` places higher.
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

    /// Writes the words that `keep` names at `out[at..]`, and returns where they end.
    /// It may overwrite a whole vector's worth.
    #[inline(always)]
    fn append(self, out: &mut [u64], at: usize, a: Self::Vector, keep: u32) -> usize {
        out[at..at + Self::WORDS].copy_from_slice(words(&self.compress(a, keep)));
        at + keep.count_ones() as usize
    }

    /// Sixteen columns of a square matrix of bytes, from column `16 * piece` on. Its rows lie
    /// `stride` vectors apart.
    #[inline(always)]
    fn transpose(self, matrix: &[Self::Vector], stride: usize, piece: usize) -> [Self::Vector; 16] {
        let pieces: &[Piece] = bytemuck::cast_slice(&matrix[..(Self::BYTES - 1) * stride + 1]);
        let per_row = stride * Self::BYTES / 16;
        let pieces = &pieces[piece % (Self::BYTES / 16)..];
        let mut rows = [self.zero(); 16];
        unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] {
            rows[i] = self.gather(&pieces[i * per_row..], 16 * per_row);
        });
        // Four perfect shuffles of 256 bytes exchange the row number and the column number.
        self.shuffle(self.shuffle(self.shuffle(self.shuffle(rows))))
    }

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

/// Words that start on a cache line, so that no vector of them lies in two.
#[derive(bytemuck::Zeroable)]
#[repr(align(64))]
pub(crate) struct Aligned<const LEN: usize>(pub [u64; LEN]);
