//! How much memory the system lets this process have.

mod control_groups;

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use sysinfo::{MemoryRefreshKind, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// Each limit in bytes, or `None` where there is no such limit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    /// The machine's physical memory.
    pub machine: Option<u64>,
    /// What the control group of the job or container allows.
    pub cgroup: Option<u64>,
    /// What `ulimit -d` allows. It counts writable mappings, whether or not they are touched.
    pub data: Option<u64>,
    /// What is left of `ulimit -v`. It counts all mappings, the program's own code too.
    pub addresses: Option<u64>,
    /// Whether the C library reserves 64 MiB of addresses for each thread's `malloc`.
    pub arena_per_thread: bool,
}

impl Limits {
    /// They are measured only once. A later measurement would take the memory that an earlier count
    /// left with the allocator to be in use, though the next count can have it.
    pub(super) fn of_process() -> Self {
        static LIMITS: LazyLock<Limits> = LazyLock::new(Limits::measure);
        *LIMITS
    }

    fn measure() -> Self {
        let mut system = System::new();
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let [data, addresses] = resource_limits();
        Limits {
            machine: Some(system.total_memory()).filter(|&bytes| bytes > 0),
            cgroup: control_groups::memory_limit(),
            data,
            addresses: addresses.map(|limit| limit.saturating_sub(addresses_in_use(&mut system))),
            arena_per_thread: cfg!(target_env = "gnu") && !HAS_FEW_ARENAS.load(Relaxed),
        }
    }
}

static HAS_FEW_ARENAS: AtomicBool = AtomicBool::new(false);

/// Says that the program holds glibc to so few arenas that a count's margin covers them. Otherwise
/// each thread is taken to reserve one. It must be said before the first count.
pub fn assume_few_arenas() {
    HAS_FEW_ARENAS.store(true, Relaxed);
}

/// `ulimit -d` and `ulimit -v`.
#[cfg(unix)]
fn resource_limits() -> [Option<u64>; 2] {
    use rustix::process::{Resource, getrlimit};
    [Resource::Data, Resource::As].map(|resource| getrlimit(resource).current)
}

#[cfg(not(unix))]
fn resource_limits() -> [Option<u64>; 2] {
    [None; 2]
}

fn addresses_in_use(system: &mut System) -> u64 {
    let pid = Pid::from_u32(std::process::id());
    let memory = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
    system.process(pid).map_or(0, Process::virtual_memory)
}
