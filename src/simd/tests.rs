use super::*;

pub(crate) fn on_every_kernel(task: impl WithSimd + Copy) {
    for kernel in Kernel::available() {
        Backend::new(kernel).unwrap().dispatch(task);
    }
}

/// `scripts/test-kernels.sh` names the kernel that an emulated processor must turn out to have.
#[test]
fn the_fastest_kernel_is_the_default() {
    let default = Backend::new(Kernel::Auto).unwrap().kernel();
    let expected =
        std::env::var("QUEENS_EXPECT_KERNEL").unwrap_or(Kernel::available()[0].to_string());
    assert_eq!(default.to_string(), expected);
}

/// It also names the sweep's instruction set, which on a Skylake is not the pair kernel's.
#[test]
fn the_sweep_uses_avx512_only_with_its_later_extensions() {
    struct Name;
    impl WithSieve for Name {
        type Output = String;
        fn with<S: Sieve>(self, _: S) -> String {
            std::any::type_name::<S>().rsplit("::").next().unwrap().to_lowercase()
        }
    }
    let backend = Backend::new(Kernel::Auto).unwrap();
    let (kernel, sieve) = (backend.kernel().to_string(), backend.dispatch_sieve(Name));
    #[cfg(target_arch = "x86_64")]
    let sieve = backend.icelake().map_or(sieve, |_| "icelake".into());
    match std::env::var("QUEENS_EXPECT_SIEVE") {
        Ok(expected) => assert_eq!(sieve, expected),
        Err(_) if kernel == "avx512" => assert!(sieve == "icelake" || sieve == "avx2"),
        Err(_) => assert_eq!(sieve, kernel),
    }
}
