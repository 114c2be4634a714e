//! The laboratory with no window, for tests that drive it through its widgets.

use std::time::{Duration, Instant};

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::Lab;
use crate::Catalog;
use crate::scene::Scene;
use crate::view::bench::themed;
use crate::view::egui::accesskit::Role;
use crate::view::egui::{Key, Modifiers, Theme};
use crate::view::{Screen, Views};

/// Far longer than any test waits, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(180);

pub fn open(scene: Scene, size: [f32; 2], frame_seconds: f32) -> Harness<'static, Lab> {
    open_at(scene, None, size, frame_seconds)
}

pub fn open_at(
    scene: Scene,
    at: Option<u64>,
    size: [f32; 2],
    frame_seconds: f32,
) -> Harness<'static, Lab> {
    let lab = Lab::new(Catalog::built_in(), Views::built_in(), scene, at, Theme::Dark).unwrap();
    let show = themed(|ui, lab: &mut Lab| _ = lab.show(ui));
    Harness::builder().with_size(size).with_step_dt(frame_seconds).build_ui_state(show, lab)
}

/// Shows frames until the laboratory's other threads have brought about `is_done`.
#[track_caller]
pub fn wait_until(harness: &mut Harness<Lab>, is_done: impl Fn(&Lab) -> bool) {
    harness.run_steps(3);
    let start = Instant::now();
    while !is_done(harness.state()) {
        assert!(start.elapsed() < PATIENCE, "waited in vain, with this on show: {harness:#?}");
        std::thread::sleep(Duration::from_millis(2));
        harness.step();
    }
    harness.run_steps(3);
}

/// Types over what a field holds.
pub fn retype(harness: &Harness<Lab>, role: Role, label: &str, text: &str) {
    harness.get_by_role_and_label(role, label).focus();
    harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
    harness.get_by_role_and_label(role, label).type_text(text);
}

pub fn shows(harness: &Harness<Lab>, text: &str) -> bool {
    harness.query_all_by_label_contains(text).next().is_some()
}
