//! The real renderer. These need a graphics adapter, ffmpeg, Xvfb and xdotool, so they run only
//! with `cargo test --release --test rendering -- --ignored`.

#![cfg(all(feature = "gui", target_os = "linux"))]

#[path = "../common/mod.rs"]
mod common;

mod record;
mod window;

use assert_cmd::assert::OutputAssertExt;
use serde_json::Value;

use crate::common::{Folder, succeed};

/// The raw pixels that ffmpeg makes with these arguments.
fn ffmpeg(folder: &Folder, line: &str) -> Vec<u8> {
    let mut ffmpeg = folder.command("ffmpeg", &format!("-v error {line} -f rawvideo -"));
    ffmpeg.assert().success().get_output().stdout.clone()
}

/// The video stream as ffprobe sees it, having decoded every frame.
fn probe(folder: &Folder, video: &str) -> Value {
    let line = format!("-v error -count_frames -show_streams -of json {video}");
    let printed = succeed(&mut folder.command("ffprobe", &line));
    serde_json::from_str::<Value>(&printed).unwrap()["streams"][0].take()
}

fn frame_count(folder: &Folder, video: &str) -> u64 {
    probe(folder, video)["nb_read_frames"].as_str().unwrap().parse().unwrap()
}
