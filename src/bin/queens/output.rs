//! Standard output, without panics.

use crate::failure::{Failure, Outcome};
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

const BUFFER_BYTES: usize = 1 << 16;
const FLUSH_EVERY: Duration = Duration::from_millis(50);

/// Buffered standard output. A thread of its own flushes it, so that no result waits for the next
/// one, and ends the program when the reader goes away, even in the middle of a long search.
pub struct Output {
    buffer: Arc<Mutex<Vec<u8>>>,
    is_diverted: bool,
}

impl Output {
    pub fn new() -> Self {
        let buffer = Arc::new(Mutex::new(Vec::new()));
        let shared = Output { buffer: Arc::clone(&buffer), is_diverted: false };
        // Without this thread, output is only less prompt.
        let _ = std::thread::Builder::new().spawn(move || shared.watch());
        Output { buffer, is_diverted: false }
    }

    /// Sends results to standard error instead, for when standard output carries a checkpoint.
    pub fn diverted() -> Self {
        Output { buffer: Arc::default(), is_diverted: true }
    }

    fn watch(&self) {
        let mut closed = false;
        loop {
            std::thread::sleep(FLUSH_EVERY);
            // Acting a round late lets a command that has written everything end by itself.
            let outcome = if closed { Err(Failure::ClosedPipe) } else { Ok(()) };
            let mut buffer = self.buffer.lock().unwrap_or_else(PoisonError::into_inner);
            if let Err(failure) = outcome.and_then(|()| self.drain(&mut buffer)) {
                std::process::exit(failure.report().into());
            }
            closed = reader_has_gone();
        }
    }

    /// Lets `write` append to the output.
    pub fn with(&self, write: impl FnOnce(&mut Vec<u8>)) -> Outcome {
        let mut buffer = self.buffer.lock().unwrap_or_else(PoisonError::into_inner);
        write(&mut buffer);
        if buffer.len() >= BUFFER_BYTES { self.drain(&mut buffer) } else { Ok(()) }
    }

    /// Writes a line at once.
    pub fn line(&self, text: impl Display) -> Outcome {
        self.with(|buffer| buffer.extend_from_slice(format!("{text}\n").as_bytes()))?;
        self.flush()
    }

    /// Writes lines of the form `label: text`, with the texts in one column.
    pub fn labelled_lines(&self, lines: Vec<(&str, String)>) -> Outcome {
        lines.into_iter().try_for_each(|(label, text)| {
            self.line(format!("{:11} {}", format!("{label}:"), crate::human::visible(&text)))
        })
    }

    pub fn flush(&self) -> Outcome {
        self.drain(&mut self.buffer.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn drain(&self, buffer: &mut Vec<u8>) -> Outcome {
        let written = if self.is_diverted {
            io::stderr().write_all(buffer)
        } else {
            let mut stdout = io::stdout().lock();
            stdout.write_all(buffer).and_then(|()| stdout.flush())
        };
        buffer.clear();
        written.map_err(write_failure)
    }
}

pub fn write_failure(error: io::Error) -> Failure {
    match error.kind() {
        ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::Input(format!("cannot write the output: {error}")),
    }
}

/// Whether nobody can read standard output any more. A pipe on Linux then shows an error, whereas
/// a socket, or a pipe on macOS, shows a hang-up.
#[cfg(unix)]
pub fn reader_has_gone() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let stdout = io::stdout();
    // macOS reports nothing, not even a hang-up, unless some event is asked for.
    let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

#[cfg(not(unix))]
pub fn reader_has_gone() -> bool {
    false
}
