//! The laboratory, driven through its widgets, which are found by their labels.

use std::path::Path;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::player::{Command, Speed};
use super::{Lab, harness};
use crate::Catalog;
use crate::param::Value;
use crate::sim::EventKind;
use crate::view::Selection;
use crate::view::egui::accesskit::Role;
use crate::view::egui::{self, Key};

struct Bench(Harness<'static, Lab>);

impl Bench {
    /// A scene, paused at `tick`.
    fn open(name: &str, settings: &[&str], tick: u64, size: [f32; 2]) -> Self {
        let mut scene = Catalog::built_in().scene(name).unwrap();
        settings.iter().for_each(|setting| scene.set(setting).unwrap());
        scene.tick = tick;
        let mut bench = Self(harness::open(scene, size, 1.0 / 60.0));
        bench.settle();
        bench
    }

    fn junction(tick: u64) -> Self {
        Self::open("junction", &["strategy=iron", "verdict=false"], tick, [1280.0, 720.0])
    }

    fn lab(&self) -> &Lab {
        self.0.state()
    }

    fn wait_until(&mut self, is_done: impl Fn(&Lab) -> bool) {
        harness::wait_until(&mut self.0, |lab| lab.player.is_settled() && is_done(lab));
    }

    fn settle(&mut self) {
        self.wait_until(|_| true);
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    fn send(&mut self, command: Command) {
        self.0.state_mut().player.send(command);
        self.settle();
    }

    fn type_path(&mut self, path: &Path) {
        harness::retype(&self.0, Role::TextInput, "File", &path.to_string_lossy());
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        harness::shows(&self.0, text)
    }

    fn setting(&self, key: &str) -> Value {
        self.lab().snapshot().settings.get(key).unwrap().clone()
    }

    /// The hash of the same run with no window.
    fn assert_matches_headless(&self) {
        let scene = self.lab().scene_on_screen();
        let mut simulation = scene.start().unwrap();
        simulation.run_to(scene.tick);
        assert_eq!(scene.state_hash, Some(simulation.state_hash()));
    }
}

#[test]
fn stepping_forth_and_back_reaches_the_headless_states() {
    let mut bench = Bench::junction(40);
    bench.click("Step");
    assert!(bench.shows("tick 41"));
    bench.assert_matches_headless();
    bench.click("Step back");
    bench.click("Step back");
    assert!(bench.shows("tick 39"));
    bench.assert_matches_headless();
}

#[test]
fn the_state_is_the_same_at_any_speed() {
    for (speed, ticks) in
        [(Speed::Fixed(50.0), 4), (Speed::Fixed(900.0), 60), (Speed::Fixed(f64::INFINITY), 3000)]
    {
        let mut bench = Bench::junction(1);
        bench.0.state_mut().configure(|playback| playback.speed = speed);
        bench.click("Play or pause");
        bench.wait_until(|lab| lab.snapshot().tick > ticks);
        bench.click("Play or pause");
        bench.assert_matches_headless();
    }
}

#[test]
fn a_slider_moved_after_rewinding_gives_the_run_a_new_course() {
    let mut bench = Bench::junction(500);
    bench.send(Command::Seek(100));
    assert_eq!(bench.lab().snapshot().horizon, 500);
    bench.0.get_by_role_and_label(Role::Slider, "Infringement").click();
    bench.settle();
    assert_eq!(bench.setting("infringement"), Value::Number(0.5));
    assert_eq!(bench.lab().snapshot().horizon, 100);
    bench.send(Command::Seek(300));
    bench.assert_matches_headless();
    assert!(bench.lab().command_line().unwrap().ends_with("--edit 100:infringement=0.5 --at 300"));

    bench.click("Restart");
    assert_eq!(
        (bench.lab().snapshot().tick, bench.setting("infringement")),
        (0, Value::Number(0.5))
    );
}

#[test]
fn play_pauses_on_the_chosen_event() {
    let mut bench = Bench::junction(1);
    bench.0.state_mut().configure(|playback| playback.speed = Speed::Fixed(f64::INFINITY));
    bench.click("Menu");
    bench.0.get_by_label_contains("Pause on").click();
    bench.settle();
    bench.click("An insight, such as a generalisation");
    bench.send(Command::Play);
    bench.wait_until(|lab| !lab.player.frame.is_playing);
    let snapshot = bench.lab().snapshot();
    let first =
        snapshot.history.marks().iter().find(|mark| mark.text.starts_with("Generalised")).unwrap();
    assert_eq!(snapshot.tick, first.tick);
}

#[test]
fn a_norm_can_be_added_and_switched_off_by_hand() {
    let mut bench = Bench::junction(1);
    bench.click("Add a norm");
    bench.0.get_by_role_and_label(Role::ComboBox, "left").click();
    bench.settle();
    bench.click("car-heading-right");
    bench.click("Put in force");
    let norm = Value::Text("left(car-heading-right) -> prh(go)".to_owned());
    assert_eq!(bench.setting("pinned"), norm);
    assert!(bench.shows("1 norm in force"));

    bench.0.get_by_label_contains("Stop for a car crossing from your left").click();
    bench.settle();
    assert_eq!(bench.lab().selection, Some(Selection::Norm(0)));
    bench.click("Switch off");
    assert_eq!((bench.setting("off"), bench.setting("pinned")), (norm, Value::Text(String::new())));
    bench.assert_matches_headless();
}

#[test]
fn a_refused_edit_is_explained_and_changes_nothing() {
    let mut bench = Bench::junction(5);
    bench.send(Command::Edit("pinned", "behind(nil) -> prh(go)".to_owned()));
    assert!(bench.shows("`behind` is no slot"));
    assert!(bench.lab().snapshot().edits.is_empty());
}

#[test]
fn a_saved_run_opens_to_the_same_hash_and_is_not_replaced_by_accident() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my run.ron");
    let mut bench = Bench::junction(50);
    bench.send(Command::Edit("demand", "0.4".to_owned()));
    bench.send(Command::Seek(90));
    let hash = bench.lab().player.frame.state_hash.clone().unwrap();
    bench.press(Key::S);
    bench.type_path(&path);
    bench.click("Save");
    let saved = std::fs::read_to_string(&path).unwrap();

    bench.press(Key::N);
    bench.press(Key::S);
    bench.type_path(&path);
    bench.press(Key::Enter);
    assert!(bench.shows("that file exists"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), saved);
    bench.click("Cancel");

    bench.press(Key::O);
    bench.type_path(&path);
    bench.click("Open");
    assert!(bench.shows(&format!("Replayed to the saved state, {hash}")));
}

#[test]
fn a_plot_is_exported_as_svg_and_csv() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::junction(200);
    for (name, start) in [("plot.svg", "<svg"), ("plot.csv", "series,")] {
        bench.0.get_by_role_and_label(Role::Button, "Collisions a tick").click();
        bench.settle();
        bench.click("Export as SVG or CSV…");
        bench.type_path(&folder.path().join(name));
        bench.click("Export");
        let text = std::fs::read_to_string(folder.path().join(name)).unwrap();
        assert!(text.contains(start) && text.contains("a norm was broken"), "{text}");
    }
}

#[test]
fn compared_runs_keep_in_step_through_edits_and_rewinds() {
    let mut bench = Bench::junction(1);
    bench.click("Compare");
    bench.click("base");
    bench.click("Start both");
    bench.send(Command::Seek(400));
    bench.send(Command::Edit("infringement", "0.1".to_owned()));
    bench.send(Command::Seek(123));
    let [iron, base] = &bench.lab().player.frame.snapshots[..] else {
        panic!("two runs are on show")
    };
    assert_eq!((&*iron.label, &*base.label), ("strategy = iron", "strategy = base"));
    assert_eq!((iron.tick, &iron.edits), (base.tick, &base.edits));
    bench.assert_matches_headless();
}

#[test]
fn a_verdict_follows_edits_and_its_counterexample_can_be_watched_and_left() {
    let mut bench = Bench::open("junction", &[], 1000, [1280.0, 720.0]);
    assert!(bench.shows("Proved safe if everyone obeys"));
    bench.0.get_by_label("Stop for a car crossing from your left").click();
    bench.settle();
    assert!(bench.shows("Without it, 2 cars") && bench.shows("that no norm covered"));
    bench.click("Switch off");
    assert!(bench.shows("Cars collide even if everyone obeys"));

    let hash = bench.lab().player.frame.state_hash.clone();
    bench.click("Verdict");
    bench.click("Show how");
    bench.send(Command::Seek(20));
    assert_eq!(bench.setting("infringement"), Value::Number(0.0));
    assert!(
        bench.lab().snapshot().history.marks().iter().any(|mark| mark.kind == EventKind::Conflict)
    );
    bench.click("Back to your run");
    assert_eq!(bench.lab().player.frame.state_hash, hash);
}

#[test]
fn a_car_tells_what_it_sees_and_chose() {
    let mut bench = Bench::junction(300);
    let stage = bench.0.get_by_label("World").rect();
    // The lane from the west is never empty for long.
    let mut places = (0..stage.width() as u16 / 2)
        .step_by(20)
        .map(|x| egui::pos2(stage.left() + f32::from(x), stage.center().y + 41.0));
    assert!(places.any(|place| {
        bench.0.hover_at(place);
        bench.0.drag_at(place);
        bench.0.drop_at(place);
        bench.0.run_steps(30);
        matches!(bench.lab().selection, Some(Selection::Agent(_)))
    }));
    assert!(bench.shows("What it sees") && bench.shows("What it chose"));
}

#[test]
fn the_gallery_opens_another_scene_and_an_edited_run_is_not_lost() {
    let mut bench = Bench::junction(9);
    bench.send(Command::Edit("demand", "0.4".to_owned()));
    bench.press(Key::G);
    bench.click("Open market");
    assert_eq!(bench.lab().view.world, "market");
    bench.click("Back to your run");
    assert_eq!((bench.lab().snapshot().tick, bench.setting("demand")), (9, Value::Number(0.4)));
}

#[test]
fn no_control_leaves_the_window_in_any_scene_at_usual_size_or_double_scale() {
    for name in Catalog::built_in().names() {
        for size in [[1280.0, 720.0], [640.0, 360.0]] {
            let mut bench = Bench::open(name, &[], 30, size);
            for tab in 0..bench.lab().snapshot().exhibit.tabs().len() {
                bench.0.state_mut().tab = tab;
                bench.settle();
                for button in bench.0.query_all_by_role(Role::Button) {
                    assert!(
                        button.rect().left() >= 0.0 && button.rect().right() <= size[0],
                        "{name} at {size:?}: {button:?}"
                    );
                }
            }
        }
    }
}
