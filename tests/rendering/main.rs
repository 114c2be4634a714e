//! The real renderer. These need a graphics adapter, ffmpeg, Xvfb and xdotool, so they run only
//! with `cargo test --release --test rendering -- --ignored`.

#![cfg(all(feature = "gui", target_os = "linux"))]

mod record;
mod window;

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

fn giveway() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_giveway"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn json(command: &mut Command) -> Value {
    serde_json::from_slice(&output(command)).unwrap()
}

/// The video stream as ffprobe sees it, having decoded every frame.
fn probe(video: &Path) -> Value {
    let mut ffprobe = Command::new("ffprobe");
    json(ffprobe.args(["-v", "error", "-count_frames", "-show_streams", "-of", "json"]).arg(video))
        ["streams"][0]
        .take()
}

fn frame_count(video: &Path) -> u64 {
    probe(video)["nb_read_frames"].as_str().unwrap().parse().unwrap()
}

/// Polls for something that is bound to happen. The limit only turns a hang into a failure.
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
