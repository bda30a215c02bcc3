//! Copying to memory past the cache.

/// Whether [`stream`] is any better than a plain copy on this kind of processor.
pub(crate) const CAN_STREAM: bool = cfg!(target_arch = "x86_64");

/// A cache line of half words.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct CacheLine([u32; 16]);

/// Copies lines that will not be read for a long time. A plain store would first fetch each line
/// that it is about to overwrite, and would push something more useful out of the cache.
pub(crate) fn stream(from: &[CacheLine], to: &mut [CacheLine]) {
    #[cfg(target_arch = "x86_64")]
    {
        use bytemuck::{cast_slice, cast_slice_mut};
        use std::arch::x86_64::{__m128i, _mm_sfence, _mm_stream_si128};
        let (from, to): (&[__m128i], &mut [__m128i]) = (cast_slice(from), cast_slice_mut(to));
        // SAFETY: every x86-64 processor has SSE2. Each store is to a reference, which is valid and
        // aligned. The fence that such stores need comes before anything else can touch `to`.
        unsafe {
            for (&from, to) in from.iter().zip(to) {
                _mm_stream_si128(to, from);
            }
            _mm_sfence();
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    to.copy_from_slice(from);
}
