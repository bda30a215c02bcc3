//! Who counted what: the `sitting` record. This file is part of the journal format.

use crate::simd::Kernel;
use sha2::{Digest, Sha256};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use sysinfo::{CpuRefreshKind, System};

const NO_KERNEL: &str = "none";

/// One process's work on one checkpoint. The texts are as the checkpoint has them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sitting {
    date: String,
    version: String,
    kernel: String,
    host: String,
    processor: String,
    units: u64,
    core_time: Duration,
}

impl Sitting {
    /// One that starts here and now.
    pub(crate) fn start(kernel: Option<Kernel>) -> Self {
        static PROCESSOR: LazyLock<String> = LazyLock::new(|| {
            let mut system = System::new();
            system.refresh_cpu_list(CpuRefreshKind::nothing());
            system.cpus().first().map_or("", |cpu| cpu.brand()).into()
        });
        Sitting {
            // To the microsecond, it tells a sitting from every other on its host.
            date: humantime::format_rfc3339_micros(SystemTime::now().max(UNIX_EPOCH)).to_string(),
            version: env!("CARGO_PKG_VERSION").into(),
            kernel: kernel.map_or(NO_KERNEL.into(), |kernel| kernel.to_string()),
            host: HOST_LABEL.clone(),
            processor: printable(&PROCESSOR, " "),
            units: 0,
            core_time: Duration::ZERO,
        }
    }

    pub(super) fn fields(&self) -> String {
        let Sitting { date, version, kernel, host, processor, .. } = self;
        format!("date={date} version={version} kernel={kernel} host={host} processor={processor}")
    }

    pub(super) fn parse(fields: &str) -> Option<Self> {
        let (words, processor) = fields.split_once(" processor=")?;
        let field = |name: &str| {
            let mut values = words.split(' ').filter_map(|word| word.strip_prefix(name));
            values.next().map(|value| printable(value, "_"))
        };
        Some(Sitting {
            date: field("date=")?,
            version: field("version=")?,
            kernel: field("kernel=")?,
            host: field("host=")?,
            processor: printable(processor, " "),
            units: 0,
            core_time: Duration::ZERO,
        })
    }

    /// Counts a unit that took this long as its work.
    pub(super) fn credit(&mut self, time: Duration) {
        self.units += 1;
        self.core_time = self.core_time.saturating_add(time);
    }

    /// When it began, in UTC, as RFC 3339 writes it.
    pub fn date(&self) -> &str {
        &self.date
    }

    /// The version of this library that counted.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The name of the kernel, if the engine has kernels.
    pub fn kernel(&self) -> Option<&str> {
        (self.kernel != NO_KERNEL).then_some(&self.kernel)
    }

    /// The label of the machine: the value of `QUEENS_HOST` there, or else a pseudonym.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// Whether the machine that runs this program has that label.
    pub fn is_on_this_machine(&self) -> bool {
        self.host == *HOST_LABEL
    }

    /// The model of its processor.
    pub fn processor(&self) -> &str {
        &self.processor
    }

    /// How many units it finished.
    pub fn units(&self) -> u64 {
        self.units
    }

    /// The time that they took.
    pub fn core_time(&self) -> Duration {
        self.core_time
    }
}

/// What to call this machine. Rented machines often share a host name, or get a new one at each
/// start, so the user can give a label of their own.
static HOST_LABEL: LazyLock<String> =
    LazyLock::new(|| match std::env::var_os("QUEENS_HOST").filter(|label| !label.is_empty()) {
        Some(label) => printable(&label.to_string_lossy(), "_"),
        None => pseudonym(),
    });

/// Journals get published, so they must not name the machine. A hash of the host name alone could be
/// found by trying names, so it takes in two secrets of the machine. A container may have no ID, or
/// that of its image, but its root folder is its own.
fn pseudonym() -> String {
    let root_created = std::fs::metadata("/").and_then(|root| root.created()).ok();
    let root_created = root_created.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let hash = Sha256::new()
        .chain_update(machine_uid::get().unwrap_or_default())
        .chain_update(root_created.unwrap_or_default().as_nanos().to_le_bytes())
        .chain_update(System::host_name().unwrap_or_default())
        .finalize();
    hash[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The words of a text, without anything that could break a line or drive a terminal.
fn printable(text: &str, space: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "unknown".into() } else { words.join(space) }
}

#[test]
fn odd_names_stay_on_their_line_and_in_their_field() {
    let mut sitting = Sitting::start(None);
    sitting.host = printable("node 1\nunit 0", "_");
    sitting.processor = printable(" Xeon\u{1b}[2J  host=x ", " ");
    let read = Sitting::parse(&sitting.fields()).unwrap();
    assert_eq!((read.host(), read.processor()), ("node_1_unit_0", "Xeon [2J host=x"));
    assert_eq!((read.kernel(), &read), (None, &sitting));
}
