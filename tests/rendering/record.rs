//! `giveway record`, checked with ffmpeg.

use std::collections::HashSet;
use std::fs;

use serde_json::Value;

use crate::common::{Folder, Running, succeed};
use crate::{ffmpeg, frame_count, probe};

/// Records into the file `out`, and gives its every frame as RGB at 320x180.
fn frames(options: &str, out: &str, folder: &Folder) -> Vec<Vec<u8>> {
    folder.run(&format!("record {options} --out {out}"));
    let pixels = ffmpeg(folder, &format!("-i {out} -s 320x180 -sws_flags area -pix_fmt rgb24"));
    pixels.chunks(320 * 180 * 3).map(<[u8]>::to_vec).collect()
}

fn mean_difference(a: &[u8], b: &[u8]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

#[test]
#[ignore = "needs a graphics adapter and ffmpeg"]
fn an_mp4_is_plain_h264_and_films_the_headless_run() {
    let folder = Folder::new();
    let record = "record junction --seed 3 --seconds 4 --json --out film.mp4";
    // With no path, it can call on no outside program.
    let filmed: Value =
        serde_json::from_str(&succeed(folder.giveway(record).env("PATH", ""))).unwrap();
    assert_eq!(filmed["state_hash"], folder.json("run junction --seed 3")["state_hash"]);

    let stream = probe(&folder, "film.mp4");
    let text = |key: &str| stream[key].to_string().replace('"', "");
    let found =
        ["codec_name", "pix_fmt", "width", "height", "nb_read_frames", "duration"].map(text);
    assert_eq!(found, ["h264", "yuv420p", "1280", "720", "120", "4.000000"]);
    let bytes = fs::read(folder.path("film.mp4")).unwrap();
    let place = |name: &[u8]| bytes.windows(4).position(|window| window == name);
    assert!(
        place(b"moov").unwrap() < place(b"mdat").unwrap()
            && place(b"mvex").is_none_or(|at| Some(at) > place(b"mdat"))
    );

    folder.refuses(record, "already exists");
    assert_eq!(fs::read(folder.path("film.mp4")).unwrap(), bytes);
}

#[test]
#[ignore = "needs a graphics adapter and ffmpeg"]
fn the_three_formats_end_on_the_same_picture_and_cars_move_between_ticks() {
    let folder = Folder::new();
    let options =
        "junction --from 40 --to 42 --pace constant --seconds 1 --size 650x366 --world-only";
    let [mp4, gif, png] = ["a.mp4", "a.gif", "a.png"].map(|out| frames(options, out, &folder));
    assert_eq!((mp4.len(), gif.len(), png.len()), (30, 20, 1));
    assert!(mean_difference(&mp4[29], &png[0]) < 3.0 && mean_difference(&gif[19], &png[0]) < 3.0);
    assert_eq!(gif.iter().collect::<HashSet<_>>().len(), 20);
    assert!(mean_difference(&gif[0], &png[0]) > 1.5 * mean_difference(&gif[19], &png[0]));
}

#[test]
#[ignore = "needs a graphics adapter and ffmpeg"]
fn every_scene_is_drawn_in_both_themes_and_always_alike() {
    let folder = Folder::new();
    let picture = |scene: &str, theme: &str| {
        frames(&format!("{scene} --to 150 --theme {theme} --force"), "a.png", &folder).remove(0)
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
    for signal in ["INT", "KILL"] {
        let folder = Folder::new();
        let record = "record junction --pace constant --seconds 600 --size 640x360 --out film.mp4";
        let mut recording = Running::start(&mut folder.giveway(record));
        recording.wait_until_written(&folder.path("film.mp4"), 300_000);
        assert!(!recording.stop_with(signal).success());
        assert!((10..18_000).contains(&frame_count(&folder, "film.mp4")), "{signal}");
    }
}
