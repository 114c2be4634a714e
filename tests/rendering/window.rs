//! The real window under Xvfb, worked with xdotool and watched through its pixels.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use giveway::Catalog;
use giveway::scene::Scene;

use crate::{eventually, frame_count, giveway, json, output};

/// Places in the window at 1280x720.
const INFRINGEMENT_SLIDER: (u32, u32) = (180, 98);
const TIMELINE: (u32, u32) = (900, 567);
const FIRST_NORM: (u32, u32) = (990, 125);
/// Regions, as ffmpeg crops them.
const STAGE: &str = "600:400:280:90";
const SIDE_PANEL: &str = "320:400:950:90";

/// A child that does not outlive the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    display: String,
    _server: Running,
}

impl Desktop {
    fn start() -> Self {
        let mut xvfb = Command::new("Xvfb");
        let mut server = Running(
            xvfb.args(["-displayfd", "1", "-screen", "0", "1280x720x24"])
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server }
    }

    fn xdotool(&self, script: &str) -> String {
        String::from_utf8(output(
            Command::new("xdotool").args(script.split(' ')).env("DISPLAY", &self.display),
        ))
        .unwrap()
    }

    fn pixels(&self, region: &str) -> Vec<u8> {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args([
            "-v",
            "error",
            "-f",
            "x11grab",
            "-draw_mouse",
            "0",
            "-i",
            &self.display,
            "-frames:v",
            "1",
        ]);
        output(ffmpeg.args([
            "-vf",
            &format!("crop={region}"),
            "-pix_fmt",
            "gray",
            "-f",
            "rawvideo",
            "-",
        ]))
    }

    /// Does something, and waits until `region` has changed and come to rest.
    fn changing(&self, region: &str, what: &str, act: impl FnOnce()) -> Vec<u8> {
        let before = self.pixels(region);
        act();
        eventually(what, || {
            let now = self.pixels(region);
            std::thread::sleep(Duration::from_millis(700));
            (now != before && now == self.pixels(region)).then_some(now)
        })
    }

    /// The button is held for a moment, as a finger would. Then the pointer gets out of the way, so
    /// that no tooltip comes up.
    fn click(&self, (x, y): (u32, u32)) {
        self.xdotool(&format!(
            "mousemove {x} {y} sleep 0.5 mousedown 1 sleep 0.4 mouseup 1 sleep 0.5 mousemove 2 718"
        ));
    }

    /// Opens a file dialog by its key, and replaces the path in it.
    fn choose_file(&self, key: &str, path: &Path) {
        self.changing(STAGE, "the dialog", || _ = self.xdotool(&format!("key {key}")));
        self.xdotool(&format!("type {}", path.display()));
        self.xdotool("sleep 0.5 key Return");
    }

    fn save(&self, path: &Path) -> Scene {
        self.choose_file("s", path);
        eventually("the saved run", || Catalog::built_in().scene(path.to_str().unwrap()).ok())
    }
}

#[test]
#[ignore = "needs a graphics adapter, Xvfb, xdotool and ffmpeg"]
fn a_user_rewinds_moves_a_slider_inspects_saves_reopens_and_records() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let file = |name: &str| folder.path().join(name);
    let mut app = None;
    desktop.changing(STAGE, "the window", || {
        let args = ["junction", "--set", "strategy=iron", "--set", "verdict=false", "--at", "300"];
        app = Some(Running(giveway().args(args).env("DISPLAY", &desktop.display).spawn().unwrap()));
    });
    let window = desktop.xdotool("search --name Giveway");
    desktop.xdotool(&format!("windowmove {0} 0 0 windowfocus --sync {0}", window.trim()));

    desktop.changing(STAGE, "the rewind", || desktop.click(TIMELINE));
    desktop.changing("220:40:0:66", "the slider", || desktop.click(INFRINGEMENT_SLIDER));
    desktop.changing(STAGE, "the steps", || _ = desktop.xdotool("key Right Right Right"));
    let cards = desktop.pixels(SIDE_PANEL);
    desktop.changing(SIDE_PANEL, "the inspector", || desktop.click(FIRST_NORM));
    assert!(
        desktop.changing(SIDE_PANEL, "the cards", || _ = desktop.xdotool("key Escape")) == cards
    );

    let saved = desktop.save(&file("first.ron"));
    let [edit] = &saved.edits[..] else { panic!("one edit was made, not {:?}", saved.edits) };
    assert!(
        edit.key == "infringement" && (20..300).contains(&edit.tick) && saved.tick == edit.tick + 3,
        "{edit:?}"
    );
    let headless = json(giveway().arg("run").arg(file("first.ron")).args([
        "--ticks",
        &saved.tick.to_string(),
        "--json",
    ]));
    assert_eq!(headless["state_hash"].as_str(), saved.state_hash.as_deref());

    desktop.changing(SIDE_PANEL, "another seed", || _ = desktop.xdotool("key n"));
    desktop.choose_file("o", &file("first.ron"));
    eventually("the reopened run", || (desktop.pixels(SIDE_PANEL) == cards).then_some(()));
    assert_eq!(desktop.save(&file("second.ron")).to_ron(), saved.to_ron());

    // The recording is closed by the window's own shutting down, with the frames it has.
    desktop.choose_file("v", &file("film.mp4"));
    eventually("the recording", || {
        std::fs::metadata(file("film.mp4")).ok().filter(|video| video.len() > 200_000)
    });
    let mut app = app.unwrap();
    output(Command::new("kill").args(["-s", "INT", &app.0.id().to_string()]));
    assert!(eventually("the window to close", || app.0.try_wait().unwrap()).success());
    assert!(frame_count(&file("film.mp4")) > 30);
}
