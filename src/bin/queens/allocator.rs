//! The allocator, and keeping it from reserving what `ulimit -v` and `-d` would count as used.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// mimalloc reserves a GiB at a time, and glibc 64 MiB for each thread. Both have read their
/// settings before `main`, so under a limit the program starts again with others.
#[cfg(unix)]
pub fn suit_limits() {
    use rustix::process::{Resource, getrlimit};
    use std::env;
    use std::os::unix::process::CommandExt;
    const FRUGAL: [(&str, &str); 2] = [("MIMALLOC_ARENA_RESERVE", "0"), ("MALLOC_ARENA_MAX", "1")];

    if [Resource::As, Resource::Data].iter().any(|&limit| getrlimit(limit).current.is_some())
        && FRUGAL.iter().any(|(name, value)| env::var_os(name).is_none_or(|set| set != *value))
        && let Ok(program) = env::current_exe()
    {
        // If it fails, a count only has less memory.
        let _ =
            std::process::Command::new(program).args(env::args_os().skip(1)).envs(FRUGAL).exec();
    }
}

#[cfg(not(unix))]
pub fn suit_limits() {}
