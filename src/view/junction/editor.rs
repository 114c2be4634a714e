//! Adding, changing, pinning and switching off norms by hand, all as edits of `pinned` and `off`.

use super::Junction;
use super::picture::picture;
use crate::synthesis::{Hold, Node, Norm, Term};
use crate::view::egui::{Button, ComboBox, Grid, Id, Ui};
use crate::view::widgets::card;
use crate::view::{Desk, Palette, icons};

/// A norm being written, and the one it will replace.
#[derive(Clone)]
struct Draft {
    norm: Norm,
    replaces: Option<Norm>,
    is_new: bool,
}

/// The "Add a norm" button, or the editor it opens.
pub fn add_norm(junction: &Junction, ui: &mut Ui, desk: &mut Desk) {
    let id = Id::new("new norm");
    if !edit_draft(junction, id, ui, desk)
        && ui.button("Add a norm").on_hover_text("Write a norm and pin it in force").clicked()
    {
        let norm = junction.vocabulary.grammar().slots().iter().map(|_| Term::ANYTHING).collect();
        ui.data_mut(|data| data.insert_temp(id, Draft { norm, replaces: None, is_new: true }));
    }
}

/// The buttons that act on one norm, or the editor that one of them opens.
pub fn controls(junction: &Junction, node: &Node, ui: &mut Ui, desk: &mut Desk) {
    let id = Id::new(("changed norm", &node.norm));
    if edit_draft(junction, id, ui, desk) {
        return;
    }
    ui.horizontal(|ui| {
        let mut button = |icon: crate::view::Art, label, selected, help| {
            let image = icon.image(ui.ctx(), 14.0).tint(Palette::of(ui.ctx()).text);
            ui.add(Button::new((image, label)).selected(selected)).on_hover_text(help).clicked()
        };
        for (hold, icon, label, help) in [
            (Hold::Pinned, icons::PIN, "Pin", "Keep it in force, whatever the strategy finds"),
            (
                Hold::Off,
                icons::POWER,
                "Switch off",
                "Keep it out of force, whatever the strategy finds",
            ),
        ] {
            let is_held = node.hold == Some(hold);
            if button(icon, label, is_held, help) {
                set_holds(junction, &[(&node.norm, (!is_held).then_some(hold))], desk);
            }
        }
        if button(icons::EDIT, "Change", false, "Switch it off and pin another in its place") {
            let draft =
                Draft { norm: node.norm.clone(), replaces: Some(node.norm.clone()), is_new: true };
            ui.data_mut(|data| data.insert_temp(id, draft));
        }
    });
}

/// Shows the draft kept under `id`, if there is one.
fn edit_draft(junction: &Junction, id: Id, ui: &mut Ui, desk: &mut Desk) -> bool {
    let grammar = junction.vocabulary.grammar();
    let taxonomy = grammar.taxonomy();
    // A draft left from a scene with other terms is of no use here.
    let is_of_this_grammar = |draft: &Draft| {
        draft.norm.terms().iter().all(|term| taxonomy.terms().any(|known| known == *term))
    };
    let Some(mut draft) = ui.data(|data| data.get_temp::<Draft>(id)).filter(is_of_this_grammar)
    else {
        return false;
    };
    let mut is_open = true;
    card(ui, 1.0, |ui| {
        ui.horizontal(|ui| {
            picture(ui, &junction.vocabulary, &draft.norm, 27.0, Palette::of(ui.ctx()).complying);
            ui.vertical(|ui| ui.label(junction.vocabulary.sentence(&draft.norm)));
        });
        Grid::new(id).show(ui, |ui| {
            for (slot, name) in grammar.slots().iter().enumerate() {
                let label = ui.label(name);
                let mut chosen = draft.norm.terms()[slot];
                let choice =
                    ComboBox::from_id_salt(slot).width(210.0).selected_text(taxonomy.name(chosen));
                let shown = choice.show_ui(ui, |ui| {
                    for term in taxonomy.terms() {
                        ui.selectable_value(&mut chosen, term, taxonomy.name(term));
                    }
                });
                shown.response.labelled_by(label.id);
                draft.norm = draft.norm.with(slot, chosen);
                ui.end_row();
            }
        });
        let can_apply = !grammar.extension([&draft.norm]).is_clear();
        if !can_apply {
            ui.weak("No car on this map can ever see that.");
        }
        ui.horizontal(|ui| {
            if ui.add_enabled(can_apply, Button::new("Put in force")).clicked() {
                let replaced = draft
                    .replaces
                    .iter()
                    .filter(|old| **old != draft.norm)
                    .map(|old| (old, Some(Hold::Off)));
                set_holds(
                    junction,
                    &replaced.chain([(&draft.norm, Some(Hold::Pinned))]).collect::<Vec<_>>(),
                    desk,
                );
                is_open = false;
            }
            is_open &= !ui.button("Cancel").clicked();
            if std::mem::take(&mut draft.is_new) {
                ui.scroll_to_cursor(None);
            }
        });
    });
    ui.data_mut(
        |data| {
            if is_open { _ = data.insert_temp(id, draft) } else { data.remove::<Draft>(id) }
        },
    );
    true
}

fn set_holds(junction: &Junction, changes: &[(&Norm, Option<Hold>)], desk: &mut Desk) {
    let network = junction.regulator.network();
    let untouched =
        network.nodes().iter().filter(|node| changes.iter().all(|(norm, _)| **norm != node.norm));
    let holds: Vec<_> =
        untouched.map(|node| (&node.norm, node.hold)).chain(changes.iter().copied()).collect();
    for (key, hold) in [("pinned", Hold::Pinned), ("off", Hold::Off)] {
        let text = network
            .grammar()
            .write_all(holds.iter().filter(|(_, held)| *held == Some(hold)).map(|(norm, _)| *norm));
        if text != desk.settings.field::<String>(key) {
            desk.edit(key, text);
        }
    }
}
