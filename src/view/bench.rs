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
}

/// Shows widgets in Giveway's fonts, which take effect in the frame after the one that installs them.
pub fn themed<S>(mut show: impl FnMut(&mut Ui, &mut S)) -> impl FnMut(&mut Ui, &mut S) {
    let mut has_fonts = false;
    move |ui, state| match std::mem::replace(&mut has_fonts, true) {
        true => show(ui, state),
        false => install_theme(ui.ctx()),
    }
}

pub fn open(name: &str, settings: &[&str], tick: u64) -> Harness<'static, Bench> {
    let mut scene = Catalog::built_in().scene(name).unwrap();
    settings.iter().for_each(|setting| scene.set(setting).unwrap());
    let mut simulation = scene.start().unwrap();
    simulation.run_to(tick);
    let view = Views::built_in().find(scene.model.name()).unwrap();
    let bench = Bench { simulation, selection: None, tab: 0, view };
    let mut harness =
        Harness::builder().with_size(vec2(336.0, 900.0)).build_ui_state(themed(show), bench);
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
