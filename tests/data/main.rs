//! Users' files: every reader, and `check` and `revise` on what it reads.
//!
//! `sumo/` holds a small scenario, and what SUMO 1.15 wrote for it by the commands in `docs/sumo.md`.
//! `log.csv.gz` is 300 generated interactions, for the window's tests.

#[path = "../common/mod.rs"]
mod common;

mod event_logs;
mod fuzz;
mod ltl;
#[cfg(target_os = "linux")]
mod stress;
mod sumo;
mod sumo_guide;
mod tables;

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use giveway::formats::traces::{Dataset, Layout};
use giveway::revision::Value;
use itertools::Itertools;

use crate::common::outcome;

const GIVEWAY: &str = env!("CARGO_BIN_EXE_giveway");
const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

const LOG: &str =
    "interaction,sender,receiver,word\n1,ann,bob,offer\n1,bob,ann,pay\n1,ann,bob,ship\n";
const JSON_LINES: &str = r#"{"interaction":1,"sender":"ann","receiver":"bob","word":"offer"}
{"interaction":1,"sender":"bob","receiver":"ann","word":"pay"}
"#;
const SPECIFICATION: &str = "word,operation,antecedent,consequent\noffer,create,pay,ship\n";
const POLICY: &str = "antecedent,consequent,word,speaker\npay,ship,offer,debtor\n";

/// A temporary folder of files, in which commands run.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn add(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// Runs a command line, given without `giveway`. Returns its exit status and all that it printed.
    fn giveway(&self, line: &str) -> (i32, String) {
        let mut command = Command::new(GIVEWAY);
        outcome(command.args(shlex::split(line).unwrap()).current_dir(&self.0).output().unwrap())
    }

    #[track_caller]
    fn json(&self, line: &str) -> serde_json::Value {
        let (_, text) = self.giveway(&format!("{line} --json"));
        serde_json::from_str(&text).expect(&text)
    }
}

/// Reads files with these contents, named `0`, `1` and so on.
fn read_all<T: AsRef<[u8]>>(files: &[T], layout: &Layout) -> Result<Dataset, String> {
    let folder = Folder::new();
    let paths = files.iter().enumerate().map(|(name, file)| folder.add(&name.to_string(), file));
    let inside = format!("{}{}", folder.0.path().display(), std::path::MAIN_SEPARATOR);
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

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn utf_16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[track_caller]
fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "no `{expected}` in:\n{text}");
}
