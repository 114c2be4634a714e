//! Users' files, in and out. Any input may be gzipped, and every error names its file and place.

pub mod logs;
pub mod table;
pub mod traces;

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;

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
    pub fn in_file(path: &Path, message: impl ToString) -> Self {
        Self {
            path: path.into(),
            line: None,
            message: message.to_string(),
        }
    }

    /// A fault on one line.
    pub fn at_line(path: &Path, line: u64, message: impl ToString) -> Self {
        Self {
            line: Some(line),
            ..Self::in_file(path, message)
        }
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

/// Streams a file's bytes, decompressed if it is gzipped, whatever its name.
pub fn open(path: &Path) -> Result<Box<dyn BufRead>, Error> {
    const BUFFER: usize = 1 << 16;
    let unreadable = |error| Error::in_file(path, format!("cannot be read: {error}"));
    let mut file = BufReader::with_capacity(BUFFER, File::open(path).map_err(unreadable)?);
    match file.fill_buf().map_err(unreadable)? {
        [0x1f, 0x8b, ..] => Ok(Box::new(BufReader::with_capacity(
            BUFFER,
            MultiGzDecoder::new(file),
        ))),
        [b'P', b'K', 3, 4, ..] => Err(Error::in_file(
            path,
            "this is a workbook or a zip archive; save it as CSV",
        )),
        _ => Ok(Box::new(file)),
    }
}
