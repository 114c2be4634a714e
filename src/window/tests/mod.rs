//! The laboratory, driven through its widgets, which are found by their labels.

mod comparing;
mod fields;
mod files;
mod layout;
mod leaving;
mod norms;
mod time;

use std::path::Path;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::player::Command;
use super::{Lab, harness};
use crate::Catalog;
use crate::param::Value;
use crate::view::Edits;
use crate::view::egui::Key;
use crate::view::egui::accesskit::Role;

const USUAL: [f32; 2] = [1280.0, 720.0];

struct Bench(Harness<'static, Lab>);

impl Bench {
    /// A scene, paused at `tick`.
    fn open(name: &str, settings: &[&str], tick: u64, size: [f32; 2]) -> Self {
        let mut scene = Catalog::built_in().scene(name).unwrap();
        settings.iter().for_each(|setting| scene.set(setting).unwrap());
        let mut bench = Self(harness::open_at(scene, Some(tick), size, 1.0 / 60.0));
        bench.settle();
        bench
    }

    fn junction(tick: u64) -> Self {
        Self::open("junction", &["strategy=iron", "verdict=false"], tick, USUAL)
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

    fn edit(&mut self, key: &'static str, value: &str) {
        self.send(Command::Edit(Edits::one(key, value)));
    }

    fn retype(&mut self, role: Role, label: &str, text: &str) {
        harness::retype(&self.0, role, label, text);
        self.settle();
    }

    fn type_path(&mut self, path: &Path) {
        self.retype(Role::TextInput, "File", &path.to_string_lossy());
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
