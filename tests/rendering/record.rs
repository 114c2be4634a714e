//! `giveway record`, checked with ffmpeg.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{eventually, frame_count, giveway, json, output, probe};

/// Every frame, as RGB at 320x180.
fn frames(file: &Path) -> Vec<Vec<u8>> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i"]).arg(file).args([
        "-s",
        "320x180",
        "-sws_flags",
        "area",
        "-pix_fmt",
        "rgb24",
        "-f",
        "rawvideo",
        "-",
    ]);
    output(&mut ffmpeg).chunks(320 * 180 * 3).map(<[u8]>::to_vec).collect()
}

fn mean_difference(a: &[u8], b: &[u8]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

#[test]
#[ignore = "needs a graphics adapter and ffmpeg"]
fn an_mp4_is_plain_h264_and_films_the_headless_run() {
    let folder = tempfile::tempdir().unwrap();
    let video = folder.path().join("film.mp4");
    let mut record = giveway();
    record
        .args(["record", "junction", "--seed", "3", "--seconds", "4", "--json", "--out"])
        .arg(&video)
        .env("PATH", "");
    let filmed = json(&mut record);
    assert_eq!(
        filmed["state_hash"],
        json(giveway().args(["run", "junction", "--seed", "3", "--json"]))["state_hash"]
    );

    let stream = probe(&video);
    let text = |key: &str| stream[key].to_string().replace('"', "");
    let found =
        ["codec_name", "pix_fmt", "width", "height", "nb_read_frames", "duration"].map(text);
    assert_eq!(found, ["h264", "yuv420p", "1280", "720", "120", "4.000000"]);
    let bytes = fs::read(&video).unwrap();
    let place = |name: &[u8]| bytes.windows(4).position(|window| window == name);
    assert!(
        place(b"moov").unwrap() < place(b"mdat").unwrap()
            && place(b"mvex").is_none_or(|at| Some(at) > place(b"mdat"))
    );

    assert_eq!(record.output().unwrap().status.code(), Some(2), "an existing file is refused");
    assert_eq!(fs::read(&video).unwrap(), bytes);
}

#[test]
#[ignore = "needs a graphics adapter and ffmpeg"]
fn the_three_formats_end_on_the_same_picture_and_cars_move_between_ticks() {
    let folder = tempfile::tempdir().unwrap();
    let film = |name: &str| {
        let options = [
            "--from",
            "40",
            "--to",
            "42",
            "--pace",
            "constant",
            "--seconds",
            "1",
            "--size",
            "650x366",
            "--world-only",
        ];
        output(
            giveway()
                .args(["record", "junction"])
                .args(options)
                .arg("--out")
                .arg(folder.path().join(name)),
        );
        frames(&folder.path().join(name))
    };
    let (mp4, gif, png) = (film("a.mp4"), film("a.gif"), film("a.png"));
    assert_eq!((mp4.len(), gif.len(), png.len()), (30, 20, 1));
    assert!(mean_difference(&mp4[29], &png[0]) < 3.0 && mean_difference(&gif[19], &png[0]) < 3.0);
    assert_eq!(gif.iter().collect::<HashSet<_>>().len(), 20);
    assert!(mean_difference(&gif[0], &png[0]) > 1.5 * mean_difference(&gif[19], &png[0]));
}

#[test]
#[ignore = "needs a graphics adapter and ffmpeg"]
fn every_scene_is_drawn_in_both_themes_and_always_alike() {
    let folder = tempfile::tempdir().unwrap();
    let picture = |scene: &str, theme: &str| {
        let path = folder.path().join("picture.png");
        output(
            giveway()
                .args(["record", scene, "--to", "150", "--theme", theme, "--force", "--out"])
                .arg(&path),
        );
        frames(&path).remove(0)
    };
    for scene in giveway::Catalog::built_in().names() {
        let (dark, light) = (picture(scene, "dark"), picture(scene, "light"));
        assert!(dark.chunks(3).collect::<HashSet<_>>().len() > 1000, "{scene} is nearly blank");
        assert!(mean_difference(&dark, &light) > 60.0, "{scene}");
        assert!(dark == picture(scene, "dark"), "{scene} is drawn differently a second time");
    }
}

#[test]
#[ignore = "needs a graphics adapter and ffmpeg"]
fn an_interrupted_or_killed_recording_leaves_a_playable_file() {
    let folder = tempfile::tempdir().unwrap();
    for signal in ["INT", "KILL"] {
        let video = folder.path().join(signal).with_extension("mp4");
        let options = [
            "record",
            "junction",
            "--pace",
            "constant",
            "--seconds",
            "600",
            "--size",
            "640x360",
            "--out",
        ];
        let mut recording = giveway().args(options).arg(&video).spawn().unwrap();
        eventually("some frames", || fs::metadata(&video).ok().filter(|file| file.len() > 300_000));
        output(Command::new("kill").args(["-s", signal, &recording.id().to_string()]));
        assert!(!recording.wait().unwrap().success());
        assert!((10..18_000).contains(&frame_count(&video)), "{signal}");
    }
}
