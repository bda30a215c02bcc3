//! What a benchmark records of the machine.

use std::process::Command;

pub struct Machine {
    pub processor: String,
    /// The logical cores that this process may use.
    pub cores: usize,
}

impl Machine {
    pub fn detect() -> Self {
        let name = from_cpuinfo().or_else(from_system).filter(|name| !name.is_empty());
        Machine {
            processor: name
                .unwrap_or_else(|| format!("unknown {} processor", std::env::consts::ARCH)),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
        }
    }
}

fn from_cpuinfo() -> Option<String> {
    model_name(&std::fs::read_to_string("/proc/cpuinfo").ok()?)
}

/// On Arm, Linux gives only part numbers, which `lscpu` can name.
fn from_system() -> Option<String> {
    let output = |command: &mut Command| String::from_utf8(command.output().ok()?.stdout).ok();
    match std::env::consts::OS {
        "macos" => Some(
            output(Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]))?.trim().into(),
        ),
        "windows" => std::env::var("PROCESSOR_IDENTIFIER").ok(),
        _ => model_name(&output(Command::new("lscpu").env("LC_ALL", "C"))?),
    }
}

fn model_name(listing: &str) -> Option<String> {
    let mut fields = listing.lines().filter_map(|line| line.split_once(':'));
    let (_, name) = fields.find(|(key, _)| key.trim().eq_ignore_ascii_case("model name"))?;
    Some(name.trim().into())
}
