//! Tells `queens bench` which compiler built it.

use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let rustc = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    let version = Command::new(rustc).arg("--version").output().map(|output| output.stdout);
    let version = String::from_utf8_lossy(version.as_deref().unwrap_or(b"unknown")).into_owned();
    println!("cargo::rustc-env=QUEENS_COMPILER={}", version.trim());
}
