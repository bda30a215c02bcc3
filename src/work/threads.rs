//! How many threads to use, and the pool that holds them.

use crate::error::Error;

const MAX_THREADS: usize = 4096;
const VARIABLE: &str = "RAYON_NUM_THREADS";

/// The number asked for, else that in the environment, else every core that the process may use.
pub(crate) fn thread_count(asked: Option<usize>) -> Result<usize, Error> {
    let allowed = 1..=MAX_THREADS;
    if let Some(threads) = asked {
        let message = format!("{threads} threads were asked for; use 1 to {MAX_THREADS}");
        return allowed.contains(&threads).then_some(threads).ok_or(Error::Invalid(message));
    }
    let value = std::env::var_os(VARIABLE).unwrap_or_default();
    match value.to_string_lossy().trim() {
        // As in rayon, 0 means the default.
        "" | "0" => Ok(cores().min(MAX_THREADS)),
        text => text.parse().ok().filter(|threads| allowed.contains(threads)).ok_or_else(|| {
            Error::Invalid(format!(
                "{VARIABLE} is {text:?}; set it to 1 to {MAX_THREADS}, or unset it"
            ))
        }),
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// As many of `threads` as are worth starting. Thousands to a core add nothing, and starve the
/// thread that keeps the checkpoint and answers signals.
pub(super) fn most_busy_threads(threads: usize) -> usize {
    const ALWAYS: usize = 32;
    if threads <= ALWAYS { threads } else { threads.min(ALWAYS.max(4 * cores())) }
}
