//! Users' files: every reader, and `check` and `revise` on what it reads.
//!
//! `sumo/` holds a small scenario, and what SUMO 1.15 wrote for it by the commands in `docs/sumo.md`.
//! `log.csv.gz` is 300 generated interactions, for the window's tests.

#[path = "../common/mod.rs"]
mod common;

mod cells;
mod commands;
mod event_logs;
mod fuzz;
mod ltl;
#[cfg(target_os = "linux")]
mod stress;
mod sumo;
mod sumo_guide;
mod tables;

use giveway::formats::traces::{Dataset, Layout};
use giveway::revision::Value;
use itertools::Itertools;

use crate::common::Folder;

/// Reads files with these contents, named `0`, `1` and so on.
fn read_all<T: AsRef<[u8]>>(files: &[T], layout: &Layout) -> Result<Dataset, String> {
    let folder = Folder::new();
    let paths = files.iter().enumerate().map(|(name, file)| folder.write(&name.to_string(), file));
    let inside = format!("{}{}", folder.root().display(), std::path::MAIN_SEPARATOR);
    let mut data = Dataset::read(&paths.collect_vec(), layout)
        .map_err(|error| error.to_string().replace(&inside, ""))?;
    data.origin.notes.iter_mut().for_each(|note| *note = note.replace(&inside, ""));
    Ok(data)
}

fn read(file: impl AsRef<[u8]>) -> Result<Dataset, String> {
    read_all(&[file], &Layout::default())
}

fn labelled_by(objective: &str) -> Layout {
    Layout { objective: Some(objective.parse().unwrap()), ..Layout::default() }
}

/// A variable along every trace, as in `1 2 | 1 ?`.
#[track_caller]
fn values(data: &Dataset, variable: &str) -> String {
    let column = &data.traces.columns()[data.traces.find(variable).unwrap()];
    let text = |state| match column.value(state) {
        Value::Unknown => "?".into(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) => text.into(),
        Value::Flag(flag) => flag.to_string(),
    };
    (0..data.traces.len()).map(|trace| data.traces.states(trace).map(text).join(" ")).join(" | ")
}

fn as_csv(data: &Dataset) -> String {
    let mut bytes = Vec::new();
    giveway::formats::traces::write(&data.traces, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}
