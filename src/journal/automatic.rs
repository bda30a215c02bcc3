//! A journal that nobody named: it is begun once a count has proved long, and never stops the count.
//!
//! Its file is named after the question and its passes, so the same count finds it again. Whatever goes
//! wrong with the file becomes a note, and the count goes on without it.

use super::{Header, JournalFile, Ledger, Recorder, Sitting};
use crate::error::Error;
use crate::plan::Plan;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Where counts keep their journals, and how long one runs before it does.
#[derive(Clone, Debug)]
pub(crate) struct Keeping {
    pub folder: PathBuf,
    pub after: Duration,
}

pub(crate) struct AutomaticJournal<'a> {
    keeping: &'a Keeping,
    plan: &'a Plan,
    header: Header,
    path: PathBuf,
    state: State,
    notes: Vec<String>,
}

enum State {
    /// The count is still short, so its records are only held in memory.
    Waiting {
        sitting: Option<Sitting>,
        units: Vec<(u64, Vec<u128>, Duration)>,
    },
    Writing(JournalFile),
    GivenUp,
}

impl<'a> AutomaticJournal<'a> {
    /// Enters what an earlier count of the same question has left, if anything. It creates no file.
    pub(crate) fn open(
        keeping: &'a Keeping,
        plan: &'a Plan,
        header: Header,
        ledger: &mut Ledger,
    ) -> Result<Self, Error> {
        let (n, engine) = (plan.question.board.size(), plan.question.engine);
        let checksum = crc32fast::hash(header.to_lines().as_bytes());
        let path = keeping.folder.join(format!("n{n}-{engine}-{checksum:08x}.journal"));
        let state = State::Waiting { sitting: None, units: Vec::new() };
        let mut journal =
            AutomaticJournal { keeping, plan, header, path, state, notes: Vec::new() };
        if !journal.path.exists() {
            return Ok(journal);
        }
        if is_locked(&journal.path) {
            let problem = format!("{} is being written by another process", journal.path.display());
            journal.give_up(Error::Checkpoint(problem));
            return Ok(journal);
        }
        // It is tried on a ledger of its own first, so that a bad file leaves nothing in the count's.
        match journal.open_file() {
            Ok(trial) => {
                drop(trial);
                let file = JournalFile::open(&journal.path, &journal.header, plan, ledger)?;
                journal.state = State::Writing(file);
                journal.notes.push(format!("resuming from {}", journal.path.display()));
            }
            Err(error @ Error::Io { .. }) => journal.give_up(error),
            Err(_) => match journal.set_aside() {
                Ok(moved) => journal.notes.push(format!(
                    "this count starts afresh, since its checkpoint was damaged or from another \
                     count; that is now {}",
                    moved.display()
                )),
                Err(error) => journal.give_up(error),
            },
        }
        Ok(journal)
    }

    /// The file, if this count has it open.
    pub(crate) fn path(&self) -> Option<&Path> {
        matches!(self.state, State::Writing(_)).then_some(&self.path)
    }

    /// Renames the file, so that no count resumes from it. Returns its new path.
    pub(crate) fn set_aside(&self) -> Result<PathBuf, Error> {
        let moved = self.path.with_extension("bad");
        fs::rename(&self.path, &moved).map_err(Error::io(&self.path))?;
        Ok(moved)
    }

    /// Opens or creates the file, if it is fit to be this count's.
    fn open_file(&self) -> Result<JournalFile, Error> {
        let mut ledger = Ledger::new(self.header.passes, self.header.shard);
        let file = JournalFile::open(&self.path, &self.header, self.plan, &mut ledger)?;
        if ledger.disputed.is_empty() {
            return Ok(file);
        }
        Err(Error::Checkpoint(format!("{} has records that disagree", self.path.display())))
    }

    /// Creates the file, with all that has been held back.
    fn start_writing(&mut self) -> Result<(), Error> {
        let State::Waiting { sitting, units } = std::mem::replace(&mut self.state, State::GivenUp)
        else {
            return Ok(());
        };
        let folder = &self.keeping.folder;
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
        let mut file = self.open_file()?;
        if let Some(sitting) = sitting {
            self.notes.extend(file.begin(sitting)?);
        }
        for (number, subtotals, time) in units {
            file.add_unit(number, subtotals, time);
        }
        self.state = State::Writing(file);
        Ok(())
    }

    /// Does something with the file, if it is being written, and gives it up if that fails.
    fn write(&mut self, action: impl FnOnce(&mut JournalFile) -> Result<(), Error>) {
        if let State::Writing(file) = &mut self.state
            && let Err(error) = action(file)
        {
            self.give_up(error);
        }
    }

    fn give_up(&mut self, error: Error) {
        let cause = match error {
            // These end in advice for a count that they have stopped, which this one is not.
            Error::Io { path, source } => {
                let text = source.to_string();
                format!("{}: {}", path.display(), text.split("; ").next().unwrap_or_default())
            }
            other => other.to_string(),
        };
        self.notes.push(format!("this count goes on without a checkpoint: {cause}"));
        self.state = State::GivenUp;
    }
}

fn is_locked(path: &Path) -> bool {
    File::open(path)
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

impl Recorder for AutomaticJournal<'_> {
    fn begin(&mut self, begun: Sitting) -> Result<Option<String>, Error> {
        let mut note = None;
        match &mut self.state {
            State::Waiting { sitting, .. } => *sitting = Some(begun),
            _ => self.write(|file| file.begin(begun).map(|said| note = said)),
        }
        Ok(note)
    }

    fn add_unit(&mut self, number: u64, subtotals: Vec<u128>, time: Duration) {
        match &mut self.state {
            State::Waiting { units, .. } => units.push((number, subtotals, time)),
            State::Writing(file) => file.add_unit(number, subtotals, time),
            State::GivenUp => {}
        }
    }

    fn keep_up(&mut self, elapsed: Duration) -> Result<(), Error> {
        let is_due = matches!(self.state, State::Waiting { .. }) && elapsed >= self.keeping.after;
        if is_due && let Err(error) = self.start_writing() {
            self.give_up(error);
        }
        self.write(|file| file.keep_up(elapsed));
        Ok(())
    }

    fn save(&mut self, elapsed: Duration) -> Result<(), Error> {
        self.write(|file| file.save(elapsed));
        Ok(())
    }

    fn notes(&self) -> &[String] {
        &self.notes
    }
}
