//! A world's side panel for tests, driven by its labels, with its edits applied to a real run.

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::egui::{Ui, vec2};
use super::{Desk, Selection, View, Views, install_theme};
use crate::Catalog;
use crate::sim::Simulation;

pub struct Bench {
    pub simulation: Simulation,
    pub selection: Option<Selection>,
    pub tab: usize,
    view: View,
    has_fonts: bool,
}

pub fn open(name: &str, settings: &[&str], tick: u64) -> Harness<'static, Bench> {
    let mut scene = Catalog::built_in().scene(name).unwrap();
    settings.iter().for_each(|setting| scene.set(setting).unwrap());
    let mut simulation = scene.start().unwrap();
    simulation.run_to(tick);
    let view = Views::built_in().find(scene.model.name()).unwrap();
    let bench = Bench { simulation, selection: None, tab: 0, view, has_fonts: false };
    let mut harness = Harness::builder().with_size(vec2(336.0, 900.0)).build_ui_state(show, bench);
    harness.run_steps(2);
    harness
}

pub fn click(harness: &mut Harness<Bench>, label: &str) {
    harness.get_by_label(label).click();
    harness.run_steps(3);
}

pub fn inspect(harness: &mut Harness<Bench>, selection: Selection) {
    harness.state_mut().selection = Some(selection);
    harness.run_steps(2);
}

fn show(ui: &mut Ui, bench: &mut Bench) {
    if !std::mem::replace(&mut bench.has_fonts, true) {
        return install_theme(ui.ctx());
    }
    let exhibit = (bench.view.capture)(&bench.simulation, None);
    let settings = bench.simulation.settings().clone();
    let mut desk = Desk::new(&settings, true, 900.0);
    desk.selection = bench.selection;
    match bench.selection {
        Some(selection) => exhibit.inspect(selection, ui, &mut desk),
        None => exhibit.panel(bench.tab, ui, &mut desk),
    }
    bench.selection = desk.selection;
    for (key, text) in desk.edits.changes {
        bench.simulation.edit(key, &text).unwrap();
    }
    desk.edits.receipt.sign();
}
