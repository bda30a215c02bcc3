//! The program's allocator: mimalloc, kept within the limits on memory.
//!
//! | When | What changes |
//! |---|---|
//! | An allocation fails | The program exits with status 2 and a message, where Rust would abort. |
//! | `ulimit -v` or `-d` is set | The C library allocates, since mimalloc reserves far more than it uses, and these limits count that. |
//! | A count's threads have little memory | No huge pages are used, since each thread wastes several. |

#![allow(unsafe_code)]

use crate::out_of_memory;
use mimalloc::MiMalloc;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::LazyLock;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// Whether `ulimit -v` or `-d` is set. The first allocation works it out, before `main`, and it
/// never changes. So every block goes back to the allocator that made it.
static IS_LIMITED: LazyLock<bool> = LazyLock::new(|| limits() != ResourceLimits::default());

/// Calls a method of the allocator that this process uses.
macro_rules! chosen {
    ($($call:tt)*) => {
        if *IS_LIMITED { System.$($call)* } else { MiMalloc.$($call)* }
    };
}

#[inline]
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() { out_of_memory::exit() } else { block }
}

struct Allocator;

// SAFETY: Every call goes unchanged to one and the same allocator, and `out_of_memory::exit` does
// not unwind.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        or_exit(unsafe { chosen!(alloc(layout)) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        or_exit(unsafe { chosen!(alloc_zeroed(layout)) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: The caller keeps the same contract.
        unsafe { chosen!(dealloc(block, layout)) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        or_exit(unsafe { chosen!(realloc(block, layout, new_size)) })
    }
}

/// `main` must call this before it starts a thread.
pub fn prepare() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(addresses) = limits().addresses {
        limit_arenas_of_glibc(addresses);
    }
    queens::on_tight_memory(use_no_huge_pages);
}

/// What `ulimit -v` and `-d` allow, in bytes.
#[derive(Default, PartialEq)]
struct ResourceLimits {
    addresses: Option<u64>,
    data: Option<u64>,
}

/// The allocator calls this, so it must not allocate.
#[cfg(unix)]
fn limits() -> ResourceLimits {
    use rustix::process::{Resource, getrlimit};
    ResourceLimits {
        addresses: getrlimit(Resource::As).current,
        data: getrlimit(Resource::Data).current,
    }
}

#[cfg(not(unix))]
fn limits() -> ResourceLimits {
    ResourceLimits::default()
}

/// glibc reserves 64 MiB of addresses for each arena but the first, and by default gives each thread
/// its own. Threads that share one may wait for each other, so a high limit still gets several.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn limit_arenas_of_glibc(addresses: u64) {
    const ADDRESSES_FOR_AN_ARENA: u64 = 2 << 30;
    let arenas = (1 + addresses / ADDRESSES_FOR_AN_ARENA).min(4096) as libc::c_int;
    // SAFETY: No other thread runs yet, so none allocates.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas) };
    queens::internal::assume_few_arenas();
}

/// From now on, the process gets only small pages. Other systems do not give huge ones unasked.
fn use_no_huge_pages() {
    #[cfg(target_os = "linux")]
    {
        const UNUSED: libc::c_ulong = 0;
        let disable: libc::c_ulong = 1;
        // SAFETY: This operation takes four numbers and no pointer, and changes no memory's contents.
        unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, disable, UNUSED, UNUSED, UNUSED) };
    }
}
