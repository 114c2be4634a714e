//! Users' files, in and out. Any input may be gzipped, and every error names its file and place.

mod input;
pub mod logs;
mod memory;
pub(crate) mod output;
mod table;
mod text;
pub mod traces;
mod xml;

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) use input::{Watcher, size};
pub(crate) use text::read_text;

/// What is wrong with a user's file, and where.
#[derive(Debug, thiserror::Error)]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1, if the fault is on one.
    pub line: Option<u64>,
    /// The fault and its remedy.
    pub message: String,
}

impl Error {
    /// A fault of the whole file.
    pub(crate) fn in_file(path: &Path, message: impl ToString) -> Self {
        Self { path: path.into(), line: None, message: message.to_string() }
    }

    /// A fault on one line.
    pub(crate) fn at_line(path: &Path, line: u64, message: impl ToString) -> Self {
        Self { line: Some(line), ..Self::in_file(path, message) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.path.display(), self.message),
            None => write!(f, "{}: {}", self.path.display(), self.message),
        }
    }
}
