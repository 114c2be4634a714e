//! Kills, Ctrl-C, full disks and crashes lose no row and double none.

use std::process::{Child, Stdio};
use std::time::Duration;

use crate::{Desk, GIVEWAY, SMALL};

/// Long enough to be caught in the middle.
const LONG: &str = "sweep junction --set verdict=false --vary strategy=iron,base --seeds 100 --ticks 500 --every 250";

/// Starts the long sweep, and returns once it has written its first rows.
fn start_long(desk: &Desk) -> Child {
    let mut command = desk.command(GIVEWAY, &format!("{LONG} --jobs 2 --out out"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while desk.path("out/runs.csv").metadata().map_or(0, |file| file.len()) < 2000 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(1));
    }
    child
}

/// Finishes `sweep` in `out`, and gives how many runs were there already.
fn finish(desk: &Desk, sweep: &str) -> u64 {
    let resumed = desk.json(&format!("{sweep} --out out"))["resumed"].as_u64();
    desk.run(&format!("{sweep} --out whole"));
    desk.assert_same_sweep("out", "whole");
    resumed.unwrap()
}

#[test]
fn a_killed_sweep_resumes_to_the_same_files() {
    let desk = Desk::new();
    let mut child = start_long(&desk);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!((1..200).contains(&finish(&desk, LONG)));
}

#[test]
#[cfg(unix)]
fn ctrl_c_saves_the_runs_in_hand_and_says_how_to_go_on() {
    let desk = Desk::new();
    let child = start_long(&desk);
    crate::succeed(desk.command("sh", "-c").arg(format!("kill -INT {}", child.id())));
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    let message = format!("with {} of 200 runs saved: run the same command", finish(&desk, LONG));
    assert!(String::from_utf8_lossy(&output.stderr).contains(&message));
}

#[test]
#[cfg(unix)]
fn a_full_disk_stops_the_sweep_and_the_same_command_finishes_it() {
    let desk = Desk::new();
    // A limit on the size of files, in blocks, fails a write half way as a full disk does.
    for blocks in [0, 1, 6] {
        let line = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {SMALL} --out out");
        let output = desk.command("sh", "-c").args([&line, GIVEWAY]).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("make room"));
    }
    assert!(finish(&desk, SMALL) > 0);
}

#[test]
fn either_file_may_be_the_shorter_after_a_power_cut() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --out out"));
    for (file, eighths) in itertools::iproduct!(["out/runs.csv", "out/series.csv"], [0, 3, 7]) {
        let text = desk.read(file);
        desk.write(file, text[..text.len() * eighths / 8].to_owned() + "\0\0\0");
        assert!(finish(&desk, SMALL) < 20);
    }
}

#[test]
fn rows_that_someone_has_changed_are_not_overwritten() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --out out"));
    let original = desk.read("out/runs.csv");
    let mut lines: Vec<_> = original.lines().collect();
    lines.swap(3, 4);
    for (changed, place) in
        [(lines.join("\n"), "runs.csv:4:"), (original.replace(',', ";"), "runs.csv:1:")]
    {
        desk.write("out/runs.csv", &changed);
        desk.refuses(&format!("{SMALL} --out out"), place);
        assert_eq!(desk.read("out/runs.csv"), changed);
    }
}

#[test]
fn two_sweeps_cannot_write_to_one_folder() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --out out"));
    let manifest = std::fs::File::open(desk.path("out/sweep.json")).unwrap();
    manifest.lock().unwrap();
    desk.refuses(&format!("{SMALL} --out out"), "another sweep is writing");
}
