//! The allocator, and keeping it from reserving what `ulimit -v` and `-d` would count as used.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// This must come before the first allocation.
#[cfg(unix)]
pub fn suit_limits() {
    use rustix::process::{Resource, getrlimit};
    let [addresses, data] = [Resource::As, Resource::Data].map(|limit| getrlimit(limit).current);
    if addresses.or(data).is_some() {
        // It would take a GiB at a time.
        mimalloc::option_set(mimalloc::sys::mi_option_arena_reserve, 0);
    }
    if addresses.is_some() && cfg!(target_env = "gnu") {
        restart_with_one_arena();
    }
}

#[cfg(not(unix))]
pub fn suit_limits() {}

/// glibc reserves 64 MiB of addresses for each thread, though its `malloc` is hardly used.
/// It reads the setting that stops this only as a program starts.
#[cfg(unix)]
fn restart_with_one_arena() {
    use std::env;
    use std::os::unix::process::CommandExt;
    const SETTING: &str = "MALLOC_ARENA_MAX";
    if env::var_os(SETTING).is_none_or(|arenas| arenas != "1")
        && let Ok(program) = env::current_exe()
    {
        // If it fails, a count only has fewer threads.
        let _ = std::process::Command::new(program)
            .args(env::args_os().skip(1))
            .env(SETTING, "1")
            .exec();
    }
}
