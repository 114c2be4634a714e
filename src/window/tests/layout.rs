//! Everything fits, at the usual size and at double scale.

use egui_kittest::Node;
use egui_kittest::kittest::{AccessKitNode, NodeT};

use super::*;
use crate::view::egui::{Event, Modifiers, MouseWheelUnit, Pos2, Shape, TouchPhase, pos2, vec2};

/// The usual window at a scale of 200%.
const SMALL: [f32; 2] = [640.0, 360.0];

impl Bench {
    fn controls(&self) -> Vec<Node<'_>> {
        use Role::*;
        let roles = [
            Button,
            CheckBox,
            ComboBox,
            Link,
            MultilineTextInput,
            RadioButton,
            Slider,
            SpinButton,
            TextInput,
        ];
        self.0.query_all_by(move |node: &AccessKitNode| roles.contains(&node.role())).collect()
    }

    fn turn_wheel(&mut self, over: Pos2, points: f32) {
        self.0.hover_at(over);
        self.0.event(Event::MouseWheel {
            unit: MouseWheelUnit::Point,
            delta: vec2(0.0, points),
            phase: TouchPhase::Move,
            modifiers: Modifiers::NONE,
        });
        self.0.run_steps(20);
    }

    /// Every control from the `first` on is wholly inside the window, once it has been scrolled to.
    fn assert_within_reach(&mut self, first: usize, what: &str) {
        self.settle();
        let window = self.0.ctx.content_rect().expand(0.5);
        assert!(first < self.controls().len(), "{what} has no controls");
        for index in first..self.controls().len() {
            let is_inside = |bench: &Self| {
                let control = bench.controls()[index];
                let rect = control.rect();
                // A long text scrolls within its field.
                let is_text = control.accesskit_node().role() == Role::MultilineTextInput;
                window.x_range().contains(rect.left())
                    && window.x_range().contains(rect.right())
                    && if is_text { window.intersects(rect) } else { window.contains_rect(rect) }
            };
            for _ in 0..20 {
                if is_inside(self) {
                    break;
                }
                let place = self.controls()[index].rect().center();
                self.turn_wheel(pos2(place.x, window.center().y), window.center().y - place.y);
            }
            let control = self.controls()[index];
            assert!(is_inside(self), "{what} in {window}: {} is {control:?}", control.rect());
        }
    }
}

#[test]
fn every_control_of_every_scene_and_tab_is_within_reach() {
    for (name, size) in itertools::iproduct!(Catalog::built_in().names(), [USUAL, SMALL]) {
        let mut bench = Bench::open(name, &[], 30, size);
        // The settings are the last tab wherever they have no column.
        for tab in 0..=bench.lab().snapshot().exhibit.tabs().len() {
            bench.0.state_mut().tab = tab;
            bench.assert_within_reach(0, &format!("{name}, tab {tab}"));
        }
        bench.0.get_by_label("More settings").click_accesskit();
        bench.0.run_steps(20);
        bench.assert_within_reach(0, &format!("{name}, more settings"));
    }
}

#[test]
fn every_control_of_the_dialogs_and_editors_is_within_reach() {
    for (name, size) in itertools::iproduct!(["junction", "highway"], [USUAL, SMALL]) {
        let mut bench = Bench::open(name, &[], 30, size);
        let behind = bench.controls().len();
        for key in [Key::G, Key::C, Key::O, Key::S, Key::V, Key::F1] {
            bench.press(key);
            assert!(bench.lab().dialog.is_some());
            bench.assert_within_reach(behind, &format!("{name}, dialog {key:?}"));
            bench.0.state_mut().dialog = None;
            bench.settle();
        }
        bench.0.get_by_label("Add a norm").click_accesskit();
        bench.assert_within_reach(0, &format!("{name}, editor"));
        assert!(bench.shows("Put in force"));
    }
}

#[test]
fn a_long_title_is_presented_whole() {
    let title = "A title so long that it could never share a row with the tick and the badges";
    for size in [USUAL, SMALL] {
        let mut bench = Bench::open("junction", &[], 1000, size);
        bench.0.state_mut().scene.title = title.to_owned();
        bench.press(Key::P);
        let painted = bench.0.output().shapes.iter().find_map(|clipped| match &clipped.shape {
            Shape::Text(text) if text.galley.text() == title => Some((text, clipped.clip_rect)),
            _ => None,
        });
        let (text, clip) = painted.unwrap();
        assert!(!text.galley.elided && clip.contains_rect(text.visual_bounding_rect()), "{size:?}");
    }
}
