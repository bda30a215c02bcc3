//! Counting the bytes that the queues send over the memory bus.
//!
//! On a full server each core has a few MiB of cache and a few GB/s of the bus. A few cores alone
//! have far more of both, so a clock cannot show that limit there, and it is counted instead.

/// How one pass used one queue.
#[derive(Clone, Copy, Debug)]
pub(super) struct QueueUse {
    is_streamed: bool,
    /// The most bytes that it held at once.
    pub peak: usize,
    /// All the bytes that went through it.
    written: usize,
}

impl QueueUse {
    pub(super) fn new(is_streamed: bool) -> Self {
        QueueUse { is_streamed, peak: 0, written: 0 }
    }

    /// Records that the queue was filled with so many bytes, and drained.
    #[inline(always)]
    pub(super) fn add(&mut self, bytes: usize) {
        self.peak = self.peak.max(bytes);
        self.written += bytes;
    }
}

/// The traffic of all the passes that have been completed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traffic {
    /// The cache that the thread is taken to have.
    pub cache_bytes: usize,
    pub bus_bytes: f64,
    /// What went through the queues that were streamed.
    pub streamed_bytes: u64,
}

impl Traffic {
    /// Adds one pass. The smallest queues are drained the most often, so those stay in the cache, as
    /// many as fit it together, unless they are streamed.
    pub(super) fn add(&mut self, queues: &mut [QueueUse]) {
        queues.sort_by_key(|queue| queue.peak);
        let mut held = 0;
        for &mut QueueUse { is_streamed, peak, written } in queues {
            held += peak;
            let crossings = if is_streamed {
                self.streamed_bytes += written as u64;
                2
            } else if held > self.cache_bytes {
                // A plain store first fetches its line, which then goes out and comes back.
                3
            } else {
                0
            };
            self.bus_bytes += (crossings * written) as f64;
        }
    }
}

#[test]
fn only_the_queues_that_are_streamed_or_outgrow_the_cache_cross_the_bus() {
    let bus_bytes = |cache_bytes| {
        let queue = |is_streamed, peak, written| QueueUse { is_streamed, peak, written };
        let mut traffic = Traffic { cache_bytes, ..Traffic::default() };
        traffic.add(&mut [queue(true, 50, 1000), queue(false, 30, 1), queue(false, 10, 100)]);
        traffic.bus_bytes
    };
    assert_eq!([9, 10, 39, 40, 90].map(bus_bytes), [2303.0, 2003.0, 2003.0, 2000.0, 2000.0]);
}
