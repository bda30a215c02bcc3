//! The `queens` command line.

mod allocator;
mod cli;
mod commands;
mod csv_table;
mod failure;
mod human;
mod meter;
mod notation;
mod options;
mod out_of_memory;
mod output;
mod picture;
mod published;
mod signals;
mod sizes;
mod state_folder;
mod stderr;

use clap::CommandFactory;
use cli::{Cli, Command};
use failure::Outcome;
use output::Output;
use std::process::ExitCode;

fn main() -> ExitCode {
    allocator::prepare();
    let out = Output::new();
    let outcome = match cli::parse() {
        Ok(cli) => run(cli, &out),
        Err(error) if error.use_stderr() => {
            stderr::note_lines(&error.to_string());
            return ExitCode::from(2);
        }
        // Help and the version are results too.
        Err(text) => text.print().map_err(output::write_failure),
    };
    let status = out.flush().and(outcome).map_or_else(|failure| failure.report(), |()| 0);
    signals::die_if_on_terminal();
    ExitCode::from(status)
}

fn run(Cli { command, quiet }: Cli, out: &Output) -> Outcome {
    match command {
        Command::Count(args) => commands::count::run(&args, quiet, out),
        Command::Known(args) => commands::known::run(&args, quiet, out),
        Command::Approximate(args) => commands::approximate::run(&args, quiet, out),
        Command::List(args) => commands::list::run(&args, quiet, out),
        Command::Construct(args) => commands::construct::run(&args, out),
        Command::Check(args) => commands::check::run(&args, out),
        Command::Verify(args) => commands::verify::run(&args, quiet, out),
        Command::Bench(args) => commands::bench::run(&args, quiet, out),
        Command::Estimate(args) => commands::estimate::run(&args, quiet, out),
        Command::Merge(args) => commands::merge::run(&args, quiet, out),
        Command::Status(args) => commands::status::run(&args, out),
        Command::Audit(args) => commands::audit::run(&args, quiet, out),
        Command::Completions { shell } => commands::manual::completions(Cli::command(), shell, out),
        Command::Man => commands::manual::page(Cli::command(), out),
    }
}
