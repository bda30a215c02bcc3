//! Quantities as people read them.

use std::time::Duration;

/// Two or three significant figures, in a fitting unit.
pub fn duration(time: Duration) -> String {
    const UNITS: [(f64, &str); 5] =
        [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "min"), (0.5, "s")];
    let seconds = time.as_secs_f64();
    let (amount, unit) = match UNITS.iter().find(|(size, _)| seconds >= 2.0 * size) {
        Some(&(size, unit)) => (seconds / size.max(1.0), unit),
        None => (seconds * 1000.0, "ms"),
    };
    format!("{amount:.*} {unit}", usize::from(amount < 20.0))
}

/// `1 unit`, `2 units`.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Ascending numbers as `1,3-5,9`, which is what `sbatch --array` takes.
pub fn ranges(numbers: &[u32]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

/// The start of a user's text, quoted, with control characters made visible.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

#[test]
fn quantities_read_well() {
    let times = [0.0123, 1.5, 95.0, 600.0, 9000.0, 4e5, 1e8].map(Duration::from_secs_f64);
    assert_eq!(
        times.map(duration),
        ["12.3 ms", "1.5 s", "95 s", "10.0 min", "2.5 hours", "4.6 days", "3.2 years"]
    );
    assert_eq!(ranges(&[1, 3, 4, 5, 9, 10]), "1,3-5,9-10");
}
