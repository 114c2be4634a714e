//! Writing a norm by hand: as text, and through controls if it has the usual shape.

use itertools::Itertools;

use super::signs::Zone;
use super::{Highway, cards};
use crate::param::Hold;
use crate::revision::{Atom, Formula, Literal, Norm, Op};
use crate::view::Palette;
use crate::view::editor::Editable;
use crate::view::egui::{
    ComboBox, DragValue, Grid, Slider, SliderClamping, TextEdit, TextStyle, Ui,
};
use crate::words::percent;
use crate::worlds::highway::{Variable, plural};

impl Editable for Highway {
    type Norm = Norm;
    /// The text is the truth, which the controls read and write.
    type Form = String;

    const LEARNER: &str = "reviser";
    const CAN_RELEASE: bool = true;

    fn held(&self, hold: Hold) -> impl Iterator<Item = &Norm> {
        self.law.statutes().held(hold).iter()
    }

    fn write(&self, norm: &Norm) -> String {
        norm.to_string()
    }

    fn form(&self, norm: Option<&Norm>) -> String {
        norm.map_or("(always, speed>=100, never)".into(), Norm::to_string)
    }

    fn fill_in(&self, text: &mut String, ui: &mut Ui) -> Option<Norm> {
        let label = ui.weak("Condition, prohibition, deadline");
        let field = TextEdit::singleline(text).id_salt("norm").font(TextStyle::Monospace);
        ui.add(field.desired_width(f32::INFINITY)).labelled_by(label.id);
        let parsed = text.parse::<Norm>().map_err(|error| error.to_string());
        let zone = parsed.and_then(|norm| Zone::new(&norm, &self.fleet, &self.road));
        let zone = zone.map_err(|error| ui.colored_label(Palette::of(ui.ctx()).bad, error)).ok()?;
        if let Some(limit) = Limit::of(&zone.norm, self.road.sections) {
            let edited = limit.clone().edit(self, ui);
            if edited != limit {
                *text = edited.norm(self.road.sections).to_string();
            }
        }
        cards::picture(self, &zone, ui);
        preview(self, &zone, ui);
        Some(zone.norm)
    }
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
