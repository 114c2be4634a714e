//! A temporary folder in which the real binary runs.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use assert_cmd::assert::OutputAssertExt;
use serde_json::Value;

use super::{GIVEWAY, assert_says, in_repository};

/// A row of a CSV file, by column.
pub type Row = BTreeMap<String, String>;

/// Each `line` below holds arguments as they are typed, with a shell's quoting.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With files of these names and contents.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        for (name, contents) in files {
            folder.write(name, contents);
        }
        folder
    }

    /// With a copy of each file in a folder of the repository.
    pub fn copy_of(source: &str) -> Self {
        let folder = Self::new();
        for entry in fs::read_dir(in_repository(source)).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), folder.root().join(entry.file_name())).unwrap();
        }
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn rows(&self, name: &str) -> Vec<Row> {
        let reader = csv::Reader::from_path(self.path(name)).unwrap();
        reader.into_deserialize().map(Result::unwrap).collect()
    }

    pub fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).args(shlex::split(line).expect("quotes come in pairs"));
        command
    }

    /// A script for `sh`, in which `$0` is `giveway`.
    pub fn shell(&self, script: &str) -> Command {
        let mut command = self.command("sh", "-c");
        command.args([script, GIVEWAY]);
        command
    }

    /// `giveway`, not yet started. It has no display, so that no window opens on the user's.
    pub fn giveway(&self, line: &str) -> Command {
        let mut command = self.command(GIVEWAY, line);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    /// Runs `giveway`, which must succeed, and gives its standard output.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        self.run_exiting(0, line)
    }

    #[track_caller]
    pub fn run_exiting(&self, status: i32, line: &str) -> String {
        String::from_utf8(self.output(status, line).stdout).unwrap()
    }

    /// Runs `giveway` with `--json`. It must succeed, and print one object and nothing else.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.json_exiting(0, line)
    }

    #[track_caller]
    pub fn json_exiting(&self, status: i32, line: &str) -> Value {
        let output = self.output(status, &format!("{line} --json"));
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{line}");
        serde_json::from_slice(&output.stdout).expect("standard output is one JSON object")
    }

    /// Runs `giveway`, which must exit with 2, print no result, and say `message`.
    #[track_caller]
    pub fn refuses(&self, line: &str, message: &str) {
        let output = self.output(2, line);
        assert_eq!(String::from_utf8_lossy(&output.stdout), "", "{line}");
        assert_says(&String::from_utf8_lossy(&output.stderr), message);
    }

    #[track_caller]
    fn output(&self, status: i32, line: &str) -> Output {
        self.giveway(line).assert().code(status).get_output().clone()
    }
}
