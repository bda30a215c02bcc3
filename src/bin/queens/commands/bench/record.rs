//! What every result says of the machine, the build and the day.

use crate::human::plural;
use serde_json::{Value, json};
use std::time::SystemTime;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Record {
    processor: String,
    /// The logical cores that this process may use.
    pub cores: usize,
    /// Of the whole machine.
    physical_cores: Option<usize>,
    memory_bytes: u64,
    os: String,
    date: String,
    pinned: bool,
}

impl Record {
    pub fn take(pinned: bool) -> Self {
        let system = System::new_with_specifics(
            RefreshKind::nothing()
                .with_cpu(CpuRefreshKind::nothing())
                .with_memory(MemoryRefreshKind::nothing().with_ram()),
        );
        let brand = system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|it| !it.is_empty());
        let os = System::long_os_version().unwrap_or_else(|| std::env::consts::OS.into());
        Record {
            processor: brand
                .map_or_else(|| format!("unknown {} processor", System::cpu_arch()), String::from),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            physical_cores: System::physical_core_count(),
            memory_bytes: system.total_memory(),
            os: format!("{os}, {}", System::kernel_long_version()),
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            pinned,
        }
    }

    pub fn heading(&self) -> String {
        let pinned = if self.pinned { ", pinned" } else { "" };
        format!("{}, {}{pinned}", self.processor, plural(self.cores as u64, "logical core"))
    }

    /// Adds the record to the end of a JSON object.
    pub fn add_to(&self, mut fields: Value) -> Value {
        let record = json!({
            "processor": self.processor,
            "cores": self.cores,
            "version": VERSION,
            "physical_cores": self.physical_cores,
            "memory_bytes": self.memory_bytes,
            "os": self.os,
            "compiler": env!("QUEENS_COMPILER"),
            "date": self.date,
            "pinned": self.pinned,
        });
        if let (Value::Object(fields), Value::Object(record)) = (&mut fields, record) {
            fields.extend(record);
        }
        fields
    }
}
