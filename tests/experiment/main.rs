//! `sweep`, `merge` and `reproduce`, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod interruptions;
mod outside_programs;
mod reproductions;
mod shards;
mod sweeps;

use crate::common::{Folder, Row};

/// Twenty short runs, of which some converge. It lacks only `--out`.
const SMALL: &str = "sweep junction --set verdict=false --set max_ticks=400 --set stable_ticks=150 \
                     --vary strategy=iron,base --vary infringement=0.1,0.6 --seeds 5 --every 100";

/// The result of the run that a row's command opens in the window.
#[cfg(unix)]
fn replay(folder: &Folder, row: &Row) -> serde_json::Value {
    let script = row["command"].replacen("giveway", "\"$0\" run --json", 1);
    serde_json::from_str(&common::succeed(&mut folder.shell(&script))).unwrap()
}

#[track_caller]
fn assert_same_sweep(folder: &Folder, one: &str, other: &str) {
    for file in ["runs.csv", "series.csv", "summary.csv", "report.html"] {
        let [one, other] = [one, other].map(|out| folder.read(&format!("{out}/{file}")));
        assert!(one == other, "{file} differs");
    }
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}
