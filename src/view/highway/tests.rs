//! The side panel, driven by its labels, with its edits applied to a real run.

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use itertools::Itertools;

use super::Highway;
use crate::Catalog;
use crate::param::Hold;
use crate::sim::Simulation;
use crate::view::egui::{self, Ui, vec2};
use crate::view::{Desk, Exhibit, Selection, install_theme};
use crate::worlds::highway::Law;

const LIMIT: &str = "(km>=3 & type=truck, speed>=90, km>=9)";

struct Bench {
    simulation: Simulation,
    selection: Option<Selection>,
    has_fonts: bool,
}

fn show(ui: &mut Ui, bench: &mut Bench) {
    if !std::mem::replace(&mut bench.has_fonts, true) {
        return install_theme(ui.ctx());
    }
    let (highway, settings) =
        (Highway::capture(&bench.simulation, None), bench.simulation.settings().clone());
    let mut desk = Desk::new(&settings, true, 900.0);
    desk.selection = bench.selection;
    match bench.selection {
        Some(selection) => highway.inspect(selection, ui, &mut desk),
        None => highway.panel(0, ui, &mut desk),
    }
    bench.selection = desk.selection;
    for (key, text) in desk.edits {
        bench.simulation.edit(key, &text).unwrap();
    }
}

fn open(selection: Option<Selection>) -> Harness<'static, Bench> {
    let mut scene = Catalog::built_in().scene("highway").unwrap();
    scene.set(&format!("norms={LIMIT}")).unwrap();
    let mut simulation = scene.start().unwrap();
    simulation.run_to(200);
    let bench = Bench { simulation, selection, has_fonts: false };
    let mut harness = Harness::builder().with_size(vec2(336.0, 900.0)).build_ui_state(show, bench);
    harness.run_steps(2);
    harness
}

fn click(harness: &mut Harness<Bench>, label: &str) {
    harness.get_by_label(label).click();
    harness.run_steps(3);
}

fn law<'a>(harness: &'a Harness<Bench>) -> &'a Law {
    harness.state().simulation.world().resource()
}

fn in_force(harness: &Harness<Bench>) -> String {
    law(harness).norms().iter().join("; ")
}

#[test]
fn a_norm_is_pinned_switched_off_and_on_again_from_its_inspector() {
    let mut harness = open(Some(Selection::Norm(0)));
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
    let mut harness = open(Some(Selection::Norm(0)));
    for label in ["Change", "Least gap", "Pinned", "Put in force"] {
        click(&mut harness, label);
    }
    assert_eq!(in_force(&harness), "(km>=3 & type=truck, dist<=15, km>=9)");
    assert_eq!(law(&harness).statutes().held(Hold::Pinned), []);
}

#[test]
fn a_typed_norm_is_put_in_force_only_once_it_fits_the_road() {
    let mut harness = open(None);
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
    let mut harness = open(None);
    let highway = Highway::capture(&harness.state().simulation, None);
    for (obeys, text) in [
        (true, "Detached: it applies now. This driver obeys it."),
        (false, "Violated. This driver ignores it."),
    ] {
        let mut bound = highway.traffic.0.iter().filter(|it| it.monitors[0].detached);
        let id = bound.find(|it| it.obeys[0] == obeys).unwrap().vehicle.id;
        harness.state_mut().selection = Some(Selection::Agent(id));
        harness.run_steps(2);
        harness.get_by_label(text);
    }
}
