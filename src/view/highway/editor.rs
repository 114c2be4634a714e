//! Adding, changing, pinning and switching off norms by hand, all as edits of `pinned` and `off`.

use itertools::Itertools;

use super::signs::Zone;
use super::{Highway, cards};
use crate::param::Hold;
use crate::revision::{Atom, Formula, Literal, Norm, Op};
use crate::view::egui::{
    Button, ComboBox, DragValue, Grid, Id, Slider, SliderClamping, TextEdit, TextStyle, Ui,
};
use crate::view::widgets::card;
use crate::view::{Art, Desk, Palette, icons};
use crate::words::percent;
use crate::worlds::highway::{Variable, plural};

/// A norm being written. Its text is the truth, which the form reads and writes.
#[derive(Clone)]
struct Draft {
    text: String,
    replaces: Option<Norm>,
    is_pinned: bool,
}

/// The "Add a norm" button, or the editor it opens.
pub fn add_norm(highway: &Highway, ui: &mut Ui, desk: &mut Desk) {
    let id = Id::new("new highway norm");
    if !edit_draft(highway, id, ui, desk)
        && ui.button("Add a norm").on_hover_text("Write a norm and put it in force").clicked()
    {
        open(id, "(always, speed>=100, never)".into(), None, ui);
    }
}

fn open(id: Id, text: String, replaces: Option<Norm>, ui: &Ui) {
    let draft = Draft { text, replaces, is_pinned: true };
    ui.data_mut(|data| _ = data.insert_temp(id, draft));
}

/// The buttons that act on one norm, or the editor that one of them opens.
pub fn controls(highway: &Highway, zone: &Zone, ui: &mut Ui, desk: &mut Desk) {
    let id = Id::new(("changed highway norm", zone.norm.to_string()));
    if edit_draft(highway, id, ui, desk) {
        return;
    }
    let button = |ui: &mut Ui, icon: Art, label, selected, help| {
        let image = icon.image(ui.ctx(), 14.0).tint(Palette::of(ui.ctx()).text);
        ui.add(Button::new((image, label)).selected(selected)).on_hover_text(help).clicked()
    };
    ui.horizontal(|ui| {
        for (hold, icon, label, help) in [
            (
                Hold::Pinned,
                icons::PIN,
                "Pin",
                "Keep it in force as it is, whatever the reviser finds",
            ),
            (
                Hold::Off,
                icons::POWER,
                "Switch off",
                "Keep it out of force, whatever the reviser finds",
            ),
        ] {
            let is_held = zone.hold == Some(hold);
            if button(ui, icon, label, is_held, help) {
                set_holds(highway, &[(&zone.norm, (!is_held).then_some(hold))], desk);
            }
        }
        if button(ui, icons::EDIT, "Change", false, "Switch it off and put another in its place") {
            open(id, zone.norm.to_string(), Some(zone.norm.clone()), ui);
        }
    });
}

/// Shows the draft kept under `id`, if there is one.
fn edit_draft(highway: &Highway, id: Id, ui: &mut Ui, desk: &mut Desk) -> bool {
    let Some(mut draft) = ui.data(|data| data.get_temp::<Draft>(id)) else {
        return false;
    };
    let parsed = draft.text.parse::<Norm>().map_err(|error| error.to_string());
    let zone = parsed.and_then(|norm| Zone::new(&norm, &highway.fleet, &highway.road));
    let mut is_open = true;
    card(ui, 1.0, |ui| {
        let label = ui.weak("Condition, prohibition, deadline");
        let field =
            TextEdit::singleline(&mut draft.text).id(id.with("text")).font(TextStyle::Monospace);
        ui.add(field.desired_width(f32::INFINITY)).labelled_by(label.id);
        match &zone {
            Err(error) => _ = ui.colored_label(Palette::of(ui.ctx()).bad, error),
            Ok(zone) => {
                if let Some(limit) = Limit::of(&zone.norm, highway.road.sections) {
                    let edited = limit.clone().edit(highway, ui);
                    if edited != limit {
                        draft.text = edited.norm(highway.road.sections).to_string();
                    }
                }
                cards::picture(highway, zone, ui);
                preview(highway, zone, ui);
            }
        }
        ui.horizontal(|ui| {
            if let (true, Ok(zone)) =
                (ui.add_enabled(zone.is_ok(), Button::new("Put in force")).clicked(), &zone)
            {
                enact(highway, &zone.norm, &draft, desk);
                is_open = false;
            }
            is_open &= !ui.button("Cancel").clicked();
            ui.checkbox(&mut draft.is_pinned, "Pinned")
                .on_hover_text("Unless it is pinned, the reviser may change it");
        });
    });
    ui.data_mut(|data| match is_open {
        true => _ = data.insert_temp(id, draft),
        false => data.remove::<Draft>(id),
    });
    true
}

fn preview(highway: &Highway, zone: &Zone, ui: &mut Ui) {
    let confusion = zone.law.judge(&highway.latest.trips);
    if confusion.total() > 0 {
        ui.small(format!(
            "{} of the latest journeys would violate it, for {} accuracy. Only enforcing it shows its effect.",
            percent(confusion.violating_share()),
            percent(confusion.accuracy())
        ));
    }
}

fn enact(highway: &Highway, norm: &Norm, draft: &Draft, desk: &mut Desk) {
    let replaced =
        draft.replaces.iter().filter(|old| *old != norm).map(|old| (old, Some(Hold::Off)));
    let under = |hold| replaced.clone().chain([(norm, hold)]).collect_vec();
    // Pinning puts it on the books, where it stays once released.
    set_holds(highway, &under(Some(Hold::Pinned)), desk);
    if !draft.is_pinned {
        desk.edit("pinned", held(highway, Hold::Pinned, &under(None)));
    }
    desk.selection = None;
}

fn set_holds(highway: &Highway, changes: &[(&Norm, Option<Hold>)], desk: &mut Desk) {
    for (key, hold) in [("off", Hold::Off), ("pinned", Hold::Pinned)] {
        let text = held(highway, hold, changes);
        if text != held(highway, hold, &[]) {
            desk.edit(key, text);
        }
    }
}

/// The norms that would be under `hold` after `changes`, as text.
fn held(highway: &Highway, hold: Hold, changes: &[(&Norm, Option<Hold>)]) -> String {
    let now = highway.law.statutes().held(hold).iter();
    let untouched = now.filter(|norm| changes.iter().all(|(changed, _)| changed != norm));
    let added = changes.iter().filter(|(_, new)| *new == Some(hold)).map(|(norm, _)| *norm);
    untouched.chain(added).join("; ")
}

/// A norm of the paper's shape, which a form can show: one group, one limit, one stretch.
#[derive(Clone, Debug, PartialEq)]
struct Limit {
    group: Option<String>,
    variable: Variable,
    value: f64,
    first: usize,
    last: usize,
}

impl Limit {
    fn of(norm: &Norm, sections: usize) -> Option<Self> {
        let about = |formula: &Formula, variable: Variable| {
            formula
                .atoms()
                .find(|atom| atom.variable == variable.name())
                .map(|atom| atom.value.clone())
        };
        let section =
            |formula| about(formula, Variable::Km).and_then(|it| it.number()).map(|it| it as usize);
        let rule = norm.prohibition.atoms().next()?;
        let limit = Self {
            group: match about(&norm.condition, Variable::Type) {
                Some(Literal::Text(name)) => Some(name),
                _ => None,
            },
            variable: rule.variable.parse().ok()?,
            value: rule.value.number()?,
            first: section(&norm.condition).unwrap_or(1),
            last: section(&norm.deadline).map_or(sections, |until| until.saturating_sub(1)),
        };
        // The form must not drop anything that the norm says.
        let atoms = |norm: &Norm| {
            norm.atoms().map(Atom::to_string).filter(|it| it != "km>=1").sorted().collect_vec()
        };
        let is_whole =
            norm.condition.disjuncts.len() == 1 && atoms(&limit.norm(sections)) == atoms(norm);
        (is_whole && (1..=limit.last).contains(&limit.first)).then_some(limit)
    }

    fn norm(&self, sections: usize) -> Norm {
        let atom =
            |variable: Variable, op, value| Atom { variable: variable.name().into(), op, value };
        let from =
            |section: usize| atom(Variable::Km, Op::AtLeast, Literal::Number(section as f64));
        let group =
            self.group.clone().map(|name| atom(Variable::Type, Op::Is, Literal::Text(name)));
        let (variable, op) = match self.variable {
            Variable::Dist => (Variable::Dist, Op::AtMost),
            _ => (Variable::Speed, Op::AtLeast),
        };
        Norm {
            condition: Formula::all(
                (self.first > 1).then(|| from(self.first)).into_iter().chain(group).collect(),
            ),
            prohibition: Formula::all(vec![atom(variable, op, Literal::Number(self.value))]),
            deadline: match self.last < sections {
                true => Formula::all(vec![from(self.last + 1)]),
                false => Formula::never(),
            },
        }
    }

    fn edit(mut self, highway: &Highway, ui: &mut Ui) -> Self {
        let name = |group: &Option<String>| group.as_deref().map_or("Everyone".into(), plural);
        Grid::new("limit").show(ui, |ui| {
            let label = ui.label("Who");
            let choice =
                ComboBox::from_id_salt("who").selected_text(name(&self.group)).show_ui(ui, |ui| {
                    for group in [None]
                        .into_iter()
                        .chain(highway.fleet.0.iter().map(|kind| Some(kind.name.clone())))
                    {
                        ui.selectable_value(&mut self.group, group.clone(), name(&group));
                    }
                });
            choice.response.labelled_by(label.id);
            ui.end_row();

            ui.label("Rule");
            ui.horizontal(|ui| {
                for (variable, text, usual) in
                    [(Variable::Speed, "Speed limit", 100.0), (Variable::Dist, "Least gap", 15.0)]
                {
                    if ui.selectable_value(&mut self.variable, variable, text).changed() {
                        self.value = usual;
                    }
                }
            });
            ui.end_row();

            let (range, unit) = match self.variable {
                Variable::Dist => (0.0..=100.0, " m"),
                _ => (10.0..=200.0, " km/h"),
            };
            let label = ui.label("Limit");
            // Pulling a value into range unasked would rewrite a number half typed.
            let slider = Slider::new(&mut self.value, range).clamping(SliderClamping::Edits);
            ui.add(slider.max_decimals(0).suffix(unit)).labelled_by(label.id);
            ui.end_row();

            let label = ui.label("Sections");
            ui.horizontal(|ui| {
                ui.add(DragValue::new(&mut self.first).range(1..=self.last).speed(0.05))
                    .labelled_by(label.id);
                let label = ui.label("to");
                let range = self.first..=highway.road.sections;
                ui.add(DragValue::new(&mut self.last).range(range).speed(0.05))
                    .labelled_by(label.id);
            });
            ui.end_row();
        });
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_form_opens_only_for_norms_that_it_can_show_whole() {
        let limit =
            |text: &str| Limit::of(&text.parse().unwrap(), 10).map(|it| it.norm(10).to_string());
        for text in ["(km>=2 & type=car, speed>=70, km>=7)", "(always, dist<=12, never)"] {
            assert_eq!(limit(text).as_deref(), Some(text));
        }
        for text in [
            "(km>=2 | type=car, speed>=70, never)",
            "(always, speed<=70, never)",
            "(type!=car, speed>=70, never)",
        ] {
            assert_eq!(limit(text), None, "{text}");
        }
    }
}
