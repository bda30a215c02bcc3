//! `queens audit`

mod wording;

use super::count::shard;
use super::memory::Memory;
use crate::failure::{Failure, Outcome, bad_input};
use crate::human::plural;
use crate::meter::{Meter, interruption, note_damage};
use crate::options::{KernelChoice, ReportFormat, Threads};
use crate::output::Output;
use crate::stderr::note;
use queens::{Audit, AuditedUnit, Auditor, Sitting};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  queens audit q26 --checkpoint q26.audit
  queens audit q26 --seed 4711 --shard 3/10
  queens audit q26 --quick --host node17 --sample all
  queens audit q26/shard-3.journal --unit 2,1041 --describe")]
pub struct AuditArgs {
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

    /// Recount with the engine that counted: it finds a bad machine or a changed record, but no bug
    #[arg(long)]
    quick: bool,

    /// Keep the sample and each result in FILE; the same command again resumes
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Do only part K of M of the sample, from 1; give every part the same --seed
    #[arg(long, value_name = "K/M", requires = "seed", conflicts_with = "unit", value_parser = shard)]
    shard: Option<(u32, u32)>,

    /// Print what each unit adds up and what the audit would cost, and count nothing
    #[arg(long, conflicts_with = "checkpoint")]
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

impl AuditArgs {
    fn scope(&self) -> wording::Scope<'_> {
        let &AuditArgs { quick, shard, class, .. } = self;
        wording::Scope { quick, shard, class, host: self.host.as_deref() }
    }
}

pub fn run(args: &AuditArgs, quiet: bool, out: &Output) -> Outcome {
    if args.checkpoint.as_deref() == Some(Path::new("-")) {
        return bad_input("an audit's checkpoint must be a file; its results are on stdout anyway");
    }
    let threads = args.threads.resolve()?;
    let say_cost = |audit: &Audit| {
        if !quiet && audit.picked() > 0 {
            note(wording::cost(audit, threads, args.checkpoint.is_some()));
        }
    };
    if args.describe {
        let audit = auditor(args).describe()?;
        note_damage(audit.damaged_records());
        say_cost(&audit);
        audit.units().iter().try_for_each(|unit| print_unit(unit, args.format, out))?;
        return require_units(&audit, args);
    }

    // Both callbacks run on this thread, one at a time. The lock only lets them share the gauge.
    let gauge = Mutex::new(Meter::with_lines(quiet, args.progress)?.gauge("audit"));
    let lock = || gauge.lock().unwrap_or_else(PoisonError::into_inner);
    let mut printed = Ok(());
    let audit = auditor(args)
        .on_start(say_cost)
        .on_progress(|progress| lock().update(progress))
        .on_result(|unit| {
            if printed.is_ok() {
                printed = lock().make_way(|| print_unit(unit, args.format, out));
            }
            if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
        .run();
    drop(gauge);
    let audit = audit?;
    printed?;

    require_units(&audit, args)?;
    for line in wording::summary(&audit, &args.scope()) {
        match args.format {
            ReportFormat::Json => note(line),
            ReportFormat::Plain => out.line(line)?,
        }
    }
    verdict(&audit, args)
}

fn auditor<'a>(args: &AuditArgs) -> Auditor<'a> {
    let mut auditor = Auditor::new(&args.files).kernel(args.kernel.kernel).quick(args.quick);
    auditor = args.sample.into_iter().fold(auditor, Auditor::sample);
    auditor = args.seed.into_iter().fold(auditor, Auditor::seed);
    auditor = args.host.iter().fold(auditor, Auditor::host);
    auditor = args.class.into_iter().fold(auditor, Auditor::class);
    auditor = args.checkpoint.iter().fold(auditor, Auditor::checkpoint);
    auditor = args.threads.count.into_iter().fold(auditor, Auditor::threads);
    auditor = args.memory.bytes.into_iter().fold(auditor, Auditor::memory);
    if let Some((index, count)) = args.shard {
        auditor = auditor.shard(index, count);
    }
    if args.unit.is_empty() { auditor } else { auditor.units(args.unit.iter().copied()) }
}

fn print_unit(unit: &AuditedUnit, format: ReportFormat, out: &Output) -> Outcome {
    match format {
        ReportFormat::Json => out.line(fields(unit)),
        ReportFormat::Plain => out.line(wording::sentence(unit)),
    }
}

fn fields(unit: &AuditedUnit) -> Value {
    json!({
        "unit": unit.unit(),
        "recorded": wording::subtotals(unit.recorded()),
        "recounted": unit.recounted().map(wording::subtotals),
        "agrees": unit.agrees(),
        "means": unit.means(),
        "pass": unit.pass(),
        "description": unit.description(),
        "file": unit.file().to_string_lossy(),
        "line": unit.line(),
        "host": unit.host(),
    })
}

/// An audit of nothing must not pass.
fn require_units(audit: &Audit, args: &AuditArgs) -> Outcome {
    let cause = match (audit.picked(), audit.sample_size()) {
        (1.., _) => return Ok(()),
        (0, 0) => unknown_host(args)?.unwrap_or_else(|| {
            format!("the files hold {} to pick from", plural(audit.population(), "unit"))
        }),
        (0, size) => format!("the sample has only {}; use fewer shards", plural(size, "unit")),
    };
    Err(Failure::Check(format!("no unit was compared: {cause}")))
}

/// If the journals do not know the machine of `--host`, a text that lists those that they do.
fn unknown_host(args: &AuditArgs) -> Outcome<Option<String>> {
    let Some(host) = &args.host else { return Ok(None) };
    let report = queens::inspect(&args.files)?;
    let known: BTreeSet<&str> = report.sittings().iter().map(Sitting::host).collect();
    Ok((!known.contains(host.as_str())).then(|| {
        let known = if known.is_empty() { "none".into() } else { Vec::from_iter(known).join(", ") };
        format!("the journals know no machine as {host:?}; they know {known}")
    }))
}

fn verdict(audit: &Audit, args: &AuditArgs) -> Outcome {
    if audit.differing() > 0 {
        return Err(Failure::Check(format!(
            "{} not as recorded; delete each line that differs, and run its file's count again, \
             which then does only those units",
            plural(audit.differing(), "unit")
        )));
    }
    if audit.compared() == audit.picked() {
        return Ok(());
    }
    let done = format!("{} of {}", audit.compared(), plural(audit.picked(), "unit"));
    Err(interruption(match &args.checkpoint {
        Some(path) => format!(
            "interrupted: the results of {done} are saved in {}; run the same command to resume",
            path.display()
        ),
        None => format!("interrupted after {done}; with --checkpoint FILE an audit can be resumed"),
    }))
}
