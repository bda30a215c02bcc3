//! Times the same sample of units at n = 24 to 30, so that a change to the parity engine or
//! the sweep can be judged there in minutes. Criterion is not used: one sample already takes that long.
//!
//! `cargo bench --bench large_boards -- sweep 26` runs one engine and size.

use queens::{Counter, Engine};
use std::time::Duration;

#[cfg(feature = "cli")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SAMPLES: usize = 16;

fn main() -> Result<(), queens::Error> {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    let chosen: Vec<usize> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    let sizes = if chosen.is_empty() { vec![24, 26, 28, 30] } else { chosen };
    let mut engines = vec![Engine::Parity, Engine::Sweep];
    let is_named = |engine: &Engine| std::env::args().any(|word| word == engine.to_string());
    if engines.iter().any(is_named) {
        engines.retain(is_named);
    }
    for (n, &engine) in sizes.into_iter().flat_map(|n| engines.iter().map(move |e| (n, e))) {
        let estimate =
            Counter::new(n).engine(engine).threads(1).estimate(SAMPLES, Duration::MAX)?;
        println!(
            "n = {n}, {engine}: projected {:.4e} core seconds ± {:.0}%, longest unit {:.1} s, {} MiB",
            estimate.core_time().as_secs_f64(),
            100.0 * estimate.margin(),
            estimate.wall_time(usize::MAX).as_secs_f64(),
            estimate.bytes_per_thread() >> 20,
        );
    }
    Ok(())
}
