//! The one way out when the system has no more memory to give: a message, and exit status 2.
//!
//! A count plans its memory, and refuses to start without enough. This is for everything else.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const MESSAGE: &[u8] = b"error: too little memory: the system refused to give more; use fewer \
    threads, or raise `ulimit -v` or `-d`\n";

/// Ends the program at once. The allocator calls this, so it must not allocate, nor wait for a lock.
/// A checkpoint loses no more than it would to `kill -9`.
#[cold]
pub fn exit() -> ! {
    static IS_EXITING: AtomicBool = AtomicBool::new(false);
    if IS_EXITING.swap(true, Relaxed) {
        // Another thread ran out first, and is writing the message.
        loop {
            std::thread::sleep(Duration::from_secs(1));
        }
    }
    #[cfg(unix)]
    let _ = rustix::io::write(rustix::stdio::stderr(), MESSAGE);
    #[cfg(not(unix))]
    let _ = std::io::Write::write_all(&mut std::io::stderr(), MESSAGE);
    signal_hook::low_level::exit(2)
}
