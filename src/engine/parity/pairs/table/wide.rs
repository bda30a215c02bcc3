//! The 64-bit cells behind a table's bytes.
//!
//! A cell's value is its byte plus its wide cell. Most vectors of bytes never come near 128, so a
//! vector gets wide cells only when it first needs them. Until then it costs four bytes here.

use crate::simd::Simd;

/// What was moved out of the byte cells.
#[derive(Default)]
pub(super) struct Overflow {
    /// For each vector of bytes, where its wide cells end in `cells`, or 0 if it has none.
    pub ends: Vec<u32>,
    pub cells: Vec<u64>,
}

impl Overflow {
    /// A vector's wide cells, which are made if it has none.
    #[inline(always)]
    pub(super) fn get_or_make<S: Simd>(&mut self, vector: usize) -> &mut [u64] {
        if self.ends[vector] == 0 {
            self.cells.resize(self.cells.len() + S::BYTES, 0);
            self.ends[vector] = self.cells.len() as u32;
        }
        &mut self.cells[self.ends[vector] as usize - S::BYTES..][..S::BYTES]
    }

    /// Moves the bytes of `narrow`, which is the vector with this index, into its wide cells.
    #[inline(always)]
    pub(super) fn absorb<S: Simd>(&mut self, simd: S, vector: usize, narrow: &mut S::Vector) {
        let bytes = std::mem::replace(narrow, simd.zero());
        for (cell, &byte) in
            self.get_or_make::<S>(vector).iter_mut().zip(bytemuck::bytes_of(&bytes))
        {
            *cell += u64::from(byte);
        }
    }

    /// A vector's wide cells, if it has any.
    #[inline(always)]
    pub(super) fn get<S: Simd>(&self, vector: usize) -> Option<&[u64]> {
        let end = self.ends[vector] as usize;
        (end != 0).then(|| &self.cells[end - S::BYTES..end])
    }
}
