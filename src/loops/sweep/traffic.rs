//! Counting the bytes that the queues send over the memory bus.
//!
//! On a full server each core has a few MiB of cache and a few GB/s of the bus. A few cores alone
//! have far more of both, so a clock cannot show that limit there, and it is counted instead.

/// How one pass used one queue.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct QueueUse {
    /// The most bytes that it held at once.
    pub peak: usize,
    /// All the bytes that went through it.
    pub written: usize,
}

/// A byte that does not stay in the cache crosses the bus three times: its line is fetched so that
/// it can be stored, is then evicted, and is fetched again to be read.
const CROSSINGS: usize = 3;

/// The traffic of all passes so far.
#[derive(Debug, Default)]
pub(crate) struct Traffic {
    /// The cache that the thread is taken to have.
    pub cache_bytes: usize,
    pub bus_bytes: f64,
}

impl Traffic {
    /// Adds one pass. The smallest queues are drained the most often, so those stay in the cache, as
    /// many as fit it together. All that is written to the others goes out to memory.
    pub(super) fn add(&mut self, queues: &mut [QueueUse]) {
        queues.sort_by_key(|queue| queue.peak);
        let mut held = 0;
        for queue in queues {
            held += queue.peak;
            if held > self.cache_bytes {
                self.bus_bytes += (CROSSINGS * queue.written) as f64;
            }
        }
    }
}

#[test]
fn only_the_queues_that_outgrow_the_cache_cross_the_bus() {
    let bus_bytes = |cache_bytes| {
        let mut queues =
            [(50, 1000), (10, 100), (30, 1)].map(|(peak, written)| QueueUse { peak, written });
        let mut traffic = Traffic { cache_bytes, bus_bytes: 0.0 };
        traffic.add(&mut queues);
        traffic.bus_bytes
    };
    assert_eq!([9, 10, 40, 89, 90].map(bus_bytes), [3303.0, 3003.0, 3000.0, 3000.0, 0.0]);
}
