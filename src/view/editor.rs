//! Adding, changing, pinning and switching off norms by hand, all as edits of `pinned` and `off`.

use itertools::Itertools;

use super::edits::Receipt;
use super::egui::{Button, Id, Ui};
use super::widgets::{card, section};
use super::{Art, Desk, Palette, icons};
use crate::param::Hold;

/// A world whose norms the user can overrule.
pub trait Editable {
    type Norm: Clone + PartialEq + Send + Sync + 'static;
    /// A norm being written, which may not be a valid one yet.
    type Form: Clone + Send + Sync + 'static;

    /// What the world calls its learner.
    const LEARNER: &str;
    /// Whether a new norm may be left unpinned, for the learner to change.
    const CAN_RELEASE: bool;

    fn held(&self, hold: Hold) -> impl Iterator<Item = &Self::Norm>;

    /// As in the parameters `pinned` and `off`.
    fn write(&self, norm: &Self::Norm) -> String;

    /// A form filled in with `norm`, or else with something to start from.
    fn form(&self, norm: Option<&Self::Norm>) -> Self::Form;

    /// Whether a form, which may be left from another scene, is of use in this one.
    fn can_show(&self, _form: &Self::Form) -> bool {
        true
    }

    /// Shows the form, and returns its norm if that can be put in force.
    fn fill_in(&self, form: &mut Self::Form, ui: &mut Ui) -> Option<Self::Norm>;
}

/// The cards of the norms that are switched off, if there are any, dimmed under a heading.
pub fn switched_off<N>(
    ui: &mut Ui,
    norms: impl Iterator<Item = N>,
    mut card: impl FnMut(N, &mut Ui),
) {
    let mut norms = norms.peekable();
    if norms.peek().is_some() {
        section(ui, "Switched off");
        ui.scope(|ui| {
            ui.multiply_opacity(0.6);
            norms.for_each(|norm| card(norm, ui));
        });
    }
}

/// The "Add a norm" button, or the editor it opens.
pub fn add_norm<W: Editable>(world: &W, ui: &mut Ui, desk: &mut Desk) {
    if !edit_draft(world, None, ui, desk)
        && ui.button("Add a norm").on_hover_text("Write a norm and put it in force").clicked()
    {
        open_draft(world, None, ui);
    }
}

/// The buttons that act on a norm under some `hold`, or the editor that one of them opens.
pub fn controls<W: Editable>(
    world: &W,
    norm: &W::Norm,
    hold: Option<Hold>,
    ui: &mut Ui,
    desk: &mut Desk,
) {
    if edit_draft(world, Some(norm), ui, desk) {
        return;
    }
    let button = |ui: &mut Ui, icon: Art, label, selected, help: &str| {
        let image = icon.image(ui.ctx(), 14.0).tint(Palette::of(ui.ctx()).text);
        ui.add(Button::new((image, label)).selected(selected)).on_hover_text(help).clicked()
    };
    ui.horizontal(|ui| {
        for (offered, icon, label, place) in [
            (Hold::Pinned, icons::PIN, "Pin", "in force as it is"),
            (Hold::Off, icons::POWER, "Switch off", "out of force"),
        ] {
            let is_held = hold == Some(offered);
            let help = format!("Keep it {place}, whatever the {} finds", W::LEARNER);
            if button(ui, icon, label, is_held, &help) {
                set_holds(world, &[(norm, (!is_held).then_some(offered))], desk);
            }
        }
        if button(ui, icons::EDIT, "Change", false, "Switch it off and put another in its place") {
            open_draft(world, Some(norm), ui);
        }
    });
}

#[derive(Clone)]
struct Draft<Form> {
    form: Form,
    is_pinned: bool,
    is_new: bool,
    /// For the last attempt to put it in force. It is kept until then, since the world may refuse.
    receipt: Receipt,
}

/// egui keeps a draft for each norm being replaced, and one for a new norm.
fn draft_id<W: Editable>(world: &W, replaced: Option<&W::Norm>) -> Id {
    Id::new(("draft", replaced.map(|norm| world.write(norm))))
}

fn open_draft<W: Editable>(world: &W, replaced: Option<&W::Norm>, ui: &Ui) {
    let form = world.form(replaced);
    let draft = Draft { form, is_pinned: true, is_new: true, receipt: Receipt::default() };
    ui.data_mut(|data| data.insert_temp(draft_id(world, replaced), draft));
}

/// Shows the draft, and returns whether there is one.
fn edit_draft<W: Editable>(
    world: &W,
    replaced: Option<&W::Norm>,
    ui: &mut Ui,
    desk: &mut Desk,
) -> bool {
    let id = draft_id(world, replaced);
    let close = |ui: &Ui| ui.data_mut(|data| data.remove::<Draft<W::Form>>(id));
    let draft = ui.data(|data| data.get_temp::<Draft<W::Form>>(id));
    let Some(mut draft) = draft.filter(|draft| world.can_show(&draft.form)) else {
        return false;
    };
    if draft.receipt.is_signed() {
        close(ui);
        desk.selection = None;
        return false;
    }
    let mut is_done = false;
    card(ui, 1.0, |ui| {
        let norm = world.fill_in(&mut draft.form, ui);
        ui.horizontal(|ui| {
            let enact = ui.add_enabled(norm.is_some(), Button::new("Put in force"));
            if let Some(norm) = norm.filter(|_| enact.clicked()) {
                put_in_force(world, &norm, replaced, draft.is_pinned, desk);
                draft.receipt = desk.edits.receipt.clone();
                is_done = desk.edits.changes.is_empty();
            }
            is_done |= ui.button("Cancel").clicked();
            if W::CAN_RELEASE {
                ui.checkbox(&mut draft.is_pinned, "Pinned").on_hover_text(format!(
                    "Unless it is pinned, the {} may change it",
                    W::LEARNER
                ));
            }
            if std::mem::take(&mut draft.is_new) {
                ui.scroll_to_cursor(None);
            }
        });
    });
    match is_done {
        true => close(ui),
        false => ui.data_mut(|data| _ = data.insert_temp(id, draft)),
    }
    true
}

fn put_in_force<W: Editable>(
    world: &W,
    norm: &W::Norm,
    replaced: Option<&W::Norm>,
    is_pinned: bool,
    desk: &mut Desk,
) {
    let dropped = replaced.filter(|old| *old != norm).map(|old| (old, Some(Hold::Off)));
    let under = |hold| dropped.into_iter().chain([(norm, hold)]).collect_vec();
    // Pinning puts it on the books, where it stays once released.
    set_holds(world, &under(Some(Hold::Pinned)), desk);
    if !is_pinned {
        desk.edit(Hold::Pinned.key(), list(world, Hold::Pinned, &under(None)));
    }
}

fn set_holds<W: Editable>(world: &W, changes: &[(&W::Norm, Option<Hold>)], desk: &mut Desk) {
    for hold in [Hold::Pinned, Hold::Off] {
        let text = list(world, hold, changes);
        if text != desk.settings.field::<String>(hold.key()) {
            desk.edit(hold.key(), text);
        }
    }
}

/// The norms that would be under `hold` after `changes`, as text.
fn list<W: Editable>(world: &W, hold: Hold, changes: &[(&W::Norm, Option<Hold>)]) -> String {
    let untouched =
        world.held(hold).filter(|norm| changes.iter().all(|(changed, _)| changed != norm));
    let added = changes.iter().filter(|(_, new)| *new == Some(hold)).map(|(norm, _)| *norm);
    untouched.chain(added).map(|norm| world.write(norm)).join("; ")
}
