//! The `queens` command line.

mod args;
mod checker;
mod commands;
mod failure;
mod human;
mod meter;
mod notation;
mod output;
mod published;
mod sizes;

use args::Command;
use failure::Outcome;
use output::Output;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let out = Output::new();
    let outcome = match args::parse() {
        Ok(command) => run(command, &out),
        Err(error) if error.use_stderr() => {
            let _ = error.print();
            return ExitCode::from(2);
        }
        // Help and the version are results too.
        Err(text) => text.print().map_err(output::write_failure),
    };
    match out.flush().and(outcome) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => ExitCode::from(failure.report()),
    }
}

fn run(command: Command, out: &Output) -> Outcome {
    match command {
        Command::Count(args) => commands::count::run(&args, out),
        Command::List(args) => commands::list::run(&args, out),
        Command::Construct(args) => commands::construct::run(&args, out),
        Command::Check(args) => commands::check::run(&args, out),
        Command::Verify(args) => commands::verify::run(&args, out),
        Command::Bench(args) => commands::bench::run(&args, out),
        Command::Estimate(args) => commands::estimate::run(&args, out),
        Command::Merge(args) => commands::merge::run(&args, out),
        Command::Status(args) => commands::status::run(&args, out),
        Command::Completions { shell } => commands::manual::completions(shell, out),
        Command::Man => commands::manual::page(out),
    }
}
