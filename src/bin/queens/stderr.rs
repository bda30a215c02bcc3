//! Standard error, without panics.

use std::fmt::Display;
use std::io::{self, Write};

/// A line on standard error. If that is closed, there is nobody left to tell.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}
