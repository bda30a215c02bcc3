//! The options that several commands share.

use crate::failure::{Outcome, bad_input};
use crate::notation::{Rules, is_separator};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use queens::{Engine, Kernel};
use std::fmt::Display;
use std::time::Duration;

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
    Ok(queens::Counter::new(0).validate()?.threads_wanted())
}

#[derive(clap::Args)]
pub struct KernelChoice {
    /// The instruction set; auto is the fastest that this processor has
    #[arg(long, default_value = "auto", value_parser = one_of(vec![Kernel::Auto, Kernel::Portable, Kernel::Avx2, Kernel::Avx512, Kernel::Neon]))]
    pub kernel: Kernel,
}

#[derive(clap::Args)]
pub struct EngineChoice {
    /// The method; auto is the fastest for the board, or that of an existing checkpoint
    #[arg(long, default_value = "auto", value_parser = engine_that(|_| true))]
    pub engine: Engine,
}

/// What the symbols and numbers of a file of boards mean.
#[derive(clap::Args)]
pub struct Legend {
    /// The character of a grid that is a queen
    #[arg(long, value_name = "CHAR", value_parser = symbol)]
    queen: Option<char>,

    /// The character of a grid that is a blocked square
    #[arg(long, value_name = "CHAR", value_parser = symbol)]
    blocked: Option<char>,

    /// Where the file's rows and columns count from [default for check: 0 if one is 0, else 1]
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u32).range(0..=1))]
    base: Option<u32>,
}

impl Legend {
    pub fn is_given(&self) -> bool {
        self.queen.or(self.blocked).is_some() || self.base.is_some()
    }

    pub fn rules(&self) -> Outcome<Rules> {
        let &Legend { queen, blocked, base } = self;
        if queen.is_some() && queen == blocked {
            return bad_input("--queen and --blocked need different characters");
        }
        Ok(Rules { queen, blocked, base, ..Rules::default() })
    }
}

fn symbol(text: &str) -> Result<char, &'static str> {
    let is_cell = |&c: &char| !is_separator(c) && !"[](){}".contains(c);
    let symbol = text.parse().ok().filter(is_cell);
    symbol
        .ok_or("expected one character that is no space, separator or bracket; quote it, as in '*'")
}

/// Accepts `auto`, and the name of each engine that has an ability.
pub fn engine_that(can: fn(Engine) -> bool) -> impl TypedValueParser<Value = Engine> {
    let able = Engine::ALL.iter().copied().filter(|&engine| can(engine));
    one_of([Engine::Auto].into_iter().chain(able).collect())
}

/// Accepts the names of some of a library enum's values.
fn one_of<T>(values: Vec<T>) -> impl TypedValueParser<Value = T>
where
    T: Copy + Display + Send + Sync + 'static,
{
    PossibleValuesParser::new(values.iter().map(T::to_string)).try_map(move |name| {
        values.iter().copied().find(|value| value.to_string() == name).ok_or("no such name")
    })
}

/// A whole number within limits.
pub fn number(text: &str, least: usize, most: usize) -> Result<usize, String> {
    let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("expected a whole number from {least} to {most}"))
}

/// A length of time with its unit, of up to a year.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    const YEAR: Duration = Duration::from_secs(366 * 86_400);
    let length = humantime::parse_duration(text).ok().filter(|it| !it.is_zero() && *it <= YEAR);
    // To the parser, a capital M is a month.
    let length = length.filter(|_| !text.contains('M'));
    length.ok_or("expected a time with its unit, such as 90s, 10m or 2h, of up to a year")
}

pub fn thread_count(text: &str) -> Result<usize, String> {
    number(text, 1, 4096)
}
