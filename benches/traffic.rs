//! The bytes that the sweep would send over the memory bus, if each core had a cache of some size.
//! They are counted on the units that `queens estimate` samples, so only the rate depends on a clock.
//!
//! `cargo bench --bench traffic -- 30 2MiB avx2` chooses the board, the cache and the kernel.

use queens::{Counter, Engine, Kernel};
use std::time::Duration;

#[cfg(feature = "cli")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// As many as `queens estimate` takes.
const SAMPLES: usize = 64;

fn main() -> Result<(), queens::Error> {
    let words: Vec<String> = std::env::args().collect();
    // `cargo test --all-targets` runs this too, without the flag.
    if !words.iter().any(|word| word == "--bench") {
        return Ok(());
    }
    let chosen: Vec<usize> = words.iter().filter_map(|word| word.parse().ok()).collect();
    let sizes = if chosen.is_empty() { (24..=30).collect() } else { chosen };
    let mebibytes = |word: &String| word.strip_suffix("MiB")?.parse().ok();
    let cache_mib: usize = words.iter().find_map(mebibytes).unwrap_or(4);
    let is_named = |kernel: &Kernel| words.contains(&kernel.to_string());
    let kernel = Kernel::available().into_iter().find(is_named).unwrap_or(Kernel::Auto);

    for n in sizes {
        let counter = Counter::new(n).engine(Engine::Sweep).kernel(kernel).threads(1);
        let estimate = counter.cache(cache_mib << 20).estimate(SAMPLES, Duration::MAX)?;
        let (bytes, seconds) =
            (estimate.bus_bytes().unwrap_or(0.0), estimate.core_time().as_secs_f64());
        println!(
            "n = {n}, {cache_mib} MiB of cache: {bytes:.3e} bytes on the bus in {seconds:.3e} core \
             seconds, or {:.2} GB/s for each core",
            bytes / seconds / 1e9
        );
    }
    Ok(())
}
