//! The sweep at the sizes of a record run, which no test could count in full.

use crate::fixture;
use crate::journals::subtotals;
use queens::{Auditor, Counter, Engine, Error, Slices};
use std::path::PathBuf;
use tempfile::tempdir;

/// A unit that is quick to count, as release 0.2 recorded it in `data/format-2/large-units/`. That
/// release's audit, by the pair kernel, found the same subtotal for each.
struct Pinned {
    n: usize,
    unit: u64,
    /// Of a million. That shard has this unit and no other.
    shard: u32,
    /// Whether the unit is one of the second pass.
    double_check: bool,
    subtotal: u128,
}

const PINNED: [Pinned; 7] = [
    Pinned { n: 26, unit: 15_858, shard: 408_324, double_check: false, subtotal: 1_540_625_248 },
    // On an odd board the weights depend on which colour has more queens: dark, and then light.
    Pinned { n: 27, unit: 39, shard: 392_505, double_check: false, subtotal: 2784 },
    Pinned { n: 27, unit: 50_120, shard: 442_586, double_check: false, subtotal: 87_934_296 },
    Pinned { n: 28, unit: 50_666, shard: 443_132, double_check: false, subtotal: 297_874_832 },
    Pinned { n: 28, unit: 123_061, shard: 515_527, double_check: true, subtotal: 19_166_600_532 },
    Pinned { n: 29, unit: 218_731, shard: 611_197, double_check: false, subtotal: 49_415_088 },
    Pinned { n: 30, unit: 490_322, shard: 882_788, double_check: false, subtotal: 57_723_736 },
];

impl Pinned {
    fn journal(&self) -> PathBuf {
        fixture(&format!("format-2/large-units/q{}-unit-{}.journal", self.n, self.unit))
    }

    fn counter(&self) -> Counter<'static> {
        let counter = Counter::new(self.n).engine(Engine::Sweep).threads(1);
        counter.shard(self.shard, 1_000_000).double_check(self.double_check)
    }
}

#[test]
fn pinned_units_have_the_numbers_and_subtotals_that_release_0_2_recorded() {
    let folder = tempdir().unwrap();
    for pinned in &PINNED {
        let path = folder.path().join(format!("{}-{}", pinned.n, pinned.unit));
        pinned.counter().checkpoint(&path).run().unwrap();
        // The line that defines the run has the number of units in each pass.
        let run = |path| std::fs::read_to_string(path).unwrap().lines().nth(1).unwrap().to_owned();
        assert_eq!(run(path.clone()), run(pinned.journal()));

        let expected = [(pinned.unit, pinned.subtotal)];
        assert_eq!(subtotals(&pinned.journal()), expected);
        assert_eq!(subtotals(&path), expected, "n = {}", pinned.n);
    }
}

#[test]
fn a_large_journal_of_release_0_2_resumes_and_passes_an_audit_by_the_pair_kernel() {
    let (folder, pinned) = (tempdir().unwrap(), &PINNED[3]);
    let path = folder.path().join("journal");
    std::fs::copy(pinned.journal(), &path).unwrap();
    let report = pinned.counter().checkpoint(&path).run().unwrap();
    assert_eq!((report.units_done(), report.damaged_records()), (1, 0));
    let unit_lines = |path| std::fs::read_to_string(path).unwrap().matches("\nunit ").count();
    assert_eq!(unit_lines(&path), 1, "the unit was counted again");

    let audit = Auditor::new([&path]).threads(1).run().unwrap();
    assert_eq!(audit.units()[0].recounted(), Some(&[pinned.subtotal][..]));
    let description = audit.units()[0].description();
    assert!(description.contains("even rows {0,2,4,6,8,24}, and on {13,15}"), "{description}");
}

#[test]
fn slices_of_other_sizes_are_refused() {
    for n in [0, 23, 33, usize::MAX] {
        assert!(matches!(Slices::new(n), Err(Error::Invalid(text)) if text.contains("24 to 32")));
    }
}

#[test]
fn the_sweep_sends_less_over_the_memory_bus_with_a_larger_cache() {
    let bus_bytes = |cache: usize| {
        let counter = Counter::new(20).engine(Engine::Sweep).threads(1).cache(cache);
        counter.estimate(4, std::time::Duration::MAX).unwrap().bus_bytes()
    };
    let [tiny, small, huge] = [0, 100_000, 1 << 30].map(bus_bytes);
    assert!(tiny > small && small > huge, "{tiny:?}, {small:?}, {huge:?}");
    assert_eq!(bus_bytes(0), tiny, "the bytes are counted, and no clock affects them");
}
