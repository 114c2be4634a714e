//! Other processes: `giveway` itself, and the programs that check it.

use std::path::Path;
use std::process::{Child, Command, ExitStatus};

use assert_cmd::assert::OutputAssertExt;

use super::eventually;

pub const GIVEWAY: &str = env!("CARGO_BIN_EXE_giveway");

/// The Python that `PYTHON` names, or else the system's, for which its packages install pandas.
pub fn python() -> String {
    std::env::var("PYTHON").unwrap_or_else(|_| "/usr/bin/python3".to_owned())
}

/// Runs a command that must succeed, and gives its standard output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

/// Runs a command. Gives its exit status, which is -1 if a signal ended it, and all that it printed.
pub fn outcome(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    (output.status.code().unwrap_or(-1), text)
}

/// A child that does not outlive the test.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")))
    }

    /// Waits until `file` is over `bytes` long. The child must not end first.
    #[track_caller]
    pub fn wait_until_written(&mut self, file: &Path, bytes: u64) {
        eventually(&file.display().to_string(), || {
            assert_eq!(self.0.try_wait().unwrap(), None, "it ended too soon");
            file.metadata().ok().filter(|file| file.len() > bytes)
        });
    }

    /// Sends a signal, such as `INT`, and waits for the end.
    #[cfg(unix)]
    #[track_caller]
    pub fn stop_with(&mut self, signal: &str) -> ExitStatus {
        succeed(Command::new("sh").arg("-c").arg(format!("kill -s {signal} {}", self.0.id())));
        eventually("the end", || self.0.try_wait().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
