use super::*;

pub(crate) fn on_every_kernel(task: impl WithSimd + Copy) {
    for kernel in Kernel::available() {
        Backend::new(kernel).unwrap().dispatch(task);
    }
}

/// The kernel that Linux's list of this processor's features calls for, and whether the sweep can
/// use its AVX-512.
#[cfg(target_os = "linux")]
fn kernel_by_cpuinfo() -> (String, bool) {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap();
    let has =
        |flags: &str| flags.split(' ').all(|flag| info.split_whitespace().any(|it| it == flag));
    let kernel = match (has("avx512f avx512bw avx512dq avx512vl"), has("avx2 bmi2"), has("asimd")) {
        (true, ..) => "avx512",
        (_, true, _) => "avx2",
        (.., true) => "neon",
        _ => "portable",
    };
    (kernel.into(), has("avx512_bitalg avx512vbmi avx512_vbmi2 avx512_vpopcntdq gfni"))
}

/// An emulated processor is not the one that Linux lists, so `scripts/test-kernels.sh` names its kernel.
#[test]
#[cfg(target_os = "linux")]
fn the_default_is_the_fastest_kernel_that_the_processor_has() {
    let has_late_avx512 = std::env::var("QUEENS_EXPECT_SIEVE").is_ok_and(|it| it == "icelake");
    let named = std::env::var("QUEENS_EXPECT_KERNEL").map(|kernel| (kernel, has_late_avx512));
    let default = Backend::new(Kernel::Auto).unwrap();
    let found = (default.kernel().to_string(), default.has_late_avx512());
    assert_eq!(found, named.unwrap_or_else(|_| kernel_by_cpuinfo()));
}
