//! What every result says of the machine, the build and the day.

use crate::human::plural;
use serde::{Deserialize, Serialize};
use std::time::SystemTime;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Release 0.1 saved only the first three fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub processor: String,
    /// The logical cores that the process may use.
    pub cores: usize,
    /// The release of this program.
    pub version: String,
    /// Those of the whole machine.
    physical_cores: Option<usize>,
    memory_bytes: Option<u64>,
    os: Option<String>,
    compiler: Option<String>,
    /// When the benchmark began, such as `2026-12-30T02:07:05Z`.
    date: Option<String>,
    #[serde(default)]
    pinned: bool,
    /// What the user calls it.
    pub label: Option<String>,
}

impl Machine {
    /// The machine that this is running on, now.
    pub fn this(pinned: bool, label: Option<String>) -> Self {
        let system = System::new_with_specifics(
            RefreshKind::nothing()
                .with_cpu(CpuRefreshKind::nothing())
                .with_memory(MemoryRefreshKind::nothing().with_ram()),
        );
        let processor = match system.cpus().first().map(|cpu| cpu.brand().trim()) {
            None | Some("") => format!("unknown {} processor", System::cpu_arch()),
            Some(brand) => brand.into(),
        };
        let os = System::long_os_version().unwrap_or_else(|| std::env::consts::OS.into());
        Machine {
            processor,
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            version: VERSION.into(),
            physical_cores: System::physical_core_count(),
            memory_bytes: Some(system.total_memory()),
            os: Some(format!("{os}, {}", System::kernel_long_version())),
            compiler: Some(env!("QUEENS_COMPILER").into()),
            date: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            pinned,
            label,
        }
    }

    /// Such as `AMD EPYC, 2 logical cores, pinned`.
    pub fn heading(&self) -> String {
        let pinned = if self.pinned { ", pinned" } else { "" };
        let label = self.label.as_ref().map_or(String::new(), |label| format!("{label}: "));
        format!("{label}{}, {}{pinned}", self.processor, plural(self.cores as u64, "logical core"))
    }

    /// The date without the time.
    pub fn day(&self) -> Option<&str> {
        self.date.as_deref()?.split('T').next()
    }
}
