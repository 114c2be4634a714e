//! Inspecting cars and norms, and overruling the learner.

use super::*;
use crate::sim::EventKind;
use crate::view::{Selection, egui};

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
    assert!(matches!(bench.lab().selection, Some(Selection::Norm(_))));
    bench.click("Switch off");
    assert_eq!((bench.setting("off"), bench.setting("pinned")), (norm, Value::Text(String::new())));
    bench.assert_matches_headless();
}

#[test]
fn a_refused_edit_is_explained_and_changes_nothing() {
    let mut bench = Bench::junction(5);
    bench.edit("pinned", "behind(nil) -> prh(go)");
    assert!(bench.shows("`behind` is no slot"));
    assert!(bench.lab().snapshot().edits.is_empty());
}

#[test]
fn a_verdict_follows_edits_and_its_counterexample_can_be_watched_and_left() {
    let mut bench = Bench::open("junction", &[], 1000, USUAL);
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
fn a_refused_change_of_a_norm_keeps_both_the_norm_and_the_draft() {
    let limits: Vec<_> = (1..=8).map(|n| format!("(always, speed>=1{n}5, never)")).collect();
    let mut bench = Bench::open("highway", &[&format!("norms={}", limits.join("; "))], 5, USUAL);
    bench.0.get_by_label_contains("115 km/h").click();
    bench.settle();
    for label in ["Change", "Least gap", "Put in force"] {
        bench.click(label);
    }
    assert!(bench.shows("at most 8 norms"));
    assert_eq!(bench.lab().snapshot().edits, []);
    let draft = bench.0.get_by_label("Condition, prohibition, deadline").value();
    assert_eq!(draft.as_deref(), Some("(always, dist<=15, never)"));
}

#[test]
fn edits_asked_for_together_are_made_together_or_not_at_all() {
    let mut bench = Bench::junction(5);
    let mut edits = Edits::one("demand", "0.4");
    edits.changes.push(("pinned", "behind(nil) -> prh(go)".to_owned()));
    let receipt = edits.receipt.clone();
    bench.send(Command::Edit(edits));
    assert!(bench.lab().snapshot().edits.is_empty() && !receipt.is_signed());
}
