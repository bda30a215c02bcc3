//! The command line's shape: its commands, and what it means to name none.

use crate::commands::{
    approximate, audit, bench, check, construct, count, estimate, known, list, merge, status,
    verify,
};
use clap::{Parser, Subcommand};
use std::ffi::OsString;

#[derive(Parser)]
#[command(
    name = "queens",
    version,
    about = "Count, list and check N-Queens solutions, exactly and fast"
)]
#[command(override_usage = "queens <N> [OPTIONS]\n       queens <COMMAND>", after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// Show no progress
    #[arg(short, long, global = true, display_order = 100)]
    pub quiet: bool,
}

const EXAMPLES: &str = "\
Examples:
  queens 18                   Count the solutions for 18 queens (short for `queens count 18`)
  queens verify               Test this build against the published sequence
  queens bench --score        Score this machine
  queens known 27             Print the published count
  queens estimate 26          What would n = 26 cost here?
  queens approximate 100      About how many solutions are there for 100 queens?
  queens list 8 --limit 1 --format grid

Exit status: 0 success; 1 a check failed; 2 bad usage, bad input or an I/O error;
128 + the signal when interrupted.";

#[derive(Subcommand)]
pub enum Command {
    /// Count the solutions for one size or a range
    Count(count::CountArgs),
    /// Print published counts, without counting
    Known(known::KnownArgs),
    /// Estimate a count by sampling, with a margin, for boards too large to count
    Approximate(approximate::ApproximateArgs),
    /// Print the solutions in lexicographic order, or random ones
    List(list::ListArgs),
    /// Print one solution for a huge board, by formula
    Construct(construct::ConstructArgs),
    /// Say whether boards are solutions
    Check(check::CheckArgs),
    /// Test every engine and kernel against the published values
    Verify(verify::VerifyArgs),
    /// Score this machine, burn it in, or time a count on more and more threads
    Bench(bench::BenchArgs),
    /// Time a sample of a count, to tell what all of it would cost
    Estimate(estimate::EstimateArgs),
    /// Add up the checkpoints of a sharded count
    Merge(merge::MergeArgs),
    /// Show how far a checkpointed count is
    Status(status::StatusArgs),
    /// Count some recorded units again by other means, and compare
    Audit(audit::AuditArgs),
    /// Print shell completions
    #[command(after_help = "Examples:\n  source <(queens completions bash)")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Examples:\n  queens man | man -l -")]
    Man,
}

pub fn parse() -> Result<Cli, clap::Error> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    // Without a command's name, the command is `count`.
    let mut texts = words.iter().skip(1).map(|word| word.to_string_lossy());
    if let Some(first) = texts.find(|text| text != "-q" && text != "--quiet")
        && !first.starts_with(char::is_alphabetic)
        && !["-h", "--help", "-V", "--version"].contains(&&*first)
    {
        words.insert(1, "count".into());
    }
    Cli::try_parse_from(words)
}

#[test]
fn the_definitions_are_consistent() {
    <Cli as clap::CommandFactory>::command().debug_assert();
}
