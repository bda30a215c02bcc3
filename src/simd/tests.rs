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
