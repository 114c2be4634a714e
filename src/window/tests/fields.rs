//! Typing into the seed, the speed and the parameters.

use egui_kittest::kittest::AccessKitNode;

use super::*;
use crate::view::egui::Event;
use crate::window::player::Speed;

impl Bench {
    /// Focuses the number field that shows `value`, and types over it if there is `text`.
    fn enter_number(&mut self, value: f64, text: Option<&str>) {
        let shows_it = move |node: &AccessKitNode| {
            node.role() == Role::SpinButton && node.numeric_value() == Some(value)
        };
        self.0.get_by(shows_it).click();
        self.settle();
        assert!(self.0.ctx.text_edit_focused());
        text.into_iter().for_each(|text| self.0.event(Event::Text(text.to_owned())));
        self.settle();
    }
}

#[test]
fn a_number_is_changed_only_by_typing_another_and_not_escaping() {
    let mut bench = Bench::open("junction", &["demand=0.123456"], 5, USUAL);
    for (text, key) in [(None, Key::Enter), (Some("0.9"), Key::Escape)] {
        bench.enter_number(0.123456, text);
        bench.press(key);
        assert_eq!(bench.lab().snapshot().edits, []);
    }
    bench.enter_number(0.123456, Some("0.123"));
    bench.press(Key::Enter);
    assert_eq!(bench.setting("demand"), Value::Number(0.123));
}

#[test]
fn visiting_the_speed_field_leaves_the_speed_alone() {
    let mut bench = Bench::junction(5);
    bench.0.state_mut().set_speed(7.25);
    bench.settle();
    for (text, key, speed) in
        [(None, Key::Enter, 7.25), (Some("40"), Key::Escape, 7.25), (Some("40"), Key::Enter, 40.0)]
    {
        bench.enter_number(7.25, text);
        bench.press(key);
        assert_eq!(bench.lab().playback.speed, Speed::Fixed(speed));
    }
}

#[test]
fn escape_drops_a_typed_seed_and_enter_applies_it() {
    let mut bench = Bench::junction(5);
    for (key, seed, tick) in [(Key::Escape, 1, 5), (Key::Enter, 77, 0)] {
        bench.retype(Role::TextInput, "Seed", "77");
        bench.press(key);
        assert_eq!((bench.lab().scene.seed, bench.lab().snapshot().tick), (seed, tick));
        assert_eq!(bench.0.get_by_label("Seed").value(), Some(seed.to_string()));
    }
}

#[test]
fn half_typed_text_waits_while_other_controls_are_used() {
    const FIELD: Role = Role::MultilineTextInput;
    let mut bench = Bench::open("highway", &[], 5, USUAL);
    let text = |bench: &Bench, label| bench.0.get_by_role_and_label(FIELD, label).value().unwrap();
    bench.retype(FIELD, "Objective", "duration <= 50");
    bench.retype(FIELD, "Norms to start from", "(always,");
    bench.0.get_by_role_and_label(Role::Slider, "Compliance").click();
    bench.settle();
    let edited: Vec<_> = bench.lab().snapshot().edits.iter().map(|edit| edit.key).collect();
    assert_eq!(edited, ["compliance"]);
    assert_eq!(text(&bench, "Norms to start from"), "(always,");

    bench.0.get_all_by_label("Revert").next().unwrap().click();
    bench.settle();
    assert_eq!(text(&bench, "Norms to start from"), "");
    bench.click("Apply");
    assert_eq!(bench.setting("objective"), Value::Text("duration <= 50".to_owned()));
    assert!(!bench.shows("Apply"));
}

#[test]
fn a_number_counts_when_its_tab_is_left() {
    let mut bench = Bench::open("junction", &["demand=0.123456"], 5, [900.0, 720.0]);
    bench.click("Settings");
    bench.enter_number(0.123456, Some("0.9"));
    bench.click("Network");
    assert_eq!(bench.setting("demand"), Value::Number(0.9));
}
