//! `--memory`

use bytesize::ByteSize;

#[derive(clap::Args)]
pub struct Memory {
    /// The most memory to use in all, such as 8G or 500M [default: 512M a thread]
    #[arg(id = "memory", long, value_name = "SIZE", value_parser = size, allow_hyphen_values = true)]
    pub bytes: Option<u64>,
}

/// A bare letter is a power of 1024, as it is to Slurm and Docker. `GB` and `GiB` are as written.
fn size(text: &str) -> Result<u64, &'static str> {
    let text = text.trim();
    let is_bare = text.to_ascii_uppercase().ends_with(['K', 'M', 'G', 'T']);
    match format!("{text}{}", if is_bare { "iB" } else { "" }).parse() {
        // Nobody means that few bytes, and Slurm would read megabytes.
        Ok(ByteSize(bytes)) if bytes < 1 << 20 && text.parse::<f64>().is_ok() => {
            Err("give a unit, as in 8G or 500M")
        }
        Ok(ByteSize(bytes)) => Ok(bytes),
        Err(_) => Err("expected a size such as 8G or 500M"),
    }
}

#[test]
fn sizes_are_read_as_schedulers_write_them() {
    for text in ["8G", "8g", "8GiB", "8 G", "8192M", "8589934592"] {
        assert_eq!(size(text), Ok(8 << 30), "{text}");
    }
    assert_eq!([size("1.5G"), size("2GB")], [Ok(3 << 29), Ok(2_000_000_000)]);
    for text in ["", "G", "-1G", "8", "4000", "lots", "8X", "1,5G"] {
        assert!(size(text).is_err(), "{text}");
    }
}
