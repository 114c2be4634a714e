//! The highway's side panel.

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use itertools::Itertools;

use super::Highway;
use crate::param::Hold;
use crate::view::bench::{self, Bench, click, inspect};
use crate::view::{Exhibit, Selection, egui};
use crate::worlds::highway::Law;

const LIMIT: &str = "(km>=3 & type=truck, speed>=90, km>=9)";

fn open() -> Harness<'static, Bench> {
    bench::open("highway", &[&format!("norms={LIMIT}")], 200)
}

fn inspecting_the_limit() -> Harness<'static, Bench> {
    let mut harness = open();
    harness.get_by_label_contains("90 km/h").click();
    harness.run_steps(3);
    harness
}

fn law<'a>(harness: &'a Harness<Bench>) -> &'a Law {
    harness.state().simulation.world().resource()
}

fn in_force(harness: &Harness<Bench>) -> String {
    law(harness).norms().iter().join("; ")
}

#[test]
fn a_norm_is_pinned_switched_off_and_on_again_from_its_inspector() {
    let mut harness = inspecting_the_limit();
    click(&mut harness, "Pin");
    assert_eq!(law(&harness).statutes().held(Hold::Pinned).len(), 1);
    click(&mut harness, "Switch off");
    assert_eq!(in_force(&harness), "");
    harness.get_by_label("Nowhere: it is switched off.");
    click(&mut harness, "Switch off");
    assert_eq!(in_force(&harness), LIMIT);
}

#[test]
fn the_form_changes_a_norm_and_keeps_the_rest_of_it() {
    let mut harness = inspecting_the_limit();
    for label in ["Change", "Least gap", "Pinned", "Put in force"] {
        click(&mut harness, label);
    }
    assert_eq!(in_force(&harness), "(km>=3 & type=truck, dist<=15, km>=9)");
    assert_eq!(law(&harness).statutes().held(Hold::Pinned), []);
    assert_eq!(harness.state().selection, None);
}

#[test]
fn the_inspector_stays_with_its_norm_when_others_come_and_go() {
    const OTHER: &str = "(always, dist<=9, never)";
    let mut harness = inspecting_the_limit();
    let enforce = |harness: &mut Harness<Bench>, norms: &str| {
        harness.state_mut().simulation.edit("norms", norms).unwrap();
        harness.run_steps(2);
    };
    enforce(&mut harness, OTHER);
    harness.get_by_label_contains("This norm does not stand at this tick");
    enforce(&mut harness, &format!("{OTHER}; {LIMIT}"));
    click(&mut harness, "Switch off");
    assert_eq!(in_force(&harness), OTHER);
}

#[test]
fn a_typed_norm_is_put_in_force_only_once_it_fits_the_road() {
    let mut harness = open();
    click(&mut harness, "Add a norm");
    for (text, expected) in [
        ("(type=bus, speed>=80, never)", LIMIT.to_owned()),
        ("(speed>=100, dist<=30, never)", format!("{LIMIT}; (speed>=100, dist<=30, never)")),
    ] {
        let field = |harness: &Harness<Bench>| {
            harness.get_by_label("Condition, prohibition, deadline").focus()
        };
        field(&harness);
        harness.run_steps(2);
        harness.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::A);
        harness.event(egui::Event::Text(text.into()));
        harness.run_steps(3);
        click(&mut harness, "Put in force");
        assert_eq!(in_force(&harness), expected);
    }
}

#[test]
fn a_vehicles_inspector_tells_whether_it_obeys() {
    let mut harness = open();
    let highway = Highway::capture(&harness.state().simulation, None);
    for (obeys, text) in [
        (true, "Detached: it applies now. This driver obeys it."),
        (false, "Violated. This driver ignores it."),
    ] {
        let mut bound = highway.traffic.0.iter().filter(|it| it.monitors[0].detached);
        let id = bound.find(|it| it.obeys[0] == obeys).unwrap().vehicle.id;
        inspect(&mut harness, Selection::Agent(id));
        harness.get_by_label(text);
    }
}
