//! Kills, Ctrl-C, full disks and crashes lose no row and double none.

use std::process::Stdio;

use crate::common::{Folder, Running};
use crate::{SMALL, assert_same_sweep};

/// It lacks `--seeds` and `--out`.
const SWEEP: &str =
    "sweep junction --set verdict=false --vary strategy=iron,base --ticks 500 --every 250";
/// So many that the sweep cannot end before a signal reaches it, however late that is.
const ENDLESS: usize = 500_000;

/// Starts the endless sweep, and returns once it has written its first rows.
fn start_endless(folder: &Folder) -> Running {
    let mut command = folder.giveway(&format!("{SWEEP} --seeds {ENDLESS} --jobs 2 --out out"));
    let mut sweep = Running::start(command.stdout(Stdio::null()).stderr(Stdio::piped()));
    sweep.wait_until_written(&folder.path("out/runs.csv"), 2000);
    sweep
}

/// Cuts the stopped sweep's plan down to a few seeds more than it reached, and gives the command
/// for that. Its rows so far are all of the first setting, and so begin the shorter sweep too.
fn shorten(folder: &Folder) -> String {
    let seeds = folder.read("out/runs.csv").lines().count() + 5;
    let mut plan: serde_json::Value = serde_json::from_str(&folder.read("out/sweep.json")).unwrap();
    plan["seeds"] = seeds.into();
    folder.write("out/sweep.json", plan.to_string());
    format!("{SWEEP} --seeds {seeds}")
}

/// Finishes `sweep` in `out`, and gives how many runs were there already.
fn finish(folder: &Folder, sweep: &str) -> u64 {
    let resumed = folder.json(&format!("{sweep} --out out"))["resumed"].as_u64();
    folder.run(&format!("{sweep} --out whole"));
    assert_same_sweep(folder, "out", "whole");
    resumed.unwrap()
}

#[test]
fn a_killed_sweep_resumes_to_the_same_files() {
    let folder = Folder::new();
    let mut sweep = start_endless(&folder);
    sweep.0.kill().unwrap();
    assert!(!sweep.0.wait().unwrap().success());
    assert!(finish(&folder, &shorten(&folder)) > 0);
}

#[test]
#[cfg(unix)]
fn ctrl_c_saves_the_runs_in_hand_and_says_how_to_go_on() {
    let folder = Folder::new();
    let mut sweep = start_endless(&folder);
    assert_eq!(sweep.stop_with("INT").code(), Some(2));
    let said = std::io::read_to_string(sweep.0.stderr.take().unwrap()).unwrap();
    let saved = finish(&folder, &shorten(&folder));
    let expected = format!("with {saved} of {} runs saved: run the same command", 2 * ENDLESS);
    assert!(said.contains(&expected), "{said}");
}

#[test]
#[cfg(unix)]
fn a_full_disk_stops_the_sweep_and_the_same_command_finishes_it() {
    let folder = Folder::new();
    // A limit on the size of files, in blocks, fails a write half way as a full disk does.
    for blocks in [0, 1, 6] {
        let line = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {SMALL} --out out");
        let output = folder.shell(&line).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("make room"));
    }
    assert!(finish(&folder, SMALL) > 0);
}

#[test]
fn either_file_may_be_the_shorter_after_a_power_cut() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --out out"));
    for (file, eighths) in itertools::iproduct!(["out/runs.csv", "out/series.csv"], [0, 3, 7]) {
        let text = folder.read(file);
        folder.write(file, text[..text.len() * eighths / 8].to_owned() + "\0\0\0");
        assert!(finish(&folder, SMALL) < 20);
    }
}

#[test]
fn rows_that_someone_has_changed_are_not_overwritten() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --out out"));
    let original = folder.read("out/runs.csv");
    let mut lines: Vec<_> = original.lines().collect();
    lines.swap(3, 4);
    for (changed, place) in
        [(lines.join("\n"), "runs.csv:4:"), (original.replace(',', ";"), "runs.csv:1:")]
    {
        folder.write("out/runs.csv", &changed);
        folder.refuses(&format!("{SMALL} --out out"), place);
        assert_eq!(folder.read("out/runs.csv"), changed);
    }
}

#[test]
fn two_sweeps_cannot_write_to_one_folder() {
    let folder = Folder::new();
    folder.run(&format!("{SMALL} --out out"));
    let manifest = std::fs::File::open(folder.path("out/sweep.json")).unwrap();
    manifest.lock().unwrap();
    folder.refuses(&format!("{SMALL} --out out"), "another sweep is writing");
}
