//! Tells a log's format from its start.

use std::path::Path;

use crate::formats::table::Table;
use crate::formats::text::{Json, Sampled};
use crate::formats::{Error, Watcher};

pub const COLUMNS: [&str; 4] = ["interaction", "sender", "receiver", "word"];

/// A log that is open, and has not been read.
pub enum LogFile {
    JsonLines(Sampled),
    Table(Box<Table>),
}

impl LogFile {
    pub fn open(path: &Path, watcher: &Watcher) -> Result<Self, Error> {
        let file = Sampled::new(path, watcher.open(path)?)?;
        let is_named = path.extension().is_some_and(|it| it == "jsonl" || it == "ndjson");
        match file.json() {
            Some(Json::Array) => {
                let remedy =
                    "this is one JSON array; write one object a line, as `jq -c '.[]'` does";
                Err(Error::in_file(path, remedy))
            }
            json if json.is_some() || is_named => Ok(Self::JsonLines(file)),
            _ => Ok(Self::Table(Table::from_sampled(path, file, &COLUMNS)?.into())),
        }
    }
}

/// Whether a file is JSON Lines, or a table with most of a log's columns. One that cannot be read is not.
pub fn is_log(path: &Path) -> bool {
    LogFile::open(path, &Watcher::default()).is_ok_and(|file| match file {
        LogFile::JsonLines(_) => true,
        LogFile::Table(table) => has_columns_of_log(&table),
    })
}

pub fn has_columns_of_log(table: &Table) -> bool {
    COLUMNS.iter().filter_map(|name| table.find(name)).count() >= 3
}
