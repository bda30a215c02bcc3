//! The command line, end to end.

mod approximate;
mod audit;
mod bench;
mod boards;
mod breakdowns;
mod count;
#[path = "../common/journals.rs"]
mod journals;
mod list;
#[cfg(target_os = "linux")]
mod long_runs;
#[cfg(target_os = "linux")]
mod memory;
mod merge;
#[cfg(target_os = "linux")]
mod processes;
#[cfg(target_os = "linux")]
mod slurm;
mod tools;
mod verify;

use serde_json::Value;
use std::path::Path;

const QUEENS: &str = env!("CARGO_BIN_EXE_queens");

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

fn run_in(folder: &Path, line: &str, input: &str) -> Ran {
    let mut command = assert_cmd::Command::new(QUEENS);
    command.current_dir(folder).env_remove("RAYON_NUM_THREADS").args(line.split_whitespace());
    command.env("XDG_STATE_HOME", folder).write_stdin(input).output().unwrap().into()
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().unwrap_or(-1);
        Ran { status, out: text(output.stdout), err: text(output.stderr) }
    }
}

fn feed(line: &str, input: &str) -> Ran {
    run_in(&std::env::temp_dir(), line, input)
}

fn run(line: &str) -> Ran {
    feed(line, "")
}

impl Ran {
    /// The output of a command that succeeded and had nothing else to say.
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!((self.status, &*self.err), (0, ""));
        self.out
    }

    #[track_caller]
    fn fails(&self, status: i32, cause: &str) {
        assert!(self.status == status && self.out.is_empty(), "{self:?}");
        assert!(self.err.contains(cause) && self.err.matches("error:").count() == 1, "{self:?}");
    }

    fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
