//! Large buffers on huge pages, which spare the processor most of its address lookups.

use bytemuck::Pod;
use memmap2::MmapMut;
use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

/// A slice that starts as zeros, and takes memory only as it is written.
pub(crate) struct Pages<T> {
    map: MmapMut,
    len: usize,
    item: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub(crate) fn new(len: usize) -> io::Result<Self> {
        let map = MmapMut::map_anon(len.max(1) * size_of::<T>())?;
        // Only a hint: small pages give the same result.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Pages { map, len, item: PhantomData })
    }

    /// Writes a zero to every page, so that the system supplies them all now.
    pub(crate) fn touch(&mut self) {
        const SMALL_PAGE: usize = 4096;
        self.map.iter_mut().step_by(SMALL_PAGE).for_each(|byte| *byte = 0);
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &bytemuck::cast_slice(&self.map)[..self.len]
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(&mut self.map)[..self.len]
    }
}
