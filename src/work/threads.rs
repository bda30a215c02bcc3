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

/// What to tell a user who left the threads to the default, if that may not be every core.
pub(crate) fn note_on_cores(asked: Option<usize>) -> Option<String> {
    if cfg!(windows) && asked.is_none() { note_on_processor_groups(cores()) } else { None }
}

/// Windows cuts a machine of over 64 logical cores into equal groups, and reports only one of them.
fn note_on_processor_groups(cores: usize) -> Option<String> {
    (33..=64).contains(&cores).then(|| {
        format!(
            "the default is {cores} threads here; Windows reports at most 64 cores, so if this \
             machine has more, ask for more threads"
        )
    })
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

#[test]
fn only_a_number_of_cores_that_could_be_a_group_gets_a_note() {
    assert!(note_on_processor_groups(48).unwrap().contains("48 threads"));
    assert_eq!([32, 128].map(note_on_processor_groups), [None, None]);
}
