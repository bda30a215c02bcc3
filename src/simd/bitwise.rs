//! What all the vector traits have in common.

use bytemuck::Pod;

/// A kind of vector, on an instruction set. Holding a value proves that the processor supports it.
pub(crate) trait Bitwise: Copy + Send + Sync + 'static {
    type Vector: Pod + Send + Sync;

    /// Runs `body`, compiled with this instruction set. The closure and all that it calls must be
    /// `#[inline(always)]`, or they would be compiled without it.
    fn run<R>(self, body: impl FnOnce() -> R) -> R;

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `!a & b`.
    fn not_and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
}

/// Implements [`Bitwise`] in plain Rust, on a vector that is an array of so many words.
macro_rules! plain_bitwise {
    ($name:ty, [$word:ty; $len:literal]) => {
        impl $crate::simd::bitwise::Bitwise for $name {
            type Vector = [$word; $len];

            #[inline(never)]
            fn run<R>(self, body: impl FnOnce() -> R) -> R {
                body()
            }

            #[inline(always)]
            fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
                std::array::from_fn(|i| a[i] & b[i])
            }

            #[inline(always)]
            fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
                std::array::from_fn(|i| a[i] | b[i])
            }

            #[inline(always)]
            fn not_and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
                std::array::from_fn(|i| !a[i] & b[i])
            }
        }
    };
}
pub(super) use plain_bitwise;

/// Implements [`Bitwise`] for a wrapper, as the instruction set in it does.
#[cfg(target_arch = "x86_64")]
macro_rules! bitwise_as_inner {
    ($name:ty, $vector:ty) => {
        impl $crate::simd::bitwise::Bitwise for $name {
            type Vector = $vector;

            #[inline(always)]
            fn run<R>(self, body: impl FnOnce() -> R) -> R {
                self.0.run(body)
            }

            #[inline(always)]
            fn and(self, a: $vector, b: $vector) -> $vector {
                self.0.and(a, b)
            }

            #[inline(always)]
            fn or(self, a: $vector, b: $vector) -> $vector {
                self.0.or(a, b)
            }

            #[inline(always)]
            fn not_and(self, a: $vector, b: $vector) -> $vector {
                self.0.not_and(a, b)
            }
        }
    };
}
#[cfg(target_arch = "x86_64")]
pub(super) use bitwise_as_inner;
