//! How much memory the system lets this process have.

use std::fs::read_to_string;
use std::path::Path;
use std::sync::LazyLock;
use sysinfo::{MemoryRefreshKind, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// In bytes, where there is a limit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub machine: Option<u64>,
    pub cgroup: Option<u64>,
    /// What `ulimit -d` allows, and what is left of `ulimit -v`.
    pub data: Option<u64>,
    pub addresses: Option<u64>,
    /// Whether the C library reserves 64 MiB of addresses for each thread's `malloc`.
    pub arena_per_thread: bool,
}

impl Limits {
    /// Measured once: what an earlier count left mapped is there for the next to use.
    pub(super) fn of_process() -> Self {
        static LIMITS: LazyLock<Limits> = LazyLock::new(Limits::measure);
        *LIMITS
    }

    fn measure() -> Self {
        let mut system = System::new();
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let [data, addresses] = resource_limits();
        let membership = read_to_string("/proc/self/cgroup").unwrap_or_default();
        Limits {
            machine: Some(system.total_memory()).filter(|&bytes| bytes > 0),
            cgroup: cgroup_limit(Path::new("/sys/fs/cgroup"), &membership),
            data,
            addresses: addresses.map(|limit| limit.saturating_sub(addresses_in_use(&mut system))),
            arena_per_thread: cfg!(target_env = "gnu")
                && std::env::var_os("MALLOC_ARENA_MAX").is_none_or(|arenas| arenas != "1"),
        }
    }
}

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

/// The lowest limit on the process's control group and those above it. Slurm and systemd set
/// theirs below the root, which is all that sysinfo reads.
fn cgroup_limit(root: &Path, membership: &str) -> Option<u64> {
    let groups =
        membership.lines().filter_map(|line| match line.split_once(':')?.1.split_once(":/")? {
            ("", group) => Some((root.to_owned(), group, "memory.max")),
            ("memory", group) => Some((root.join("memory"), group, "memory.limit_in_bytes")),
            _ => None,
        });
    let files = groups.flat_map(|(mount, group, file)| {
        Path::new(group).ancestors().map(move |group| mount.join(group).join(file))
    });
    files.filter_map(|file| read_to_string(file).ok()?.trim().parse().ok()).min()
}

#[test]
fn a_limit_on_a_group_above_counts_in_both_versions_of_cgroups() {
    let root = tempfile::tempdir().unwrap();
    for (file, limit) in [
        ("job/memory.max", "4000\n"),
        ("job/task/memory.max", "max\n"),
        ("memory/memory.limit_in_bytes", "9000\n"),
        ("memory/job/memory.limit_in_bytes", "3000\n"),
    ] {
        let file = root.path().join(file);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, limit).unwrap();
    }
    assert_eq!(cgroup_limit(root.path(), "0::/job/task\n"), Some(4000));
    assert_eq!(cgroup_limit(root.path(), "5:cpu:/\n4:memory:/job/task\n0::/\n"), Some(3000));
    assert_eq!(cgroup_limit(root.path(), "0::/other\n"), None);
}
