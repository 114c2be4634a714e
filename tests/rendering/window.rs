//! The real window under Xvfb, worked with xdotool and watched through its pixels.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use giveway::Catalog;
use giveway::scene::Scene;

use crate::common::{Folder, Running, eventually, succeed};
use crate::{ffmpeg, frame_count};

/// Places in the window at 1280x720.
const INFRINGEMENT_SLIDER: &str = "180 98";
const TIMELINE: &str = "900 567";
const FIRST_NORM: &str = "990 125";
const FORGET_THE_WAY_BACK: &str = "1095 55";
const CORNER: &str = "2 718";
/// Regions, as ffmpeg crops them.
const STAGE: &str = "600:400:280:90";
const FIRST_PARAMETER: &str = "220:40:0:66";
const SIDE_PANEL: &str = "320:400:950:90";

/// Pixels do not say when an animation is over, so a picture is at rest if it lasts this long.
const REST: Duration = Duration::from_millis(700);

struct Desktop {
    folder: Folder,
    display: String,
    _server: Running,
}

impl Desktop {
    fn start() -> Self {
        let folder = Folder::new();
        let mut xvfb = folder.command("Xvfb", "-displayfd 1 -screen 0 1280x720x24");
        let mut server = Running::start(xvfb.stdout(Stdio::piped()));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { folder, display: format!(":{number}"), _server: server }
    }

    /// Starts `giveway`, and waits until its window is drawn and has the keyboard.
    fn open(&self, line: &str) -> Running {
        let empty = self.pixels(STAGE);
        let app = Running::start(self.folder.giveway(line).env("DISPLAY", &self.display));
        self.at_rest(STAGE, "the window", |now| now != empty);
        let window = self.xdotool("search --name Giveway");
        self.xdotool(&format!("windowmove {0} 0 0 windowfocus --sync {0}", window.trim()));
        app
    }

    fn xdotool(&self, script: &str) -> String {
        succeed(self.folder.command("xdotool", script).env("DISPLAY", &self.display))
    }

    fn pixels(&self, region: &str) -> Vec<u8> {
        let grab = format!("-f x11grab -draw_mouse 0 -i {} -frames:v 1", self.display);
        ffmpeg(&self.folder, &format!("{grab} -vf crop={region} -pix_fmt gray"))
    }

    /// Waits until `region` has come to rest on a picture that is `wanted`.
    fn at_rest(&self, region: &str, what: &str, wanted: impl Fn(&[u8]) -> bool) {
        eventually(what, || {
            let now = Some(self.pixels(region)).filter(|now| wanted(now))?;
            std::thread::sleep(REST);
            (now == self.pixels(region)).then_some(())
        });
    }

    /// Runs an xdotool script, and waits until `region` has changed.
    fn change(&self, region: &str, script: &str) {
        let before = self.pixels(region);
        self.xdotool(script);
        self.at_rest(region, &format!("the effect of `{script}`"), |now| now != before);
    }

    /// Holds the button down on a slider until `region` has changed.
    fn slide(&self, region: &str, place: &str) {
        self.change(region, &format!("mousemove {place} mousedown 1"));
        self.xdotool("mouseup 1");
        // Were the pointer to leave in the same frame, the slider would follow it.
        self.at_rest(region, "the release", |_| true);
        self.withdraw_pointer(region);
    }

    fn click(&self, region: &str, place: &str) {
        self.change(region, &format!("mousemove {place} click 1"));
        self.withdraw_pointer(region);
    }

    /// So that no tooltip or highlight is in the picture.
    fn withdraw_pointer(&self, region: &str) {
        self.xdotool(&format!("mousemove {CORNER}"));
        self.at_rest(region, "the pointer to leave", |_| true);
    }

    /// Opens a file dialog by its key, and replaces the path in it.
    fn choose_file(&self, key: &str, name: &str) {
        self.change(STAGE, &format!("key {key}"));
        self.change(STAGE, &format!("type '{}'", self.folder.path(name).display()));
        self.xdotool("key Return");
    }

    fn save(&self, name: &str) -> Scene {
        self.choose_file("s", name);
        let path = self.folder.path(name);
        eventually("the saved run", || Catalog::built_in().scene(path.to_str().unwrap()).ok())
    }
}

#[test]
#[ignore = "needs a graphics adapter, Xvfb, xdotool and ffmpeg"]
fn a_user_rewinds_moves_a_slider_inspects_saves_reopens_and_records() {
    let desktop = Desktop::start();
    let mut app = desktop.open("junction --set strategy=iron --set verdict=false --at 300");

    desktop.slide(STAGE, TIMELINE);
    desktop.slide(FIRST_PARAMETER, INFRINGEMENT_SLIDER);
    desktop.change(STAGE, "key Right Right Right");
    let cards = desktop.pixels(SIDE_PANEL);
    desktop.click(SIDE_PANEL, FIRST_NORM);
    assert!(desktop.pixels(SIDE_PANEL) != cards, "the inspector is open");
    desktop.xdotool("key Escape");
    desktop.at_rest(SIDE_PANEL, "the cards", |now| now == cards);

    let saved = desktop.save("first.ron");
    let [edit] = &saved.edits[..] else { panic!("one edit was made, not {:?}", saved.edits) };
    assert!(
        edit.key == "infringement" && (20..300).contains(&edit.tick) && saved.tick == edit.tick + 3,
        "{edit:?}"
    );
    let headless = desktop.folder.json(&format!("run first.ron --ticks {}", saved.tick));
    assert_eq!(headless["state_hash"].as_str(), saved.state_hash.as_deref());

    desktop.change(SIDE_PANEL, "key n");
    desktop.click(SIDE_PANEL, FORGET_THE_WAY_BACK);
    desktop.choose_file("o", "first.ron");
    desktop.at_rest(SIDE_PANEL, "the reopened run", |now| now == cards);
    assert_eq!(desktop.save("second.ron").to_ron(), saved.to_ron());

    // The recording is closed by the window's own shutting down, with the frames it has.
    desktop.choose_file("v", "film.mp4");
    app.wait_until_written(&desktop.folder.path("film.mp4"), 200_000);
    assert!(app.stop_with("INT").success());
    assert!(frame_count(&desktop.folder, "film.mp4") > 30);
}
