//! `queens audit`

use super::memory::Memory;
use crate::failure::{Failure, Outcome};
use crate::human::plural;
use crate::meter::{Meter, interruption, note_damage};
use crate::options::{KernelChoice, ReportFormat, Threads};
use crate::output::Output;
use crate::stderr::note;
use queens::{Audit, AuditedUnit, Auditor};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens audit q26 --sample 300
  queens audit q26 --host node17 --sample all
  queens audit q26/shard-3.journal --unit 2,1041 --describe")]
pub struct Args {
    /// The checkpoints of one run, or folders that hold them; they are never changed
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// How many of the recorded units to take at random, or `all` [default: 300]
    #[arg(long, value_name = "K", value_parser = sample, allow_negative_numbers = true)]
    sample: Option<u64>,

    /// The same seed picks the same units [default: a random one]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Take these units instead of a sample
    #[arg(long, value_name = "I,J,...", value_delimiter = ',', allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["sample", "seed", "host", "class"])]
    unit: Vec<u64>,

    /// Take only units that this machine counted
    #[arg(long, value_name = "NAME")]
    host: Option<String>,

    /// Take only units of this class, as a failed double check names it
    #[arg(long, value_name = "C")]
    class: Option<usize>,

    /// Print what each unit adds up, and count nothing
    #[arg(long)]
    describe: bool,

    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    kernel: KernelChoice,

    /// How to print the units
    #[arg(long, value_enum, default_value = "plain")]
    format: ReportFormat,

    /// Print a line of progress on standard error now and then
    #[arg(long)]
    progress: bool,
}

fn sample(text: &str) -> Result<u64, &'static str> {
    if text == "all" {
        Ok(u64::MAX)
    } else {
        text.parse().or(Err("expected a whole number, or all"))
    }
}

pub fn run(args: &Args, quiet: bool, out: &Output) -> Outcome {
    let audit = if args.describe {
        auditor(args).describe().inspect(|audit| note_damage(audit.damaged_records()))?
    } else {
        let mut gauge = Meter::with_lines(quiet, args.progress)?.gauge("audit");
        auditor(args).on_progress(move |progress| gauge.update(progress)).run()?
    };
    for unit in audit.units().iter().filter(|unit| args.describe || unit.agrees().is_some()) {
        match args.format {
            ReportFormat::Json => out.line(fields(unit))?,
            ReportFormat::Plain => out.line(sentence(unit))?,
        }
    }
    if audit.units().is_empty() {
        return Err(Failure::Check(format!(
            "no unit was compared: the files hold {} to pick from",
            plural(audit.population(), "unit")
        )));
    }
    if args.describe {
        return Ok(());
    }
    for line in summary(&audit) {
        match args.format {
            ReportFormat::Json => note(line),
            ReportFormat::Plain => out.line(line)?,
        }
    }
    verdict(&audit)
}

fn auditor(args: &Args) -> Auditor<'static> {
    let mut auditor = Auditor::new(&args.files).kernel(args.kernel.kernel);
    auditor = args.sample.into_iter().fold(auditor, Auditor::sample);
    auditor = args.seed.into_iter().fold(auditor, Auditor::seed);
    auditor = args.host.iter().fold(auditor, Auditor::host);
    auditor = args.class.into_iter().fold(auditor, Auditor::class);
    auditor = args.threads.count.into_iter().fold(auditor, Auditor::threads);
    auditor = args.memory.bytes.into_iter().fold(auditor, Auditor::memory);
    if args.unit.is_empty() { auditor } else { auditor.units(args.unit.iter().copied()) }
}

/// As a journal has them.
fn subtotals(numbers: &[u128]) -> String {
    numbers.iter().map(u128::to_string).collect::<Vec<_>>().join(",")
}

fn fields(unit: &AuditedUnit) -> Value {
    json!({
        "unit": unit.unit(),
        "recorded": subtotals(unit.recorded()),
        "recounted": unit.recounted().map(subtotals),
        "agrees": unit.agrees(),
        "means": unit.means(),
        "pass": unit.pass(),
        "description": unit.description(),
        "file": unit.file().to_string_lossy(),
        "line": unit.line(),
        "host": unit.host(),
    })
}

fn sentence(unit: &AuditedUnit) -> String {
    let (number, recorded) = (unit.unit(), subtotals(unit.recorded()));
    match unit.recounted() {
        None => format!("unit {number} ({}) = {recorded}: {}", unit.pass(), unit.description()),
        Some(recounted) if recounted == unit.recorded() => {
            format!("unit {number} agrees: {recorded}")
        }
        Some(recounted) => format!(
            "unit {number} DIFFERS: recorded {recorded}, recounted {}; line {} of {}{}",
            subtotals(recounted),
            unit.line(),
            unit.file().display(),
            unit.host().map_or(String::new(), |host| format!(", from host {host}"))
        ),
    }
}

fn summary(audit: &Audit) -> Vec<String> {
    let means: BTreeSet<_> =
        audit.units().iter().filter_map(|unit| Some((unit.pass(), unit.means()?))).collect();
    let mut lines: Vec<String> = means
        .iter()
        .map(|(pass, means)| format!("{pass} units were recounted by {means}"))
        .collect();

    let (compared, population) = (audit.compared(), audit.population());
    let seed = audit.seed().filter(|_| compared < population);
    lines.push(format!(
        "compared {compared} of {}{}: {}",
        plural(population, "recorded unit"),
        seed.map_or(String::new(), |seed| format!(" (seed {seed})")),
        match audit.differing() {
            0 => "none differs".into(),
            1 => "1 differs".into(),
            many => format!("{many} differ"),
        }
    ));
    lines.extend(audit.detectable_share().map(|share| {
        // Rounded up, so that it never claims too much.
        let decimals = (-share.log10()).floor() as i32;
        let percent = (share * 10f64.powi(decimals + 2)).ceil() / 10f64.powi(decimals);
        let all = if compared == population { "; these were all, so none is missed" } else { "" };
        format!(
            "if {percent:.*}% or more of the units are bad, a random sample of this size catches \
             one with 95% certainty{all}",
            decimals as usize
        )
    }));
    lines
}

fn verdict(audit: &Audit) -> Outcome {
    if audit.differing() > 0 {
        return Err(Failure::Check(format!(
            "{} not as recorded; delete each line that differs, and run its file's count again, \
             which then does only those units",
            plural(audit.differing(), "unit")
        )));
    }
    match audit.units().iter().all(|unit| unit.agrees().is_some()) {
        true => Ok(()),
        false => Err(interruption("interrupted: the units that were left prove nothing".into())),
    }
}
