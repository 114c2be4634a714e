//! `sweep`, `merge` and `reproduce`, through the real binary.

mod interruptions;
mod outside_programs;
mod reproductions;
mod shards;
mod sweeps;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

const GIVEWAY: &str = env!("CARGO_BIN_EXE_giveway");

/// Twenty short runs, of which some converge. It lacks only `--out`.
const SMALL: &str = "sweep junction --set verdict=false --set max_ticks=400 --set stable_ticks=150 \
                     --vary strategy=iron,base --vary infringement=0.1,0.6 --seeds 5 --every 100";

type Row = BTreeMap<String, String>;

/// A temporary folder in which commands run.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, program: &str, words: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command
    }

    /// Runs `giveway`, which must succeed, and gives what it printed.
    #[track_caller]
    fn run(&self, words: &str) -> String {
        succeed(&mut self.command(GIVEWAY, words))
    }

    #[track_caller]
    fn json(&self, words: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{words} --json"))).unwrap()
    }

    /// Runs `giveway`, which must fail with `message`.
    #[track_caller]
    fn refuses(&self, words: &str, message: &str) {
        let output = self.command(GIVEWAY, words).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(message), "{words}: {said}");
    }

    #[track_caller]
    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn rows(&self, name: &str) -> Vec<Row> {
        let reader = csv::Reader::from_path(self.path(name)).unwrap();
        reader.into_deserialize().map(Result::unwrap).collect()
    }

    /// The result of the run that a row's command opens in the window.
    #[cfg(unix)]
    fn replay(&self, row: &Row) -> serde_json::Value {
        let line = row["command"].replacen("giveway", "\"$0\" run --json", 1);
        let printed = succeed(self.command("sh", "-c").args([&line, GIVEWAY]));
        serde_json::from_str(&printed).unwrap()
    }

    #[track_caller]
    fn assert_same_sweep(&self, one: &str, other: &str) {
        for file in ["runs.csv", "series.csv", "summary.csv", "report.html"] {
            let [one, other] = [one, other].map(|folder| self.read(&format!("{folder}/{file}")));
            assert!(one == other, "{file} differs");
        }
    }
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}
