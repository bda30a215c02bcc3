//! Choosing an instruction set at run time.

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
use super::neon::Neon;
use super::packing::{HalfWords, Lanes, Scalar, Words};
use super::sampling::{PlainShorts, Sampling};
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512, icelake::Icelake};
use super::{portable::Portable, sieve::Sieve, vector::Simd};
use std::fmt;

/// The instruction set that an engine counts or lists with. All give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// The fastest that this processor supports.
    #[default]
    Auto,
    /// Plain Rust, for any processor.
    Portable,
    /// x86-64 with AVX2 and BMI2.
    Avx2,
    /// x86-64 with AVX-512 F, BW, DQ and VL. The sweep also needs the extensions of Ice Lake and
    /// Zen 4, and uses AVX2 where they are missing.
    Avx512,
    /// 64-bit Arm.
    Neon,
}

impl Kernel {
    /// The kernels that this processor can run, fastest first.
    pub fn available() -> Vec<Kernel> {
        [Kernel::Avx512, Kernel::Avx2, Kernel::Neon, Kernel::Portable]
            .into_iter()
            .filter(|&kernel| Backend::new(kernel).is_some())
            .collect()
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Kernel::Auto => "auto",
            Kernel::Portable => "portable",
            Kernel::Avx2 => "avx2",
            Kernel::Avx512 => "avx512",
            Kernel::Neon => "neon",
        })
    }
}

/// Code that is generic over the instruction set, waiting to be given one.
pub(crate) trait WithSimd {
    type Output;
    fn with<S: InstructionSet>(self, simd: S) -> Self::Output;
}

/// The pair kernel's vectors, and the way to those of the other engines on the same processor.
pub(crate) trait InstructionSet: Simd {
    /// For the sweep's narrow tools.
    fn sieve(self) -> impl Sieve;
    /// For the backtracker, on boards up to size 32.
    fn half_words(self) -> impl Lanes;
    /// For the backtracker, on larger boards.
    fn words(self) -> impl Lanes;
    /// For approximate counts.
    fn sampling(self) -> impl Sampling;
}

impl InstructionSet for Portable {
    fn sieve(self) -> impl Sieve {
        self
    }

    fn half_words(self) -> impl Lanes {
        HalfWords(self)
    }

    fn words(self) -> impl Lanes {
        Scalar
    }

    fn sampling(self) -> impl Sampling {
        PlainShorts
    }
}

#[cfg(target_arch = "x86_64")]
impl InstructionSet for Avx2 {
    fn sieve(self) -> impl Sieve {
        self
    }

    fn half_words(self) -> impl Lanes {
        HalfWords(self)
    }

    fn words(self) -> impl Lanes {
        Words(self)
    }

    fn sampling(self) -> impl Sampling {
        self
    }
}

#[cfg(target_arch = "x86_64")]
impl InstructionSet for Avx512 {
    fn sieve(self) -> impl Sieve {
        self.avx2()
    }

    fn half_words(self) -> impl Lanes {
        HalfWords(self)
    }

    fn words(self) -> impl Lanes {
        Words(self)
    }

    fn sampling(self) -> impl Sampling {
        self.avx2()
    }
}

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
impl InstructionSet for Neon {
    fn sieve(self) -> impl Sieve {
        self
    }

    fn half_words(self) -> impl Lanes {
        HalfWords(self)
    }

    fn words(self) -> impl Lanes {
        Words(self)
    }

    fn sampling(self) -> impl Sampling {
        PlainShorts
    }
}

/// A kernel that this processor is known to support.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(Neon),
}

impl Backend {
    pub(crate) fn new(kernel: Kernel) -> Option<Self> {
        match kernel {
            Kernel::Auto => Kernel::available().into_iter().find_map(Self::new),
            Kernel::Portable => Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 => Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 => Avx512::detect().map(Self::Avx512),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Kernel::Neon => Neon::detect().map(Self::Neon),
            _ => None,
        }
    }

    pub(crate) fn kernel(self) -> Kernel {
        match self {
            Self::Portable => Kernel::Portable,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Kernel::Avx2,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Kernel::Avx512,
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon(_) => Kernel::Neon,
        }
    }

    pub(crate) fn dispatch<T: WithSimd>(self, task: T) -> T::Output {
        match self {
            Self::Portable => task.with(Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => task.with(simd),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => task.with(simd),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon(simd) => task.with(simd),
        }
    }

    /// AVX-512 with its later extensions, without which it has little that the sweep can use.
    #[cfg(target_arch = "x86_64")]
    pub(crate) fn icelake(self) -> Option<Icelake> {
        Icelake::detect().filter(|_| matches!(self, Self::Avx512(_)))
    }

    /// Whether it is AVX-512 with the extensions that came with Ice Lake and Zen 4.
    pub(crate) fn has_late_avx512(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.icelake().is_some();
        #[cfg(not(target_arch = "x86_64"))]
        false
    }
}
