//! The ways in which a command can end badly, and their exit statuses.

use crate::stderr::note;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug, PartialEq, Eq)]
pub enum Failure {
    /// A check failed, or there is no such result.
    Check(String),
    /// The same, when the results on stdout say it all.
    Reported,
    /// Bad usage, bad input or an I/O error.
    Input(String),
    Interrupted {
        signal: u8,
        message: String,
    },
    ClosedPipe,
}

impl Failure {
    /// Prints the message, and returns the exit status.
    pub fn report(&self) -> u8 {
        const SIGPIPE: u8 = 13;
        let (status, message) = match self {
            Failure::Check(message) => (1, Some(format!("error: {message}"))),
            Failure::Reported => (1, None),
            Failure::Input(message) => (2, Some(format!("error: {message}"))),
            Failure::Interrupted { signal, message } => (128 + signal, Some(message.clone())),
            Failure::ClosedPipe => (128 + SIGPIPE, None),
        };
        if let Some(message) = message {
            note(message);
        }
        status
    }
}

impl From<queens::Error> for Failure {
    fn from(error: queens::Error) -> Self {
        match error {
            queens::Error::CheckFailed(message) => Failure::Check(message),
            error => Failure::Input(error.to_string()),
        }
    }
}

pub fn bad_input<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Failure::Input(message.into()))
}
