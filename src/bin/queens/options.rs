//! The options that several commands share.

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use queens::{Engine, Kernel};
use std::fmt::Display;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TableFormat {
    Plain,
    Json,
    Csv,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    Plain,
    Json,
}

#[derive(clap::Args)]
pub struct Threads {
    /// From 1 to 4096 [default: RAYON_NUM_THREADS, else every core]
    #[arg(id = "threads", short, long, value_name = "T", value_parser = thread_count, allow_negative_numbers = true)]
    pub count: Option<usize>,
}

impl Threads {
    /// The number given, or else the library's default.
    pub fn resolve(&self) -> Result<usize, queens::Error> {
        self.count.map_or_else(default_threads, Ok)
    }
}

pub fn default_threads() -> Result<usize, queens::Error> {
    Ok(queens::Counter::new(0).run()?.threads().unwrap_or(1))
}

#[derive(clap::Args)]
pub struct KernelChoice {
    /// The instruction set of the parity engine
    #[arg(long, default_value = "auto", value_parser = one_of(&[Kernel::Auto, Kernel::Portable, Kernel::Avx2, Kernel::Avx512, Kernel::Neon]))]
    pub kernel: Kernel,
}

#[derive(clap::Args)]
pub struct EngineChoice {
    /// The method; auto is parity for an empty board, and backtrack for others
    #[arg(long, default_value = "auto", value_parser = one_of(&[Engine::Auto, Engine::Parity, Engine::Backtrack, Engine::Reference]))]
    pub engine: Engine,
}

/// Accepts the names of some of a library enum's values.
pub fn one_of<T>(values: &'static [T]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Display + Send + Sync,
{
    PossibleValuesParser::new(values.iter().map(T::to_string)).try_map(|name| {
        values.iter().copied().find(|value| value.to_string() == name).ok_or("no such name")
    })
}

/// A whole number within limits.
pub fn number(text: &str, least: usize, most: usize) -> Result<usize, String> {
    let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("expected a whole number from {least} to {most}"))
}

pub fn thread_count(text: &str) -> Result<usize, String> {
    number(text, 1, 4096)
}
